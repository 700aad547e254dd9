// Averages a pixel's samples. `render/anti_aliasing.rs` defines SAMPLES and how they are stored.

#if defined(MULTISAMPLED)
uniform sampler2DMS samples;
#define SAMPLE(pixel, i) texelFetch(samples, pixel, i)
#elif defined(ROTATED_GRID)
// The picture is turned and enlarged, so that each pixel is a plus sign of five texels.
uniform sampler2D samples;
uniform float picture_width;
const ivec2 PLUS[5] = ivec2[](ivec2(0, 0), ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));
#define SAMPLE(pixel, i) texelFetch(samples, ivec2(2 * pixel.x + pixel.y + 1, 2 * pixel.y - pixel.x + int(picture_width)) + PLUS[i], 0)
#else
uniform sampler2DArray samples;
#define SAMPLE(pixel, i) texelFetch(samples, ivec3(pixel, i), 0)
#endif

out vec4 frag_color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        sum += SAMPLE(pixel, i);
    }
    frag_color = sum / float(SAMPLES);
    // The texture has decoded the samples. Alpha multiplies the encoded colour, as in a picture without blending.
#if defined(SRGB) && defined(TRANSPARENT)
    frag_color.rgb = linear_to_srgb(min(sum.rgb / max(sum.a, 1e-6), 1.0)) * frag_color.a;
#elif defined(SRGB)
    frag_color.rgb = linear_to_srgb(frag_color.rgb);
#endif
}
