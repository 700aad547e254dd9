// The vertex shader of all built-in materials. `render/material/variant.rs` puts the #defines
// and the .glsl files before it.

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
#ifdef PER_MAP_UVS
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
#ifdef VOLUME
flat out mat3 object_from_eye;
#endif
#ifdef PER_VERTEX
out vec3 front_diffuse;
out vec3 front_specular;
#ifdef BACK_FACES
out vec3 back_diffuse;
out vec3 back_specular;
#endif
#endif
#ifdef DEBUG_OUTPUT
uniform float first_instance_id;
flat out vec2 ids; // The instance ID and the vertex ID.
out float depth;
out vec4 front_debug_value;
out vec4 back_debug_value;
#endif

void main() {
    vec3 eye_relative = eye_from_object * vec4(in_position, 1.0);
    gl_Position = clip_from_eye * vec4(eye_relative, 1.0);
    uv = texture_coordinates(map_from_uv, in_uv);
#ifdef UV_SPACE
    gl_Position = clip_from_eye * vec4((map_from_uv * vec3(UV_SPACE, 1.0)).xy, 0.0, 1.0);
#endif
#ifdef POINTS
    gl_PointSize = point_size;
#endif
#ifdef PER_MAP_UVS
    mesh_uvs = vec2[](in_uv, in_second_uv);
#endif
#ifdef VERTEX_ALPHA
    vertex_alpha = in_alpha;
#endif
#ifdef VERTEX_COLORS
    vertex_color = in_color;
#endif
#ifdef PER_PIXEL
    position = eye_relative;
    normal = NORMAL_AT_VERTEX((normal_matrix * in_normal));
#endif
#ifdef TANGENTS
    // The tangent weighs as much as the normal, which at a sharp tip is next to nothing.
    tangent.xyz = safe_normalize(mat3(eye_from_object) * in_tangent.xyz) * length(in_normal);
    tangent.w = handedness * in_tangent.w;
#endif
#ifdef VOLUME
    object_from_eye = inverse(mat3(eye_from_object));
#endif
#ifdef PER_VERTEX
    vec3 n = LIT_NORMAL_AT_VERTEX((normal_matrix * in_normal));
    Lighting front = accumulate_lights(surface_point(eye_relative, n));
    front_diffuse = front.diffuse;
    front_specular = front.specular;
#endif
#ifdef DEBUG_OUTPUT
    ids = vec2(first_instance_id + float(gl_InstanceID), gl_VertexID);
    depth = dot(eye_relative, view_direction);
    front_debug_value = debug_value;
    debug_value = vec4(0.0);
#endif
#ifdef BACK_FACES
    Lighting back = accumulate_lights(surface_point(eye_relative, -n));
    back_diffuse = back.diffuse;
    back_specular = back.specular;
#endif
#ifdef DEBUG_OUTPUT
    back_debug_value = debug_value;
#endif
}
