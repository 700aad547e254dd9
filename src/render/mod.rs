//! Draws a frame. The window and the command line share all of this.
//!
//! The `passes` turn a frame into draw lists, `debug` rewrites those for views and mistakes, and
//! `execute` submits them. `pipeline` has the order of the passes.

mod anti_aliasing;
mod culling;
mod debug;
mod draw_list;
mod execute;
mod experiments;
mod glsl;
mod gpu;
mod id_pass;
mod interactive;
mod lights;
mod loop_check;
mod material;
mod passes;
mod picking;
mod pipeline;
mod probe;
mod renderer;
mod request;
mod side;
mod still;
#[cfg(test)]
mod tests;
mod tile;
mod triangle_stream;
mod viewpoint;

pub use anti_aliasing::AntiAliasing;
pub use id_pass::IdPassPixel;
pub use interactive::governor::QualityGovernor;
pub use interactive::pictures::{Layer, PicturePresenter, PictureView};
pub use interactive::presenter::Presenter;
pub use probe::reading::{
    FloorReading, Fragment, LayerReading, LightReading, Lobe, MapReading, Reading, ShaderReading,
};
pub use renderer::Renderer;
pub use request::{Report, Request};
pub use still::{MAX_SIDE, check_pixel, check_size};
pub use tile::aspect;
