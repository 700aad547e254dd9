// The sum over the lights and the environment, for either stage. The program is built for the
// count of each kind of light, and for a list of those with shadows.

#define DIRECTIONAL 0
#define POINT 1
#define SPOT 2
#define NO_SHADOW -1

void add_one(inout Shares sum, Point point, int i, int kind, int layer, int spread, bool is_wide) {
    vec3 l = -lights[i].direction;
    float d = 0.0;
    float reach = 1.0;
    float cone = 1.0;
    if (kind != DIRECTIONAL) {
        vec3 to_light = lights[i].position - point.position;
        d = length(to_light);
        l = unit(to_light);
        reach = 1.0 / max(dot(lights[i].attenuation, vec3(1.0, d, d * d)), 1e-30);
#ifdef LIGHT_RANGES
        // The window that KHR_lights_punctual recommends: 1 - (d / range)^4.
        float way = min(d * lights[i].inverse_range, 1.0);
        reach *= 1.0 - way * way * way * way;
#endif
    }
    if (kind == SPOT) {
        cone = clamp((dot(-l, lights[i].direction) - lights[i].cos_outer) * lights[i].cone_scale, 0.0, 1.0);
#ifdef SQUARED_CONES
        cone *= mix(1.0, cone, lights[i].has_squared_cone);
#endif
    }
    float energy = reach * cone;
    float lit = 1.0;
#ifdef SHADOWED_LIGHTS
    if (layer != NO_SHADOW && energy > 0.0) {
        lit = unshadowed(layer, spread, is_wide, lights[i].position, l, point);
    }
#endif
    NOTE_OF_LIGHT(i, NOTE_WAY, vec4(l, d));
    NOTE_OF_LIGHT(i, NOTE_FALLOFF, vec4(reach, cone, lit, -dot(l, lights[i].direction)));
    add_light(sum, i, energy * KEEPS_LIGHT(i), lit, l, point);
}

Shares gather_light(Point point) {
    Shares sum = Shares(vec3(0.0), vec3(0.0));
    for (int i = 0; i < DIRECTIONAL_END; i++) {
        add_one(sum, point, i, DIRECTIONAL, NO_SHADOW, 0, false);
    }
    for (int i = DIRECTIONAL_END; i < POINT_END; i++) {
        add_one(sum, point, i, POINT, NO_SHADOW, 0, false);
    }
    for (int i = POINT_END; i < SPOT_END; i++) {
        add_one(sum, point, i, SPOT, NO_SHADOW, 0, false);
    }
#ifdef SHADOWED_LIGHTS
#define SHADOWED(layer, kind, spread, is_wide) add_one(sum, point, SPOT_END + layer, kind, layer, spread, is_wide);
    SHADOWED_LIGHTS
#endif
#ifdef ENVIRONMENT
    add_environment(sum, point);
    NOTE_ARRIVING(irradiance(point.n));
#endif
    return sum;
}
