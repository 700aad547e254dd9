//! An OpenGL context with no window and no display, through EGL.

use std::ffi::c_void;
use std::ptr;

use khronos_egl as egl;

use super::{Gl, unavailable};
use crate::problem::Result;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// From `EGL_MESA_platform_surfaceless` and `EGL_EXT_platform_device`.
const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;
const PLATFORM_DEVICE: egl::Enum = 0x313f;

/// A context that is current on its thread.
pub struct Headless {
    egl: &'static Egl,
    display: egl::Display,
    context: egl::Context,
}

impl Headless {
    /// Runs `work` with a new context. What `work` returns cannot hold a GL object, since none
    /// of those is `Send`.
    pub fn run<T: Send>(work: impl FnOnce(&Gl) -> Result<T>) -> Result<T> {
        let headless = Self::open()?;
        let load = |name: &str| headless.egl.get_proc_address(name).map_or(ptr::null(), |f| f as _);
        // SAFETY: the context stays current until `headless` drops, after `gl` and `work`.
        let gl = unsafe { Gl::new(load) }?;
        work(&gl)
    }

    /// Loads the driver while `work` runs, so that the next context comes at once. Any failure
    /// is left for that one to report.
    pub fn prepared_during<T>(work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            let loader = scope.spawn(|| drop(Self::open()));
            let result = work();
            // The scope alone would not wait for the driver's clean-up at the thread's end, which
            // must not meet that at the end of the process.
            loader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            result
        })
    }

    fn open() -> Result<Self> {
        // Never unloaded: the driver's threads run code from it until the process ends.
        static EGL: std::sync::LazyLock<Result<Egl, String>> = std::sync::LazyLock::new(|| {
            // SAFETY: the system's libEGL has the interface that the crate describes.
            unsafe { Egl::load_required() }.map_err(|error| error.to_string())
        });
        let egl = EGL.as_ref().map_err(|reason| unavailable(reason))?;
        Self::on(egl, PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY)
            .or_else(|error| {
                // NVIDIA's older drivers have only the device platform.
                let mut contexts =
                    devices(egl).into_iter().map(|device| Self::on(egl, PLATFORM_DEVICE, device));
                contexts.find_map(Result::ok).ok_or(error)
            })
            .map_err(|error| unavailable(&format!("EGL gave no context ({error:?})")))
    }

    fn on(egl: &'static Egl, platform: egl::Enum, native: *mut c_void) -> Result<Self, egl::Error> {
        let display = display(egl, platform, native).ok_or(egl::Error::BadDisplay)?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let needs =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &needs)?.ok_or(egl::Error::BadConfig)?;
        let version = [
            [egl::CONTEXT_MAJOR_VERSION, 3],
            [egl::CONTEXT_MINOR_VERSION, 3],
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT],
            [egl::NONE; 2],
        ];
        let context = egl.create_context(display, config, None, version.as_flattened())?;
        let headless = Self { egl, display, context };
        egl.make_current(display, None, None, Some(context))?;
        Ok(headless)
    }
}

/// The crate's own call panics where EGL has no such display and, as it may, reports no error.
fn display(egl: &Egl, platform: egl::Enum, native: *mut c_void) -> Option<egl::Display> {
    type GetDisplay =
        unsafe extern "system" fn(egl::Enum, *mut c_void, *const egl::Attrib) -> egl::EGLDisplay;
    let function = egl.get_proc_address("eglGetPlatformDisplay")?;
    // SAFETY: this is the signature in EGL 1.5. `native` is null for the surfaceless platform, or a
    // device that EGL listed.
    unsafe {
        let get = std::mem::transmute::<extern "system" fn(), GetDisplay>(function);
        let display = get(platform, native, ptr::null());
        (display != egl::NO_DISPLAY).then(|| egl::Display::from_ptr(display))
    }
}

fn devices(egl: &Egl) -> Vec<*mut c_void> {
    type QueryDevices =
        unsafe extern "system" fn(egl::Int, *mut *mut c_void, *mut egl::Int) -> egl::Boolean;
    let (mut devices, mut count) = (vec![ptr::null_mut(); 16], 0);
    if let Some(function) = egl.get_proc_address("eglQueryDevicesEXT") {
        // SAFETY: this is the signature in `EGL_EXT_device_enumeration`, and the list has the
        // room that we state.
        unsafe {
            let query = std::mem::transmute::<extern "system" fn(), QueryDevices>(function);
            query(devices.len() as egl::Int, devices.as_mut_ptr(), &mut count);
        }
    }
    devices.truncate(count as usize);
    devices
}

impl Drop for Headless {
    fn drop(&mut self) {
        // The display is shared by the whole process, so it stays. Nothing can be done if these fail.
        let _ = self.egl.make_current(self.display, None, None, None);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}
