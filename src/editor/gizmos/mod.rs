//! The gizmos that the viewport draws over the scene, and which of them the pointer can grab.

mod axes;
mod guides;
mod handles;
mod manipulation;
mod screen;

use glam::DVec2;

pub use handles::{HandleKind, Tool};
pub use manipulation::{Manipulation, SNAP_DEGREES, turned_angles};
pub use screen::Screen;

use super::Editor;
use crate::frame::{Gizmos, Grid};

type Color = [f32; 3];

/// The colours of the X, Y and Z axes.
const AXIS_COLORS: [Color; 3] = [[0.96, 0.33, 0.36], [0.52, 0.82, 0.24], [0.29, 0.58, 1.0]];
const PLAIN: Color = [0.88, 0.9, 0.93];
/// The colour of a gizmo that is hovered or held.
const HIGHLIGHT: Color = [1.0, 0.92, 0.45];

/// Which viewport overlays are on, as set in the View menu.
pub struct OverlayToggles {
    pub crosshair: bool,
    pub readout: bool,
    pub lamps: bool,
    pub grid: bool,
}

/// A gizmo that the pointer can grab.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Handle(HandleKind),
    /// A tip of the axes gizmo, by the direction in which it points.
    Tip(glam::DVec3),
    /// The split view's divider.
    Divider,
}

impl Editor {
    pub(super) fn screen(&self) -> Screen {
        Screen::new(self.navigator.pose.camera, self.viewport)
    }

    pub(super) fn target_at(&self, at: DVec2) -> Option<Target> {
        let screen = self.screen();
        let handle = || self.subject()?.grip_at(self.tool, &screen, at).map(Target::Handle);
        axes::tip_at(&screen, at)
            .map(Target::Tip)
            .or_else(handle)
            .or_else(|| self.is_on_divider(at).then_some(Target::Divider))
    }

    pub(super) fn gizmos(&self) -> Gizmos {
        let screen = self.screen();
        let target = self.pointer.target;
        let mut strokes = self.light_guides(&screen);
        for handle in self.subject().iter().flat_map(|subject| subject.handles(self.tool, &screen))
        {
            let is_highlighted = target == Some(Target::Handle(handle.grip));
            strokes.extend(handle.strokes.into_iter().map(|mut stroke| {
                stroke.color = if is_highlighted { HIGHLIGHT } else { stroke.color };
                stroke
            }));
        }
        strokes.extend(self.probe_strokes());
        strokes.extend(self.divider_strokes(if target == Some(Target::Divider) {
            HIGHLIGHT
        } else {
            PLAIN
        }));
        strokes.extend(axes::strokes(&screen, target));
        Gizmos {
            lamps: self.shows.lamps,
            outlined: self.selection,
            grid: self.shows.grid.then(|| self.grid()),
            probed: self.probed(),
            is_interactive: self.is_interactive(),
            strokes,
        }
    }

    /// The base-10 logarithm of the length that fits `count` times into the viewport's height, at
    /// the anchor's depth.
    fn magnitude(&self, count: f64) -> f64 {
        (2.0 * self.navigator.pose.camera.half_height_at(self.navigator.focus()) / count).log10()
    }

    /// The ground grid. As the camera draws back, the minor lines fade and the major ones take
    /// their place.
    fn grid(&self) -> Grid {
        let magnitude = self.magnitude(5.0);
        Grid {
            centre: self.navigator.pivot(),
            step: 10f64.powf(magnitude.floor()),
            clarity: 1.0 - magnitude.rem_euclid(1.0),
        }
    }

    /// The step that a move snaps to: the spacing of the grid's clearest lines.
    pub(super) fn snap_step(&self) -> f64 {
        10f64.powf(self.magnitude(15.0).round())
    }
}
