// From Shapelight. Triangles wind counter-clockwise from outside, +Y is up, and v runs upward.
// Draw the mesh with glDrawElements(GL_TRIANGLES, mesh.indices.len(), GL_UNSIGNED_INT, 0).

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    fn add_vertex(&mut self, position: [f64; 3], normal: [f64; 3], u: f64, v: f64) {
        let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
        self.vertices.push(Vertex {
            position: position.map(|part| part as f32),
            normal: normal.map(|part| (part / length) as f32),
            uv: [u as f32, v as f32],
        });
    }
}

