#version 330 core
// Fades the grid out toward its rim.

in vec2 grid_position;
flat in vec4 color;

uniform float half_extent;
uniform vec3 centre;
uniform vec3 eye;

out vec4 frag_color;

void main() {
    float alpha = color.a * (1.0 - smoothstep(0.25 * half_extent, half_extent - 1.0, distance(grid_position, centre.xz)));
    // A line through the eye itself would be smeared over the picture.
    alpha *= smoothstep(0.1, 0.5, distance(vec3(grid_position.x, 0.0, grid_position.y), eye));
    frag_color = vec4(color.rgb, 1.0) * alpha;
}
