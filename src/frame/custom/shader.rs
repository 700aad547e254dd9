//! A user's shaders once the driver has linked them, with the source of each of their inputs.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::formats::shader::{self as files, ShaderPair};
use crate::frame::TextureSlot;
use crate::frame::asset_cache::Asset;
use crate::gl::{CompileError, Gl, Program};
use crate::param::Name;
use crate::problem::{Problem, Result};
use crate::shader::*;
use crate::text::tr;

/// The defines for the probe's variant of `custom.frag`. The numbers matter only to a program that
/// draws.
const PROBE_DEFINES: &str = "#define @DEBUG_OUTPUT\n#define @IDENTITY 0.0\n#define @ID_PASS 1.0\n#define @WRITTEN 2.0\n#define @FIRST_INPUT 3.0";

/// The result of compiling a user's pair of shaders.
pub enum Compiled {
    Good(Box<Shader>),
    /// The files have never compiled.
    Bad(Problem),
}

/// A user's vertex and fragment shaders, with the bindings of their attributes and uniforms.
pub struct Shader {
    pub fragment: ShaderSource,
    pub vertex: ShaderSource,
    /// Whether the vertex shader is the user's, which may put a vertex anywhere.
    pub has_own_vertex: bool,
    pub attributes: Vec<(String, Attribute)>,
    /// The uniforms, in the order of their declarations.
    pub uniforms: Vec<UniformBinding>,
    pub channels: Vec<Channel>,
    pub warnings: Vec<Problem>,
    pub discards: bool,
    pub reads_frag_coord: bool,
}

/// One uniform that the program uses.
pub struct UniformBinding {
    pub name: Name,
    pub kind: Type,
    pub source: UniformSource,
    /// Whether the picture needs the uniform. If not, it reaches only a varying that the fragment
    /// shader does not use, and that the probe shows.
    pub is_used: bool,
    /// The warning to give if the scene sets no value either.
    pub warning: Option<UniformWarning>,
}

/// The warning for a uniform that gets no value.
pub enum UniformWarning {
    /// A warning of its own, for a name that looks like a typo, or a uniform that has no field.
    Alone(Problem),
    /// The uniform is only listed, in one warning with the other unset ones.
    Unset,
}

/// Where a uniform's value comes from.
pub enum UniformSource {
    /// Shapelight supplies the value from the scene.
    BuiltIn(Input),
    /// The user sets the value, in a field or under `uniforms`.
    User(Box<Control>),
    /// The identity, for a matrix whose zeros would leave nothing to see.
    Identity,
    Nothing,
}

/// The lock that is held while the driver works for a render scene, which it must not do as the
/// process ends.
pub fn compiler() -> MutexGuard<'static, ()> {
    static COMPILER: Mutex<()> = Mutex::new(());
    COMPILER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Asset for Compiled {
    type Key = ShaderPair;

    fn named_files(ShaderPair { vertex, fragment }: &ShaderPair) -> Vec<&Path> {
        vertex.iter().chain(fragment).filter_map(files::path_of).collect()
    }

    fn placeholder(_: &ShaderPair, problem: Problem) -> Self {
        Self::Bad(problem)
    }

    fn is_placeholder(&self) -> bool {
        matches!(self, Self::Bad(_))
    }
}

impl Shader {
    pub fn load(gl: &Gl, pair: &ShaderPair) -> Result<Self> {
        let named = pair.fragment.as_ref().ok_or_else(|| {
            Problem::new(
                tr!("A custom material has no `fragment` shader."),
                tr!("Name its file, or drop one on the object."),
            )
        })?;
        let fragment = files::load(named, ShaderStage::Fragment)?;
        let user_vertex = pair
            .vertex
            .as_ref()
            .map(|named| files::load(named, ShaderStage::Vertex))
            .transpose()?;
        let default_vertex = built_in_vertex_shader(&fragment);
        let (program, mut warnings) = link(gl, &fragment, user_vertex.as_ref(), &default_vertex)?;
        let mut shader = Self {
            channels: channels(&fragment, user_vertex.as_ref()),
            has_own_vertex: user_vertex.is_some(),
            vertex: user_vertex.unwrap_or(default_vertex),
            attributes: Vec::new(),
            uniforms: Vec::new(),
            warnings: Vec::new(),
            discards: fragment.mentions("discard") > 0,
            reads_frag_coord: fragment.mentions("gl_FragCoord") > 0,
            fragment,
        };
        shader.wrapped(gl, "")?;
        // The probe's program reads every input, and so may need more than the picture's.
        let probing = shader.wrapped(gl, PROBE_DEFINES).ok();
        let widest = probing.as_ref().unwrap_or(&program);
        let attributes = program.attributes();
        let uniforms = program.uniforms();
        let used: HashSet<_> =
            attributes.iter().chain(&uniforms).map(|variable| &variable.name).collect();
        for variable in widest.attributes() {
            let (attribute, warning) = shader.attribute(&variable);
            warnings.extend(warning.filter(|_| used.contains(&variable.name)));
            shader.attributes.extend(attribute.map(|attribute| (variable.name, attribute)));
        }
        let mut variables = widest.uniforms();
        variables.retain(|variable| {
            !variable.name.starts_with(PREFIX)
                || Input::named(&variable.name, variable.kind).is_some()
        });
        variables.sort_by_cached_key(|variable| {
            shader.declaration(&variable.name).map(|(source, declaration)| {
                (source.step == ShaderStage::Fragment, declaration.line)
            })
        });
        let bindings = variables
            .iter()
            .map(|variable| shader.binding(variable, used.contains(&variable.name)));
        Ok(Self { uniforms: bindings.collect::<Result<_>>()?, warnings, ..shader })
    }

    /// Links the program that draws. `defines` are for `custom.frag`.
    pub fn wrapped(&self, gl: &Gl, defines: &str) -> Result<Program> {
        let fragment = wrapped_fragment(&self.fragment, &self.channels, defines);
        Program::build(gl, &wrapped_vertex(&self.vertex), &fragment)?.map_err(|refusal| {
            let cause = explain_log(&refusal.log, refusal.step, &self.vertex, &self.fragment).cause;
            let cure = tr!("Declare its inputs and its output without macros.");
            Problem::new(cause, cure).at(&self.fragment.name)
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.uniforms.iter().filter(|binding| binding.is_used).filter_map(|binding| {
            match binding.source {
                UniformSource::BuiltIn(input) => Some(input),
                _ => None,
            }
        })
    }

    pub fn reads_tangents(&self) -> bool {
        self.attributes
            .iter()
            .any(|(_, attribute)| matches!(attribute, Attribute::Tangent | Attribute::Bitangent))
    }

    pub fn reads_uvs(&self) -> bool {
        self.attributes.iter().any(|(_, attribute)| *attribute == Attribute::Uv)
    }

    pub fn has_samplers(&self) -> bool {
        self.uniforms.iter().any(|binding| binding.kind == Type::Texture)
    }

    pub fn samples(&self, slot: TextureSlot) -> bool {
        self.uniforms.iter().any(|binding| match binding.source {
            UniformSource::BuiltIn(
                Input::Material(property) | Input::Map(property) | Input::LinearMap(property),
            ) => binding.kind == Type::Texture && TextureSlot::of_trait(property) == Some(slot),
            _ => false,
        })
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        let used = self.uniforms.iter().filter(|binding| binding.is_used);
        used.filter_map(|binding| match &binding.source {
            UniformSource::User(control) => Some(&**control),
            _ => None,
        })
    }

    /// The declaration of a uniform, or of the struct, array or block that it is part of.
    pub fn declaration(&self, name: &str) -> Option<(&ShaderSource, &Declaration)> {
        let root = name.split(['.', '[']).next()?;
        let all = [&self.fragment, &self.vertex].into_iter();
        let mut all = all.flat_map(|source| {
            source.declared(Storage::Uniform).map(move |declaration| (source, declaration))
        });
        all.find(|(_, declaration)| {
            declaration.name == root
                || declaration.block.as_ref().is_some_and(|block| block.name == root)
        })
    }
}

/// Links the shaders as the user wrote them, so that errors refer to their code. Also returns the
/// warnings.
fn link(
    gl: &Gl,
    fragment: &ShaderSource,
    user_vertex: Option<&ShaderSource>,
    default_vertex: &ShaderSource,
) -> Result<(Program, Vec<Problem>)> {
    let vertex = user_vertex.unwrap_or(default_vertex);
    let built = Program::build(gl, &vertex.code(), &fragment.code())?;
    let explained =
        |CompileError { step, log }: &CompileError| explain_log(log, *step, vertex, fragment);
    if let Some(refusal) = built.as_ref().err().filter(|refusal| refusal.step.is_some()) {
        return Err(explained(refusal));
    }
    // Some drivers link a varying that nothing writes, and let it read any number.
    let mut warnings = Vec::new();
    for input in fragment.declared(Storage::In) {
        let is_blamed = built.as_ref().is_err_and(|refusal| refusal.log.contains(&input.name));
        let problem = unmatched_varying(fragment, user_vertex, input)
            .filter(|_| is_blamed || !input.is_conditional);
        match problem {
            Some(problem) if fragment.mentions(&input.name) > 1 => return Err(problem),
            unused => warnings.extend(unused),
        }
    }
    let program = built.map_err(|refusal| explained(&refusal))?;
    if ["out", "gl_FragColor", "gl_FragData"].iter().all(|word| fragment.mentions(word) == 0) {
        let cure = tr!("Declare `out vec4 FragColor;`, and set it in `main`.");
        return Err(Problem::new(tr!("The shader writes no colour."), cure).at(&fragment.name));
    }
    Ok((program, warnings))
}
