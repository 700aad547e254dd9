//! Gives equal things one number.

use std::hash::{BuildHasher, Hash};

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
    bytemuck::cast(position + 0.0)
}

/// The numbers that a [`Welder`] gives to `keys`, and their count. It is far quicker where most
/// keys come once: a bit for each hash sorts those out, and unlike a table, the bits fit the cache.
pub fn numbered<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K> + Clone) -> (Vec<u32>, usize) {
    let words = keys.len().next_power_of_two().div_ceil(4);
    let hasher = foldhash::fast::RandomState::default();
    let place = |key: &K| {
        let hash = hasher.hash_one(key);
        ((hash >> 6) as usize & (words - 1), 1u64 << (hash % 64))
    };
    let (mut seen, mut seen_again) = (vec![0; words], vec![0; words]);
    for (word, bit) in keys.clone().map(|key| place(&key)) {
        seen_again[word] |= seen[word] & bit;
        seen[word] |= bit;
    }
    let (mut doubtful, mut count) = (HashMap::default(), 0);
    let numbers = keys.map(|key| {
        let (word, bit) = place(&key);
        let number = match seen_again[word] & bit {
            0 => count,
            _ => *doubtful.entry(key).or_insert(count),
        };
        count += u32::from(number == count);
        number
    });
    (numbers.collect(), count as usize)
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
        numbered(self.positions.iter().map(|own| bits(*own)))
    }
}
