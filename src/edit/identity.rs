//! Matches the objects and lights of a reloaded scene to those of the old scene.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use crate::scene::{Id, Scene};

impl Scene {
    /// Gives each object and light the id of its counterpart in `old`.
    pub fn take_ids_of(&mut self, old: &Self) {
        let [before, after] = [old, self].map(|scene| {
            Vec::from_iter(scene.objects.iter().map(|object| (object.name(), object.id)))
        });
        let ids = matched(&before, &after);
        self.objects.iter_mut().zip(ids).for_each(|(object, id)| Arc::make_mut(object).id = id);

        let [before, after] = [old, self].map(|scene| {
            Vec::from_iter(scene.lights().iter().map(|light| (light.name(), light.id)))
        });
        let ids = matched(&before, &after);
        self.lights
            .iter_mut()
            .flatten()
            .zip(ids)
            .for_each(|(light, id)| Arc::make_mut(light).id = id);
    }
}

/// The id for each entry of `new`. Entries are matched by name, in order where names repeat. A
/// renamed entry is matched by its index.
fn matched(old: &[(&str, Id)], new: &[(&str, Id)]) -> Vec<Id> {
    let mut by_name: HashMap<_, VecDeque<_>> = HashMap::new();
    old.iter().for_each(|(name, id)| by_name.entry(name).or_default().push_back(*id));
    let named: Vec<_> = new.iter().map(|(name, _)| by_name.get_mut(name)?.pop_front()).collect();
    let free: HashSet<_> = by_name.into_values().flatten().collect();
    let at_same_index =
        |index: usize| old.get(index).map(|(_, id)| *id).filter(|id| free.contains(id));
    (0..new.len())
        .map(|index| named[index].or(at_same_index(index)).unwrap_or(new[index].1))
        .collect()
}
