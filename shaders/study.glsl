// Hooks that let the probe, the views and the mistakes use the one definition of the lighting.
// In an ordinary program they compile to nothing.

#ifdef SHARES
uniform float kept_light; // Its index, -1 for all, or -2 for none.
uniform vec3 kept_terms;  // Ambient, diffuse and specular.
uniform float kept_emission;
#define KEEPS_LIGHT(i) float(kept_light == -1.0 || kept_light == float(i))
#else
#define kept_terms vec3(1.0)
#define kept_emission 1.0
#define KEEPS_LIGHT(i) 1.0
#endif

#ifdef NOTES
// The program writes this one of the numbers that it works with, in place of a colour.
// `render/notes.rs` lists them.
uniform float wanted_note;
vec4 noted = vec4(0.0);
#define NOTE(name, value) noted = wanted_note == name ? (value) : noted
#else
#define NOTE(name, value)
#endif
#define NOTE_OF_LIGHT(i, name, value) NOTE(name, (kept_light == float(i) ? value : noted))
#define NOTE_ARRIVING(light) NOTE(NOTE_SURVEY, noted + vec4(0.0, 0.0, 0.0, peak(light)))

float peak(vec3 light) {
    return max(max(light.r, light.g), light.b);
}

#ifdef FLAWED
uniform float normalizes_vertices;
uniform float normalizes_pixels;
#define NORMAL_AT_VERTEX(n) (normalizes_vertices > 0.0 ? unit(n) : n)
#define NORMAL_AT_PIXEL(n) (normalizes_pixels > 0.0 ? unit(n) : n)
#define LIT_NORMAL_AT_VERTEX(n) (normalizes_vertices + normalizes_pixels > 0.0 ? unit(n) : n)
// A long normal aligns by more than 1. The limit keeps the power finite.
#define MAX_ALIGNMENT (normalizes_pixels > 0.0 ? 1.0 : exp2(20.0 / max(shininess, 1.0)))
#else
#define NORMAL_AT_VERTEX(n) n
#define NORMAL_AT_PIXEL(n) unit(n)
#define LIT_NORMAL_AT_VERTEX(n) unit(n)
#define MAX_ALIGNMENT 1.0
#endif
