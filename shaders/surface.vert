layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec3 in_color;
layout(location = 4) in mat4x3 eye_from_object;
layout(location = 8) in mat3 normal_matrix;
layout(location = 11) in vec4 in_tangent;
layout(location = 12) in vec2 in_second_uv;
layout(location = 13) in float in_alpha;

uniform mat4 clip_from_eye;
uniform mat3 map_from_uv;
uniform float point_size;
uniform float handedness; // -1 for mirrored objects.

out vec2 uv;
#ifdef OWN_UVS
out vec2 mesh_uvs[2];
#endif
#ifdef VERTEX_ALPHA
out float vertex_alpha;
#endif
#ifdef VERTEX_COLORS
out vec3 vertex_color;
#endif
#ifdef PER_PIXEL
out vec3 position;
out vec3 normal;
#endif
#ifdef TANGENTS
out vec4 tangent;
#endif
#ifdef PER_VERTEX
out vec3 front_matte;
out vec3 front_gloss;
#ifdef BACK_FACES
out vec3 back_matte;
out vec3 back_gloss;
#endif
#endif
#ifdef NOTES
uniform float first_number;
flat out vec2 numbers; // Of the instance and of the vertex.
out float depth;
out vec4 front_note;
out vec4 back_note;
#endif

void main() {
    vec3 from_eye = eye_from_object * vec4(in_position, 1.0);
    gl_Position = clip_from_eye * vec4(from_eye, 1.0);
    uv = texel_place(map_from_uv, in_uv);
#ifdef UV_SPACE
    gl_Position = clip_from_eye * vec4((map_from_uv * vec3(UV_SPACE, 1.0)).xy, 0.0, 1.0);
#endif
#ifdef POINTS
    gl_PointSize = point_size;
#endif
#ifdef OWN_UVS
    mesh_uvs = vec2[](in_uv, in_second_uv);
#endif
#ifdef VERTEX_ALPHA
    vertex_alpha = in_alpha;
#endif
#ifdef VERTEX_COLORS
    vertex_color = in_color;
#endif
#ifdef PER_PIXEL
    position = from_eye;
    normal = NORMAL_AT_VERTEX((normal_matrix * in_normal));
#endif
#ifdef TANGENTS
    // The tangent weighs as much as the normal, which at a sharp tip is next to nothing.
    tangent.xyz = unit(mat3(eye_from_object) * in_tangent.xyz) * length(in_normal);
    tangent.w = handedness * in_tangent.w;
#endif
#ifdef PER_VERTEX
    vec3 n = LIT_NORMAL_AT_VERTEX((normal_matrix * in_normal));
    Shares front = gather_light(point_at(from_eye, n));
    front_matte = front.matte;
    front_gloss = front.gloss;
#endif
#ifdef NOTES
    numbers = vec2(first_number + float(gl_InstanceID), gl_VertexID);
    depth = dot(from_eye, view_direction);
    front_note = noted;
    noted = vec4(0.0);
#endif
#ifdef BACK_FACES
    Shares back = gather_light(point_at(from_eye, -n));
    back_matte = back.matte;
    back_gloss = back.gloss;
#endif
#ifdef NOTES
    back_note = noted;
#endif
}
