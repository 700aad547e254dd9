//! The background check of the open scene, and its comparison with a picture.

mod checker;
mod comparer;

pub use checker::Checker;
pub use comparer::{Compared, Comparer};
