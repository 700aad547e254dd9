// The sum over the lights and the environment, per vertex or per fragment. The program is
// specialised for the count of each kind of light, and for the list of those with shadows.

#define DIRECTIONAL 0
#define POINT 1
#define SPOT 2
#define NO_SHADOW ivec4(-1)

// Finds light i's direction, attenuation and shadow, and hands them to the shading model's `add_light`.
// `shadow` holds the first four arguments of `shadow_visibility`.
void evaluate_light(inout Lighting sum, SurfacePoint point, int i, int kind, ivec4 shadow) {
    vec3 l = -lights[i].direction;
    float d = 0.0;
    float attenuation = 1.0;
    float spot = 1.0;
    if (kind != DIRECTIONAL) {
        vec3 to_light = lights[i].position - point.position;
        d = length(to_light);
        l = safe_normalize(to_light);
        attenuation = 1.0 / max(dot(lights[i].attenuation, vec3(1.0, d, d * d)), 1e-30);
#ifdef LIGHT_RANGES
        // The window that KHR_lights_punctual recommends: 1 - (d / range)^4.
        float ratio = min(d * lights[i].inverse_range, 1.0);
        attenuation *= 1.0 - ratio * ratio * ratio * ratio;
#endif
    }
    if (kind == SPOT) {
        spot = clamp((dot(-l, lights[i].direction) - lights[i].cos_outer) * lights[i].cone_scale, 0.0, 1.0);
#ifdef SQUARED_CONES
        spot *= mix(1.0, spot, lights[i].has_squared_cone);
#endif
    }
    float intensity = attenuation * spot;
    float visibility = 1.0;
#ifdef SHADOWED_LIGHTS
    if (shadow != NO_SHADOW && intensity > 0.0) {
        visibility = shadow_visibility(shadow.x, shadow.y, shadow.z, shadow.w, l, point);
    }
#endif
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_LIGHT_VECTOR, vec4(l, d));
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_ATTENUATION, vec4(attenuation, spot, visibility, -dot(l, lights[i].direction)));
    add_light(sum, i, intensity * LIGHT_MASK(i), visibility, l, point);
}

Lighting accumulate_lights(SurfacePoint point) {
    Lighting sum = lighting_of(vec3(0.0), vec3(0.0));
#ifdef AMBIENT_OCCLUSION
    point.sky_visibility = sky_visibility(point.position, point.geometric_normal);
#endif
    DEBUG_WRITE(DEBUG_SKY_VISIBILITY, vec4(point.sky_visibility, 0.0, 0.0));
    for (int i = 0; i < DIRECTIONAL_END; i++) {
        evaluate_light(sum, point, i, DIRECTIONAL, NO_SHADOW);
    }
    for (int i = DIRECTIONAL_END; i < POINT_END; i++) {
        evaluate_light(sum, point, i, POINT, NO_SHADOW);
    }
    for (int i = POINT_END; i < SPOT_END; i++) {
        evaluate_light(sum, point, i, SPOT, NO_SHADOW);
    }
#ifdef SHADOWED_LIGHTS
#define SHADOWED(index, kind, shadow) evaluate_light(sum, point, SPOT_END + index, kind, shadow);
    SHADOWED_LIGHTS
#endif
#ifdef ENVIRONMENT
    add_environment(sum, point);
    DEBUG_ADD_INCIDENT(irradiance(point.n));
#endif
#ifdef TRANSMISSION
    add_light_behind(sum, point);
#endif
    return sum;
}
