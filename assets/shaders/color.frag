#version 330 core
// A surface gives back a share of each colour of the light. That is one multiplication.

out vec4 FragColor;

uniform vec3 objectColor;
uniform vec3 lightColor;

void main() {
    FragColor = vec4(objectColor * lightColor, 1.0);
}
