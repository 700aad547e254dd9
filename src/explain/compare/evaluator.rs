//! Renders hypotheses at one resolution, and scores them against the picture.

use glam::UVec2;
use image::RgbImage;

use super::cells::{Cells, color_distance};
use super::hypotheses::{Hypothesis, HypothesisRenderer};
use crate::problem::Result;

/// The difference, in levels of 255, above which a cell tells two renders apart.
const DISTINCT: f32 = 4.0;

/// A hypothesis, its render, and how near that render is to the picture.
pub struct Evaluation {
    pub hypothesis: Hypothesis,
    pub cells: Cells,
    pub error: f32,
    /// Whether the render differs from the picture only by noise.
    pub fits: bool,
}

/// Evaluates hypotheses at one resolution, to which the picture is downsampled.
pub struct Evaluator {
    pub size: UVec2,
    pub theirs: Cells,
    coarse: Cells,
    /// The stored evaluations. The first is that of the correct picture.
    pub evaluations: Vec<Evaluation>,
}

impl Evaluator {
    pub fn new(picture: &RgbImage, pixels: u32) -> Self {
        let full_size = UVec2::from(picture.dimensions());
        let scale = (f64::from(pixels) / full_size.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (full_size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE);
        // Each cell averages four pixels, which evens out the anti-aliasing.
        let theirs = Cells::of(picture, (size / 2).max(UVec2::ONE));
        Self { size, coarse: theirs.coarse(full_size), theirs, evaluations: Vec::new() }
    }

    /// Renders and scores a hypothesis, without storing the result.
    pub fn evaluate(
        &self,
        renderer: &mut HypothesisRenderer,
        hypothesis: &Hypothesis,
    ) -> Result<Evaluation> {
        let cells = renderer.cells(hypothesis, self.size, &self.theirs)?;
        let fits = cells.coarse(renderer.size).matches(
            &self.coarse,
            renderer.background_of(hypothesis),
            renderer.converts(hypothesis),
        );
        Ok(Evaluation {
            hypothesis: hypothesis.clone(),
            error: cells.mean_error(&self.theirs),
            cells,
            fits,
        })
    }

    /// Evaluates a hypothesis and stores the result, unless it is stored already.
    pub fn evaluate_and_store(
        &mut self,
        renderer: &mut HypothesisRenderer,
        hypothesis: &Hypothesis,
    ) -> Result<()> {
        if self.evaluations.iter().all(|evaluation| evaluation.hypothesis != *hypothesis) {
            self.evaluations.push(self.evaluate(renderer, hypothesis)?);
        }
        Ok(())
    }

    /// The evaluations by increasing error. Of two with equal errors, the simpler comes first.
    pub fn ranked(&self) -> Vec<&Evaluation> {
        let mut evaluations: Vec<_> = self.evaluations.iter().collect();
        evaluations.sort_by(|a, b| {
            a.error.total_cmp(&b.error).then(a.hypothesis.0.len().cmp(&b.hypothesis.0.len()))
        });
        evaluations
    }

    /// Whether the picture is clearly nearer to `a` than to `b`, where those two differ.
    pub fn prefers(&self, a: &Evaluation, b: &Evaluation) -> bool {
        let cells = a.cells.colors().zip(b.cells.colors()).zip(self.theirs.colors());
        let distinct = cells.filter(|((a, b), _)| color_distance(*a, *b) > DISTINCT);
        let (count, error_a, error_b) =
            distinct.fold((0, 0.0, 0.0), |(count, error_a, error_b), ((a, b), theirs)| {
                (
                    count + 1,
                    error_a + color_distance(theirs, a),
                    error_b + color_distance(theirs, b),
                )
            });
        let is_enough = count >= 12 + self.theirs.size().element_product() / 4000;
        match (a.fits && !b.fits, a.hypothesis.can_overfit() && !b.hypothesis.can_overfit()) {
            (true, _) => error_a < 0.85 * error_b,
            (false, true) => false,
            (false, false) => is_enough && error_a < 0.6 * error_b,
        }
    }
}
