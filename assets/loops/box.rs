pub fn make_box() -> Mesh {
    let size: [f64; 3] = [$size];
    // For each face: its normal, and the directions of u and v. u × v is the normal.
    let faces = [
        [[0., 0., 1.], [1., 0., 0.], [0., 1., 0.]],
        [[0., 0., -1.], [-1., 0., 0.], [0., 1., 0.]],
        [[-1., 0., 0.], [0., 0., 1.], [0., 1., 0.]],
        [[1., 0., 0.], [0., 0., -1.], [0., 1., 0.]],
        [[0., 1., 0.], [1., 0., 0.], [0., 0., -1.]],
        [[0., -1., 0.], [1., 0., 0.], [0., 0., 1.]],
    ];
    let mut mesh = Mesh::default();
    // A corner has three normals, so each face has four vertices of its own.
    for [normal, right, up] in faces {
        let first = mesh.vertices.len() as u32;
        for (u, v) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let along = |axis: usize| 0.5 * normal[axis] + (u - 0.5) * right[axis] + (v - 0.5) * up[axis];
            mesh.add_vertex([0, 1, 2].map(|axis| size[axis] * along(axis)), normal, u, v);
        }
        mesh.indices.extend([first, first + 1, first + 3, first, first + 3, first + 2]);
    }
    mesh
}
