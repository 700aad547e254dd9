// glTF's material, with the terms of `brdf.glsl`. From the top, light meets the clearcoat, the sheen
// and the specular reflection. What is left of it is scattered back as diffuse light, or transmitted.
// `surface.frag` multiplies the diffuse and the transmitted sum by the base colour.

uniform sampler2D dfg_table;
uniform sampler2D sheen_table;

// What the material extensions add at a point. `layers.glsl` fills in those that the material has.
struct Layers {
    vec3 dielectric_f0;
    float dielectric_f90;
    float iridescence;
    vec3 film_on_dielectric; // The film's Fresnel reflectances.
    vec3 film_on_metal;
    float anisotropy;
    vec3 stretch_direction;
    float transmission;
    float blur_scale;   // 0 for a medium that bends no light, however rough it is.
    vec3 transmittance; // What the volume does not absorb.
    vec3 light_behind;
    vec3 sheen_color;
    float sheen_roughness;
    float coat_fresnel; // The share that the clearcoat reflects.
    float coat_roughness;
    vec3 coat_normal;
};

Layers layers = Layers(
    vec3(DIELECTRIC_F0), 1.0, 0.0, vec3(0.0), vec3(0.0), 0.0, vec3(0.0),
    0.0, 1.0, vec3(1.0), vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, vec3(0.0));

// A perfect mirror would show a light as a point that no pixel hits.
float alpha_of(float perceptual_roughness) {
    return max(perceptual_roughness * perceptual_roughness, 0.002);
}

// The tables of `frame/brdf_tables.rs` have 32 texels a side, and their outer ones lie on 0 and 1.
vec2 look_up(sampler2D table, float cosine, float perceptual_roughness) {
    return textureLod(table, (0.5 + 31.0 * vec2(clamp(cosine, 0.0, 1.0), perceptual_roughness)) / 32.0, 0.0).rg;
}

// The share of the light along a direction that gets through the clearcoat and the sheen.
float share_under_layers(float cosine) {
    float share = 1.0 - layers.coat_fresnel;
#ifdef SHEEN
    share *= 1.0 - max_channel(layers.sheen_color) * look_up(sheen_table, cosine, layers.sheen_roughness).r;
#endif
    return share;
}

// pi D V of the isotropic GGX lobe.
float ggx_lobe(vec3 n, vec3 l, vec3 v, float alpha) {
    return D_GGX(n, safe_normalize(l + v), alpha * alpha) * V_Smith(max(dot(n, l), 0.0), dot(n, v), alpha * alpha);
}

// pi D V of the specular reflection.
float specular_lobe(SurfacePoint point, vec3 l) {
    float alpha = alpha_of(point.roughness);
#ifdef ANISOTROPY
    mat3 frame = mat3(layers.stretch_direction, cross(point.n, layers.stretch_direction), point.n);
    vec2 alphas = vec2(mix(alpha, 1.0, layers.anisotropy * layers.anisotropy), alpha);
    return D_GGX_anisotropic(safe_normalize(l + point.v) * frame, alphas) * V_Smith_anisotropic(l * frame, point.v * frame, alphas);
#else
    return ggx_lobe(point.n, l, point.v, alpha);
#endif
}

// pi D V n.l of the sheen.
float sheen_lobe(SurfacePoint point, vec3 l) {
#ifdef SHEEN
    float alpha = pow(max(layers.sheen_roughness, MIN_SHEEN_ROUGHNESS), 2.0);
    vec2 cosines = clamp(vec2(dot(point.n, l), dot(point.n, point.v)), vec2(0.0, 0.005), vec2(1.0));
    return D_Charlie(dot(point.n, safe_normalize(l + point.v)), alpha) * V_Charlie(cosines.x, cosines.y, alpha) * cosines.x;
#else
    return 0.0;
#endif
}

// pi D V n.l of the clearcoat.
float clearcoat_lobe(SurfacePoint point, vec3 l) {
#ifdef CLEARCOAT
    return ggx_lobe(layers.coat_normal, l, point.v, alpha_of(layers.coat_roughness)) * max(dot(layers.coat_normal, l), 0.0);
#else
    return 0.0;
#endif
}

vec3 dielectric_fresnel(float v_dot_h) {
    return mix(F_Schlick(layers.dielectric_f0, vec3(layers.dielectric_f90), v_dot_h), layers.film_on_dielectric, layers.iridescence);
}

// The share of a light behind the surface that comes through: the specular lobe of its mirror image,
// times n.l and what is not reflected.
float transmission_lobe(SurfacePoint point, vec3 l) {
#ifdef TRANSMISSION
    vec3 mirrored = reflect(l, point.n);
    float entering = 1.0 - max_channel(dielectric_fresnel(abs(dot(point.v, safe_normalize(mirrored + point.v)))));
    float alpha = alpha_of(point.roughness * sqrt(layers.blur_scale));
    return layers.transmission * (1.0 - point.metallic) * entering * ggx_lobe(point.n, mirrored, point.v, alpha) * max(dot(point.n, mirrored), 0.0);
#else
    return 0.0;
#endif
}

// `intensity` is the distance attenuation times the spot factor, and `visibility` is 0 in full shadow.
void add_light(inout Lighting sum, int i, float intensity, float visibility, vec3 l, SurfacePoint point) {
    vec3 h = safe_normalize(l + point.v);
    float n_dot_l = max(dot(point.n, l), 0.0);
    float v_dot_h = abs(dot(point.v, h));

    vec3 F_dielectric = dielectric_fresnel(v_dot_h);
    vec3 F_metal = mix(F_Schlick(point.base_color, vec3(1.0), v_dot_h), layers.film_on_metal, layers.iridescence);
    vec3 F = mix(F_dielectric, F_metal, point.metallic);
    float DV = specular_lobe(point, l);
    float diffuse_weight = (1.0 - point.metallic) * (1.0 - max_channel(F_dielectric));

    float toward_eye = share_under_layers(dot(point.n, point.v));
    float under_layers = min(toward_eye, share_under_layers(abs(dot(point.n, l))));
    float ambient_weight = toward_eye * (1.0 - layers.transmission * (1.0 - point.metallic));
    vec3 lobes = vec3(sheen_lobe(point, l), clearcoat_lobe(point, l), transmission_lobe(point, l));

    vec3 energy = intensity * visibility * lights[i].radiance;
    vec3 incident = energy * n_dot_l;
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_BRDF_TERMS, vec4(dot(point.n, l), dot(point.n, h), DV, diffuse_weight));
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_FRESNEL, vec4(F, ambient_weight));
    DEBUG_WRITE_FOR_LIGHT(i, DEBUG_LAYER_TERMS, vec4(lobes, under_layers));
    DEBUG_ADD_INCIDENT(incident + intensity * lights[i].ambient);
    sum.diffuse += term_mask.y * incident * (under_layers * diffuse_weight * (1.0 - layers.transmission));
    sum.diffuse += term_mask.x * intensity * ambient_weight * point.occlusion * point.sky_visibility.x * lights[i].ambient;
    sum.specular += incident * (under_layers * DV) * F;
    sum.sheen += energy * (1.0 - layers.coat_fresnel) * lobes.x * layers.sheen_color;
    sum.clearcoat += energy * layers.coat_fresnel * lobes.y;
    sum.transmission += energy * under_layers * lobes.z * layers.transmittance;
}

// The share of the light from all sides that a rough mirror reflects.
struct Albedo {
    vec3 once;       // After one bounce: the second sum of the split-sum approximation.
    vec3 repeatedly; // After further bounces between the microfacets, each of which tints it again.
};

// Fdez-Aguera 2019, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting". As in that
// paper's code and in Khronos's viewer, the table scales a Fresnel term that roughness flattens, and not F0.
Albedo specular_albedo(SurfacePoint point, vec3 f0, float f90, vec3 film) {
    float n_dot_v = clamp(dot(point.n, point.v), 0.0, 1.0);
    vec2 dfg = look_up(dfg_table, n_dot_v, point.roughness);
    vec3 F = F_Schlick(f0, max(f0, f90 * (1.0 - point.roughness)), n_dot_v);
    float lost = 1.0 - dfg.x - dfg.y;
    vec3 once = mix(F * dfg.x + f90 * dfg.y, film * (1.0 - lost), layers.iridescence);
    vec3 mean_fresnel = mix(f0 + (f90 - f0) / 21.0, film, layers.iridescence);
    return Albedo(once, once * lost * mean_fresnel / (1.0 - lost * mean_fresnel));
}

Albedo dielectric_albedo(SurfacePoint point) {
    return specular_albedo(point, layers.dielectric_f0, layers.dielectric_f90, layers.film_on_dielectric);
}

// The share of the light from all sides that enters the material.
float entering_share(SurfacePoint point, Albedo dielectric) {
    return (1.0 - point.metallic) * (1.0 - max_channel(dielectric.once + dielectric.repeatedly));
}

// The mean radiance over the specular lobe.
vec3 reflected_radiance(SurfacePoint point) {
#ifdef ANISOTROPY
    // An anisotropic lobe is a row of round ones, whose normals lean along the stretch. Their slopes are
    // equally likely under GGX, and each lobe is wide enough to meet the next.
    const int LOBES = 12;
    float alpha = point.roughness * point.roughness;
    float stretched = mix(alpha, 1.0, layers.anisotropy * layers.anisotropy);
    float spread = sqrt(max(stretched * stretched - alpha * alpha, 0.0));
    float lobe_roughness = min(sqrt(length(vec2(alpha, spread / float(LOBES)))), 1.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < LOBES; i++) {
        float quantile = (2.0 * float(i) + 1.0) / float(LOBES) - 1.0;
        vec3 leaning = point.n + layers.stretch_direction * (spread * quantile * inversesqrt(1.0 - quantile * quantile));
        vec3 l = reflect(-point.v, normalize(leaning));
        // The area of these microfacets that the eye sees, times n.l as in the prefiltering.
        float weight = max(dot(leaning, point.v), 0.0) * max(dot(point.n, l), 0.0) + 1e-5;
        sum += weight * vec4(prefiltered_radiance(l, lobe_roughness), 1.0);
    }
    return sum.rgb / sum.a;
#else
    return prefiltered_radiance(reflect(-point.v, point.n), point.roughness);
#endif
}

// Image-based lighting. Each layer passes on what it does not reflect, so a white material reflects
// exactly what came in.
void add_environment(inout Lighting sum, SurfacePoint point) {
    float n_dot_v = dot(point.n, point.v);
    Albedo dielectric = dielectric_albedo(point);
    Albedo metal = specular_albedo(point, point.base_color, 1.0, layers.film_on_metal);
    vec3 from_all_sides = irradiance(point.n);
    vec3 reflected = mix(dielectric.once, metal.once, point.metallic) * reflected_radiance(point)
        + mix(dielectric.repeatedly, metal.repeatedly, point.metallic) * from_all_sides;

    float under_layers = share_under_layers(n_dot_v);
    vec2 unoccluded = point.occlusion * point.sky_visibility;
    sum.diffuse += term_mask.y * unoccluded.y * under_layers * entering_share(point, dielectric) * (1.0 - layers.transmission) * from_all_sides;
    sum.specular += unoccluded.x * under_layers * reflected;
#ifdef SHEEN
    float sheen_albedo = look_up(sheen_table, n_dot_v, layers.sheen_roughness).r;
    sum.sheen += unoccluded.y * (1.0 - layers.coat_fresnel) * sheen_albedo * layers.sheen_color * from_all_sides;
#endif
#ifdef CLEARCOAT
    sum.clearcoat += unoccluded.x * layers.coat_fresnel * prefiltered_radiance(reflect(-point.v, layers.coat_normal), layers.coat_roughness);
#endif
}

// The scene that shows through the surface.
void add_light_behind(inout Lighting sum, SurfacePoint point) {
    float n_dot_v = dot(point.n, point.v);
    float entering = entering_share(point, dielectric_albedo(point));
    float share = layers.transmission * share_under_layers(n_dot_v) * entering;
    DEBUG_WRITE(DEBUG_LIGHT_BEHIND, vec4(layers.light_behind, share));
    sum.transmission += surroundings_mask * share * layers.transmittance * layers.light_behind;
}
