//! The context that all other objects belong to.

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use glow::HasContext;

use super::reset::ResetState;
use crate::problem::{Problem, Result};
use crate::text::tr;

/// A rectangle of pixels: its lower left corner and its size.
pub type Area = (UVec2, UVec2);

/// A shared handle to an OpenGL context.
#[derive(Clone)]
pub struct Gl {
    pub(super) api: Rc<glow::Context>,
    confinement: Rc<Cell<Option<Area>>>,
    reset: Rc<ResetState>,
}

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
        Ok(Self { api: Rc::new(context), confinement: Rc::default(), reset: Rc::default() })
    }

    /// Lets [`Self::is_lost`] ask the driver.
    ///
    /// # Safety
    /// `load` is what this context's other functions came from.
    pub(super) unsafe fn watch_for_reset(&self, load: impl FnMut(&str) -> *const c_void) {
        // SAFETY: the caller's promise.
        unsafe { self.reset.watch(&self.api, load) }
    }

    /// Whether all objects of the context are gone, so that only a new context can draw.
    pub fn is_lost(&self) -> bool {
        self.reset.is_lost()
    }

    /// Runs `draw` with a scissor: nothing that it does, clearing included, reaches outside `area`.
    pub fn confined<T>(&self, area: Option<Area>, draw: impl FnOnce() -> T) -> T {
        let outer = self.confinement.replace(area);
        let result = draw();
        self.confinement.set(outer);
        result
    }

    /// Runs `draw` with lines that are `width` pixels wide. Only a software renderer is sure to
    /// have wide lines.
    pub fn with_line_width<T>(&self, width: f32, draw: impl FnOnce() -> T) -> T {
        // SAFETY: the context is current.
        let set = |width| unsafe { self.api.line_width(width) };
        set(width);
        let result = draw();
        set(1.0);
        result
    }

    /// The area of the [`Self::confined`] call that is running.
    pub(super) fn confinement(&self) -> Option<Area> {
        self.confinement.get()
    }

    pub(super) fn integer(&self, name: u32) -> u32 {
        // SAFETY: the context is current.
        unsafe { self.api.get_parameter_i32(name) as u32 }
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.api.supported_extensions().contains(name)
    }

    pub fn max_texture_size(&self) -> u32 {
        self.integer(glow::MAX_TEXTURE_SIZE)
    }

    /// The most MSAA samples that a target can have, which is at least 1.
    pub fn max_samples(&self) -> u32 {
        let limits = [glow::MAX_SAMPLES, glow::MAX_COLOR_TEXTURE_SAMPLES];
        limits.into_iter().map(|limit| self.integer(limit).max(1)).fold(u32::MAX, u32::min)
    }

    pub fn renderer(&self) -> String {
        // SAFETY: the context is current.
        unsafe { self.api.get_parameter_string(glow::RENDERER) }
    }

    /// The renderer's name, with the versions of OpenGL and of the driver.
    pub fn description(&self) -> String {
        // SAFETY: the context is current.
        format!("{}, OpenGL {}", self.renderer(), unsafe {
            self.api.get_parameter_string(glow::VERSION)
        })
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
        unsafe { self.api.get_parameter_f32_slice(glow::VIEWPORT, &mut viewport) };
        (self.integer(glow::SAMPLE_BUFFERS) == 0 && self.integer(glow::SUBPIXEL_BITS) >= 8)
            .then(|| Vec2::from_slice(&viewport[2..]))
    }

    /// Waits until all is drawn.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.api.finish() }
    }

    /// Reports the first error since the last check.
    pub fn check(&self) -> Result<()> {
        // SAFETY: the context is current.
        let flags = std::iter::repeat_with(|| unsafe { self.api.get_error() });
        // A driver may hold one flag of each kind, and a lost context never runs out of them.
        let codes: Vec<_> = flags.take(16).take_while(|code| *code != glow::NO_ERROR).collect();
        if codes.contains(&glow::CONTEXT_LOST) {
            self.reset.mark_lost();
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

pub(super) fn driver_failed(detail: String) -> Problem {
    Problem::new(
        tr!("The graphics driver reported an error: {detail}.", detail = detail.trim()),
        tr!("Update the driver. With Mesa, LIBGL_ALWAYS_SOFTWARE=1 draws on the CPU."),
    )
}
