//! What can be asked about a captured frame, and the answers.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::diagnosis::{Finding, diagnose};
use super::frame::Frame;
use super::inspection::{
    DrawState, Lens, ShaderEdits, ShaderError, ShaderListing, Stage, StageOutline, Subject,
    VertexTable, find_draw, screen_of,
};
use super::mesh_file;
use super::probe::{Probe, StageRun};
use super::recorder::Ending;
use super::replay::Replay;
use super::summary::Summary;
use super::survey::Survey;
use crate::explain::Line;
use crate::problem::Result;
use crate::trace::Trace;

/// A question for the worker. Where a `draw` may be given, the frame ends with that draw.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Summary,
    Check,
    /// The picture with the cures of the findings.
    Cured,
    Picture {
        draw: Option<usize>,
    },
    /// The explanation of a pixel that is counted from the top left.
    Probe {
        draw: Option<usize>,
        pixel: [i64; 2],
    },
    /// The meshes of one draw or of all, as an OBJ file.
    Meshes {
        draw: Option<usize>,
    },
    Shaders,
    /// Puts these texts in place of the shaders with these indices, for all later requests.
    Edit(Vec<(usize, String)>),
    DrawState {
        draw: usize,
    },
    Vertices {
        draw: usize,
        page: usize,
    },
    Outline(Subject),
    Outside {
        subject: Subject,
        lens: Box<Lens>,
        highlighted: Option<usize>,
    },
}

/// The worker's answer to a [`Request`].
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Summary(Summary),
    Findings(Vec<Finding>),
    Picture(#[serde(with = "pixels")] Arc<RgbaImage>),
    Probe(ProbedPixel),
    Meshes(String),
    Shaders(ShaderListing),
    Edited(Vec<ShaderError>),
    DrawState(DrawState),
    Vertices(VertexTable),
    Outline(Box<StageOutline>),
}

/// The explanation of a pixel.
#[derive(Serialize, Deserialize)]
pub struct ProbedPixel {
    pub lines: Vec<Line>,
    pub json: serde_json::Value,
    /// The draw that wrote the pixel last, and the runs of its shaders.
    pub writer: Option<(usize, Vec<StageRun>)>,
}

/// Writes a picture as its size and one string of bytes.
mod pixels {
    use bytes::Bytes;
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(picture: &RgbaImage, out: S) -> Result<S::Ok, S::Error> {
        (picture.dimensions(), Bytes::copy_from_slice(picture)).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Arc<RgbaImage>, D::Error> {
        let ((width, height), bytes) = <((u32, u32), Bytes)>::deserialize(input)?;
        RgbaImage::from_raw(width, height, bytes.into())
            .map(Arc::new)
            .ok_or(D::Error::custom("too few pixels"))
    }
}

/// An open trace, with one frame replayed.
pub struct Session {
    summary: Summary,
    replay: Replay,
    edits: Option<ShaderEdits>,
    /// The findings and the frame with their cures, once they have been asked for.
    diagnosis: Option<(Vec<Finding>, Frame)>,
    stage: Option<(Subject, Stage)>,
}

impl Session {
    /// Replays the frame with this number from 1, or else the last. `ending` is how a program that
    /// has just been recorded came to an end.
    pub fn open(path: &Path, number: Option<usize>, ending: Option<Ending>) -> Result<Self> {
        let (trace, survey) = Survey::of_file(path, ending)?;
        Self::of(&trace, &survey, survey.choose(number)?)
    }

    pub fn of(trace: &Trace, survey: &Survey, index: usize) -> Result<Self> {
        let replay = Replay::new(trace, survey, index)?;
        let summary = Summary::new(trace, survey, index, &replay);
        Ok(Self { summary, replay, edits: None, diagnosis: None, stage: None })
    }

    pub fn answer(&mut self, request: &Request) -> Result<Answer> {
        let answer = match *request {
            Request::Summary => Answer::Summary(self.summary.clone()),
            Request::Check => Answer::Findings(self.diagnosis()?.0.clone()),
            Request::Cured => {
                let cured = self.diagnosis()?.1.clone();
                Answer::Picture(self.replay.picture_of(&cured)?.into())
            }
            Request::Picture { draw } => Answer::Picture(self.frame_until(draw)?.1.into()),
            Request::Probe { draw, pixel } => {
                let (frame, picture) = self.frame_until(draw)?;
                let Replay { executor, history, .. } = &mut self.replay;
                let probe = Probe::new(executor, &frame, history, &picture, pixel)?;
                Answer::Probe(ProbedPixel {
                    lines: probe.lines(),
                    json: probe.json(),
                    writer: probe.into_runs(),
                })
            }
            Request::Meshes { draw } => Answer::Meshes(mesh_file::obj(&mut self.replay, draw)?),
            Request::Shaders => Answer::Shaders(
                self.edits
                    .get_or_insert_with(|| ShaderEdits::new(&self.replay))
                    .listing(&self.replay.executor),
            ),
            Request::Edit(ref texts) => {
                (self.diagnosis, self.stage) = (None, None);
                let edits = self.edits.get_or_insert_with(|| ShaderEdits::new(&self.replay));
                Answer::Edited(edits.apply(&mut self.replay, texts)?)
            }
            Request::DrawState { draw } => {
                Answer::DrawState(DrawState::new(&mut self.replay, draw)?)
            }
            Request::Vertices { draw, page } => {
                Answer::Vertices(VertexTable::new(&mut self.replay, draw, page)?)
            }
            Request::Outline(subject) => {
                Answer::Outline(self.stage(subject)?.0.outline.clone().into())
            }
            Request::Outside { subject, ref lens, highlighted } => {
                let (stage, replay) = self.stage(subject)?;
                Answer::Picture(
                    stage
                        .picture(&mut replay.executor, replay.frame.profile, lens, highlighted)
                        .into(),
                )
            }
        };
        self.replay.executor.free_unused();
        Ok(answer)
    }

    fn diagnosis(&mut self) -> Result<&(Vec<Finding>, Frame)> {
        let diagnosis = self.diagnosis.take().map_or_else(|| diagnose(&mut self.replay), Ok)?;
        Ok(self.diagnosis.insert(diagnosis))
    }

    /// The frame up to a draw or else whole, and its picture.
    fn frame_until(&mut self, draw: Option<usize>) -> Result<(Frame, RgbaImage)> {
        let Replay { frame, picture, executor, .. } = &mut self.replay;
        let Some(index) = draw else { return Ok((frame.clone(), picture.clone())) };
        let part = frame.until(find_draw(frame, index)?);
        screen_of(executor, &part).map(|picture| (part, picture))
    }

    fn stage(&mut self, subject: Subject) -> Result<(&Stage, &mut Replay)> {
        let Replay { frame, executor, .. } = &mut self.replay;
        let kept = self.stage.take().filter(|(known, _)| *known == subject).map(|(_, stage)| stage);
        let stage = kept.map_or_else(|| Stage::new(executor, frame, subject), Ok)?;
        Ok((&self.stage.insert((subject, stage)).1, &mut self.replay))
    }
}
