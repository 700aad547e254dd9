//! A parameter's declaration without its Rust type, for code that handles every key alike.

use std::path::Path;

use glam::{DVec2, DVec3, DVec4};

use super::{Choice, HUGE, ImageParam, Name, Settings, Value, ValueType};
use crate::problem::{Problem, Result};
use crate::text::{self, tr};

/// The declaration of a parameter of any type: its key, label, help, default and range. The scene
/// reader and writer, the schema, the reference and the sidebar work from it.
#[derive(Clone, Debug)]
pub struct AnyParam {
    pub(super) key: Name,
    pub label: &'static str,
    pub help: &'static str,
    pub unit: &'static str,
    pub value_type: ValueType,
    /// The lower bound of every number in the value.
    pub min: f64,
    /// The upper bound of every number in the value.
    pub max: f64,
    /// What a drag of one pixel adds.
    pub step: f64,
    /// Whether the value's numbers must be integers.
    pub is_whole: bool,
    /// Whether a table has to set the key.
    pub is_required: bool,
    /// The default in words, for the reference, where it depends on other keys or on the scene.
    pub default_text: Option<&'static str>,
    /// The map that the value multiplies. With that map, the default is 1.
    pub factor_of: Option<&'static ImageParam>,
    pub(super) condition: fn(&Settings) -> bool,
}

/// An array of [`AnyParam`]s, from parameters of different types.
macro_rules! params {
    ($($param:expr),* $(,)?) => { [$($param.erased()),*] };
}
pub(crate) use params;

/// A problem with the keys of one table, and the key whose line the message should point at.
#[derive(Debug)]
pub struct KeyProblem {
    pub key: Name,
    pub problem: Problem,
}

impl From<KeyProblem> for Problem {
    fn from(blamed: KeyProblem) -> Self {
        blamed.problem
    }
}

/// Parameters are equal if their keys are, since a key is unique within its table.
impl PartialEq for AnyParam {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl AnyParam {
    /// A parameter without a label or help, such as a shader declares at run time.
    pub const fn new(key: Name, value_type: ValueType) -> Self {
        let (min, max, step) = match value_type {
            ValueType::Color(_) => (0.0, 1.0, 0.005),
            ValueType::Uniform => (-(u32::MAX as f64), u32::MAX as f64, 0.01),
            ValueType::Count(_) => (1.0, HUGE, 0.25),
            _ => (-HUGE, HUGE, 0.01),
        };
        Self {
            key,
            label: "",
            help: "",
            unit: "",
            value_type,
            min,
            max,
            step,
            is_whole: matches!(value_type, ValueType::Count(_)),
            is_required: false,
            default_text: None,
            factor_of: None,
            condition: |_| true,
        }
    }

    /// The key in a scene file.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The same declaration under another key.
    pub fn renamed(&self, key: &'static str) -> Self {
        Self { key: Name::Static(key), ..self.clone() }
    }

    /// Whether the key has any effect in `table`, whose dependent defaults are filled in.
    pub fn applies_to(&self, table: &Settings) -> bool {
        (self.condition)(table)
    }

    pub fn default_value(&self) -> Value {
        match self.value_type {
            ValueType::Number(number) => Value::Number(number),
            ValueType::Count(count) => Value::Number(count.into()),
            ValueType::Switch(on) => Value::Switch(on),
            ValueType::Choice(choices) => Value::Word(choices[0].word),
            ValueType::Vector(numbers) | ValueType::Color(numbers) => Value::Vector(numbers.into()),
            ValueType::Extent(number) => Value::Vector(DVec3::splat(number)),
            ValueType::Among(counts) => Value::Number(counts[0].into()),
            ValueType::Pair(number) => Value::Pair(DVec2::splat(number)),
            ValueType::Points(points) => Value::Points(points.into()),
            ValueType::Polygons => Value::List([].into()),
            ValueType::Formula(text) => Value::Text(text.into()),
            ValueType::Interval(ends) => Value::List(ends.map(Value::Number).into()),
            ValueType::Rotation => Value::Vector(DVec3::ZERO),
            ValueType::Quad { .. } => Value::Quad(DVec4::ZERO),
            ValueType::Shader => Value::Word(""),
            ValueType::Uniform => Value::Number(0.0),
            ValueType::Image => Value::Image(None),
            ValueType::File => Value::File(Path::new("").into()),
            ValueType::Text | ValueType::Item => Value::Text("".into()),
            ValueType::Several(_) => Value::Words([].into()),
        }
    }

    /// Whether both parameters have the same key and type, so that one value can serve both.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other
            && std::mem::discriminant(&self.value_type) == std::mem::discriminant(&other.value_type)
    }

    pub fn choices(&self) -> &'static [Choice] {
        match self.value_type {
            ValueType::Choice(choices) | ValueType::Several(choices) => choices,
            _ => &[],
        }
    }

    /// The allowed counts of a [`ValueType::Among`] parameter, in ascending order. Empty for other
    /// types.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = if let ValueType::Among(counts) = self.value_type {
            counts.to_vec()
        } else {
            Vec::new()
        };
        counts.sort_unstable();
        counts
    }

    /// The choice that `word` names, in any letter case.
    pub fn choose(&self, word: &str) -> Result<Value> {
        self.known_word(word).map(Value::Word)
    }

    /// The choices that `words` name, without duplicates and in the order of declaration.
    pub fn choose_several<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Result<Value> {
        let words: Result<Vec<_>> = words.into_iter().map(|word| self.known_word(word)).collect();
        let chosen = words?;
        let all = self.choices().iter().map(|choice| choice.word);
        Ok(Value::Words(all.filter(|word| chosen.contains(word)).collect()))
    }

    pub(super) fn known_word(&self, word: &str) -> Result<&'static str> {
        let words = || self.choices().iter().map(|choice| choice.word);
        let found = words().find(|known| known.eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| {
            let cause = tr!(
                "`{word}` is not a known `{key}`.",
                word = text::excerpt(word),
                key = self.key()
            );
            Problem::new(cause, text::suggest(word, words()))
        })
    }

    pub fn check(&self, value: &Value) -> Result<()> {
        if let Value::List(items) = value {
            return items.iter().try_for_each(|item| self.check(item));
        }
        value.numbers().into_iter().try_for_each(|number| self.check_number(number))
    }

    fn check_number(&self, number: f64) -> Result<()> {
        let key = self.key();
        let found = text::number(number);
        if matches!(self.value_type, ValueType::Among(counts) if !counts.iter().any(|count| f64::from(*count) == number))
        {
            let names = self.counts().iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
            return Err(Problem::new(
                tr!("`{key}` cannot be {found}.", key = key, found = found),
                tr!("Use one of: {names}.", names = names),
            ));
        }
        let cause = if !number.is_finite() {
            tr!("`{key}` is {found}, which is not a finite number.", key = key, found = found)
        } else if !(self.min..=self.max).contains(&number) {
            tr!("`{key}` is {found}, which is out of range.", key = key, found = found)
        } else if self.is_whole && number.fract() != 0.0 {
            tr!("`{key}` is {found}, which is not a whole number.", key = key, found = found)
        } else {
            return Ok(());
        };
        let (min, max) = (text::number(self.min), text::number(self.max));
        let cure = match self.value_type {
            ValueType::Color(_) => tr!(
                "Use numbers from {min} to {max}, where 1 is white, or \"#rrggbb\".",
                min = min,
                max = max
            ),
            _ => tr!("Use a number from {min} to {max}.", min = min, max = max),
        };
        Err(Problem::new(cause, cure))
    }

    /// A problem that this key is to blame for.
    pub fn problem(&self, cause: String, cure: String) -> KeyProblem {
        KeyProblem { key: self.key.clone(), problem: Problem::new(cause, cure) }
    }
}
