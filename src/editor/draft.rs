//! While a field is dragged and drawing is slow, a coarse mesh stands in for the selection's.
//! The controls wait for each frame, and would stall otherwise.

use std::sync::Arc;
use std::time::Duration;

use super::Editor;
use crate::scene::{Object, Scene};

/// The frame time above which a drag uses a draft.
const SLOW: Duration = Duration::from_millis(60);
/// The triangle budget of a draft's coarse mesh.
const TRIANGLES: u64 = 40_000;

/// A copy of the scene in which the selected shape is tessellated coarsely.
pub struct Draft {
    pub scene: Scene,
    /// How many triangles the draft leaves out. The status bar adds them back to its count.
    pub saved_triangles: u64,
}

impl Editor {
    pub(super) fn shows_draft(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.is_draft)
    }

    pub(super) fn draft(&self) -> Option<Draft> {
        let is_wanted =
            self.panel.dragged_from.is_some() && (self.draw_time > SLOW || self.shows_draft());
        let object =
            self.selected_object().filter(|object| is_wanted && !self.is_hidden(object.id))?;
        let fine = object.shape.as_ref()?;
        let shape = fine.coarsened(TRIANGLES);
        let saved_triangles =
            fine.triangle_count().checked_sub(shape.triangle_count()).filter(|saved| *saved > 0)?;
        let mut scene = Scene::clone(&self.scene);
        *scene.objects.iter_mut().find(|other| other.id == object.id)? =
            Arc::new(Object { shape: Some(shape), ..object.clone() });
        Some(Draft { scene, saved_triangles })
    }
}
