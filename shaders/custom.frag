// The wrapper that is appended to a user's fragment shader.
// `@` stands for a prefix that keeps our names apart from theirs.
// The wrapper calls no built-in function with a common name, since a variable of theirs may hide one.

out vec4 @pixel;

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

float @srgb_to_linear(float @encoded) {
    // A power of 2.4 is the square times its fifth root, which Newton's method finds.
    float @base = (@encoded + 0.055) / 1.055;
    float @root = 0.4 + 0.6 * @base;
    for (int @i = 0; @i < 4; @i++) {
        @root = 0.8 * @root + 0.2 * @base * @base / (@root * @root * @root * @root);
    }
    return @encoded <= 0.04045 ? @encoded / 12.92 : @base * @base * @root;
}

void main() {
#ifdef @PEELED
    float @tolerance = @depth_tolerance();
#endif
#ifdef @TRACE
    @trace_globals();
#endif
    @main();
    vec4 @color = @written;
#ifdef @VARIABLE
    @show_globals();
    @color = @variable_color(@picture_pixel());
#endif
    vec4 @loops = vec4(0.0, 0.0, 1.0, 0.0); // Whether they were stopped, the longest, and 1.
#ifdef @COUNTS_TURNS
    @loops.xy = vec2(@is_stopped(), @longest_loop);
    @color = @is_stopped() ? vec4(1.0, 0.0, 1.0, 1.0) : @color;
#endif
#ifdef @PEELED
    if (!@is_in_layer(@DEPTH, @tolerance) || @color.a <= 0.0) {
        discard;
    }
#endif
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
        : @debug_query.x == @LOOPS ? @loops
#ifdef @TRACE
        : @debug_query.x == @TRACED ? @traced()
#endif
        : @debug_input(int(@debug_query.x - @FIRST_INPUT));
#elif defined(@DEPTH_RANGES)
    @pixel = @depth_ranges(@DEPTH);
#elif defined(@FLAT_COLOR)
    @pixel = vec4(@flat_color, 1.0);
#elif defined(@BLEND)
    @color = vec4(@saturate(@color.r), @saturate(@color.g), @saturate(@color.b), @saturate(@color.a));
#ifdef @LINEAR_BLEND
    @color.rgb = vec3(@srgb_to_linear(@color.r), @srgb_to_linear(@color.g), @srgb_to_linear(@color.b));
#endif
    @pixel = vec4(@color.rgb * @color.a, @color.a);
#elif defined(@LINEAR_OUTPUT)
    @pixel = vec4(@srgb_to_linear(@saturate(@color.r)), @srgb_to_linear(@saturate(@color.g)), @srgb_to_linear(@saturate(@color.b)), 1.0);
#else
    @pixel = vec4(@color.rgb, 1.0);
#endif
}
