//! The textures of images, which stay on the GPU for as long as the render scene has their images.

use std::collections::HashSet;
use std::sync::Arc;

use by_address::ByAddress;
use glam::DVec4;
use image::{DynamicImage, Rgba, Rgba32FImage};

use super::cache::{Cache, Shared};
use super::log::Log;
use crate::formats::image::{Usage, shrunk};
use crate::frame::{BrdfTable, Environment, Image, Radiance, RenderScene};
use crate::gl::{CubeTexture, Gl, Texture};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::material::{Filter, Wrap};
use crate::shader::CubeMap;
use crate::text::tr;

/// Which texture of an image is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureKey {
    /// What the image holds. All but data is decoded from sRGB before it is filtered.
    pub usage: Usage,
    pub layout: Layout,
}

/// A texture's row order and copy. A texture has one filter and one wrap at a time, so maps that
/// differ in those need a copy each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Top row first, for the built-in shaders.
    TopFirst { copy: u32 },
    /// Bottom row first, as a tutorial's program has it.
    BottomFirst(Filter, [Wrap; 2]),
}

/// An environment, what a cube map holds of it, and the bits of its rotation and its strength.
type CubeMapKey = (Shared<Radiance>, CubeMap, [u64; 9], u32);

/// The textures of maps, backdrops and environments in one context.
pub struct Textures {
    gl: Gl,
    /// The uploaded textures. The flag in the key marks the texture of an image's preview.
    cache: Cache<(Shared<Image>, TextureKey, bool), Texture>,
    radiances: Cache<Shared<Radiance>, Texture>,
    cube_maps: Cache<Option<CubeMapKey>, CubeTexture>,
    brdf_tables: Cache<BrdfTable, Texture>,
    /// Textures of one texel, by the bits of their colour.
    texels: Cache<[u32; 4], Texture>,
    /// Whether the built-in shaders get previews, which spares a small picture the decoding and
    /// the memory. A user's shader may count texels, and always gets the whole image.
    pub uses_previews: bool,
    /// Whether images keep their pixels after the upload, for another context.
    pub keeps_pixels: bool,
    /// Whether an image that has been released may be decoded again, which is slow.
    pub may_decode: bool,
    /// Whether a frame has failed for want of `may_decode`.
    pub has_refused_to_decode: bool,
}

impl Textures {
    pub fn new(gl: &Gl) -> Self {
        Self {
            gl: gl.clone(),
            cache: Cache::default(),
            radiances: Cache::default(),
            cube_maps: Cache::default(),
            brdf_tables: Cache::default(),
            texels: Cache::default(),
            uses_previews: false,
            keeps_pixels: false,
            may_decode: true,
            has_refused_to_decode: false,
        }
    }

    /// Uploads the image if need be, and then releases its pixels.
    pub fn image(
        &mut self,
        image: &Arc<Image>,
        key: TextureKey,
        log: &mut Log,
    ) -> Result<&Texture> {
        let is_flipped = matches!(key.layout, Layout::BottomFirst(..));
        let is_preview = self.uses_previews && !is_flipped;
        self.cache.get((ByAddress(image.clone()), key, is_preview), |_| {
            if !self.may_decode && !is_preview && image.is_released() {
                self.has_refused_to_decode = true;
                return Err(Progress::cancellation());
            }
            log.is_warm_up = true;
            let read = if self.keeps_pixels { Image::pixels } else { Image::take_pixels };
            let whole = if is_preview { None } else { log.unless_failed(read(image, key.usage)) };
            let pixels = whole.unwrap_or_else(|| image.preview(key.usage));
            let mut pixels = fitted(&self.gl, image, pixels, log);
            if is_flipped {
                Arc::make_mut(&mut pixels)
                    .apply_orientation(image::metadata::Orientation::FlipVertical);
            }
            let texture = Texture::of_image(&self.gl, &pixels, key.usage != Usage::Data)?;
            self.gl.check().map(|()| texture)
        })
    }

    pub fn radiance(&mut self, radiance: &Arc<Radiance>) -> Result<&Texture> {
        let upload = |_: &_| Texture::of_image(&self.gl, &radiance.atlas, false);
        self.radiances.get(ByAddress(radiance.clone()), upload)
    }

    /// A cube map of an environment, or a white one.
    pub fn cube_map(
        &mut self,
        environment: Option<&Environment>,
        kind: CubeMap,
        log: &mut Log,
    ) -> Result<&CubeTexture> {
        let key =
            environment.map(|Environment { radiance, image_from_world, strength, .. }| {
                let rotation = image_from_world.to_cols_array().map(f64::to_bits);
                (ByAddress(radiance.clone()), kind, rotation, strength.to_bits())
            });
        self.cube_maps.get(key, |_| {
            log.is_warm_up = true;
            let white = || vec![[(); 6].map(|()| Rgba32FImage::from_pixel(1, 1, Rgba([1.0; 4])))];
            CubeTexture::new(&self.gl, &environment.map_or_else(white, |x| x.cube_map(kind)))
        })
    }

    pub fn brdf_table(&mut self, table: BrdfTable) -> Result<&Texture> {
        self.brdf_tables.get(table, |table| Texture::of_image(&self.gl, table.image(), false))
    }

    /// A texture of one colour.
    pub fn texel(&mut self, color: DVec4) -> Result<&Texture> {
        let color = color.as_vec4().to_array();
        let upload = |_: &_| {
            Texture::of_image(&self.gl, &Rgba32FImage::from_pixel(1, 1, Rgba(color)).into(), false)
        };
        self.texels.get(color.map(f32::to_bits), upload)
    }

    /// Frees the textures that the last frame did not use. It keeps those of an image of the scene
    /// that the frame did not draw at all, as under another view, since that would have to be decoded again.
    pub fn free_unused(&mut self, render_scene: &RenderScene) {
        self.radiances.sweep(0);
        self.cube_maps.sweep(0);
        self.texels.sweep(0);
        let mut idle: HashSet<_> = render_scene.images.values().map(Arc::as_ptr).collect();
        for (image, ..) in self.cache.used_keys() {
            idle.remove(&Arc::as_ptr(image));
        }
        self.cache.sweep_but(|(image, ..)| idle.contains(&Arc::as_ptr(image)));
    }
}

/// The `pixels` of `image`, no larger than the driver allows.
fn fitted(gl: &Gl, image: &Image, pixels: Arc<DynamicImage>, log: &mut Log) -> Arc<DynamicImage> {
    let width = pixels.width();
    let height = pixels.height();
    let limit = gl.max_texture_size();
    if width.max(height) <= limit {
        return pixels;
    }
    log.notices.push(Problem::new(
        tr!(
            "`{image}` is {width} × {height} pixels, and was scaled down to the driver's {limit} a side.",
            image = image.source,
            width = width,
            height = height,
            limit = limit
        ),
        tr!("Resize it in an image editor."),
    ));
    Arc::new(shrunk(&pixels, width.min(limit), height.min(limit)))
}
