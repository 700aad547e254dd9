// Ambient occlusion, from a depth map along each of many axes. `frame/occlusion.rs` fits the maps,
// and `depth_ranges.glsl` says what they hold.

uniform sampler2DArray occlusion_maps;
uniform vec3 occlusion_centre;
uniform float occlusion_radius;
uniform float occlusion_range; // In depths of a map. Surfaces farther off hide nothing.

// The cosine-weighted share of the sky that a point sees, and then that share weighted by the
// environment's brightness too.
vec2 sky_visibility(vec3 position, vec3 n) {
    // Normal-offset bias: a texel out, the point is above its own surface at the texel that is read.
    vec3 local = (position - occlusion_centre) / occlusion_radius + n * (2.0 / OCCLUSION_MAP_SIDE);
    vec2 seen = vec2(1e-9);
    vec2 total = vec2(1e-9);
    for (int i = 0; i < SKY_AXES; i++) {
        vec3 axis = sky_axes[i].direction;
        float along = dot(local, axis);
        vec2 across = local.xz - axis.xz * (along + local.y) / (1.0 + axis.y);
        vec2 texel = clamp(0.5 + 0.5 * across, 0.0, 0.9999) * OCCLUSION_MAP_SIDE;
        vec4 stored = texelFetch(occlusion_maps, ivec3(texel, i), 0);

        // Of the axis's two directions, one is above the surface.
        float cosine = dot(n, axis);
        float depth = clamp(0.5 - 0.5 * along, 0.001, 0.999);
        vec4 distances = sign(cosine) * (depth - vec4(stored.x, 1.0 - stored.y, stored.z, 1.0 - stored.w));
        vec4 blocks = step(stored, vec4(0.9995)) * step(1e-4, distances)
            * clamp(2.0 - 2.0 * distances / occlusion_range, 0.0, 1.0);
        float blocked = max(max(blocks.x, blocks.y), max(blocks.z, blocks.w)) * step(max(abs(across.x), abs(across.y)), 1.0);

        float brightness = cosine > 0.0 ? sky_axes[i].brightness.x : sky_axes[i].brightness.y;
        vec2 weights = abs(cosine) * sky_axes[i].weight * vec2(1.0, brightness);
        seen += weights * (1.0 - blocked);
        total += weights;
    }
    return seen / total;
}
