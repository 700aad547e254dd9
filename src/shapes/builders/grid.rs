//! Builds meshes from grids of quads.

use glam::{DVec2, DVec3};

use super::Plan;
use crate::mesh::Mesh;
use crate::param::KeyProblem;
use crate::shapes::Drawing;

/// A vertex of a [`Grid`].
pub struct GridVertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
}

/// A plan for sheets of quads, each of which is one part. Seen from outside, a sheet's columns run
/// to the right and its rows upward.
pub struct Grid<F> {
    /// The number of columns and rows of each sheet.
    pub sheets: Vec<[u32; 2]>,
    /// Gives the vertex for a sheet, a column and a row.
    pub vertex: F,
    pub is_resolved: bool,
}

impl<F: Fn(usize, u32, u32) -> GridVertex> Plan for Grid<F> {
    fn triangles(&self) -> u64 {
        let counts =
            self.sheets.iter().map(|[columns, rows]| 2 * u64::from(*columns) * u64::from(*rows));
        counts.fold(0, u64::saturating_add)
    }

    fn check(&self) -> Result<(), KeyProblem> {
        super::require_resolved(self.is_resolved)
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        let mut mesh = Mesh::default();
        for (sheet, &[columns, rows]) in self.sheets.iter().enumerate() {
            for (row, column) in
                (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
            {
                let GridVertex { position, normal, uv } = (self.vertex)(sheet, column, row);
                let here = mesh.add_vertex(position.as_vec3(), normal.as_vec3(), uv.as_vec2());
                if row > 0 && column > 0 {
                    let below = here - columns - 1;
                    mesh.triangles.extend([[below - 1, below, here], [below - 1, here, here - 1]]);
                }
            }
            mesh.end_part();
        }
        Ok(mesh)
    }
}
