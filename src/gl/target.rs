//! Framebuffers.

use glam::{IVec2, UVec2, Vec4};
use glow::HasContext;
use image::RgbaImage;

use super::context::{Area, Gl, driver_failed};
use super::render_texture::{Format, RenderTexture, Storage};
use super::state::State;
use crate::problem::Result;

/// A framebuffer to put a picture in: one of ours, or Qt's.
#[derive(Clone, Copy)]
pub struct Destination {
    id: Option<glow::Framebuffer>,
    pub size: UVec2,
}

/// A framebuffer of ours, with its attachments.
pub struct Target {
    gl: Gl,
    id: glow::Framebuffer,
    renderbuffers: Vec<glow::Renderbuffer>,
    texture: Option<RenderTexture>,
    pub size: UVec2,
    /// The MSAA sample count that the driver gave.
    pub samples: u32,
}

impl Destination {
    /// The framebuffer that is bound now.
    pub fn current(gl: &Gl, size: UVec2) -> Self {
        // SAFETY: the context is current.
        let id = unsafe { gl.api.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) };
        Self { id, size }
    }

    /// Binds the framebuffer, and clears its colour, and its depth to the far plane.
    pub fn begin(&self, gl: &Gl, color: Vec4) {
        self.clear(gl, color, 1.0);
    }

    /// Binds the framebuffer, and clears it.
    pub fn clear(&self, gl: &Gl, color: Vec4, depth: f64) {
        self.bind(gl);
        gl.apply(State::default());
        // SAFETY: the context is current.
        unsafe {
            gl.api.clear_color(color.x, color.y, color.z, color.w);
            gl.api.clear_depth_f64(depth);
            gl.api.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// The pixels of a framebuffer with one sample, bottom row first.
    pub fn read_upward(&self, gl: &Gl) -> RgbaImage {
        let mut image = RgbaImage::new(self.size.x, self.size.y);
        let [width, height] = self.size.as_ivec2().to_array();
        let bytes = glow::PixelPackData::Slice(Some(&mut image));
        self.bind(gl);
        // SAFETY: the context is current, and the image has four bytes for each pixel.
        unsafe { gl.api.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, bytes) };
        image
    }

    /// Copies the colour into `other`, stretched to its size, and leaves that bound.
    pub fn copy_color_into(&self, gl: &Gl, other: Self) {
        self.copy_area_into(gl, other, [self.corners(), other.corners()], self.size != other.size);
    }

    /// Copies the colour between two corners of this framebuffer to two corners of `other`, and leaves
    /// that bound.
    pub fn copy_area_into(&self, gl: &Gl, other: Self, areas: [[IVec2; 2]; 2], is_smooth: bool) {
        let filter = if is_smooth { glow::LINEAR } else { glow::NEAREST };
        self.blit(gl, other, areas, glow::COLOR_BUFFER_BIT, filter);
    }

    /// Copies the depth into `other`, which has the same size and format, and leaves that bound.
    pub fn copy_depth_into(&self, gl: &Gl, other: Self) {
        self.blit(
            gl,
            other,
            [self.corners(), other.corners()],
            glow::DEPTH_BUFFER_BIT,
            glow::NEAREST,
        );
    }

    fn corners(&self) -> [IVec2; 2] {
        [IVec2::ZERO, self.size.as_ivec2()]
    }

    fn blit(
        &self,
        gl: &Gl,
        other: Self,
        [[a, b], [c, d]]: [[IVec2; 2]; 2],
        buffers: u32,
        filter: u32,
    ) {
        gl.apply(State::default());
        // SAFETY: the context is current.
        unsafe {
            gl.api.bind_framebuffer(glow::READ_FRAMEBUFFER, self.id);
            gl.api.bind_framebuffer(glow::DRAW_FRAMEBUFFER, other.id);
            gl.api.blit_framebuffer(a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y, buffers, filter);
        }
        other.bind(gl);
    }

    pub fn bind(&self, gl: &Gl) {
        // SAFETY: the context is current.
        unsafe {
            gl.api.bind_framebuffer(glow::FRAMEBUFFER, self.id);
            gl.api.viewport(0, 0, self.size.x as i32, self.size.y as i32);
        }
    }
}

impl Target {
    fn empty(gl: &Gl, size: UVec2) -> Result<Self> {
        // SAFETY: the context is current.
        let id = unsafe { gl.api.create_framebuffer() }.map_err(driver_failed)?;
        let target =
            Self { gl: gl.clone(), id, renderbuffers: Vec::new(), texture: None, size, samples: 1 };
        target.destination().bind(gl);
        Ok(target)
    }

    /// A target with only a texture, which a shader can read.
    pub fn of_texture(gl: &Gl, size: UVec2, format: Format, storage: Storage) -> Result<Self> {
        let mut target = Self::empty(gl, size)?;
        target.texture.insert(RenderTexture::new(gl, size, format, storage)?).attach(0);
        target.completed()
    }

    /// A target with only an 8-bit colour texture.
    pub fn flat(gl: &Gl, size: UVec2) -> Result<Self> {
        Self::of_texture(gl, size, Format::Rgba8, Storage::Plain)
    }

    /// A [`Self::flat`] target of this size: `spare` if that fits, or else a new one.
    pub fn flat_reusing(gl: &Gl, size: UVec2, spare: Option<Self>) -> Result<Self> {
        spare.filter(|spare| spare.size == size).map_or_else(|| Self::flat(gl, size), Ok)
    }

    /// Adds a depth buffer to a new target.
    pub fn with_depth(mut self) -> Result<Self> {
        // Only 0 turns multisampling off.
        let samples = if self.samples > 1 { self.samples as i32 } else { 0 };
        self.add_renderbuffer(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24, samples)?;
        self.completed()
    }

    /// A [`Self::flat`] target with a coarse depth buffer.
    pub fn mask(gl: &Gl, size: UVec2) -> Result<Self> {
        let mut target = Self::flat(gl, size)?;
        target.add_renderbuffer(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT16, 0)?;
        target.completed()
    }

    /// A target with four unclamped floats a pixel, and depth.
    pub fn rgba32f(gl: &Gl, size: UVec2) -> Result<Self> {
        let mut target = Self::empty(gl, size)?;
        target.add_renderbuffer(glow::COLOR_ATTACHMENT0, glow::RGBA32F, 0)?;
        target.with_depth()
    }

    fn add_renderbuffer(&mut self, attachment: u32, format: u32, samples: i32) -> Result<()> {
        let gl = &self.gl.api;
        let [width, height] = self.size.as_ivec2().to_array();
        // SAFETY: the context is current, and the framebuffer is bound.
        unsafe {
            let id = gl.create_renderbuffer().map_err(driver_failed)?;
            self.renderbuffers.push(id);
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(id));
            gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, width, height);
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                attachment,
                glow::RENDERBUFFER,
                Some(id),
            );
        }
        Ok(())
    }

    /// Binds a destination of the same size that has no depth, and gives it ours while `draw` runs.
    pub fn lend_depth<T>(&self, destination: Destination, draw: impl FnOnce() -> T) -> T {
        destination.bind(&self.gl);
        // SAFETY: the context is current, and the framebuffer is bound.
        let attach = |id| unsafe {
            self.gl.api.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::RENDERBUFFER,
                id,
            );
        };
        attach(self.renderbuffers.last().copied());
        let result = draw();
        destination.bind(&self.gl);
        attach(None);
        result
    }

    fn completed(mut self) -> Result<Self> {
        self.gl.check()?;
        // SAFETY: the context is current, and the framebuffer is bound.
        let status = unsafe { self.gl.api.check_framebuffer_status(glow::FRAMEBUFFER) };
        if status != glow::FRAMEBUFFER_COMPLETE {
            return Err(driver_failed(format!("framebuffer status {status:#06x}")));
        }
        self.samples = self.gl.integer(glow::SAMPLES).max(1);
        Ok(self)
    }

    pub fn destination(&self) -> Destination {
        Destination { id: Some(self.id), size: self.size }
    }

    /// Binds the target, to draw into one layer of its texture. A texture without layers has layer 0.
    pub fn layer(&self, layer: u32) -> Destination {
        self.destination().bind(&self.gl);
        if let Some(texture) = self.texture.as_ref().filter(|texture| texture.has_layers()) {
            texture.attach(layer);
        }
        self.destination()
    }

    /// Lets a shader read the target's texture on a texture unit.
    pub fn bind_texture(&self, unit: u32) {
        if let Some(texture) = &self.texture {
            texture.bind(unit);
        }
    }

    /// Like [`Self::bind_texture`], with linear filtering.
    pub fn bind_filtered(&self, unit: u32, has_mipmaps: bool) {
        if let Some(texture) = &self.texture {
            texture.bind_filtered(unit, has_mipmaps);
        }
    }

    /// Makes the mipmaps of what has been drawn.
    pub fn make_mipmaps(&self) {
        if let Some(texture) = &self.texture {
            texture.make_mipmaps();
        }
    }

    /// Reads an area's pixels as floats, bottom row first. The target has to have one sample.
    pub fn read_floats(&self, (corner, size): Area) -> Vec<[f32; 4]> {
        let mut numbers = vec![[0.0; 4]; size.element_product() as usize];
        let ([x, y], [width, height]) = (corner.as_ivec2().to_array(), size.as_ivec2().to_array());
        let bytes = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut numbers)));
        self.destination().bind(&self.gl);
        // SAFETY: the context is current, and there are four floats for each pixel.
        unsafe { self.gl.api.read_pixels(x, y, width, height, glow::RGBA, glow::FLOAT, bytes) };
        numbers
    }

    /// The pixels of a [`Self::flat`] target, top row first.
    pub fn read(&self) -> RgbaImage {
        let mut image = self.read_upward();
        image::imageops::flip_vertical_in_place(&mut image);
        image
    }

    /// Replaces the pixels of a [`Self::flat`] target, bottom row first.
    pub fn write_upward(&self, image: &RgbaImage) {
        if let Some(texture) = &self.texture {
            texture.write(self.size, image);
        }
    }

    /// The pixels of a [`Self::flat`] target, bottom row first.
    pub fn read_upward(&self) -> RgbaImage {
        self.destination().read_upward(&self.gl)
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns these objects.
        unsafe {
            self.gl.api.delete_framebuffer(self.id);
            for id in &self.renderbuffers {
                self.gl.api.delete_renderbuffer(*id);
            }
        }
    }
}
