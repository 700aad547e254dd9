// Follows a user's fragment shader. `@` stands for a prefix that keeps our names apart from theirs.
// It calls no built-in function, since a variable of theirs may hide one.

uniform float @alpha_cutoff;
uniform vec3 @ink;
uniform vec3 @note;  // What is wanted, the number of the mesh's place, and the corners of an element.
uniform vec3 @depth; // Near and far, and 1 if the camera is orthographic.

// The second, if the first is NaN.
float @greater(float @a, float @b) {
    return @a > @b ? @a : @b;
}

float @share(float @a) {
    return @a > 1.0 ? 1.0 : @greater(@a, 0.0);
}

void main() {
    @main();
    vec4 @color = @written;
#ifdef @CUTOUT
    if (@color.a < @alpha_cutoff) {
        discard;
    }
#endif
#if defined(@NOTES)
    float @away = @depth.z > 0.0 ? @depth.x + (@depth.y - @depth.x) * gl_FragCoord.z : 1.0 / gl_FragCoord.w;
    float @peak = @greater(@color.r, @greater(@color.g, @greater(@color.b, 0.0)));
    @pixel = @note.x == @IDENTITY ? vec4(@note.y, float(gl_PrimitiveID) * @note.z, @away, gl_FrontFacing)
        : @note.x == @SURVEY ? vec4(@note.y, @away, @peak, @peak)
        : @note.x == @WRITTEN ? @color
        : @noted_input(int(@note.x - @FIRST_INPUT));
#elif defined(@INK)
    @pixel = vec4(@ink, 1.0);
#elif defined(@BLEND)
    @color = vec4(@share(@color.r), @share(@color.g), @share(@color.b), @share(@color.a));
    @pixel = vec4(@color.rgb * @color.a, @color.a);
#else
    @pixel = vec4(@color.rgb, 1.0);
#endif
}
