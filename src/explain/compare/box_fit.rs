//! Reads from a picture how its program has built its cube: how the image lies on each face, and in
//! which order the triangles are drawn.
//!
//! Each cell of a box has one quarter of a face in front and one behind. The fronts and the backs are
//! drawn with each symmetry of the image, and the errors are summed for each such pair of quarters.

use glam::DVec3;

use super::cells::{Cells, color_distance};
use super::evaluator::Evaluator;
use super::hypotheses::{Hypothesis, HypothesisRenderer, Modification};
use super::meshes::{FACES, Layout, QUARTER_STEP, QUARTERS, Symmetry};
use crate::color::ColorSpace;
use crate::frame::{InjectedBug, RenderScene};
use crate::problem::Result;
use crate::scene::mistake::Mistake;

/// A symmetry has to bring a face's error below this fraction of a likelier symmetry's.
const CLEARLY_LESS: f32 = 0.8;
/// The least drop in error that counts as evidence, in levels of 255 summed over cells.
const LEAST_GAIN: f32 = 60.0;
const FRONT: usize = 0;
const BACK: usize = 1;

/// The UV layout and the triangle order of a box that fit the picture best.
pub struct BoxFit {
    /// Each face's symmetry, or `None` if the face is hidden or its image looks the same either way
    /// up.
    pub symmetries: [Option<Symmetry>; FACES],
    /// The order of the quarters that explains the picture best, if nothing tests depth.
    pub order: [u8; QUARTERS],
    /// The residual error, summed over all cells.
    pub error: f32,
}

/// The cells that have one quarter in front and one behind.
struct Overlap {
    /// The front quarter, and the back quarter unless something else is drawn there.
    quarters: (usize, Option<usize>),
    /// The errors of the front and of the back, with each symmetry.
    errors: [[f32; 8]; 2],
}

impl Overlap {
    fn face(&self, side: usize) -> Option<usize> {
        let quarter = if side == FRONT { Some(self.quarters.0) } else { self.quarters.1 };
        quarter.map(|quarter| quarter / 4)
    }

    /// One side's error with the symmetry that `chosen` gives for its face, or else with the best.
    fn error(&self, side: usize, chosen: impl Fn(usize) -> Option<usize>) -> f32 {
        let Some(face) = self.face(side) else { return f32::INFINITY };
        let best = || self.errors[side].into_iter().fold(f32::INFINITY, f32::min);
        chosen(face).map_or_else(best, |symmetry| self.errors[side][symmetry])
    }

    fn least_error(&self, chosen: impl Fn(usize) -> Option<usize> + Copy) -> f32 {
        self.error(FRONT, chosen).min(self.error(BACK, chosen))
    }
}

impl BoxFit {
    /// Fits the boxes to the picture. `base` holds what else seems to be wrong with the picture.
    pub fn new(
        renderer: &mut HypothesisRenderer,
        evaluator: &Evaluator,
        base: &Hypothesis,
    ) -> Result<Self> {
        let (overlaps, error_elsewhere) = overlaps(renderer, evaluator, base)?;
        let chosen: [_; FACES] = std::array::from_fn(|face| best_symmetry(&overlaps, face));
        let settled = |face: usize| Some(chosen[face].unwrap_or_default());
        // What it costs to draw one quarter before another, so that the other shows.
        let mut costs = [[0.0; QUARTERS]; QUARTERS];
        for overlap in &overlaps {
            if let (front, Some(back)) = overlap.quarters {
                costs[back][front] += overlap.error(FRONT, settled);
                costs[front][back] += overlap.error(BACK, settled);
            }
        }
        Ok(Self {
            symmetries: chosen.map(|index| index.map(|index| Symmetry::ALL[index])),
            order: cheapest_order(&costs),
            error: error_elsewhere
                + overlaps.iter().map(|overlap| overlap.least_error(settled)).sum::<f32>(),
        })
    }

    /// The fitted UV layout. If every face that gives evidence is upside down, this is our layout,
    /// since a flipped texture explains that.
    pub fn layout(&self) -> Layout {
        if self.symmetries.iter().flatten().all(|symmetry| *symmetry == Symmetry::UPSIDE_DOWN) {
            return Layout::default();
        }
        self.symmetries.map(Option::unwrap_or_default)
    }
}

/// The overlap of each pair of quarters, and the error of the cells that show no box.
fn overlaps(
    renderer: &mut HypothesisRenderer,
    evaluator: &Evaluator,
    base: &Hypothesis,
) -> Result<(Vec<Overlap>, f32)> {
    let render_scene = &renderer.frame.render_scene;
    let mut boxes = render_scene.batches.iter().filter(|batch| renderer.boxes.contains(batch));
    let has_maps = boxes.any(|batch| batch.draws.iter().any(|(material, _)| material.has_maps()));
    let sides = [
        base.clone(),
        base.with_modification(Modification::InjectedBug(InjectedBug::Winding {
            is_reversed: true,
        })),
    ];
    let fronts = quarters(renderer, evaluator, &sides[FRONT])?;
    let backs = quarters(renderer, evaluator, &sides[BACK])?;

    let slot =
        |front: usize, back: Option<usize>| front * (QUARTERS + 1) + back.unwrap_or(QUARTERS);
    let mut errors = vec![[[0.0; 8]; 2]; QUARTERS * (QUARTERS + 1)];
    let mut error_elsewhere = 0.0;
    for (side, hypothesis) in sides.iter().enumerate() {
        let mut drawn = None;
        for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
            let cells = match drawn.take().filter(|_| !has_maps) {
                Some(cells) => cells,
                None => {
                    let layout = [symmetry; FACES];
                    let culled = |render_scene: &mut RenderScene, _: &_| render_scene.cull = true;
                    let picture =
                        renderer.draw_changed(hypothesis, evaluator.size, layout, culled)?;
                    Cells::of(&picture, evaluator.theirs.size())
                }
            };
            for (at, (ours, theirs)) in cells.colors().zip(evaluator.theirs.colors()).enumerate() {
                match fronts[at] {
                    Some(front) => {
                        errors[slot(front, backs[at])][side][index] += color_distance(ours, theirs)
                    }
                    None if (side, index) == (FRONT, 0) => {
                        error_elsewhere += color_distance(ours, theirs)
                    }
                    None => {}
                }
            }
            drawn = Some(cells);
        }
    }
    let backs = (0..QUARTERS).map(Some).chain([None]);
    let pairs = (0..QUARTERS).flat_map(|front| backs.clone().map(move |back| (front, back)));
    let overlaps = pairs.zip(errors).map(|(quarters, errors)| Overlap { quarters, errors });
    Ok((overlaps.collect(), error_elsewhere))
}

/// The quarter of a box face that shows at the centre of each cell.
fn quarters(
    renderer: &mut HypothesisRenderer,
    evaluator: &Evaluator,
    hypothesis: &Hypothesis,
) -> Result<Vec<Option<usize>>> {
    let hypothesis = hypothesis.only(|candidate| !candidate.is_one_of(&[Mistake::Gamma]));
    let size = evaluator.theirs.size();
    let picture =
        renderer.draw_changed(&hypothesis, size, Layout::default(), |render_scene, boxes| {
            boxes.paint_quarter_ids(render_scene);
            render_scene.lights.clear();
            render_scene.space = ColorSpace::Raw;
            render_scene.background = DVec3::ZERO;
            render_scene.environment = None;
            render_scene.floor = None;
            render_scene.cull = true;
            render_scene.wireframe = false;
        })?;
    let number = |red: u8| usize::from(red.saturating_add(QUARTER_STEP / 2) / QUARTER_STEP);
    let quarter = |red| number(red).checked_sub(1).filter(|quarter| *quarter < QUARTERS);
    Ok(picture.pixels().map(|pixel| quarter(pixel[0])).collect())
}

/// The index in [`Symmetry::ALL`] that fits a face best. Returns `None` if that is our layout and
/// the picture cannot tell it from its flipped twin.
fn best_symmetry(overlaps: &[Overlap], face: usize) -> Option<usize> {
    let shows_face =
        |overlap: &&Overlap| [overlap.face(FRONT), overlap.face(BACK)].contains(&Some(face));
    let errors: [f32; 8] = std::array::from_fn(|symmetry| {
        let chosen = |other: usize| (other == face).then_some(symmetry);
        // Where the other side shows, its error says nothing about this face.
        let shown = overlaps.iter().filter(shows_face).filter_map(|overlap| {
            let side = if overlap.face(FRONT) == Some(face) { FRONT } else { BACK };
            let is_shown = overlap.error(side, |_| None) <= overlap.error(1 - side, |_| None);
            is_shown.then(|| overlap.error(side, chosen))
        });
        shown.sum()
    });
    let beats = |a: usize, b: usize| errors[a] + LEAST_GAIN < CLEARLY_LESS * errors[b];
    let least = (0..8).min_by(|a, b| errors[*a].total_cmp(&errors[*b]))?;
    let best = (0..8).find(|symmetry| !beats(least, *symmetry))?;
    (best != 0 || beats(0, 1)).then_some(best)
}

/// A local search: each quarter in turn moves to its cheapest place, until none moves.
fn cheapest_order(costs: &[[f32; QUARTERS]; QUARTERS]) -> [u8; QUARTERS] {
    let gain = |first: usize, second: usize| costs[second][first] - costs[first][second];
    // A start that is free of cost, if there is one: take whichever loses least by going first.
    let mut remaining = Vec::from_iter(0..QUARTERS);
    let mut order = Vec::new();
    while !remaining.is_empty() {
        let loss = |at: &usize| {
            remaining.iter().map(|other| gain(*other, remaining[*at]).max(0.0)).sum::<f32>()
        };
        let next =
            (0..remaining.len()).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or_default();
        order.push(remaining.remove(next));
    }
    for _ in 0..QUARTERS {
        let before = order.clone();
        for quarter in 0..QUARTERS {
            order.retain(|other| *other != quarter);
            let (mut cost, mut cheapest) = (0.0, (0.0, 0));
            for (at, other) in order.iter().enumerate() {
                cost += gain(quarter, *other);
                if cost < cheapest.0 {
                    cheapest = (cost, at + 1);
                }
            }
            order.insert(cheapest.1, quarter);
        }
        if order == before {
            break;
        }
    }
    std::array::from_fn(|at| order[at] as u8)
}
