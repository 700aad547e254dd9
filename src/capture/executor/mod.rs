//! Draws a [`Frame`] from its data, with objects of its own for all but the program's textures and
//! renderbuffers. The driver's errors are ignored here: the replay has reported the program's.

mod programs;
mod samplers;
mod targets;
mod uploads;
mod vertices;

use std::rc::Rc;

use glam::{UVec2, Vec4};
use image::RgbaImage;
use programs::Programs;
use samplers::Samplers;
pub use targets::Targets;
use uploads::Uploads;
use vertices::Vertices;

use super::frame::{
    Clear, Draw, Frame, Framebuffer, Geometry, Interface, Origin, PixelTransfer, Shader, Step,
    TextureChange,
};
use super::heartbeat;
use crate::gl::raw::{Context, Device, Functions, ObjectKind};
use crate::problem::Result;

/// Draws frames and single steps in the replay's context.
pub struct Executor {
    device: Rc<Device>,
    context: Context,
    programs: Programs,
    samplers: Samplers,
    targets: Targets,
    uploads: Uploads,
    vertices: Vertices,
}

impl Executor {
    pub fn new(device: Rc<Device>, context: Context) -> Self {
        let (targets, vertices) = (Targets::new(&device.gl), Vertices::new(&device.gl));
        Self {
            device,
            context,
            programs: Programs::default(),
            samplers: Samplers::default(),
            targets,
            uploads: Uploads::default(),
            vertices,
        }
    }

    /// Draws a whole frame, and returns what its screen shows.
    pub fn picture(&mut self, frame: &Frame) -> Result<RgbaImage> {
        self.begin(frame)?;
        frame.steps.iter().for_each(|step| self.step(step));
        Ok(self.read(&frame.screen))
    }

    /// Puts the buffers into the state that the frame found them in.
    pub fn begin(&mut self, frame: &Frame) -> Result<()> {
        self.device.make_current(self.context, frame.window)?;
        frame.start.iter().for_each(|blit| self.targets.blit(&self.device.gl, blit));
        Ok(())
    }

    pub fn step(&mut self, step: &Step) {
        heartbeat::beat();
        let gl = &self.device.gl;
        match step {
            Step::Clear(clear) => {
                self.targets.bind(gl, glow::DRAW_FRAMEBUFFER, &clear.target);
                clear_buffers(gl, clear);
            }
            Step::Draw(draw) => self.draw(draw),
            Step::Blit(blit) => self.targets.blit(gl, blit),
            Step::GenerateMipmaps { target, texture } => {
                gl.glBindTexture(*target, *texture);
                gl.glGenerateMipmap(*target);
            }
            Step::ChangeTexture(change) => change_texture(gl, &mut self.uploads, change),
            Step::Read { source, transfer: Some(transfer) } => {
                self.targets.bind(gl, glow::READ_FRAMEBUFFER, source);
                transfer_pixels(gl, &mut self.uploads, transfer);
            }
            Step::Read { .. } => {}
        }
    }

    pub fn draw(&mut self, draw: &Draw) {
        if draw.refusals.is_empty() && self.prepare(draw, None) {
            self.vertices.draw(&self.device.gl, &mut self.uploads, &draw.geometry);
        }
    }

    /// Draws, and returns whether any sample passed all tests.
    pub fn passes_samples(&mut self, draw: &Draw) -> bool {
        self.query(glow::ANY_SAMPLES_PASSED, draw) != 0
    }

    /// The number of primitives that a draw would give the rasteriser.
    pub fn primitives_of(&mut self, draw: &Draw) -> u32 {
        let mut unseen = draw.clone();
        unseen.state.set(glow::RASTERIZER_DISCARD, true);
        self.query(glow::PRIMITIVES_GENERATED, &unseen)
    }

    fn query(&mut self, target: u32, draw: &Draw) -> u32 {
        let device = self.device.clone();
        let query = device.gl.generate(ObjectKind::Query);
        device.gl.glBeginQuery(target, query);
        self.draw(draw);
        device.gl.glEndQuery(target);
        let result = device.gl.of_query(query, glow::QUERY_RESULT)[0];
        device.gl.delete(ObjectKind::Query, query);
        result
    }

    /// Whether a draw's shaders compile and link, which is in doubt for those of an experiment.
    pub fn can_draw(&mut self, draw: &Draw) -> bool {
        self.programs.bind(&self.device.gl, draw, None)
    }

    /// The interface of some shaders. If they make no program, the error has the index of the one that
    /// does not compile, if one is to blame, and the driver's log.
    pub fn link(&self, shaders: &[Shader]) -> Result<Interface, (Option<usize>, String)> {
        programs::link(&self.device.gl, shaders)
    }

    /// Deletes our own renderbuffers, and the programs of shaders that no draw has any more.
    pub fn free_unused(&mut self) {
        self.targets.free_added(&self.device.gl);
        self.programs.free_unused(&self.device.gl);
    }

    /// An output of the vertex shader that is a `vec4`, for each of some vertices of one instance.
    pub fn vertex_outputs(
        &mut self,
        draw: &Draw,
        vertices: &[u32],
        output: &'static str,
    ) -> Option<Vec<Vec4>> {
        heartbeat::beat();
        let target = Framebuffer::scratch(UVec2::ONE).into();
        let mut points = Draw {
            target,
            geometry: Geometry { instances: 1, ..draw.geometry.clone() },
            ..draw.clone()
        };
        points.geometry.set_elements(glow::POINTS, vertices);
        points.state.set(glow::RASTERIZER_DISCARD, true);
        points.state.set(glow::PRIMITIVE_RESTART, false);
        if vertices.is_empty() || !self.prepare(&points, Some(output)) {
            return None;
        }
        let gl = &self.device.gl;
        let (target, buffer, length) =
            (glow::TRANSFORM_FEEDBACK_BUFFER, gl.generate(ObjectKind::Buffer), 16 * vertices.len());
        gl.fill_buffer(target, buffer, &vec![0; length]);
        gl.glBindBufferBase(target, 0, buffer);
        gl.glBeginTransformFeedback(glow::POINTS);
        self.vertices.draw(gl, &mut self.uploads, &points.geometry);
        gl.glEndTransformFeedback();
        let bytes = gl.read_buffer(target, length);
        gl.delete(ObjectKind::Buffer, buffer);
        (bytes.len() == length).then(|| bytemuck::pod_collect_to_vec(&bytes))
    }

    fn prepare(&mut self, draw: &Draw, feedback: Option<&'static str>) -> bool {
        let gl = &self.device.gl;
        self.targets.bind(gl, glow::DRAW_FRAMEBUFFER, &draw.target);
        draw.state.apply(gl);
        self.samplers.bind(gl, &mut self.uploads, &draw.textures);
        self.programs.bind(gl, draw, feedback)
    }

    /// A framebuffer's first colour buffer, with the top row first. A window has no transparency.
    pub fn read(&mut self, framebuffer: &Framebuffer) -> RgbaImage {
        let (gl, size) = (&self.device.gl, framebuffer.size);
        self.targets.bind_resolved(gl, framebuffer);
        let mut pixels = gl.read_pixels(UVec2::ZERO, size, glow::UNSIGNED_BYTE);
        pixels.chunks_exact_mut(4).for_each(|pixel| pixel[3] = 255);
        let mut picture = RgbaImage::from_raw(size.x, size.y, pixels).unwrap_or_default();
        image::imageops::flip_vertical_in_place(&mut picture);
        picture
    }

    /// One pixel of a framebuffer of floats, counted from the lower left.
    pub fn read_floats(&mut self, framebuffer: &Framebuffer, pixel: UVec2) -> [f32; 4] {
        self.targets.bind(&self.device.gl, glow::READ_FRAMEBUFFER, framebuffer);
        bytemuck::pod_read_unaligned(&self.device.gl.read_pixels(pixel, UVec2::ONE, glow::FLOAT))
    }
}

/// Makes a call that takes numbers, a short vector or pixels. Returns false if it is no such call.
pub fn make_call(gl: &Functions, call: &Origin, numbers: &[f64]) -> bool {
    let (name, keys) = (call.core_name(), &numbers[..numbers.len().saturating_sub(1)]);
    let last = call.last_argument();
    gl.call(name, numbers)
        || gl.call_with_vector(name, keys, &last.numbers())
        || match last.blob().filter(|pixels| !pixels.is_empty()) {
            Some(pixels) => with_unpack_buffer(gl, pixels, || gl.upload(name, keys, 0)),
            None => gl.upload(name, keys, last.integer() as usize),
        }
}

/// Runs `work` with some bytes as the unpack buffer, whose bounds the driver checks.
pub fn with_unpack_buffer<T>(gl: &Functions, bytes: &[u8], work: impl FnOnce() -> T) -> T {
    let (target, buffer) = (glow::PIXEL_UNPACK_BUFFER, gl.generate(ObjectKind::Buffer));
    let before = gl.integer(glow::PIXEL_UNPACK_BUFFER_BINDING);
    gl.fill_buffer(target, buffer, bytes);
    let result = work();
    gl.glBindBuffer(target, before);
    gl.delete(ObjectKind::Buffer, buffer);
    result
}

fn change_texture(gl: &Functions, uploads: &mut Uploads, change: &TextureChange) {
    for (name, value) in TextureChange::UNPACKING.into_iter().zip(change.unpacking) {
        gl.glPixelStorei(name, value);
    }
    gl.glBindTexture(change.target, change.texture);
    let buffer = change.unpack_buffer.as_ref().map_or(0, |buffer| uploads.object(gl, buffer));
    gl.glBindBuffer(glow::PIXEL_UNPACK_BUFFER, buffer);
    make_call(gl, &change.origin, &change.numbers);
    gl.glBindBuffer(glow::PIXEL_UNPACK_BUFFER, 0);
}

/// Reads pixels into the upload that later steps take them from, so that a cure reaches those steps.
fn transfer_pixels(gl: &Functions, uploads: &mut Uploads, transfer: &PixelTransfer) {
    let (source, target) = (glow::COPY_READ_BUFFER, glow::PIXEL_PACK_BUFFER);
    gl.glBindBuffer(source, uploads.object(gl, &transfer.before));
    gl.glBindBuffer(target, uploads.object(gl, &transfer.after));
    gl.glCopyBufferSubData(source, target, 0, 0, transfer.after.bytes.len() as isize);
    for (name, value) in PixelTransfer::PACKING.into_iter().zip(transfer.packing) {
        gl.glPixelStorei(name, value);
    }
    gl.read_into_pack_buffer(&transfer.numbers);
    gl.glBindBuffer(target, 0);
}

fn clear_buffers(gl: &Functions, clear: &Clear) {
    clear.state.apply(gl);
    let [red, green, blue, alpha] = clear.color;
    if let Some((function, index)) = clear.color_buffer {
        gl.call_with_vector(
            function,
            &[glow::COLOR.into(), index.into()],
            &clear.color.map(f64::from),
        );
        return;
    }
    gl.glClearColor(red, green, blue, alpha);
    gl.glClearDepthf(clear.depth);
    gl.glClearStencil(clear.stencil);
    gl.glClear(clear.mask);
}
