//! Decides what the search has established: a cause whose render matches the picture, a cause of
//! only its outlines, or none.

use glam::Vec3;
use image::RgbImage;

use super::box_fit::BoxFit;
use super::cause::Cause;
use super::cells::Cells;
use super::evaluator::{Evaluation, Evaluator};
use super::hypotheses::{Candidate, Hypothesis, HypothesisRenderer, Modification};
use super::meshes::{FACES, FaceSet, Layout};
use super::outline::Outline;
use super::search::Search;
use crate::frame::InjectedBug;
use crate::problem::Result;
use crate::scene::mistake::Mistake;

/// The pixel count at which a box is fitted.
const BOX_FIT_PIXELS: u32 = 160_000;
/// The mistakes that move outlines.
const GEOMETRIC: [Mistake; 3] =
    [Mistake::ImageFlipped, Mistake::TransformOrder, Mistake::AspectRatio];
/// The mistakes that a cube built differently from ours can imitate, or make look different.
const BOX_DEPENDENT: [Mistake; 4] =
    [Mistake::TextureFlipped, Mistake::NormalMapGreen, Mistake::Winding, Mistake::NoDepthTest];

/// How much of a picture the diagnosed causes explain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Our render with the causes matches the picture. With no cause, the picture is correct.
    Explained,
    /// Our render with the causes has the picture's outlines, but not its colours.
    Surfaces,
    /// The picture shows the background in place of some of the scene, and is right elsewhere.
    Incomplete,
    /// The picture is of one colour.
    Blank,
    Unexplained,
}

/// Why a picture differs from the correct one, as far as that is known.
pub struct Diagnosis {
    pub outcome: Outcome,
    pub causes: Vec<Cause>,
    /// Other sets of causes that would look the same.
    pub alternatives: Vec<Vec<Cause>>,
    /// The compared picture's background, from 0 to 255, if it is not the scene's.
    pub background: Option<Vec3>,
    /// The UV layout of the boxes in the compared picture.
    pub layout: Layout,
    /// Whether the scene has one object, so that stretching it looks like stretching the picture.
    pub has_one_object: bool,
}

impl Diagnosis {
    pub fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            causes: Vec::new(),
            alternatives: Vec::new(),
            background: None,
            layout: Layout::default(),
            has_one_object: false,
        }
    }

    pub fn is_match(&self) -> bool {
        self.outcome == Outcome::Explained
            && self.causes.is_empty()
            && self.background.is_none()
            && self.layout == Layout::default()
    }

    /// Diagnoses `theirs`, given the correct picture `ours`.
    pub fn new(
        renderer: &mut HypothesisRenderer,
        ours: &RgbImage,
        theirs: &RgbImage,
    ) -> Result<Self> {
        let evaluator = Evaluator::new(theirs, BOX_FIT_PIXELS);
        let correct = Cells::of(ours, evaluator.theirs.size());
        if evaluator.theirs.is_blank() && !correct.is_blank() {
            return Ok(Self::of(Outcome::Blank));
        }
        adopt_background(renderer, &evaluator.theirs, &correct);

        let has_boxes =
            renderer.frame.render_scene.batches.iter().any(|batch| renderer.boxes.contains(batch));
        renderer.progress.expect(if has_boxes { 7 } else { 3 });
        let mut search = Search::run(renderer, theirs, &[])?;
        if has_boxes
            && search
                .best_match
                .as_ref()
                .is_none_or(|hypothesis| hypothesis.has_one_of(&BOX_DEPENDENT))
        {
            let fitted =
                renderer.progress.step(|| fit_boxes(renderer, &evaluator, &search.low_res))??;
            if renderer.boxes.layout != Layout::default() || !fitted.is_empty() {
                let refitted = Search::run(renderer, theirs, &fitted)?;
                if is_better(&refitted, &search) {
                    search = refitted;
                } else {
                    renderer.boxes.layout = Layout::default();
                }
            }
        }
        Self::from_search(renderer, &search)
    }

    fn from_search(renderer: &mut HypothesisRenderer, search: &Search) -> Result<Self> {
        let Search { low_res, high_res, best_match, equivalents } = search;
        let [theirs, correct] = [&high_res.theirs, &high_res.evaluations[0].cells]
            .map(|cells| cells.coarse(renderer.size));
        let is_incomplete = theirs.only_lacks(&correct, renderer.their_background());
        // There are many ways for a thing not to be drawn, and its absence tells none from another.
        let only_removes = |best_match: &Hypothesis| {
            is_incomplete && best_match.has_one_of(&[Mistake::Winding, Mistake::TransformOrder])
        };
        let mut alternatives = equivalents.clone();
        let (outcome, named) = match best_match {
            Some(best_match)
                if !only_removes(best_match) && !is_like_dark_faces(renderer, search)? =>
            {
                (Outcome::Explained, best_match.clone())
            }
            _ => {
                alternatives.extend(best_match.clone());
                match match_by_outline(renderer, low_res) {
                    Some(hypothesis) if hypothesis.0.is_empty() => (Outcome::Surfaces, hypothesis),
                    _ if is_incomplete => (Outcome::Incomplete, Hypothesis::default()),
                    Some(hypothesis) => (Outcome::Surfaces, hypothesis),
                    None => (Outcome::Unexplained, Hypothesis::default()),
                }
            }
        };
        let mut alternatives: Vec<_> = alternatives.iter().map(Hypothesis::causes).collect();
        alternatives.sort_by_key(|causes| Vec::from_iter(causes.iter().map(|cause| cause.rank())));
        alternatives.dedup();
        Ok(Self {
            outcome,
            causes: named.causes(),
            alternatives,
            background: renderer.other_background,
            layout: renderer.boxes.layout,
            has_one_object: renderer.frame.render_scene.object_bounds.len() == 1,
        })
    }
}

/// Finds out whether their background is converted, or another colour altogether.
fn adopt_background(renderer: &mut HypothesisRenderer, theirs: &Cells, correct: &Cells) {
    let shares =
        [-1, 1, 0].map(|encodings| (encodings, theirs.share_of(renderer.background(encodings))));
    let (encodings, share) =
        shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let other = theirs.background_beside(correct, renderer.background(0));
    match other.filter(|color| share < theirs.share_of(*color) / 2.0) {
        Some(color) => renderer.other_background = Some(color),
        None => renderer.background_encodings = encodings,
    }
}

fn best_evaluation(search: &Search) -> Option<&Evaluation> {
    search
        .high_res
        .evaluations
        .iter()
        .find(|evaluation| Some(&evaluation.hypothesis) == search.best_match.as_ref())
}

/// Whether a search with fitted boxes has come nearer than the one with ours.
fn is_better(fitted: &Search, plain: &Search) -> bool {
    match (best_evaluation(fitted), best_evaluation(plain)) {
        (Some(fitted), Some(plain)) => fitted.error <= plain.error,
        (fitted, _) => fitted.is_some(),
    }
}

/// The simplest hypothesis whose render has the picture's outlines, where no simpler one comes
/// near.
fn match_by_outline(renderer: &HypothesisRenderer, evaluator: &Evaluator) -> Option<Hypothesis> {
    let theirs = Outline::of(&evaluator.theirs, renderer.their_background(), renderer.size);
    let outline = |evaluation: &Evaluation| {
        Outline::of(&evaluation.cells, renderer.background(0), renderer.size)
    };
    let correct = outline(&evaluator.evaluations[0]);
    if correct.matches(&theirs) {
        return Some(Hypothesis::default());
    }
    let evaluations = evaluator.evaluations.iter();
    let geometric = evaluations.filter(|evaluation| {
        evaluation.hypothesis.0.iter().all(|candidate| candidate.is_one_of(&GEOMETRIC))
    });
    let matching = geometric.filter_map(|evaluation| {
        let ours = outline(evaluation);
        let distance = ours.distance(&theirs);
        let is_clear = ours.matches(&theirs) && correct.distance(&theirs) >= 10 * (distance + 1);
        is_clear.then_some((evaluation.hypothesis.0.len(), distance, &evaluation.hypothesis))
    });
    matching.min_by_key(|(count, distance, _)| (*count, *distance)).map(|best| best.2.clone())
}

/// Gives the renderer's boxes the picture's UV layout, and returns the candidates that were fitted
/// to the picture.
fn fit_boxes(
    renderer: &mut HypothesisRenderer,
    evaluator: &Evaluator,
    low_res: &Evaluator,
) -> Result<Vec<Candidate>> {
    let geometry = match_by_outline(renderer, low_res).unwrap_or_default();
    let is_geometric = |candidate: &Candidate| candidate.is_one_of(&GEOMETRIC);
    let ranked = low_res.ranked();
    let nearest =
        ranked.iter().find(|evaluation| evaluation.hypothesis.only(is_geometric) == geometry);
    let shaded = nearest.map(|evaluation| {
        evaluation.hypothesis.only(|candidate| !candidate.is_one_of(&BOX_DEPENDENT))
    });
    let mut bases = vec![geometry];
    bases.extend(shaded);
    bases.dedup();

    let mut fits = Vec::new();
    for base in &bases {
        let without_depth_test =
            base.with_modification(Modification::InjectedBug(InjectedBug::NoDepthTest {
                is_backward: false,
            }));
        fits.push((
            base,
            [
                BoxFit::new(renderer, evaluator, base)?,
                BoxFit::new(renderer, evaluator, &without_depth_test)?,
            ],
        ));
    }
    let error = |fits: &[BoxFit; 2]| fits[0].error.min(fits[1].error);
    let best = fits.iter().min_by(|a, b| error(&a.1).total_cmp(&error(&b.1)));
    let Some((base, [with_depth_test, without_depth_test])) = best else { return Ok(Vec::new()) };
    renderer.boxes.layout = if without_depth_test.error < with_depth_test.error {
        without_depth_test
    } else {
        with_depth_test
    }
    .layout();

    let all = 1..(1 << FACES) - 1;
    let (faces, _) = nearest_face_set(renderer, low_res, base, all, Modification::BoxWinding)?;
    let mut candidates = vec![Candidate::new(Mistake::Winding, Modification::BoxWinding(faces))];
    if renderer.can_show_back_faces() {
        candidates.push(Candidate::new(
            Mistake::NoDepthTest,
            Modification::BoxOrder(without_depth_test.order),
        ));
    }
    let error = low_res.evaluate(renderer, base)?.error;
    let mut helpful = Vec::new();
    for candidate in candidates {
        if low_res.evaluate(renderer, &base.with_modification(candidate.modification))?.error
            < 0.9 * error
        {
            helpful.push(candidate);
        }
    }
    Ok(helpful)
}

/// The set of faces for which a modification comes nearest to the picture, and its error.
fn nearest_face_set(
    renderer: &mut HypothesisRenderer,
    evaluator: &Evaluator,
    base: &Hypothesis,
    sets: impl Iterator<Item = FaceSet>,
    modification: fn(FaceSet) -> Modification,
) -> Result<(FaceSet, f32)> {
    let mut nearest = (0, f32::INFINITY);
    for faces in sets {
        let error =
            evaluator.evaluate(renderer, &base.with_modification(modification(faces)))?.error;
        if error < nearest.1 {
            nearest = (faces, error);
        }
    }
    Ok(nearest)
}

/// Whether the back faces of the best match look just as whole front faces would with wrong
/// normals.
fn is_like_dark_faces(renderer: &mut HypothesisRenderer, search: &Search) -> Result<bool> {
    let Some(best_match) = best_evaluation(search) else { return Ok(false) };
    let base =
        best_match.hypothesis.only(|candidate| !candidate.modification.shows_some_back_faces());
    if base == best_match.hypothesis {
        return Ok(false);
    }
    let mut faces = 0;
    for face in 0..FACES {
        let sets = [faces, faces | 1 << face].into_iter();
        faces =
            nearest_face_set(renderer, &search.low_res, &base, sets, Modification::DarkFaces)?.0;
    }
    let dark = search
        .high_res
        .evaluate(renderer, &base.with_modification(Modification::DarkFaces(faces)))?;
    Ok(dark.fits && !search.high_res.prefers(best_match, &dark))
}
