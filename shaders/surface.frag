// The fragment shader of all built-in materials. `render/material/variant.rs` puts the #defines
// and the .glsl files before it. Its uniforms are in `inputs.glsl`, and the lighting formulas in
// `pbr.glsl` and `phong.glsl`.

float metalness() {
#ifdef METALLIC_MAP
    return metallic * min(METALLIC_MAP, 1.0);
#else
    return metallic;
#endif
}

float transmitted_share() {
    return transmission * min(TRANSMISSION_MAP, 1.0);
}

#ifdef FLAT_NORMALS
// The triangle's face normal, on the side that is seen. The screen-space derivatives lie in
// its plane. They are normalised first, or their product would underflow on a tiny model.
vec3 face_normal() {
    vec3 n = safe_normalize(cross(safe_normalize(dFdx(position)), safe_normalize(dFdy(position))));
    return dot(n, view_vector(position)) < 0.0 ? -n : n;
}
#endif

#ifdef PER_PIXEL
SurfacePoint fragment_point(vec3 tint) {
    float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef FLAT_NORMALS
    vec3 n = side * face_normal();
#else
    vec3 n = NORMAL_AT_PIXEL(normal);
#endif
    SurfacePoint point = surface_point(position, side * n);
#ifdef TANGENTS
    vec3 t = safe_normalize(tangent.xyz);
    mat3 tangent_frame = side * mat3(t, sign(tangent.w) * cross(n, t), n);
#else
    mat3 tangent_frame = mat3(vec3(0.0), vec3(0.0), point.n);
#endif
#ifdef NORMAL_MAP
    point.n = safe_normalize(tangent_frame * (slopes_from_normal_map * (2.0 * NORMAL_MAP.rgb - 1.0)));
#endif
    point.base_color *= tint;
    point.metallic = metalness();
#if defined(ROUGHNESS_MAP) && defined(ROUGHNESS_IS_GLOSS)
    point.roughness *= 1.0 - glossiness * min(ROUGHNESS_MAP, 1.0);
#elif defined(ROUGHNESS_MAP)
    point.roughness *= min(ROUGHNESS_MAP, 1.0);
#endif
#ifdef OCCLUSION_MAP
    point.occlusion = mix(1.0, min(OCCLUSION_MAP, 1.0), occlusion_strength);
#endif
#ifdef LAYERS
    read_layers(point, tangent_frame, transmitted_share());
#endif
    DEBUG_WRITE(DEBUG_NORMAL, vec4(point.n, 0.0));
    DEBUG_WRITE(DEBUG_PBR_PARAMETERS, vec4(point.metallic, point.roughness, point.occlusion, 0.0));
    return point;
}
#endif

Lighting compute_lighting(vec3 tint) {
#if defined(PER_PIXEL) && defined(LIT)
    return accumulate_lights(fragment_point(tint));
#elif defined(PER_VERTEX) && defined(BACK_FACES)
    return gl_FrontFacing ? lighting_of(front_diffuse, front_specular) : lighting_of(back_diffuse, back_specular);
#elif defined(PER_VERTEX)
    return lighting_of(front_diffuse, front_specular);
#else
    return lighting_of(emission_mask * color, vec3(0.0));
#endif
}

#ifdef DEBUG_OUTPUT
void write_debug_outputs(vec3 light, vec3 emission, vec3 tint, float alpha) {
    MapSample sampled = sample_debug_map();
    DEBUG_WRITE(DEBUG_IDENTITY, vec4(ids, depth, gl_FrontFacing));
    DEBUG_WRITE(DEBUG_LIGHT, vec4(light, alpha));
    DEBUG_WRITE(DEBUG_GRADED, vec4(tone_map(light), 0.0));
    DEBUG_WRITE(DEBUG_DISPLAYED, vec4(display_transform(light), 0.0));
    DEBUG_WRITE(DEBUG_TINT, vec4(tint, 0.0));
    DEBUG_WRITE(DEBUG_MAP_VALUE, sampled.value);
    DEBUG_WRITE(DEBUG_MAP_COORDINATES, vec4(sampled.coordinates, sampled.lod, sampled.exists));
    DEBUG_WRITE(DEBUG_MAP_SIZE, vec4(sampled.size, 0.0, 0.0));
    DEBUG_WRITE(DEBUG_TEXEL, sampled.texel);

    // Rounding may leave white a little over 1, and a tone map never quite gets there.
    bool is_clipped = exposure * max_channel(light) > 1.005 && max_channel(tone_map(light)) > 0.997;
    // What glows is meant to be near white. It counts if the glow or the light on it is too much alone.
    float emitted = exposure * max_channel(emission);
    bool is_glowing = emitted > 0.5 && max(emitted, exposure * max_channel(light - emission)) <= 1.005;
    float flags = 0.5 * float(is_clipped && !is_glowing);
#ifdef PBR
    flags += 0.25 * float(metalness() > 0.5);
#endif
    DEBUG_WRITE(DEBUG_ID_PASS, vec4(ids.x + flags, depth, exposure * max_channel(light), exposure * debug_value.w));
}
#endif

void main() {
#ifdef DEBUG_OUTPUT
    debug_value = gl_FrontFacing ? front_debug_value : back_debug_value;
#endif
    vec4 tint = vec4(1.0);
    vec3 emission = emission_mask * emissive;
#ifdef VERTEX_COLORS
    tint.rgb = vertex_color;
#endif
#ifdef VERTEX_ALPHA
    tint.a = vertex_alpha;
#endif
#ifdef COLOR_MAP
    tint *= COLOR_MAP;
#endif
#ifdef OPACITY_MAP
    tint.a *= OPACITY_MAP;
#endif
#ifdef EMISSIVE_MAP
    emission *= EMISSIVE_MAP.rgb;
#endif
    Lighting light = compute_lighting(tint.rgb);
#ifdef PBR
    light.diffuse *= color;
    emission *= 1.0 - layers.coat_fresnel;
#endif
#ifdef SPECULAR_MAP
    light.specular *= SPECULAR_MAP.rgb;
#endif
    float alpha = min(opacity * tint.a, 1.0);
    // In the order of `Lobe` in `render/probe/reading.rs`.
    vec3 lobes[5] = vec3[](
        light.diffuse * tint.rgb, term_mask.z * light.specular, term_mask.z * light.sheen, term_mask.z * light.clearcoat,
        term_mask.y * light.transmission * color * tint.rgb);
    vec3 sum = lobes[0] + lobes[1] + lobes[2] + lobes[3] + lobes[4] + emission;
#if defined(DEBUG_OUTPUT)
    DEBUG_WRITE(DEBUG_LOBE, vec4(lobes[int(debug_lobe)], 0.0));
    write_debug_outputs(sum, emission, tint.rgb, alpha);
    frag_color = debug_value;
#elif defined(DEPTH_RANGES)
    frag_color = depth_ranges(gl_FragCoord.z);
#elif defined(VIEW)
    frag_color = vec4(debug_view_color(fragment_point(tint.rgb)), 1.0);
#elif defined(FLOOR)
    float shadowed = dot(light.specular, vec3(1.0)) / max(dot(light.diffuse + light.specular, vec3(1.0)), 1e-30);
    shadowed *= 1.0 - smoothstep(0.2, 0.5, distance(uv, vec2(0.5)));
    frag_color = vec4(vec3(0.0), 1.0 - encode_output(vec3(1.0 - min(shadowed, 1.0))).r);
#else
    frag_color = vec4(display_transform(sum), 1.0);
#endif
    // Last, since maps cannot be read after a neighbour was discarded.
#ifdef PEELED
    if (!is_in_layer(gl_FragCoord.z, depth_tolerance()) || alpha <= 0.0) {
        discard;
    }
#endif
#ifdef CUTOUT
    if (alpha < alpha_cutoff) {
        discard;
    }
#endif
#ifdef CLEAR_CASTER
    if (transmitted_share() * (1.0 - metalness()) > 0.5) {
        discard;
    }
#endif
#ifdef BLEND
    frag_color *= alpha;
#endif
}
