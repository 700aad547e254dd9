//! Reads the value of a parameter from TOML.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, DVec4};
use toml_edit::{Item, Value as Toml};

use crate::color::Hex;
use crate::formats::builtin::{self, strip_scheme};
use crate::param::{ImageSource, Kind, Param, Value};
use crate::problem::{Problem, Result};
use crate::scene::material::NO_SHADER;
use crate::text::{excerpt, tr};

pub fn number(toml: &Toml) -> Option<f64> {
    toml.as_float().or_else(|| toml.as_integer().map(|whole| whole as f64))
}

pub fn read(param: &Param, item: &Item, folder: &Path) -> Result<Value> {
    let single = item.as_value().and_then(number);
    let list: Option<Vec<f64>> = item.as_array().and_then(|list| list.iter().map(number).collect());
    let value = match (param.kind, single, list.as_deref(), item.as_str(), item.as_bool()) {
        (
            Kind::Number(_) | Kind::Count(_) | Kind::Among(_) | Kind::Item | Kind::Uniform,
            Some(number),
            ..,
        ) => Value::Number(number),
        (Kind::Pair(_), Some(both), ..) => Value::Pair(DVec2::splat(both)),
        (Kind::Pair(_) | Kind::Uniform, _, Some(&[x, y]), ..) => Value::Pair(DVec2::new(x, y)),
        (Kind::Points(_), ..) => {
            Value::Points(points(item).ok_or_else(|| wrong_type(param, item))?)
        }
        (Kind::Extent(_) | Kind::Color(_), Some(all), ..) => Value::Vector(DVec3::splat(all)),
        (
            Kind::Vector(_) | Kind::Extent(_) | Kind::Color(_) | Kind::Rotation | Kind::Uniform,
            _,
            Some(&[x, y, z]),
            ..,
        ) => Value::Vector(DVec3::new(x, y, z)),
        (Kind::Rotation, _, Some(&[x, y, z, w]), ..) => {
            Value::Quaternion(DQuat::from_xyzw(x, y, z, w))
        }
        (Kind::Uniform, _, Some(&[x, y, z, w]), ..) => Value::Quad(DVec4::new(x, y, z, w)),
        (Kind::Uniform, _, _, Some(name), _) if !name.starts_with('#') || name.contains('.') => {
            Value::Image(image(name, folder)?)
        }
        (Kind::Color(_) | Kind::Uniform, _, _, Some(text), _) => {
            Value::Hex(Hex::parse(text).ok_or_else(|| wrong_type(param, item))?)
        }
        (Kind::Choice(_), _, _, Some(word), _) => param.choose(word)?,
        (Kind::Several(_), _, _, Some(word), _) => param.choose_several([word])?,
        (Kind::Several(_), ..) => {
            param.choose_several(words(item).ok_or_else(|| wrong_type(param, item))?)?
        }
        (Kind::Image, _, _, Some(name), _) => Value::Image(image(name, folder)?),
        (Kind::File, _, _, Some(name), _) if !name.is_empty() => Value::File(path(name, folder)?),
        (Kind::Shader, _, _, Some(name), _) => shader(name, folder)?,
        (Kind::Text | Kind::Item, _, _, Some(text), _) => Value::Text(text.into()),
        (Kind::Switch(_) | Kind::Uniform, .., Some(on)) => Value::Switch(on),
        _ => return Err(wrong_type(param, item)),
    };
    param.check(&value)?;
    Ok(value)
}

fn words(item: &Item) -> Option<Vec<&str>> {
    item.as_array()?.iter().map(Toml::as_str).collect()
}

fn points(item: &Item) -> Option<Arc<[DVec2]>> {
    let point = |toml: &Toml| {
        let numbers: Option<Vec<f64>> = toml.as_array()?.iter().map(number).collect();
        <[f64; 2]>::try_from(numbers?).ok().map(DVec2::from)
    };
    item.as_array()?.iter().map(point).collect()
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
    if name.contains('\\') && !path.exists() {
        path = folder.join(name.replace('\\', "/"));
    }
    Ok(path.components().collect::<std::path::PathBuf>().into())
}

fn wrong_type(param: &Param, item: &Item) -> Problem {
    Problem::new(cannot_be(param.key, item), param.kind.spelling())
}

pub fn cannot_be(key: &str, item: &Item) -> String {
    let found = match item.as_value() {
        Some(value) => excerpt(value.clone().decorated("", "").to_string().trim()),
        None => return tr!("`{key}` cannot be this kind of table.", key = key),
    };
    tr!("`{key}` cannot be {found}.", key = key, found = found)
}
