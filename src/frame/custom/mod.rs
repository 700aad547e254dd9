//! A custom material made ready to draw.

mod bindings;
mod shader;
mod uniform_context;

use std::sync::Arc;

use shader::{UniformBinding, UniformWarning};

pub use shader::{Compiled, Shader, UniformSource, compiler};
pub use uniform_context::{UniformContext, UniformValue};

use super::{Assets, Image, RenderScene};
use crate::color::ColorSpace;
use crate::formats::shader::ShaderPair;
use crate::param::{ImageSource, ParamType, Settings, Value};
use crate::problem::Problem;
use crate::scene::material::{self, MODEL, ShadingModel};
use crate::shader::Input;
use crate::text::{excerpt, suggest, tr};

/// A custom material's shader, with the values and images of its uniforms.
pub struct Custom {
    /// The last version of the shader that compiled, if any did.
    pub compiled: Arc<Compiled>,
    /// The value of each of the shader's own uniforms, in its type.
    pub values: Settings,
    images: Vec<Arc<Image>>,
    /// The errors, each with the value in the scene that is to blame.
    pub errors: Vec<(Value, Problem)>,
    warnings: Vec<Problem>,
    /// The names under `uniforms` that the shader does not declare.
    pub strays: Vec<String>,
}

pub(super) fn images(material: &Settings) -> impl Iterator<Item = ImageSource> {
    let is_custom = material.get(&MODEL) == ShadingModel::Custom;
    material::uniforms(material).filter_map(move |(_, value)| match value {
        Value::Image(source) if is_custom => source.clone(),
        _ => None,
    })
}

impl Custom {
    /// Resolves a custom material. `None` if the material is another kind, or if the assets leave
    /// shaders out.
    pub fn new(material: &Settings, space: ColorSpace, assets: &Assets) -> Option<Self> {
        let pair = ShaderPair::in_use(material)?;
        let entry = assets.shader(&pair)?;
        let failure = match entry.value.as_ref() {
            Compiled::Bad(problem) => Some(problem),
            Compiled::Good(_) => entry.failure.as_ref(),
        };
        // A problem without a place of its own is a file that cannot be read.
        let is_missing = |value: &Value| matches!(value, Value::File(path) if !path.is_file());
        let error = failure.map(|problem| {
            let named = pair.vertex.filter(is_missing).or(pair.fragment);
            (named.unwrap_or(ShadingModel::Custom.into_value()), problem.clone())
        });
        let mut custom = Self {
            compiled: entry.value.clone(),
            values: Settings::default(),
            images: images(material).filter_map(|source| assets.image(&source).cloned()).collect(),
            errors: error.into_iter().collect(),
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
        let mut without_value = Vec::new();
        for binding in &shader.uniforms {
            let UniformSource::User(control) = &binding.source else {
                without_value.push(binding);
                continue;
            };
            let mut value = control.default.clone();
            match material.given_value(&control.param).map(|given| control.fitted(given, space)) {
                None => without_value.push(binding),
                Some(Err(problem)) => {
                    self.errors.push((Value::Text(control.param.key().into()), problem))
                }
                Some(Ok(given)) => {
                    // The range may just have been narrowed, which must lose no value.
                    self.warnings.extend(control.param.check(&given).err());
                    value = given;
                }
            }
            self.values.set_value(&control.param, value);
        }
        self.warn_of_missing_values(shader, &without_value);
        self.strays = material::uniforms(material).map(|(name, _)| name.into()).collect();
        self.strays.retain(|name| !shader.takes(name));
    }

    fn warn_of_missing_values(&mut self, shader: &Shader, without_value: &[&UniformBinding]) {
        let mut unset = Vec::new();
        for binding in without_value {
            match &binding.warning {
                Some(UniformWarning::Alone(problem)) => self.warnings.push(problem.clone()),
                Some(UniformWarning::Unset) => unset.push(format!("`{}`", binding.name)),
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
    /// Whether the scene may give a value of this name, though the code may not use it at present.
    fn takes(&self, name: &str) -> bool {
        match self.uniforms.iter().find(|binding| &*binding.name == name) {
            Some(binding) => matches!(binding.source, UniformSource::User(_)),
            None => {
                let is_member = |uniform: &str| {
                    uniform.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']))
                };
                self.declaration(name).is_some()
                    && !self.uniforms.iter().any(|binding| is_member(&binding.name))
            }
        }
    }
}

impl super::ResolvedMaterial {
    pub fn shader(&self) -> Option<&Shader> {
        self.custom.as_ref()?.shader()
    }

    /// Whether the user's vertex shader may move the material's pixels off its mesh.
    pub fn is_displaced(&self) -> bool {
        self.shader().is_some_and(|shader| shader.has_own_vertex)
    }

    pub fn reads(&self, is_wanted: impl Fn(Input) -> bool) -> bool {
        self.shader().is_some_and(|shader| shader.inputs().any(is_wanted))
    }
}

impl RenderScene {
    /// Adds the errors and warnings of the custom materials, each once.
    pub(super) fn collect_shader_problems(&mut self) {
        let mut errors = Vec::new();
        let mut warnings = Vec::new();
        for batch in &self.batches {
            let customs = batch.draws.iter().filter_map(|(material, _)| material.custom.as_ref());
            for custom in customs.clone() {
                errors.extend(custom.errors.iter().cloned());
                warnings.extend(custom.warnings.iter().cloned());
                // A part with a shader of its own inherits the values of the whole object.
                let is_stray = |name: &&String| {
                    customs
                        .clone()
                        .all(|other| other.shader().is_none_or(|shader| !shader.takes(name)))
                };
                let strays = custom.strays.iter().filter(is_stray);
                warnings.extend(
                    strays.filter_map(|name| {
                        Some(undeclared_uniform_warning(custom.shader()?, name))
                    }),
                );
            }
        }
        // These come first, since a value of the wrong type may also have failed as an image.
        let others = std::mem::take(&mut self.errors);
        add_new(&mut self.errors, errors);
        self.errors.extend(others);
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

fn undeclared_uniform_warning(shader: &Shader, name: &str) -> Problem {
    let is_fed = shader.uniforms.iter().any(|binding| {
        &*binding.name == name && matches!(binding.source, UniformSource::BuiltIn(_))
    });
    let cure = match shader.controls().next() {
        _ if is_fed => tr!("The scene feeds that name. Rename the uniform to set it yourself."),
        Some(_) => suggest(name, shader.controls().map(|control| control.name.as_str())),
        None => tr!("Declare it there, or take the value out."),
    };
    let name = excerpt(name);
    let file = &shader.fragment.name;
    Problem::new(
        tr!(
            "{file} has no uniform of its own that takes `uniforms.{name}`.",
            file = file,
            name = name
        ),
        cure,
    )
}
