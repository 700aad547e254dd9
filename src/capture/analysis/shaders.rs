//! A program's shaders as syntax trees.

use std::sync::Arc;

use crate::capture::frame::{Program, Shader};
use crate::gl::raw::Profile;
use crate::glsl::usage::Usage;
use crate::glsl::{Code, Edits, ShaderStage};
use crate::text::tr;

/// The header that makes translated code one of OpenGL ES.
const EMBEDDED_HEADER: &str = "#version 310 es\nprecision highp float; precision highp int;";

/// The stages that our parser has taken, and what they do with their inputs.
#[derive(Default)]
pub struct ParsedProgram {
    /// The stages in the pipeline's order. There are none if one of them failed.
    pub stages: Vec<Code>,
    pub usage: Usage,
    is_embedded: bool,
}

fn shader_kind(stage: ShaderStage) -> u32 {
    match stage {
        ShaderStage::Vertex => glow::VERTEX_SHADER,
        ShaderStage::Geometry => glow::GEOMETRY_SHADER,
        ShaderStage::Fragment => glow::FRAGMENT_SHADER,
    }
}

impl ParsedProgram {
    pub fn new(program: &Program, profile: Profile) -> Self {
        let is_embedded = profile == Profile::Embedded;
        let parse = |shader: &Shader| {
            let stage = shader.stage()?;
            let read = if is_embedded { Code::of_embedded_text } else { Code::of_text };
            read(Self::stage_name(stage), stage, &shader.text)
                .ok()
                .filter(|code| code.tree.is_complete)
        };
        let mut stages = Vec::from_iter(program.shaders.iter().filter_map(parse));
        stages.sort_by_key(|code| code.stage);
        let is_whole = stages.len() == program.shaders.len();
        // The vertex shader alone still tells the matrices and the position.
        let followed = stages.iter().filter(|code| {
            is_whole || program.has_two_stages() && code.stage == ShaderStage::Vertex
        });
        let usage = Usage::of(&Vec::from_iter(followed));
        Self { usage, stages: if is_whole { stages } else { Vec::new() }, is_embedded }
    }

    /// What messages call a shader, which has no file name in a trace.
    pub fn stage_name(stage: ShaderStage) -> String {
        match stage {
            ShaderStage::Vertex => tr!("vertex shader"),
            ShaderStage::Geometry => tr!("geometry shader"),
            ShaderStage::Fragment => tr!("fragment shader"),
        }
    }

    pub fn code(&self, stage: ShaderStage) -> Option<&Code> {
        self.stages.iter().find(|code| code.stage == stage)
    }

    /// Whether any stage has a word.
    pub fn mentions(&self, word: &str) -> bool {
        self.stages.iter().any(|code| code.mentions(word) > 0)
    }

    /// The shaders with a prelude and edits for each stage.
    pub fn instrumented(
        &self,
        mut instrument: impl FnMut(&Code) -> (String, Edits),
    ) -> Arc<[Shader]> {
        let shader = |code: &Code| {
            let (prelude, edits) = instrument(code);
            let text = code.assemble(&prelude, edits);
            let body = text.split_once('\n').map_or("", |(_, body)| body);
            let text = if self.is_embedded { format!("{EMBEDDED_HEADER}\n{body}") } else { text };
            Shader { kind: shader_kind(code.stage), text: text.into() }
        };
        self.stages.iter().map(shader).collect()
    }
}
