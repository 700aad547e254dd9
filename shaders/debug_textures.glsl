// Reports how the map in one texture slot is sampled, for the probe and the debug views.

uniform float debug_slot;
uniform vec3 debug_texel; // The column, row and mip level of a texel to fetch.

struct MapSample {
    bool exists;
    vec4 value;
    vec2 coordinates; // From the top left, 0 to 1.
    float lod;
    vec2 size;
    vec4 texel;
};

MapSample sample_map(sampler2D image, vec2 coordinates) {
    vec2 size = vec2(textureSize(image, 0));
    float footprint = max(length(dFdx(coordinates) * size), length(dFdy(coordinates) * size));
    vec4 texel = texelFetch(image, ivec2(debug_texel.xy), int(debug_texel.z));
    return MapSample(true, texture(image, coordinates), coordinates, log2(max(footprint, 1e-6)), size, texel);
}

MapSample sample_debug_map() {
    MapSample sampled = MapSample(false, vec4(0.0), vec2(0.0), 0.0, vec2(0.0), vec4(0.0));
#define MAP(slot, image, coordinates) if (debug_slot == slot) { sampled = sample_map(image, coordinates); }
    EACH_MAP
    return sampled;
}
