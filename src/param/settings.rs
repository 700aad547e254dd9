//! The values that one table of a scene sets.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, EulerRot};

use super::{ImageSource, Param, Value};
use crate::color::ColorSpace;

/// The parameter values of one table of a scene.
///
/// Only values that were set are stored, so that defaults can depend on other keys and a field can
/// be reset. Reading a parameter as a type that it was not declared with is a bug, and panics.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The values, sorted by key so that equal settings compare equal.
    entries: Vec<(&'static str, Value)>,
}

impl Settings {
    fn find(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&key, |(key, _)| key)
    }

    fn insert(&mut self, key: &'static str, value: Value) {
        match self.find(key) {
            Ok(index) => self.entries[index].1 = value,
            Err(index) => self.entries.insert(index, (key, value)),
        }
    }

    pub fn given(&self, param: &Param) -> Option<&Value> {
        self.find(param.key).ok().map(|index| &self.entries[index].1)
    }

    pub fn has(&self, param: &Param) -> bool {
        self.given(param).is_some()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.entries.iter().map(|(key, value)| (*key, value))
    }

    pub fn has_hex_color(&self) -> bool {
        self.entries.iter().any(|(_, value)| matches!(value, Value::Hex(_)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn value(&self, param: &Param) -> Value {
        self.given(param).cloned().unwrap_or_else(|| param.default_value())
    }

    pub fn set(&mut self, param: &Param, value: Value) {
        self.insert(param.key, value);
    }

    pub fn with(mut self, param: &Param, value: Value) -> Self {
        self.set(param, value);
        self
    }

    /// Sets the value unless one is given.
    pub fn fall_back(&mut self, param: &Param, value: Value) {
        if !self.has(param) {
            self.set(param, value);
        }
    }

    pub fn unset(&mut self, param: &Param) {
        self.entries.retain(|(key, _)| *key != param.key);
    }

    pub fn overlaid(&self, over: &Self) -> Self {
        let mut merged = self.clone();
        for (key, value) in &over.entries {
            merged.insert(key, value.clone());
        }
        merged
    }

    /// Keeps only the keys that `other` sets to the same value.
    pub fn keep_common(&mut self, other: &Self) {
        self.entries.retain(|entry| other.entries.contains(entry));
    }

    /// Sets a value from a model, clamped to the parameter's range. A value with a NaN is left out.
    pub fn set_within_range(&mut self, param: &Param, value: Value) {
        let within = |number: f64| number.clamp(param.min, param.max);
        match value {
            _ if value.numbers().iter().any(|number| number.is_nan()) => {}
            Value::Number(number) => self.set(param, Value::Number(within(number))),
            Value::Vector(vector) => self.set(param, Value::Vector(vector.map(within))),
            other => self.set(param, other),
        }
    }

    pub fn number(&self, param: &Param) -> f64 {
        match self.value(param) {
            Value::Number(number) => number,
            other => misread(param, other),
        }
    }

    pub fn count(&self, param: &Param) -> u32 {
        self.number(param) as u32
    }

    pub fn is_on(&self, param: &Param) -> bool {
        self.value(param) == Value::Switch(true)
    }

    pub fn word(&self, param: &Param) -> &'static str {
        match self.value(param) {
            Value::Word(word) => word,
            other => misread(param, other),
        }
    }

    pub fn words(&self, param: &Param) -> Arc<[&'static str]> {
        match self.value(param) {
            Value::Words(words) => words,
            other => misread(param, other),
        }
    }

    pub fn text(&self, param: &Param) -> Option<&str> {
        match self.given(param) {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    pub fn pair(&self, param: &Param) -> DVec2 {
        match self.value(param) {
            Value::Pair(pair) => pair,
            other => misread(param, other),
        }
    }

    pub fn points(&self, param: &Param) -> Arc<[DVec2]> {
        match self.value(param) {
            Value::Points(points) => points,
            other => misread(param, other),
        }
    }

    pub fn vector(&self, param: &Param) -> DVec3 {
        match self.value(param) {
            Value::Vector(vector) => vector,
            other => misread(param, other),
        }
    }

    pub fn rotation(&self, param: &Param) -> DQuat {
        match self.value(param) {
            Value::Quaternion(quaternion) => quaternion.normalize(),
            _ => {
                let radians = self.vector(param).map(f64::to_radians);
                DQuat::from_euler(EulerRot::XYZ, radians.x, radians.y, radians.z)
            }
        }
    }

    /// The colour as the values that a shader gets. Only a hex colour is decoded by `space`.
    pub fn color(&self, param: &Param, space: ColorSpace) -> DVec3 {
        match self.value(param) {
            Value::Hex(hex) => space.decode(hex.shown()),
            _ => self.vector(param),
        }
    }

    pub fn file(&self, param: &Param) -> Option<&Arc<Path>> {
        match self.given(param) {
            Some(Value::File(path)) => Some(path),
            _ => None,
        }
    }

    pub fn image(&self, param: &Param) -> Option<&ImageSource> {
        match self.given(param) {
            Some(Value::Image(source)) => source.as_ref(),
            _ => None,
        }
    }
}

fn misread(param: &Param, value: Value) -> ! {
    unreachable!("`{}` is read as another type than {value:?}", param.key)
}
