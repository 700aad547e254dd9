//! Built-in and custom materials, behind the trait in `interface`.

pub mod binder;
pub mod built_in;
pub mod custom;
pub mod interface;
pub mod programs;
mod variant;
