//! Drawings of suspects at one size, held against the picture.

use glam::UVec2;
use image::RgbImage;

use super::cells::{Cells, apart};
use super::hypotheses::{Hypothesis, Studio};
use crate::problem::Result;

/// In levels of 255. Two drawings are told apart where they differ by more.
const TELLING: f32 = 4.0;

pub struct Trial {
    pub hypothesis: Hypothesis,
    pub cells: Cells,
    pub error: f32,
    /// Whether all that is left is noise.
    pub fits: bool,
}

/// One size to draw at, with their picture to suit.
pub struct Bench {
    pub size: UVec2,
    pub theirs: Cells,
    coarse: Cells,
    /// The first is of the right picture.
    pub trials: Vec<Trial>,
}

impl Bench {
    pub fn new(picture: &RgbImage, pixels: u32) -> Self {
        let whole = UVec2::from(picture.dimensions());
        let shrink = (f64::from(pixels) / whole.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (whole.as_dvec2() * shrink).round().as_uvec2().max(UVec2::ONE);
        // Each cell averages four pixels, which evens out the anti-aliasing.
        let theirs = Cells::of(picture, (size / 2).max(UVec2::ONE));
        Self { size, coarse: theirs.coarse(whole), theirs, trials: Vec::new() }
    }

    /// Draws a suspect without keeping the trial.
    pub fn trial(&self, studio: &mut Studio, hypothesis: &Hypothesis) -> Result<Trial> {
        let cells = studio.cells(hypothesis, self.size, &self.theirs)?;
        let fits = cells.coarse(studio.size).matches(
            &self.coarse,
            studio.background_of(hypothesis),
            studio.converts(hypothesis),
        );
        Ok(Trial {
            hypothesis: hypothesis.clone(),
            error: cells.mean_error(&self.theirs),
            cells,
            fits,
        })
    }

    pub fn try_out(&mut self, studio: &mut Studio, hypothesis: &Hypothesis) -> Result<()> {
        if self.trials.iter().all(|trial| trial.hypothesis != *hypothesis) {
            self.trials.push(self.trial(studio, hypothesis)?);
        }
        Ok(())
    }

    /// The nearest first, and of equal ones the simpler.
    pub fn ranked(&self) -> Vec<&Trial> {
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by(|a, b| {
            a.error.total_cmp(&b.error).then(a.hypothesis.0.len().cmp(&b.hypothesis.0.len()))
        });
        trials
    }

    /// Whether the picture is clearly nearer to `a` than to `b`, where those two differ.
    pub fn prefers(&self, a: &Trial, b: &Trial) -> bool {
        let cells = a.cells.colors().zip(b.cells.colors()).zip(self.theirs.colors());
        let telling = cells.filter(|((a, b), _)| apart(*a, *b) > TELLING);
        let (count, from_a, from_b) =
            telling.fold((0, 0.0, 0.0), |(count, from_a, from_b), ((a, b), theirs)| {
                (count + 1, from_a + apart(theirs, a), from_b + apart(theirs, b))
            });
        let is_enough = count >= 12 + self.theirs.size().element_product() / 4000;
        match (a.fits && !b.fits, a.hypothesis.is_pliant() && !b.hypothesis.is_pliant()) {
            (true, _) => from_a < 0.85 * from_b,
            (false, true) => false,
            (false, false) => is_enough && from_a < 0.6 * from_b,
        }
    }
}
