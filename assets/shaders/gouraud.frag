#version 330 core
// The colour arrives blended between the three vertices.

in vec3 Color;
out vec4 FragColor;

void main() {
    FragColor = vec4(Color, 1.0);
}
