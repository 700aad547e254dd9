//! What a custom shader was given at the pixel, and what it wrote.

use serde_json::{Map, Value, json};

use super::Probe;
use crate::explain::Line;
use crate::explain::lines::{figure, figures};
use crate::frame::{Datum, Shader, UniformContext, UniformSource};
use crate::render::{Fragment, ShaderReading};
use crate::shader::{Input, PREFIX, Type};
use crate::text::tr;

/// The value of a uniform.
enum Given {
    /// A matrix is column after column.
    Numbers(Vec<f64>),
    Image(String),
    Texel(Vec<f64>),
}

fn spelt(numbers: &[f64]) -> String {
    match numbers {
        [only] => figure(*only),
        _ => figures(numbers.iter().copied()),
    }
}

fn short(numbers: &[f64]) -> Value {
    numbers.iter().copied().map(super::json::short).collect()
}

impl Probe<'_> {
    fn custom(&self) -> Option<(&Fragment, &Shader, &ShaderReading)> {
        let fragment = self.reading.fragment.as_ref()?;
        Some((fragment, fragment.element.surface.shader()?, fragment.shader.as_ref()?))
    }

    /// Each with whether it is of a light that the scene lacks.
    fn uniforms(
        &self,
        Fragment { element, .. }: &Fragment,
        shader: &Shader,
    ) -> Vec<(&'static str, Given, bool)> {
        let (frame, reading) = (&self.reading.frame, self.reading);
        let context = UniformContext::new(
            frame,
            &reading.view,
            reading.size,
            frame.render_scene.debug_settings.light_filter,
        );
        let sockets =
            shader.uniforms.iter().filter(|own| own.is_used && !own.name.starts_with(PREFIX));
        let given = sockets.filter_map(|binding| {
            let given = match (context.datum(binding, &element.surface, &element.instance)?, binding.kind) {
                (Datum::Map(map, _), _) => Given::Image(map.image.source.to_string()),
                (Datum::Texel(color), _) => Given::Texel(color.to_array().into()),
                (Datum::Numbers(own), Type::Vector(_, width)) => Given::Numbers(own.to_array()[..width].into()),
                (Datum::Matrix(own), Type::Matrix(width)) => {
                    let columns = own.to_cols_array_2d();
                    Given::Numbers(columns[..width].iter().flat_map(|own| &own[..width]).copied().collect())
                }
                _ => return None,
            };
            let is_empty = matches!(binding.source, UniformSource::Fed(Input::Light(pick, index, _)) if context.light(pick, index).is_none());
            Some((binding.name, given, is_empty))
        });
        given.collect()
    }

    pub(super) fn shader_lines(&self) -> Vec<Line> {
        let Some((fragment, shader, read)) = self.custom() else { return Vec::new() };
        let output = read.output.to_array();
        let mut lines = vec![Line::heading(tr!("Output of {file}", file = shader.fragment.name))];
        lines.push(Line::code(spelt(&output)));
        lines.extend(output.iter().any(|own| own.is_nan()).then(|| {
            Line::prose(tr!("NaN is not a number. It comes from 0 / 0, from normalizing a zero vector, or from a power or a root of a negative number."))
        }));
        lines.push(super::words::in_bytes(fragment.displayed));

        lines.extend((!read.inputs.is_empty()).then(|| Line::heading(tr!("Inputs"))));
        lines.extend(
            read.inputs.iter().map(|(name, own)| Line::code(format!("{name} = {}", spelt(own)))),
        );

        let mut uniforms = Vec::from_iter(self.uniforms(fragment, shader).into_iter().map(
            |(name, given, is_empty)| {
                Line::code(match given {
                    _ if is_empty => tr!(
                        "{name}: no such light, so it is dark",
                        name = name.split('.').next().unwrap_or(name)
                    ),
                    Given::Numbers(own) => format!("{name} = {}", spelt(&own)),
                    Given::Image(image) => format!("{name} = {image}"),
                    Given::Texel(color) => tr!(
                        "{name}: no map, so it reads {color}",
                        name = name,
                        color = spelt(&color)
                    ),
                })
            },
        ));
        uniforms.dedup();
        lines.extend((!uniforms.is_empty()).then(|| Line::heading(tr!("Uniforms"))));
        lines.extend(uniforms);
        lines
    }

    pub(super) fn shader_json(&self) -> Option<Value> {
        let (fragment, shader, read) = self.custom()?;
        let uniforms = self.uniforms(fragment, shader).into_iter().map(|(name, given, _)| {
            let value = match given {
                Given::Numbers(own) | Given::Texel(own) => short(&own),
                Given::Image(image) => image.into(),
            };
            (name.to_owned(), value)
        });
        Some(json!({
            "fragment": shader.fragment.name,
            "vertex": shader.has_own_vertex.then_some(&shader.vertex.name),
            "inputs": Map::from_iter(read.inputs.iter().map(|(name, own)| (name.clone(), short(own)))),
            "uniforms": Map::from_iter(uniforms),
            "output": short(&read.output.to_array()),
        }))
    }
}
