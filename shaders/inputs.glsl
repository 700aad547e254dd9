// What the fragment stage of a surface is given.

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
#ifdef TANGENTS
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
#ifdef NOTES
flat in vec2 numbers;
in float depth;
in vec4 front_note;
in vec4 back_note;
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
