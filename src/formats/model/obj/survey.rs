//! The first pass over an OBJ file, which reads no numbers.

use std::collections::HashMap;

use super::polypaint::PolypaintLine;
use super::statement::{Keyword, Statement};
use crate::formats::model::mtl::Label;
use crate::formats::model::words::{at_line, unexpected};
use crate::formats::model::{MAX_TRIANGLES, ModelReader};
use crate::mesh::{Topology, Welder};
use crate::problem::Result;
use crate::text::tr;

const CHUNK_BYTES: usize = 1 << 19;

/// A run of whole statements that can be parsed in parallel with the others.
#[derive(Clone, Copy, Default)]
pub struct Chunk<'a> {
    pub text: &'a [u8],
    /// How many positions, UVs and normals come before the chunk.
    pub counts: [usize; 3],
    /// The index of the chunk's first state in [`Survey::states`]. Each statement that changes the
    /// state leads to the next.
    pub state: u32,
    pub has_vertices: bool,
    pub has_elements: bool,
}

/// The material label and the smoothing group that apply to the elements that follow.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub label: u32,
    pub smoothing: u32,
}

/// What the first pass finds in an OBJ file: its chunks, states, materials and libraries.
#[derive(Default)]
pub struct Survey<'a> {
    pub chunks: Vec<Chunk<'a>>,
    pub states: Vec<State>,
    pub labels: Vec<Label<'a>>,
    pub libraries: Vec<&'a [u8]>,
    pub polypaint: Vec<PolypaintLine<'a>>,
    pub has_smoothing: bool,
}

impl<'a> Survey<'a> {
    pub fn of(text: &'a [u8], reader: &mut ModelReader) -> Result<Self> {
        let mut survey = Self { states: vec![State::default()], ..Self::default() };
        let mut chunk = Chunk { text, ..Chunk::default() };
        let mut rest = text;
        let mut counts = [0; 3];
        let mut label = Label::Group(b"");
        let mut labels = Welder::with_capacity(0);
        let mut smoothing_groups = HashMap::new();
        let mut is_labelled = false;
        let mut triangles = 0;
        // A corner takes two bytes at least, so a shorter file cannot pass the limit.
        let may_be_too_large = text.len() as u64 > 2 * MAX_TRIANGLES;
        while let Some(statement) = Statement::take(&mut rest) {
            let name = || statement.rest.name();
            let last = survey.states.len() - 1;
            let mut state = survey.states[last];
            match statement.keyword {
                Keyword::Position => {
                    counts[0] += 1;
                    chunk.has_vertices = true;
                }
                Keyword::Uv => {
                    counts[1] += 1;
                    chunk.has_vertices = true;
                }
                Keyword::Normal => {
                    counts[2] += 1;
                    chunk.has_vertices = true;
                }
                Keyword::Element(topology) => {
                    if !std::mem::replace(&mut is_labelled, true) {
                        survey.states[last].label =
                            labels.number(label, || survey.labels.push(label));
                    }
                    chunk.has_elements = true;
                    if may_be_too_large {
                        triangles += (statement.arguments().count() + 1)
                            .saturating_sub(Topology::corners(topology))
                            as u64;
                    }
                }
                Keyword::Material if name().is_empty() || name() == b"(null)" => {
                    (label, is_labelled) = (Label::Group(b""), false)
                }
                Keyword::Material => (label, is_labelled) = (Label::Material(name()), false),
                Keyword::Group if matches!(label, Label::Group(_)) => {
                    (label, is_labelled) = (Label::Group(name()), false)
                }
                Keyword::Group => {}
                Keyword::Smoothing => {
                    let word = statement.arguments().next().unwrap_or(b"0");
                    let next = smoothing_groups.len() as u32 + 1;
                    let is_off = word == b"0" || word.eq_ignore_ascii_case(b"off");
                    state.smoothing =
                        if is_off { 0 } else { *smoothing_groups.entry(word).or_insert(next) };
                    survey.has_smoothing = true;
                }
                Keyword::Library => survey.libraries.push(name()),
                Keyword::Other if statement.word == b"#MRGB" => {
                    survey.polypaint.push(PolypaintLine {
                        positions_before: counts[0],
                        words: statement.rest.clone(),
                    })
                }
                Keyword::Other => note_other_statement(statement.word, reader)
                    .map_err(|problem| at_line(problem, text, statement.word))?,
            }
            if statement.keyword.changes_state() {
                survey.states.push(state);
            }
            if chunk.text.len() - rest.len() >= CHUNK_BYTES {
                survey
                    .chunks
                    .push(Chunk { text: &chunk.text[..chunk.text.len() - rest.len()], ..chunk });
                chunk = Chunk {
                    text: rest,
                    counts,
                    state: survey.states.len() as u32 - 1,
                    ..Chunk::default()
                };
                reader.task.check()?;
            }
        }
        reader.reserve_mesh(counts[0] as u64, triangles)?;
        survey.chunks.push(chunk);
        if survey.labels.is_empty() {
            survey.labels.push(Label::Group(b""));
        }
        Ok(survey)
    }
}

fn note_other_statement(word: &[u8], reader: &mut ModelReader) -> Result<()> {
    match word {
        [b'#' | b'$' | b';', ..] | [b'/', b'/', ..] => {}
        b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"curv" | b"curv2" | b"surf" | b"parm"
        | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" => {
            reader.notes.leave_out(tr!("free-form curves and surfaces"));
        }
        // A number here goes on from a free-form statement.
        [b'0'..=b'9' | b'-' | b'.', ..] => {
            reader.notes.leave_out(tr!("lines that start with a number"))
        }
        // Were this a vertex that lost its space, every later index would be off by one.
        [b'v', b'0'..=b'9' | b'-' | b'.' | 0x80.., ..] => return Err(unexpected(word)),
        _ => reader.notes.leave_out_word(word),
    }
    Ok(())
}
