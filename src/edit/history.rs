//! Undo and redo, by snapshots that share what they have in common.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::scene::{Id, Scene};

/// The fixed memory cost of a snapshot, in pointers. Each object adds one more pointer.
const SNAPSHOT_COST: usize = 100;
/// The history's memory limit, in pointers: 200 MB, or 2,400 steps in a scene of 10,000 objects.
/// Older steps are dropped.
const MAX_COST: usize = 25_000_000;

/// The editor's state before or after an undo step. `V` is the editor's camera state.
#[derive(Clone)]
pub struct Snapshot<V> {
    pub scene: Arc<Scene>,
    pub selection: Vec<Id>,
    /// The camera state, stored only by a step that changed the camera.
    pub viewpoint: Option<V>,
}

/// An undo step: its name, and the state that taking it restores.
struct Step<V> {
    name: String,
    snapshot: Snapshot<V>,
}

/// The steps that Undo and Redo can take.
pub struct History<V> {
    done: VecDeque<Step<V>>,
    undone: VecDeque<Step<V>>,
}

/// A direction through the history: `Back` is Undo, and `Forward` is Redo.
#[derive(Clone, Copy)]
pub enum HistoryDirection {
    Back,
    Forward,
}

impl<V> Default for History<V> {
    fn default() -> Self {
        Self { done: VecDeque::new(), undone: VecDeque::new() }
    }
}

impl<V: Clone> History<V> {
    pub fn record(&mut self, name: String, before: Snapshot<V>) {
        self.undone.clear();
        self.done.push_front(Step { name, snapshot: before });
        let mut cost = 0;
        self.done.retain(|step| {
            cost +=
                SNAPSHOT_COST + step.snapshot.scene.objects.len() + step.snapshot.selection.len();
            cost <= MAX_COST
        });
    }

    /// Makes the last step a part of the one before it.
    pub fn merge_last(&mut self) {
        if self.done.len() > 1 {
            self.done.pop_front();
        }
    }

    fn steps(&self, way: HistoryDirection) -> &VecDeque<Step<V>> {
        match way {
            HistoryDirection::Back => &self.done,
            HistoryDirection::Forward => &self.undone,
        }
    }

    /// The name of the step that [`Self::step`] would take.
    pub fn next(&self, way: HistoryDirection) -> Option<&str> {
        self.steps(way).front().map(|step| step.name.as_str())
    }

    pub fn step(&mut self, way: HistoryDirection, now: Snapshot<V>) -> Option<Snapshot<V>> {
        let (from, to) = match way {
            HistoryDirection::Back => (&mut self.done, &mut self.undone),
            HistoryDirection::Forward => (&mut self.undone, &mut self.done),
        };
        let Step { name, snapshot } = from.pop_front()?;
        let viewpoint = snapshot.viewpoint.as_ref().and(now.viewpoint);
        to.push_front(Step { name, snapshot: Snapshot { viewpoint, ..now } });
        Some(snapshot)
    }

    /// Undoes or redoes steps until `scene` is reached. Returns whether the history contains it.
    pub fn travel_to(&mut self, scene: &Arc<Scene>, mut now: Snapshot<V>) -> bool {
        for way in [HistoryDirection::Back, HistoryDirection::Forward] {
            let is_there = |step: &Step<V>| Arc::ptr_eq(&step.snapshot.scene, scene);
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
