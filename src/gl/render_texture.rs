//! Textures that are drawn into, and then read.

use glam::UVec2;
use glow::HasContext;

use super::context::{Gl, driver_failed};
use super::texture_units::{TextureUnits, UPLOAD_UNIT};
use crate::problem::Result;

/// The internal format of a [`RenderTexture`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Format {
    Rgba8 = glow::RGBA8,
    /// Holds encoded values. A shader reads them decoded.
    Srgb8Alpha8 = glow::SRGB8_ALPHA8,
    Rgba16 = glow::RGBA16,
    Rgba16F = glow::RGBA16F,
    Depth24 = glow::DEPTH_COMPONENT24,
}

/// How many values a [`RenderTexture`] has at each texel, and how a shader gets them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    /// One, for a `sampler2D`.
    Plain,
    /// At least this many samples, for a `sampler2DMS`.
    Multisampled(u32),
    /// This many layers, for a `sampler2DArray`.
    Layered(u32),
}

/// A texture for the attachment of a framebuffer. It has no filtering or mipmaps until they are asked for.
pub struct RenderTexture {
    gl: Gl,
    id: glow::Texture,
    format: Format,
    storage: Storage,
}

impl Storage {
    fn target(self) -> u32 {
        match self {
            Self::Plain => glow::TEXTURE_2D,
            Self::Multisampled(_) => glow::TEXTURE_2D_MULTISAMPLE,
            Self::Layered(_) => glow::TEXTURE_2D_ARRAY,
        }
    }
}

impl RenderTexture {
    pub(super) fn new(gl: &Gl, size: UVec2, format: Format, storage: Storage) -> Result<Self> {
        let api = &gl.api;
        let target = storage.target();
        let internal = format as i32;
        let [width, height] = size.as_ivec2().to_array();
        let layout = if format == Format::Depth24 { glow::DEPTH_COMPONENT } else { glow::RGBA };
        let (kind, none) = (glow::UNSIGNED_BYTE, glow::PixelUnpackData::Slice(None));
        // SAFETY: the context is current, and no texels are passed.
        unsafe {
            let id = api.create_texture().map_err(driver_failed)?;
            api.active_texture(UPLOAD_UNIT);
            api.bind_texture(target, Some(id));
            match storage {
                Storage::Plain => {
                    api.tex_image_2d(target, 0, internal, width, height, 0, layout, kind, none);
                }
                Storage::Multisampled(count) => {
                    api.tex_image_2d_multisample(
                        target,
                        count as i32,
                        internal,
                        width,
                        height,
                        true,
                    );
                }
                Storage::Layered(count) => {
                    let depth = count as i32;
                    api.tex_image_3d(
                        target, 0, internal, width, height, depth, 0, layout, kind, none,
                    );
                }
            }
            if !matches!(storage, Storage::Multisampled(_)) {
                for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                    api.tex_parameter_i32(target, filter, glow::NEAREST as i32);
                }
            }
            Ok(Self { gl: gl.clone(), id, format, storage })
        }
    }

    pub(super) fn has_layers(&self) -> bool {
        matches!(self.storage, Storage::Layered(_))
    }

    /// Attaches the texture, or a layer of it, to the bound framebuffer.
    pub(super) fn attach(&self, layer: u32) {
        let api = &self.gl.api;
        let is_depth = self.format == Format::Depth24;
        let point = if is_depth { glow::DEPTH_ATTACHMENT } else { glow::COLOR_ATTACHMENT0 };
        let id = Some(self.id);
        // SAFETY: the context is current.
        unsafe {
            if self.has_layers() {
                api.framebuffer_texture_layer(glow::FRAMEBUFFER, point, id, 0, layer as i32);
            } else {
                api.framebuffer_texture_2d(glow::FRAMEBUFFER, point, self.storage.target(), id, 0);
            }
            if is_depth {
                api.draw_buffer(glow::NONE);
                api.read_buffer(glow::NONE);
            }
        }
    }

    pub fn bind(&self, unit: u32) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.api.active_texture(glow::TEXTURE0 + unit);
            self.gl.api.bind_texture(self.storage.target(), Some(self.id));
        }
    }

    /// Binds a plain texture with linear filtering, clamped to its edges.
    pub(super) fn bind_filtered(&self, unit: u32, has_mipmaps: bool) {
        let settings = [
            (
                glow::TEXTURE_MIN_FILTER,
                if has_mipmaps { glow::LINEAR_MIPMAP_LINEAR } else { glow::LINEAR },
            ),
            (glow::TEXTURE_MAG_FILTER, glow::LINEAR),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ];
        self.bind(unit);
        for (name, value) in settings {
            // SAFETY: the context is current, and the texture is bound.
            unsafe { self.gl.api.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) };
        }
    }

    pub(super) fn make_mipmaps(&self) {
        self.bind(TextureUnits::SCRATCH);
        // SAFETY: the context is current, and the texture is bound.
        unsafe { self.gl.api.generate_mipmap(glow::TEXTURE_2D) };
    }

    /// Fills a plain texture of this `size` with RGBA bytes.
    pub(super) fn write(&self, size: UVec2, bytes: &[u8]) {
        assert_eq!(bytes.len(), 4 * size.x as usize * size.y as usize);
        let [width, height] = size.as_ivec2().to_array();
        let texels = glow::PixelUnpackData::Slice(Some(bytes));
        let (target, kind) = (glow::TEXTURE_2D, glow::UNSIGNED_BYTE);
        self.bind(TextureUnits::SCRATCH);
        // SAFETY: the context is current, and there are four bytes for each texel.
        unsafe {
            self.gl.api.tex_sub_image_2d(target, 0, 0, 0, width, height, glow::RGBA, kind, texels);
        }
    }
}

impl Drop for RenderTexture {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the texture.
        unsafe { self.gl.api.delete_texture(self.id) }
    }
}
