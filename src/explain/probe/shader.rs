//! What a custom shader was given at the pixel, and what it wrote.

use serde_json::{Map, Value, json};

use super::Probe;
use crate::explain::Line;
use crate::explain::lines::{figure, figures};
use crate::frame::{Shader, UniformContext, UniformSource, UniformValue};
use crate::render::{Fragment, ShaderReading};
use crate::shader::{Input, PREFIX, Type};
use crate::text::tr;

/// The value of a uniform.
enum ShownValue {
    /// A scalar, a vector, or a matrix in column-major order.
    Numbers(Vec<f64>),
    Image(String),
    Texel(Vec<f64>),
}

fn format_numbers(numbers: &[f64]) -> String {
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
        Some((fragment, fragment.element.material.shader()?, fragment.shader.as_ref()?))
    }

    /// Each used uniform's name and value, and whether it belongs to a light that the scene lacks.
    fn uniforms<'s>(
        &self,
        Fragment { element, .. }: &Fragment,
        shader: &'s Shader,
    ) -> Vec<(&'s str, ShownValue, bool)> {
        let frame = &self.reading.frame;
        let reading = self.reading;
        let context = UniformContext::new(
            frame,
            &reading.view,
            reading.size,
            frame.render_scene.debug_settings.light_filter,
        );
        let bindings = shader
            .uniforms
            .iter()
            .filter(|binding| binding.is_used && !binding.name.starts_with(PREFIX));
        let values = bindings.filter_map(|binding| {
            let value = match (context.datum(binding, &element.material, &element.instance)?, binding.kind) {
                (UniformValue::Map(map, _), _) => ShownValue::Image(map.image.source.to_string()),
                (UniformValue::Texel(color), _) => ShownValue::Texel(color.to_array().into()),
                (UniformValue::Numbers(numbers), Type::Vector(_, width)) => ShownValue::Numbers(numbers.to_array()[..width].into()),
                (UniformValue::Matrix(matrix), Type::Matrix(width)) => {
                    let columns = matrix.to_cols_array_2d();
                    ShownValue::Numbers(columns[..width].iter().flat_map(|column| &column[..width]).copied().collect())
                }
                _ => return None,
            };
            let lacks_light = matches!(binding.source, UniformSource::BuiltIn(Input::Light(pick, index, _)) if context.light(pick, index).is_none());
            Some((&*binding.name, value, lacks_light))
        });
        values.collect()
    }

    pub(super) fn shader_lines(&self) -> Vec<Line> {
        let Some((fragment, shader, reading)) = self.custom() else { return Vec::new() };
        let output = reading.output.to_array();
        let mut lines = vec![Line::heading(tr!("Output of {file}", file = shader.fragment.name))];
        lines.push(Line::code(format_numbers(&output)));
        lines.extend(output.iter().any(|channel| channel.is_nan()).then(|| {
            Line::prose(tr!("NaN is not a number. It comes from 0 / 0, from normalizing a zero vector, or from a power or a root of a negative number."))
        }));
        lines.push(super::words::in_bytes(fragment.displayed));

        lines.extend((!reading.inputs.is_empty()).then(|| Line::heading(tr!("Inputs"))));
        lines.extend(
            reading
                .inputs
                .iter()
                .map(|(name, numbers)| Line::code(format!("{name} = {}", format_numbers(numbers)))),
        );

        let mut uniforms = Vec::from_iter(self.uniforms(fragment, shader).into_iter().map(
            |(name, value, lacks_light)| {
                Line::code(match value {
                    _ if lacks_light => tr!(
                        "{name}: no such light, so it is dark",
                        name = name.split('.').next().unwrap_or(name)
                    ),
                    ShownValue::Numbers(numbers) => {
                        format!("{name} = {}", format_numbers(&numbers))
                    }
                    ShownValue::Image(image) => format!("{name} = {image}"),
                    ShownValue::Texel(color) => tr!(
                        "{name}: no map, so it reads {color}",
                        name = name,
                        color = format_numbers(&color)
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
        let (fragment, shader, reading) = self.custom()?;
        let uniforms = self.uniforms(fragment, shader).into_iter().map(|(name, value, _)| {
            let value = match value {
                ShownValue::Numbers(numbers) | ShownValue::Texel(numbers) => short(&numbers),
                ShownValue::Image(image) => image.into(),
            };
            (name.to_owned(), value)
        });
        Some(json!({
            "fragment": shader.fragment.name,
            "vertex": shader.has_own_vertex.then_some(&shader.vertex.name),
            "inputs": Map::from_iter(reading.inputs.iter().map(|(name, numbers)| (name.clone(), short(numbers)))),
            "uniforms": Map::from_iter(uniforms),
            "output": short(&reading.output.to_array()),
        }))
    }
}
