//! Reads the value of a parameter from TOML.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, DVec4};
use toml_edit::{Item, Value as Toml};

use crate::color::Hex;
use crate::formats::builtin::{self, strip_scheme};
use crate::param::{AnyParam, ImageSource, Value, ValueType};
use crate::problem::{Problem, Result};
use crate::scene::material::NO_SHADER;
use crate::text::{excerpt, tr};

pub fn number(toml: &Toml) -> Option<f64> {
    toml.as_float().or_else(|| toml.as_integer().map(|whole| whole as f64))
}

pub fn read(param: &AnyParam, item: &Item, folder: &Path) -> Result<Value> {
    let single = item.as_value().and_then(number);
    let list: Option<Vec<f64>> = item.as_array().and_then(|list| list.iter().map(number).collect());
    let value = match (param.value_type, single, list.as_deref(), item.as_str(), item.as_bool()) {
        (
            ValueType::Number(_)
            | ValueType::Count(_)
            | ValueType::Among(_)
            | ValueType::Item
            | ValueType::Uniform,
            Some(number),
            ..,
        ) => Value::Number(number),
        (ValueType::Pair(_), Some(both), ..) => Value::Pair(DVec2::splat(both)),
        (ValueType::Pair(_) | ValueType::Uniform, _, Some(&[x, y]), ..) => {
            Value::Pair(DVec2::new(x, y))
        }
        (ValueType::Points(_), ..) => {
            item.as_value().and_then(points).ok_or_else(|| wrong_type(param, item))?
        }
        (ValueType::Polygons, ..) => {
            let polygons = item.as_array().and_then(|list| list.iter().map(points).collect());
            Value::List(polygons.ok_or_else(|| wrong_type(param, item))?)
        }
        (ValueType::Formula(_), Some(number), ..) => {
            Value::Text(crate::text::number(number).into())
        }
        (ValueType::Interval(_), ..) => interval(item).ok_or_else(|| wrong_type(param, item))?,
        (ValueType::Extent(_) | ValueType::Color(_), Some(all), ..) => {
            Value::Vector(DVec3::splat(all))
        }
        (
            ValueType::Vector(_)
            | ValueType::Extent(_)
            | ValueType::Color(_)
            | ValueType::Rotation
            | ValueType::Uniform,
            _,
            Some(&[x, y, z]),
            ..,
        ) => Value::Vector(DVec3::new(x, y, z)),
        (ValueType::Rotation, _, Some(&[x, y, z, w]), ..) => {
            Value::Quaternion(DQuat::from_xyzw(x, y, z, w))
        }
        (ValueType::Rotation, ..) if item.is_table_like() => {
            axis_angle(item).ok_or_else(|| wrong_type(param, item))?
        }
        (ValueType::Uniform, _, Some(&[x, y, z, w]), ..) => Value::Quad(DVec4::new(x, y, z, w)),
        (ValueType::Uniform, _, _, Some(name), _)
            if name.starts_with(crate::shader::SOURCE_SCHEME) =>
        {
            Value::Text(name.into())
        }
        (ValueType::Uniform, _, _, Some(name), _)
            if !name.starts_with('#') || name.contains('.') =>
        {
            Value::Image(image(name, folder)?)
        }
        (ValueType::Color(_) | ValueType::Uniform, _, _, Some(text), _) => {
            Value::Hex(Hex::parse(text).ok_or_else(|| wrong_type(param, item))?)
        }
        (ValueType::Choice(_), _, _, Some(word), _) => param.choose(word)?,
        (ValueType::Several(_), _, _, Some(word), _) => param.choose_several([word])?,
        (ValueType::Several(_), ..) => {
            param.choose_several(words(item).ok_or_else(|| wrong_type(param, item))?)?
        }
        (ValueType::Image, _, _, Some(name), _) => Value::Image(image(name, folder)?),
        (ValueType::File, _, _, Some(name), _) if !name.is_empty() => {
            Value::File(path(name, folder)?)
        }
        (ValueType::Shader, _, _, Some(name), _) => shader(name, folder)?,
        (ValueType::Text | ValueType::Item | ValueType::Formula(_), _, _, Some(text), _) => {
            Value::Text(text.into())
        }
        (ValueType::Switch(_) | ValueType::Uniform, .., Some(on)) => Value::Switch(on),
        _ => return Err(wrong_type(param, item)),
    };
    param.check(&value)?;
    Ok(value)
}

fn axis_angle(item: &Item) -> Option<Value> {
    let table = item.as_table_like().filter(|table| table.len() == 2)?;
    let axis: Option<Vec<f64>> = table.get("axis")?.as_array()?.iter().map(number).collect();
    let axis = <[f64; 3]>::try_from(axis?).ok()?;
    Some(Value::AxisAngle(axis.into(), number(table.get("angle")?.as_value()?)?))
}

fn words(item: &Item) -> Option<Vec<&str>> {
    item.as_array()?.iter().map(Toml::as_str).collect()
}

fn interval(item: &Item) -> Option<Value> {
    let end = |toml: &Toml| {
        number(toml).map(Value::Number).or_else(|| Some(Value::Text(toml.as_str()?.into())))
    };
    let ends = item.as_array().filter(|ends| ends.len() == 2)?;
    ends.iter().map(end).collect::<Option<_>>().map(Value::List)
}

fn points(list: &Toml) -> Option<Value> {
    let point = |toml: &Toml| {
        let numbers: Option<Vec<f64>> = toml.as_array()?.iter().map(number).collect();
        <[f64; 2]>::try_from(numbers?).ok().map(DVec2::from)
    };
    list.as_array()?.iter().map(point).collect::<Option<_>>().map(Value::Points)
}

fn image(name: &str, folder: &Path) -> Result<Option<ImageSource>> {
    if name.is_empty() {
        return Ok(None);
    }
    if let Some(name) = strip_scheme(name, "builtin") {
        return builtin::image(name).map(Some);
    }
    Ok(Some(ImageSource::File(path(name, folder)?)))
}

fn shader(name: &str, folder: &Path) -> Result<Value> {
    Ok(match strip_scheme(name, "builtin") {
        _ if name.is_empty() => NO_SHADER,
        Some(_) => Value::Word(builtin::shader(name)?.0),
        None => Value::File(path(name, folder)?),
    })
}

fn path(name: &str, folder: &Path) -> Result<Arc<Path>> {
    if name.contains("://") {
        return Err(Problem::new(
            tr!("`{name}` is a URL, and only local files are read.", name = excerpt(name)),
            tr!("Save the file beside the scene, and give its path."),
        ));
    }
    let mut path = folder.join(name);
    if name.contains('\\') && !crate::formats::files::exists(&path) {
        path = folder.join(name.replace('\\', "/"));
    }
    Ok(path.components().collect::<std::path::PathBuf>().into())
}

fn wrong_type(param: &AnyParam, item: &Item) -> Problem {
    Problem::new(cannot_be(param.key(), item), param.value_type.spelling())
}

pub fn cannot_be(key: &str, item: &Item) -> String {
    let found = match item.as_value() {
        Some(value) => excerpt(value.clone().decorated("", "").to_string().trim()),
        None => return tr!("`{key}` cannot be this kind of table.", key = key),
    };
    tr!("`{key}` cannot be {found}.", key = key, found = found)
}
