#version 330 core
// The rays of a far light are parallel, so `l` is the same everywhere.

in vec3 FragPos;
in vec3 Normal;
in vec2 TexCoords;
out vec4 FragColor;

struct Material {
    sampler2D diffuse, specular;
    float shininess;
};
struct Light {
    vec3 direction; // Where the light travels.
    vec3 ambient, diffuse, specular;
};
uniform Material material;
uniform Light light;
uniform vec3 viewPos;

void main() {
    vec3 n = normalize(Normal);
    vec3 l = -normalize(light.direction);
    vec3 v = normalize(viewPos - FragPos);
    float facing = max(dot(n, l), 0.0);
    float shine = pow(max(dot(v, reflect(-l, n)), 0.0), material.shininess);

    vec3 color = (light.ambient + light.diffuse * facing) * texture(material.diffuse, TexCoords).rgb;
    color += light.specular * shine * texture(material.specular, TexCoords).rgb;
    FragColor = vec4(color, 1.0);
}
