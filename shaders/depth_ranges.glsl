// What a caster writes into an occlusion map. `@` stands for a prefix, in a user's shader.
//
// Blending keeps the least of each channel. So red ends as the first surface's depth in the near half
// of the map, and green as 1 less the last one's. Blue and alpha are those of the far half. A 1 is no surface.
vec4 @depth_ranges(float @z) {
    float @depth = @z < 0.001 ? 0.001 : @z > 0.999 ? 0.999 : @z;
    vec2 @range = vec2(@depth, 1.0 - @depth);
    return @depth < 0.5 ? vec4(@range, 1.0, 1.0) : vec4(1.0, 1.0, @range);
}
