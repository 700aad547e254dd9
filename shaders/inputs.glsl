// The varyings and uniforms of `surface.frag`. A name such as ROUGHNESS_MAP is a macro that samples a map:
// `render/material/variant.rs` defines it, and declares its sampler.

in vec2 uv;
#ifdef PER_MAP_UVS
in vec2 mesh_uvs[2];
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
#ifdef VOLUME
flat in mat3 object_from_eye;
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
uniform float glossiness;
uniform float transmission;
uniform float occlusion_strength;
uniform mat3 slopes_from_normal_map;
uniform float opacity;
uniform float alpha_cutoff;

out vec4 frag_color;
