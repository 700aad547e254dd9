//! The mesh builders that the shapes share.

mod grid;
mod outline;
mod revolve;

use std::f64::consts::TAU;

use glam::DVec2;

pub use grid::{Grid, GridVertex};
pub use outline::{crosses_itself, signed_area};
pub use revolve::{Revolved, Ring, Wall, radial};

use crate::mesh::Mesh;

/// The smallest step, as a fraction of its coordinates, that 32-bit floats do not blur.
pub const MIN_RELATIVE_STEP: f64 = 2e-6;

/// A mesh that is not built yet, so that one too large or too fine is refused at once.
pub trait Plan {
    fn triangles(&self) -> u64;
    fn build(&self) -> Mesh;

    /// Whether 32-bit floats keep the mesh's vertices apart.
    fn is_resolved(&self) -> bool {
        true
    }
}

/// A mesh that is always small serves as its own plan.
impl Plan for Mesh {
    fn triangles(&self) -> u64 {
        self.triangles.len() as u64
    }

    fn build(&self) -> Mesh {
        self.clone()
    }
}

/// Sine and cosine of a fraction of a turn, exactly zero at the quarters.
pub fn sin_cos(turns: f64) -> DVec2 {
    DVec2::from((turns * TAU).sin_cos()).map(|value| if value.abs() < 1e-15 { 0.0 } else { value })
}

pub fn fraction(step: u32, steps: u32) -> f64 {
    f64::from(step) / f64::from(steps)
}
