in vec2 uv;
#ifdef OWN_UVS
in vec2 mesh_uvs[2];
// For the maps of a model that each lie in their own way.
uniform mat3 lie0, lie1, lie2, lie3, lie4, lie5, lie6, lie7;
#endif
#ifdef VERTEX_ALPHA
in float vertex_alpha;
#endif
#ifdef VERTEX_COLORS
in vec3 vertex_color;
#endif
#ifdef PER_PIXEL
in vec3 position;
in vec3 normal;
#endif
#ifdef NORMAL_MAP
in vec4 tangent;
#endif
#ifdef PER_VERTEX
in vec3 front_matte;
in vec3 front_gloss;
#ifdef BACK_FACES
in vec3 back_matte;
in vec3 back_gloss;
#endif
#endif

uniform vec3 emissive;
uniform float metallic;
uniform float occlusion_strength;
uniform mat3 slopes_from_normal_map;
uniform float opacity;
uniform float alpha_cutoff;
// A name such as ROUGHNESS_MAP stands for a read from one of these.
uniform sampler2D map0, map1, map2, map3, map4, map5, map6, map7;

out vec4 pixel;

#ifdef PER_PIXEL
Point this_point(vec3 tint) {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 n = unit(normal);
    Point point = point_at(position, side * n);
#ifdef NORMAL_MAP
    vec3 t = unit(tangent.xyz);
    vec3 bump = slopes_from_normal_map * (2.0 * NORMAL_MAP.rgb - 1.0);
    point.n = side * unit(bump.x * t + bump.y * sign(tangent.w) * cross(n, t) + bump.z * n);
#endif
    point.base_color *= tint;
    point.metallic = metallic;
#ifdef METALLIC_MAP
    point.metallic *= min(METALLIC_MAP, 1.0);
#endif
#if defined(ROUGHNESS_MAP) && defined(GLOSS)
    point.roughness *= 1.0 - min(ROUGHNESS_MAP, 1.0);
#elif defined(ROUGHNESS_MAP)
    point.roughness *= min(ROUGHNESS_MAP, 1.0);
#endif
#ifdef OCCLUSION_MAP
    point.occlusion = mix(1.0, min(OCCLUSION_MAP, 1.0), occlusion_strength);
#endif
    return point;
}
#endif

Shares shares(vec3 tint) {
#if defined(PER_PIXEL)
    return gather_light(this_point(tint));
#elif defined(PER_VERTEX) && defined(BACK_FACES)
    return gl_FrontFacing ? Shares(front_matte, front_gloss) : Shares(back_matte, back_gloss);
#elif defined(PER_VERTEX)
    return Shares(front_matte, front_gloss);
#else
    return Shares(color, vec3(0.0));
#endif
}

void main() {
    vec4 tint = vec4(1.0);
    vec3 emission = emissive;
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
#ifdef CUTOUT
    if (alpha < alpha_cutoff) {
        discard;
    }
#endif

#if defined(FLOOR)
    float taken = dot(light.gloss, vec3(1.0)) / max(dot(light.matte + light.gloss, vec3(1.0)), 1e-30);
    taken *= 1.0 - smoothstep(0.2, 0.5, distance(uv, vec2(0.5)));
    pixel = vec4(vec3(0.0), 1.0 - encoded(vec3(1.0 - min(taken, 1.0))).r);
#else
    pixel = vec4(displayed(light.matte * tint.rgb + light.gloss + emission), 1.0);
#endif
#ifdef BLEND
    pixel *= alpha;
#endif
}
