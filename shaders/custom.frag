// The wrapper that is appended to a user's fragment shader.
// `@` stands for a prefix that keeps our names apart from theirs.
// The wrapper calls no built-in function, since a variable of theirs may hide one.

uniform float @alpha_cutoff;
uniform vec3 @flat_color;
uniform vec3 @debug_query; // The DebugOutput, the first instance's ID, and the vertices per primitive.
uniform float @instance_index;
uniform vec3 @depth_range; // Near and far, and 1 if the camera is orthographic.

// Returns `b` if `a` is NaN.
float @max(float @a, float @b) {
    return @a > @b ? @a : @b;
}

float @saturate(float @a) {
    return @a > 1.0 ? 1.0 : @max(@a, 0.0);
}

void main() {
    @main();
    vec4 @color = @written;
#ifdef @CUTOUT
    if (@color.a < @alpha_cutoff) {
        discard;
    }
#endif
#if defined(@DEBUG_OUTPUT)
    float @view_depth = @depth_range.z > 0.0 ? @depth_range.x + (@depth_range.y - @depth_range.x) * gl_FragCoord.z : 1.0 / gl_FragCoord.w;
    float @id = @debug_query.y + @instance_index;
    float @max_channel = @max(@color.r, @max(@color.g, @max(@color.b, 0.0)));
    @pixel = @debug_query.x == @IDENTITY ? vec4(@id, float(gl_PrimitiveID) * @debug_query.z, @view_depth, gl_FrontFacing)
        : @debug_query.x == @ID_PASS ? vec4(@id, @view_depth, @max_channel, @max_channel)
        : @debug_query.x == @WRITTEN ? @color
        : @debug_input(int(@debug_query.x - @FIRST_INPUT));
#elif defined(@FLAT_COLOR)
    @pixel = vec4(@flat_color, 1.0);
#elif defined(@BLEND)
    @color = vec4(@saturate(@color.r), @saturate(@color.g), @saturate(@color.b), @saturate(@color.a));
    @pixel = vec4(@color.rgb * @color.a, @color.a);
#else
    @pixel = vec4(@color.rgb, 1.0);
#endif
}
