//! Safe owners of OpenGL 3.3 objects, freed on drop.
//!
//! Every call here relies on one thing: the context is current on this thread while a [`Gl`] is
//! in use. [`Gl::new`] demands that, and neither a `Gl` nor an owner can leave its thread.
#![allow(unsafe_code)]

mod depth_layers;
mod egl_platform;
mod geometry;
mod headless;
#[cfg(test)]
mod live_objects;
mod program;
mod reset;
mod state;
mod target;
mod texture;
mod variables;

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;

use glam::Vec2;
use glow::HasContext;

pub use depth_layers::DepthLayers;
pub use geometry::{Buffer, VertexArray};
pub use headless::Headless;
pub use program::{CompileError, Program, Uniform};
pub use state::{Area, Cull, State};
pub use target::{Destination, Target};
pub use texture::Texture;
pub use variables::Variable;

use crate::problem::{Problem, Result};
use crate::text::tr;

/// A shared handle to an OpenGL context, with the area that drawing is confined to and whether the
/// context is lost.
#[derive(Clone)]
pub struct Gl(Rc<glow::Context>, Rc<Cell<Option<Area>>>, Rc<reset::ResetState>);

impl Gl {
    /// Loads the functions of the current context, which has to offer OpenGL 3.3.
    ///
    /// # Safety
    /// `load` gives the functions of one context, and that context is current on this thread
    /// whenever the result, or an object made from it, is used or dropped.
    pub unsafe fn new(load: impl FnMut(&str) -> *const c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        let context = unsafe { glow::Context::from_loader_function(load) };
        let version = context.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            let (major, minor) = (version.major, version.minor);
            return Err(unavailable(&tr!(
                "the driver offers {major}.{minor}",
                major = major,
                minor = minor
            )));
        }
        Ok(Self(Rc::new(context), Rc::default(), Rc::default()))
    }

    fn integer(&self, name: u32) -> u32 {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_i32(name) as u32 }
    }

    pub fn max_texture_size(&self) -> u32 {
        self.integer(glow::MAX_TEXTURE_SIZE)
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.0.get_parameter_string(glow::RENDERER) }
    }

    /// Whether this is a software renderer, where a vertex costs the driver more than it costs us
    /// to cull it.
    pub fn draws_on_the_cpu(&self) -> bool {
        let renderer = self.renderer();
        ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| renderer.contains(name))
    }

    /// The viewport's size, if a pixel's coverage is decided by its centre alone (no MSAA), to
    /// 1/256 of a pixel.
    pub fn grid_of_centres(&self) -> Option<Vec2> {
        let mut viewport = [0.0; 4];
        // SAFETY: the context is current, and a viewport is four numbers.
        unsafe { self.0.get_parameter_f32_slice(glow::VIEWPORT, &mut viewport) };
        (self.integer(glow::SAMPLE_BUFFERS) == 0 && self.integer(glow::SUBPIXEL_BITS) >= 8)
            .then(|| Vec2::from_slice(&viewport[2..]))
    }

    /// Lets the driver start on what it was given.
    pub fn flush(&self) {
        // SAFETY: the context is current.
        unsafe { self.0.flush() }
    }

    /// Waits until all is drawn.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.0.finish() }
    }

    /// Reports the first error since the last check.
    pub fn check(&self) -> Result<()> {
        // SAFETY: the context is current.
        let flags = std::iter::repeat_with(|| unsafe { self.0.get_error() });
        // A driver may hold one flag of each kind, and a lost context never runs out of them.
        let codes: Vec<_> = flags.take(16).take_while(|code| *code != glow::NO_ERROR).collect();
        if codes.contains(&glow::CONTEXT_LOST) {
            self.2.mark_lost();
        }
        match codes.first().copied() {
            _ if self.is_lost() => Err(Problem::new(
                tr!("The graphics driver was reset while it drew."),
                tr!(
                    "Try again. If it happens each time, a shader or a frame takes too long for the GPU."
                ),
            )),
            None => Ok(()),
            Some(glow::OUT_OF_MEMORY) => Err(Problem::new(
                tr!("The graphics driver ran out of memory."),
                tr!("Use smaller images, fewer segments or fewer samples."),
            )),
            Some(code) => Err(driver_failed(format!("{code:#06x}"))),
        }
    }
}

pub fn unavailable(reason: &str) -> Problem {
    Problem::new(
        tr!("OpenGL 3.3 is not available: {reason}.", reason = reason),
        tr!(
            "Update the graphics driver, or install Mesa (Debian and Ubuntu: libegl1 libegl-mesa0 libgl1-mesa-dri) and set LIBGL_ALWAYS_SOFTWARE=1."
        ),
    )
}

fn driver_failed(detail: String) -> Problem {
    Problem::new(
        tr!("The graphics driver reported an error: {detail}.", detail = detail.trim()),
        tr!("Update the driver. With Mesa, LIBGL_ALWAYS_SOFTWARE=1 draws on the CPU."),
    )
}
