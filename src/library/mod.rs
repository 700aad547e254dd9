//! What other Rust programs may use. All of it is a promise, so it wraps our own types.

mod scene;
mod shape;

use std::fmt::{self, Display};

pub use scene::{Picture, Scene};
pub use shape::{Mesh, Setting, Shape};

use crate::problem::Problem;

/// Says what is wrong, and what to do about it.
///
/// ```
/// let error = shapelight::Shape::new("sphere").with("raduis", 2).mesh().unwrap_err();
/// assert!(error.to_string().contains("Did you mean `radius`?"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Problem);

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}
