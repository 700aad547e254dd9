// The scene's lights, and the point that they fall on. Positions are relative to the eye.

struct Light {
    vec3 position;
    vec3 direction;
    float cos_outer;
    vec3 energy;      // Colour times intensity, which the next three colours include.
    vec3 ambient;
    float cone_scale; // 1 / (cos inner - cos outer)
    vec3 diffuse;
    float has_squared_cone; // 1 or 0.
    vec3 specular;
    vec3 attenuation;
    float inverse_range; // 0 for a light that never ends.
};

struct Shadow {
    mat4 map_from_eye; // To texels and depth. A cube's starts from the axes of one face.
    float side;        // Of one face, in texels.
    float texel;       // Its width, at a distance of 1 unless the rays are parallel.
};

layout(std140) uniform Lights {
    Light lights[MAX_LIGHTS];
    Shadow shadows[MAX_SHADOWS];
};

uniform vec3 color;
uniform float roughness;
uniform vec3 view_direction;

struct Point {
    vec3 position;
    vec3 mesh_normal;
    vec3 n; // After the normal map.
    vec3 v;
    // The rest is for PBR, with the maps read.
    vec3 base_color;
    float metallic;
    float roughness;
    float occlusion;
};

// Light before the maps: `matte` takes the colour map, and `gloss` the specular map.
struct Shares {
    vec3 matte;
    vec3 gloss;
};

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

vec3 to_eye(vec3 position) {
#ifdef ORTHOGRAPHIC
    return -view_direction;
#else
    return unit(-position);
#endif
}

Point point_at(vec3 position, vec3 n) {
    return Point(position, n, n, to_eye(position), color, 0.0, roughness, 1.0);
}
