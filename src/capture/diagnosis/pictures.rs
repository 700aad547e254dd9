//! What an edit of a frame does to its picture.

use std::rc::Rc;

use image::{Rgba, RgbaImage};

use super::finding::Trial;
use crate::capture::executor::Executor;
use crate::capture::frame::{Draw, Frame};

/// A channel has changed if it differs by more than this.
pub const TOLERANCE: u8 = 2;
/// The picture has changed if so many pixels have.
const MIN_PIXELS: usize = 4;

/// The pictures before and after a cure.
pub struct Change {
    pub before: Rc<RgbaImage>,
    pub after: RgbaImage,
}

impl Change {
    /// The old and the new colour of each pixel that differs at all.
    pub fn pixels(&self) -> impl Iterator<Item = (&Rgba<u8>, &Rgba<u8>)> + Clone {
        self.before.pixels().zip(self.after.pixels()).filter(|(old, new)| old != new)
    }

    pub fn trial(&self, tolerance: u8) -> Option<Trial> {
        difference(&self.before, &self.after, tolerance)
    }
}

/// How a picture differs from the one before, unless no channel does by more than `tolerance`.
pub fn difference(before: &RgbaImage, after: &RgbaImage, tolerance: u8) -> Option<Trial> {
    let differs =
        |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance);
    let pixels = before.chunks_exact(4).zip(after.chunks_exact(4)).filter(differs);
    let (changed, lit) = pixels.fold((0, 0), |(changed, lit), (old, _)| {
        (changed + 1, lit + usize::from(old[..3] == [0; 3]))
    });
    let share = |count: usize| count as f64 / (before.len() / 4) as f64;
    (changed >= MIN_PIXELS).then(|| Trial { changed: share(changed), lit: share(lit) })
}

/// The share of a frame's picture that some of its draws change by more than `tolerance`.
pub fn share_of(
    executor: &mut Executor,
    frame: &Frame,
    tolerance: u8,
    is_own: impl Fn(&Draw) -> bool,
) -> f64 {
    let [with, without] =
        [frame, &frame.without(is_own)].map(|frame| executor.picture(frame).unwrap_or_default());
    difference(&with, &without, tolerance).map_or(0.0, |trial| trial.changed)
}
