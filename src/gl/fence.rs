//! Fences, which tell when the driver has finished the calls before them.

use glow::HasContext;

use super::context::{Gl, driver_failed};
use crate::problem::Result;

/// A mark among the calls to the driver.
pub struct Fence {
    gl: Gl,
    id: glow::Fence,
}

impl Fence {
    /// Marks the calls so far, and lets the driver start on them.
    pub fn flushed(gl: &Gl) -> Result<Self> {
        // SAFETY: the context is current.
        let id = unsafe { gl.api.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) };
        let fence = Self { gl: gl.clone(), id: id.map_err(driver_failed)? };
        // SAFETY: the context is current.
        unsafe { gl.api.flush() };
        Ok(fence)
    }

    /// Waits until the driver has finished the calls before the mark, or for two seconds.
    pub fn wait(self) {
        // SAFETY: the context is current, and the fence has been flushed.
        unsafe { self.gl.api.client_wait_sync(self.id, 0, i32::MAX) };
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the fence.
        unsafe { self.gl.api.delete_sync(self.id) }
    }
}
