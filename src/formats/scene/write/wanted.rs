//! What the tables of a scene file should hold, and how new ones are spelt.

use std::borrow::Cow;
use std::path::Path;

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::formats::scene::paths::References;
use crate::formats::{builtin, files};
use crate::param::{AnyParam, ImageSource, ParamType, Settings, Value, ValueType};
use crate::problem::Result;
use crate::scene::{Id, Light, NAME, Object, PARENT, Track, light, material, model, track};
use crate::text::number;

/// The values and nested tables that one table of the file should hold after saving.
#[derive(Clone, Default)]
pub struct Wanted<'a> {
    pub values: Vec<(AnyParam, Cow<'a, Value>)>,
    pub tables: Vec<(&'a str, Wanted<'a>)>,
    /// Whether nested tables match in any letter case. The names of parts do, and those of uniforms
    /// do not.
    pub ignores_case: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(params: &[&'static AnyParam], settings: &'a Settings) -> Self {
        let values = params.iter().filter_map(|param| {
            Some(((*param).clone(), Cow::Borrowed(settings.given_value(param)?)))
        });
        Self { values: values.collect(), ..Self::default() }
    }

    fn material(params: &[&'static AnyParam], settings: &'a Settings) -> Self {
        let mut uniforms = Self::default();
        material::uniforms(settings).for_each(|(name, value)| uniforms.add_uniform(name, value));
        Self { tables: vec![(material::UNIFORMS, uniforms)], ..Self::new(params, settings) }
    }

    /// Adds a uniform. Uniforms must come sorted by name. A struct becomes a table, unless a value
    /// has the struct's name.
    fn add_uniform(&mut self, name: &'a str, value: &'a Value) {
        let is_free =
            |(table, _): &(&str, _)| self.values.iter().all(|(param, _)| param.key() != *table);
        let Some((table, member)) = name.split_once('.').filter(is_free) else {
            return self
                .values
                .push((AnyParam::new(name.into(), ValueType::Uniform), Cow::Borrowed(value)));
        };
        let mut inner = self.tables.pop_if(|(key, _)| *key == table).unwrap_or_default().1;
        inner.add_uniform(member, value);
        self.tables.push((table, inner));
    }

    /// Moves a struct's member up to be a value of this table, for a text that has it under a
    /// quoted key.
    pub fn with_whole_key(mut self, key: &str) -> Self {
        if let Some(value) = self.take_value(key) {
            self.values.push((AnyParam::new(key.into(), ValueType::Uniform), value));
        }
        self
    }

    fn take_value(&mut self, key: &str) -> Option<Cow<'a, Value>> {
        if let Some(at) = self.values.iter().position(|(param, _)| param.key() == key) {
            return Some(self.values.remove(at).1);
        }
        let (table, member) = key.split_once('.')?;
        self.tables.iter_mut().find(|(name, _)| *name == table)?.1.take_value(member)
    }

    pub fn object(object: &'a Object, references: &References) -> Self {
        let params = object.material_params();
        let material = |settings| Self::material(&params, settings);
        let parts = object.parts.iter().map(|(name, part)| (&**name, material(part))).collect();
        let nodes =
            object.nodes.iter().map(|(name, keys)| (&**name, Self::new(model::NODE_PARAMS, keys)));
        let shape =
            object.shape.iter().map(|shape| ("shape", Self::new(&shape.params(), &shape.settings)));
        let tables = shape.chain([
            ("material", material(&object.material)),
            ("parts", Self { tables: parts, ignores_case: true, ..Self::default() }),
            ("nodes", Self { tables: nodes.collect(), ..Self::default() }),
        ]);
        Self { tables: tables.collect(), ..Self::new(&Object::params(), &object.settings) }
            .with_parent(object.parent, references)
    }

    pub fn light(light: &'a Light, references: &References) -> Self {
        Self::new(light::PARAMS, &light.settings).with_parent(light.parent, references)
    }

    fn with_parent(mut self, parent: Option<Id>, references: &References) -> Self {
        if let Some(value) = parent.and_then(|parent| references.spell_parent(parent)) {
            let is_named = self.values.first().is_some_and(|(param, _)| *param == NAME);
            self.values.insert(is_named.into(), (PARENT.erased().clone(), Cow::Owned(value)));
        }
        self
    }

    pub fn track(track: &Track, references: &References) -> Self {
        let path = references.spell_target(&track.target);
        let times = track.times.iter().copied().map(Value::Number);
        let mut values = vec![
            (track::TARGET.erased().clone(), Value::Text(path.into())),
            (track::TIMES.erased().clone(), Value::List(times.collect())),
            (track.target.param.renamed(track::VALUES), Value::List(track.values[..].into())),
        ];
        values.extend(
            track
                .interpolation
                .map(|kind| (track::INTERPOLATION.erased().clone(), kind.into_value())),
        );
        let values = values.into_iter().map(|(param, value)| (param, Cow::Owned(value)));
        Self { values: values.collect(), ..Self::default() }
    }

    fn direct_pairs(&self, prefix: &str, folder: &Path) -> Result<Vec<String>> {
        self.values.iter().map(|(param, value)| pair(prefix, param, value, folder)).collect()
    }

    /// Every value as `key = value`, with dotted keys for the tables inside.
    pub fn pairs(&self, prefix: &str, folder: &Path) -> Result<Vec<String>> {
        let mut pairs = self.direct_pairs(prefix, folder)?;
        for (name, table) in &self.tables {
            pairs.extend(table.pairs(&format!("{prefix}{}.", key(name)), folder)?);
        }
        Ok(pairs)
    }

    pub fn in_braces(&self, folder: &Path) -> Result<String> {
        Ok(format!("{{ {} }}", self.pairs("", folder)?.join(", ")))
    }

    /// The table as text: a blank line, the heading, a line for each value, and then the nested
    /// tables.
    pub fn under_heading(&self, heading: &str, folder: &Path) -> Result<String> {
        let mut lines = self.direct_pairs("", folder)?;
        let mut below = String::new();
        for (name, table) in &self.tables {
            if *name == "shape" && heading.starts_with("[[") {
                let is_named = self.values.iter().any(|(param, _)| *param == NAME);
                lines.insert(is_named.into(), format!("shape = {}", table.in_braces(folder)?));
            } else {
                let heading = format!("[{}.{}]", heading.trim_matches(['[', ']']), key(name));
                below += &table.under_heading(&heading, folder)?;
            }
        }
        Ok(if lines.is_empty() {
            below
        } else {
            format!("\n\n{heading}\n{}{below}", lines.join("\n"))
        })
    }
}

/// A name as a TOML key, in quotes where it needs them, as the name of a model's material may.
pub fn key(name: &str) -> String {
    name.to_toml_key()
}

pub fn pair(prefix: &str, param: &AnyParam, value: &Value, folder: &Path) -> Result<String> {
    Ok(format!("{prefix}{} = {}", key(param.key()), spell(param, value, folder)?))
}

pub fn spell(param: &AnyParam, value: &Value, folder: &Path) -> Result<String> {
    let quoted = |text: &str| TomlStringBuilder::new(text).as_basic().to_toml_value();
    let takes_one = matches!(param.value_type, ValueType::Extent(_) | ValueType::Color(_));
    Ok(match value {
        Value::Number(scalar) => number(*scalar),
        Value::Vector(all) if takes_one && all.min_element() == all.max_element() => number(all.x),
        Value::Pair(both) if both.x == both.y && matches!(param.value_type, ValueType::Pair(_)) => {
            number(both.x)
        }
        Value::Pair(_) | Value::Vector(_) | Value::Quad(_) | Value::Quaternion(_) => {
            list(value.numbers().into_iter().map(number))
        }
        Value::Points(points) => {
            list(points.iter().map(|point| list(point.to_array().map(number))))
        }
        Value::AxisAngle(axis, degrees) => {
            format!(
                "{{ axis = {}, angle = {} }}",
                list(axis.to_array().map(number)),
                number(*degrees)
            )
        }
        Value::List(values) => list(
            values.iter().map(|value| spell(param, value, folder)).collect::<Result<Vec<_>>>()?,
        ),
        Value::Switch(on) => on.to_string(),
        Value::Word(word) => quoted(word),
        Value::Words(words) => list(words.iter().map(|word| quoted(word))),
        Value::Text(text) => quoted(text),
        Value::Hex(hex) => quoted(&hex.to_string()),
        Value::Image(None) => quoted(""),
        Value::Image(Some(ImageSource::File(path))) | Value::File(path) => {
            quoted(&relative_text(path, folder)?)
        }
        Value::Image(Some(builtin)) => quoted(&builtin.to_string()),
    })
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn relative_text(path: &Path, folder: &Path) -> Result<String> {
    let text = files::unicode(&files::relative(path, folder))?.to_owned();
    Ok(if builtin::strip_scheme(&text, "builtin").is_some() { format!("./{text}") } else { text })
}

/// The settings as `key = value` lines for a generated scene. It has no file, so paths stay
/// absolute.
pub fn lines(params: &[&'static AnyParam], settings: &Settings) -> Result<String> {
    Ok(Wanted::new(params, settings).pairs("", Path::new(""))?.join("\n"))
}
