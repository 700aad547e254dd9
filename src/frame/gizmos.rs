//! What the editor draws beside the scene.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

use super::Selected;

/// The editor's aids that are drawn with a frame: lamps, outline, grid, probe and strokes.
#[derive(Clone, Default, PartialEq)]
pub struct Gizmos {
    pub lamps: bool,
    /// What to draw an outline round.
    pub outlined: Option<Selected>,
    /// What is shown alone, if anything is.
    pub isolated: Option<Selected>,
    /// The vertex or the triangle that is selected in the mesh table.
    pub marked: Option<Mark>,
    pub grid: Option<Grid>,
    /// The place to explain, in logical pixels from the top left.
    pub probed: Option<DVec2>,
    /// The pointer, if a shader reads it.
    pub mouse: Mouse,
    /// The strokes that are drawn over everything, in this order.
    pub strokes: Vec<Stroke>,
}

/// A vertex or a triangle of a mesh, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshElement {
    Vertex(usize),
    Triangle(usize),
}

/// An element of a selection's first mesh.
#[derive(Clone, PartialEq)]
pub struct Mark {
    pub of: Selected,
    pub element: MeshElement,
}

/// The pointer as shaders read it. Each place is a share of the picture, from the bottom left.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mouse {
    pub position: DVec2,
    /// Where the pointer last was with its button down.
    pub dragged: DVec2,
    /// Where the button was last pressed.
    pub pressed: DVec2,
    pub is_down: bool,
}

/// The ground grid, on the plane y = 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    /// The grid fades with the distance from here.
    pub centre: DVec3,
    /// The distance from one line to the next. Every tenth line is stronger.
    pub step: f64,
    /// How visible the finer lines are, from 0 to 1.
    pub clarity: f64,
}

/// A line with round ends, in logical pixels from the top left. With equal ends it is a disc, and
/// with a second radius of 0 an arrowhead.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    pub ends: [[f32; 2]; 2],
    pub radii: [f32; 2],
    pub color: [f32; 3],
}

impl Stroke {
    pub fn line(from: DVec2, to: DVec2, radius: f32, color: [f32; 3]) -> Self {
        Self { ends: [from, to].map(|end| end.as_vec2().into()), radii: [radius; 2], color }
    }

    /// The signed distance from the stroke's edge to `point`, which is negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        let [from, to] = self.ends.map(|end| DVec2::from(end.map(f64::from)));
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-9);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0))) - f64::from(self.radii[0])
    }
}
