#version 330 core
// A cartoon has a few flat shades, a hard highlight and a dark outline.

in vec3 FragPos;
in vec3 Normal;
out vec4 FragColor;

uniform vec3 objectColor;
uniform vec3 lightColor;
uniform vec3 lightPos;
uniform vec3 viewPos;

uniform int shades = 3;       // 1 to 8
uniform float outline = 0.3;  // 0 to 1
uniform vec3 inkColor = vec3(0.08, 0.06, 0.12);
uniform bool highlight = true;

void main() {
    vec3 n = normalize(Normal);
    vec3 l = normalize(lightPos - FragPos);
    vec3 v = normalize(viewPos - FragPos);

    float shade = ceil(max(dot(n, l), 0.0) * float(shades)) / float(shades);
    vec3 color = objectColor * lightColor * mix(0.35, 1.0, shade);
    if (highlight && dot(n, normalize(l + v)) > 0.99) {
        color = lightColor;
    }
    // At its outline, a surface is seen edge-on.
    FragColor = vec4(dot(n, v) < outline ? inkColor : color, 1.0);
}
