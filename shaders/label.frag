#version 330 core
// Text with a dark rim that sets it off from any background.

in vec2 uv;

uniform sampler2D coverage;
uniform vec3 color;
uniform float rim; // The rim's width in texels.

out vec4 frag_color;

void main() {
    vec2 reach = rim / vec2(textureSize(coverage, 0));
    float around = 0.0;
    for (int direction = 0; direction < 12; direction++) {
        float angle = radians(30.0) * float(direction);
        around = max(around, texture(coverage, uv + reach * vec2(cos(angle), sin(angle))).r);
    }
    frag_color = mix(vec4(0.0, 0.0, 0.0, 0.7 * around), vec4(color, 1.0), texture(coverage, uv).r);
}
