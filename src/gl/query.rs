//! Occlusion queries.

use glow::HasContext;

use super::context::{Gl, driver_failed};
use crate::problem::Result;

/// Asks the driver whether some draw calls drew anything.
pub struct OcclusionQuery {
    gl: Gl,
    id: glow::Query,
}

impl OcclusionQuery {
    pub fn new(gl: &Gl) -> Result<Self> {
        // SAFETY: the context is current.
        let id = unsafe { gl.api.create_query() }.map_err(driver_failed)?;
        Ok(Self { gl: gl.clone(), id })
    }

    /// Runs `draw`, waits for it, and returns whether any sample passed the depth test.
    pub fn any_samples_passed(&self, draw: impl FnOnce() -> Result<()>) -> Result<bool> {
        let api = &self.gl.api;
        // SAFETY: the context is current, and no other query is active.
        unsafe { api.begin_query(glow::ANY_SAMPLES_PASSED, self.id) };
        let drawn = draw();
        // SAFETY: the context is current, and this query is the active one.
        unsafe { api.end_query(glow::ANY_SAMPLES_PASSED) };
        drawn?;
        // SAFETY: the context is current, and the query has ended.
        Ok(unsafe { api.get_query_parameter_u32(self.id, glow::QUERY_RESULT) } != 0)
    }
}

impl Drop for OcclusionQuery {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the query.
        unsafe { self.gl.api.delete_query(self.id) }
    }
}
