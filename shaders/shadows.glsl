// How much of a light reaches a point. `frame/shadows.rs` lays the maps out.

#define PARALLEL 0
#define CONE 1
#define CUBE 2

uniform sampler2DArrayShadow shadow_maps;

// A binomial blur that slides smoothly, over 5 x 5 texels or 3 x 3. Each read weighs two on each axis.
float blurred_comparison(vec2 place, float layer, float depth, bool is_wide) {
    vec2 middle = floor(place - 0.5) + 0.5;
    vec2 t = place - middle;
    vec2 weights[3] = vec2[](5.0 - 4.0 * t, vec2(10.0), 1.0 + 4.0 * t);
    vec2 steps[3] = vec2[]((4.0 - 3.0 * t) / weights[0] - 2.0, (4.0 + 2.0 * t) / weights[1], t / weights[2] + 2.0);
    if (!is_wide) {
        weights = vec2[](3.0 - 2.0 * t, 1.0 + 2.0 * t, vec2(0.0));
        steps = vec2[]((2.0 - t) / weights[0] - 1.0, t / weights[1] + 1.0, vec2(0.0));
    }
    int reads = is_wide ? 3 : 2;
    float sum = 0.0;
    for (int y = 0; y < reads; y++) {
        for (int x = 0; x < reads; x++) {
            vec2 tap = (middle + vec2(steps[x].x, steps[y].y)) / SHADOW_MAP_SIDE;
            sum += weights[x].x * weights[y].y * texture(shadow_maps, vec4(tap, layer, depth));
        }
    }
    return sum / (is_wide ? 256.0 : 16.0);
}

float unshadowed(int layer, int spread, bool is_wide, vec3 light_position, vec3 l, Point point) {
    float facing = dot(point.mesh_normal, l);
    float texel = shadows[layer].texel * (spread == PARALLEL ? 1.0 : distance(light_position, point.position));
    // Lifted this far, the point is above its own surface at every texel that the blur reads.
    vec3 lifted = point.position + point.mesh_normal * texel * (1.0 + 3.0 * sqrt(max(1.0 - facing * facing, 0.0)));
    vec2 tile = vec2(0.0);
    if (spread == CUBE) {
        vec3 way = lifted - light_position;
        vec3 size = abs(way);
        tile.x = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
        way = tile.x == 0.0 ? way.yzx : tile.x == 1.0 ? way.zxy : way;
        tile.y = float(way.z < 0.0);
        lifted = vec3(way.xy, -abs(way.z));
    }
    vec4 mapped = shadows[layer].map_from_eye * vec4(lifted, 1.0);
    vec3 place = mapped.xyz / mapped.w;
    float side = shadows[layer].side;
    float share = float(facing > 0.0);
    if (facing > 0.0 && mapped.w > 0.0 && all(lessThan(abs(place.xy - side / 2.0), vec2(side / 2.0 - 3.0)))) {
        share = blurred_comparison(place.xy + tile * side, float(layer), clamp(place.z, 0.0, 1.0), is_wide);
    }
#ifdef NORMAL_MAP
    // Bumps would catch the light right up to the edge of the lit side.
    share *= smoothstep(0.0, 0.15, facing);
#endif
    return share;
}
