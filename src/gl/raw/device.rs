//! Contexts, and pixel buffers that stand in for windows. Unlike a framebuffer object, a pixel buffer
//! has a window's orientation, and so the same fill rule and sample pattern.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ptr;

use glam::UVec2;
use khronos_egl as egl;

use super::functions::Functions;
use crate::gl::egl_platform::Egl;
use crate::gl::headless::Headless;
use crate::problem::{Problem, Result};
use crate::text::tr;

/// The attribute of `EGL_EXT_create_context_robustness`, which OpenGL ES needs.
const ROBUST_ACCESS_EXT: egl::Int = 0x30bf;

/// A family of OpenGL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    Core,
    #[default]
    Compatibility,
    /// OpenGL ES.
    Embedded,
}

/// What a program asks of a context.
#[derive(Clone, Copy, Default)]
pub struct ContextKind {
    pub profile: Profile,
    /// The major and the minor number.
    pub version: (i32, i32),
    pub is_forward_compatible: bool,
}

/// The size of a window, and the buffers that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WindowFormat {
    pub size: UVec2,
    pub has_alpha: bool,
    pub depth_bits: i32,
    pub stencil_bits: i32,
    /// The number of MSAA samples, or 0.
    pub samples: i32,
    pub is_srgb: bool,
}

/// A context of a [`Device`].
#[derive(Clone, Copy, PartialEq)]
pub struct Context {
    handle: egl::Context,
    pub profile: Profile,
}

/// The driver, with the contexts and the windows that were made on it. A thread has one at a time.
pub struct Device {
    pub gl: Functions,
    egl: &'static Egl,
    display: egl::Display,
    contexts: RefCell<Vec<Context>>,
    windows: RefCell<HashMap<WindowFormat, egl::Surface>>,
}

impl Profile {
    fn api(self) -> egl::Enum {
        if self == Self::Embedded { egl::OPENGL_ES_API } else { egl::OPENGL_API }
    }
}

impl Device {
    /// Opens the commands' driver, or Mesa's software renderer if that is asked for and there.
    pub fn open(is_on_cpu: bool) -> Result<Self> {
        let (egl, display) = Headless::display(is_on_cpu)?;
        let load = |name: &str| egl.get_proc_address(name).map_or(ptr::null(), |f| f as _);
        // SAFETY: EGL's functions serve every context, and do nothing while none is current.
        let gl = unsafe { Functions::load(load) };
        Ok(Self { gl, egl, display, contexts: RefCell::default(), windows: RefCell::default() })
    }

    /// Makes a context that shares its objects with the earlier ones of OpenGL, or of OpenGL ES.
    pub fn create_context(&self, kind: ContextKind) -> Result<Context> {
        let ContextKind { profile, version, is_forward_compatible } = kind;
        // The replay needs this version for its own calls.
        let (major, minor) =
            version.max(if profile == Profile::Embedded { (3, 1) } else { (3, 3) });
        let mut attributes =
            vec![[egl::CONTEXT_MAJOR_VERSION, major], [egl::CONTEXT_MINOR_VERSION, minor]];
        let mask = match profile {
            Profile::Core => Some(egl::CONTEXT_OPENGL_CORE_PROFILE_BIT),
            Profile::Compatibility => Some(egl::CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT),
            Profile::Embedded => None,
        };
        attributes.extend(mask.map(|mask| [egl::CONTEXT_OPENGL_PROFILE_MASK, mask]));
        if is_forward_compatible && profile == Profile::Core {
            attributes.push([egl::CONTEXT_OPENGL_FORWARD_COMPATIBLE, 1]);
        }
        let robust =
            if mask.is_some() { egl::CONTEXT_OPENGL_ROBUST_ACCESS } else { ROBUST_ACCESS_EXT };
        let mut contexts = self.contexts.borrow_mut();
        let shared = contexts.iter().find(|other| other.profile.api() == profile.api());
        let create = |optional: &[[egl::Int; 2]]| {
            self.egl.bind_api(profile.api())?;
            // SAFETY: `EGL_KHR_no_config_context` defines a null config, and other drivers refuse it.
            let no_config = unsafe { egl::Config::from_ptr(ptr::null_mut()) };
            let attributes = [&attributes[..], optional, &[[egl::NONE; 2]]].concat();
            let shared = shared.map(|context| context.handle);
            self.egl.create_context(self.display, no_config, shared, attributes.as_flattened())
        };
        let handle = create(&[[robust, 1]]).or_else(|_| create(&[])).map_err(|_| {
            let api = if profile == Profile::Embedded { "OpenGL ES" } else { "OpenGL" };
            Problem::new(
                tr!(
                    "The program needs {api} {major}.{minor}, which this driver does not offer.",
                    api = api,
                    major = major,
                    minor = minor
                ),
                tr!("Replay the trace with a newer graphics driver."),
            )
        })?;
        contexts.push(Context { handle, profile });
        Ok(Context { handle, profile })
    }

    /// Makes a context current, with the window of this format. A window keeps its pixels.
    pub fn make_current(&self, context: Context, format: WindowFormat) -> Result<()> {
        let known = self.windows.borrow().get(&format).copied();
        let made = known.map_or_else(|| self.create_window(format), Ok).and_then(|window| {
            self.windows.borrow_mut().insert(format, window);
            self.egl.bind_api(context.profile.api())?;
            self.egl.make_current(self.display, Some(window), Some(window), Some(context.handle))
        });
        made.map_err(|error| {
            Problem::new(
                tr!(
                    "The driver cannot make the program's window of {width} × {height} ({error}).",
                    width = format.size.x,
                    height = format.size.y,
                    error = format!("{error:?}")
                ),
                tr!("Record the program with a smaller window."),
            )
        })
    }

    /// Makes a pixel buffer with the format that is nearest to the wanted one.
    fn create_window(&self, format: WindowFormat) -> Result<egl::Surface, egl::Error> {
        let required =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let mut configs = Vec::with_capacity(self.egl.get_config_count(self.display)?);
        self.egl.choose_config(self.display, &required, &mut configs)?;
        let distances = |config: &egl::Config| {
            let wanted = [
                (egl::RED_SIZE, 8),
                (egl::SAMPLES, format.samples),
                (egl::DEPTH_SIZE, format.depth_bits),
                (egl::STENCIL_SIZE, format.stencil_bits),
                (egl::ALPHA_SIZE, 8 * i32::from(format.has_alpha)),
            ];
            wanted.map(|(name, wanted)| {
                let actual = self.egl.get_config_attrib(self.display, *config, name).unwrap_or(0);
                ((actual == 0) != (wanted == 0), actual.abs_diff(wanted))
            })
        };
        let config = configs.into_iter().min_by_key(distances).ok_or(egl::Error::BadConfig)?;
        let mut attributes =
            vec![egl::WIDTH, format.size.x as i32, egl::HEIGHT, format.size.y as i32];
        if format.is_srgb {
            attributes.extend([egl::GL_COLORSPACE, egl::GL_COLORSPACE_SRGB]);
        }
        attributes.push(egl::NONE);
        self.egl.create_pbuffer_surface(self.display, config, &attributes)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // Nothing can be done if these fail.
        _ = self.egl.make_current(self.display, None, None, None);
        for context in self.contexts.take() {
            _ = self.egl.destroy_context(self.display, context.handle);
        }
        for window in self.windows.take().into_values() {
            _ = self.egl.destroy_surface(self.display, window);
        }
    }
}
