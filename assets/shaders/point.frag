#version 330 core
// A near light fades with the distance.

in vec3 FragPos;
in vec3 Normal;
in vec2 TexCoords;
out vec4 FragColor;

struct Material {
    sampler2D diffuse, specular;
    float shininess;
};
struct Light {
    vec3 position;
    float constant, linear, quadratic;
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

    vec3 color = (light.ambient + light.diffuse * facing) * texture(material.diffuse, TexCoords).rgb;
    color += light.specular * shine * texture(material.specular, TexCoords).rgb;

    float d = distance(light.position, FragPos);
    float reach = 1.0 / (light.constant + light.linear * d + light.quadratic * d * d);
    FragColor = vec4(reach * color, 1.0);
}
