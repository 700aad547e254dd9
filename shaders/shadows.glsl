// Shadow mapping. `frame/shadow_view.rs` lays the maps out.

#define PARALLEL 0
#define CONE 1
#define CUBE 2

#define BILINEAR 0
#define NARROW 1
#define WIDE 2
#define PENUMBRA 3

uniform sampler2DArrayShadow shadow_maps;

// Percentage-closer filtering (PCF) with a binomial kernel of 5 x 5 or 3 x 3 texels, which slides
// smoothly. Each bilinear tap weighs two texels on each axis.
float pcf(vec2 coordinates, float layer, float depth, bool is_wide) {
    vec2 middle = floor(coordinates - 0.5) + 0.5;
    vec2 t = coordinates - middle;
    vec2 weights[3] = vec2[](5.0 - 4.0 * t, vec2(10.0), 1.0 + 4.0 * t);
    vec2 offsets[3] = vec2[]((4.0 - 3.0 * t) / weights[0] - 2.0, (4.0 + 2.0 * t) / weights[1], t / weights[2] + 2.0);
    if (!is_wide) {
        weights = vec2[](3.0 - 2.0 * t, 1.0 + 2.0 * t, vec2(0.0));
        offsets = vec2[]((2.0 - t) / weights[0] - 1.0, t / weights[1] + 1.0, vec2(0.0));
    }
    int taps = is_wide ? 3 : 2;
    float sum = 0.0;
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            vec2 tap = (middle + vec2(offsets[x].x, offsets[y].y)) / SHADOW_MAP_SIDE;
            sum += weights[x].x * weights[y].y * texture(shadow_maps, vec4(tap, layer, depth));
        }
    }
    return sum / (is_wide ? 256.0 : 16.0);
}

// A point's texel and depth in a face of a map, and then the face's number. That is -1 unless the
// texel is at least `margin` from the edge.
vec4 shadow_coordinates(Shadow map, bool is_cube, vec3 position, float margin) {
    float face = 0.0;
    if (is_cube) {
        vec3 from_light = position - map.origin;
        vec3 magnitude = abs(from_light);
        face = magnitude.x >= max(magnitude.y, magnitude.z) ? 0.0 : magnitude.y >= magnitude.z ? 1.0 : 2.0;
        from_light = face == 0.0 ? from_light.yzx : face == 1.0 ? from_light.zxy : from_light;
        face += 3.0 * float(from_light.z < 0.0);
        position = vec3(from_light.xy, -abs(from_light.z));
    }
    vec4 projected = map.map_from_eye * vec4(position, 1.0);
    vec3 coordinates = projected.xyz / projected.w;
    float middle = map.resolution / 2.0;
    bool is_inside = projected.w > 0.0 && all(lessThan(abs(coordinates.xy - middle), vec2(middle - margin)));
    return vec4(coordinates.xy, clamp(coordinates.z, 0.0, 1.0), is_inside ? face : -1.0);
}

// The lower left texel and the layer of a map's square. The squares fill each layer row by row.
vec3 square_origin(Shadow map, float square) {
    float columns = floor((SHADOW_MAP_SIDE + 0.5) / map.resolution);
    float row = floor((square + 0.5) / columns);
    float layer = floor((row + 0.5) / columns);
    return vec3(vec2(square - row * columns, row - layer * columns) * map.resolution, map.first_layer + layer);
}

float bilinear_tap(vec3 square, vec3 coordinates) {
    return texture(shadow_maps, vec4((square.xy + coordinates.xy) / SHADOW_MAP_SIDE, square.z, coordinates.z));
}

float texel_size(Shadow map, int projection, vec3 position) {
    return map.texel_size * (projection == PARALLEL ? 1.0 : distance(map.origin, position));
}

// In the functions below, a light's cascades are `shadows[first]` and on, the finest first.
// `shadows[last]` has all its casters, in this `projection`.

// The share of a lamp with a size that a point sees. Each point of the lamp counts by its cosine.
float penumbra(int first, int last, int projection, vec3 l, vec3 position, vec3 n) {
    float seen = 0.0;
    float total = 1e-9;
    for (int i = 0; i < int(shadows[last].points); i++) {
        vec3 offset = shadows[last].lamp_radius * lamp_points[i];
        if (projection == PARALLEL) {
            offset -= l * dot(offset, l);
        }
        vec3 to_lamp = safe_normalize(offset + (projection == PARALLEL ? l : shadows[last].origin - position));
        float cosine = max(dot(n, to_lamp), 0.0);
        // The bias is mostly toward the lamp, which unlike a normal offset does not move the shadow.
        vec3 bias = 0.4 * n + 1.2 * to_lamp * sqrt(max(1.0 - cosine * cosine, 0.0)) / max(cosine, 0.1);

        vec4 coordinates = vec4(-1.0);
        vec3 square = vec3(0.0);
        for (int view = last; view >= first; view--) {
            Shadow map = shadows[view];
            bool is_cube = projection == CUBE && view == last;
            vec3 biased = position + bias * texel_size(map, projection, position);
            // The map of a tilted ray is the sheared map of the middle one.
            biased -= offset * (projection == PARALLEL ? dot(biased - map.origin, l) : 1.0);
            vec4 found = shadow_coordinates(map, is_cube, biased, 1.0);
            if (found.w >= 0.0) {
                coordinates = found;
                square = square_origin(map, (is_cube ? 6.0 : 1.0) * float(i) + found.w);
            }
        }
        seen += cosine * max(bilinear_tap(square, coordinates.xyz), float(coordinates.w < 0.0));
        total += cosine;
    }
    return seen / total;
}

// The share of a lamp without a size that a point sees, with the shadow's edge filtered.
float filtered_shadow(int first, int last, int projection, int filtering, float n_dot_l, vec3 position, vec3 n) {
    Shadow map = shadows[last];
    bool is_cube = projection == CUBE;
    for (int view = last - 1; view >= first; view--) {
        if (shadow_coordinates(shadows[view], false, position, 8.0).w >= 0.0) {
            map = shadows[view];
            is_cube = false;
        }
    }
    // Normal-offset bias: this far out, the point is above its own surface at every texel that is read.
    float bias = 1.0 + (filtering == BILINEAR ? 1.0 : 3.0) * sqrt(max(1.0 - n_dot_l * n_dot_l, 0.0));
    vec4 coordinates = shadow_coordinates(map, is_cube, position + n * texel_size(map, projection, position) * bias, 3.0);
    if (coordinates.w < 0.0) {
        return 1.0;
    }
    vec3 square = is_cube ? square_origin(map, coordinates.w) : vec3(0.0, 0.0, map.first_layer);
    return filtering == BILINEAR ? bilinear_tap(square, coordinates.xyz)
        : pcf(square.xy + coordinates.xy, square.z, coordinates.z, filtering == WIDE);
}

// The fraction of a light that reaches the point: 0 in full shadow, and 1 outside it.
float shadow_visibility(int first, int last, int projection, int filtering, vec3 l, SurfacePoint point) {
    vec3 n = point.geometric_normal;
    float n_dot_l = dot(n, l);
    float visibility = 0.0;
    if (n_dot_l > 0.0) {
        visibility = filtering == PENUMBRA ? penumbra(first, last, projection, l, point.position, n)
            : filtered_shadow(first, last, projection, filtering, n_dot_l, point.position, n);
    }
#ifdef NORMAL_MAP
    // Bumps would catch the light right up to the edge of the lit side.
    visibility *= smoothstep(0.0, 0.15, n_dot_l);
#endif
    return visibility;
}
