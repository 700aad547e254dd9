//! Finds the mistake, or the pair, whose drawing explains a picture. All are tried small, and the
//! likely ones again in detail.

use image::RgbImage;

use super::bench::{Bench, Trial};
use super::cause::Cause;
use super::hypotheses::{Candidate, Hypothesis, Studio};
use crate::frame::Term;
use crate::problem::Result;
use crate::scene::mistake::Mistake;

/// Counts of pixels.
const SMALL: u32 = 36_000;
const DETAILED: u32 = 1_000_000;
/// So many of the nearest small drawings are looked at in detail.
const FINALISTS: usize = 4;
/// What these change can be too fine for a small drawing.
const FINE: [Mistake; 2] = [Mistake::TextureFlipped, Mistake::NormalMapGreen];
/// Those that move things, and those that brighten or darken them. Two of a kind can hide each other.
const KINDS: [[Mistake; 3]; 2] = [
    [Mistake::ImageFlipped, Mistake::TransformOrder, Mistake::AspectRatio],
    [Mistake::Gamma, Mistake::Winding, Mistake::UnnormalizedNormals],
];
/// So many of the nearest single mistakes are tried with each other one.
const LEADS: usize = 4;

/// The drawings that were tried, and what they have shown.
pub struct Search {
    pub small: Bench,
    pub detailed: Bench,
    /// `None` if nothing explains the picture, and empty if it is right.
    pub culprit: Option<Hypothesis>,
    /// Others that would look the same in this scene.
    pub doubles: Vec<Hypothesis>,
}

impl Search {
    /// `fitted` are tried as well as the studio's charges.
    pub fn run(studio: &mut Studio, picture: &RgbImage, fitted: &[Candidate]) -> Result<Self> {
        let mut small = Bench::new(picture, SMALL);
        let candidates = studio.progress.step(|| try_singles(studio, &mut small, fitted))??;
        studio.progress.step(|| try_pairs(studio, &mut small, &candidates))??;
        let mut detailed = Bench::new(picture, DETAILED);
        studio.progress.step(|| {
            finalists(&small, &candidates).iter().try_for_each(|it| detailed.try_out(studio, it))
        })??;
        let mut explanations = explanations(&detailed).into_iter().map(|it| it.hypothesis.clone());
        let (culprit, doubles) = (explanations.next(), explanations.collect());
        Ok(Self { small, detailed, culprit, doubles })
    }
}

/// With neither term, a picture has only the ambient light.
fn ambient_alone() -> Hypothesis {
    Hypothesis([Term::Diffuse, Term::Specular].map(Candidate::without).into())
}

/// The best, followed by those that the picture cannot tell from it.
fn explanations(bench: &Bench) -> Vec<&Trial> {
    // Each further mistake has to earn its place.
    let ranked = bench.ranked();
    let count = |trial: &Trial| trial.hypothesis.0.len();
    let is_earned = |trial: &&Trial| {
        let mut simpler = ranked.iter().filter(|other| count(other) < count(trial));
        trial.fits && simpler.all(|other| bench.prefers(trial, other))
    };
    let earned: Vec<_> = ranked.iter().copied().filter(is_earned).collect();
    let most = earned.iter().map(|trial| count(trial)).max();
    let mut equals = earned.into_iter().filter(|trial| Some(count(trial)) == most);
    let Some(best) = equals.next() else { return Vec::new() };
    // Unlit back faces look as any faces do that lack their normals.
    let is_of_terms = best.hypothesis.causes().iter().all(|it| matches!(it, Cause::Missing(_)));
    let unlit =
        ranked.iter().copied().filter(|it| it.hypothesis == ambient_alone() && !is_of_terms);
    let doubles = equals.chain(unlit).filter(|other| {
        other.fits
            && other.hypothesis.causes() != best.hypothesis.causes()
            && !bench.prefers(best, other)
    });
    [best].into_iter().chain(doubles).collect()
}

/// Returns the charges that change this scene, without those that only repeat another.
fn try_singles(
    studio: &mut Studio,
    bench: &mut Bench,
    fitted: &[Candidate],
) -> Result<Vec<Candidate>> {
    bench.try_out(studio, &Hypothesis::default())?;
    let mut candidates = Vec::new();
    for candidate in studio.candidates().into_iter().chain(fitted.iter().copied()) {
        bench.try_out(studio, &Hypothesis(vec![candidate]))?;
        let is_repeat = bench.trials.split_last().is_some_and(|(new, earlier)| {
            let is_kin =
                |own: &&Trial| own.hypothesis.0.iter().all(|own| own.cause == candidate.cause);
            earlier.iter().filter(is_kin).any(|own| own.cells.mean_error(&new.cells) < 0.002)
        });
        match is_repeat {
            true => drop(bench.trials.pop()),
            false => candidates.push(candidate),
        }
    }
    Ok(candidates)
}

/// One of a pair comes near on its own, unless both are of a kind.
fn try_pairs(studio: &mut Studio, bench: &mut Bench, candidates: &[Candidate]) -> Result<()> {
    let ranked = bench.ranked();
    let mut leads: Vec<_> = ranked.iter().flat_map(|own| own.hypothesis.0.clone()).collect();
    let mut pairs = Vec::new();
    if ranked[0].fits {
        leads.truncate(ranked[0].hypothesis.0.len());
    } else {
        let mut known = Vec::new();
        leads.retain(|own| {
            known.push(own.cause);
            known.len() <= 2 || !known[..known.len() - 1].contains(&own.cause)
        });
        leads.truncate(LEADS);
        for kind in &KINDS {
            let kin = || candidates.iter().filter(|own| own.is_one_of(kind));
            pairs.extend(kin().flat_map(|first| kin().map(move |second| (first, second))));
        }
    }
    pairs.extend(
        leads.iter().flat_map(|first| candidates.iter().map(move |second| (first, second))),
    );
    let mut pairs: Vec<_> = pairs
        .into_iter()
        .filter_map(|(first, second)| Hypothesis(vec![*first]).with(*second))
        .collect();
    pairs.push(ambient_alone());
    // Those with the same shadows in a row, so that each map is drawn once.
    let is_reordering = |own: &Candidate| own.is_one_of(&[Mistake::TransformOrder]);
    pairs.sort_by_key(|pair| {
        candidates.iter().position(|own| is_reordering(own) && pair.0.contains(own))
    });
    pairs.iter().try_for_each(|pair| bench.try_out(studio, pair))
}

/// With the right picture, and each half of a pair.
fn finalists(small: &Bench, candidates: &[Candidate]) -> Vec<Hypothesis> {
    let ranked = small.ranked();
    let nearer = ranked.iter().take_while(|own| !own.hypothesis.0.is_empty());
    let likely = nearer.enumerate().filter(|(rank, own)| *rank == 0 || own.fits);
    let mut finalists: Vec<_> =
        likely.take(FINALISTS).map(|(_, own)| own.hypothesis.clone()).collect();
    if ranked[0].fits {
        let fine = candidates.iter().filter(|own| own.is_one_of(&FINE));
        let singles = ranked[0].hypothesis.0.iter().map(|own| Hypothesis(vec![*own]));
        let right = small.trials[0].fits.then(Hypothesis::default);
        finalists.extend(
            singles
                .chain(right)
                .flat_map(|first| fine.clone().filter_map(move |own| first.with(*own))),
        );
    }
    let unlit =
        small.trials.iter().filter(|trial| trial.fits && trial.hypothesis == ambient_alone());
    finalists.extend(unlit.filter(|_| !small.trials[0].fits).map(|trial| trial.hypothesis.clone()));
    let halves = finalists.iter().flat_map(|own| &own.0).map(|own| Hypothesis(vec![*own]));
    [Hypothesis::default()].into_iter().chain(halves).chain(finalists.iter().cloned()).collect()
}
