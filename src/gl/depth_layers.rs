//! An array of square depth textures, to draw into and to compare with.

use glam::UVec2;
use glow::HasContext;

use super::context::{Gl, driver_failed};
use super::state::State;
use super::texture_units::UPLOAD_UNIT;
use crate::problem::Result;

const ARRAY: u32 = glow::TEXTURE_2D_ARRAY;

/// A depth texture array with hardware comparison, and a framebuffer to draw into its layers.
pub struct DepthLayers {
    gl: Gl,
    texture: glow::Texture,
    framebuffer: glow::Framebuffer,
}

impl DepthLayers {
    pub fn new(gl: &Gl, side: u32, count: usize) -> Result<Self> {
        let context = &gl.api;
        let side = side as i32;
        // SAFETY: the context is current, and no texels are passed.
        let layers = unsafe {
            let texture = context.create_texture().map_err(driver_failed)?;
            context.active_texture(UPLOAD_UNIT);
            context.bind_texture(ARRAY, Some(texture));
            let format = glow::DEPTH_COMPONENT32F as i32;
            let none = glow::PixelUnpackData::Slice(None);
            context.tex_image_3d(
                ARRAY,
                0,
                format,
                side,
                side,
                count as i32,
                0,
                glow::DEPTH_COMPONENT,
                glow::FLOAT,
                none,
            );
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, glow::LINEAR),
                (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
                (glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL),
            ] {
                context.tex_parameter_i32(ARRAY, name, value as i32);
            }
            Self {
                gl: gl.clone(),
                texture,
                framebuffer: context.create_framebuffer().map_err(driver_failed)?,
            }
        };
        gl.check().map(|()| layers)
    }

    /// Clears a square of one layer, and makes that what is drawn into.
    pub fn begin(&self, layer: usize, corner: UVec2, side: u32) {
        let gl = &self.gl.api;
        self.gl.apply(State { scissor: Some((corner, UVec2::splat(side))), ..State::default() });
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.framebuffer_texture_layer(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                Some(self.texture),
                0,
                layer as i32,
            );
            gl.draw_buffer(glow::NONE);
            gl.read_buffer(glow::NONE);
            gl.viewport(corner.x as i32, corner.y as i32, side as i32, side as i32);
            gl.clear_depth_f64(1.0);
            gl.clear(glow::DEPTH_BUFFER_BIT);
        }
    }

    pub fn bind(&self, unit: u32) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.api.active_texture(glow::TEXTURE0 + unit);
            self.gl.api.bind_texture(ARRAY, Some(self.texture));
        }
    }
}

impl Drop for DepthLayers {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns these objects.
        unsafe {
            self.gl.api.delete_framebuffer(self.framebuffer);
            self.gl.api.delete_texture(self.texture);
        }
    }
}
