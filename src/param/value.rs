//! The value of one parameter.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, DVec4};

use super::ImageSource;
use crate::color::Hex;

/// The value of one parameter, of any [`Kind`](super::Kind).
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Switch(bool),
    Word(&'static str),
    Words(Arc<[&'static str]>),
    Pair(DVec2),
    Vector(DVec3),
    Quad(DVec4),
    Points(Arc<[DVec2]>),
    Quaternion(DQuat),
    Hex(Hex),
    /// An image. `None` removes the map that a part would inherit.
    Image(Option<ImageSource>),
    /// A model or shader file, by its absolute path.
    File(Arc<Path>),
    Text(Arc<str>),
}

impl Value {
    /// Typed text as a value, trimmed. `None` if the text is blank.
    pub fn of_text(typed: &str) -> Option<Self> {
        (!typed.trim().is_empty()).then(|| Self::Text(typed.trim().into()))
    }

    /// The file that the value names, if it is a model, a shader or an image from a file.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Image(source) => source.as_ref()?.path(),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(number) => vec![*number],
            Self::Pair(pair) => pair.to_array().into(),
            Self::Points(points) => points.iter().flat_map(DVec2::to_array).collect(),
            Self::Vector(vector) => vector.to_array().into(),
            Self::Quad(quad) => quad.to_array().into(),
            Self::Quaternion(quaternion) => quaternion.to_array().into(),
            _ => Vec::new(),
        }
    }
}

// `Param::check` keeps NaN out, so every value equals itself.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero gives -0 and 0, which are equal, the same bits.
        let bits = |number: f64| (number + 0.0).to_bits();
        match self {
            Self::Number(number) => bits(*number).hash(state),
            Self::Switch(on) => on.hash(state),
            Self::Word(word) => word.hash(state),
            Self::Words(words) => words.hash(state),
            Self::Vector(vector) => vector.to_array().map(bits).hash(state),
            Self::Quaternion(quaternion) => quaternion.to_array().map(bits).hash(state),
            Self::Pair(_) | Self::Quad(_) | Self::Points(_) => {
                self.numbers().into_iter().for_each(|number| bits(number).hash(state))
            }
            Self::Hex(hex) => hex.hash(state),
            Self::Image(source) => source.hash(state),
            Self::File(path) => path.hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}
