//! A first reading of a trace, which finds its frames and their windows.

use std::ops::Range;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use glam::UVec2;

use super::frame::{Author, Origin, chosen_draw_buffer, includes_front};
use super::recorder::{Ending, nothing_recorded};
use super::window_system::{Event, WindowSystem, is_of_window_system};
use crate::gl::raw::{ContextKind, Profile, WindowFormat};
use crate::problem::{Problem, Result};
use crate::text::tr;
use crate::trace::{Call, Trace};

/// The limit on each side of a window.
const MAX_SIDE: u32 = 16_384;
/// How far back a window's last frame is looked for among those of other windows.
const MAX_WINDOWS: usize = 16;
/// The round that is chosen of a program that never swaps. Its rounds are many, and much alike.
const MAX_ROUNDS: usize = 60;

/// Where a frame is in its trace.
#[derive(Clone)]
pub struct FrameSpan {
    /// The places of its calls among all calls.
    pub calls: Range<usize>,
    /// The program's handle of the window.
    pub window: i64,
    pub format: WindowFormat,
    /// Whether it ends with a swap of a back buffer.
    pub is_swapped: bool,
    /// Whether the program itself draws or clears, and not only its toolkit.
    has_own_work: bool,
}

/// The outline of a trace.
#[derive(Default)]
pub struct Survey {
    pub frames: Vec<FrameSpan>,
    /// Whether the frames end with swaps. Otherwise each is one round of the program's loop.
    pub has_swaps: bool,
    /// Whether the program draws into a back buffer, and never shows it.
    pub lacks_swap: bool,
    /// The place after the first frame's last work on pixels that the second frame does not repeat.
    pub set_up_end: usize,
    /// Whether the program has drawn with Mesa's software renderer.
    pub is_on_cpu: bool,
    /// The context that the program did not get, and without which it never began. It has no frames then.
    refused_context: Option<ContextKind>,
}

/// A function that works on pixels, with the framebuffer and the program that are bound for it.
type Work = (String, i64, i64);

/// The state of the reading.
#[derive(Default)]
struct Reader {
    system: WindowSystem,
    /// The context and the window that were last made current.
    current: (i64, i64),
    /// The size of each window, as far as the viewports tell.
    guessed_sizes: HashMap<i64, UVec2>,
    viewports: HashSet<UVec2>,
    framebuffer: i64,
    program: i64,
    /// The framebuffer and the program that each context had when it was last current.
    bindings: HashMap<i64, (i64, i64)>,
    /// The place after the last call of each kind of work in the first frame.
    first_work: HashMap<Work, usize>,
    second_work: HashSet<Work>,
    /// The names of the shaders and the programs that are a toolkit's.
    toolkit_objects: HashSet<i64>,
    /// The windows for which the program itself has drawn since their last swap. 0 stands for any.
    worked_on: HashSet<i64>,
    has_drawn: bool,
    is_front_chosen: bool,
    /// Whether the program has drawn into the front buffer, whose pixels show without a swap.
    draws_in_front: bool,
    is_on_cpu: bool,
    /// Whether there has been a shader program or a swap.
    has_begun: bool,
    /// The first of the contexts that have been refused since one was made.
    refused_context: Option<ContextKind>,
    first_clear: Option<Origin>,
    swapped: Vec<FrameSpan>,
    unswapped: Vec<FrameSpan>,
}

impl Survey {
    pub fn of(trace: &Trace) -> Result<Self> {
        let mut reader = Reader::default();

        let mut count = 0;
        for call in trace.calls()? {
            reader.follow(call?, count);
            count += 1;
        }
        if reader.refused_context.is_some() && !reader.has_begun && reader.first_clear.is_none() {
            return Ok(Self { refused_context: reader.refused_context, ..Self::default() });
        }
        let (context, window) = reader.current;
        // A program that draws in front may swap only to clear both buffers at its start.
        let has_swaps =
            reader.swapped.iter().any(|frame| frame.has_own_work || !reader.draws_in_front);
        let lacks_swap =
            reader.system.is_double_buffered(context, window) && reader.unswapped.len() > 1;
        if context != 0 && reader.unswapped.is_empty() {
            reader.end_round(count);
        }
        let set_up =
            reader.first_work.iter().filter(|(work, _)| !reader.second_work.contains(work));
        Ok(Self {
            set_up_end: set_up.map(|(_, end)| *end).max().unwrap_or(0),
            frames: if has_swaps { reader.swapped } else { reader.unswapped },
            has_swaps,
            is_on_cpu: reader.is_on_cpu,
            lacks_swap: lacks_swap && !has_swaps && !reader.draws_in_front,
            refused_context: None,
        })
    }

    /// Reads a trace, which has to have a frame. `ending` is that of a program that has just been recorded.
    pub fn of_file(path: &Path, ending: Option<Ending>) -> Result<(Trace, Self)> {
        let read = Trace::open(path).and_then(|trace| Ok((Self::of(&trace)?, trace)));
        if let Some(refusal) = read.as_ref().ok().and_then(|(survey, _)| survey.refusal()) {
            return Err(refusal);
        }
        match (read, ending) {
            (Ok((survey, trace)), _) if !survey.frames.is_empty() => Ok((trace, survey)),
            (_, Some(ending)) => Err(nothing_recorded(ending)),
            (Err(problem), None) => Err(problem),
            (Ok((_, trace)), None) => Err(without_context(trace.is_cut_off())),
        }
    }

    /// The error for a program that has ended for want of the context that it asked for.
    fn refusal(&self) -> Option<Problem> {
        let ContextKind { profile, version: (major, minor), .. } = self.refused_context?;
        let api = if profile == Profile::Embedded { "OpenGL ES" } else { "OpenGL" };
        Some(Problem::new(
            tr!(
                "The program asks for a context of {version}, and the driver refuses it.",
                version = format!("{api} {major}.{minor}")
            ),
            tr!(
                "Ask for a version and a profile that `glxinfo -B` lists, such as 3.3 core. If it lists this one, ask for fewer samples or bits."
            ),
        ))
    }

    /// The index of the frame with this number from 1, or else of the last that the program drew.
    pub fn choose(&self, number: Option<usize>) -> Result<usize> {
        let count = self.frames.len();
        let index = match number {
            None if !self.has_swaps => count.min(MAX_ROUNDS) - 1,
            None => self.frames.iter().rposition(|frame| frame.has_own_work).unwrap_or(count - 1),
            Some(number) if (1..=count).contains(&number) => number - 1,
            Some(number) => {
                return Err(Problem::new(
                    tr!("There is no frame {number}.", number = number),
                    tr!("Choose one from 1 to {count}.", count = count),
                ));
            }
        };
        let size = self.frames[index].format.size;
        if size.max_element() > MAX_SIDE {
            return Err(Problem::new(
                tr!(
                    "The program's window of {width} × {height} is larger than {limit} pixels.",
                    width = size.x,
                    height = size.y,
                    limit = MAX_SIDE
                ),
                tr!("Record the program with a smaller window."),
            ));
        }
        Ok(index)
    }
}

impl Reader {
    fn follow(&mut self, call: Call, place: usize) {
        if is_of_window_system(&call) {
            match self.system.follow(&call) {
                Some(Event::MakeCurrent { context, window }) if context != 0 => {
                    self.bindings.insert(self.current.0, (self.framebuffer, self.program));
                    (self.framebuffer, self.program) =
                        self.bindings.get(&context).copied().unwrap_or_default();
                    self.current = (context, window)
                }
                Some(Event::CreateContext { .. }) => self.refused_context = None,
                Some(Event::RefuseContext(kind)) => _ = self.refused_context.get_or_insert(kind),
                // GLFW clears and swaps once as it makes a window.
                Some(Event::Swap { .. }) if !std::mem::replace(&mut self.has_begun, true) => {
                    self.first_clear = None
                }
                Some(Event::Swap { window }) => {
                    let before = self
                        .swapped
                        .iter()
                        .rev()
                        .take(MAX_WINDOWS)
                        .find(|frame| frame.window == window);
                    let frame = self.span(
                        window,
                        before.or(self.swapped.last().filter(|_| self.swapped.len() > MAX_WINDOWS)),
                        place + 1,
                    );
                    let is_swapped = self.system.is_double_buffered(self.current.0, window);
                    self.swapped.push(FrameSpan { is_swapped, ..frame });
                    self.worked_on.retain(|other| ![0, window].contains(other));
                }
                _ => {}
            }
            return;
        }
        self.note_work(&call, place);
        if let Some(buffer) = chosen_draw_buffer(&call, || self.framebuffer == 0) {
            self.is_front_chosen = includes_front(buffer);
        }
        let number = |index: usize| call.argument(index).integer();
        match call.core_name() {
            "glBindFramebuffer" if number(0) != i64::from(glow::READ_FRAMEBUFFER) => {
                self.framebuffer = number(1)
            }
            "glViewport" if self.framebuffer == 0 => self.note_viewport(&call),
            "glShaderSource" => {
                let text =
                    String::from_iter(call.argument(2).elements().iter().map(|part| part.text()));
                self.toolkit_objects.remove(&number(0));
                self.toolkit_objects
                    .extend((Author::of_shader(&text) != Author::Program).then(|| number(0)));
            }
            "glCreateProgram" => {
                self.toolkit_objects.remove(&call.result.integer());
                self.has_begun = true;
            }
            "glAttachShader" if self.toolkit_objects.contains(&number(1)) => {
                _ = self.toolkit_objects.insert(number(0))
            }
            "glGetString" if number(0) == i64::from(glow::RENDERER) => {
                self.is_on_cpu = call.result.text().starts_with("llvmpipe")
            }
            "glUseProgram" => self.program = number(0),
            "glClear" => {
                self.worked_on.extend((self.framebuffer != 0).then_some(0));
                let clear = Origin::new(call);
                if self.first_clear.get_or_insert(clear.clone()).is_same_site(&clear) {
                    self.end_round_if_drawn(place);
                }
            }
            "glFlush" | "glFinish" if self.first_clear.is_none() => self.end_round_if_drawn(place),
            name if name.contains("DrawArrays") || name.contains("Elements") => {
                let window = if self.framebuffer != 0 { 0 } else { self.current.1 };
                self.worked_on
                    .extend((!self.toolkit_objects.contains(&self.program)).then_some(window));
                self.has_drawn = true;
                self.draws_in_front |= self.is_front_chosen && self.framebuffer == 0;
            }
            _ => {}
        }
    }

    fn note_work(&mut self, call: &Call, place: usize) {
        let parts =
            ["DrawArrays", "Elements", "glClear", "glBlit", "glCopyTex", "TransformFeedback"];
        if self.swapped.len() < 2 && parts.iter().any(|part| call.name().contains(part)) {
            let program = if call.name().starts_with("glClear") { 0 } else { self.program };
            let work = (call.name().into(), self.framebuffer, program);
            match self.swapped.is_empty() {
                true => _ = self.first_work.insert(work, place + 1),
                false => _ = self.second_work.insert(work),
            }
        }
    }

    /// The tracer records the first size as a viewport. After the first frame, a viewport that is new
    /// most likely follows a new size.
    fn note_viewport(&mut self, call: &Call) {
        let size = UVec2::new(call.argument(2).unsigned(), call.argument(3).unsigned());
        let is_whole = call.argument(0).integer() == 0 && call.argument(1).integer() == 0;
        if is_whole && (1..=i32::MAX as u32).contains(&size.min_element()) {
            let is_new = self.viewports.insert(size) && !self.swapped.is_empty();
            let guess = self.guessed_sizes.entry(self.current.1).or_insert(size);
            if call.is_fake || is_new {
                *guess = size;
            }
        }
    }

    fn end_round_if_drawn(&mut self, place: usize) {
        if std::mem::take(&mut self.has_drawn) && self.swapped.is_empty() {
            self.end_round(place);
        }
    }

    fn end_round(&mut self, end: usize) {
        let frame = self.span(self.current.1, self.unswapped.last(), end);
        self.unswapped.push(frame);
    }

    fn span(&self, window: i64, before: Option<&FrameSpan>, end: usize) -> FrameSpan {
        let guessed = self.guessed_sizes.get(&window).copied().unwrap_or(UVec2::ONE);
        let size = self.system.size(window).unwrap_or(guessed);
        FrameSpan {
            calls: before.map_or(0, |frame| frame.calls.end)..end,
            window,
            format: self.system.format(self.current.0, window, size),
            is_swapped: false,
            has_own_work: self.worked_on.contains(&window) || self.worked_on.contains(&0),
        }
    }
}

fn without_context(is_cut_off: bool) -> Problem {
    match is_cut_off {
        true => Problem::new(
            tr!("The trace is cut off before its first frame."),
            tr!("Record it again, or copy it again from where it was recorded."),
        ),
        false => Problem::new(
            tr!("The trace has no OpenGL context."),
            tr!(
                "Shapelight reads OpenGL through GLX, EGL and WGL. With apitrace on Linux, an EGL program needs `--api egl`."
            ),
        ),
    }
}
