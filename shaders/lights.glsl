// The scene's lights, and the surface point that they shade. Positions are relative to the eye.

struct Light {
    vec3 position;
    vec3 direction;
    float cos_outer;
    vec3 radiance;      // Colour times intensity, which the next three colours include.
    vec3 ambient;
    float cone_scale; // 1 / (cos inner - cos outer)
    vec3 diffuse;
    float has_squared_cone; // 1 or 0.
    vec3 specular;
    vec3 attenuation;
    float inverse_range; // 0 for a light that never ends.
};

struct Shadow {
    mat4 map_from_eye; // To texels and depth. For a cube map, it starts from the axes of one face.
    float resolution;  // The side of one face, in texels.
    float texel_size;  // A texel's width in the world, at a distance of 1 unless the rays are parallel.
    float first_layer;
    float points;      // How many points of the lamp have a map.
    vec3 origin;       // The lamp's centre, or for parallel rays the middle of the casters.
    float lamp_radius;
};

// A line through the sky, along which there is an occlusion map.
struct SkyAxis {
    vec3 direction;  // Upward.
    float weight;    // The solid angle that it stands for.
    vec2 brightness; // The environment's, along the direction and against it.
};

layout(std140) uniform Lights {
    Light lights[MAX_LIGHTS];
    Shadow shadows[MAX_SHADOW_VIEWS];
    vec3 lamp_points[MAX_LAMP_POINTS]; // In the unit ball.
    SkyAxis sky_axes[MAX_SKY_AXES];
};

uniform vec3 color;
uniform float roughness;
uniform vec3 view_direction;

struct SurfacePoint {
    vec3 position;
    vec3 geometric_normal; // The mesh's normal, before the normal map.
    vec3 n; // The shading normal, after the normal map.
    vec3 v; // Toward the eye.
    // The PBR parameters, with their maps applied.
    vec3 base_color;
    float metallic;
    float roughness;
    float occlusion;
    // The shares of the ambient light and of the environment's that other surfaces do not hide.
    vec2 sky_visibility;
};

// Reflected light, before the colour map multiplies `diffuse` and the specular map `specular`.
// `diffuse` includes the ambient term.
struct Lighting {
    vec3 diffuse;
    vec3 specular;
    // The further lobes of a PBR material.
    vec3 sheen;
    vec3 clearcoat;
    vec3 transmission;
};

Lighting lighting_of(vec3 diffuse, vec3 specular) {
    return Lighting(diffuse, specular, vec3(0.0), vec3(0.0), vec3(0.0));
}

vec3 safe_normalize(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

vec3 view_vector(vec3 position) {
#ifdef ORTHOGRAPHIC
    return -view_direction;
#else
    return safe_normalize(-position);
#endif
}

SurfacePoint surface_point(vec3 position, vec3 n) {
    return SurfacePoint(position, n, n, view_vector(position), color, 0.0, roughness, 1.0, vec2(1.0));
}
