#version 330 core
// Lights the wave, and tints its crests by a number that the vertex shader hands on.

in vec3 FragPos;
in vec3 Normal;
in float Height;
out vec4 FragColor;

uniform vec3 objectColor;
uniform vec3 lightColor;
uniform vec3 lightPos;
uniform vec3 viewPos;

uniform vec3 crestColor = vec3(0.55, 0.9, 0.95);

void main() {
    vec3 n = normalize(Normal);
    vec3 l = normalize(lightPos - FragPos);
    vec3 v = normalize(viewPos - FragPos);

    vec3 water = mix(objectColor, crestColor, smoothstep(0.0, 1.0, Height));
    float shine = pow(max(dot(n, normalize(l + v)), 0.0), 120.0);
    FragColor = vec4(lightColor * (water * (0.3 + 0.7 * max(dot(n, l), 0.0)) + 0.6 * shine), 1.0);
}
