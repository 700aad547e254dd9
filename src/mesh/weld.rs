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

impl Mesh {
    /// For each vertex a number that those at its exact position share, and the count of numbers.
    pub(super) fn welded(&self) -> (Vec<u32>, usize) {
        let mut welder = Welder::with_room(self.positions.len());
        let numbers = self.positions.iter().map(|own| welder.number(bits(*own), || ())).collect();
        (numbers, welder.0.len())
    }
}
