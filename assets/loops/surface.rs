pub fn make_surface() -> Mesh {
    use std::f64::consts::PI;
    let (segments, rings): (u32, u32) = ($segments, $rings);
    $helpers
    // The point at a column and a row of the grid, which may be fractional.
    let point = |column: f64, row: f64| -> [f64; 3] {
        let (s, t) = (column / segments as f64, row / rings as f64);
        let (u, v) = ((1.0 - s) * $u_from + s * $u_to, (1.0 - t) * $v_from + t * $v_to);
        [
            $x,
            $y,
            $z,
        ]
    };
    let mut mesh = Mesh::default();
    for row in 0..=rings {
        for column in 0..=segments {
            // The normal is the cross product of two short steps, taken just inside the grid, where there is no pole.
            let (c, r) = ((column as f64).clamp(0.001, segments as f64 - 0.001), (row as f64).clamp(0.001, rings as f64 - 0.001));
            let a = [0, 1, 2].map(|axis| point(c + 0.0005, r)[axis] - point(c - 0.0005, r)[axis]);
            let b = [0, 1, 2].map(|axis| point(c, r + 0.0005)[axis] - point(c, r - 0.0005)[axis]);
            $swap
            let normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
            $seams
            mesh.add_vertex(point($column as f64, $row as f64), normal, $u_of_image, row as f64 / rings as f64);
        }
    }
    for row in 0..rings {
        for column in 0..segments {
            let low = row * (segments + 1) + column;
            let high = low + segments + 1;
            $triangles
        }
    }
    mesh
}
