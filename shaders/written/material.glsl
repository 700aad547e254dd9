// The fields of the sidebar. A map that is not set reads as white.
struct Material {
    vec3 ambient, diffuse, specular, emissive;
    float shininess;
@if alpha
    float opacity;
@end
@if srgb
    // A `_linear` map is an sRGB texture, which decodes before it filters.
@end
    sampler2D diffuse_$READ;
    sampler2D specular_map;
@if emissive_map
    sampler2D emissive_$READ;
@end
@if normal_map
    sampler2D normal_map;
@end
@if opacity_map
    sampler2D opacity_map;
@end
};
uniform Material material;
