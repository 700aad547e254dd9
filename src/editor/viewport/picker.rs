//! Picking in the background. A pick can take a while, until a large mesh has its BVH.

use std::collections::VecDeque;

use glam::DVec2;

use crate::editor::jobs::{Job, Jobs};
use crate::frame::{Frame, Hit, ResolvedMaterial, compiler};
use crate::gl::Headless;
use crate::problem::Result;
use crate::render::Renderer;

/// A point of a frame, at which to look for an object or a lamp.
pub struct PickQuery {
    pub frame: Frame,
    /// The point in normalised device coordinates.
    pub point: DVec2,
    pub aspect: f64,
}

impl PickQuery {
    pub fn run(&self) -> Option<Hit> {
        if self.point.abs().max_element() > 1.0 {
            return None;
        }
        let frame = self.frame.posed().side_at(self.point.x.midpoint(1.0), self.aspect);
        let cast = frame.pick(&frame.view(self.aspect), self.point);
        let is_lamp = cast.as_ref().is_some_and(|hit| hit.part.is_none());
        if is_lamp || !frame.render_scene.materials().any(ResolvedMaterial::moves_vertices) {
            return cast;
        }
        // Shaders that cannot be drawn have their error already, and their objects are still picked.
        let _driver_lock = compiler();
        let drawn = Headless::run(|gl| Renderer::new(gl)?.pick(&frame, self.aspect, self.point));
        drawn.unwrap_or(cast)
    }
}

/// The input that waits for a pick, and the input that came after it. Input keeps its order, so
/// that a click and then Delete removes what was clicked.
pub struct Picker<Input> {
    jobs: Jobs,
    pick: Option<(Input, Job<Option<Hit>>)>,
    later: VecDeque<Input>,
}

impl<Input> Picker<Input> {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, pick: None, later: VecDeque::new() }
    }

    /// Queues input behind any that waits.
    pub fn push(&mut self, input: Input) {
        self.later.push_back(input);
    }

    /// The oldest queued input, unless a pick is running.
    pub fn pop(&mut self) -> Option<Input> {
        if self.is_picking() { None } else { self.later.pop_front() }
    }

    /// Holds `input` back until `query` is answered.
    pub fn pick(&mut self, input: Input, query: PickQuery) {
        self.pick = Some((input, self.jobs.start(move |_| Ok(query.run()))));
    }

    pub fn is_picking(&self) -> bool {
        self.pick.is_some()
    }

    /// The input that was held back, with its hit, once the pick has ended.
    pub fn poll(&mut self) -> Option<(Input, Result<Option<Hit>>)> {
        let hit = self.pick.as_ref()?.1.try_result()?;
        Some((self.pick.take()?.0, hit))
    }
}
