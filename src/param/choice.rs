//! Enums whose variants are written as words in a scene file.

use super::{ParamType, Value};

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

/// An enum that a parameter chooses from. [`choices!`] implements it.
pub trait Choices: Copy + 'static {
    /// Every variant. The first is a parameter's default.
    const VARIANTS: &'static [Self];
    /// The word and the label of each variant, in the same order.
    const CHOICES: &'static [Choice];

    fn to_word(self) -> &'static str;

    /// The variant that is written exactly as `word`.
    fn from_word(word: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|variant| variant.to_word() == word)
    }
}

impl<T: Choices> ParamType for T {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Word(word) = value { Self::from_word(word) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Word(self.to_word())
    }
}

impl<T: Choices> ParamType for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::Words(words) = value else { return None };
        words.iter().map(|word| T::from_word(word)).collect()
    }

    fn into_value(self) -> Value {
        Value::Words(self.into_iter().map(T::to_word).collect())
    }
}

/// Declares an enum with the [`Choice`] of each variant, as `Variant => Choice::new(word, label)`.
/// With `impl Name` in place of `enum Name`, it gives the choices to an enum that exists.
macro_rules! choices {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident $(= $number:literal)? => $choice:expr,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant $(= $number)?,)+
        }

        $crate::param::choices!(impl $name { $($variant => $choice,)+ });
    };
    (impl $name:ident { $($variant:ident => $choice:expr,)+ }) => {
        impl $name {
            pub const ALL: [Self; [$($name::$variant),+].len()] = [$(Self::$variant),+];

            pub const fn choice(self) -> $crate::param::Choice {
                match self {
                    $(Self::$variant => $choice,)+
                }
            }

            pub const fn word(self) -> &'static str {
                self.choice().word
            }
        }

        impl $crate::param::Choices for $name {
            const VARIANTS: &'static [Self] = &Self::ALL;
            const CHOICES: &'static [$crate::param::Choice] = &[$(Self::$variant.choice()),+];

            fn to_word(self) -> &'static str {
                self.word()
            }
        }
    };
}
pub(crate) use choices;
