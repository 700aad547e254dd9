#version 330 core
// The material and the light each have a colour for each term.

in vec3 FragPos;
in vec3 Normal;
out vec4 FragColor;

struct Material {
    vec3 ambient, diffuse, specular;
    float shininess;
};
struct Light {
    vec3 position;
    vec3 ambient, diffuse, specular;
};
uniform Material material;
uniform Light light;
uniform vec3 viewPos;

void main() {
    vec3 n = normalize(Normal);
    vec3 l = normalize(light.position - FragPos);
    vec3 v = normalize(viewPos - FragPos);
    float facing = max(dot(n, l), 0.0);
    float shine = pow(max(dot(v, reflect(-l, n)), 0.0), material.shininess);

    vec3 color = light.ambient * material.ambient;
    color += light.diffuse * material.diffuse * facing;
    color += light.specular * material.specular * shine;
    FragColor = vec4(color, 1.0);
}
