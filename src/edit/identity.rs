//! Tells which objects and lights of a scene that was read again are those of the old one.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use crate::scene::{Id, Scene};

impl Scene {
    pub fn take_ids_of(&mut self, old: &Self) {
        let [before, after] = [old, self]
            .map(|own| Vec::from_iter(own.objects.iter().map(|own| (own.name(), own.id))));
        let ids = matched(&before, &after);
        self.objects.iter_mut().zip(ids).for_each(|(own, id)| Arc::make_mut(own).id = id);

        let [before, after] = [old, self]
            .map(|own| Vec::from_iter(own.lights().iter().map(|own| (own.name(), own.id))));
        let ids = matched(&before, &after);
        self.lights.iter_mut().flatten().zip(ids).for_each(|(own, id)| Arc::make_mut(own).id = id);
    }
}

/// By name, and in their order among namesakes. One that was renamed is known by its place.
fn matched(old: &[(&str, Id)], new: &[(&str, Id)]) -> Vec<Id> {
    let mut by_name: HashMap<_, VecDeque<_>> = HashMap::new();
    old.iter().for_each(|(name, id)| by_name.entry(name).or_default().push_back(*id));
    let named: Vec<_> = new.iter().map(|(name, _)| by_name.get_mut(name)?.pop_front()).collect();
    let free: HashSet<_> = by_name.into_values().flatten().collect();
    let at_place = |index: usize| old.get(index).map(|(_, id)| *id).filter(|id| free.contains(id));
    (0..new.len()).map(|index| named[index].or(at_place(index)).unwrap_or(new[index].1)).collect()
}
