//! Surfaces to start from.

use super::{COORDINATES, RINGS, SEGMENTS, U, V};
use crate::param::{AnyParam, Choice, ParamType, Value};
use crate::shapes::Shape;

/// The keys of a surface that the sidebar offers.
pub struct SurfacePreset {
    pub name: Choice,
    /// Whether the surface has a back that can be seen.
    pub is_open: bool,
    formulas: [&'static str; 3],
    ranges: [[&'static str; 2]; 2],
    steps: [u32; 2],
}

pub static SURFACE_PRESETS: [SurfacePreset; 6] = [
    SurfacePreset {
        name: Choice::new("wave", "Wave"),
        is_open: true,
        formulas: ["u", "0.2 * sin(pi * u) * cos(pi * v)", "-v"],
        ranges: [["-1", "1"], ["-1", "1"]],
        steps: [64, 32],
    },
    SurfacePreset {
        name: Choice::new("sphere", "Sphere by latitude and longitude"),
        is_open: false,
        formulas: ["cos(v) * sin(u)", "sin(v)", "cos(v) * cos(u)"],
        ranges: [["-pi", "pi"], ["-pi/2", "pi/2"]],
        steps: [64, 32],
    },
    SurfacePreset {
        name: Choice::new("torus", "Torus"),
        is_open: false,
        formulas: ["(1 + 0.3 * cos(v)) * sin(u)", "0.3 * sin(v)", "(1 + 0.3 * cos(v)) * cos(u)"],
        ranges: [["-pi", "pi"], ["-pi", "pi"]],
        steps: [64, 32],
    },
    SurfacePreset {
        name: Choice::new("moebius", "Möbius strip"),
        is_open: false,
        formulas: ["(1 + v * cos(u/2)) * sin(u)", "v * sin(u/2)", "(1 + v * cos(u/2)) * cos(u)"],
        ranges: [["0", "2*pi"], ["-0.3", "0.3"]],
        steps: [96, 8],
    },
    SurfacePreset {
        name: Choice::new("shell", "Shell"),
        is_open: true,
        formulas: [
            "exp(u/8) * (0.7 + 0.42 * cos(v)) * cos(u)",
            "exp(u/8) * (0.7 + 0.42 * cos(v)) * sin(u)",
            "0.4 + exp(u/8) * (0.42 * sin(v) - 0.7)",
        ],
        ranges: [["-10*pi", "0"], ["-pi", "pi"]],
        steps: [256, 32],
    },
    SurfacePreset {
        name: Choice::new("spring", "Spring"),
        is_open: true,
        formulas: [
            "(0.7 + 0.14 * cos(v)) * sin(u)",
            "0.07 * u + 0.14 * sin(v)",
            "(0.7 + 0.14 * cos(v)) * cos(u)",
        ],
        ranges: [["-4*pi", "4*pi"], ["-pi", "pi"]],
        steps: [256, 24],
    },
];

impl SurfacePreset {
    fn values(&self) -> impl Iterator<Item = (&'static AnyParam, Value)> {
        let formulas = self.formulas.map(|formula| Value::Text(formula.into()));
        let ranges = self.ranges.map(|ends| ends.map(Value::of_number_or_text).into_value());
        (COORDINATES.map(|param| param.erased()).into_iter().zip(formulas))
            .chain([U.erased(), V.erased()].into_iter().zip(ranges))
    }

    pub fn apply_to(&self, shape: &mut Shape) {
        self.values().for_each(|(param, value)| shape.settings.set_value(param, value));
        shape.settings.set(&SEGMENTS, self.steps[0]);
        shape.settings.set(&RINGS, self.steps[1]);
    }

    /// Whether a surface has these formulas and ranges, with any steps.
    pub fn matches(&self, shape: &Shape) -> bool {
        self.values().all(|(param, value)| shape.settings.value(param) == value)
    }
}
