//! Gives equal things one number.

use std::hash::Hash;

use foldhash::HashMap;
use glam::Vec3;

use super::Mesh;

pub struct Welder<K>(HashMap<K, u32>);

impl<K: Hash + Eq> Welder<K> {
    pub fn with_room(count: usize) -> Self {
        Self(HashMap::with_capacity_and_hasher(count, Default::default()))
    }

    /// Numbers count up from 0, and `on_new` is called for each.
    pub fn number(&mut self, key: K, on_new: impl FnOnce()) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert_with(|| {
            on_new();
            next
        })
    }
}

/// Equal for equal positions, with -0 as 0.
pub fn bits(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

/// Unless all `count` vertices are in use: those that are, with the indices changed to suit.
pub fn renumber(indices: &mut [u32], count: usize) -> Option<Vec<u32>> {
    // A few indices into a large pool must not cost the pool's size.
    if indices.len() < count / 8 {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices
            .iter_mut()
            .for_each(|index| *index = used.partition_point(|own| own < index) as u32);
        return Some(used);
    }
    let mut numbers = vec![0; count];
    indices.iter().for_each(|index| numbers[*index as usize] = 1);
    if !numbers.contains(&0) {
        return None;
    }
    let used: Vec<_> = (0..count as u32).filter(|index| numbers[*index as usize] == 1).collect();
    used.iter().zip(0..).for_each(|(index, number)| numbers[*index as usize] = number);
    indices.iter_mut().for_each(|index| *index = numbers[*index as usize]);
    Some(used)
}

impl Mesh {
    /// For each vertex a number that those at its exact position share, and the count of numbers.
    pub(super) fn welded(&self) -> (Vec<u32>, usize) {
        let mut welder = Welder::with_room(self.positions.len());
        let numbers = self.positions.iter().map(|own| welder.number(bits(*own), || ())).collect();
        (numbers, welder.0.len())
    }
}
