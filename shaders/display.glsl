// The display transform: exposure, tone mapping and sRGB encoding.
// `export/shader.rs` copies the two tone maps, which it finds by their names and the blank lines round them.

uniform float exposure;
uniform float srgb_encode_count; // Only with INJECTED_BUGS: 0, 1 or 2.
uniform float is_graded;         // Only with INJECTED_BUGS: 0 skips the exposure and the tone map.

// Khronos PBR Neutral. It takes off the 4% that a non-metal reflects, and bends only the brightest colours.
vec3 neutral(vec3 color) {
    const float KNEE = 0.76;
    const float ROOM = 1.0 - KNEE;
    float least = min(min(min(color.r, color.g), color.b), 0.08);
    color -= least - least * least / 0.16;
    float most = max(max(max(color.r, color.g), color.b), KNEE);
    float bent = 1.0 - ROOM * ROOM / (most + ROOM - KNEE);
    return mix(vec3(bent), color * (bent / most), 1.0 / (0.15 * (most - bent) + 1.0));
}

// Stephen Hill's fit of the ACES transforms, brightened by 1 / 0.6 as in three.js. The matrices are written by rows.
vec3 aces(vec3 color) {
    const mat3 INTO = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 BACK = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    vec3 x = color / 0.6 * INTO;
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081) * BACK;
}

vec3 linear_to_srgb(vec3 linear) {
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 encode_output(vec3 linear) {
#if defined(INJECTED_BUGS)
    return srgb_encode_count == 0.0 ? linear : srgb_encode_count == 1.0 ? linear_to_srgb(linear) : linear_to_srgb(linear_to_srgb(linear));
#elif defined(SRGB)
    return linear_to_srgb(linear);
#else
    return linear;
#endif
}

// Applies the exposure, and then the tone map.
vec3 tone_map(vec3 light) {
#ifdef INJECTED_BUGS
    if (is_graded == 0.0) {
        return light;
    }
#endif
#ifdef EXPOSURE
    light *= exposure;
#endif
    // A tone map squares the light, and under MSAA an edge can give it a negative one.
#if defined(NEUTRAL)
    light = neutral(clamp(light, 0.0, 1e9));
#elif defined(ACES)
    light = aces(clamp(light, 0.0, 1e9));
#endif
    return light;
}

vec3 display_transform(vec3 light) {
#ifdef LINEAR_OUTPUT
    return clamp(light, 0.0, 6e4); // A half float holds no more.
#else
    return encode_output(clamp(tone_map(light), 0.0, 1.0));
#endif
}
