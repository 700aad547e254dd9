//! Binds a draw's textures, each on a unit of its own and with a sampler object of ours.

use std::sync::Arc;

use by_address::ByAddress;
use foldhash::HashMap;
use image::RgbaImage;

use super::uploads::Uploads;
use crate::capture::frame::{Sampling, TextureUse};
use crate::gl::raw::{Functions, ObjectKind};

/// The sampler objects, and the textures that cures have asked for.
#[derive(Default)]
pub struct Samplers {
    objects: Vec<(Sampling, u32)>,
    replacements: HashMap<ByAddress<Arc<RgbaImage>>, u32>,
}

impl Samplers {
    /// Binds the first texture to unit 0, the next to unit 1, and so on.
    pub fn bind(&mut self, gl: &Functions, uploads: &mut Uploads, textures: &[TextureUse]) {
        for (used, unit) in textures.iter().zip(0..) {
            gl.glActiveTexture(glow::TEXTURE0 + unit);
            let target = used.texture.target;
            let replacement =
                used.replacement.as_ref().map(|pixels| self.replacement(gl, target, pixels));
            gl.glBindTexture(target, replacement.unwrap_or(used.texture.object));
            if let Some((format, buffer)) = &used.texture.buffer {
                gl.glTexBuffer(target, *format, uploads.object(gl, buffer));
            }
            gl.glBindSampler(unit, self.sampler(gl, used.sampling));
        }
    }

    fn sampler(&mut self, gl: &Functions, sampling: Sampling) -> u32 {
        if let Some((_, object)) = self.objects.iter().find(|(known, _)| *known == sampling) {
            return *object;
        }
        let object = gl.generate(ObjectKind::Sampler);
        for (name, value) in Sampling::PARAMETERS.into_iter().zip(sampling.values) {
            gl.glSamplerParameterf(object, name, value);
        }
        let keys = [object, glow::TEXTURE_BORDER_COLOR].map(f64::from);
        gl.call_with_vector("glSamplerParameterfv", &keys, &sampling.border.map(f64::from));
        self.objects.push((sampling, object));
        object
    }

    /// A 2D texture of some pixels, or a cube map with them on each face.
    fn replacement(&mut self, gl: &Functions, target: u32, pixels: &Arc<RgbaImage>) -> u32 {
        *self.replacements.entry(ByAddress(pixels.clone())).or_insert_with(|| {
            let (texture, buffer) =
                (gl.generate(ObjectKind::Texture), gl.generate(ObjectKind::Buffer));
            gl.glBindTexture(target, texture);
            gl.fill_buffer(glow::PIXEL_UNPACK_BUFFER, buffer, pixels);
            for name in [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_PIXELS, glow::UNPACK_SKIP_ROWS]
            {
                gl.glPixelStorei(name, 0);
            }
            gl.glPixelStorei(glow::UNPACK_ALIGNMENT, 4);
            let faces = glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z;
            for image in if target == glow::TEXTURE_CUBE_MAP { faces } else { target..=target } {
                let keys = [
                    image,
                    0,
                    glow::RGBA,
                    pixels.width(),
                    pixels.height(),
                    0,
                    glow::RGBA,
                    glow::UNSIGNED_BYTE,
                ];
                gl.upload("glTexImage2D", &keys.map(f64::from), 0);
            }
            gl.delete(ObjectKind::Buffer, buffer);
            gl.glGenerateMipmap(target);
            texture
        })
    }
}
