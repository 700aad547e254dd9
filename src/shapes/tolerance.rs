//! Converts between step counts and the chord tolerance: the greatest distance from the true
//! surface.

use std::f64::consts::TAU;

use super::keys::{SEGMENTS, arc};
use crate::param::{Param, Settings};
use crate::text::significant;

pub static TOLERANCE: Param<f64> = Param::number("tolerance", "Tolerance", 0.001)
    .at_least(1e-12)
    .default_text("what the counts give")
    .help(
        "The greatest distance from the ideal surface. If set, it decides the number of segments.",
    );

/// A circular arc that a step count divides into chords.
pub struct Bend {
    pub count: &'static Param<u32>,
    pub radius: f64,
    /// The arc's angle, in radians.
    pub angle: f64,
    /// Whether each increment of the count doubles the steps.
    pub doubles: bool,
    /// The least count that the shape takes.
    pub least: f64,
}

impl Bend {
    pub fn new(count: &'static Param<u32>, radius: f64, angle: f64) -> Self {
        Self { count, radius, angle, doubles: false, least: count.min }
    }

    pub fn round_axis(settings: &Settings, radius: f64) -> Self {
        Self::new(&SEGMENTS, radius, arc(settings) * TAU)
    }

    /// The sagitta: how far the middle of a chord lies from the curve.
    fn sag(&self, settings: &Settings) -> f64 {
        let count = f64::from(settings.get(self.count));
        let steps = if self.doubles { count.exp2() } else { count };
        2.0 * self.radius * (self.angle / steps / 4.0).sin().powi(2)
    }

    fn count_for(&self, sag: f64) -> u32 {
        let steps = self.angle / (4.0 * (sag / self.radius / 2.0).sqrt().min(1.0).asin());
        (if self.doubles { steps.log2() } else { steps }).ceil().clamp(self.least, self.count.max)
            as u32
    }
}

/// Sets the counts from the tolerance, or else the tolerance from the counts. The sags of a
/// surface's bends add up, so each gets an equal share.
pub fn complete(settings: &mut Settings, bends: &[Bend]) {
    if settings.has(&TOLERANCE) {
        let sag = settings.get(&TOLERANCE) / bends.len() as f64;
        bends.iter().for_each(|bend| settings.set(bend.count, bend.count_for(sag)));
    } else if !bends.is_empty() {
        let sag = bends.iter().map(|bend| bend.sag(settings)).sum();
        settings.set(&TOLERANCE, significant(sag, 3));
    }
}
