//! The mesh builders that the shapes share.

mod extrude;
mod grid;
mod outline;
mod region;
mod revolve;

use std::f64::consts::TAU;

use glam::DVec2;

pub use extrude::{CHAMFER, DEPTH, EXTRUDED_PARTS, Extruder, rounded};
pub use grid::{Grid, GridVertex};
pub use outline::{crosses_itself, signed_area};
pub use region::{IntegerGrid, Polygon, extent, triangulate};
pub use revolve::{Revolved, Ring, Wall, radial};

use super::Drawing;
use crate::mesh::Mesh;
use crate::param::KeyProblem;

/// The smallest step, as a fraction of its coordinates, that 32-bit floats do not blur.
pub const MIN_RELATIVE_STEP: f64 = 2e-6;
/// The cosine of the sharpest bend of a profile or an outline that is shaded smoothly, 40°.
pub const CREASE_COSINE: f64 = 0.766;

/// A mesh that is not built yet, so that one too large or too fine is refused at once.
pub trait Plan {
    /// The number of triangles. It is an estimate where only building tells.
    fn triangles(&self) -> u64;

    /// Refuses a mesh that cannot be built, as far as that is quick to tell.
    fn check(&self) -> Result<(), KeyProblem> {
        Ok(())
    }

    /// `drawing` is what the shape's [`super::DrawingSource`] gave, or else empty.
    fn build(&self, drawing: &Drawing) -> Result<Mesh, KeyProblem>;
}

/// Refuses a mesh unless 32-bit floats keep its vertices apart.
fn require_resolved(is_resolved: bool) -> Result<(), KeyProblem> {
    is_resolved.then_some(()).ok_or_else(super::too_fine)
}

/// A mesh that is always small serves as its own plan.
impl Plan for Mesh {
    fn triangles(&self) -> u64 {
        self.triangles.len() as u64
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        Ok(self.clone())
    }
}

/// Sine and cosine of a fraction of a turn, exactly zero at the quarters.
pub fn sin_cos(turns: f64) -> DVec2 {
    DVec2::from((turns * TAU).sin_cos()).map(|value| if value.abs() < 1e-15 { 0.0 } else { value })
}

pub fn fraction(step: u32, steps: u32) -> f64 {
    f64::from(step) / f64::from(steps)
}
