pub fn make_torus() -> Mesh {
    use std::f64::consts::PI;
    let (radius, tube, segments, rings): (f64, f64, u32, u32) = ($radius, $tube, $segments, $rings);
    let angle = |step: u32, steps: u32| 2.0 * PI * ((step % steps) as f64 / steps as f64 - 0.5);
    let mut mesh = Mesh::default();
    // The last row and the last column lie on the first. They are there because they need 1 in their UVs, and not 0.
    for row in 0..=rings {
        let (up, out) = angle(row, rings).sin_cos();
        for column in 0..=segments {
            let (x, z) = angle(column, segments).sin_cos();
            let distance = radius + tube * out;
            let (u, v) = (column as f64 / segments as f64, row as f64 / rings as f64);
            mesh.add_vertex([distance * x, tube * up, distance * z], [out * x, up, out * z], u, v);
        }
    }
    for row in 0..rings {
        for column in 0..segments {
            let low = row * (segments + 1) + column;
            let high = low + segments + 1;
            mesh.indices.extend([low, low + 1, high + 1, low, high + 1, high]);
        }
    }
    mesh
}
