//! Parameters. One declaration gives the key in a scene file, its type, its check, its entry in the
//! reference and the schema, and its field in the sidebar.
//!
//! Code that knows which key it wants uses a [`Param<T>`], so that a read or write of the wrong type
//! does not compile. Code that handles every key alike uses the [`AnyParam`] that it derefs to.

mod choice;
mod erased;
mod image;
mod name;
mod settings;
mod typed;
mod value;
mod value_type;

pub(crate) use choice::choices;
pub use choice::{Choice, Choices};
pub(crate) use erased::params;
pub use erased::{AnyParam, KeyProblem};
pub use image::{ImageContent, ImageInterpretation, ImageSource, ModelImage};
pub use name::Name;
pub use settings::Settings;
pub use typed::{ImageParam, Param};
pub use value::{Color, ItemRef, ParamType, Value};
pub use value_type::ValueType;

/// The largest length, coordinate or angle.
pub const HUGE: f64 = 1e9;
/// The smallest length.
pub const TINY: f64 = 1e-6;
