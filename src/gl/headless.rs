//! An OpenGL context with no window and no display, through EGL.

use std::ptr;
use std::sync::{LazyLock, OnceLock};

use khronos_egl as egl;

use super::context::{Gl, unavailable};
use super::egl_platform::{Egl, Platform, make_current};
use crate::problem::Result;

/// The context attribute of `EGL_NV_robustness_video_memory_purge`.
const GENERATE_RESET_ON_VIDEO_MEMORY_PURGE: egl::Int = 0x334c;
/// The variables by which a user chooses Mesa's driver.
const DRIVER_VARIABLES: [&str; 2] = ["LIBGL_ALWAYS_SOFTWARE", "GALLIUM_DRIVER"];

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
        Self::open()?.with_gl(work)
    }

    /// Runs `work` as [`Self::run`] does, and once more with a new context if the first is lost
    /// meanwhile.
    pub fn run_again_if_lost<T: Send>(mut work: impl FnMut(&Gl) -> Result<T>) -> Result<T> {
        let mut is_lost = false;
        let first = Self::run(|gl| work(gl).inspect_err(|_| is_lost = gl.is_lost()));
        if is_lost { Self::run(work) } else { first }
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

    /// The display that contexts of other kinds are to be made on. With `is_on_cpu` it is that of Mesa's
    /// software renderer, if EGL lists that beside a GPU.
    pub(super) fn display(is_on_cpu: bool) -> Result<(&'static Egl, egl::Display)> {
        let (egl, usual) = Self::open().map(|headless| (headless.egl, headless.display))?;
        let (software, hardware): (Vec<_>, Vec<_>) =
            Platform::devices(egl).into_iter().partition(|device| device.is_software_device(egl));
        let wanted = software.first().filter(|_| is_on_cpu && !hardware.is_empty());
        let display =
            wanted.and_then(|device| Self::on(egl, *device).ok()).map(|headless| headless.display);
        Ok((egl, display.unwrap_or(usual)))
    }

    fn with_gl<T: Send>(self, work: impl FnOnce(&Gl) -> Result<T>) -> Result<T> {
        let load = |name: &str| self.egl.get_proc_address(name).map_or(ptr::null(), |f| f as _);
        // SAFETY: the context stays current until `self` drops, after `gl` and `work`.
        let gl = unsafe { Gl::new(load) }?;
        // SAFETY: the functions come from the same place.
        unsafe { gl.watch_for_reset(load) };
        work(&gl)
    }

    fn open() -> Result<Self> {
        // Never unloaded: the driver's threads run code from it until the process ends.
        static EGL: LazyLock<Result<Egl, String>> = LazyLock::new(|| {
            // SAFETY: the system's libEGL has the interface that the crate describes.
            unsafe { Egl::load_required() }.map_err(|error| error.to_string())
        });
        static PREFERRED: OnceLock<Platform> = OnceLock::new();
        let egl = EGL.as_ref().map_err(|reason| unavailable(reason))?;
        let is_mesa_chosen = DRIVER_VARIABLES.iter().any(|name| std::env::var_os(name).is_some());
        let preferred = PREFERRED.get_or_init(|| {
            let chosen = if is_mesa_chosen { Self::of_mesa(egl) } else { Self::hardware(egl) };
            chosen.unwrap_or(Platform::Surfaceless)
        });
        Self::on(egl, *preferred)
            .or_else(|error| {
                let devices = Platform::devices(egl)
                    .into_iter()
                    .filter(|device| !is_mesa_chosen || device.is_software_device(egl));
                devices.map(|device| Self::on(egl, device)).find_map(Result::ok).ok_or(error)
            })
            .map_err(|error| unavailable(&format!("EGL gave no context ({error:?})")))
    }

    /// Mesa's software device, if another vendor answers for the surfaceless platform, as NVIDIA's driver does.
    fn of_mesa(egl: &'static Egl) -> Option<Platform> {
        let vendor = Platform::Surfaceless.display(egl).and_then(|display| {
            egl.initialize(display).ok()?;
            egl.query_string(Some(display), egl::VENDOR).ok()
        });
        let is_other = vendor.is_some_and(|vendor| !vendor.to_string_lossy().contains("Mesa"));
        Platform::devices(egl).into_iter().find(|device| is_other && device.is_software_device(egl))
    }

    /// The first platform that draws on a GPU. Beside a driver that has only the device platform,
    /// the surfaceless one is Mesa's software renderer.
    fn hardware(egl: &'static Egl) -> Option<Platform> {
        let mut devices = Platform::devices(egl);
        devices.retain(|device| !device.is_software_device(egl));
        if devices.is_empty() {
            return None;
        }
        [Platform::Surfaceless].into_iter().chain(devices).find(|platform| {
            let is_gpu =
                |context: Self| context.with_gl(|gl| Ok(!gl.draws_on_the_cpu())) == Ok(true);
            Self::on(egl, *platform).is_ok_and(is_gpu)
        })
    }

    fn on(egl: &'static Egl, platform: Platform) -> Result<Self, egl::Error> {
        let display = platform.display(egl).ok_or(egl::Error::BadDisplay)?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let required =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &required)?.ok_or(egl::Error::BadConfig)?;
        // Not forward-compatible, and neither is the window's: both must take the same shaders.
        let version = [
            [egl::CONTEXT_MAJOR_VERSION, 3],
            [egl::CONTEXT_MINOR_VERSION, 3],
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT],
        ];
        let reset = [egl::CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl::LOSE_CONTEXT_ON_RESET];
        let purge = [GENERATE_RESET_ON_VIDEO_MEMORY_PURGE, egl::TRUE as egl::Int];
        let create = |optional: &[[egl::Int; 2]]| {
            let attributes = [&version[..], optional, &[[egl::NONE; 2]]].concat();
            egl.create_context(display, config, None, attributes.as_flattened())
        };
        // A driver refuses the attributes of extensions that it lacks.
        let context =
            create(&[reset, purge]).or_else(|_| create(&[reset])).or_else(|_| create(&[]))?;
        let headless = Self { egl, display, context };
        make_current(egl, display, Some(context))?;
        Ok(headless)
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // The display is shared by the whole process, so it stays. Nothing can be done if these fail.
        let _ = make_current(self.egl, self.display, None);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}
