// The views that show data in place of light. Their colours go to the screen as they are.

uniform vec3 depth_range; // Near and far.
uniform float wanted_channel; // -1 for red, green and blue.
uniform float encodes_map;

// For a surface that lacks what the view shows.
vec3 hatched(Point point) {
    float stripe = mod(gl_FragCoord.x + gl_FragCoord.y, 8.0) < 4.0 ? 0.0 : 0.06;
    return vec3(0.2 + 0.2 * abs(dot(point.mesh_normal, point.v)) + stripe);
}

vec3 viewed(Point point) {
#if defined(VIEW_NORMALS)
    return point.n == vec3(0.0) ? hatched(point) : 0.5 + 0.5 * point.n;
#elif defined(VIEW_TANGENTS) && defined(TANGENTS)
    return 0.5 + 0.5 * unit(tangent.xyz);
#elif defined(VIEW_DEPTH)
    return vec3((depth_range.y - dot(point.position, view_direction)) / (depth_range.y - depth_range.x));
#elif defined(VIEW_FACES)
    vec3 side = gl_FrontFacing ? vec3(0.2, 0.45, 1.0) : vec3(1.0, 0.2, 0.15);
    return side * (0.55 + 0.45 * abs(dot(point.mesh_normal, point.v)));
#elif defined(VIEW_MIP_LEVEL)
    const vec3 LEVELS[7] = vec3[](
        vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 1.0), vec3(0.0, 1.0, 0.0), vec3(1.0, 1.0, 0.0),
        vec3(1.0, 0.5, 0.0), vec3(1.0, 0.0, 0.0), vec3(1.0, 0.0, 1.0));
    Read read = wanted_read();
    float level = clamp(read.level, 0.0, 6.0);
    int finer = min(int(level), 5);
    return read.is_there ? mix(LEVELS[finer], LEVELS[finer + 1], level - float(finer)) : hatched(point);
#elif defined(VIEW_MAP)
    Read read = wanted_read();
    vec3 value = wanted_channel < 0.0 ? read.value.rgb : vec3(read.value[int(max(wanted_channel, 0.0))]);
    return !read.is_there ? hatched(point) : encodes_map > 0.0 ? srgb(value) : value;
#else
    return hatched(point);
#endif
}
