// The wrapper that is appended to a user's vertex shader.
// `@` stands for a prefix that keeps our names apart from theirs.

uniform mat4 @zoom; // From the whole picture's clip space to one tile's.
uniform float @point_size;

void main() {
    gl_PointSize = @point_size;
    @main();
    gl_Position = @zoom * gl_Position;
}
