// The varyings and uniforms of `surface.frag`.

in vec2 uv;
#ifdef PER_MAP_UVS
in vec2 mesh_uvs[2];
// For maps whose UV transform or UV set differs from the material's. Numbered by texture unit.
uniform mat3 uv_transform0, uv_transform1, uv_transform2, uv_transform3;
uniform mat3 uv_transform4, uv_transform5, uv_transform6, uv_transform7;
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
#ifdef TANGENTS
in vec4 tangent;
#endif
#ifdef PER_VERTEX
in vec3 front_diffuse;
in vec3 front_specular;
#ifdef BACK_FACES
in vec3 back_diffuse;
in vec3 back_specular;
#endif
#endif
#ifdef DEBUG_OUTPUT
flat in vec2 ids;
in float depth;
in vec4 front_debug_value;
in vec4 back_debug_value;
#endif

uniform vec3 emissive;
uniform float metallic;
uniform float occlusion_strength;
uniform mat3 slopes_from_normal_map;
uniform float opacity;
uniform float alpha_cutoff;
// A name such as ROUGHNESS_MAP is a macro that samples one of these.
uniform sampler2D map0, map1, map2, map3, map4, map5, map6, map7;

out vec4 frag_color;
