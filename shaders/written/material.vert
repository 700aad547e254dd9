#version 330 core
// Places each vertex, and hands on what the fragment shader needs.

in vec3 aPos;
in vec3 aNormal;
in vec2 aTexCoords;
@if vertex_colors
in vec4 aColor;
@end
@if normal_map
in vec4 aTangent; // w is -1 where the UVs are mirrored.
@end

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;
uniform mat3 normalMatrix; // The inverse transpose of `model`.
@if per_vertex

$MATERIAL

$LIGHTING
@end

out vec3 FragPos; // In world space, as is the normal.
out vec3 Normal;
out vec2 TexCoords;
@if vertex_colors
out vec4 Color;
@end
@if normal_map
out vec4 Tangent;
@end
@if per_vertex
out vec3 Matte, Gloss;
@if back_faces
out vec3 BackMatte, BackGloss;
@end
@end

void main() {
    FragPos = vec3(model * vec4(aPos, 1.0));
    Normal = normalMatrix * aNormal;
    TexCoords = aTexCoords;
@if vertex_colors
    Color = aColor;
@end
@if normal_map
    // The tip of a cone has a normal of next to no length, and its tangent has to weigh as little.
    Tangent.xyz = normalize(mat3(model) * aTangent.xyz) * length(aNormal);
    Tangent.w = aTangent.w * sign(determinant(mat3(model)));
@end
@if per_vertex
    gatherLight(FragPos, normalize(Normal), Matte, Gloss);
@if back_faces
    gatherLight(FragPos, -normalize(Normal), BackMatte, BackGloss);
@end
@end
    gl_Position = projection * view * vec4(FragPos, 1.0);
}
