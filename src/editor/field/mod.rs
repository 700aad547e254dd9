//! The rows that the sidebar and the forms are made of: what a row shows, and what input to it means.

mod describe;
mod entry;
mod graph;
mod input;
mod outline;
mod profile;
mod row;

pub use describe::{ParamTable, image_name, shown_numbers};
pub use entry::{FieldEntry, with_component};
pub use input::FieldInput;
pub use row::{Address, Control, Field, KeyframeState, Section};
