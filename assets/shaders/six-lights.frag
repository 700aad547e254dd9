#version 330 core
// Lights add up: one directional light, four point lights and a spot. A slot with no light is dark.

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
    float cutOff, outerCutOff;
    float constant, linear, quadratic;
    vec3 ambient, diffuse, specular;
};
const int POINT_LIGHTS = 4;

uniform Material material;
uniform Light dirLight;
uniform Light pointLights[POINT_LIGHTS];
uniform Light spotLight;
uniform vec3 viewPos;

// Phong's three terms, for a light that comes from `l`.
vec3 phong(Light light, vec3 l) {
    vec3 n = normalize(Normal);
    vec3 v = normalize(viewPos - FragPos);
    float facing = max(dot(n, l), 0.0);
    float shine = pow(max(dot(v, reflect(-l, n)), 0.0), material.shininess);

    vec3 color = (light.ambient + light.diffuse * facing) * texture(material.diffuse, TexCoords).rgb;
    color += light.specular * shine * texture(material.specular, TexCoords).rgb;
    return color;
}

vec3 fromPoint(Light light) {
    float d = distance(light.position, FragPos);
    float reach = 1.0 / (light.constant + light.linear * d + light.quadratic * d * d);
    return reach * phong(light, normalize(light.position - FragPos));
}

float cone(Light light) {
    float alongAxis = dot(normalize(FragPos - light.position), normalize(light.direction));
    return clamp((alongAxis - light.outerCutOff) / (light.cutOff - light.outerCutOff), 0.0, 1.0);
}

void main() {
    vec3 color = phong(dirLight, -normalize(dirLight.direction));
    for (int i = 0; i < POINT_LIGHTS; i++) {
        color += fromPoint(pointLights[i]);
    }
    color += cone(spotLight) * fromPoint(spotLight);
    FragColor = vec4(color, 1.0);
}
