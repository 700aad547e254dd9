//! The Measure section, which is worked out in the background while it is open.

use std::sync::Arc;

use crate::editor::document::Document;
use crate::editor::field::{Address, Control, Field};
use crate::editor::jobs::{Job, Jobs};
use crate::editor::notices::Notices;
use crate::frame::RenderScene;
use crate::measure::Measures;
use crate::scene::Id;

/// The Measure section's background job and its latest result.
pub struct Measurer {
    jobs: Jobs,
    job: Option<Job<Measures>>,
    /// What the last job measured. Without an id, it is the whole scene.
    subject: Option<(Arc<RenderScene>, Option<Id>, f64)>,
    /// The latest result. It stays while a newer one is computed, so that the rows do not flicker
    /// in a drag.
    measures: Option<Measures>,
}

impl Measurer {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, job: None, subject: None, measures: None }
    }

    /// Measures the selected object, or else the scene, unless that has been done. It takes the present
    /// pose, or while the scene plays its first.
    pub fn measure(&mut self, document: &Document, is_playing: bool) {
        let Some(built) = document.built().filter(|built| !built.is_draft) else { return };
        let only = document.selected_object().map(|object| object.id);
        if self.subject.as_ref().is_some_and(|(_, id, _)| *id != only) {
            *self = Self::new(self.jobs.clone());
        }
        let time = if is_playing { 0.0 } else { document.time() };
        let subject = Some((built.render_scene.clone(), only, time));
        if self.job.is_none() && self.subject != subject {
            self.subject = subject;
            let scene = built.scene.clone();
            let render_scene = built.render_scene.clone();
            let measure = move |_: &_| Ok(Measures::of(&scene, &render_scene.at(time), only));
            self.job = Some(self.jobs.start(measure));
        }
    }

    pub fn poll(&mut self, notices: &mut Notices) {
        if let Some(result) = Job::take_result(&mut self.job) {
            self.measures = notices.report_failure(result);
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        let facts = self.measures.iter().flat_map(|measures| match &measures.objects[..] {
            [object] => object.facts(),
            _ => measures.facts(),
        });
        facts.map(|(label, value)| Field::new(Address::Fact, label, Control::Fact(value)))
    }
}
