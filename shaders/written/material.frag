#version 330 core
// Colours each pixel. Save the file, and the window shows the change.
// A uniform of your own gets a field in the sidebar, with the range that its comment gives:
//     uniform float strength = 0.5; // 0 to 1

in vec3 FragPos;
in vec3 Normal;
in vec2 TexCoords;
@if vertex_colors
in vec4 Color;
@end
@if normal_map
in vec4 Tangent;
@end
@if per_vertex
in vec3 Matte, Gloss;
@if back_faces
in vec3 BackMatte, BackGloss;
@end
@end
out vec4 FragColor;

$MATERIAL
@if !per_vertex

$LIGHTING
@end
@if srgb

// Light adds up in linear numbers, and a screen takes sRGB.
vec3 toSrgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}
@end
@if tone_map

$TONE_MAP
@end

void main() {
    vec4 tint = texture(material.diffuse_$READ, TexCoords);
@if vertex_colors
    tint *= Color;
@end
@if opacity_map
    tint.a *= texture(material.opacity_map, TexCoords).$CHANNEL;
@end

@if per_vertex
@if back_faces
    vec3 matte = gl_FrontFacing ? Matte : BackMatte;
    vec3 gloss = gl_FrontFacing ? Gloss : BackGloss;
@end
@if !back_faces
    vec3 matte = Matte, gloss = Gloss;
@end
@end
@if !per_vertex
    vec3 n = normalize(Normal);
@if normal_map
    vec3 t = normalize(Tangent.xyz);
    vec3 bump = 2.0 * texture(material.normal_map, TexCoords).rgb - 1.0;
@if slopes
    bump.xy = mat2($SLOPES) * bump.xy; // Strength, convention, and how the map lies.
@end
    n = normalize(mat3(t, sign(Tangent.w) * cross(n, t), n) * bump);
@end
    vec3 matte, gloss;
    gatherLight(FragPos, gl_FrontFacing ? n : -n, matte, gloss);
@end

    vec3 color = matte * tint.rgb + gloss * texture(material.specular_map, TexCoords).rgb;
@if emissive_map
    color += material.emissive * texture(material.emissive_$READ, TexCoords).rgb;
@end
@if !emissive_map
    color += material.emissive;
@end
@if exposure
    color *= $EXPOSURE; // The exposure.
@end
@if tone_map
    color = $TONE_NAME(max(color, 0.0));
@end
@if srgb
    color = toSrgb(clamp(color, 0.0, 1.0));
@end
@if alpha
    FragColor = vec4(color, material.opacity * tint.a);
@end
@if !alpha
    FragColor = vec4(color, 1.0);
@end
}
