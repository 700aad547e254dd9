#version 330 core
// Phong's three terms: light from everywhere, light by the angle that it falls at, and a highlight.

in vec3 FragPos; // In world space, as is the normal.
in vec3 Normal;
out vec4 FragColor;

uniform vec3 objectColor;
uniform vec3 lightColor;
uniform vec3 lightPos;
uniform vec3 viewPos;

// No name of the scene's feeds these, so each gets a field in the sidebar.
uniform float ambientShare = 0.1;  // 0 to 1
uniform float specularShare = 0.5; // 0 to 1
uniform float exponent = 32.0;     // 1 to 256

void main() {
    vec3 n = normalize(Normal); // Blending between vertices shortens it.
    vec3 l = normalize(lightPos - FragPos);
    vec3 v = normalize(viewPos - FragPos);

    float facing = max(dot(n, l), 0.0);
    float shine = pow(max(dot(v, reflect(-l, n)), 0.0), exponent);

    FragColor = vec4((ambientShare + facing + specularShare * shine) * lightColor * objectColor, 1.0);
}
