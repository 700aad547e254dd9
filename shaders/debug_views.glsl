// The debug views, which show data in place of light. Their colours bypass the display transform.

uniform vec3 depth_range; // Near and far.
uniform float debug_channel; // -1 for red, green and blue.
uniform float encodes_map;

// The stripes on a surface that lacks what the view shows.
vec3 hatched(SurfacePoint point) {
    float stripe = mod(gl_FragCoord.x + gl_FragCoord.y, 8.0) < 4.0 ? 0.0 : 0.06;
    return vec3(0.2 + 0.2 * abs(dot(point.geometric_normal, point.v)) + stripe);
}

vec3 debug_view_color(SurfacePoint point) {
#if defined(VIEW_NORMALS)
    return point.n == vec3(0.0) ? hatched(point) : 0.5 + 0.5 * point.n;
#elif defined(VIEW_TANGENTS) && defined(TANGENTS)
    return 0.5 + 0.5 * safe_normalize(tangent.xyz);
#elif defined(VIEW_DEPTH)
    return vec3((depth_range.y - dot(point.position, view_direction)) / (depth_range.y - depth_range.x));
#elif defined(VIEW_FACES)
    vec3 side = gl_FrontFacing ? vec3(0.2, 0.45, 1.0) : vec3(1.0, 0.2, 0.15);
    return side * (0.55 + 0.45 * abs(dot(point.geometric_normal, point.v)));
#elif defined(VIEW_MIP_LEVEL)
    const vec3 LEVELS[7] = vec3[](
        vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 1.0), vec3(0.0, 1.0, 0.0), vec3(1.0, 1.0, 0.0),
        vec3(1.0, 0.5, 0.0), vec3(1.0, 0.0, 0.0), vec3(1.0, 0.0, 1.0));
    MapSample sampled = sample_debug_map();
    float level = clamp(sampled.lod, 0.0, 6.0);
    int finer = min(int(level), 5);
    return sampled.exists ? mix(LEVELS[finer], LEVELS[finer + 1], level - float(finer)) : hatched(point);
#elif defined(VIEW_MAP)
    MapSample sampled = sample_debug_map();
    vec3 value = debug_channel < 0.0 ? sampled.value.rgb : vec3(sampled.value[int(max(debug_channel, 0.0))]);
    return !sampled.exists ? hatched(point) : encodes_map > 0.0 ? linear_to_srgb(value) : value;
#else
    return hatched(point);
#endif
}
