//! The Measure section, which is worked out in the background while it is open.

use std::sync::Arc;

use super::Editor;
use super::fields::{Address, Field};
use super::job::Job;
use crate::frame::RenderScene;
use crate::measure::Measures;
use crate::param::Choice;
use crate::scene::Id;

pub const SECTION: Choice = Choice::new("measure", "Measure");

/// The Measure section's background job and its latest result.
#[derive(Default)]
pub struct Measuring {
    pub job: Option<Job<Measures>>,
    /// What the last job measured. Without an id, it is the whole scene.
    subject: Option<(Arc<RenderScene>, Option<Id>)>,
    /// The latest result. It stays while a newer one is computed, so that the rows do not flicker
    /// in a drag.
    measures: Option<Measures>,
}

impl Editor {
    pub(super) fn measure(&mut self) {
        if let Some(outcome) = Job::collect(&mut self.measuring.job) {
            self.measuring.measures = outcome.map_err(|problem| self.report(problem)).ok();
        }
        let Some(shown) = self
            .shown
            .as_ref()
            .filter(|shown| !shown.is_draft && !self.panel.folded.contains(SECTION.word))
        else {
            return;
        };
        let scene = shown.scene.clone();
        let render_scene = shown.render_scene.clone();
        let only = self.selected_object().map(|object| object.id);
        let subject = Some((render_scene.clone(), only));
        if self.measuring.subject.as_ref().is_some_and(|(_, id)| *id != only) {
            self.measuring = Measuring::default();
        }
        if self.measuring.job.is_none() && self.measuring.subject != subject {
            self.measuring.subject = subject;
            self.measuring.job = Some(Job::start(&self.waker, move |_| {
                Ok(Measures::of(&render_scene.items(&scene, 0.0, only)))
            }));
        }
    }

    pub(super) fn measure_fields(&self) -> Vec<Field> {
        let facts =
            self.measuring.measures.iter().flat_map(|measures| match &measures.objects[..] {
                [object] => object.facts(),
                _ => measures.facts(),
            });
        facts
            .map(|(label, value)| Field {
                address: Address::Section(SECTION.word),
                control: "fact",
                label,
                texts: vec![value],
                ..Field::default()
            })
            .collect()
    }
}
