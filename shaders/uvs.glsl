// Converts a mesh's UVs to texture coordinates. Images are stored top row first, and v runs upward.
vec2 texture_coordinates(mat3 map_from_uv, vec2 uv) {
    return (map_from_uv * vec3(uv, 1.0)).xy * vec2(1.0, -1.0) + vec2(0.0, 1.0);
}
