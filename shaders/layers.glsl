// Reads the keys and the maps of glTF's material extensions into the `layers` of `pbr.glsl`.
// `frame/layers.rs` sets the uniforms.

uniform float ior;
uniform float specular_factor;
uniform vec3 specular_color;
uniform float thickness;
uniform vec3 absorption; // Per unit of length.
uniform float dispersion;
uniform float clearcoat;
uniform float clearcoat_roughness;
uniform mat3 slopes_from_clearcoat_map;
uniform vec3 sheen_color;
uniform float sheen_roughness;
uniform float iridescence;
uniform float iridescence_ior;
uniform float iridescence_thickness_minimum;
uniform float iridescence_thickness_maximum;
uniform float anisotropy_strength;
uniform vec3 anisotropy_direction;

void read_specular() {
    layers.dielectric_f90 = specular_factor * min(SPECULAR_FACTOR_MAP, 1.0);
    layers.dielectric_f0 = layers.dielectric_f90 * min(f0_of_indices(vec3(ior), 1.0) * specular_color * SPECULAR_COLOR_MAP.rgb, 1.0);
}

#ifdef IRIDESCENCE
void read_iridescence(SurfacePoint point) {
    float nanometres = mix(iridescence_thickness_minimum, iridescence_thickness_maximum, min(IRIDESCENCE_THICKNESS_MAP, 1.0));
    float n_dot_v = clamp(dot(point.n, point.v), 0.0, 1.0);
    layers.iridescence = nanometres > 0.0 ? iridescence * min(IRIDESCENCE_MAP, 1.0) : 0.0;
    layers.film_on_dielectric = F_thin_film(layers.dielectric_f0, iridescence_ior, nanometres, n_dot_v);
    layers.film_on_metal = F_thin_film(point.base_color, iridescence_ior, nanometres, n_dot_v);
    DEBUG_WRITE(DEBUG_FILM, vec4(layers.iridescence, nanometres, 0.0, 0.0));
}
#endif

void read_anisotropy(SurfacePoint point, mat3 tangent_frame) {
    vec3 texel = ANISOTROPY_MAP.rgb;
    vec2 turn = anisotropy_direction.xy;
    vec3 direction = tangent_frame * vec3(mat2(turn, -turn.y, turn.x) * (2.0 * texel.rg - 1.0), 0.0);
    direction -= point.n * dot(point.n, direction);
    // A texel without a direction is isotropic, and any frame serves it.
    bool has_direction = dot(direction, direction) > 1e-8;
    layers.anisotropy = has_direction ? anisotropy_strength * min(texel.b, 1.0) : 0.0;
    layers.stretch_direction = safe_normalize(has_direction ? direction : cross(point.n, vec3(0.48, 0.6, 0.64)));
    DEBUG_WRITE(DEBUG_ANISOTROPY, vec4(layers.stretch_direction, layers.anisotropy));
}

void read_sheen() {
    layers.sheen_color = min(sheen_color * SHEEN_COLOR_MAP.rgb, 1.0);
    layers.sheen_roughness = sheen_roughness * min(SHEEN_ROUGHNESS_MAP, 1.0);
    DEBUG_WRITE(DEBUG_SHEEN, vec4(layers.sheen_color, layers.sheen_roughness));
}

void read_clearcoat(SurfacePoint point, mat3 tangent_frame) {
    float weight = clearcoat * min(CLEARCOAT_MAP, 1.0);
    layers.coat_normal = safe_normalize(tangent_frame * (slopes_from_clearcoat_map * (2.0 * CLEARCOAT_NORMAL_MAP.rgb - 1.0)));
    layers.coat_roughness = clearcoat_roughness * min(CLEARCOAT_ROUGHNESS_MAP, 1.0);
    layers.coat_fresnel = weight * F_Schlick(DIELECTRIC_F0, 1.0, min(abs(dot(layers.coat_normal, point.v)), 1.0));
    DEBUG_WRITE(DEBUG_CLEARCOAT, vec4(weight, layers.coat_roughness, layers.coat_fresnel, 0.0));
}

#ifdef TRANSMISSION
uniform sampler2D scene_behind;
uniform mat4 picture_from_eye;

// The picture behind the transmissive surfaces, where it shows `point`. A roughness of 1 blurs it over
// its whole height, and each tenth less halves that.
vec3 light_behind_at(vec3 point, float blur) {
    vec4 clip = picture_from_eye * vec4(point, 1.0);
    vec2 at = 0.5 + 0.5 * clip.xy / max(clip.w, 1e-20);
#ifdef ROUGH_TRANSMISSION
    vec2 size = vec2(textureSize(scene_behind, 0));
    float radius = 0.25 * (exp2(10.0 * blur) - 1.0) * size.y / 1024.0;
    // Four samples of a finer level hide the texels that one sample would show.
    float level = log2(1.0 + 2.0 * radius);
    vec4 offsets = vec4(radius, radius, -radius, -radius) / size.xyxy;
    return 0.25 * (textureLod(scene_behind, at + offsets.xy, level).rgb + textureLod(scene_behind, at + offsets.xw, level).rgb
        + textureLod(scene_behind, at + offsets.zy, level).rgb + textureLod(scene_behind, at + offsets.zw, level).rgb);
#else
    return textureLod(scene_behind, at, 0.0).rgb;
#endif
}

// The way of a refracted ray through the volume, in world units.
vec3 way_through(SurfacePoint point, float index) {
#ifdef VOLUME
    vec3 direction = refract(-point.v, point.n, 1.0 / index);
    return direction * (thickness * min(THICKNESS_MAP, 1.0) / max(length(object_from_eye * direction), 1e-20));
#else
    return vec3(0.0);
#endif
}

void read_transmission(SurfacePoint point, float share) {
    vec3 way = way_through(point, ior);
    layers.transmission = share;
    layers.blur_scale = min(2.0 * abs(ior - 1.0), 1.0);
    layers.transmittance = exp(-absorption * length(way));
    float blur = point.roughness * layers.blur_scale;
    layers.light_behind = light_behind_at(point.position + way, blur);
#ifdef DISPERSION
    // Half the spread of the indices from red to blue, for an Abbe number of 20 / dispersion.
    float half_spread = (ior - 1.0) * dispersion / 40.0;
    layers.light_behind.r = light_behind_at(point.position + way_through(point, max(ior - half_spread, min(ior, 1.0))), blur).r;
    layers.light_behind.b = light_behind_at(point.position + way_through(point, ior + half_spread), blur).b;
#endif
    DEBUG_WRITE(DEBUG_TRANSMISSION, vec4(share, length(way), 0.0, 0.0));
    DEBUG_WRITE(DEBUG_TRANSMITTANCE, vec4(layers.transmittance, 0.0));
}
#endif

// `tangent_frame` has the tangent, the bitangent and the mesh's normal, on the side that is seen.
void read_layers(SurfacePoint point, mat3 tangent_frame, float transmitted_share) {
    read_specular();
#ifdef IRIDESCENCE
    read_iridescence(point);
#endif
#ifdef ANISOTROPY
    read_anisotropy(point, tangent_frame);
#endif
#ifdef SHEEN
    read_sheen();
#endif
#ifdef CLEARCOAT
    read_clearcoat(point, tangent_frame);
#endif
#ifdef TRANSMISSION
    read_transmission(point, transmitted_share);
#endif
    DEBUG_WRITE(DEBUG_DIELECTRIC, vec4(layers.dielectric_f0, layers.dielectric_f90));
}
