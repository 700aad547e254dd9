#version 330 core
// Colours the pixels that lie just outside a mask.

uniform sampler2D mask;
uniform vec3 color;
uniform float width;

out vec4 frag_color;

float mask_at(vec2 offset) {
    return texelFetch(mask, clamp(ivec2(gl_FragCoord.xy + offset * width), ivec2(0), textureSize(mask, 0) - 1), 0).r;
}

void main() {
    float neighbours = mask_at(vec2(1, 1)) + mask_at(vec2(-1, 1)) + mask_at(vec2(1, -1)) + mask_at(vec2(-1, -1));
    // A pixel that only one neighbour reaches is on the outer edge, and is drawn softer.
    float alpha = min(neighbours * 0.55, 1.0) * (1.0 - mask_at(vec2(0)));
    frag_color = vec4(color, 1.0) * alpha;
}
