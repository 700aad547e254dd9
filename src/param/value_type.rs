//! The types that a parameter can have.

use glam::DVec2;

use super::Choice;
use crate::text::tr;

/// The type of a parameter, with its default.
#[derive(Clone, Copy, Debug)]
pub enum ValueType {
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
    Points(&'static [DVec2]),
    /// A list of polygons, each a list of points. The default is none.
    Polygons,
    /// A formula, as text or as a number.
    Formula(&'static str),
    /// The two ends of a range, each a number or a formula.
    Interval([f64; 2]),
    /// Four numbers. The default is all zeros.
    Quad {
        is_color: bool,
    },
    /// Euler angles, a quaternion, or an axis and an angle.
    Rotation,
    Color([f64; 3]),
    Image,
    /// The path of a model, an SVG or a font.
    File,
    /// The path of a shader, or the name of a built-in one.
    Shader,
    /// Any value that a uniform can hold. Its type is not known until its shader is loaded.
    Uniform,
    Text,
}

impl ValueType {
    /// A hint on how to write a value of this type in a scene file, for error messages.
    pub fn spelling(self) -> String {
        match self {
            Self::Pair(_) => tr!("Use one number, or a list of two."),
            Self::Points(_) => tr!("Use a list of points, such as [[1, 0], [0.5, 2]]."),
            Self::Polygons => {
                tr!("Use a list of lists of points, such as [[[0, 0], [1, 0], [0, 1]]].")
            }
            Self::Formula(_) => tr!("Use a formula in quotes, such as \"cos(u)\"."),
            Self::Interval(_) => tr!("Use two numbers or formulas, such as [0, \"2*pi\"]."),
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
            Self::Rotation => tr!(
                "Use three angles [x, y, z], a quaternion [x, y, z, w], or {{ axis = [x, y, z], angle = 20 }}."
            ),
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
