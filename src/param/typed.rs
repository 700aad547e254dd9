//! A parameter's declaration with the Rust type of its value.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

use super::{
    AnyParam, Choice, Choices, Color, ImageSource, ItemRef, Name, ParamType, Settings, Value,
    ValueType,
};
use crate::problem::Result;

/// The declaration of a parameter whose value is a `T`. [`Settings`] reads and writes it only as
/// that type.
#[derive(Debug)]
pub struct Param<T> {
    erased: AnyParam,
    pub(super) default: T,
}

/// A parameter that names an image. `None` removes the map that a part would inherit.
pub type ImageParam = Param<Option<ImageSource>>;

impl<T> Deref for Param<T> {
    type Target = AnyParam;

    fn deref(&self) -> &AnyParam {
        &self.erased
    }
}

impl<T> PartialEq for Param<T> {
    fn eq(&self, other: &Self) -> bool {
        self.erased == other.erased
    }
}

impl<T> PartialEq<Param<T>> for AnyParam {
    fn eq(&self, other: &Param<T>) -> bool {
        *self == other.erased
    }
}

impl<T> Param<T> {
    const fn new(
        key: &'static str,
        label: &'static str,
        value_type: ValueType,
        default: T,
    ) -> Self {
        let mut erased = AnyParam::new(Name::Static(key), value_type);
        erased.label = label;
        Self { erased, default }
    }

    /// The declaration without its type. Unlike `deref`, this works in a `static`.
    pub const fn erased(&self) -> &AnyParam {
        &self.erased
    }

    pub const fn help(mut self, help: &'static str) -> Self {
        self.erased.help = help;
        self
    }

    /// Describes a default that depends on other keys or on the scene, for the reference.
    pub const fn default_text(mut self, words: &'static str) -> Self {
        self.erased.default_text = Some(words);
        self
    }

    pub const fn required(mut self) -> Self {
        self.erased.is_required = true;
        self
    }

    /// Says when the key has an effect. The sidebar hides a key that has none, unless it is set.
    pub const fn applies_when(mut self, condition: fn(&Settings) -> bool) -> Self {
        self.erased.condition = condition;
        self
    }

    /// Makes the value a factor of `map`, so that its default is 1 once the map is set.
    pub const fn factor_of(mut self, map: &'static ImageParam) -> Self {
        self.erased.factor_of = Some(map);
        self
    }

    pub const fn range(mut self, min: f64, max: f64) -> Self {
        self.erased.min = min;
        self.erased.max = max;
        self
    }

    pub const fn at_least(mut self, min: f64) -> Self {
        self.erased.min = min;
        self
    }

    pub const fn step(mut self, step: f64) -> Self {
        self.erased.step = step;
        self
    }

    pub const fn unit(mut self, unit: &'static str) -> Self {
        self.erased.unit = unit;
        self
    }

    /// Makes the parameter a fraction, from 0 to 1.
    pub const fn fraction(self) -> Self {
        self.range(0.0, 1.0).step(0.005)
    }

    pub const fn degrees(self) -> Self {
        self.unit("°").step(0.5)
    }
}

impl<T: ParamType> Param<T> {
    /// The choice that `word` names, in any letter case.
    pub fn parse(&self, word: &str) -> Result<T> {
        Ok(self.typed(&Value::Word(self.known_word(word)?)))
    }

    /// `value` as this parameter's type. A value of another type gives the default.
    pub fn typed(&self, value: &Value) -> T {
        T::from_value(value).unwrap_or_else(|| self.default.clone())
    }

    /// One of `choices`. The first of them has to be `default`'s.
    pub const fn choice_among(
        key: &'static str,
        label: &'static str,
        default: T,
        choices: &'static [Choice],
    ) -> Self {
        Self::new(key, label, ValueType::Choice(choices), default)
    }
}

impl<T: Choices> Param<T> {
    /// One variant of an enum. The first is the default.
    pub const fn choice(key: &'static str, label: &'static str) -> Self {
        Self::choice_among(key, label, T::VARIANTS[0], T::CHOICES)
    }
}

impl<T: Choices> Param<Vec<T>> {
    /// Any number of an enum's variants. The default is none.
    pub const fn several(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Several(T::CHOICES), Vec::new())
    }
}

impl Param<f64> {
    pub const fn number(key: &'static str, label: &'static str, default: f64) -> Self {
        Self::new(key, label, ValueType::Number(default), default)
    }
}

impl Param<u32> {
    pub const fn count(key: &'static str, label: &'static str, default: u32) -> Self {
        Self::new(key, label, ValueType::Count(default), default)
    }

    /// One of `counts`. The first is the default.
    pub const fn count_among(
        key: &'static str,
        label: &'static str,
        counts: &'static [u32],
    ) -> Self {
        Self::new(key, label, ValueType::Among(counts), counts[0])
    }
}

impl Param<bool> {
    pub const fn switch(key: &'static str, label: &'static str, default: bool) -> Self {
        Self::new(key, label, ValueType::Switch(default), default)
    }
}

impl Param<DVec2> {
    /// Two numbers, which a scene file may write as one for both.
    pub const fn pair(key: &'static str, label: &'static str, default: f64) -> Self {
        Self::new(key, label, ValueType::Pair(default), DVec2::splat(default))
    }
}

impl Param<DVec3> {
    pub const fn vector(key: &'static str, label: &'static str, default: [f64; 3]) -> Self {
        Self::new(key, label, ValueType::Vector(default), DVec3::from_array(default))
    }

    /// Three numbers, which a scene file may write as one for all three.
    pub const fn extent(key: &'static str, label: &'static str, default: f64) -> Self {
        Self::new(key, label, ValueType::Extent(default), DVec3::splat(default))
    }
}

impl Param<DQuat> {
    pub const fn rotation(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Rotation, DQuat::IDENTITY)
    }
}

impl Param<Color> {
    pub const fn color(key: &'static str, label: &'static str, default: [f64; 3]) -> Self {
        Self::new(key, label, ValueType::Color(default), Color::Rgb(DVec3::from_array(default)))
    }
}

impl Param<Cow<'static, [DVec2]>> {
    pub const fn points(key: &'static str, label: &'static str, default: &'static [DVec2]) -> Self {
        Self::new(key, label, ValueType::Points(default), Cow::Borrowed(default))
    }
}

impl Param<Vec<Cow<'static, [DVec2]>>> {
    pub const fn polygons(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Polygons, Vec::new())
    }
}

impl Param<Cow<'static, str>> {
    pub const fn formula(key: &'static str, label: &'static str, default: &'static str) -> Self {
        Self::new(key, label, ValueType::Formula(default), Cow::Borrowed(default))
    }
}

impl Param<[Value; 2]> {
    /// The ends of a range, each a [`Value::Number`] or the [`Value::Text`] of a formula.
    pub const fn interval(key: &'static str, label: &'static str, [from, to]: [f64; 2]) -> Self {
        let ends = [Value::Number(from), Value::Number(to)];
        Self::new(key, label, ValueType::Interval([from, to]), ends)
    }
}

impl Param<Option<ImageSource>> {
    pub const fn image(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Image, None)
    }
}

impl Param<Option<Arc<Path>>> {
    pub const fn file(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::File, None)
    }
}

impl Param<Option<Arc<str>>> {
    pub const fn text(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Text, None)
    }
}

impl Param<Option<ItemRef>> {
    pub const fn item(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Item, None)
    }
}

impl Param<Value> {
    /// A shader: a [`Value::File`], or a [`Value::Word`] with the name of a built-in one.
    pub const fn shader(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueType::Shader, Value::Word(""))
    }
}
