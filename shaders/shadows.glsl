// Shadow mapping. `frame/shadows.rs` lays the maps out.

#define PARALLEL 0
#define CONE 1
#define CUBE 2

uniform sampler2DArrayShadow shadow_maps;

// Percentage-closer filtering (PCF) with a binomial kernel of 5 x 5 or 3 x 3 texels, which slides
// smoothly. Each bilinear tap weighs two texels on each axis.
float pcf(vec2 coordinates, float layer, float depth, bool is_wide) {
    vec2 middle = floor(coordinates - 0.5) + 0.5;
    vec2 t = coordinates - middle;
    vec2 weights[3] = vec2[](5.0 - 4.0 * t, vec2(10.0), 1.0 + 4.0 * t);
    vec2 offsets[3] = vec2[]((4.0 - 3.0 * t) / weights[0] - 2.0, (4.0 + 2.0 * t) / weights[1], t / weights[2] + 2.0);
    if (!is_wide) {
        weights = vec2[](3.0 - 2.0 * t, 1.0 + 2.0 * t, vec2(0.0));
        offsets = vec2[]((2.0 - t) / weights[0] - 1.0, t / weights[1] + 1.0, vec2(0.0));
    }
    int taps = is_wide ? 3 : 2;
    float sum = 0.0;
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            vec2 tap = (middle + vec2(offsets[x].x, offsets[y].y)) / SHADOW_MAP_SIDE;
            sum += weights[x].x * weights[y].y * texture(shadow_maps, vec4(tap, layer, depth));
        }
    }
    return sum / (is_wide ? 256.0 : 16.0);
}

// The fraction of a light that reaches the point: 0 in full shadow, and 1 outside it.
float shadow_visibility(int layer, int projection, bool is_wide, vec3 light_position, vec3 l, SurfacePoint point) {
    float n_dot_l = dot(point.geometric_normal, l);
    float texel_size = shadows[layer].texel_size
        * (projection == PARALLEL ? 1.0 : distance(light_position, point.position));
    // Normal-offset bias: this far out, the point is above its own surface at every texel that PCF reads.
    vec3 biased = point.position
        + point.geometric_normal * texel_size * (1.0 + 3.0 * sqrt(max(1.0 - n_dot_l * n_dot_l, 0.0)));
    vec2 face = vec2(0.0);
    if (projection == CUBE) {
        // The six faces lie in one layer: a column for each axis, and a row for each sign.
        vec3 from_light = biased - light_position;
        vec3 magnitude = abs(from_light);
        face.x = magnitude.x >= max(magnitude.y, magnitude.z) ? 0.0 : magnitude.y >= magnitude.z ? 1.0 : 2.0;
        from_light = face.x == 0.0 ? from_light.yzx : face.x == 1.0 ? from_light.zxy : from_light;
        face.y = float(from_light.z < 0.0);
        biased = vec3(from_light.xy, -abs(from_light.z));
    }
    vec4 projected = shadows[layer].map_from_eye * vec4(biased, 1.0);
    vec3 coordinates = projected.xyz / projected.w;
    float resolution = shadows[layer].resolution;
    float visibility = float(n_dot_l > 0.0);
    if (n_dot_l > 0.0 && projected.w > 0.0
        && all(lessThan(abs(coordinates.xy - resolution / 2.0), vec2(resolution / 2.0 - 3.0)))) {
        visibility = pcf(coordinates.xy + face * resolution, float(layer), clamp(coordinates.z, 0.0, 1.0), is_wide);
    }
#ifdef NORMAL_MAP
    // Bumps would catch the light right up to the edge of the lit side.
    visibility *= smoothstep(0.0, 0.15, n_dot_l);
#endif
    return visibility;
}
