//! The passes of a frame. Those that draw meshes build a draw list, and `pipeline` puts them in order.

pub mod backdrop;
pub mod floor;
pub mod grid;
pub mod labels;
pub mod lamps;
pub mod light_maps;
pub mod occlusion;
pub mod opaque;
pub mod outline;
pub mod overlay;
pub mod peeling;
pub mod scene;
pub mod shadow;
pub mod strokes;
pub mod transmission;
pub mod transparent;
pub mod values;
