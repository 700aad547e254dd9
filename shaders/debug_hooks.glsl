// Hooks that let the probe, the debug views and the injected bugs use the one definition of the lighting.
// In an ordinary program they compile to nothing.

#ifdef LIGHT_FILTER
uniform float selected_light; // A light's index, -1 for all, or -2 for none.
uniform vec3 term_mask;       // 1 or 0 for the ambient, diffuse and specular terms.
uniform float emission_mask;
uniform float surroundings_mask; // For the light that shows through a surface.
#define LIGHT_MASK(i) float(selected_light == -1.0 || selected_light == float(i))
#else
#define term_mask vec3(1.0)
#define emission_mask 1.0
#define surroundings_mask 1.0
#define LIGHT_MASK(i) 1.0
#endif

#ifdef DEBUG_OUTPUT
// Which intermediate value the program writes in place of a colour.
// `DebugOutput` in `render/debug/output.rs` lists them.
uniform float debug_output;
uniform float debug_lobe;
vec4 debug_value = vec4(0.0);
#define DEBUG_WRITE(name, value) debug_value = debug_output == name ? (value) : debug_value
#else
#define DEBUG_WRITE(name, value)
#endif
#define DEBUG_WRITE_FOR_LIGHT(i, name, value) DEBUG_WRITE(name, (selected_light == float(i) ? value : debug_value))
#define DEBUG_ADD_INCIDENT(light) DEBUG_WRITE(DEBUG_ID_PASS, debug_value + vec4(0.0, 0.0, 0.0, max_channel(light)))

float max_channel(vec3 light) {
    return max(max(light.r, light.g), light.b);
}

#ifdef INJECTED_BUGS
uniform float normalizes_vertices;
uniform float normalizes_pixels;
#define NORMAL_AT_VERTEX(n) (normalizes_vertices > 0.0 ? safe_normalize(n) : n)
#define NORMAL_AT_PIXEL(n) (normalizes_pixels > 0.0 ? safe_normalize(n) : n)
#define LIT_NORMAL_AT_VERTEX(n) (normalizes_vertices + normalizes_pixels > 0.0 ? safe_normalize(n) : n)
// An unnormalised normal gives a cosine above 1. The limit keeps the power finite.
#define MAX_SPECULAR_COSINE (normalizes_pixels > 0.0 ? 1.0 : exp2(20.0 / max(shininess, 1.0)))
#else
#define NORMAL_AT_VERTEX(n) n
#define NORMAL_AT_PIXEL(n) safe_normalize(n)
#define LIT_NORMAL_AT_VERTEX(n) safe_normalize(n)
#define MAX_SPECULAR_COSINE 1.0
#endif
