#version 330 core
// Gouraud shading works the light out once a vertex. It is quick, and a coarse mesh breaks its highlight.

in vec3 aPos;
in vec3 aNormal;
out vec3 Color;

struct Material {
    vec3 ambient, diffuse, specular;
    float shininess;
};
struct Light {
    vec3 position;
    vec3 ambient, diffuse, specular;
};
uniform mat4 model, view, projection;
uniform mat3 normalMatrix; // Keeps normals upright on a stretched object.
uniform Material material;
uniform Light light;
uniform vec3 viewPos;

void main() {
    vec3 position = vec3(model * vec4(aPos, 1.0));
    vec3 n = normalize(normalMatrix * aNormal);
    vec3 l = normalize(light.position - position);
    vec3 h = normalize(l + normalize(viewPos - position)); // Blinn's half vector.

    Color = light.ambient * material.ambient;
    Color += light.diffuse * material.diffuse * max(dot(n, l), 0.0);
    Color += light.specular * material.specular * pow(max(dot(n, h), 0.0), material.shininess);
    gl_Position = projection * view * vec4(position, 1.0);
}
