//! Makes `docs/reference.md` and `docs/scene.schema.json` from the declarations, and fails when
//! they are stale. With `SHAPELIGHT_UPDATE=1` it writes them.

use std::path::Path;

use super::schema;
use crate::param::{AnyParam, HUGE, TINY, ValueType, params};
use crate::scene::{Object, camera, light, material, model, render, track};
use crate::shapes::{self, Shape};
use crate::text::number;

const OPENING: &str = "\
# Scene reference

Every key of a [scene file](scenes.md), which also says how colours and images are written. This page is
made from the declarations in the source: `SHAPELIGHT_UPDATE=1 scripts/test --lib reference` renews it.
";

fn page() -> String {
    let mut page = OPENING.to_owned();
    page += &section("## `[camera]`", camera::PARAMS);
    page += &section("## `[render]`", render::PARAMS);
    page += &section("## `[[light]]`", light::PARAMS);
    page += &section(
        "## `[[object]]`\n\nIt has a `file` or a [`shape`](#objectshape). With neither, it is a [group](motion.md#groups-and-parents).\n`[object.nodes.NAME]` takes `visible` for a node of a model.",
        &Object::params(),
    );
    page += &section(
        "## `[object.material]`\n\n`[object.parts.NAME]` takes the same keys. `uniforms` is a table of a \
         [shader's own values](shaders.md#your-own-uniforms).",
        &[&material::PARAMS[..], &params![model::FROM_FILE]].concat(),
    );
    page += &section(
        "## `[[track]]`\n\nIt also needs `times` and `values`, two lists with an entry for each [keyframe](motion.md#keyframes).",
        &params![track::TARGET, track::INTERPOLATION],
    );
    page += &section(
        "## `[object.shape]`\n\nEvery shape has these keys, and those of its type.",
        &[&params![shapes::TYPE], &shapes::VERTEX_PARAMS[..]].concat(),
    );
    for kind in shapes::KINDS {
        let mut heading = format!("### `{}`", kind.name.word);
        if !kind.parts.is_empty() {
            let parts = Vec::from_iter(kind.parts.iter().map(|part| format!("`{}`", part.word)));
            heading += &format!("\n\nParts: {}.", parts.join(", "));
        }
        page += &section(&heading, &Shape::new(kind).geometry_params()[1..]);
    }
    page
}

fn section(heading: &str, params: &[&AnyParam]) -> String {
    let rows: String = params.iter().map(|param| row(param)).collect();
    format!("\n{heading}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n{rows}")
}

fn row(param: &AnyParam) -> String {
    let default = match (param.default_text, schema::default(param)) {
        _ if param.is_required => "required".into(),
        (Some(words), _) => words.into(),
        (None, Some(value)) => format!("`{}`", value.to_string().replace(',', ", ")),
        (None, None) => "none".into(),
    };
    format!("| `{}` | {} | {default} | {} |\n", param.key(), takes(param), param.help)
}

fn takes(param: &AnyParam) -> String {
    let words =
        || Vec::from_iter(param.choices().iter().map(|choice| format!("`{}`", choice.word)));
    let range = match (param.min, param.max) {
        (min, max) if max < HUGE => format!(", {} to {}", number(min), number(max)),
        (min, _) if min > 0.0 && min <= TINY => ", above 0".into(),
        (min, _) if min > -HUGE => format!(", from {}", number(min)),
        _ => String::new(),
    };
    match param.value_type {
        ValueType::Number(_) if param.unit == "°" => format!("degrees{range}"),
        ValueType::Number(_) => format!("number{range}"),
        ValueType::Count(_) => format!("count{range}"),
        ValueType::Among(_) => Vec::from_iter(param.counts().iter().map(u32::to_string)).join(", "),
        ValueType::Switch(_) => "`true`, `false`".into(),
        ValueType::Choice(_) => words().join(", "),
        ValueType::Several(_) => format!("a list of {}", words().join(", ")),
        ValueType::Item => "name or index".into(),
        ValueType::Vector(_) => format!("three numbers{range}"),
        ValueType::Extent(_) => format!("one number or three{range}"),
        ValueType::Pair(_) => format!("one number or two{range}"),
        ValueType::Points(_) => "a list of pairs".into(),
        ValueType::Polygons => "a list of lists of pairs".into(),
        ValueType::Formula(_) => "formula".into(),
        ValueType::Interval(_) => "two numbers or formulas".into(),
        ValueType::Rotation => {
            "three angles, a quaternion `[x, y, z, w]`, or `{ axis = [x, y, z], angle = 20 }`"
                .into()
        }
        ValueType::Color(_) => format!("colour{range}"),
        ValueType::Image => "image".into(),
        ValueType::File => "path".into(),
        ValueType::Shader => "path or `builtin:NAME`".into(),
        ValueType::Text => "text".into(),
        ValueType::Quad { .. } | ValueType::Uniform => unreachable!("only shaders declare these"),
    }
}

#[test]
fn the_reference_and_the_schema_are_current() {
    for (name, text) in
        [("reference.md", page()), ("scene.schema.json", format!("{:#}\n", schema::schema()))]
    {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("SHAPELIGHT_UPDATE").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == text,
            "docs/{name} is stale. Run: SHAPELIGHT_UPDATE=1 scripts/test --lib reference"
        );
    }
}

#[test]
fn a_stated_default_is_what_an_absent_key_gets() {
    let shapes = shapes::KINDS.map(Shape::new);
    let tables = shapes.iter().map(|shape| (shape.params(), shape.completed())).chain([
        (light::PARAMS.into(), light::Light::new(Default::default()).completed()),
        (material::PARAMS.clone(), material::completed(Default::default())),
    ]);
    for (params, completed) in tables {
        for param in
            params.iter().filter(|param| param.default_text.is_none() && !param.is_required)
        {
            assert_eq!(completed.value(param), param.default_value(), "{}", param.key());
        }
    }
}
