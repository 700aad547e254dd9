//! The sidebar: its rows come from the document, and input to a row becomes an edit.

mod material_rows;
mod measurer;
mod row_list;
mod rows;
mod state;

pub use state::Inspector;
