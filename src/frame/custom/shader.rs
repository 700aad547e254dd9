//! A user's shaders once the driver has taken them, with what feeds each of their inputs.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::formats::shader::{self as files, Pair};
use crate::frame::TextureSlot;
use crate::frame::asset_cache::Asset;
use crate::gl::{Gl, Program, Refusal};
use crate::problem::{Problem, Result};
use crate::shader::*;
use crate::text::tr;

/// For `custom.frag`. The numbers matter only to a program that draws.
const PROBING: &str = "#define @NOTES\n#define @IDENTITY 0.0\n#define @SURVEY 1.0\n#define @WRITTEN 2.0\n#define @FIRST_INPUT 3.0";

pub enum Compiled {
    Good(Box<Shader>),
    /// The files have never been right.
    Bad(Problem),
}

pub struct Shader {
    pub fragment: ShaderSource,
    pub vertex: ShaderSource,
    /// The user's own, which may put a vertex anywhere.
    pub has_own_vertex: bool,
    pub attributes: Vec<(String, Attribute)>,
    /// In the order of their declarations.
    pub uniforms: Vec<UniformBinding>,
    pub channels: Vec<Channel>,
    pub warnings: Vec<Problem>,
    pub discards: bool,
    pub reads_frag_coord: bool,
}

/// One uniform that the program uses.
pub struct UniformBinding {
    pub name: &'static str,
    pub kind: Type,
    pub source: UniformSource,
    /// Or else it reaches only an input that the fragment shader does not use, and the probe shows.
    pub is_used: bool,
    /// What to say if the scene gives it no value either.
    pub complaint: Option<Complaint>,
}

pub enum Complaint {
    /// It looks like a slip, or it has no field.
    Alone(Problem),
    /// It is only named, with the others.
    Unset,
}

pub enum UniformSource {
    Fed(Input),
    Own(Control),
    /// For a matrix, whose zeros would leave nothing to see.
    Identity,
    Nothing,
}

/// It is held while the driver works for a stage, which it must not do as the process ends.
pub fn compiler() -> MutexGuard<'static, ()> {
    static COMPILER: Mutex<()> = Mutex::new(());
    COMPILER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Asset for Compiled {
    type Key = Pair;

    fn named_files(Pair { vertex, fragment }: &Pair) -> Vec<&Path> {
        vertex.iter().chain(fragment).filter_map(files::path_of).collect()
    }

    fn placeholder(_: &Pair, problem: Problem) -> Self {
        Self::Bad(problem)
    }

    fn is_placeholder(&self) -> bool {
        matches!(self, Self::Bad(_))
    }
}

impl Shader {
    pub fn load(gl: &Gl, pair: &Pair) -> Result<Self> {
        let named = pair.fragment.as_ref().ok_or_else(|| {
            Problem::new(
                tr!("A custom material has no `fragment` shader."),
                tr!("Name its file, or drop one on the object."),
            )
        })?;
        let fragment = files::load(named, ShaderStage::Fragment)?;
        let own =
            pair.vertex.as_ref().map(|own| files::load(own, ShaderStage::Vertex)).transpose()?;
        let ours = our_vertex_shader(&fragment);
        let (program, mut warnings) = link(gl, &fragment, own.as_ref(), &ours)?;
        let mut shader = Self {
            channels: channels(&fragment, own.as_ref()),
            has_own_vertex: own.is_some(),
            vertex: own.unwrap_or(ours),
            attributes: Vec::new(),
            uniforms: Vec::new(),
            warnings: Vec::new(),
            discards: fragment.mentions("discard") > 0,
            reads_frag_coord: fragment.mentions("gl_FragCoord") > 0,
            fragment,
        };
        shader.wrapped(gl, "")?;
        // The probe's program reads every input, and so may need more than the picture's.
        let probing = shader.wrapped(gl, PROBING).ok();
        let widest = probing.as_ref().unwrap_or(&program);
        let (attributes, uniforms) = (program.attributes(), program.uniforms());
        let used: HashSet<_> = attributes.iter().chain(&uniforms).map(|own| &own.name).collect();
        for variable in widest.attributes() {
            let (attribute, warning) = shader.attribute(&variable);
            warnings.extend(warning.filter(|_| used.contains(&variable.name)));
            shader.attributes.extend(attribute.map(|own| (variable.name, own)));
        }
        let mut variables = widest.uniforms();
        variables.retain(|own| {
            !own.name.starts_with(PREFIX) || Input::named(&own.name, own.kind).is_some()
        });
        variables.sort_by_cached_key(|own| {
            shader
                .declaration(&own.name)
                .map(|(of, at)| (of.step == ShaderStage::Fragment, at.line))
        });
        let sockets = variables.iter().map(|own| shader.binding(own, used.contains(&own.name)));
        Ok(Self { uniforms: sockets.collect::<Result<_>>()?, warnings, ..shader })
    }

    /// The program that draws. `defines` are for `custom.frag`.
    pub fn wrapped(&self, gl: &Gl, defines: &str) -> Result<Program> {
        let fragment = wrapped_fragment(&self.fragment, &self.channels, defines);
        Program::build(gl, &wrapped_vertex(&self.vertex), &fragment)?.map_err(|refusal| {
            let cause = explain_log(&refusal.log, refusal.step, &self.vertex, &self.fragment).cause;
            let cure = tr!("Declare its inputs and its output without macros.");
            Problem::new(cause, cure).at(&self.fragment.name)
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.uniforms.iter().filter(|own| own.is_used).filter_map(|own| match own.source {
            UniformSource::Fed(input) => Some(input),
            _ => None,
        })
    }

    pub fn reads_tangents(&self) -> bool {
        self.attributes
            .iter()
            .any(|(_, own)| matches!(own, Attribute::Tangent | Attribute::Bitangent))
    }

    pub fn reads_uvs(&self) -> bool {
        self.attributes.iter().any(|(_, own)| *own == Attribute::Uv)
    }

    pub fn has_samplers(&self) -> bool {
        self.uniforms.iter().any(|own| own.kind == Type::Texture)
    }

    pub fn samples(&self, slot: TextureSlot) -> bool {
        self.uniforms.iter().any(|binding| match binding.source {
            UniformSource::Fed(Input::Material(own) | Input::Map(own) | Input::LinearMap(own)) => {
                binding.kind == Type::Texture && TextureSlot::of_trait(own) == Some(slot)
            }
            _ => false,
        })
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.uniforms.iter().filter(|own| own.is_used).filter_map(|own| match &own.source {
            UniformSource::Own(control) => Some(control),
            _ => None,
        })
    }

    /// Of the variable that a uniform is, or is a member or an item of.
    pub fn declaration(&self, name: &str) -> Option<(&ShaderSource, &Declaration)> {
        let root = name.split(['.', '[']).next()?;
        let all = [&self.fragment, &self.vertex].into_iter();
        let mut all = all.flat_map(|of| of.declared(Storage::Uniform).map(move |own| (of, own)));
        all.find(|(_, own)| {
            own.name == root || own.block.as_ref().is_some_and(|own| own.name == root)
        })
    }
}

/// The shaders as the user wrote them, so that errors are theirs. Also returns the warnings.
fn link(
    gl: &Gl,
    fragment: &ShaderSource,
    own: Option<&ShaderSource>,
    ours: &ShaderSource,
) -> Result<(Program, Vec<Problem>)> {
    let vertex = own.unwrap_or(ours);
    let built = Program::build(gl, &vertex.code(), &fragment.code())?;
    let explained = |Refusal { step, log }: &Refusal| explain_log(log, *step, vertex, fragment);
    if let Some(refusal) = built.as_ref().err().filter(|own| own.step.is_some()) {
        return Err(explained(refusal));
    }
    // Some drivers link an input that nothing writes, and let it read any number.
    let mut warnings = Vec::new();
    for input in fragment.declared(Storage::In) {
        let is_blamed = built.as_ref().is_err_and(|own| own.log.contains(&input.name));
        let problem =
            unfed_input(fragment, own, input).filter(|_| is_blamed || !input.is_conditional);
        match problem {
            Some(problem) if fragment.mentions(&input.name) > 1 => return Err(problem),
            unused => warnings.extend(unused),
        }
    }
    let program = built.map_err(|refusal| explained(&refusal))?;
    if ["out", "gl_FragColor", "gl_FragData"].iter().all(|own| fragment.mentions(own) == 0) {
        let cure = tr!("Declare `out vec4 FragColor;`, and set it in `main`.");
        return Err(Problem::new(tr!("The shader writes no colour."), cure).at(&fragment.name));
    }
    Ok((program, warnings))
}
