// Draws the equirectangular environment map as the background.

in vec2 ndc;

uniform mat4 image_from_clip;
uniform float strength;
uniform sampler2D panorama;

out vec4 frag_color;

void main() {
    vec3 direction = (image_from_clip * vec4(ndc, 0.0, 1.0)).xyz;
    vec2 angles = vec2(atan(direction.x, -direction.z), atan(length(direction.xz), direction.y));
    vec3 radiance = textureLod(panorama, angles / radians(vec2(360.0, 180.0)) + vec2(0.5, 0.0), 0.0).rgb;
    frag_color = vec4(display_transform(strength * radiance), 1.0);
}
