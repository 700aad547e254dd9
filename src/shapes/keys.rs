//! The keys and parts that several shapes have.

use std::f64::consts::TAU;

use super::builders::MIN_RELATIVE_STEP;
use super::extrusion::SVG;
use super::text::WORDS;
use crate::mesh::Size;
use crate::param::{Choice, KeyProblem, Param, Settings, TINY};
use crate::text::{number, tr};

pub static RADIUS: Param<f64> = radius();
pub static INNER_RADIUS: Param<f64> = Param::number("inner_radius", "Inner radius", 0.0)
    .at_least(0.0)
    .step(0.005)
    .help("The radius of a hole along the axis.");
pub static TUBE: Param<f64> = tube();
pub static HEIGHT: Param<f64> =
    Param::number("height", "Height", 2.0).at_least(TINY).help("The length along the axis.");
pub static SEGMENTS: Param<u32> = segments(72);
pub static TUBE_RINGS: Param<u32> =
    Param::count("rings", "Rings", 32).at_least(3.0).help("The number of steps round the tube.");
pub static STACKS: Param<u32> =
    Param::count("stacks", "Stacks", 1).help("The number of steps along the axis.");
pub static ARC: Param<f64> = Param::number("arc", "Arc", 360.0)
    .range(0.001, 360.0)
    .degrees()
    .help("How far the shape goes round its axis, from the back onward.");

pub static CURVE_TOLERANCE: Param<f64> = Param::number("tolerance", "Tolerance", 0.001)
    .at_least(1e-12)
    .default_text("`size` / 2000")
    .help("The greatest distance of the edges from the curves of the font or the SVG.")
    .applies_when(|settings| settings.has(&SVG) || settings.has(&WORDS));

pub const FRONT: Choice = Choice::new("front", "Front");
pub const BACK: Choice = Choice::new("back", "Back");
pub const SIDE: Choice = Choice::new("side", "Side");
pub const TOP: Choice = Choice::new("top", "Top");
pub const BOTTOM: Choice = Choice::new("bottom", "Bottom");

/// The declaration of [`RADIUS`], for a shape that describes it in other words.
pub const fn radius() -> Param<f64> {
    Param::number("radius", "Radius", 1.0)
        .at_least(TINY)
        .help("The distance from the axis to the surface.")
}

/// The declaration of [`TUBE`], for a shape that describes it in other words.
pub const fn tube() -> Param<f64> {
    Param::number("tube", "Tube", 0.3)
        .at_least(TINY)
        .default_text("0.3 × `radius`")
        .help("The radius of the tube. It follows the shape's radius until set.")
}

/// The declaration of [`SEGMENTS`], for a shape that has another default.
pub const fn segments(default: u32) -> Param<u32> {
    Param::count("segments", "Segments", default)
        .at_least(3.0)
        .help("The number of steps round the axis.")
}

/// The shape's arc, as a fraction of a full turn. A gap too fine for 32-bit floats is closed.
pub fn arc(settings: &Settings) -> f64 {
    let turns = settings.get(&ARC) / 360.0;
    if (1.0 - turns) * TAU > MIN_RELATIVE_STEP / 4.0 { turns } else { 1.0 }
}

/// The exact size of an arc, from that of the whole solid and the area of a cut face.
pub fn size_of_arc(settings: &Settings, whole: Size, cut: f64) -> Size {
    let turns = arc(settings);
    Size {
        area: whole.area * turns + if turns < 1.0 { 2.0 * cut } else { 0.0 },
        volume: whole.volume * turns,
    }
}

/// Refuses `inner` unless it is smaller than `outer`.
pub fn require_below(
    settings: &Settings,
    inner: &Param<f64>,
    outer: &Param<f64>,
) -> Result<(), KeyProblem> {
    let (found, limit) = (settings.get(inner), settings.get(outer));
    if found == 0.0 || found < limit * (1.0 - MIN_RELATIVE_STEP) {
        return Ok(());
    }
    Err(inner.problem(
        tr!(
            "`{key}` is {found}, and `{other}` only {limit}, which leaves no room between them.",
            key = inner.key(),
            found = number(found),
            other = outer.key(),
            limit = number(limit)
        ),
        tr!("Keep `{key}` below `{other}`.", key = inner.key(), other = outer.key()),
    ))
}
