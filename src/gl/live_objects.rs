//! Asks the driver which objects are alive, for tests.

use std::num::NonZeroU32;

use glow::HasContext;

use super::context::Gl;

impl Gl {
    /// Counts the live buffers, textures, programs, shaders, framebuffers and renderbuffers. A
    /// vertex array shows by its buffer of indices.
    pub fn live_objects(&self) -> [usize; 6] {
        let gl = &self.api;
        let mut counts = [0; 6];
        for name in (1..200_000).filter_map(NonZeroU32::new) {
            // SAFETY: the context is current, and these take any name.
            let kinds = unsafe {
                [
                    gl.is_buffer(glow::NativeBuffer(name)),
                    gl.is_texture(glow::NativeTexture(name)),
                    gl.is_program(glow::NativeProgram(name)),
                    gl.is_shader(glow::NativeShader(name)),
                    gl.is_framebuffer(glow::NativeFramebuffer(name)),
                    gl.is_renderbuffer(glow::NativeRenderbuffer(name)),
                ]
            };
            for (count, is_alive) in counts.iter_mut().zip(kinds) {
                *count += usize::from(is_alive);
            }
        }
        counts
    }
}
