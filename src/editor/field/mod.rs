//! The rows that the sidebar and the forms are made of: what a row shows, and what input to it means.

mod describe;
mod entry;
mod profile;
mod row;

pub use describe::ParamTable;
pub use entry::{FieldEntry, FieldInput};
pub use row::{Address, Control, Field, Section};
