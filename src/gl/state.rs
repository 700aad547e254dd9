//! The fixed-function state of a draw call, as a value.

use glow::HasContext;

use super::context::{Area, Gl};

/// The comparison of the depth test, as `glDepthFunc` takes it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum DepthFunc {
    Less = glow::LESS,
    /// Of two fragments at one depth, the later shows.
    LessEqual = glow::LEQUAL,
    Greater = glow::GREATER,
}

/// How a fragment is combined with what the framebuffer holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Blend {
    /// The fragment has premultiplied alpha, and goes over the framebuffer.
    Over,
    /// Each channel keeps the lesser value.
    Min,
}

/// The faces that are culled, as `glCullFace` takes them.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum CullFace {
    Back = glow::BACK,
    Front = glow::FRONT,
}

/// The winding of front faces, as `glFrontFace` takes it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum FrontFace {
    Ccw = glow::CCW,
    Cw = glow::CW,
}

/// How triangles are rasterised, as `glPolygonMode` takes it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum PolygonMode {
    Fill = glow::FILL,
    Line = glow::LINE,
}

/// The fixed-function state of a draw call. The default is OpenGL's initial state, which Qt expects
/// to find after us.
#[derive(Clone, Copy)]
pub struct State {
    pub depth_test: bool,
    pub depth_func: DepthFunc,
    /// Whether depth is written.
    pub depth_mask: bool,
    pub depth_range: [f32; 2],
    /// Draws beyond the clip planes too.
    pub depth_clamp: bool,
    pub cull_face: Option<CullFace>,
    pub front_face: FrontFace,
    pub polygon_mode: PolygonMode,
    /// Draws a wireframe a little nearer, so that its own surface does not hide it.
    pub polygon_offset_line: bool,
    /// The vertex shader gives the size of points.
    pub program_point_size: bool,
    pub blend: Option<Blend>,
    /// The shader writes linear light, which an sRGB framebuffer blends and then encodes.
    pub framebuffer_srgb: bool,
    pub scissor: Option<Area>,
}

impl FrontFace {
    pub fn reversed(self) -> Self {
        match self {
            Self::Ccw => Self::Cw,
            Self::Cw => Self::Ccw,
        }
    }
}

impl Default for State {
    fn default() -> Self {
        Self::INITIAL
    }
}

impl State {
    /// Tests depth and writes it.
    pub const OPAQUE: Self = Self { depth_test: true, ..Self::INITIAL };

    const INITIAL: Self = Self {
        depth_test: false,
        depth_func: DepthFunc::Less,
        depth_mask: true,
        depth_range: [0.0, 1.0],
        depth_clamp: false,
        cull_face: None,
        front_face: FrontFace::Ccw,
        polygon_mode: PolygonMode::Fill,
        polygon_offset_line: false,
        program_point_size: false,
        blend: None,
        framebuffer_srgb: false,
        scissor: None,
    };

    /// This state with blending, and without depth writes.
    pub fn blended(self) -> Self {
        Self { blend: Some(Blend::Over), depth_mask: false, ..self }
    }

    /// This state with depth clamp. What is clamped to the far plane still passes the depth test.
    pub fn depth_clamped(self) -> Self {
        Self { depth_clamp: true, depth_func: DepthFunc::LessEqual, ..self }
    }
}

impl Gl {
    pub fn apply(&self, state: State) {
        let overlap = |a: Area, b: Area| {
            let corner = a.0.max(b.0);
            (corner, (a.0 + a.1).min(b.0 + b.1).saturating_sub(corner))
        };
        let gl = &self.api;
        let scissor = state.scissor.into_iter().chain(self.confinement()).reduce(overlap);
        let [near, far] = state.depth_range;
        // SAFETY: the context is current.
        unsafe {
            let switch = |feature, on| if on { gl.enable(feature) } else { gl.disable(feature) };
            switch(glow::DEPTH_TEST, state.depth_test);
            switch(glow::DEPTH_CLAMP, state.depth_clamp);
            switch(glow::CULL_FACE, state.cull_face.is_some());
            switch(glow::BLEND, state.blend.is_some());
            switch(glow::FRAMEBUFFER_SRGB, state.framebuffer_srgb);
            switch(glow::SCISSOR_TEST, scissor.is_some());
            switch(glow::POLYGON_OFFSET_LINE, state.polygon_offset_line);
            gl.polygon_offset(-1.0, -2.0);
            switch(glow::PROGRAM_POINT_SIZE, state.program_point_size);
            switch(glow::STENCIL_TEST, false);
            // Qt unbinds the index buffer of whichever array is left bound.
            gl.bind_vertex_array(None);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(state.depth_mask);
            gl.depth_func(state.depth_func as u32);
            gl.depth_range_f64(near.into(), far.into());
            gl.cull_face(state.cull_face.unwrap_or(CullFace::Back) as u32);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            let keeps_least = state.blend == Some(Blend::Min);
            gl.blend_equation(if keeps_least { glow::MIN } else { glow::FUNC_ADD });
            gl.front_face(state.front_face as u32);
            gl.polygon_mode(glow::FRONT_AND_BACK, state.polygon_mode as u32);
            if let Some((corner, size)) = scissor {
                gl.scissor(corner.x as i32, corner.y as i32, size.x as i32, size.y as i32);
            }
        }
    }
}
