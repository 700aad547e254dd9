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
pub fn bits(position: Vec3) -> (u64, u32) {
    let [x, y, z]: [u32; 3] = bytemuck::cast(position + 0.0);
    (u64::from(x) << 32 | u64::from(y), z)
}

/// A Bloom filter: it may hold a hash that it was never given.
struct Filter(Vec<u64>);

impl Filter {
    fn with_bits(count: usize) -> Self {
        Self(vec![0; count.div_ceil(64).next_power_of_two()])
    }

    /// A word, and three of its bits.
    fn place(&self, hash: u64) -> (usize, u64) {
        let bit = |shift: u32| 1 << (hash >> shift & 63);
        ((hash >> 18) as usize & (self.0.len() - 1), bit(0) | bit(6) | bit(12))
    }

    fn holds(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.0[word] & bits == bits
    }

    fn add(&mut self, hash: u64) {
        let (word, bits) = self.place(hash);
        self.0[word] |= bits;
    }
}

/// The numbers that a [`Welder`] gives to `keys`, and their count. It is far quicker where most
/// keys come once: filters sort those out, and unlike a table of all, they fit the cache.
pub fn numbered<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K> + Clone) -> (Vec<u32>, usize) {
    let hasher = foldhash::quality::RandomState::default();
    let [mut seen, mut seen_again] = [8, 2].map(|bits| Filter::with_bits(bits * keys.len()));
    for hash in keys.clone().map(|key| hasher.hash_one(key)) {
        if seen.holds(hash) {
            seen_again.add(hash);
        }
        seen.add(hash);
    }
    let (mut doubtful, mut count) = (HashMap::default(), 0);
    let numbers = keys.map(|key| {
        let number = match seen_again.holds(hasher.hash_one(&key)) {
            true => *doubtful.entry(key).or_insert(count),
            false => count,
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
    let mut is_used = vec![false; count];
    indices.iter().for_each(|index| is_used[*index as usize] = true);
    if !is_used.contains(&false) {
        return None;
    }
    let used: Vec<_> = (0..count as u32).filter(|index| is_used[*index as usize]).collect();
    let mut numbers = vec![0; count];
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
