//! The suspicions about a frame, and the experiments that judge them.

use std::collections::BTreeSet;
use std::rc::Rc;

use image::RgbaImage;

use super::finding::{Finding, Trial};
use super::pictures::{Change, TOLERANCE, difference};
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Draw, Frame, History, Refusal};
use crate::capture::replay::Replay;
use crate::problem::Result;

/// A finding whose cure changes less of the picture than this is not what the user has noticed, and comes last.
const MIN_LEADING: f64 = 1e-4;
/// The most suspicions of one frame, since each takes an experiment.
const MAX_SUSPICIONS: usize = 24;

/// The state of a diagnosis.
pub struct Investigation<'a> {
    /// The frame with the cures of all suspicions so far.
    pub frame: Frame,
    pub history: &'a History,
    pub analyses: Analyses<'a>,
    /// The frame without any cure.
    original: &'a Frame,
    /// The draws that are left out of all checks and experiments.
    left_out: BTreeSet<usize>,
    /// What the program's own calls have drawn, if `original` draws the same.
    recorded: Option<&'a RgbaImage>,
    /// The picture of `frame`, once it has been drawn.
    picture: Option<Rc<RgbaImage>>,
    suspicions: Vec<Suspicion>,
    /// The suspicions that an earlier run of the checks has disproved.
    dismissed: Vec<Suspicion>,
}

fn refuse(frame: &mut Frame, indices: &BTreeSet<usize>) {
    let named = frame.draws_mut().filter(|draw| indices.contains(&draw.index));
    named.for_each(|draw| draw.refusals.push(Refusal::Garbage));
}

impl<'a> Investigation<'a> {
    pub fn new(replay: &'a mut Replay) -> Self {
        let Replay { frame, history, executor, picture } = replay;
        let analyses = Analyses::new(executor, frame.profile);
        Self {
            frame: frame.clone(),
            history,
            analyses,
            original: frame,
            left_out: BTreeSet::new(),
            recorded: Some(&*picture).filter(|_| !history.has_bitmaps),
            picture: None,
            suspicions: Vec::new(),
            dismissed: Vec::new(),
        }
    }

    /// Adds suspicions, joins those with one cause, and applies their cures.
    pub fn suspect(&mut self, suspicions: impl IntoIterator<Item = Suspicion>) {
        let mut new = Suspicion::joined(suspicions);
        new.retain(|own| !self.dismissed.iter().any(|dismissed| dismissed.is_same(own)));
        for suspicion in new.into_iter().take(MAX_SUSPICIONS - self.suspicions.len()) {
            suspicion.apply(&mut self.frame);
            self.picture.take_if(|_| suspicion.has_cure());
            self.suspicions.push(suspicion);
        }
    }

    /// Tries a suspicion's cure, and adds it if the picture changes in a way that `is_telling`.
    pub fn suspect_if(
        &mut self,
        mut suspicion: Suspicion,
        tolerance: u8,
        is_telling: impl Fn(&Trial) -> bool,
    ) -> Result<()> {
        suspicion.trial = self.effect_of(&self.cured_by(&suspicion), tolerance)?.filter(is_telling);
        self.suspect(suspicion.trial.is_some().then_some(suspicion));
        Ok(())
    }

    /// Adds suspicions whose causes are certain and have no cure that we can apply. Their draws have edits in
    /// place of cures, which have to change the picture, to show that the cause counts.
    pub fn suspect_if_shown(&mut self, suspicions: Vec<Suspicion>) -> Result<()> {
        for mut suspicion in Suspicion::joined(suspicions).into_iter().take(MAX_SUSPICIONS) {
            if self.effect_of(&self.cured_by(&suspicion), TOLERANCE)?.is_some() {
                suspicion.draws.iter_mut().for_each(|(_, edit)| *edit = None);
                self.suspect([suspicion.certain()]);
            }
        }
        Ok(())
    }

    /// Takes draws out of all later checks and experiments.
    pub fn leave_out_draws_of(&mut self, suspicion: &Suspicion) {
        self.left_out.extend(suspicion.draws.iter().map(|(index, _)| *index));
        refuse(&mut self.frame, &self.left_out);
        (self.picture, self.recorded) = (None, None);
    }

    /// Runs a check on each of the program's own draws that the driver has taken.
    pub fn each_draw<I: IntoIterator<Item = Suspicion>>(
        &mut self,
        mut check: impl FnMut(&mut Analyses, &Frame, &Draw) -> I,
    ) {
        let draws = self.frame.own_draws().filter(|draw| draw.refusals.is_empty());
        let suspicions =
            Vec::from_iter(draws.flat_map(|draw| check(&mut self.analyses, &self.frame, draw)));
        self.suspect(suspicions);
    }

    /// Runs a check on the draws into each framebuffer, of those that the driver has taken and that no
    /// mistake without a cure has spoilt.
    pub fn each_pass(
        &mut self,
        mut check: impl FnMut(&mut Analyses, &Frame, &[&Draw]) -> Option<Suspicion>,
    ) {
        let uncured = self
            .suspicions
            .iter()
            .flat_map(|suspicion| suspicion.draws.iter().filter(|_| !suspicion.has_cure()));
        let spoilt = BTreeSet::from_iter(uncured.map(|(index, _)| *index));
        let mut passes = self.frame.passes();
        passes.iter_mut().for_each(|pass| {
            pass.retain(|draw| draw.refusals.is_empty() && !spoilt.contains(&draw.index))
        });
        let judged = passes.iter().filter(|pass| !pass.is_empty());
        let suspicions =
            Vec::from_iter(judged.filter_map(|pass| check(&mut self.analyses, &self.frame, pass)));
        self.suspect(suspicions);
    }

    /// Runs a check on the draws of each program, of those that the driver has taken.
    pub fn each_program(
        &mut self,
        mut check: impl FnMut(&mut Analyses, &[&Draw]) -> Option<Suspicion>,
    ) {
        let mut groups = self.frame.draws_by_program();
        groups.iter_mut().for_each(|draws| draws.retain(|draw| draw.refusals.is_empty()));
        let judged = groups.iter().filter(|draws| !draws.is_empty());
        let suspicions =
            Vec::from_iter(judged.filter_map(|draws| check(&mut self.analyses, draws)));
        self.suspect(suspicions);
    }

    /// The frame with the cures so far, and that of one more suspicion.
    pub fn cured_by(&self, suspicion: &Suspicion) -> Frame {
        let mut frame = self.frame.clone();
        suspicion.apply(&mut frame);
        frame
    }

    /// The picture with the cures so far.
    pub fn picture(&mut self) -> Result<Rc<RgbaImage>> {
        let draw = || self.analyses.executor.picture(&self.frame).map(Rc::new);
        let picture = self.picture.take().map_or_else(draw, Ok)?;
        Ok(self.picture.insert(picture).clone())
    }

    /// The picture with the cures so far, and with that of one more suspicion.
    pub fn change_by(&mut self, suspicion: &Suspicion) -> Result<Change> {
        let (before, cured) = (self.picture()?, self.cured_by(suspicion));
        Ok(Change { before, after: self.analyses.executor.picture(&cured)? })
    }

    /// How the picture of an edited frame differs from the one with the cures so far. Before any cure,
    /// that is the program's own, which saves drawing it.
    pub fn effect_of(&mut self, edited: &Frame, tolerance: u8) -> Result<Option<Trial>> {
        let after = self.analyses.executor.picture(edited)?;
        Ok(match self.recorded.filter(|_| !self.suspicions.iter().any(Suspicion::has_cure)) {
            Some(recorded) => difference(recorded, &after, tolerance),
            None => difference(&*self.picture()?, &after, tolerance),
        })
    }

    pub fn has_suspicions(&self) -> bool {
        !self.suspicions.is_empty()
    }

    pub fn has_stand_in(&self) -> bool {
        self.suspicions.iter().any(|suspicion| suspicion.has_stand_in)
    }

    pub fn has_suspected(&self, code: &str) -> bool {
        self.suspicions.iter().any(|suspicion| suspicion.code == code)
    }

    /// Whether a suspicion with this code concerns a draw.
    pub fn concerns(&self, code: &str, draw: &Draw) -> bool {
        let mut concerned = self
            .suspicions
            .iter()
            .filter(|suspicion| suspicion.code == code)
            .flat_map(|suspicion| &suspicion.draws);
        concerned.any(|(index, _)| *index == draw.index)
    }

    fn frame_with(&self, is_applied: &[bool]) -> Frame {
        let mut frame = self.original.clone();
        refuse(&mut frame, &self.left_out);
        let applied = self.suspicions.iter().zip(is_applied).filter(|(_, is_applied)| **is_applied);
        applied.for_each(|(suspicion, _)| suspicion.apply(&mut frame));
        frame
    }

    /// What one of the applied cures does to the picture.
    fn effect_of_cure(&mut self, index: usize, is_applied: &[bool]) -> Result<Option<Trial>> {
        // A later edit of the shaders would bring this one back with it.
        let is_masking = |other: usize| {
            other > index && [index, other].iter().all(|at| self.suspicions[*at].edits_shaders)
        };
        let mut kept =
            Vec::from_iter((0..is_applied.len()).map(|at| is_applied[at] && !is_masking(at)));
        let with = match kept == is_applied {
            true => self.picture()?,
            false => self.analyses.executor.picture(&self.frame_with(&kept))?.into(),
        };
        kept[index] = false;
        let without = self.analyses.executor.picture(&self.frame_with(&kept))?;
        Ok(difference(&without, &with, TOLERANCE))
    }

    /// Leaves out each untried cure in turn, from the last, and notes what that does to the picture.
    /// Returns which cures are needed.
    fn try_cures(&mut self) -> Result<Vec<bool>> {
        let mut is_applied = Vec::from_iter(self.suspicions.iter().map(Suspicion::has_cure));
        for index in (0..is_applied.len()).rev() {
            if is_applied[index] && self.suspicions[index].trial.is_none() {
                self.suspicions[index].trial = self.effect_of_cure(index, &is_applied)?;
                is_applied[index] = self.suspicions[index].trial.is_some();
            }
        }
        Ok(is_applied)
    }

    /// Whether the later checks were misled by a cure that is not needed: they found something with it
    /// in place, or were left out because of its stand-in.
    fn was_misled(&self) -> bool {
        self.suspicions.iter().enumerate().any(|(index, own)| {
            let is_followed = || self.suspicions[index..].iter().any(Suspicion::stands);
            own.has_cure() && !own.stands() && (own.has_stand_in || is_followed())
        })
    }

    /// Runs the checks. Returns the findings, and the frame with their cures.
    pub fn run(mut self, checks: fn(&mut Self) -> Result<()>) -> Result<(Vec<Finding>, Frame)> {
        checks(&mut self)?;
        let mut is_applied = self.try_cures()?;
        if self.was_misled() {
            let disproved = self.suspicions.drain(..).filter(|own| own.has_cure() && !own.stands());
            self.dismissed = disproved.collect();
            (self.frame, self.picture) = (self.original.clone(), None);
            refuse(&mut self.frame, &self.left_out);
            checks(&mut self)?;
            is_applied = self.try_cures()?;
        }
        let standing = self.suspicions.iter().filter(|suspicion| suspicion.stands());
        let mut findings = Vec::from_iter(standing.map(|own| own.finding(self.history)));
        findings
            .sort_by_key(|finding| finding.trial.is_some_and(|trial| trial.changed < MIN_LEADING));
        Ok((findings, self.frame_with(&is_applied)))
    }
}
