// Follows a user's fragment shader. `@` stands for a prefix that keeps our names apart from theirs.

uniform float @alpha_cutoff;
uniform vec3 @ink;
uniform vec3 @note;  // What is wanted, the number of the mesh's place, and the corners of an element.
uniform vec3 @depth; // Near and far, and 1 if the camera is orthographic.

void main() {
    @main();
    vec4 @color = @written;
#ifdef @CUTOUT
    if (@color.a < @alpha_cutoff) {
        discard;
    }
#endif
#if defined(@NOTES)
    float @away = @depth.z > 0.0 ? mix(@depth.x, @depth.y, gl_FragCoord.z) : 1.0 / gl_FragCoord.w;
    float @peak = any(isnan(@color.rgb)) ? 0.0 : max(max(@color.r, @color.g), @color.b);
    @pixel = @note.x == @IDENTITY ? vec4(@note.y, float(gl_PrimitiveID) * @note.z, @away, gl_FrontFacing)
        : @note.x == @SURVEY ? vec4(@note.y, @away, @peak, @peak)
        : @note.x == @WRITTEN ? @color
        : @noted_input(int(@note.x - @FIRST_INPUT));
#elif defined(@INK)
    @pixel = vec4(@ink, 1.0);
#elif defined(@BLEND)
    @color = clamp(@color, 0.0, 1.0);
    @pixel = vec4(@color.rgb * @color.a, @color.a);
#else
    @pixel = vec4(@color.rgb, 1.0);
#endif
}
