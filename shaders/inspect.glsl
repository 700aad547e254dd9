// How a map is read, for the probe and the views.

uniform float wanted_slot;
uniform vec3 wanted_texel; // Its column, its row and its mip level.

struct Read {
    bool is_there;
    vec4 value;
    vec2 place; // From the top left, 0 to 1.
    float level;
    vec2 size;
    vec4 texel;
};

Read read_of(sampler2D image, vec2 place) {
    vec2 size = vec2(textureSize(image, 0));
    float step = max(length(dFdx(place) * size), length(dFdy(place) * size));
    vec4 texel = texelFetch(image, ivec2(wanted_texel.xy), int(wanted_texel.z));
    return Read(true, texture(image, place), place, log2(max(step, 1e-6)), size, texel);
}

Read wanted_read() {
    Read read = Read(false, vec4(0.0), vec2(0.0), 0.0, vec2(0.0), vec4(0.0));
#define MAP(slot, image, place) if (wanted_slot == slot) { read = read_of(image, place); }
    EACH_MAP
    return read;
}
