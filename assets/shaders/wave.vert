#version 330 core
// Moves each vertex of a disc up and down. The normal has to follow, or the light would show no wave.

in vec3 aPos;
out vec3 FragPos;
out vec3 Normal;
out float Height;

uniform mat4 model, view, projection;
uniform mat3 normalMatrix; // Keeps normals upright on a stretched object.
uniform float time;

uniform float amplitude = 0.07; // 0 to 0.3
uniform float frequency = 9.0;  // 1 to 20
uniform int speed = 2;          // -6 to 6

void main() {
    float phase = frequency * length(aPos.xz) - float(speed) * time;
    Height = sin(phase);
    // The slope is the derivative of the height, along the way out from the middle.
    vec2 slope = amplitude * frequency * cos(phase) * aPos.xz / max(length(aPos.xz), 0.001);

    FragPos = vec3(model * vec4(aPos + vec3(0.0, amplitude * Height, 0.0), 1.0));
    Normal = normalMatrix * vec3(-slope.x, 1.0, -slope.y);
    gl_Position = projection * view * vec4(FragPos, 1.0);
}
