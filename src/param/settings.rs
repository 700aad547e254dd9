//! The values that one table of a scene sets.

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use super::{AnyParam, Color, ImageParam, ImageSource, Name, Param, ParamType, Value};
use crate::color::ColorSpace;

/// The parameter values of one table of a scene.
///
/// Only values that were set are stored, so that defaults can depend on other keys and a field can
/// be reset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The values, sorted by key so that equal settings compare equal.
    entries: Vec<(Name, Value)>,
}

/// Access to one known key, in its own type.
impl Settings {
    /// The value that is set, or else the default.
    pub fn get<T: ParamType>(&self, param: &Param<T>) -> T {
        self.given(param).unwrap_or_else(|| param.default.clone())
    }

    /// The value, if it is set.
    pub fn given<T: ParamType>(&self, param: &Param<T>) -> Option<T> {
        T::from_value(self.given_value(param)?)
    }

    pub fn set<T: ParamType>(&mut self, param: &Param<T>, value: T) {
        self.set_value(param, value.into_value());
    }

    pub fn with<T: ParamType>(mut self, param: &Param<T>, value: T) -> Self {
        self.set(param, value);
        self
    }

    /// Sets the value unless one is given.
    pub fn fall_back<T: ParamType>(&mut self, param: &Param<T>, value: T) {
        if !self.has(param) {
            self.set(param, value);
        }
    }

    /// Sets a value from a model, clamped to the parameter's range. A value with a NaN is left out.
    pub fn set_within_range<T: ParamType>(&mut self, param: &Param<T>, value: T) {
        let within = |number: f64| number.clamp(param.min, param.max);
        let clamped = match value.into_value() {
            value if value.numbers().iter().any(|number| number.is_nan()) => return,
            Value::Number(number) => Value::Number(within(number)),
            Value::Vector(vector) => Value::Vector(vector.map(within)),
            other => other,
        };
        self.set_value(param, clamped);
    }

    /// The colour as the values that a shader gets. Only a hex colour is decoded by `space`.
    pub fn color(&self, param: &Param<Color>, space: ColorSpace) -> DVec3 {
        self.get(param).resolve(space)
    }

    /// Like [`Self::get`], but borrows the text.
    pub fn text(&self, param: &Param<Option<Arc<str>>>) -> Option<&str> {
        if let Value::Text(text) = self.given_value(param)? { Some(text) } else { None }
    }

    /// Like [`Self::get`], but borrows the path.
    pub fn file(&self, param: &Param<Option<Arc<Path>>>) -> Option<&Arc<Path>> {
        if let Value::File(path) = self.given_value(param)? { Some(path) } else { None }
    }

    /// Like [`Self::get`], but borrows the image's source.
    pub fn image(&self, param: &ImageParam) -> Option<&ImageSource> {
        if let Value::Image(source) = self.given_value(param)? { source.as_ref() } else { None }
    }
}

/// Access to keys of any type.
impl Settings {
    fn find(&self, key: &str) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&key, |(key, _)| key)
    }

    fn insert(&mut self, key: &Name, value: Value) {
        match self.find(key) {
            Ok(index) => self.entries[index].1 = value,
            Err(index) => self.entries.insert(index, (key.clone(), value)),
        }
    }

    pub fn has(&self, param: &AnyParam) -> bool {
        self.given_value(param).is_some()
    }

    /// The value, if it is set.
    pub fn given_value(&self, param: &AnyParam) -> Option<&Value> {
        self.find(&param.key).ok().map(|index| &self.entries[index].1)
    }

    /// The value that is set, or else the default.
    pub fn value(&self, param: &AnyParam) -> Value {
        self.given_value(param).cloned().unwrap_or_else(|| param.default_value())
    }

    /// Sets a value that was read or made for this parameter's [`ValueType`](super::ValueType).
    pub fn set_value(&mut self, param: &AnyParam, value: Value) {
        self.insert(&param.key, value);
    }

    pub fn unset(&mut self, param: &AnyParam) {
        self.entries.retain(|(key, _)| *key != param.key);
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(key, value)| (&**key, value))
    }

    /// A value that stands for one key of exactly these settings, for an error that they cause together.
    pub fn culprit(&self, key: &str) -> Value {
        let entries =
            self.entries().flat_map(|(key, value)| [Value::Text(key.into()), value.clone()]);
        Value::List([Value::Text(key.into())].into_iter().chain(entries).collect())
    }

    pub fn has_hex_color(&self) -> bool {
        self.entries.iter().any(|(_, value)| matches!(value, Value::Hex(_)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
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
}
