// The metallic-roughness model of glTF 2.0, appendix B. The BRDF is multiplied by pi throughout.

const float DIELECTRIC = 0.04;

float fifth_power(float x) {
    return x * x * x * x * x;
}

float masking(float cosine, float alpha2) {
    return abs(cosine) + sqrt(alpha2 + (1.0 - alpha2) * cosine * cosine);
}

void add_light(inout Shares sum, int i, float energy, float lit, vec3 l, Point point) {
    // A perfect mirror would show a light as a point that no pixel hits.
    float alpha = max(point.roughness * point.roughness, 0.002);
    float alpha2 = alpha * alpha;
    vec3 h = unit(l + point.v);
    float n_l = max(dot(point.n, l), 0.0);
    float n_h = dot(point.n, h);
    // This is n_h^2 (alpha^2 - 1) + 1, in a form that 32-bit floats can hold at a small alpha.
    vec3 across = cross(point.n, h);
    float root = max(dot(across, across) + alpha2 * n_h * n_h, alpha2);
    float lobe = float(n_h > 0.0) * alpha2 / (root * root * masking(n_l, alpha2) * masking(dot(point.n, point.v), alpha2));
    float grazing = fifth_power(1.0 - abs(dot(point.v, h)));
    vec3 fresnel = mix(mix(vec3(DIELECTRIC), point.base_color, point.metallic), vec3(1.0), grazing);
    float scattered = (1.0 - point.metallic) * (1.0 - mix(DIELECTRIC, 1.0, grazing));

    vec3 direct = energy * lit * n_l * lights[i].energy;
    NOTE_OF_LIGHT(i, NOTE_ANGLES, vec4(dot(point.n, l), n_h, lobe, scattered));
    NOTE_OF_LIGHT(i, NOTE_FRESNEL, vec4(fresnel, 0.0));
    NOTE_ARRIVING(direct + energy * lights[i].ambient);
    sum.matte += kept_terms.y * direct * scattered;
    sum.matte += kept_terms.x * energy * point.occlusion * lights[i].ambient;
    sum.gloss += direct * lobe * fresnel;
}

// What is not mirrored goes on to the diffuse part, so the two never add up to more than came in.
void add_environment(inout Shares sum, Point point) {
    vec3 head_on = mix(vec3(DIELECTRIC), point.base_color, point.metallic);
    float grazing = fifth_power(1.0 - clamp(dot(point.n, point.v), 0.0, 1.0));
    vec3 mirrored = mix(head_on, max(head_on, 1.0 - point.roughness), grazing);
    sum.matte += kept_terms.y * point.occlusion * (1.0 - mirrored) * (1.0 - point.metallic) * irradiance(point.n);
    sum.gloss += point.occlusion * mirrored * reflection(point, point.roughness);
}
