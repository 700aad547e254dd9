// Phong and Blinn-Phong shading.

uniform vec3 ambient;
uniform vec3 specular;
uniform float shininess;

// The cosine that is raised to the shininess: n.h for Blinn-Phong, and v.r for Phong.
float specular_cosine(SurfacePoint point, vec3 l) {
#ifdef BLINN
    return dot(point.n, safe_normalize(l + point.v));
#else
    return dot(point.v, reflect(-l, point.n));
#endif
}

float specular_factor(float cosine) {
    // GLSL leaves pow(0, 0) undefined.
    return cosine > 0.0 ? pow(min(cosine, MAX_SPECULAR_COSINE), shininess) : float(shininess == 0.0);
}

// `intensity` is the distance attenuation times the spot factor, and `visibility` is 0 in full shadow.
void add_light(inout Lighting sum, int i, float intensity, float visibility, vec3 l, SurfacePoint point) {
    float n_dot_l = dot(point.n, l);
    float cosine = specular_cosine(point, l);
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_BRDF_TERMS, vec4(n_dot_l, cosine, specular_factor(cosine), 0.0));
    DEBUG_ADD_INCIDENT(intensity * (lights[i].ambient + visibility * max(n_dot_l, 0.0) * lights[i].diffuse));
    vec3 direct = lights[i].diffuse * color * max(n_dot_l, 0.0);
    vec3 indirect = lights[i].ambient * ambient;
    sum.diffuse += intensity * (term_mask.x * point.sky_visibility.x * indirect + term_mask.y * visibility * direct);
#if defined(FLOOR)
    // The floor has no highlight, and counts here the light that shadows take from it.
    sum.specular += intensity * ((1.0 - point.sky_visibility.x) * indirect + (1.0 - visibility) * direct);
#elif defined(HAS_SPECULAR)
    sum.specular += intensity * visibility * specular_factor(cosine) * lights[i].specular * specular;
#endif
}

void add_environment(inout Lighting sum, SurfacePoint point) {
    vec3 unoccluded = color * irradiance(point.n);
    sum.diffuse += term_mask.y * point.sky_visibility.y * unoccluded;
#if defined(FLOOR)
    sum.specular += (1.0 - point.sky_visibility.y) * unoccluded;
#elif defined(HAS_SPECULAR)
    // The integral of `specular_factor` over all directions, divided by pi as the diffuse term is.
    float lobe_integral = min(4.0 * pow(roughness, 4.0), 2.0);
    // A wide highlight leans from the mirror direction toward the normal.
    vec3 middle = mix(reflect(-point.v, point.n), point.n, roughness * roughness);
    sum.specular += point.sky_visibility.x * lobe_integral * specular * prefiltered_radiance(middle, roughness);
#endif
}
