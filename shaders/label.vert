#version 330 core
// The rectangle of one line of text.

uniform vec3 corner; // The top left corner in normalized device coordinates.
uniform vec3 extent; // The way from there to the opposite corner.

out vec2 uv;

void main() {
    uv = vec2(gl_VertexID / 2, gl_VertexID % 2);
    gl_Position = vec4(corner.xy + uv * extent.xy, 0.0, 1.0);
}
