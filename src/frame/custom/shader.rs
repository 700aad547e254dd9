//! A user's shaders once the driver has taken them, with what feeds each of their inputs.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{DVec4, Vec4};

use crate::formats::shader::{self as files, Pair};
use crate::frame::Slot;
use crate::frame::shelf::Asset;
use crate::gl::{Gl, Program, Refusal, Variable};
use crate::problem::{Problem, Result};
use crate::shader::*;
use crate::text::{interned, tr};

pub enum Compiled {
    Good(Box<Shader>),
    /// The files have never been right.
    Bad(Problem),
}

pub struct Shader {
    pub fragment: Source,
    pub vertex: Source,
    /// The user's own, which may put a vertex anywhere.
    pub has_own_vertex: bool,
    pub attributes: Vec<(String, Attribute)>,
    /// In the order of their declarations.
    pub uniforms: Vec<Socket>,
    pub channels: Vec<Channel>,
    pub warnings: Vec<Problem>,
    pub discards: bool,
    pub reads_frag_coord: bool,
}

/// One uniform that the program uses.
pub struct Socket {
    pub name: &'static str,
    pub kind: Type,
    pub supply: Supply,
    /// What to say if the scene gives it no value either.
    pub complaint: Option<Problem>,
}

pub enum Supply {
    Fed(Input),
    Own(Control),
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
        let fragment = files::load(named, Step::Fragment)?;
        let own = pair.vertex.as_ref().map(|own| files::load(own, Step::Vertex)).transpose()?;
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
        let attributes = program.attributes().into_iter();
        shader.attributes =
            attributes.filter_map(|own| shader.attribute(own, &mut warnings)).collect();
        let mut uniforms = program.uniforms();
        uniforms.sort_by_key(|own| {
            shader.declaration(&own.name).map(|(of, at)| (of.step == Step::Fragment, at.line))
        });
        shader.uniforms =
            uniforms.into_iter().map(|own| shader.socket(own)).collect::<Result<_>>()?;
        shader.warnings = warnings;
        shader.wrapped(gl, "").map(|_| shader)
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
        self.uniforms.iter().filter_map(|own| match own.supply {
            Supply::Fed(input) => Some(input),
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

    pub fn samples(&self, slot: Slot) -> bool {
        self.uniforms.iter().any(|socket| match socket.supply {
            Supply::Fed(Input::Material(own) | Input::Map(own)) => {
                socket.kind == Type::Texture && Slot::of_trait(own) == Some(slot)
            }
            _ => false,
        })
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.uniforms.iter().filter_map(|own| match &own.supply {
            Supply::Own(control) => Some(control),
            _ => None,
        })
    }

    /// Of the variable that a uniform is, or is a member or an item of.
    pub fn declaration(&self, name: &str) -> Option<(&Source, &Declaration)> {
        let root = name.split(['.', '[']).next()?;
        let all = [&self.fragment, &self.vertex].into_iter();
        let mut all = all.flat_map(|of| of.declared(Storage::Uniform).map(move |own| (of, own)));
        all.find(|(_, own)| {
            own.name == root || own.block.as_ref().is_some_and(|own| own.name == root)
        })
    }

    fn attribute(
        &self,
        Variable { name, kind, .. }: Variable,
        warnings: &mut Vec<Problem>,
    ) -> Option<(String, Attribute)> {
        let is_float = matches!(kind, Type::Vector(Scalar::Float, _));
        if let Some(known) = Attribute::named(&name).filter(|_| is_float) {
            return Some((name, known));
        }
        let declared = self.vertex.declared(Storage::In).find(|own| own.name == name);
        let location = declared.and_then(|own| own.location).filter(|_| is_float);
        let placed = location.and_then(Attribute::at_location);
        let cause = match placed {
            Some(known) => tr!(
                "`{name}` is not a known name, so by its location it gets what `{known}` would.",
                name = name,
                known = known.name()
            ),
            None => tr!("Nothing feeds `{name}`.", name = name),
        };
        let advice =
            tr!("The nearest name that is fed is `{name}`.", name = nearest_attribute(&name));
        let place = declared.map_or(self.vertex.name.clone(), |own| self.vertex.place(own.line));
        warnings.push(Problem::new(cause, advice).at(place));
        Some((name, placed?))
    }

    fn socket(&self, Variable { name, kind, initial }: Variable) -> Result<Socket> {
        let declared = self.declaration(&name);
        let place = declared.map_or(self.fragment.name.clone(), |(of, own)| of.place(own.line));
        let Some(initial) = initial else {
            let cause =
                tr!("`{name}` is in a uniform block, and nothing feeds those.", name = name);
            return Err(Problem::new(cause, tr!("Declare it as a uniform of its own.")).at(place));
        };
        let name = interned(&name);
        if let Some(input) = Input::named(name, kind) {
            return Ok(Socket { name, kind, supply: Supply::Fed(input), complaint: None });
        }
        let comment = declared.map_or("", |(of, own)| of.comment_of(own.line));
        let control = Control::new(name, kind, DVec4::from(Vec4::from_slice(&initial)), comment);
        let is_meant = declared.is_some_and(|(_, own)| own.has_initialiser)
            || control.as_ref().is_some_and(|own| own.is_meant);
        // An array is named once, by its first item.
        let is_later_item = name.contains('[') && !name.contains("[0]");
        let complaint = (!is_meant && !is_later_item).then(|| {
            let nearest = nearest_uniform(name, kind);
            let advice = [
                nearest.map(|own| tr!("The nearest name that is fed is `{name}`.", name = own)),
                Some(match control {
                    Some(_) => tr!("To keep it, give it a value under `uniforms` or in its field."),
                    None => tr!("A uniform of this type has no field."),
                }),
            ];
            let advice = Vec::from_iter(advice.into_iter().flatten()).join(" ");
            Problem::new(tr!("Nothing feeds `{name}`.", name = name), advice).at(place)
        });
        Ok(Socket { name, kind, supply: control.map_or(Supply::Nothing, Supply::Own), complaint })
    }
}

/// The shaders as the user wrote them, so that errors are theirs. Also returns the warnings.
fn link(
    gl: &Gl,
    fragment: &Source,
    own: Option<&Source>,
    ours: &Source,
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
    let writes = fragment.declared(Storage::Out).count()
        + ["out", "gl_FragColor", "gl_FragData"]
            .iter()
            .map(|own| fragment.mentions(own))
            .sum::<usize>();
    if writes == 0 {
        let cure = tr!("Declare `out vec4 FragColor;`, and set it in `main`.");
        return Err(Problem::new(tr!("The shader writes no colour."), cure).at(&fragment.name));
    }
    Ok((program, warnings))
}
