pub fn make_sphere() -> Mesh {
    use std::f64::consts::PI;
    let (radius, segments, rings): (f64, u32, u32) = ($radius, $segments, $rings);
    let mut mesh = Mesh::default();
    for row in 0..=rings {
        let v = row as f64 / rings as f64;
        let latitude = PI * (v - 0.5);
        // Rounding would leave a tiny hole at each pole.
        let across = if row == 0 || row == rings { 0.0 } else { latitude.cos() };
        // The last column lies on the first. It is there because it needs u = 1, and not 0.
        for column in 0..=segments {
            let longitude = 2.0 * PI * ((column % segments) as f64 / segments as f64 - 0.5);
            let normal = [across * longitude.sin(), latitude.sin(), across * longitude.cos()];
            mesh.add_vertex(normal.map(|part| radius * part), normal, column as f64 / segments as f64, v);
        }
    }
    for row in 0..rings {
        for column in 0..segments {
            let low = row * (segments + 1) + column;
            let high = low + segments + 1;
            // At a pole, one of a cell's two triangles has no area.
            if row > 0 {
                mesh.indices.extend([low, low + 1, high + 1]);
            }
            if row + 1 < rings {
                mesh.indices.extend([low, high + 1, high]);
            }
        }
    }
    mesh
}
