#version 330 core
// The lines of the ground grid, from gl_VertexID alone. Lengths are in steps of the grid.

uniform mat4 clip_from_grid;
uniform float half_extent; // The count of lines on each side of the middle one.
uniform vec3 middle; // Which lines the middle ones are, counted from the world's axes, in x and z.
uniform vec3 line_color;
uniform float minor_opacity;

out vec2 grid_position;
flat out vec4 color;

void main() {
    int line = gl_VertexID / 2;
    bool runs_along_x = line % 2 == 0;
    float across = float(line / 2) - half_extent;
    float along = gl_VertexID % 2 == 0 ? -half_extent : half_extent;
    grid_position = runs_along_x ? vec2(along, across) : vec2(across, along);
    gl_Position = clip_from_grid * vec4(grid_position.x, 0.0, grid_position.y, 1.0);

    float number = across + (runs_along_x ? middle.z : middle.x);
    vec3 axis = runs_along_x ? vec3(0.93, 0.33, 0.36) : vec3(0.3, 0.56, 0.98);
    bool is_tenth = abs(number - 10.0 * round(number / 10.0)) < 0.5;
    color = number == 0.0 ? vec4(axis, 0.85) : vec4(line_color, is_tenth ? 0.3 : 0.16 * minor_opacity);
}
