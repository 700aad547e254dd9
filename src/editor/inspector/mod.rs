//! The sidebar: its rows come from the document, and input to a row becomes an edit.

mod drafts;
mod material_rows;
mod measurer;
mod model_rows;
mod row_list;
mod rows;
mod state;
mod storing;

pub use state::Inspector;
