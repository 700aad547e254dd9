//! Hands each call to the part that makes it.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use image::RgbaImage;

use super::buffers::with_bound;
use super::contexts::{Contexts, Current};
use super::draw_call::DrawCall;
use super::fixed_function::FixedFunction;
use super::framebuffers::{describe_clear, with_framebuffers};
use super::objects::Objects;
use super::steps::StepRecorder;
use super::uniforms::Uniforms;
use super::vertex_arrays::VertexArrays;
use super::{framebuffers, texture_steps, textures, vocabulary};
use crate::capture::executor::{Executor, make_call};
use crate::capture::frame::{
    Author, Blit, Frame, Framebuffer, GlError, History, Origin, Refusal, RenderState, Step,
};
use crate::capture::survey::FrameSpan;
use crate::capture::window_system::{WindowSystem, is_of_window_system};
use crate::capture::{heartbeat, recorder};
use crate::gl::raw::{Device, Functions, ObjectKind, Profile};
use crate::problem::Result;
use crate::text::tr;

/// The most errors that are kept.
const MAX_ERRORS: usize = 100;
const WINDOW_BUFFERS: RangeInclusive<u32> = glow::FRONT_LEFT..=glow::FRONT_AND_BACK;

/// An error's code, and the driver's words.
type Failure = Option<(u32, String)>;

/// The state of one replay.
pub struct Replayer {
    device: Rc<Device>,
    window_system: WindowSystem,
    contexts: Contexts,
    objects: Objects,
    history: History,
    recorder: StepRecorder,
    is_recording: bool,
    is_skipping: bool,
    /// The context of the last call.
    current: Option<Current>,
    viewport_origin: Option<Origin>,
    /// The buffer that holds indices from the program's memory.
    client_indices: u32,
    fixed_function: FixedFunction,
    /// The framebuffer that is bound for drawing, until a call may have changed it.
    target: Option<Arc<Framebuffer>>,
}

impl Replayer {
    pub fn new(frame: &FrameSpan, is_on_cpu: bool) -> Result<Self> {
        Ok(Self {
            device: Device::open(is_on_cpu)?.into(),
            window_system: WindowSystem::default(),
            contexts: Contexts::new(frame),
            objects: Objects::default(),
            history: History::default(),
            recorder: StepRecorder::new(frame.format),
            is_recording: false,
            is_skipping: false,
            current: None,
            viewport_origin: None,
            client_indices: 0,
            fixed_function: FixedFunction::default(),
            target: None,
        })
    }

    /// Starts a frame whose steps are noted, or one whose pixels are not drawn, or neither.
    pub fn begin_frame(&mut self, is_recording: bool, is_skipping: bool) {
        (self.is_recording, self.is_skipping) = (is_recording, is_skipping);
        self.objects.uniforms.begin_frame();
        self.objects.buffers.begin_frame();
    }

    pub fn skip_from_here(&mut self) {
        self.is_skipping = true;
    }

    /// Whether pixels that were skipped have turned out to be needed.
    pub fn lacks_pixels(&self) -> bool {
        self.recorder.leftovers.needs_skipped_draws
    }

    pub fn replay(&mut self, call: &Origin) -> Result<()> {
        heartbeat::beat();
        let device = self.device.clone();
        if is_of_window_system(call) {
            self.target = None;
            return self
                .window_system
                .follow(call)
                .map_or(Ok(()), |event| self.contexts.follow(&device, call.thread, event));
        }
        let name = call.core_name();
        let is_lookup = Uniforms::is_lookup(name) || name == "glGetUniformBlockIndex";
        let is_wanted = is_lookup || !vocabulary::is_without_effect(name);
        let Some(current) = self.contexts.of_thread(call.thread).filter(|_| is_wanted) else {
            return Ok(());
        };
        self.activate(current)?;
        if name.contains("ramebuffer")
            || name.contains("Storage")
            || name.contains("Image")
            || name.contains("DrawBuffer")
        {
            self.target = None;
        }
        if let Some((code, message)) = self.make(&device.gl, current, call)? {
            let is_known = self
                .history
                .errors
                .iter()
                .any(|known| known.code == code && known.origin.is_same_site(call));
            if !is_known && self.history.errors.len() < MAX_ERRORS {
                self.history.errors.push(GlError { origin: call.clone(), code, message });
            }
        }
        Ok(())
    }

    fn activate(&mut self, current: Current) -> Result<()> {
        self.contexts.activate(&self.device, current)?;
        self.objects.names.scope = current.scope;
        if self.current.replace(current).is_none_or(|before| before.context != current.context) {
            self.target = None;
            VertexArrays::bind_default(&self.device.gl, &mut self.objects.names);
        }
        Ok(())
    }

    fn make(&mut self, gl: &Functions, current: Current, call: &Origin) -> Result<Failure> {
        let name = call.core_name();
        let objects = &mut self.objects;
        let numbers = objects.names.numbers(call);
        let first = numbers.first().copied().unwrap_or(0.0) as i64 as u32;
        if let Some((target, plain)) = textures::without_direct_access(call) {
            return textures::with_texture(gl, target, first, || self.make(gl, current, &plain))
                .inspect(|_| self.objects.textures.set_target(first, target));
        } else if let Some(failure) =
            objects.uniforms.write(gl, call, call.named("program").map(|_| first))
        {
            return Ok(failure);
        } else if let Some(failure) = objects.buffers.replay(gl, call, &numbers)? {
            return Ok(failure);
        } else if DrawCall::is_draw(name) {
            return DrawCall::of(call)?.iter().try_fold(None, |failure: Failure, draw| {
                Ok(self.draw(gl, current, call, draw)?.or(failure))
            });
        }
        let is_old = vocabulary::sets_fixed_function_state(name)
            || vocabulary::draws_by_fixed_function(name);
        if is_old && current.context.profile != Profile::Compatibility {
            return Ok(Some((
                glow::INVALID_OPERATION,
                tr!("only the compatibility profile has this function"),
            )));
        }
        match name {
            _ if vocabulary::sets_fixed_function_state(name) => {
                self.fixed_function.set_state(gl, call, &numbers)
            }
            _ if is_old => self.fixed_function.draw(gl, call, &numbers, !self.is_skipping)?,
            _ if Uniforms::is_lookup(name) => objects.uniforms.look_up(gl, call, first),
            "glEnable" | "glDisable" if vocabulary::is_withheld(first) => {}
            // A pixel buffer has one colour buffer, where a window has two.
            "glReadBuffer" if WINDOW_BUFFERS.contains(&first) => {
                gl.glReadBuffer(self.contexts.color_buffer())
            }
            "glDrawBuffer" if WINDOW_BUFFERS.contains(&first) => {
                gl.glDrawBuffer(self.contexts.color_buffer())
            }
            "glDrawBuffers"
                if WINDOW_BUFFERS.contains(&call.last_argument().pointee().unsigned())
                    && current.context.profile != Profile::Embedded =>
            {
                gl.glDrawBuffer(self.contexts.color_buffer());
            }
            "glDrawBuffers" => gl.draw_buffers(&buffer_list(call)),
            "glNamedFramebufferDrawBuffers" => {
                with_framebuffers(gl, None, Some(first), || gl.draw_buffers(&buffer_list(call)))
            }
            "glReadPixels" => {
                let transfer = objects.buffers.read_pixels(gl, &numbers).map(Arc::new);
                self.recorder.leftovers.needs_skipped_draws |=
                    self.is_skipping && transfer.is_some();
                if self.is_recording {
                    let source = self.bound(gl, glow::READ_FRAMEBUFFER);
                    self.record(gl, current, Step::Read { source, transfer })?;
                }
            }
            "glEndTransformFeedback" => {
                gl.glEndTransformFeedback();
                objects.buffers.read_feedback(gl);
                self.recorder.leftovers.needs_skipped_draws |= self.is_skipping;
            }
            "glBindTextures" | "glBindSamplers" => {
                return textures::single_bindings(call)
                    .iter()
                    .try_fold(None, |failure: Failure, single| {
                        Ok(self.make(gl, current, single)?.or(failure))
                    });
            }
            "glBlitFramebuffer" => return self.blit(gl, current, call, &numbers),
            "glBlitNamedFramebuffer" if numbers.len() > 2 => {
                return with_framebuffers(gl, Some(first), Some(numbers[1] as u32), || {
                    self.blit(gl, current, call, &numbers[2..])
                });
            }
            _ if name.starts_with("glClearNamedFramebuffer") && !numbers.is_empty() => {
                let function = name.replace("NamedFramebuffer", "Buffer");
                let failure = with_framebuffers(gl, None, Some(first), || {
                    self.clear(gl, current, call, &function, &numbers[1..])
                });
                self.target = None;
                return failure;
            }
            "glClear" | "glClearBufferfv" | "glClearBufferiv" | "glClearBufferuiv"
            | "glClearBufferfi" => {
                return self.clear(gl, current, call, name, &numbers);
            }
            _ => return self.change_state(gl, current, call, &numbers),
        }
        Ok(gl.take_error())
    }

    /// Makes a call that changes an object or the context, and no framebuffer's pixels.
    fn change_state(
        &mut self,
        gl: &Functions,
        current: Current,
        call: &Origin,
        numbers: &[f64],
    ) -> Result<Failure> {
        let name = call.core_name();
        let is_about_image =
            name.contains("Tex") || name.contains("Mipmap") || name.contains("RenderbufferStorage");
        if is_about_image && name.contains("Image") && textures::is_impossible(call) {
            self.objects.textures.note(gl, call, numbers, Some("GL_INVALID_VALUE"));
            return Ok(Some((glow::INVALID_VALUE, String::new())));
        } else if is_about_image {
            textures::check_size(call)?;
            self.note_texture_step(gl, current, call, numbers)?;
        }
        let (objects, recorder) = (&mut self.objects, &self.recorder);
        let is_made = objects.make_or_delete(gl, call, |kind, object| recorder.uses(kind, object))
            || objects.programs.replay(gl, &mut objects.names, call, numbers)
            || objects.vertex_arrays.replay(
                gl,
                &objects.names,
                &mut objects.buffers,
                call,
                numbers,
            )
            || make_call(gl, call, numbers);
        if !is_made {
            return Err(vocabulary::unsupported(call));
        }
        let failure = gl.take_error();
        let first = numbers.first().copied().unwrap_or(0.0) as u32;
        match name {
            "glViewport" => self.viewport_origin = Some(call.clone()).filter(|call| !call.is_fake),
            "glLinkProgram" => {
                if let Some(program) = objects
                    .programs
                    .linked(first)
                    .filter(|_| gl.of_program(first, glow::LINK_STATUS)[0] != 0)
                {
                    objects.uniforms.reset(first, program);
                    self.history.has_program |= program.author == Author::Program;
                }
            }
            _ if is_about_image
                && !name.ends_with("Textures")
                && !name.contains("Renderbuffer") =>
            {
                objects.textures.note(
                    gl,
                    call,
                    numbers,
                    failure.as_ref().map(|(_, words)| &**words),
                );
            }
            _ => return Ok(failure),
        }
        gl.take_error();
        Ok(failure)
    }

    /// Notes a call that changes a texture, before the driver gets it.
    fn note_texture_step(
        &mut self,
        gl: &Functions,
        current: Current,
        call: &Origin,
        numbers: &[f64],
    ) -> Result<()> {
        let image = |objects| texture_steps::image_of(gl, objects, call, numbers);
        if call.name().starts_with("glCopyTex") && (self.is_recording || self.is_skipping) {
            if texture_steps::resizes(call, &image(&self.objects)) {
                make_call(gl, call, numbers);
            }
            let (source, target) = (self.bound(gl, glow::READ_FRAMEBUFFER), image(&self.objects));
            if self.is_skipping {
                self.recorder.leftovers.skip(&target);
            } else {
                let copy = texture_steps::copy(call, source, target.into());
                self.recorder.add(gl, current, Step::Blit(copy))?;
            }
        } else if !self.is_recording {
            return Ok(());
        } else if call.name().contains("Mipmap") {
            let (texture, target) = self.objects.textures.subject(gl, call, numbers);
            if self.recorder.uses(ObjectKind::Texture, texture) {
                self.recorder.add(gl, current, Step::GenerateMipmaps { target, texture })?;
            }
        } else if let Some(change) = texture_steps::change(gl, &self.objects, call, numbers) {
            if self.recorder.leftovers.has_sampled(change.texture) && call.named("level").is_some()
            {
                self.recorder.leftovers.keep_sampled(gl, &image(&self.objects));
            }
            self.recorder.add(gl, current, Step::ChangeTexture(change.into()))?;
        }
        gl.take_error();
        Ok(())
    }

    fn bound(&self, gl: &Functions, target: u32) -> Arc<Framebuffer> {
        let object = framebuffers::bound(gl, &self.objects.names, &self.objects.textures, target);
        gl.take_error();
        object.map_or(self.recorder.window.clone(), Arc::new)
    }

    /// The framebuffer for the next step, or `None` if that step is skipped.
    fn target(&mut self, gl: &Functions) -> Option<Arc<Framebuffer>> {
        let target = self.target.take().unwrap_or_else(|| self.bound(gl, glow::DRAW_FRAMEBUFFER));
        self.target = Some(target.clone());
        if self.is_skipping {
            self.recorder.leftovers.skip(&target);
        }
        (!self.is_skipping).then_some(target)
    }

    fn record(&mut self, gl: &Functions, current: Current, step: Step) -> Result<()> {
        self.recorder.add(gl, current, step)?;
        gl.take_error();
        Ok(())
    }

    fn blit(
        &mut self,
        gl: &Functions,
        current: Current,
        call: &Origin,
        numbers: &[f64],
    ) -> Result<Failure> {
        let (Some(target), Some((corners, &[mask, filter]))) =
            (self.target(gl), numbers.split_first_chunk::<8>())
        else {
            return Ok(None);
        };
        self.target = None;
        if self.is_recording {
            let (source, corners) =
                (self.bound(gl, glow::READ_FRAMEBUFFER), corners.map(|corner| corner as i32));
            self.record(
                gl,
                current,
                Step::Blit(Blit {
                    source,
                    target,
                    corners,
                    mask: mask as u32,
                    filter: filter as u32,
                    scissor: (gl.glIsEnabled(glow::SCISSOR_TEST) != 0).then(|| {
                        let [x, y, width, height, ..] = gl.integers(glow::SCISSOR_BOX);
                        ([x, y, width, height], call.clone())
                    }),
                }),
            )?;
        }
        gl.call("glBlitFramebuffer", numbers);
        Ok(gl.take_error())
    }

    fn clear(
        &mut self,
        gl: &Functions,
        current: Current,
        call: &Origin,
        function: &str,
        numbers: &[f64],
    ) -> Result<Failure> {
        let Some(target) = self.target(gl) else { return Ok(None) };
        let vector = call.last_argument().numbers();
        let all = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;
        if self.is_recording && (function != "glClear" || call.argument(0).unsigned() & !all == 0) {
            let clear = describe_clear(
                gl,
                RenderState::read(gl, current.context.profile),
                target,
                call,
                function,
                numbers,
            );
            self.record(gl, current, Step::Clear(clear.into()))?;
        }
        _ = gl.call(function, numbers)
            || gl.call_with_vector(function, &numbers[..numbers.len().min(2)], &vector);
        Ok(gl.take_error())
    }

    fn draw(
        &mut self,
        gl: &Functions,
        current: Current,
        origin: &Origin,
        call: &DrawCall,
    ) -> Result<Failure> {
        self.objects.programs.note_draw();
        let Some(target) = self.target(gl) else { return Ok(None) };
        match &call.client_indices {
            None => self.draw_from_buffers(gl, current, origin, call, target),
            Some(indices) => {
                self.objects.buffers.hold(gl, &mut self.client_indices, indices, origin);
                with_bound(gl, glow::ELEMENT_ARRAY_BUFFER, self.client_indices, || {
                    self.draw_from_buffers(gl, current, origin, call, target)
                })
            }
        }
    }

    fn draw_from_buffers(
        &mut self,
        gl: &Functions,
        current: Current,
        origin: &Origin,
        call: &DrawCall,
        target: Arc<Framebuffer>,
    ) -> Result<Failure> {
        let profile = current.context.profile;
        let program = self.objects.programs.linked(gl.integer(glow::CURRENT_PROGRAM));
        program.map_or(Ok(()), |program| self.fixed_function.check(&program.interface))?;
        if self.is_recording && gl.glIsEnabled(glow::RASTERIZER_DISCARD) == 0 {
            let mut draw = self.objects.describe(gl, profile, origin, call, target);
            draw.viewport_origin = self.viewport_origin.clone();
            if draw.target.is_window() && gl.integer(glow::DRAW_BUFFER0) == glow::NONE {
                draw.state.color_mask = [false; 4];
            }
            self.record(gl, current, Step::Draw(draw.into()))?;
        }
        if self.objects.lacks_vertex_array(gl, profile) {
            return Ok(None);
        }
        gl.draw(
            call.mode,
            [call.first, call.count],
            [call.base_instance, call.instances],
            call.indices,
        );
        let failure = gl.take_error();
        if let Some((_, words)) = failure.as_ref().filter(|_| self.is_recording)
            && let Some(Step::Draw(draw)) = self.recorder.last_mut()
            && draw.origin.number == origin.number
        {
            draw.refusals.push(Refusal::Error(words.clone()));
        }
        Ok(failure)
    }

    /// The frame with its picture, or `None` if it needs pixels that were skipped.
    pub fn finish(mut self) -> Result<Option<(Frame, History, RgbaImage, Executor)>> {
        let nothing = || recorder::nothing_recorded(recorder::Ending::Stopped);
        let current = Current {
            has_window: true,
            ..self.recorder.context.or(self.current).ok_or_else(nothing)?
        };
        self.activate(current)?;
        let mut textures = self.objects.textures.all(&self.device.gl);
        textures.retain(|texture| !self.recorder.is_of_toolkit(texture.object));
        let Some(frame) = self.recorder.finish(&self.device.gl, current) else { return Ok(None) };
        let history = History {
            shader_failures: self.objects.programs.failures,
            has_bitmaps: self.fixed_function.has_drawn,
            textures,
            buffers: self.objects.buffers.all(),
            helper_lines: self.objects.uniforms.helper_lines,
            ..self.history
        };
        let mut executor = Executor::new(self.device, current.context);
        let picture = executor.read(&frame.screen);
        Ok(Some((frame, history, picture, executor)))
    }
}

fn buffer_list(call: &Origin) -> Vec<u32> {
    call.last_argument().elements().iter().map(|buffer| buffer.unsigned()).collect()
}
