//! Finds the mistake, or the pair of mistakes, whose render explains a picture. All hypotheses are
//! rendered at a low resolution, and the likely ones again at a high one.

use image::RgbImage;

use super::cause::Cause;
use super::evaluator::{Evaluation, Evaluator};
use super::hypotheses::{Candidate, Hypothesis, HypothesisRenderer};
use crate::frame::Term;
use crate::problem::Result;
use crate::scene::mistake::Mistake;

/// The pixel count of a low-resolution render.
const LOW_RES_PIXELS: u32 = 36_000;
/// The pixel count of a high-resolution render.
const HIGH_RES_PIXELS: u32 = 1_000_000;
/// How many of the nearest low-resolution renders are repeated at the high resolution.
const SHORTLIST_LENGTH: usize = 4;
/// Mistakes whose effect can be too fine for a low-resolution render.
const FINE: [Mistake; 2] = [Mistake::TextureFlipped, Mistake::NormalMapGreen];
/// The mistakes that move things, and those that brighten or darken them. Two of one kind can mask
/// each other.
const KINDS: [[Mistake; 3]; 2] = [
    [Mistake::ImageFlipped, Mistake::TransformOrder, Mistake::AspectRatio],
    [Mistake::Gamma, Mistake::Winding, Mistake::UnnormalizedNormals],
];
/// How many of the nearest single mistakes are paired with every other candidate.
const MAX_SEEDS: usize = 4;

/// The hypotheses that were evaluated, and those that explain the picture.
pub struct Search {
    pub low_res: Evaluator,
    pub high_res: Evaluator,
    /// The hypothesis that explains the picture best: `None` if none does, and the empty hypothesis
    /// if the picture is correct.
    pub best_match: Option<Hypothesis>,
    /// Other hypotheses that would look the same in this scene.
    pub equivalents: Vec<Hypothesis>,
}

impl Search {
    /// Searches the renderer's standard candidates, and those in `fitted`.
    pub fn run(
        renderer: &mut HypothesisRenderer,
        picture: &RgbImage,
        fitted: &[Candidate],
    ) -> Result<Self> {
        let mut low_res = Evaluator::new(picture, LOW_RES_PIXELS);
        let candidates =
            renderer.progress.step(|| try_singles(renderer, &mut low_res, fitted))??;
        renderer.progress.step(|| try_pairs(renderer, &mut low_res, &candidates))??;
        let mut high_res = Evaluator::new(picture, HIGH_RES_PIXELS);
        renderer.progress.step(|| {
            shortlist(&low_res, &candidates)
                .iter()
                .try_for_each(|hypothesis| high_res.evaluate_and_store(renderer, hypothesis))
        })??;
        let mut explanations =
            explanations(&high_res).into_iter().map(|evaluation| evaluation.hypothesis.clone());
        let best_match = explanations.next();
        let equivalents = explanations.collect();
        Ok(Self { low_res, high_res, best_match, equivalents })
    }
}

/// The hypothesis that the diffuse and specular terms are both missing, which leaves ambient light.
fn ambient_alone() -> Hypothesis {
    Hypothesis([Term::Diffuse, Term::Specular].map(Candidate::without).into())
}

/// The best explanation, followed by those that the picture cannot tell from it.
fn explanations(evaluator: &Evaluator) -> Vec<&Evaluation> {
    // A hypothesis with more mistakes has to be clearly better than every simpler one.
    let ranked = evaluator.ranked();
    let count = |evaluation: &Evaluation| evaluation.hypothesis.0.len();
    let is_justified = |evaluation: &&Evaluation| {
        let mut simpler = ranked.iter().filter(|other| count(other) < count(evaluation));
        evaluation.fits && simpler.all(|other| evaluator.prefers(evaluation, other))
    };
    let justified: Vec<_> = ranked.iter().copied().filter(is_justified).collect();
    let most = justified.iter().map(|evaluation| count(evaluation)).max();
    let mut equals = justified.into_iter().filter(|evaluation| Some(count(evaluation)) == most);
    let Some(best) = equals.next() else { return Vec::new() };
    // Unlit back faces look as any faces do that lack their normals.
    let only_lacks_terms =
        best.hypothesis.causes().iter().all(|cause| matches!(cause, Cause::Missing(_)));
    let unlit = ranked
        .iter()
        .copied()
        .filter(|evaluation| evaluation.hypothesis == ambient_alone() && !only_lacks_terms);
    let equivalents = equals.chain(unlit).filter(|other| {
        other.fits
            && other.hypothesis.causes() != best.hypothesis.causes()
            && !evaluator.prefers(best, other)
    });
    [best].into_iter().chain(equivalents).collect()
}

/// Evaluates each candidate alone. Returns those that change this scene, without those that only
/// repeat another.
fn try_singles(
    renderer: &mut HypothesisRenderer,
    evaluator: &mut Evaluator,
    fitted: &[Candidate],
) -> Result<Vec<Candidate>> {
    evaluator.evaluate_and_store(renderer, &Hypothesis::default())?;
    let mut candidates = Vec::new();
    for candidate in renderer.candidates().into_iter().chain(fitted.iter().copied()) {
        evaluator.evaluate_and_store(renderer, &Hypothesis(vec![candidate]))?;
        let is_repeat = evaluator.evaluations.split_last().is_some_and(|(new, earlier)| {
            let has_same_cause = |evaluation: &&Evaluation| {
                evaluation.hypothesis.0.iter().all(|other| other.cause == candidate.cause)
            };
            earlier
                .iter()
                .filter(has_same_cause)
                .any(|evaluation| evaluation.cells.mean_error(&new.cells) < 0.002)
        });
        if is_repeat {
            evaluator.evaluations.pop();
        } else {
            candidates.push(candidate);
        }
    }
    Ok(candidates)
}

/// Evaluates the likely pairs. One candidate of a true pair comes near on its own, unless both are
/// of one kind.
fn try_pairs(
    renderer: &mut HypothesisRenderer,
    evaluator: &mut Evaluator,
    candidates: &[Candidate],
) -> Result<()> {
    let ranked = evaluator.ranked();
    let mut seeds: Vec<_> =
        ranked.iter().flat_map(|evaluation| evaluation.hypothesis.0.clone()).collect();
    let mut pairs = Vec::new();
    if ranked[0].fits {
        seeds.truncate(ranked[0].hypothesis.0.len());
    } else {
        let mut known = Vec::new();
        seeds.retain(|seed| {
            known.push(seed.cause);
            known.len() <= 2 || !known[..known.len() - 1].contains(&seed.cause)
        });
        seeds.truncate(MAX_SEEDS);
        for kind in &KINDS {
            let of_kind = || candidates.iter().filter(|candidate| candidate.is_one_of(kind));
            pairs.extend(of_kind().flat_map(|first| of_kind().map(move |second| (first, second))));
        }
    }
    pairs.extend(
        seeds.iter().flat_map(|first| candidates.iter().map(move |second| (first, second))),
    );
    let mut pairs: Vec<_> = pairs
        .into_iter()
        .filter_map(|(first, second)| Hypothesis(vec![*first]).with(*second))
        .collect();
    pairs.push(ambient_alone());
    // Keep pairs with the same shadows together, so that each shadow map is drawn once.
    let is_reordering = |candidate: &Candidate| candidate.is_one_of(&[Mistake::TransformOrder]);
    pairs.sort_by_key(|pair| {
        candidates
            .iter()
            .position(|candidate| is_reordering(candidate) && pair.0.contains(candidate))
    });
    pairs.iter().try_for_each(|pair| evaluator.evaluate_and_store(renderer, pair))
}

/// The hypotheses to render at the high resolution: the likely ones, the correct picture, and each
/// half of a pair.
fn shortlist(low_res: &Evaluator, candidates: &[Candidate]) -> Vec<Hypothesis> {
    let ranked = low_res.ranked();
    let nearer = ranked.iter().take_while(|evaluation| !evaluation.hypothesis.0.is_empty());
    let likely = nearer.enumerate().filter(|(rank, evaluation)| *rank == 0 || evaluation.fits);
    let mut shortlist: Vec<_> = likely
        .take(SHORTLIST_LENGTH)
        .map(|(_, evaluation)| evaluation.hypothesis.clone())
        .collect();
    if ranked[0].fits {
        let fine = candidates.iter().filter(|candidate| candidate.is_one_of(&FINE));
        let singles = ranked[0].hypothesis.0.iter().map(|candidate| Hypothesis(vec![*candidate]));
        let correct = low_res.evaluations[0].fits.then(Hypothesis::default);
        shortlist.extend(
            singles
                .chain(correct)
                .flat_map(|first| fine.clone().filter_map(move |candidate| first.with(*candidate))),
        );
    }
    let unlit = low_res
        .evaluations
        .iter()
        .filter(|evaluation| evaluation.fits && evaluation.hypothesis == ambient_alone());
    shortlist.extend(
        unlit
            .filter(|_| !low_res.evaluations[0].fits)
            .map(|evaluation| evaluation.hypothesis.clone()),
    );
    let halves = shortlist
        .iter()
        .flat_map(|hypothesis| &hypothesis.0)
        .map(|candidate| Hypothesis(vec![*candidate]));
    [Hypothesis::default()].into_iter().chain(halves).chain(shortlist.iter().cloned()).collect()
}
