//! While a field is dragged and drawing is slow, a coarse mesh stands in for the selection's.
//! The controls wait for each frame, and would stall otherwise.

use std::sync::Arc;
use std::time::Duration;

use super::Editor;
use crate::scene::{Object, Scene};

const SLOW: Duration = Duration::from_millis(60);
const TRIANGLES: u64 = 40_000;

pub struct Draft {
    pub scene: Scene,
    /// For the status bar, which counts the real ones.
    pub saved_triangles: u64,
}

impl Editor {
    pub(super) fn shows_draft(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.is_draft)
    }

    pub(super) fn draft(&self) -> Option<Draft> {
        let is_wanted =
            self.panel.dragged_from.is_some() && (self.draw_time > SLOW || self.shows_draft());
        let object = self.selected_object().filter(|own| is_wanted && !self.is_hidden(own.id))?;
        let fine = object.shape.as_ref()?;
        let shape = fine.coarsened(TRIANGLES);
        let saved_triangles =
            fine.triangle_count().checked_sub(shape.triangle_count()).filter(|saved| *saved > 0)?;
        let mut scene = Scene::clone(&self.scene);
        *scene.objects.iter_mut().find(|own| own.id == object.id)? =
            Arc::new(Object { shape: Some(shape), ..object.clone() });
        Some(Draft { scene, saved_triangles })
    }
}
