#version 330 core
// A stroke with smooth edges, or the dark rim that sets it off from any background.

in vec2 local_position;
flat in float stroke_length;
flat in vec2 radii;
flat in vec3 color;

uniform vec3 screen;
uniform float rim; // 1 for the rim, and 0 for the stroke itself.

out vec4 frag_color;

void main() {
    float along = clamp(local_position.x, 0.0, stroke_length);
    float signed_distance = distance(local_position, vec2(along, 0.0)) - mix(radii.x, radii.y, along / max(stroke_length, 1e-3));
    if (radii.y == 0.0) {
        signed_distance = max(signed_distance, -local_position.x);
    }
    float coverage = clamp(0.5 - (signed_distance - 0.8 * rim) * screen.z, 0.0, 1.0);
    frag_color = mix(vec4(color, 1.0), vec4(0.0, 0.0, 0.0, 0.45), rim) * coverage;
}
