//! Collects the steps of the chosen frame.

use std::sync::Arc;

use foldhash::HashSet;

use super::contexts::Current;
use super::framebuffers;
use super::leftovers::Leftovers;
use crate::capture::frame::{Author, Frame, Framebuffer, Image, Step};
use crate::gl::raw::{Functions, ObjectKind, WindowFormat};
use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

/// The limit on the steps of one frame.
const MAX_STEPS: usize = 50_000;

/// The chosen frame while it is replayed.
pub struct StepRecorder {
    format: WindowFormat,
    pub window: Arc<Framebuffer>,
    steps: Vec<Step>,
    /// The context of the program's last draw, or else of the first step.
    pub context: Option<Current>,
    pub leftovers: Leftovers,
}

impl StepRecorder {
    pub fn new(format: WindowFormat) -> Self {
        let window = framebuffers::window(format).into();
        Self { format, window, steps: Vec::new(), context: None, leftovers: Leftovers::default() }
    }

    /// Adds a step before the driver gets it. This leaves errors with the driver.
    pub fn add(&mut self, gl: &Functions, current: Current, step: Step) -> Result<()> {
        if self.steps.len() == MAX_STEPS {
            return Err(Problem::new(
                tr!("The frame has more than {limit} draws.", limit = grouped(MAX_STEPS as u64)),
                tr!("Record a smaller scene."),
            ));
        }
        if step.target().is_some_and(|target| target.is_window()) && !current.has_window {
            return Ok(());
        }
        if self.context.is_none() && !matches!(step, Step::ChangeTexture(_))
            || step.draw().is_some_and(|draw| draw.author() == Author::Program)
        {
            self.context = Some(current);
        }
        self.leftovers.prepare(gl, &step);
        self.steps.push(step);
        Ok(())
    }

    pub fn last_mut(&mut self) -> Option<&mut Step> {
        self.steps.last_mut()
    }

    /// Whether a step so far needs a texture or a renderbuffer.
    pub fn uses(&self, kind: ObjectKind, object: u32) -> bool {
        self.steps.iter().any(|step| match (kind, step.target()) {
            (ObjectKind::Renderbuffer, Some(target)) => {
                target.attachments.iter().any(|buffer| buffer.image == Image::Renderbuffer(object))
            }
            (ObjectKind::Texture, Some(target)) => {
                let mut sampled = step.draw().into_iter().flat_map(|draw| &draw.textures);
                target.has_texture(object) || sampled.any(|used| used.texture.object == object)
            }
            _ => false,
        })
    }

    /// Whether a draw that is not the program's own samples a texture.
    pub fn is_of_toolkit(&self, texture: u32) -> bool {
        let draws = self
            .steps
            .iter()
            .filter_map(Step::draw)
            .filter(|draw| draw.author() != Author::Program);
        draws.flat_map(|draw| &draw.textures).any(|used| used.texture.object == texture)
    }

    /// The frame, or `None` if it needs pixels that were skipped.
    pub fn finish(mut self, gl: &Functions, current: Current) -> Option<Frame> {
        let is_composited = self
            .steps
            .iter()
            .filter_map(Step::draw)
            .any(|draw| draw.author() == Author::Compositor);
        let is_own = |step: &&Step| {
            !matches!(step, Step::Blit(_))
                && step.draw().is_none_or(|draw| draw.author() != Author::Compositor)
        };
        let own_targets = self.steps.iter().filter(is_own).filter_map(Step::target);
        let mut widgets =
            own_targets.filter(|target| !target.is_window() && target.has(glow::COLOR_BUFFER_BIT));
        let draws_in_window = self
            .steps
            .iter()
            .filter(is_own)
            .filter_map(Step::draw)
            .any(|draw| draw.target.is_window());
        let widget = widgets.next_back().filter(|_| is_composited && !draws_in_window).cloned();
        if let Some(widget) = &widget {
            drop_earlier_paints(&mut self.steps, widget);
            self.steps.retain(|step| step.target().is_none_or(|target| !target.is_window()));
            self.leftovers.restorations.retain(|blit| !blit.target.is_window());
        }
        drop_settled_changes(&mut self.steps);
        let screen = widget.unwrap_or(self.window);
        self.leftovers.show(&screen);
        let (profile, start) = (current.context.profile, self.leftovers.restorations);
        let [red, green, blue, alpha, ..] = gl.floats(glow::COLOR_CLEAR_VALUE);
        let clear_color = [red, green, blue, alpha];
        let mut frame =
            Frame { profile, window: self.format, screen, start, steps: self.steps, clear_color };
        let own = frame.draws_mut().filter(|draw| draw.author() == Author::Program);
        own.zip(1..).for_each(|(draw, index)| draw.index = index);
        (!self.leftovers.needs_skipped_draws).then_some(frame)
    }
}

/// Leaves out the changes of each texture that no longer changes once it is sampled. One that takes
/// pixels which the frame has read into a buffer stays, since a cure may change those.
fn drop_settled_changes(steps: &mut Vec<Step>) {
    let (mut sampled, mut changing) = (HashSet::default(), HashSet::default());
    let mut read = HashSet::default();
    for step in steps.iter() {
        if let Step::Read { transfer: Some(transfer), .. } = step {
            read.insert(std::ptr::from_ref(&*transfer.after));
        }
        sampled.extend(
            step.draw().into_iter().flat_map(|draw| &draw.textures).map(|used| used.texture.object),
        );
        if let Step::ChangeTexture(change) = step {
            changing.extend(sampled.get(&change.texture).copied());
            if change
                .unpack_buffer
                .as_deref()
                .is_some_and(|buffer| read.contains(&std::ptr::from_ref(buffer)))
            {
                changing.insert(change.texture);
            }
        }
    }
    steps.retain(
        |step| !matches!(step, Step::ChangeTexture(change) if !changing.contains(&change.texture)),
    );
}

/// Qt may have a widget paint itself several times before it shows it. Each paint starts with the same
/// `glClear`, and only the last is the frame.
fn drop_earlier_paints(steps: &mut Vec<Step>, widget: &Framebuffer) {
    let is_on_widget = |step: &Step| step.target().is_some_and(|target| target.is_same(widget));
    let Some(last_draw) =
        steps.iter().rposition(|step| step.draw().is_some() && is_on_widget(step))
    else {
        return;
    };
    let clears = steps[..last_draw].iter().enumerate().filter(|(_, step)| is_on_widget(step));
    let mut clears = clears.filter_map(|(place, step)| Some((place, &step.clear()?.origin)));
    if let Some((start, last)) = clears.next_back()
        && clears.any(|(_, earlier)| earlier.is_same_site(last))
    {
        steps.extract_if(..start, |step| is_on_widget(step)).for_each(drop);
    }
}
