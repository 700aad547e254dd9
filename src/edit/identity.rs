//! Matches the objects and lights of a reloaded scene to those of the old scene.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use crate::scene::{Id, Scene};

impl Scene {
    /// Gives each object, light and track the id of its counterpart in `old`.
    pub fn take_ids_of(&mut self, old: &Self) {
        let [before, after] = [old, self].map(|scene| {
            let objects = scene.objects.iter().map(|object| (object.name(), object.id));
            let lights = scene.lights().iter().map(|light| (light.name(), light.id));
            [Vec::from_iter(objects), Vec::from_iter(lights)]
        });
        let pairs = before
            .iter()
            .zip(&after)
            .flat_map(|(old, new)| new.iter().map(|(_, id)| *id).zip(matched(old, new)));
        let ids = HashMap::<_, _>::from_iter(pairs);
        for object in self.objects.iter_mut().map(Arc::make_mut) {
            object.id = ids[&object.id];
            object.parent = object.parent.map(|parent| ids[&parent]);
        }
        for light in self.lights.iter_mut().flatten().map(Arc::make_mut) {
            light.id = ids[&light.id];
            light.parent = light.parent.map(|parent| ids[&parent]);
        }
        for track in self.tracks.iter_mut().map(Arc::make_mut) {
            track.target = track.target.of(track.target.owner().map(|owner| ids[&owner]));
            track.id = old.track(&track.target).map_or(track.id, |known| known.id);
        }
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
