//! The gizmos that the viewport draws over the scene, and which of them the pointer can grab.

mod axes;
mod colors;
mod context;
pub mod divider;
mod followers;
mod grid;
mod guides;
mod handles;
mod layout;
mod manipulation;
mod rotation;
mod trackball;

pub use crate::frame::Screen;
pub use context::{GizmoContext, Overlay, Tool};
pub use grid::grid;
pub use handles::{HandleKind, Subject};
pub use layout::{Target, strokes, target_at};
pub use manipulation::Manipulation;
pub use trackball::Trackball;
