//! The axes gizmo, whose six tips give the axis-aligned views.

use glam::{DVec2, DVec3, dvec2};

use super::colors::{AXIS_COLORS, HIGHLIGHT};
use crate::frame::Screen;
use crate::frame::Stroke;

/// The offset in pixels from the viewport's top right corner to the gizmo's centre.
const INSET: DVec2 = dvec2(58.0, 102.0);
const ARM: f64 = 34.0;
const TIP_RADIUS: f32 = 8.5;
const INK: [f32; 3] = [0.07, 0.08, 0.1];
/// The strokes of X, Y and Z.
const LETTERS: [&[[f64; 4]]; 3] = [
    &[[-1.0, -1.0, 1.0, 1.0], [-1.0, 1.0, 1.0, -1.0]],
    &[[-1.0, -1.0, 0.0, 0.0], [1.0, -1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]],
    &[[-1.0, -1.0, 1.0, -1.0], [1.0, -1.0, -1.0, 1.0], [-1.0, 1.0, 1.0, 1.0]],
];

struct Tip {
    axis: usize,
    direction: DVec3,
    at: DVec2,
}

fn centre(screen: &Screen) -> DVec2 {
    dvec2(screen.size.x - INSET.x, INSET.y)
}

/// The gizmo's six tips, sorted back to front.
fn tips(screen: &Screen) -> Vec<Tip> {
    let camera = screen.view.camera;
    let tip = |axis: usize, sign: f64| {
        let direction = DVec3::AXES[axis] * sign;
        Tip {
            axis,
            direction,
            at: centre(screen)
                + dvec2(direction.dot(camera.right()), -direction.dot(camera.up())) * ARM,
        }
    };
    let mut tips: Vec<_> = (0..3).flat_map(|axis| [tip(axis, 1.0), tip(axis, -1.0)]).collect();
    tips.sort_by(|a, b| {
        b.direction.dot(camera.front()).total_cmp(&a.direction.dot(camera.front()))
    });
    tips
}

pub fn tip_at(screen: &Screen, at: DVec2) -> Option<DVec3> {
    let is_under = |tip: &Tip| tip.at.distance(at) <= f64::from(TIP_RADIUS) + 2.0;
    tips(screen).into_iter().rfind(is_under).map(|tip| tip.direction)
}

/// The gizmo's strokes. The tip that points in the `hovered` direction is highlighted.
pub fn strokes(screen: &Screen, hovered: Option<DVec3>) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for Tip { axis, direction, at } in tips(screen) {
        let color = if hovered == Some(direction) { HIGHLIGHT } else { AXIS_COLORS[axis] };
        if direction[axis] < 0.0 {
            strokes.extend([
                Stroke::line(at, at, 6.5, color),
                Stroke::line(at, at, 5.0, color.map(|channel| channel * 0.35)),
            ]);
            continue;
        }
        strokes.extend([
            Stroke::line(centre(screen), at, 1.0, color),
            Stroke::line(at, at, TIP_RADIUS, color),
        ]);
        let corner = |x: f64, y: f64| at + dvec2(2.8 * x, 3.6 * y);
        strokes.extend(
            LETTERS[axis]
                .iter()
                .map(|&[x0, y0, x1, y1]| Stroke::line(corner(x0, y0), corner(x1, y1), 0.75, INK)),
        );
    }
    strokes
}
