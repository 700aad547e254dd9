// The fields of the sidebar. A map that is not set reads as white.
struct Material {
    vec3 ambient, diffuse, specular, emissive;
    float shininess;
@if alpha
    float opacity;
@end
    sampler2D diffuse_map, specular_map;
@if emissive_map
    sampler2D emissive_map;
@end
@if normal_map
    sampler2D normal_map;
@end
@if opacity_map
    sampler2D opacity_map;
@end
};
uniform Material material;
