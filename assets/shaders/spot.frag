#version 330 core
// A spot is a point light within a cone. It fades out between an inner and an outer angle.

in vec3 FragPos;
in vec3 Normal;
in vec2 TexCoords;
out vec4 FragColor;

struct Material {
    sampler2D diffuse, specular;
    float shininess;
};
struct Light {
    vec3 position, direction;
    float cutOff, outerCutOff; // The cosines of those angles, so the inner one is the larger.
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
    float alongAxis = dot(-l, normalize(light.direction));
    float cone = clamp((alongAxis - light.outerCutOff) / (light.cutOff - light.outerCutOff), 0.0, 1.0);
    FragColor = vec4(reach * cone * color, 1.0);
}
