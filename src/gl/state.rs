//! The fixed-function state of a draw call, as a value.

use glam::UVec2;
use glow::HasContext;

use super::Gl;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cull {
    #[default]
    Nothing,
    BackFaces,
    FrontFaces,
}

/// The default is OpenGL's own, which is also what Qt expects to find after us.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub depth_test: bool,
    /// Draws beyond the clip planes too.
    pub unclipped: bool,
    pub cull: Cull,
    /// Clockwise triangles are the front faces.
    pub mirrored: bool,
    pub wireframe: bool,
    /// The vertex shader gives the size of points.
    pub sized_points: bool,
    /// With premultiplied alpha. It leaves the depth buffer as it is.
    pub blend: bool,
    /// The lower left corner and the size.
    pub scissor: Option<(UVec2, UVec2)>,
}

impl Gl {
    pub fn apply(&self, state: State) {
        let gl = &self.0;
        // SAFETY: the context is current.
        unsafe {
            let switch = |feature, on| if on { gl.enable(feature) } else { gl.disable(feature) };
            switch(glow::DEPTH_TEST, state.depth_test);
            switch(glow::DEPTH_CLAMP, state.unclipped);
            switch(glow::CULL_FACE, state.cull != Cull::Nothing);
            switch(glow::BLEND, state.blend);
            switch(glow::SCISSOR_TEST, state.scissor.is_some());
            switch(glow::PROGRAM_POINT_SIZE, state.sized_points);
            switch(glow::STENCIL_TEST, false);
            // Qt unbinds the index buffer of whichever array is left bound.
            gl.bind_vertex_array(None);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(!state.blend);
            gl.depth_func(if state.unclipped { glow::LEQUAL } else { glow::LESS });
            gl.cull_face(if state.cull == Cull::FrontFaces { glow::FRONT } else { glow::BACK });
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.front_face(if state.mirrored { glow::CW } else { glow::CCW });
            gl.polygon_mode(
                glow::FRONT_AND_BACK,
                if state.wireframe { glow::LINE } else { glow::FILL },
            );
            if let Some((corner, size)) = state.scissor {
                gl.scissor(corner.x as i32, corner.y as i32, size.x as i32, size.y as i32);
            }
        }
    }
}
