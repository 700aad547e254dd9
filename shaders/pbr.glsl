// Metallic-roughness shading, with the terms of `brdf.glsl`.
// `surface.frag` multiplies the diffuse sum by the base colour.

// The reflectance at normal incidence.
vec3 f0_of(SurfacePoint point) {
    return mix(vec3(DIELECTRIC_F0), point.base_color, point.metallic);
}

// `intensity` is the distance attenuation times the spot factor, and `visibility` is 0 in full shadow.
void add_light(inout Lighting sum, int i, float intensity, float visibility, vec3 l, SurfacePoint point) {
    // A perfect mirror would show a light as a point that no pixel hits.
    float alpha = max(point.roughness * point.roughness, 0.002);
    float alpha2 = alpha * alpha;
    vec3 h = safe_normalize(l + point.v);
    float n_dot_l = max(dot(point.n, l), 0.0);
    float v_dot_h = abs(dot(point.v, h));

    float D = D_GGX(point.n, h, alpha2);
    float V = V_Smith(n_dot_l, dot(point.n, point.v), alpha2);
    vec3 F = F_Schlick(f0_of(point), vec3(1.0), v_dot_h);
    float diffuse_weight = (1.0 - point.metallic) * (1.0 - F_Schlick(DIELECTRIC_F0, 1.0, v_dot_h));

    vec3 incident = intensity * visibility * n_dot_l * lights[i].radiance;
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_BRDF_TERMS, vec4(dot(point.n, l), dot(point.n, h), D * V, diffuse_weight));
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_FRESNEL, vec4(F, 0.0));
    DEBUG_ADD_INCIDENT(incident + intensity * lights[i].ambient);
    sum.diffuse += term_mask.y * incident * diffuse_weight;
    sum.diffuse += term_mask.x * intensity * point.occlusion * point.sky_visibility.x * lights[i].ambient;
    sum.specular += incident * (D * V) * F;
}

// Image-based lighting. What is not reflected specularly goes on to the diffuse term, so the two
// never add up to more than came in.
void add_environment(inout Lighting sum, SurfacePoint point) {
    vec3 f0 = f0_of(point);
    vec3 f90 = max(f0, 1.0 - point.roughness);
    vec3 F = F_Schlick(f0, f90, clamp(dot(point.n, point.v), 0.0, 1.0));
    sum.diffuse += term_mask.y * point.occlusion * point.sky_visibility.y * (1.0 - F) * (1.0 - point.metallic) * irradiance(point.n);
    sum.specular += point.occlusion * point.sky_visibility.x * F * prefiltered_radiance(point, point.roughness);
}
