//! Binds each attribute and uniform to its source, and warns where there is none.

use super::shader::{Shader, UniformBinding, UniformSource, UniformWarning};
use crate::gl::Variable;
use crate::problem::{Problem, Result};
use crate::shader::*;
use crate::text::tr;

impl Shader {
    /// The mesh attribute that a vertex input is bound to, and any warning.
    pub(super) fn attribute(
        &self,
        Variable { name, kind, .. }: &Variable,
    ) -> (Option<Attribute>, Option<Problem>) {
        let is_float = matches!(kind, Type::Vector(Scalar::Float, _));
        if let Some(known) = Attribute::named(name).filter(|_| is_float) {
            return (Some(known), None);
        }
        let declared =
            self.vertex.declared(Storage::In).find(|declaration| declaration.name == *name);
        let location = declared.and_then(|declaration| declaration.location).filter(|_| is_float);
        let by_location = location.and_then(Attribute::at_location);
        let cause = match by_location {
            Some(known) => tr!(
                "`{name}` is not a known name, so by its location it gets what `{known}` would.",
                name = name,
                known = known.name()
            ),
            None => tr!("Nothing feeds `{name}`.", name = name),
        };
        let advice =
            tr!("The nearest name that is fed is `{name}`.", name = nearest_attribute(name));
        let place = declared
            .map_or(self.vertex.name.clone(), |declaration| self.vertex.place(declaration.line));
        (by_location, Some(Problem::new(cause, advice).at(place)))
    }

    pub(super) fn binding(&self, variable: &Variable, is_used: bool) -> Result<UniformBinding> {
        let name = variable.name.as_str();
        let kind = variable.kind;
        let declared = self.declaration(&variable.name);
        let place = declared.map_or(self.fragment.name.clone(), |(shader, declaration)| {
            shader.place(declaration.line)
        });
        let Some(initial) = variable.initial else {
            let cause =
                tr!("`{name}` is in a uniform block, and nothing feeds those.", name = name);
            return Err(Problem::new(cause, tr!("Declare it as a uniform of its own.")).at(place));
        };
        if let Some(input) = Input::named(name, kind) {
            return Ok(UniformBinding {
                name: name.into(),
                kind,
                source: UniformSource::BuiltIn(input),
                is_used,
                warning: None,
            });
        }
        let comment =
            declared.map_or("", |(shader, declaration)| shader.comment_of(declaration.line));
        let is_initialised = declared.is_some_and(|(_, declaration)| declaration.has_initialiser)
            || initial != glam::DVec4::ZERO;
        let source = match Control::new(name, kind, is_initialised.then_some(initial), comment) {
            Some(control) => UniformSource::User(control.into()),
            None if matches!(kind, Type::Matrix(_)) && !is_initialised => UniformSource::Identity,
            None => UniformSource::Nothing,
        };
        // An array is named once, by its first item.
        let is_later_item = name.contains('[') && !name.contains("[0]");
        let is_meant =
            is_initialised || matches!(&source, UniformSource::User(control) if control.is_meant());
        let warning = (is_used && !is_meant && !is_later_item)
            .then(|| unfed_warning(name, kind, &source, place));
        Ok(UniformBinding { name: name.into(), kind, source, is_used, warning })
    }
}

fn unfed_warning(name: &str, kind: Type, source: &UniformSource, place: String) -> UniformWarning {
    let nearest = nearest_uniform(name, kind);
    let remedy = match source {
        UniformSource::User(_)
            if nearest.as_ref().is_none_or(|nearest| !is_near(name, nearest)) =>
        {
            return UniformWarning::Unset;
        }
        UniformSource::User(_) => {
            tr!("To keep it, give it a value under `uniforms` or in its field.")
        }
        UniformSource::Identity => tr!("Without an initialiser, it is the identity matrix."),
        _ => tr!("A uniform of this type has no field."),
    };
    let nearest =
        nearest.map(|nearest| tr!("The nearest name that is fed is `{name}`.", name = nearest));
    let advice = Vec::from_iter(nearest.into_iter().chain([remedy])).join(" ");
    UniformWarning::Alone(
        Problem::new(tr!("Nothing feeds `{name}`.", name = name), advice).at(place),
    )
}
