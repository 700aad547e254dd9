#version 330 core
// A rim light glows where the surface turns away from the eye, and lifts a dark object off its background.

in vec3 FragPos;
in vec3 Normal;
out vec4 FragColor;

uniform vec3 objectColor;
uniform vec3 lightColor;
uniform vec3 lightPos;
uniform vec3 viewPos;

uniform vec3 rimColor = vec3(0.35, 0.75, 1.0);
uniform float rimStrength = 1.4; // 0 to 4
uniform float narrowness = 2.5;  // 0.5 to 8

void main() {
    vec3 n = normalize(Normal);
    vec3 l = normalize(lightPos - FragPos);
    vec3 v = normalize(viewPos - FragPos);

    vec3 color = objectColor * lightColor * (0.15 + max(dot(n, l), 0.0));
    float grazing = clamp(1.0 - dot(n, v), 0.0, 1.0);
    FragColor = vec4(color + rimColor * rimStrength * pow(grazing, narrowness), 1.0);
}
