//! Noticing that a context is lost, after a GPU reset or a purge of video memory.

use std::cell::Cell;
use std::ffi::c_void;

use glow::HasContext;

type GetResetStatus = unsafe extern "system" fn() -> u32;

/// Each extension, with its name for the function on desktop OpenGL.
const EXTENSIONS: [(&str, &str); 2] = [
    ("GL_ARB_robustness", "glGetGraphicsResetStatusARB"),
    ("GL_KHR_robustness", "glGetGraphicsResetStatus"),
];

/// Whether a context is lost. A lost one stays so, though the driver reports the reset only once.
#[derive(Default)]
pub struct ResetState {
    /// The driver's query for a reset. Unset for Qt's context: Qt has to be the one to hear of the
    /// reset, or it would not rebuild.
    get_status: Cell<Option<GetResetStatus>>,
    is_lost: Cell<bool>,
}

impl ResetState {
    /// Records that the context is lost, as when `glGetError` gives `GL_CONTEXT_LOST`.
    pub(super) fn mark_lost(&self) {
        self.is_lost.set(true);
    }

    /// Lets [`Self::is_lost`] ask the driver.
    ///
    /// # Safety
    /// `load` is what the functions of `api` came from, and this state is used only while that
    /// context is current.
    pub(super) unsafe fn watch(
        &self,
        api: &glow::Context,
        mut load: impl FnMut(&str) -> *const c_void,
    ) {
        let supported = api.supported_extensions();
        let name = EXTENSIONS.iter().find(|(extension, _)| supported.contains(*extension));
        let address = name.map_or(std::ptr::null(), |(_, function)| load(function));
        // SAFETY: this is the signature in both extensions, and null becomes `None`.
        let function =
            unsafe { std::mem::transmute::<*const c_void, Option<GetResetStatus>>(address) };
        self.get_status.set(function);
    }

    pub(super) fn is_lost(&self) -> bool {
        // SAFETY: the context is current.
        if self.get_status.get().is_some_and(|status| unsafe { status() } != glow::NO_ERROR) {
            self.mark_lost();
        }
        self.is_lost.get()
    }
}
