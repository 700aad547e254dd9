// Image-based lighting, from an atlas of octahedral maps that are prefiltered for rising roughness.
// `frame/radiance.rs` lays the atlas out.

uniform sampler2D radiance_atlas;
uniform mat3 environment_from_world;
uniform float environment_strength;

const float ROUGHEST_LEVEL = 6.0;

vec2 octahedral_uv(vec3 world_direction) {
    vec3 direction = environment_from_world * world_direction;
    direction /= max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-30);
    return 0.5 + 0.5 * (direction.xz - min(direction.y, 0.0) * (2.0 * step(0.0, direction.xz) - 1.0));
}

vec3 sample_atlas(vec2 uv, float level) {
    float side = (level == 0.0 ? 512.0 : max(256.0 * exp2(-level), 32.0)) - 1.0;
    float left = level == 0.0 ? 0.0 : 384.0 + 128.0 * level;
    vec2 texel = vec2(left, 0.0) + 0.5 + uv * (side - 1.0);
    return environment_strength * textureLod(radiance_atlas, texel / vec2(1280.0, 512.0), 0.0).rgb;
}

// The cosine-weighted mean radiance over the hemisphere, which is the irradiance divided by pi.
vec3 irradiance(vec3 n) {
    return sample_atlas(octahedral_uv(n), ROUGHEST_LEVEL);
}

// The first sum of the split-sum approximation: the mean radiance over a GGX lobe round a direction.
vec3 prefiltered_radiance(vec3 direction, float roughness) {
    vec2 uv = octahedral_uv(direction);
    float level = roughness * ROUGHEST_LEVEL;
    float sharper = min(floor(level), ROUGHEST_LEVEL - 1.0);
    return mix(sample_atlas(uv, sharper), sample_atlas(uv, sharper + 1.0), level - sharper);
}
