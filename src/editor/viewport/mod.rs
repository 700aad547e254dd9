//! The viewport: the pointer and its gizmos, the clock, the probed pixel and interactive quality.

mod gizmos;
mod interactive_quality;
mod picker;
mod playback;
mod pointer;
mod probe;
mod shader_mouse;
mod state;

#[cfg(test)]
pub use gizmos::Subject;
pub use gizmos::{Overlay, Screen, Target, Tool};
pub use picker::Picker;
pub use playback::Playback;
pub use pointer::{Button, CLICK_TOLERANCE, Modifiers, PointerEvent};
pub use state::Viewport;
