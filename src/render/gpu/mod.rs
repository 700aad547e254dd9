//! What stays on the GPU from one frame to the next.

pub mod cache;
pub mod custom_meshes;
pub mod log;
pub mod meshes;
pub mod textures;
