//! Decides what a picture's evidence bears: a cause that is drawn and found to match, only a cause
//! of its outlines, or none.

use glam::Vec3;
use image::RgbImage;

use super::bench::{Bench, Trial};
use super::box_fit::BoxFit;
use super::cause::Cause;
use super::cells::Cells;
use super::hypotheses::{Candidate, Form, Hypothesis, Studio};
use super::meshes::{FACES, FaceSet, Layout};
use super::outline::Outline;
use super::search::Search;
use crate::frame::InjectedBug;
use crate::problem::Result;
use crate::scene::mistake::Mistake;

/// The count of pixels at which a box is fitted.
const FITTED: u32 = 160_000;
/// These move outlines.
const GEOMETRIC: [Mistake; 3] =
    [Mistake::ImageFlipped, Mistake::TransformOrder, Mistake::AspectRatio];
/// A cube that is built otherwise than ours changes how these look, or can look like them.
const OF_BOXES: [Mistake; 4] =
    [Mistake::TextureFlipped, Mistake::NormalMapGreen, Mistake::Winding, Mistake::NoDepthTest];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Our drawing with the causes matches. With no cause, the picture is right.
    Explained,
    /// Our drawing with the causes has the picture's outlines, but not its colours.
    Surfaces,
    /// The picture shows the background in place of some of the scene, and is right elsewhere.
    Incomplete,
    /// The picture is of one colour.
    Blank,
    Unexplained,
}

pub struct Verdict {
    pub outcome: Outcome,
    pub causes: Vec<Cause>,
    /// Others that would look the same.
    pub alternatives: Vec<Vec<Cause>>,
    /// Their background from 0 to 255, if it is not the scene's.
    pub background: Option<Vec3>,
    /// How their boxes have their images.
    pub layout: Layout,
    /// The scene has one object, so that a stretch of that is one of the whole picture.
    pub has_one_object: bool,
}

impl Verdict {
    pub fn of(outcome: Outcome) -> Self {
        let (causes, alternatives, background, layout, has_one_object) = Default::default();
        Self { outcome, causes, alternatives, background, layout, has_one_object }
    }

    pub fn is_match(&self) -> bool {
        self.outcome == Outcome::Explained
            && self.causes.is_empty()
            && self.background.is_none()
            && self.layout == Layout::default()
    }

    /// `ours` is the right picture.
    pub fn new(studio: &mut Studio, ours: &RgbImage, theirs: &RgbImage) -> Result<Self> {
        let bench = Bench::new(theirs, FITTED);
        let right = Cells::of(ours, bench.theirs.size());
        if bench.theirs.is_blank() && !right.is_blank() {
            return Ok(Self::of(Outcome::Blank));
        }
        adopt_background(studio, &bench.theirs, &right);

        let has_boxes =
            studio.frame.render_scene.batches.iter().any(|batch| studio.boxes.holds(batch));
        studio.progress.expect(if has_boxes { 7 } else { 3 });
        let mut search = Search::run(studio, theirs, &[])?;
        if has_boxes && search.culprit.as_ref().is_none_or(|it| it.has_one_of(&OF_BOXES)) {
            let fitted = studio.progress.step(|| fit_boxes(studio, &bench, &search.small))??;
            if studio.boxes.layout != Layout::default() || !fitted.is_empty() {
                let again = Search::run(studio, theirs, &fitted)?;
                if is_better(&again, &search) {
                    search = again;
                } else {
                    studio.boxes.layout = Layout::default();
                }
            }
        }
        Self::of_search(studio, &search)
    }

    fn of_search(studio: &mut Studio, search: &Search) -> Result<Self> {
        let Search { small, detailed, culprit, doubles } = search;
        let [theirs, right] =
            [&detailed.theirs, &detailed.trials[0].cells].map(|it| it.coarse(studio.size));
        let is_incomplete = theirs.only_lacks(&right, studio.their_background());
        // There are many ways for a thing not to be drawn, and its absence tells none from another.
        let only_removes = |culprit: &Hypothesis| {
            is_incomplete && culprit.has_one_of(&[Mistake::Winding, Mistake::TransformOrder])
        };
        let mut alternatives = doubles.clone();
        let (outcome, named) = match culprit {
            Some(culprit) if !only_removes(culprit) && !is_like_dark_faces(studio, search)? => {
                (Outcome::Explained, culprit.clone())
            }
            _ => {
                alternatives.extend(culprit.clone());
                match by_outline(studio, small) {
                    Some(hypothesis) if hypothesis.0.is_empty() => (Outcome::Surfaces, hypothesis),
                    _ if is_incomplete => (Outcome::Incomplete, Hypothesis::default()),
                    Some(hypothesis) => (Outcome::Surfaces, hypothesis),
                    None => (Outcome::Unexplained, Hypothesis::default()),
                }
            }
        };
        let mut alternatives: Vec<_> = alternatives.iter().map(Hypothesis::causes).collect();
        alternatives.sort_by_key(|causes| Vec::from_iter(causes.iter().map(|it| it.rank())));
        alternatives.dedup();
        Ok(Self {
            outcome,
            causes: named.causes(),
            alternatives,
            background: studio.other_background,
            layout: studio.boxes.layout,
            has_one_object: studio.frame.render_scene.object_bounds.len() == 1,
        })
    }
}

/// Finds out whether their background is converted, or another colour altogether.
fn adopt_background(studio: &mut Studio, theirs: &Cells, right: &Cells) {
    let shares =
        [-1, 1, 0].map(|encodings| (encodings, theirs.share_of(studio.background(encodings))));
    let (encodings, share) =
        shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let other = theirs.background_beside(right, studio.background(0));
    match other.filter(|color| share < theirs.share_of(*color) / 2.0) {
        Some(color) => studio.other_background = Some(color),
        None => studio.background_encodings = encodings,
    }
}

fn trial_of_culprit(search: &Search) -> Option<&Trial> {
    search.detailed.trials.iter().find(|trial| Some(&trial.hypothesis) == search.culprit.as_ref())
}

/// Whether a search with fitted boxes has come nearer than the one with ours.
fn is_better(fitted: &Search, plain: &Search) -> bool {
    match (trial_of_culprit(fitted), trial_of_culprit(plain)) {
        (Some(fitted), Some(plain)) => fitted.error <= plain.error,
        (fitted, _) => fitted.is_some(),
    }
}

/// The simplest suspect whose drawing has the picture's outlines, where no simpler one comes near.
fn by_outline(studio: &Studio, bench: &Bench) -> Option<Hypothesis> {
    let theirs = Outline::of(&bench.theirs, studio.their_background(), studio.size);
    let outline = |trial: &Trial| Outline::of(&trial.cells, studio.background(0), studio.size);
    let right = outline(&bench.trials[0]);
    if right.matches(&theirs) {
        return Some(Hypothesis::default());
    }
    let trials = bench.trials.iter();
    let geometric = trials.filter(|it| it.hypothesis.0.iter().all(|it| it.is_one_of(&GEOMETRIC)));
    let matching = geometric.filter_map(|trial| {
        let ours = outline(trial);
        let distance = ours.distance(&theirs);
        let is_clear = ours.matches(&theirs) && right.distance(&theirs) >= 10 * (distance + 1);
        is_clear.then_some((trial.hypothesis.0.len(), distance, &trial.hypothesis))
    });
    matching.min_by_key(|(count, distance, _)| (*count, *distance)).map(|best| best.2.clone())
}

/// Gives the studio's boxes the picture's layout, and returns the charges that were fitted to it.
fn fit_boxes(studio: &mut Studio, bench: &Bench, tried: &Bench) -> Result<Vec<Candidate>> {
    let geometry = by_outline(studio, tried).unwrap_or_default();
    let is_geometric = |candidate: &Candidate| candidate.is_one_of(&GEOMETRIC);
    let ranked = tried.ranked();
    let nearest = ranked.iter().find(|trial| trial.hypothesis.only(is_geometric) == geometry);
    let shaded =
        nearest.map(|trial| trial.hypothesis.only(|candidate| !candidate.is_one_of(&OF_BOXES)));
    let mut bases = vec![geometry];
    bases.extend(shaded);
    bases.dedup();

    let mut fits = Vec::new();
    for base in &bases {
        let untested =
            base.and_form(Form::InjectedBug(InjectedBug::NoDepthTest { is_backward: false }));
        fits.push((
            base,
            [BoxFit::new(studio, bench, base)?, BoxFit::new(studio, bench, &untested)?],
        ));
    }
    let error = |fits: &[BoxFit; 2]| fits[0].error.min(fits[1].error);
    let best = fits.iter().min_by(|a, b| error(&a.1).total_cmp(&error(&b.1)));
    let Some((base, [tested, untested])) = best else { return Ok(Vec::new()) };
    studio.boxes.layout = if untested.error < tested.error { untested } else { tested }.layout();

    let all = 1..(1 << FACES) - 1;
    let (faces, _) = nearest_of(studio, tried, base, all, Form::BoxWinding)?;
    let mut candidates = vec![Candidate::new(Mistake::Winding, Form::BoxWinding(faces))];
    if studio.can_show_back_faces() {
        candidates.push(Candidate::new(Mistake::NoDepthTest, Form::BoxOrder(untested.order)));
    }
    let error = tried.trial(studio, base)?.error;
    let mut helpful = Vec::new();
    for candidate in candidates {
        if tried.trial(studio, &base.and_form(candidate.form))?.error < 0.9 * error {
            helpful.push(candidate);
        }
    }
    Ok(helpful)
}

/// The set of faces for which a form comes nearest to the picture, and its error.
fn nearest_of(
    studio: &mut Studio,
    bench: &Bench,
    base: &Hypothesis,
    sets: impl Iterator<Item = FaceSet>,
    form: fn(FaceSet) -> Form,
) -> Result<(FaceSet, f32)> {
    let mut nearest = (0, f32::INFINITY);
    for faces in sets {
        let error = bench.trial(studio, &base.and_form(form(faces)))?.error;
        if error < nearest.1 {
            nearest = (faces, error);
        }
    }
    Ok(nearest)
}

/// Whether the culprit's back faces look just as whole front faces would with wrong normals.
fn is_like_dark_faces(studio: &mut Studio, search: &Search) -> Result<bool> {
    let Some(culprit) = trial_of_culprit(search) else { return Ok(false) };
    let base = culprit.hypothesis.only(|candidate| !candidate.form.shows_some_back_faces());
    if base == culprit.hypothesis {
        return Ok(false);
    }
    let mut faces = 0;
    for face in 0..FACES {
        let sets = [faces, faces | 1 << face].into_iter();
        faces = nearest_of(studio, &search.small, &base, sets, Form::DarkFaces)?.0;
    }
    let dark = search.detailed.trial(studio, &base.and_form(Form::DarkFaces(faces)))?;
    Ok(dark.fits && !search.detailed.prefers(culprit, &dark))
}
