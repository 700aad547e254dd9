//! The fixed-function state of a draw call, as a value.

use glam::UVec2;
use glow::HasContext;

use super::Gl;

/// A rectangle of pixels: its lower left corner and its size.
pub type Area = (UVec2, UVec2);

/// Which faces are culled.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cull {
    #[default]
    Nothing,
    BackFaces,
    FrontFaces,
}

/// The fixed-function state of a draw call. The default turns everything off, which is what Qt
/// expects to find after us.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub depth_test: bool,
    /// Makes the depth function `GL_LEQUAL`: of two fragments at one depth, the later shows.
    pub passes_equal_depth: bool,
    /// Everything gets the nearest depth. Unlike another depth test, that needs no new build of
    /// the shader on a software renderer.
    pub is_at_near_plane: bool,
    /// Draws beyond the clip planes too.
    pub depth_clamp: bool,
    pub cull: Cull,
    /// Clockwise triangles are the front faces.
    pub mirrored: bool,
    pub wireframe: bool,
    /// A wireframe is drawn a little nearer, so that its own surface does not hide it.
    pub polygon_offset: bool,
    /// The vertex shader gives the size of points.
    pub sized_points: bool,
    /// Blends with premultiplied alpha, and turns depth writes off.
    pub blend: bool,
    pub scissor: Option<Area>,
}

impl Gl {
    /// Runs `draw` with a scissor: nothing that it does, clearing included, reaches outside `area`.
    pub fn confined<T>(&self, area: Option<Area>, draw: impl FnOnce() -> T) -> T {
        self.1.set(area);
        let result = draw();
        self.1.set(None);
        result
    }

    pub fn apply(&self, state: State) {
        let overlap = |a: Area, b: Area| {
            let corner = a.0.max(b.0);
            (corner, (a.0 + a.1).min(b.0 + b.1).saturating_sub(corner))
        };
        let gl = &self.0;
        let scissor = state.scissor.into_iter().chain(self.1.get()).reduce(overlap);
        // SAFETY: the context is current.
        unsafe {
            let switch = |feature, on| if on { gl.enable(feature) } else { gl.disable(feature) };
            switch(glow::DEPTH_TEST, state.depth_test);
            switch(glow::DEPTH_CLAMP, state.depth_clamp);
            switch(glow::CULL_FACE, state.cull != Cull::Nothing);
            switch(glow::BLEND, state.blend);
            switch(glow::SCISSOR_TEST, scissor.is_some());
            switch(glow::POLYGON_OFFSET_LINE, state.polygon_offset);
            gl.polygon_offset(-1.0, -2.0);
            switch(glow::PROGRAM_POINT_SIZE, state.sized_points);
            switch(glow::STENCIL_TEST, false);
            // Qt unbinds the index buffer of whichever array is left bound.
            gl.bind_vertex_array(None);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(!state.blend);
            let passes_equal_depth =
                state.passes_equal_depth || state.depth_clamp || state.polygon_offset;
            gl.depth_func(if passes_equal_depth { glow::LEQUAL } else { glow::LESS });
            gl.depth_range_f64(0.0, if state.is_at_near_plane { 0.0 } else { 1.0 });
            gl.cull_face(if state.cull == Cull::FrontFaces { glow::FRONT } else { glow::BACK });
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.front_face(if state.mirrored { glow::CW } else { glow::CCW });
            gl.polygon_mode(
                glow::FRONT_AND_BACK,
                if state.wireframe { glow::LINE } else { glow::FILL },
            );
            if let Some((corner, size)) = scissor {
                gl.scissor(corner.x as i32, corner.y as i32, size.x as i32, size.y as i32);
            }
        }
    }
}
