//! The mistakes in a program's shaders that show in its picture.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use image::RgbaImage;

use super::chain::{chain, product};
use super::coordinates::PixelLookup;
use super::finding::Trial;
use super::investigation::Investigation;
use super::normals::points_inward;
use super::pictures::difference;
use super::projection::Perspective;
use super::roles::Roles;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, ParsedProgram};
use crate::capture::executor::Executor;
use crate::capture::frame::{Draw, Frame, Shader};
use crate::glsl::formulas::{
    CURE_UNIFORM, CuredCode, MODEL_UNIFORM, Suspect, VIEW_UNIFORM, analyse,
};
use crate::problem::Result;
use crate::text::tr;

/// The most programs that are experimented on.
const MAX_PROGRAMS: usize = 16;
/// A formula is a mistake only if it changes a channel by more than this. Less is a fair short cut.
const MIN_DIFFERENCE: u8 = 12;
/// And only if it changes this share of the picture.
const MIN_SHARE: f64 = 2e-4;
const UNNORMALIZED: &str = "unnormalized-vector";
/// On a fine mesh an interpolated normal is nearly of unit length, and many leave it so. That is a
/// mistake only if it changes this share of what the program draws.
const MIN_UNNORMALIZED: f64 = 0.015;

/// The draws of one program, with shaders in which a uniform switches each cure on.
struct Experiment {
    parsed: Rc<ParsedProgram>,
    /// The one that an earlier check has cured, which has to stay cured.
    pixel_lookup: Option<PixelLookup>,
    suspects: Vec<Suspect>,
    shaders: Arc<[Shader]>,
    /// The index of each draw, with its model and its view matrix.
    draws: Vec<(usize, [Vec<f64>; 2])>,
}

impl Experiment {
    /// The experiment on the draws of one program, if that has suspects.
    fn new(analyses: &mut Analyses, frame: &Frame, draws: &[&Draw]) -> Option<Self> {
        let parsed = analyses.program(draws.first()?);
        let all_roles = Vec::from_iter(draws.iter().map(|draw| Roles::of(analyses, frame, draw)));
        let matrices = draws.iter().zip(&all_roles).map(|(draw, roles)| {
            (draw.index, [roles.model, roles.view].map(|matrix| matrix.to_cols_array().to_vec()))
        });
        let mut matrices = Vec::from_iter(matrices);
        matrices.sort_by_key(|(index, _)| *index);
        // Of the draws with normals, the one whose matrices differ most from the identity tells the
        // spaces apart best.
        let roles = all_roles.iter().max_by_key(|roles| {
            let entries = roles.model.to_cols_array().into_iter().filter(|value| *value != 0.0);
            (roles.has_normal(), entries.count())
        })?;
        let mut suspects =
            analyse(&Vec::from_iter(&parsed.stages), &|name| roles.get(name)).suspects;
        // Normals that still point inward make up for the light.
        suspects.retain(|suspect| {
            !suspect.is_of_reversed_light()
                || !draws.iter().all(|draw| points_inward(analyses, draw))
        });
        let pixel_lookup = PixelLookup::find(&parsed, draws).filter(|_| draws[0].shaders.is_some());
        let shaders = (!suspects.is_empty())
            .then(|| cured_shaders(&parsed, pixel_lookup.as_ref(), &suspects))?;
        let links = analyses
            .executor
            .can_draw(&Draw { shaders: Some(shaders.clone()), ..draws[0].clone() });
        links.then_some(Self { parsed, pixel_lookup, suspects, shaders, draws: matrices })
    }

    fn prepare(
        shaders: &Arc<[Shader]>,
        matrices: &[Vec<f64>; 2],
        cures: &Range<usize>,
        draw: &mut Draw,
    ) {
        draw.shaders = Some(shaders.clone());
        let range = vec![cures.start as f64, cures.end as f64, 0.0];
        draw.added_uniforms = vec![
            (CURE_UNIFORM, range),
            (MODEL_UNIFORM, matrices[0].clone()),
            (VIEW_UNIFORM, matrices[1].clone()),
        ];
    }

    fn apply(&self, frame: &mut Frame, cures: &Range<usize>) {
        for draw in frame.draws_mut() {
            if let Ok(at) = self.draws.binary_search_by_key(&draw.index, |(index, _)| *index) {
                Self::prepare(&self.shaders, &self.draws[at].1, cures, draw);
            }
        }
    }

    fn picture(
        &self,
        executor: &mut Executor,
        frame: &Frame,
        cures: Range<usize>,
    ) -> Result<RgbaImage> {
        let mut frame = frame.clone();
        self.apply(&mut frame, &cures);
        executor.picture(&frame)
    }

    /// The share of a picture that the draws decide.
    fn covered_share(
        &self,
        executor: &mut Executor,
        frame: &Frame,
        picture: &RgbaImage,
    ) -> Result<f64> {
        let is_own =
            |draw: &Draw| self.draws.binary_search_by_key(&draw.index, |(index, _)| *index).is_ok();
        let without = executor.picture(&frame.without(is_own))?;
        Ok(difference(&without, picture, 0).map_or(0.0, |trial| trial.changed))
    }

    /// The first cure of a range that changes the picture alone. Most change nothing, so they are tried
    /// together first.
    fn first_effective(
        &self,
        executor: &mut Executor,
        frame: &Frame,
        before: &RgbaImage,
        cures: Range<usize>,
    ) -> Result<Option<(usize, Trial)>> {
        let after = self.picture(executor, frame, cures.clone())?;
        let trial =
            difference(before, &after, MIN_DIFFERENCE).filter(|trial| trial.changed >= MIN_SHARE);
        if trial.is_none() || cures.len() == 1 {
            return Ok(trial.map(|trial| (cures.start, trial)));
        }
        let middle = cures.start.midpoint(cures.end);
        match self.first_effective(executor, frame, before, cures.start..middle)? {
            None => self.first_effective(executor, frame, before, middle..cures.end),
            found => Ok(found),
        }
    }
}

pub fn check(investigation: &mut Investigation) -> Result<()> {
    investigation.each_draw(|analyses, _, draw| lit_in_clip_space(analyses, draw));
    let frame = investigation.frame.clone();
    // The cure for an order may swap the matrices' values, and with them their roles.
    let is_judged = |draw: &&Draw| {
        draw.refusals.is_empty()
            && draw.writes_color()
            && !investigation.concerns("matrix-order", draw)
    };
    let mut groups = frame.draws_by_program();
    groups.iter_mut().for_each(|draws| draws.retain(is_judged));
    let with_experiment =
        |draws: &'_ Vec<&Draw>| Experiment::new(&mut investigation.analyses, &frame, draws);
    let experiments = Vec::from_iter(groups.iter().take(MAX_PROGRAMS).map(with_experiment));
    // Most frames have no such mistake, and one picture with all cures shows that.
    let mut all_cured = frame.clone();
    for experiment in experiments.iter().flatten() {
        experiment.apply(&mut all_cured, &(0..experiment.suspects.len()));
    }
    if experiments.iter().all(Option::is_none)
        || investigation
            .effect_of(&all_cured, MIN_DIFFERENCE)?
            .is_none_or(|trial| trial.changed < MIN_SHARE)
    {
        return Ok(());
    }
    let mut tried =
        experiments.iter().zip(&groups).filter_map(|(own, draws)| Some((own.as_ref()?, draws)));
    tried
        .try_for_each(|(experiment, draws)| check_program(investigation, &frame, experiment, draws))
}

/// A lit surface whose position has been through the projection where it meets the normal.
fn lit_in_clip_space(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let parsed = analyses.program(draw);
    let (position, _) = parsed.usage.position.as_ref()?;
    let (normal, _) = analyses.normals(draw)?;
    parsed.usage.angles.iter().find(|(own, other)| {
        (&own.name, &own.factors) == (&position.name, &position.factors)
            && other.as_ref().is_some_and(|other| other.name == normal)
    })?;
    Perspective::of(product(&chain(analyses, draw)))?;
    let cause =
        tr!("The surface's position is in clip space, after the projection, where it is lit.");
    let advice =
        tr!("Bring the positions, the normal and the light into one space before they meet.");
    Some(Suspicion::new("mixed-spaces", cause, advice).keyed("").concerning([draw]).certain())
}

fn check_program(
    investigation: &mut Investigation,
    frame: &Frame,
    experiment: &Experiment,
    draws: &[&Draw],
) -> Result<()> {
    let (executor, suspects) = (&mut *investigation.analyses.executor, &experiment.suspects);
    let before = experiment.picture(executor, frame, 0..0)?;
    let mut mistakes = Vec::<(Suspect, Trial)>::new();
    let mut next = 0;
    while next < suspects.len()
        && let Some((found, trial)) =
            experiment.first_effective(executor, frame, &before, next..suspects.len())?
    {
        mistakes.push((suspects[found].clone(), trial));
        next = found + 1;
    }
    if mistakes.iter().any(|(mistake, _)| mistake.code() == UNNORMALIZED) {
        let covered = experiment.covered_share(executor, frame, &before)?;
        mistakes.retain(|(mistake, trial)| {
            mistake.code() != UNNORMALIZED || trial.changed >= MIN_UNNORMALIZED * covered
        });
    }
    // The cures of one cause go together, and each cause's cure includes those before it.
    let mut suspects = Vec::new();
    let mut causes = Vec::new();
    while let Some((first, trial)) = mistakes.first().cloned() {
        suspects.extend(
            mistakes
                .extract_if(.., |(other, _)| first.shares_cause_with(other))
                .map(|(other, _)| other.with_advised_cure()),
        );
        causes.push((first, trial, 0..suspects.len()));
    }
    let shaders = cured_shaders(&experiment.parsed, experiment.pixel_lookup.as_ref(), &suspects);
    for (mistake, trial, cures) in causes {
        let cured = |suspicion: Suspicion, draw: &&Draw| {
            let at = experiment.draws.partition_point(|(index, _)| *index < draw.index);
            let (shaders, matrices, cures) =
                (shaders.clone(), experiment.draws[at].1.clone(), cures.clone());
            suspicion
                .cured(draw, move |draw| Experiment::prepare(&shaders, &matrices, &cures, draw))
        };
        investigation.suspect([draws.iter().fold(suspicion(&mistake, trial), cured)]);
    }
    Ok(())
}

fn cured_shaders(
    parsed: &ParsedProgram,
    pixel_lookup: Option<&PixelLookup>,
    suspects: &[Suspect],
) -> Arc<[Shader]> {
    parsed.instrumented(|code| {
        let CuredCode { prelude, mut edits } = CuredCode::new(code.stage, suspects);
        pixel_lookup.inspect(|lookup| lookup.cure(code.stage, &mut edits));
        (prelude, edits)
    })
}

fn suspicion(mistake: &Suspect, trial: Trial) -> Suspicion {
    let (cause, advice) = mistake.explanation();
    let mut suspicion =
        Suspicion::new(mistake.code(), cause, advice).in_line(mistake.stage, mistake.location.line);
    suspicion.trial = Some(trial);
    suspicion.editing_shaders()
}
