//! The value of one parameter.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, DVec4, EulerRot};

use super::ImageSource;
use crate::color::{ColorSpace, Hex};

/// The value of one parameter, of any [`ValueType`](super::ValueType).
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
    /// A rotation as `glm::rotate` takes it: an axis of any length, and an angle in degrees.
    AxisAngle(DVec3, f64),
    /// Several values: a track's, the ends of a range, or polygons.
    List(Arc<[Value]>),
    Hex(Hex),
    /// An image. `None` removes the map that a part would inherit.
    Image(Option<ImageSource>),
    /// A model, shader, SVG or font file, by its absolute path.
    File(Arc<Path>),
    Text(Arc<str>),
}

impl Value {
    /// Typed text as a value, trimmed. `None` if the text is blank.
    pub fn of_text(typed: &str) -> Option<Self> {
        (!typed.trim().is_empty()).then(|| Self::Text(typed.trim().into()))
    }

    /// Typed text as a number if it is one, and otherwise as text.
    pub fn of_number_or_text(typed: &str) -> Self {
        typed.trim().parse().map_or_else(|_| Self::Text(typed.trim().into()), Self::Number)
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
            Self::AxisAngle(axis, degrees) => axis.extend(*degrees).to_array().into(),
            _ => Vec::new(),
        }
    }
}

// `AnyParam::check` keeps NaN out, so every value equals itself.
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
            Self::List(values) => values.hash(state),
            Self::Pair(_) | Self::Quad(_) | Self::Points(_) | Self::AxisAngle(..) => {
                self.numbers().into_iter().for_each(|number| bits(number).hash(state))
            }
            Self::Hex(hex) => hex.hash(state),
            Self::Image(source) => source.hash(state),
            Self::File(path) => path.hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

/// A colour as a scene gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    /// Numbers, which reach a shader as they are.
    Rgb(DVec3),
    /// A display colour, which is decoded for the scene's colour space.
    Hex(Hex),
}

impl Color {
    /// The values that a shader gets.
    pub fn resolve(self, space: ColorSpace) -> DVec3 {
        match self {
            Self::Rgb(rgb) => rgb,
            Self::Hex(hex) => space.decode(hex.shown()),
        }
    }
}

/// An item of a list, as a scene refers to it.
#[derive(Clone, Debug, PartialEq)]
pub enum ItemRef {
    Name(Arc<str>),
    /// An index as it is written, which may be negative or fractional.
    Index(f64),
}

/// A Rust type that a [`Param`](super::Param) can have, with its conversions to and from [`Value`].
pub trait ParamType: Clone {
    /// `None` if the value is of another type.
    fn from_value(value: &Value) -> Option<Self>;
    fn into_value(self) -> Value;
}

impl ParamType for Value {
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }

    fn into_value(self) -> Value {
        self
    }
}

impl ParamType for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Number(number) = value { Some(*number) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Number(self)
    }
}

impl ParamType for u32 {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as u32)
    }

    fn into_value(self) -> Value {
        Value::Number(self.into())
    }
}

impl ParamType for bool {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Switch(on) = value { Some(*on) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Switch(self)
    }
}

impl ParamType for DVec2 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Pair(pair) = value { Some(*pair) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Pair(self)
    }
}

impl ParamType for DVec3 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Vector(vector) = value { Some(*vector) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Vector(self)
    }
}

impl ParamType for DQuat {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Quaternion(quaternion) = value {
            return Some(quaternion.normalize());
        } else if let Value::AxisAngle(axis, degrees) = value {
            return Some(Self::from_axis_angle(axis.try_normalize()?, degrees.to_radians()));
        }
        let radians = DVec3::from_value(value)?.map(f64::to_radians);
        Some(Self::from_euler(EulerRot::XYZ, radians.x, radians.y, radians.z))
    }

    fn into_value(self) -> Value {
        Value::Quaternion(self)
    }
}

impl ParamType for Color {
    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Vector(rgb) => Some(Self::Rgb(rgb)),
            Value::Hex(hex) => Some(Self::Hex(hex)),
            _ => None,
        }
    }

    fn into_value(self) -> Value {
        match self {
            Self::Rgb(rgb) => Value::Vector(rgb),
            Self::Hex(hex) => Value::Hex(hex),
        }
    }
}

impl ParamType for Cow<'static, [DVec2]> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Points(points) = value { Some(points.to_vec().into()) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Points(self.into())
    }
}

impl ParamType for Vec<Cow<'static, [DVec2]>> {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(polygons) = value else { return None };
        polygons.iter().map(Cow::from_value).collect()
    }

    fn into_value(self) -> Value {
        Value::List(self.into_iter().map(Cow::into_value).collect())
    }
}

impl ParamType for Cow<'static, str> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(text.to_string().into()) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Text(self.into())
    }
}

impl ParamType for [Value; 2] {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(ends) = value { ends.to_vec().try_into().ok() } else { None }
    }

    fn into_value(self) -> Value {
        Value::List(self.into())
    }
}

impl ParamType for Option<ImageSource> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Image(source) = value { Some(source.clone()) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Image(self)
    }
}

impl ParamType for Option<Arc<Path>> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::File(path) = value { Some(Some(path.clone())) } else { None }
    }

    fn into_value(self) -> Value {
        Value::File(self.unwrap_or_else(|| Path::new("").into()))
    }
}

impl ParamType for Option<Arc<str>> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(Some(text.clone())) } else { None }
    }

    fn into_value(self) -> Value {
        Value::Text(self.unwrap_or_default())
    }
}

impl ParamType for Option<ItemRef> {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Text(name) => Some((!name.is_empty()).then(|| ItemRef::Name(name.clone()))),
            Value::Number(index) => Some(Some(ItemRef::Index(*index))),
            _ => None,
        }
    }

    fn into_value(self) -> Value {
        match self {
            Some(ItemRef::Name(name)) => Value::Text(name),
            Some(ItemRef::Index(index)) => Value::Number(index),
            None => Value::Text("".into()),
        }
    }
}

impl ItemRef {
    /// The name or the index, as text.
    pub fn text(&self) -> String {
        match self {
            Self::Name(name) => name.to_string(),
            Self::Index(index) => crate::text::number(*index),
        }
    }

    /// The index of the item that is meant. A name that no item has may spell an index.
    pub fn index_among(&self, names: &[impl AsRef<str>]) -> Option<usize> {
        let text = self.text();
        let named =
            names.iter().position(|name| matches!(self, Self::Name(_)) && name.as_ref() == text);
        named.or(text.parse().ok()).filter(|index| *index < names.len())
    }
}
