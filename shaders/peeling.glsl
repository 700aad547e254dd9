// The test of depth peeling, which `render/passes/peeling.rs` runs. `@` stands for a prefix, in a
// user's shader.

uniform sampler2D @peeled_depth; // The layer that was drawn last, or at first the opaque objects.
uniform sampler2D @layer_depth;  // The layer to draw.
uniform bool @is_first_layer;
uniform bool @takes_all_left;    // Whether all that is not peeled yet counts as the layer.

// How far apart rounding may put two surfaces that lie in one plane. They go into one layer.
float @depth_tolerance() {
    return 2e-7 + fwidth(gl_FragCoord.z) / 64.0;
}

bool @is_in_layer(float @depth, float @tolerance) {
    float @peeled = texelFetch(@peeled_depth, ivec2(gl_FragCoord.xy), 0).r;
    float @layer = texelFetch(@layer_depth, ivec2(gl_FragCoord.xy), 0).r;
    // A decal shows however little it lies above an opaque surface.
    bool @is_left = @is_first_layer ? @depth <= @peeled : @depth + @tolerance < @peeled;
    return @is_left && (@takes_all_left || @depth + @tolerance >= @layer);
}
