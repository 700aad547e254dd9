//! How a parameter is described. One declaration gives the key in a scene file, its check,
//! and the field in the sidebar.

mod image;
mod settings;
mod value;

use std::path::Path;

use glam::{DVec2, DVec3, DVec4};

pub use image::{Content, ImageSource, ModelImage, Reading};
pub use settings::Settings;
pub use value::Value;

use crate::problem::{Problem, Result};
use crate::text::{self, tr};

/// The largest length, coordinate or angle.
pub const HUGE: f64 = 1e9;
/// The smallest length.
pub const TINY: f64 = 1e-6;

/// The declaration of one parameter: its key, label, help, type, default and range.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub unit: &'static str,
    pub kind: Kind,
    /// The lower bound of every number in the value.
    pub min: f64,
    /// The upper bound of every number in the value.
    pub max: f64,
    /// What a drag of one pixel adds.
    pub step: f64,
    /// Whether the value's numbers must be integers.
    pub is_whole: bool,
    /// The default in words, for the reference, where it depends on other keys or on the scene.
    pub unless_set: Option<&'static str>,
}

/// The type of a parameter, with its default.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number(f64),
    Count(u32),
    /// One of these counts. The first is the default.
    Among(&'static [u32]),
    Switch(bool),
    /// One of these choices. The first is the default.
    Choice(&'static [Choice]),
    /// Any number of these choices. The default is none.
    Several(&'static [Choice]),
    /// An item of a list, by its name or its index.
    Item,
    Vector([f64; 3]),
    /// Three numbers, or one for all three.
    Extent(f64),
    /// Two numbers, or one for both.
    Pair(f64),
    Points(&'static [[f64; 2]]),
    /// Four numbers. The default is all zeros.
    Quad {
        is_color: bool,
    },
    /// Euler angles or a quaternion.
    Rotation,
    Color([f64; 3]),
    Image,
    /// The path of a model.
    File,
    /// The path of a shader, or the name of a built-in one.
    Shader,
    /// Any value that a uniform can hold. Its type is not known until its shader is loaded.
    Uniform,
    Text,
}

impl Kind {
    /// A hint on how to write a value of this kind in a scene file, for error messages.
    pub fn spelling(self) -> String {
        match self {
            Self::Pair(_) => tr!("Use one number, or a list of two."),
            Self::Points(_) => tr!("Use a list of points, such as [[1, 0], [0.5, 2]]."),
            Self::Number(_) | Self::Count(_) | Self::Among(_) => {
                tr!("Use a number, without quotes.")
            }
            Self::Switch(_) => tr!("Use true or false, without quotes."),
            Self::Choice(choices) => {
                tr!("Use a word in quotes, such as \"{word}\".", word = choices[0].word)
            }
            Self::Several(choices) => {
                tr!("Use a list of words in quotes, such as [\"{word}\"].", word = choices[0].word)
            }
            Self::Item => tr!("Use a name in quotes, or an index."),
            Self::Vector(_) => tr!("Use three numbers: [x, y, z]."),
            Self::Extent(_) => tr!("Use one number, or three: [x, y, z]."),
            Self::Rotation => tr!("Use three angles [x, y, z], or a quaternion [x, y, z, w]."),
            Self::Color(_) => tr!("Use [r, g, b], one number for a grey, or \"#rrggbb\"."),
            Self::Image | Self::Shader => tr!("Use a path or \"builtin:NAME\", in quotes."),
            Self::File => tr!("Use a path, in quotes."),
            Self::Text => tr!("Use text in quotes."),
            Self::Quad { .. } => tr!("Use four numbers: [x, y, z, w]."),
            Self::Uniform => {
                tr!("Use true or false, up to four numbers, \"#rrggbb\" or the path of an image.")
            }
        }
    }
}

/// One option of a parameter: its word in a scene file, and its label in the window.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub word: &'static str,
    pub label: &'static str,
}

impl Choice {
    pub const fn new(word: &'static str, label: &'static str) -> Self {
        Self { word, label }
    }
}

/// A broken rule between the keys of one table, and the key to blame.
#[derive(Debug)]
pub struct Conflict {
    pub key: &'static str,
    pub problem: Problem,
}

impl From<Conflict> for Problem {
    fn from(conflict: Conflict) -> Self {
        conflict.problem
    }
}

/// Parameters are equal if their keys are, since a key is unique within its table.
impl PartialEq for Param {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Param {
    pub const fn new(key: &'static str, label: &'static str, kind: Kind) -> Self {
        let (min, max, step) = match kind {
            Kind::Color(_) => (0.0, 1.0, 0.005),
            Kind::Uniform => (-(u32::MAX as f64), u32::MAX as f64, 0.01),
            Kind::Count(_) => (1.0, HUGE, 0.25),
            _ => (-HUGE, HUGE, 0.01),
        };
        let is_whole = matches!(kind, Kind::Count(_));
        Self { key, label, help: "", unit: "", kind, min, max, step, is_whole, unless_set: None }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn unless_set(self, words: &'static str) -> Self {
        Self { unless_set: Some(words), ..self }
    }

    pub const fn range(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    pub const fn at_least(self, min: f64) -> Self {
        Self { min, ..self }
    }

    pub const fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Makes the parameter a fraction, from 0 to 1.
    pub const fn share(self) -> Self {
        self.range(0.0, 1.0).step(0.005)
    }

    pub const fn degrees(self) -> Self {
        self.unit("°").step(0.5)
    }

    pub fn default_value(&self) -> Value {
        match self.kind {
            Kind::Number(number) => Value::Number(number),
            Kind::Count(count) => Value::Number(count.into()),
            Kind::Switch(on) => Value::Switch(on),
            Kind::Choice(choices) => Value::Word(choices[0].word),
            Kind::Vector(numbers) | Kind::Color(numbers) => Value::Vector(numbers.into()),
            Kind::Extent(number) => Value::Vector(DVec3::splat(number)),
            Kind::Among(counts) => Value::Number(counts[0].into()),
            Kind::Pair(number) => Value::Pair(DVec2::splat(number)),
            Kind::Points(points) => {
                Value::Points(points.iter().copied().map(DVec2::from).collect())
            }
            Kind::Rotation => Value::Vector(DVec3::ZERO),
            Kind::Quad { .. } => Value::Quad(DVec4::ZERO),
            Kind::Shader => Value::Word(""),
            Kind::Uniform => Value::Number(0.0),
            Kind::Image => Value::Image(None),
            Kind::File => Value::File(Path::new("").into()),
            Kind::Text | Kind::Item => Value::Text("".into()),
            Kind::Several(_) => Value::Words([].into()),
        }
    }

    /// Whether both parameters have the same key and kind, so that one value can serve both.
    pub fn is_like(&self, other: &Self) -> bool {
        self == other && std::mem::discriminant(&self.kind) == std::mem::discriminant(&other.kind)
    }

    pub fn choices(&self) -> &'static [Choice] {
        match self.kind {
            Kind::Choice(choices) | Kind::Several(choices) => choices,
            _ => &[],
        }
    }

    /// The allowed counts of a [`Kind::Among`] parameter, in ascending order. Empty for other
    /// kinds.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts =
            if let Kind::Among(counts) = self.kind { counts.to_vec() } else { Vec::new() };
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

    fn known_word(&self, word: &str) -> Result<&'static str> {
        let words = || self.choices().iter().map(|choice| choice.word);
        let found = words().find(|known| known.eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| {
            let cause =
                tr!("`{word}` is not a known `{key}`.", word = text::excerpt(word), key = self.key);
            Problem::new(cause, text::suggest(word, words()))
        })
    }

    pub fn check(&self, value: &Value) -> Result<()> {
        value.numbers().into_iter().try_for_each(|number| self.check_number(number))
    }

    fn check_number(&self, number: f64) -> Result<()> {
        let key = self.key;
        let found = text::number(number);
        if matches!(self.kind, Kind::Among(counts) if !counts.iter().any(|count| f64::from(*count) == number))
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
        let cure = match self.kind {
            Kind::Color(_) => tr!(
                "Use numbers from {min} to {max}, where 1 is white, or \"#rrggbb\".",
                min = min,
                max = max
            ),
            _ => tr!("Use a number from {min} to {max}.", min = min, max = max),
        };
        Err(Problem::new(cause, cure))
    }

    pub fn conflict(&self, cause: String, cure: String) -> Conflict {
        Conflict { key: self.key, problem: Problem::new(cause, cure) }
    }
}
