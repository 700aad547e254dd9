//! Finds the mistake, or the pair, whose drawing explains a picture. All are tried small, and the
//! likely ones again in detail.

use glam::UVec2;
use image::RgbImage;

use super::cells::{Cells, apart};
use super::suspects::{Charge, Studio, Suspect};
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
/// In levels of 255. Two drawings are told apart where they differ by more.
const TELLING: f32 = 4.0;

pub struct Verdict {
    /// `None` if nothing explains the picture, and empty if it is right.
    pub culprit: Option<Suspect>,
    /// Others that would look the same in this scene.
    pub doubles: Vec<Suspect>,
}

struct Trial {
    suspect: Suspect,
    cells: Cells,
    error: f32,
    fits: bool,
}

/// One size to draw at, with their picture to suit.
struct Bench {
    size: UVec2,
    theirs: Cells,
    coarse: Cells,
    trials: Vec<Trial>,
}

impl Bench {
    fn new(picture: &RgbImage, pixels: u32) -> Self {
        let whole = UVec2::from(picture.dimensions());
        let shrink = (f64::from(pixels) / whole.as_dvec2().element_product()).sqrt().min(1.0);
        let size = (whole.as_dvec2() * shrink).round().as_uvec2().max(UVec2::ONE);
        // Each cell averages four pixels, which evens out the anti-aliasing.
        let theirs = Cells::of(picture, (size / 2).max(UVec2::ONE));
        Self { size, coarse: theirs.coarse(whole), theirs, trials: Vec::new() }
    }

    fn try_out(&mut self, studio: &mut Studio, suspect: &Suspect) -> Result<()> {
        if self.trials.iter().all(|own| own.suspect != *suspect) {
            let cells = studio.cells(suspect, self.size, &self.theirs)?;
            let difference =
                cells.coarse(studio.size).difference(&self.coarse, studio.background_of(suspect));
            let (error, fits) = (cells.mean_error(&self.theirs), difference.is_noise());
            self.trials.push(Trial { suspect: suspect.clone(), cells, error, fits });
        }
        Ok(())
    }

    /// The nearest first, and of equal ones the simpler.
    fn ranked(&self) -> Vec<&Trial> {
        let mut trials: Vec<_> = self.trials.iter().collect();
        trials.sort_by(|a, b| {
            a.error.total_cmp(&b.error).then(a.suspect.0.len().cmp(&b.suspect.0.len()))
        });
        trials
    }

    /// Whether the picture is clearly nearer to `a` than to `b`, where those two differ.
    fn prefers(&self, a: &Trial, b: &Trial) -> bool {
        let cells = a.cells.colors().zip(b.cells.colors()).zip(self.theirs.colors());
        let telling = cells.filter(|((a, b), _)| apart(*a, *b) > TELLING);
        let (count, from_a, from_b) =
            telling.fold((0, 0.0, 0.0), |(count, from_a, from_b), ((a, b), own)| {
                (count + 1, from_a + apart(own, a), from_b + apart(own, b))
            });
        let is_enough = count >= 12 + self.theirs.size().element_product() / 4000;
        match (a.fits && !b.fits, a.suspect.is_pliant() && !b.suspect.is_pliant()) {
            (true, _) => from_a < 0.85 * from_b,
            (false, true) => false,
            (false, false) => is_enough && from_a < 0.6 * from_b,
        }
    }
}

pub fn search(studio: &mut Studio, picture: &RgbImage) -> Result<Verdict> {
    studio.progress.expect(3);
    let mut small = Bench::new(picture, SMALL);
    let shares = [0, 1, -1]
        .map(|encodings| (encodings, small.theirs.share_of(studio.background(encodings))));
    studio.background_encodings =
        shares.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |own| own.0);

    let charges = studio.progress.step(|| try_singles(studio, &mut small))??;
    studio.progress.step(|| try_pairs(studio, &mut small, &charges))??;
    let mut detailed = Bench::new(picture, DETAILED);
    studio.progress.step(|| {
        finalists(&small, &charges).iter().try_for_each(|own| detailed.try_out(studio, own))
    })??;

    // Each further mistake has to earn its place.
    let ranked = detailed.ranked();
    let is_earned = |own: &&&Trial| {
        let mut simpler = ranked.iter().filter(|other| other.suspect.0.len() < own.suspect.0.len());
        own.fits && simpler.all(|other| detailed.prefers(own, other))
    };
    let earned: Vec<_> = ranked.iter().filter(is_earned).collect();
    let most = earned.iter().map(|own| own.suspect.0.len()).max();
    let mut equals = earned.into_iter().filter(|own| Some(own.suspect.0.len()) == most);
    let Some(best) = equals.next() else {
        return Ok(Verdict { culprit: None, doubles: Vec::new() });
    };
    let doubles = equals.filter(|own| {
        own.suspect.mistakes() != best.suspect.mistakes() && !detailed.prefers(best, own)
    });
    Ok(Verdict {
        culprit: Some(best.suspect.clone()),
        doubles: doubles.map(|own| own.suspect.clone()).collect(),
    })
}

/// Returns the charges that change this scene, without those that only repeat another.
fn try_singles(studio: &mut Studio, bench: &mut Bench) -> Result<Vec<Charge>> {
    bench.try_out(studio, &Suspect::default())?;
    let mut charges = Vec::new();
    for charge in studio.charges() {
        bench.try_out(studio, &Suspect(vec![charge]))?;
        let is_repeat = bench.trials.split_last().is_some_and(|(new, earlier)| {
            let is_kin =
                |own: &&Trial| own.suspect.0.iter().all(|own| own.mistake == charge.mistake);
            earlier.iter().filter(is_kin).any(|own| own.cells.mean_error(&new.cells) < 0.002)
        });
        match is_repeat {
            true => drop(bench.trials.pop()),
            false => charges.push(charge),
        }
    }
    Ok(charges)
}

/// One of a pair comes near on its own, unless both are of a kind.
fn try_pairs(studio: &mut Studio, bench: &mut Bench, charges: &[Charge]) -> Result<()> {
    let ranked = bench.ranked();
    let mut leads: Vec<_> = ranked.iter().flat_map(|own| own.suspect.0.clone()).collect();
    let mut pairs = Vec::new();
    if ranked[0].fits {
        leads.truncate(ranked[0].suspect.0.len());
    } else {
        let mut known = Vec::new();
        leads.retain(|own| {
            known.push(own.mistake);
            known.len() <= 2 || !known[..known.len() - 1].contains(&own.mistake)
        });
        leads.truncate(LEADS);
        for kind in &KINDS {
            let kin = || charges.iter().filter(|own| kind.contains(&own.mistake));
            pairs.extend(kin().flat_map(|first| kin().map(move |second| (first, second))));
        }
    }
    pairs.extend(leads.iter().flat_map(|first| charges.iter().map(move |second| (first, second))));
    let mut pairs: Vec<_> = pairs
        .into_iter()
        .filter_map(|(first, second)| Suspect(vec![*first]).with(*second))
        .collect();
    // Those with the same shadows in a row, so that each map is drawn once.
    let is_reordering = |own: &Charge| own.mistake == Mistake::TransformOrder;
    pairs.sort_by_key(|pair| {
        charges.iter().position(|own| is_reordering(own) && pair.0.contains(own))
    });
    pairs.iter().try_for_each(|pair| bench.try_out(studio, pair))
}

/// With the right picture, and each half of a pair.
fn finalists(small: &Bench, charges: &[Charge]) -> Vec<Suspect> {
    let ranked = small.ranked();
    let nearer = ranked.iter().take_while(|own| !own.suspect.0.is_empty());
    let likely = nearer.enumerate().filter(|(rank, own)| *rank == 0 || own.fits);
    let mut finalists: Vec<_> =
        likely.take(FINALISTS).map(|(_, own)| own.suspect.clone()).collect();
    if ranked[0].fits {
        let fine = charges.iter().filter(|own| FINE.contains(&own.mistake));
        let singles = ranked[0].suspect.0.iter().map(|own| Suspect(vec![*own]));
        let right = small.trials[0].fits.then(Suspect::default);
        finalists.extend(
            singles
                .chain(right)
                .flat_map(|first| fine.clone().filter_map(move |own| first.with(*own))),
        );
    }
    let halves = finalists.iter().flat_map(|own| &own.0).map(|own| Suspect(vec![*own]));
    [Suspect::default()].into_iter().chain(halves).chain(finalists.iter().cloned()).collect()
}
