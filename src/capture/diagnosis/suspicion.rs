//! A possible mistake, with the edit that would cure it.

use std::collections::BTreeSet;

use super::finding::{Finding, Trial};
use crate::capture::analysis::ParsedProgram;
use crate::capture::frame::{Draw, Frame, History, Origin};
use crate::glsl::ShaderStage;
use crate::text::tr;

type DrawCure = Box<dyn Fn(&mut Draw)>;
type FrameCure = Box<dyn Fn(&mut Frame)>;

/// A mistake that an experiment has yet to confirm.
pub struct Suspicion {
    pub code: &'static str,
    pub cause: String,
    pub advice: String,
    pub origin: Option<Origin>,
    pub shader: Option<(ShaderStage, Option<usize>)>,
    /// The draws that it concerns, each with its own cure if there is one.
    pub draws: Vec<(usize, Option<DrawCure>)>,
    /// What tells this cause from others with its code. By default that is the place of the call.
    pub key: Option<String>,
    /// Whether it is a mistake even if no cure changes the picture.
    pub is_certain: bool,
    /// Whether its cure makes up a value that cannot be known.
    pub has_stand_in: bool,
    /// Whether its cure replaces the shaders, with a text that has the edits of earlier cures in it.
    pub edits_shaders: bool,
    /// What its cure does, once an experiment has shown that.
    pub trial: Option<Trial>,
    frame_cure: Option<FrameCure>,
}

impl Suspicion {
    pub fn new(code: &'static str, cause: String, advice: String) -> Self {
        Self {
            code,
            cause,
            advice,
            origin: None,
            shader: None,
            draws: Vec::new(),
            key: None,
            is_certain: false,
            has_stand_in: false,
            edits_shaders: false,
            trial: None,
            frame_cure: None,
        }
    }

    pub fn at<'a>(self, origin: impl Into<Option<&'a Origin>>) -> Self {
        Self { origin: origin.into().cloned().or(self.origin), ..self }
    }

    /// Names the line of a shader that the cause is in.
    pub fn in_line(self, stage: ShaderStage, line: usize) -> Self {
        let cause = tr!(
            "In line {line} of the {shader}: {cause}",
            line = line,
            shader = ParsedProgram::stage_name(stage),
            cause = self.cause
        );
        Self { cause, shader: Some((stage, Some(line))), ..self }
    }

    pub fn keyed(self, key: impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..self }
    }

    pub fn certain(self) -> Self {
        Self { is_certain: true, ..self }
    }

    pub fn with_stand_in(self) -> Self {
        Self { has_stand_in: true, ..self }
    }

    pub fn editing_shaders(self) -> Self {
        Self { edits_shaders: true, ..self }
    }

    /// Names draws that it concerns, and that get no cure of their own.
    pub fn concerning<'a>(mut self, draws: impl IntoIterator<Item = &'a Draw>) -> Self {
        for draw in draws {
            self.origin.get_or_insert(draw.origin.clone());
            self.draws.push((draw.index, None));
        }
        self
    }

    /// Names a draw that it concerns, with the cure for that draw.
    pub fn cured(mut self, draw: &Draw, cure: impl Fn(&mut Draw) + 'static) -> Self {
        self.origin.get_or_insert(draw.origin.clone());
        self.draws.push((draw.index, Some(Box::new(cure))));
        self
    }

    /// Names draws that it concerns, with one cure for each of them.
    pub fn all_cured(self, draws: &[&Draw], cure: impl Fn(&mut Draw) + Clone + 'static) -> Self {
        draws.iter().fold(self, |suspicion, draw| suspicion.cured(draw, cure.clone()))
    }

    pub fn frame_cured(self, cure: impl Fn(&mut Frame) + 'static) -> Self {
        Self { frame_cure: Some(Box::new(cure)), ..self }
    }

    pub fn has_cure(&self) -> bool {
        self.frame_cure.is_some() || self.draws.iter().any(|(_, cure)| cure.is_some())
    }

    /// Whether it is certain, or its cure has changed the picture.
    pub fn stands(&self) -> bool {
        self.is_certain || self.trial.is_some()
    }

    fn draw_indices(&self) -> BTreeSet<usize> {
        self.draws.iter().map(|(index, _)| *index).collect()
    }

    /// Whether two runs of a check have raised the same suspicion.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.code, &self.cause) == (other.code, &other.cause)
            && self.draw_indices() == other.draw_indices()
    }

    pub fn finding(&self, history: &History) -> Finding {
        Finding {
            code: self.code.into(),
            cause: self.cause.clone(),
            advice: self.advice.clone(),
            draws: self.draw_indices().into_iter().collect(),
            source: self.origin.as_ref().and_then(|origin| history.source_of(origin)),
            shader: self.shader.map(|(stage, line)| (stage.word().into(), line)),
            trial: self.trial,
            has_stand_in: self.has_stand_in,
        }
    }

    /// Some suspicions in their order, with those of one cause joined into the first of them.
    pub fn joined(suspicions: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined = Vec::<Self>::new();
        for suspicion in suspicions {
            match joined.iter_mut().find(|known| known.shares_cause_with(&suspicion)) {
                Some(known) => known.draws.extend(suspicion.draws),
                None => joined.push(suspicion),
            }
        }
        joined
    }

    fn shares_cause_with(&self, other: &Self) -> bool {
        let is_same_site = || {
            self.origin.as_ref().zip(other.origin.as_ref()).is_some_and(|(a, b)| a.is_same_site(b))
        };
        self.code == other.code && self.key == other.key && (self.key.is_some() || is_same_site())
    }

    pub fn apply(&self, frame: &mut Frame) {
        self.frame_cure.iter().for_each(|cure| cure(frame));
        let mut own = Vec::from_iter(frame.draws_mut().filter(|draw| draw.index > 0));
        own.sort_by_key(|draw| draw.index);
        for (index, cure) in &self.draws {
            if let Some((draw, cure)) = own.get_mut(index.wrapping_sub(1)).zip(cure.as_ref()) {
                cure(draw);
            }
        }
    }
}
