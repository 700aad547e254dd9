//! A custom material made ready to draw.

mod bindings;
mod shader;
mod uniform_context;

use std::sync::Arc;

use shader::{Complaint, UniformBinding};

pub use shader::{Compiled, Shader, UniformSource, compiler};
pub use uniform_context::{Datum, UniformContext};

use super::{Assets, Image, RenderScene};
use crate::color::ColorSpace;
use crate::formats::shader::Pair;
use crate::param::{ImageSource, Settings, Value};
use crate::problem::Problem;
use crate::scene::material::{self, Model};
use crate::shader::Input;
use crate::text::{excerpt, suggest, tr};

pub struct Custom {
    /// The last version that was right, if any was.
    pub compiled: Arc<Compiled>,
    /// The value of each of the shader's own uniforms, in its type.
    pub values: Settings,
    images: Vec<Arc<Image>>,
    /// Each with the value in the scene that is to blame.
    pub faults: Vec<(Value, Problem)>,
    warnings: Vec<Problem>,
    /// The names under `uniforms` that the shader does not declare.
    pub strays: Vec<&'static str>,
}

pub(super) fn images(material: &Settings) -> impl Iterator<Item = ImageSource> {
    let is_custom = Model::of(material) == Model::Custom;
    material::uniforms(material).filter_map(move |(_, value)| match value {
        Value::Image(source) if is_custom => source.clone(),
        _ => None,
    })
}

impl Custom {
    /// `None` if the material is another kind, or if the assets leave shaders out.
    pub fn new(material: &Settings, space: ColorSpace, assets: &Assets) -> Option<Self> {
        let pair = Pair::in_use(material)?;
        let entry = assets.shader(&pair)?;
        let failure = match entry.value.as_ref() {
            Compiled::Bad(problem) => Some(problem),
            Compiled::Good(_) => entry.failure.as_ref(),
        };
        // A problem without a place of its own is a file that cannot be read.
        let is_lost = |own: &Value| matches!(own, Value::File(path) if !path.is_file());
        let fault = failure.map(|problem| {
            let named = pair.vertex.filter(is_lost).or(pair.fragment);
            (named.unwrap_or(Value::Word("custom")), problem.clone())
        });
        let mut custom = Self {
            compiled: entry.value.clone(),
            values: Settings::default(),
            images: images(material).filter_map(|own| assets.image(&own).cloned()).collect(),
            faults: fault.into_iter().collect(),
            warnings: Vec::new(),
            strays: Vec::new(),
        };
        if let Compiled::Good(shader) = entry.value.as_ref() {
            custom.take_values(shader, material, space);
        }
        Some(custom)
    }

    fn take_values(&mut self, shader: &Shader, material: &Settings, space: ColorSpace) {
        self.warnings.clone_from(&shader.warnings);
        let mut unfed = Vec::new();
        for binding in &shader.uniforms {
            let UniformSource::Own(control) = &binding.source else {
                unfed.push(binding);
                continue;
            };
            let mut value = control.default.clone();
            match material.given(&control.param).map(|own| control.fitted(own, space)) {
                None => unfed.push(binding),
                Some(Err(problem)) => self.faults.push((Value::Word(control.param.key), problem)),
                Some(Ok(given)) => {
                    // The range may just have been narrowed, which must lose no value.
                    self.warnings.extend(control.param.check(&given).err());
                    value = given;
                }
            }
            self.values.set(&control.param, value);
        }
        self.complain(shader, &unfed);
        self.strays = material::uniforms(material).map(|(name, _)| name).collect();
        self.strays.retain(|name| !shader.takes(name));
    }

    fn complain(&mut self, shader: &Shader, unfed: &[&UniformBinding]) {
        let mut unset = Vec::new();
        for binding in unfed {
            match &binding.complaint {
                Some(Complaint::Alone(problem)) => self.warnings.push(problem.clone()),
                Some(Complaint::Unset) => unset.push(format!("`{}`", binding.name)),
                None => {}
            }
        }
        self.warnings.extend((!unset.is_empty()).then(|| {
            let cause = tr!("These uniforms have no value yet: {names}.", names = unset.join(", "));
            let cure =
                tr!("Give each an initialiser, or a value in its field or under `uniforms`.");
            Problem::new(cause, cure).at(&shader.fragment.name)
        }));
    }

    pub fn shader(&self) -> Option<&Shader> {
        match self.compiled.as_ref() {
            Compiled::Good(shader) => Some(shader),
            Compiled::Bad(_) => None,
        }
    }
}

impl Shader {
    /// Whether a value of this name is right, though the code may not use it at present.
    fn takes(&self, name: &str) -> bool {
        match self.uniforms.iter().find(|own| own.name == name) {
            Some(binding) => matches!(binding.source, UniformSource::Own(_)),
            None => {
                let is_part = |own: &str| {
                    own.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']))
                };
                self.declaration(name).is_some()
                    && !self.uniforms.iter().any(|own| is_part(own.name))
            }
        }
    }
}

impl super::ResolvedMaterial {
    pub fn shader(&self) -> Option<&Shader> {
        self.custom.as_ref()?.shader()
    }

    /// Whether its pixels may lie elsewhere than its mesh.
    pub fn is_displaced(&self) -> bool {
        self.shader().is_some_and(|own| own.has_own_vertex)
    }

    pub fn reads(&self, is_wanted: impl Fn(Input) -> bool) -> bool {
        self.shader().is_some_and(|own| own.inputs().any(is_wanted))
    }
}

impl RenderScene {
    /// Adds those of its custom materials, each once.
    pub(super) fn take_shader_problems(&mut self) {
        let (mut faults, mut warnings) = (Vec::new(), Vec::new());
        for batch in &self.batches {
            let customs = batch.draws.iter().filter_map(|(surface, _)| surface.custom.as_ref());
            for custom in customs.clone() {
                faults.extend(custom.faults.iter().cloned());
                warnings.extend(custom.warnings.iter().cloned());
                // A part with a shader of its own inherits the values of the whole object.
                let is_stray = |name: &&&str| {
                    customs.clone().all(|own| own.shader().is_none_or(|own| !own.takes(name)))
                };
                let strays = custom.strays.iter().filter(is_stray);
                warnings.extend(strays.filter_map(|name| Some(stray(custom.shader()?, name))));
            }
        }
        // These come first, since a value of the wrong type may also have failed as an image.
        let others = std::mem::take(&mut self.faults);
        add_new(&mut self.faults, faults);
        self.faults.extend(others);
        add_new(&mut self.warnings, warnings);
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn stray(shader: &Shader, name: &str) -> Problem {
    let is_fed = shader
        .uniforms
        .iter()
        .any(|own| own.name == name && matches!(own.source, UniformSource::Fed(_)));
    let cure = match shader.controls().next() {
        _ if is_fed => tr!("The scene feeds that name. Rename the uniform to set it yourself."),
        Some(_) => suggest(name, shader.controls().map(|own| own.param.label)),
        None => tr!("Declare it there, or take the value out."),
    };
    let (name, file) = (excerpt(name), &shader.fragment.name);
    Problem::new(
        tr!(
            "{file} has no uniform of its own that takes `uniforms.{name}`.",
            file = file,
            name = name
        ),
        cure,
    )
}
