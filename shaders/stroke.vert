#version 330 core
// A rectangle round one stroke, in logical pixels from the top left.

layout(location = 0) in vec4 ends;
layout(location = 1) in vec2 in_radii;
layout(location = 2) in vec3 in_color;

uniform vec3 screen; // The logical width and height, and the scale factor.

out vec2 local_position; // Along the stroke from its start, and across it.
flat out float stroke_length;
flat out vec2 radii;
flat out vec3 color;

void main() {
    stroke_length = distance(ends.xy, ends.zw);
    radii = in_radii;
    color = in_color;
    vec2 along = stroke_length > 1e-3 ? (ends.zw - ends.xy) / stroke_length : vec2(1.0, 0.0);
    float margin = radii.x + 2.0;
    local_position = vec2(gl_VertexID < 2 ? -margin : stroke_length + margin, gl_VertexID % 2 == 0 ? -margin : margin);
    vec2 pixel = ends.xy + along * local_position.x + vec2(-along.y, along.x) * local_position.y;
    gl_Position = vec4((2.0 * pixel / screen.xy - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
