//! The scene list: a tree of objects, lights and the nodes of models.

mod rows;
mod state;

pub use rows::{ListRow, RowKey};
pub use state::{DropPlace, ListInput, SceneList};
