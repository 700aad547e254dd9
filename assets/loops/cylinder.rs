pub fn make_$name() -> Mesh {
    use std::f64::consts::PI;
    let (radius, top_radius, height): (f64, f64, f64) = ($radius, $top_radius, $height);
    let (segments, stacks): (u32, u32) = ($segments, $stacks);
    let direction = |column: u32| (2.0 * PI * ((column % segments) as f64 / segments as f64 - 0.5)).sin_cos();
    let mut mesh = Mesh::default();
    for row in 0..=stacks {
        let v = row as f64 / stacks as f64;
        let distance = (1.0 - v) * radius + v * top_radius;
        // The last column lies on the first. It is there because it needs u = 1, and not 0.
        for column in 0..=segments {
            let (x, z) = direction(column);
            // The normal leans upward as much as the side leans inward.
            let normal = [x, (radius - top_radius) / height, z];
            mesh.add_vertex([distance * x, (v - 0.5) * height, distance * z], normal, column as f64 / segments as f64, v);
        }
    }
    for row in 0..stacks {
        for column in 0..segments {
            let low = row * (segments + 1) + column;
            let high = low + segments + 1;
            mesh.indices.extend([low, low + 1, high + 1]);
            // At a tip, the second triangle has no area.
            if row + 1 < stacks || top_radius > 0.0 {
                mesh.indices.extend([low, high + 1, high]);
            }
        }
    }
    // A cap has another normal than the side, and so vertices of its own.
    for (side, distance) in [(-1.0, radius), (1.0, top_radius)] {
        if distance == 0.0 {
            continue;
        }
        let (centre, y, normal) = (mesh.vertices.len() as u32, side * height / 2.0, [0.0, side, 0.0]);
        mesh.add_vertex([0.0, y, 0.0], normal, 0.5, 0.5);
        for column in 0..segments {
            let (x, z) = direction(column);
            mesh.add_vertex([distance * x, y, distance * z], normal, 0.5 + x / 2.0, 0.5 - side * z / 2.0);
            let (own, next) = (centre + 1 + column, centre + 1 + (column + 1) % segments);
            // The bottom is seen from below, so it winds the other way.
            mesh.indices.extend(if side > 0.0 { [centre, own, next] } else { [centre, next, own] });
        }
    }
    mesh
}
