float metalness() {
#ifdef METALLIC_MAP
    return metallic * min(METALLIC_MAP, 1.0);
#else
    return metallic;
#endif
}

#ifdef FLAT_NORMALS
// The triangle's face normal, on the side that is seen. The steps to the neighbouring pixels lie in
// its plane. They are made unit first, or their product would underflow on a tiny model.
vec3 face_normal() {
    vec3 n = unit(cross(unit(dFdx(position)), unit(dFdy(position))));
    return dot(n, to_eye(position)) < 0.0 ? -n : n;
}
#endif

#ifdef PER_PIXEL
Point this_point(vec3 tint) {
    float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef FLAT_NORMALS
    vec3 n = side * face_normal();
#else
    vec3 n = NORMAL_AT_PIXEL(normal);
#endif
    Point point = point_at(position, side * n);
#ifdef NORMAL_MAP
    vec3 t = unit(tangent.xyz);
    vec3 bump = slopes_from_normal_map * (2.0 * NORMAL_MAP.rgb - 1.0);
    point.n = side * unit(bump.x * t + bump.y * sign(tangent.w) * cross(n, t) + bump.z * n);
#endif
    point.base_color *= tint;
    point.metallic = metalness();
#if defined(ROUGHNESS_MAP) && defined(GLOSS)
    point.roughness *= 1.0 - min(ROUGHNESS_MAP, 1.0);
#elif defined(ROUGHNESS_MAP)
    point.roughness *= min(ROUGHNESS_MAP, 1.0);
#endif
#ifdef OCCLUSION_MAP
    point.occlusion = mix(1.0, min(OCCLUSION_MAP, 1.0), occlusion_strength);
#endif
    NOTE(NOTE_NORMAL, vec4(point.n, 0.0));
    NOTE(NOTE_FINISH, vec4(point.metallic, point.roughness, point.occlusion, 0.0));
    return point;
}
#endif

Shares shares(vec3 tint) {
#if defined(PER_PIXEL) && defined(LIT)
    return gather_light(this_point(tint));
#elif defined(PER_VERTEX) && defined(BACK_FACES)
    return gl_FrontFacing ? Shares(front_matte, front_gloss) : Shares(back_matte, back_gloss);
#elif defined(PER_VERTEX)
    return Shares(front_matte, front_gloss);
#else
    return Shares(kept_emission * color, vec3(0.0));
#endif
}

#ifdef NOTES
void note_pixel(vec3 light, vec3 emission, vec3 tint, float alpha) {
    Read read = wanted_read();
    NOTE(NOTE_IDENTITY, vec4(numbers, depth, gl_FrontFacing));
    NOTE(NOTE_LIGHT, vec4(light, alpha));
    NOTE(NOTE_GRADED, vec4(graded(light), 0.0));
    NOTE(NOTE_DISPLAYED, vec4(displayed(light), 0.0));
    NOTE(NOTE_TINT, vec4(tint, 0.0));
    NOTE(NOTE_MAP_VALUE, read.value);
    NOTE(NOTE_MAP_PLACE, vec4(read.place, read.level, read.is_there));
    NOTE(NOTE_MAP_SIZE, vec4(read.size, 0.0, 0.0));
    NOTE(NOTE_TEXEL, read.texel);

    // Rounding may leave white a little over 1, and a tone map never quite gets there.
    bool is_clipped = exposure * peak(light) > 1.005 && peak(graded(light)) > 0.997;
    // What glows is meant to be near white. It counts if the glow or the light on it is too much alone.
    float glow = exposure * peak(emission);
    bool is_glowing = glow > 0.5 && max(glow, exposure * peak(light - emission)) <= 1.005;
    float marks = 0.5 * float(is_clipped && !is_glowing);
#ifdef PBR
    marks += 0.25 * float(metalness() > 0.5);
#endif
    NOTE(NOTE_SURVEY, vec4(numbers.x + marks, depth, exposure * peak(light), exposure * noted.w));
}
#endif

void main() {
#ifdef NOTES
    noted = gl_FrontFacing ? front_note : back_note;
#endif
    vec4 tint = vec4(1.0);
    vec3 emission = kept_emission * emissive;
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
    Shares light = shares(tint.rgb);
#ifdef PBR
    light.matte *= color;
#endif
#ifdef SPECULAR_MAP
    light.gloss *= SPECULAR_MAP.rgb;
#endif
    float alpha = min(opacity * tint.a, 1.0);
    vec3 sum = light.matte * tint.rgb + kept_terms.z * light.gloss + emission;
#if defined(NOTES)
    note_pixel(sum, emission, tint.rgb, alpha);
    pixel = noted;
#elif defined(VIEW)
    pixel = vec4(viewed(this_point(tint.rgb)), 1.0);
#elif defined(FLOOR)
    float taken = dot(light.gloss, vec3(1.0)) / max(dot(light.matte + light.gloss, vec3(1.0)), 1e-30);
    taken *= 1.0 - smoothstep(0.2, 0.5, distance(uv, vec2(0.5)));
    pixel = vec4(vec3(0.0), 1.0 - encoded(vec3(1.0 - min(taken, 1.0))).r);
#else
    pixel = vec4(displayed(sum), 1.0);
#endif
    // Last, since maps cannot be read after a neighbour was discarded.
#ifdef CUTOUT
    if (alpha < alpha_cutoff) {
        discard;
    }
#endif
#ifdef BLEND
    pixel *= alpha;
#endif
}
