//! The ground grid's spacing, which moves also snap to.

use crate::editor::document::Navigator;
use crate::frame::Grid;

/// The base-10 logarithm of the length that fits `count` times into the viewport's height, at the
/// anchor's depth.
fn magnitude(navigator: &Navigator, count: f64) -> f64 {
    (2.0 * navigator.pose.camera.half_height_at(navigator.focus()) / count).log10()
}

/// The ground grid. As the camera draws back, the minor lines fade and the major ones take their
/// place.
pub fn grid(navigator: &Navigator) -> Grid {
    let magnitude = magnitude(navigator, 5.0);
    Grid {
        centre: navigator.pivot(),
        step: 10f64.powf(magnitude.floor()),
        clarity: 1.0 - magnitude.rem_euclid(1.0),
    }
}

/// The step that a move snaps to: the spacing of the grid's clearest lines.
pub fn snap_step(navigator: &Navigator) -> f64 {
    10f64.powf(magnitude(navigator, 15.0).round())
}
