// One formula serves every kind of light. A directional light is a far point that does not fade,
// and only a spot has a cone that ends. A slot without a light is dark.
struct Light {
    vec3 position, direction;
    vec3 ambient, diffuse, specular;
    float constant, linear, quadratic;
    float cutOff, outerCutOff; // Cosines.
@if range
    float shapelight_range; // Huge if the light never ends.
@end
@if squared_cone
    float shapelight_coneExponent; // 1 for a linear falloff, and 2 for a squared one.
@end
};
const int LIGHTS = $LIGHTS;
uniform Light lights[LIGHTS];
@if orthographic
@if !per_vertex
uniform mat4 view;
@end
@end
@if !orthographic
uniform vec3 viewPos;
@end

// The light that a point gives back. The diffuse map tints `matte`, and the specular map `gloss`.
void gatherLight(vec3 point, vec3 n, out vec3 matte, out vec3 gloss) {
@if orthographic
    vec3 v = transpose(view)[2].xyz; // The camera is orthographic.
@end
@if !orthographic
    vec3 v = normalize(viewPos - point);
@end
    matte = gloss = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        Light light = lights[i];
        vec3 l = normalize(light.position - point);
        float d = distance(light.position, point);
        float reach = 1.0 / (light.constant + light.linear * d + light.quadratic * d * d);
@if range
        reach *= 1.0 - pow(min(d / light.shapelight_range, 1.0), 4.0);
@end
        float cone = (dot(-l, light.direction) - light.outerCutOff) / (light.cutOff - light.outerCutOff);
@if squared_cone
        float energy = reach * pow(clamp(cone, 0.0, 1.0), light.shapelight_coneExponent);
@end
@if !squared_cone
        float energy = reach * clamp(cone, 0.0, 1.0);
@end

@if blinn
        float alignment = dot(n, normalize(l + v)); // Blinn. Phong has dot(v, reflect(-l, n)).
@end
@if !blinn
        float alignment = dot(v, reflect(-l, n)); // Phong. Blinn has dot(n, normalize(l + v)).
@end
        float shine = alignment > 0.0 ? pow(alignment, material.shininess) : float(material.shininess == 0.0);

        matte += energy * light.ambient * material.ambient;
        matte += energy * light.diffuse * material.diffuse * max(dot(n, l), 0.0);
        gloss += energy * light.specular * material.specular * shine;
    }
}
