//! The JSON Schema of a scene file, for completion in editors. It comes from the declarations.

use serde_json::{Map, Value as Json, json};

use super::VERSION;
use crate::formats::builtin;
use crate::param::{AnyParam, ValueType, params};
use crate::scene::material::{self, UNIFORMS};
use crate::scene::{MAX_LIGHTS, MAX_OBJECTS, Object, camera, light, model, render, track};
use crate::shapes::{self, Shape, ShapeKind};

/// The JSON Schema of a scene file, in draft 7, which the most editors know. Rules between keys are
/// left to the scene reader.
pub fn schema() -> Json {
    let to = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let mut object = table(&Object::params());
    object["properties"]["shape"] = json!({ "oneOf": shapes::KINDS.map(shape) });
    object["properties"]["material"] = to("material");
    object["properties"]["parts"] = json!({
        "description": "The material keys that differ on one part of a shape, or on one material of a model.",
        "type": "object",
        "additionalProperties": to("material"),
    });
    object["properties"]["nodes"] = json!({
        "description": "The keys of a model's nodes, by their names.",
        "type": "object",
        "additionalProperties": table(model::NODE_PARAMS),
    });
    object["not"] = json!({ "required": ["shape", model::FILE.key()] });

    let mut track = table(&params![track::TARGET, track::INTERPOLATION]);
    track["properties"][track::TIMES.key()] = json!({ "description": track::TIMES.help, "type": "array", "minItems": 1, "items": values(&track::TIMES) });
    track["properties"][track::VALUES] = json!({ "description": "The target's value at each time.", "type": "array", "minItems": 1 });
    track["required"] = json!([track::TARGET.key(), track::TIMES.key(), track::VALUES]);

    let mut material = table(&[&material::PARAMS[..], &params![model::FROM_FILE]].concat());
    material["properties"][UNIFORMS] =
        json!({ "description": "The values of a custom shader's own uniforms.", "type": "object" });

    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Shapelight scene",
        "type": "object",
        "required": ["version"],
        "additionalProperties": false,
        "properties": {
            "version": { "description": "The version of the format.", "enum": [number(VERSION)] },
            "camera": table(camera::PARAMS),
            "render": table(render::PARAMS),
            "object": { "type": "array", "maxItems": MAX_OBJECTS, "items": object },
            "light": { "type": "array", "maxItems": MAX_LIGHTS, "items": table(light::PARAMS) },
            "track": { "type": "array", "maxItems": track::MAX_TRACKS, "items": track },
        },
        "definitions": { "material": material },
    })
}

fn shape(kind: &'static ShapeKind) -> Json {
    let mut shape = table(&Shape::new(kind).params());
    shape["properties"][shapes::TYPE.key()]["enum"] = json!([kind.name.word]);
    shape
}

fn table(params: &[&AnyParam]) -> Json {
    let property = |param: &&AnyParam| {
        let mut property = values(param);
        property["description"] = param.help.into();
        if let Some(default) = default(param).filter(|_| !param.is_required) {
            property["default"] = default;
        }
        (param.key().to_owned(), property)
    };
    let properties: Map<_, _> = params.iter().map(property).collect();
    let mut table =
        json!({ "type": "object", "additionalProperties": false, "properties": properties });
    let required = Vec::from_iter(params.iter().filter(|param| param.is_required));
    if !required.is_empty() {
        table["required"] = required.iter().map(|param| param.key()).collect();
    }
    table
}

fn values(param: &AnyParam) -> Json {
    let one = json!({
        "type": if param.is_whole { "integer" } else { "number" },
        "minimum": number(param.min),
        "maximum": number(param.max),
    });
    let list = |least: u8, most: u8| json!({ "type": "array", "items": one, "minItems": least, "maxItems": most });
    let word = json!({ "enum": Vec::from_iter(param.choices().iter().map(|choice| choice.word)) });
    let text = json!({ "type": "string" });
    let path_or = |names: Vec<String>| json!({ "anyOf": [text, { "enum": names }] });
    match param.value_type {
        ValueType::Number(_) | ValueType::Count(_) => one,
        ValueType::Among(_) => json!({ "enum": param.counts() }),
        ValueType::Switch(_) => json!({ "type": "boolean" }),
        ValueType::Choice(_) => word,
        ValueType::Several(_) => json!({ "anyOf": [{ "type": "array", "items": word }, word] }),
        ValueType::Item => json!({ "type": ["string", "integer"] }),
        ValueType::Vector(_) => list(3, 3),
        ValueType::Extent(_) => json!({ "anyOf": [one, list(3, 3)] }),
        ValueType::Pair(_) => json!({ "anyOf": [one, list(2, 2)] }),
        ValueType::Points(_) => json!({ "type": "array", "items": list(2, 2) }),
        ValueType::Polygons => {
            json!({ "type": "array", "items": { "type": "array", "items": list(2, 2) } })
        }
        ValueType::Formula(_) => json!({ "type": ["string", "number"] }),
        ValueType::Interval(_) => {
            json!({ "type": "array", "items": { "anyOf": [one, text] }, "minItems": 2, "maxItems": 2 })
        }
        ValueType::Quad { .. } => list(4, 4),
        ValueType::Rotation => json!({ "anyOf": [list(3, 4), {
            "type": "object",
            "additionalProperties": false,
            "required": ["axis", "angle"],
            "properties": { "axis": list(3, 3), "angle": one },
        }] }),
        ValueType::Color(_) => json!({
            "anyOf": [one, list(3, 3), { "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" }]
        }),
        ValueType::Image => {
            path_or(builtin::image_names().map(|name| format!("builtin:{name}")).collect())
        }
        ValueType::Shader => {
            path_or(builtin::SHADERS.iter().map(|&(name, _)| name.into()).collect())
        }
        ValueType::File | ValueType::Text => text,
        ValueType::Uniform => json!({}),
    }
}

/// The value that an absent key always stands for, if there is one.
pub(super) fn default(param: &AnyParam) -> Option<Json> {
    let list = |numbers: &[f64]| numbers.iter().copied().map(number).collect::<Json>();
    Some(match param.value_type {
        _ if param.default_text.is_some() => return None,
        ValueType::Number(one) | ValueType::Extent(one) | ValueType::Pair(one) => number(one),
        ValueType::Count(count) | ValueType::Among(&[count, ..]) => count.into(),
        ValueType::Switch(on) => on.into(),
        ValueType::Choice(choices) => choices[0].word.into(),
        ValueType::Color([red, green, blue]) if red == green && green == blue => number(red),
        ValueType::Vector(numbers) | ValueType::Color(numbers) => list(&numbers),
        ValueType::Formula(text) => text.into(),
        ValueType::Interval(ends) => list(&ends),
        ValueType::Rotation => list(&[0.0; 3]),
        ValueType::Points(points) => points.iter().map(|point| list(&point.to_array())).collect(),
        _ => return None,
    })
}

/// A number as JSON. An integer gets no `.0`, since editors insert the number as it stands.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
