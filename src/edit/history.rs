//! Undo and redo, by snapshots that share what they have in common.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use crate::scene::{Camera, Id, Scene};

/// A snapshot costs a pointer for each object, and about as much as this many for itself.
const SNAPSHOT_COST: usize = 100;
/// Older steps are forgotten beyond this: 200 MB, or 2,400 steps in a scene of 10,000 objects.
const MAX_COST: usize = 25_000_000;

#[derive(Clone)]
pub struct Snapshot {
    pub scene: Arc<Scene>,
    pub selection: Option<Id>,
    /// The camera and its point of interest. Only a step that moved the camera keeps them.
    pub viewpoint: Option<(Camera, DVec3)>,
}

/// A change, by its name and the state on its far side.
struct Step {
    name: String,
    snapshot: Snapshot,
}

#[derive(Default)]
pub struct History {
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

#[derive(Clone, Copy)]
pub enum Way {
    Back,
    Forward,
}

impl History {
    pub fn record(&mut self, name: String, before: Snapshot) {
        self.undone.clear();
        self.done.push_front(Step { name, snapshot: before });
        let mut cost = 0;
        self.done.retain(|step| {
            cost += SNAPSHOT_COST + step.snapshot.scene.objects.len();
            cost <= MAX_COST
        });
    }

    fn steps(&self, way: Way) -> &VecDeque<Step> {
        match way {
            Way::Back => &self.done,
            Way::Forward => &self.undone,
        }
    }

    /// The name of the step that [`Self::step`] would take.
    pub fn next(&self, way: Way) -> Option<&str> {
        self.steps(way).front().map(|step| step.name.as_str())
    }

    pub fn step(&mut self, way: Way, now: Snapshot) -> Option<Snapshot> {
        let (from, to) = match way {
            Way::Back => (&mut self.done, &mut self.undone),
            Way::Forward => (&mut self.undone, &mut self.done),
        };
        let Step { name, snapshot } = from.pop_front()?;
        let viewpoint = snapshot.viewpoint.and(now.viewpoint);
        to.push_front(Step { name, snapshot: Snapshot { viewpoint, ..now } });
        Some(snapshot)
    }

    /// Takes as many steps as lead to `scene`, and returns whether any do.
    pub fn travel_to(&mut self, scene: &Arc<Scene>, mut now: Snapshot) -> bool {
        for way in [Way::Back, Way::Forward] {
            let is_there = |step: &Step| Arc::ptr_eq(&step.snapshot.scene, scene);
            if let Some(last) = self.steps(way).iter().position(is_there) {
                for _ in 0..=last {
                    now = self.step(way, now.clone()).unwrap_or(now);
                }
                return true;
            }
        }
        false
    }
}
