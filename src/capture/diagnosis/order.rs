//! Draws that the depths of earlier draws hide, though they are meant to show.

use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec3;

use super::chain::{product, whole_chain};
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Draw, Frame, RenderState, Step};
use crate::problem::Result;
use crate::text::tr;

/// The soft edges of cut-out leaves are often left unsorted, so a wrong order has to change this share
/// of the picture, by more than this in a channel.
const MIN_SHARE: f64 = 5e-3;
const MIN_DIFFERENCE: u8 = 24;
/// The most draws in a row that are sorted.
const MAX_SORTED: usize = 200;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    // Matrices that stand in for lost ones may put two objects in one place.
    if !investigation.has_stand_in() {
        investigation.each_pass(second_pass);
    }
    let frame = &investigation.frame;
    let Some(suspicion) = unsorted(&mut investigation.analyses, frame) else { return Ok(()) };
    let trial = investigation.effect_of(&investigation.cured_by(&suspicion), MIN_DIFFERENCE)?;
    investigation.suspect(trial.filter(|trial| trial.changed >= MIN_SHARE).map(|_| suspicion));
    Ok(())
}

/// The same triangles in the same place again, whose depths are not less than their own. Two objects
/// may share a place, so a second pass is one that blends otherwise, or has another program.
fn second_pass(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let is_cleared_between = frame.steps.iter().filter_map(Step::clear).any(|clear| {
        clear.target.is_same(&pass[0].target) && clear.origin.number > pass[0].origin.number
    });
    let mut drawn = HashMap::<_, &Draw>::default();
    let again = pass.iter().copied().filter(|draw| {
        let Some(place) = placement(analyses, draw) else { return false };
        let is_again = draw.state.depth_function == glow::LESS
            && drawn.get(&place).is_some_and(|first| {
                let blending =
                    |own: &Draw| own.state.has(glow::BLEND).then_some(own.state.blend_factors);
                !draw.uses_program_of(first) || blending(draw) != blending(first)
            });
        drawn.extend(draw.state.writes_depth.then_some((place, *draw)));
        is_again
    });
    let again =
        Some(Vec::from_iter(again)).filter(|again| !again.is_empty() && !is_cleared_between)?;
    let cause = tr!(
        "The same triangles are drawn a second time, at the depths that they have written, so they fail GL_LESS."
    );
    let suspicion =
        Suspicion::new("no-depth-test", cause, tr!("Call glDepthFunc(GL_LEQUAL) before it."));
    Some(suspicion.all_cured(&again, |draw| draw.state.depth_function = glow::LEQUAL))
}

/// What tells a depth-tested draw's triangles from others: its vertices, its matrices and its viewport.
fn placement(analyses: &mut Analyses, draw: &Draw) -> Option<(Vec<u64>, [i32; 4])> {
    let parsed = analyses.program(draw);
    let (position, _) = parsed.usage.position.as_ref()?;
    let (links, geometry) = (whole_chain(analyses, draw)?, &draw.geometry);
    let is_plain = draw.is_solid()
        && draw.state.has(glow::DEPTH_TEST)
        && draw.program.as_ref()?.has_two_stages()
        && !position.is_shifted
        && geometry.instances == 1;
    let array = analyses.position(draw).filter(|_| is_plain)?;
    let indices = geometry.indices.iter().flat_map(|indices| {
        let buffer = indices.buffer.as_ref().map_or(0, |own| Arc::as_ptr(own).addr());
        [buffer, indices.offset, indices.base_vertex as usize]
    });
    let buffer = Arc::as_ptr(array.buffer.as_ref()?).addr();
    let vertices = [buffer, array.offset, geometry.first as usize, geometry.count as usize];
    let numbers = vertices.into_iter().chain(indices).map(|number| number as u64);
    let matrix = product(&links).to_cols_array().map(f64::to_bits);
    Some((numbers.chain(matrix).collect(), draw.state.viewport))
}

/// A run of blended draws that write depths, and that are not in order from far to near.
fn unsorted(analyses: &mut Analyses, frame: &Frame) -> Option<Suspicion> {
    let is_sortable = |step: &Step| {
        step.draw().is_some_and(|Draw { state, index, .. }| {
            let blends =
                state.has(glow::BLEND) && state.blend_factors[1] == RenderState::ALPHA_BLENDING[1];
            let hides = state.has(glow::DEPTH_TEST)
                && state.writes_depth
                && [glow::LESS, glow::LEQUAL].contains(&state.depth_function);
            *index > 0 && blends && hides && !state.has(glow::STENCIL_TEST)
        })
    };
    let runs =
        frame.steps.chunk_by(|a, b| is_sortable(a) && is_sortable(b) && a.target() == b.target());
    let (draws, sorted) =
        runs.filter(|run| (2..=MAX_SORTED).contains(&run.len())).find_map(|run| {
            let draws = Vec::from_iter(run.iter().filter_map(Step::draw));
            let boxes = draws.iter().map(|draw| Some((draw.index, WindowBox::of(analyses, draw)?)));
            let sorted = far_to_near(boxes.collect::<Option<_>>()?);
            (!sorted.is_sorted()).then_some((draws, sorted))
        })?;
    let cause = tr!(
        "Something transparent is drawn before what is behind it. Its depths hide that, even where it is clear."
    );
    let advice =
        tr!("Draw the opaque objects first, and then the transparent ones from far to near.");
    let suspicion = Suspicion::new("transparent-order", cause, advice).concerning(draws);
    Some(suspicion.frame_cured(move |frame| {
        let rank = |step: &Step| {
            sorted.iter().position(|index| step.draw().is_some_and(|draw| draw.index == *index))
        };
        let Some(start) = frame.steps.iter().position(|step| rank(step).is_some()) else { return };
        let count = frame.steps[start..].iter().take_while(|step| rank(step).is_some()).count();
        frame.steps[start..start + count].sort_by_cached_key(rank);
    }))
}

/// The bounds of a draw in normalised device coordinates.
struct WindowBox {
    low: DVec3,
    high: DVec3,
}

impl WindowBox {
    fn of(analyses: &mut Analyses, draw: &Draw) -> Option<Self> {
        let positions =
            analyses.projected(draw).filter(|_| draw.geometry.instances == 1)?.positions;
        if positions.iter().any(|position| position.w <= 0.0) {
            return Some(Self { low: DVec3::NEG_ONE, high: DVec3::ONE });
        }
        let points = positions.iter().map(|position| position.truncate() / position.w);
        Some(Self { low: points.clone().reduce(DVec3::min)?, high: points.reduce(DVec3::max)? })
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.low.cmplt(other.high) & other.low.cmplt(self.high)).bitmask() & 0b11 == 0b11
    }

    fn is_behind(&self, other: &Self) -> bool {
        self.low.z > other.high.z
    }
}

/// The indices of some draws, with each before those that it lies wholly behind. No draw passes one
/// that it may be in front of, so an order that was right stays right.
fn far_to_near(draws: Vec<(usize, WindowBox)>) -> Vec<usize> {
    let mut sorted = Vec::<(usize, WindowBox)>::new();
    for (index, own) in draws {
        let overlapping = (0..sorted.len()).rev().filter(|at| own.overlaps(&sorted[*at].1));
        let place = overlapping.take_while(|at| own.is_behind(&sorted[*at].1)).last();
        sorted.insert(place.unwrap_or(sorted.len()), (index, own));
    }
    sorted.into_iter().map(|(index, _)| index).collect()
}
