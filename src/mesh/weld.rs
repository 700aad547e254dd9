//! Vertex welding: gives equal keys one index.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use glam::Vec3;

use super::Mesh;

/// Gives consecutive indices to distinct keys, and the same index to equal ones.
pub struct Welder<K>(HashMap<K, u32>);

impl<K: Hash + Eq> Welder<K> {
    pub fn with_capacity(count: usize) -> Self {
        Self(HashMap::with_capacity_and_hasher(count, Default::default()))
    }

    /// The index of `key`. Indices count up from 0, and `on_new` is called for each new one.
    pub fn number(&mut self, key: K, on_new: impl FnOnce()) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert_with(|| {
            on_new();
            next
        })
    }
}

/// A hashable key that is equal for equal positions, with -0 as 0.
pub fn bits(position: Vec3) -> (u64, u32) {
    let [x, y, z]: [u32; 3] = bytemuck::cast(position + 0.0);
    (u64::from(x) << 32 | u64::from(y), z)
}

/// A Bloom filter: it may hold a hash that it was never given.
struct BloomFilter(Vec<u64>);

impl BloomFilter {
    fn with_bits(count: usize) -> Self {
        Self(vec![0; count.div_ceil(64).next_power_of_two()])
    }

    /// The index of a hash's word, and a mask of three bits in that word.
    fn word_and_mask(&self, hash: u64) -> (usize, u64) {
        let bit = |shift: u32| 1 << (hash >> shift & 63);
        ((hash >> 18) as usize & (self.0.len() - 1), bit(0) | bit(6) | bit(12))
    }

    fn may_contain(&self, hash: u64) -> bool {
        let (word, bits) = self.word_and_mask(hash);
        self.0[word] & bits == bits
    }

    fn add(&mut self, hash: u64) {
        let (word, bits) = self.word_and_mask(hash);
        self.0[word] |= bits;
    }
}

/// The indices that a [`Welder`] would give to `keys`, and their count. This is far quicker where
/// most keys occur once: Bloom filters find those, and fit the cache as a hash map of all keys
/// would not.
pub fn numbered<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K> + Clone) -> (Vec<u32>, usize) {
    let hasher = foldhash::quality::RandomState::default();
    let [mut seen, mut seen_again] = [8, 2].map(|bits| BloomFilter::with_bits(bits * keys.len()));
    for hash in keys.clone().map(|key| hasher.hash_one(key)) {
        if seen.may_contain(hash) {
            seen_again.add(hash);
        }
        seen.add(hash);
    }
    let mut maybe_repeated = HashMap::default();
    let mut count = 0;
    let numbers = keys.map(|key| {
        let number = if seen_again.may_contain(hasher.hash_one(&key)) {
            *maybe_repeated.entry(key).or_insert(count)
        } else {
            count
        };
        count += u32::from(number == count);
        number
    });
    (numbers.collect(), count as usize)
}

/// Compacts `indices` to refer only to the vertices in use, and returns those vertices. Returns
/// `None`, and changes nothing, if all `count` are in use.
pub fn renumber(indices: &mut [u32], count: usize) -> Option<Vec<u32>> {
    // A few indices into a large pool must not cost the pool's size.
    if indices.len() < count / 8 {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices
            .iter_mut()
            .for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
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
    /// For each vertex, an index shared by all vertices at exactly its position; and the number of
    /// distinct positions.
    pub fn welded(&self) -> (Vec<u32>, usize) {
        numbered(self.positions.iter().map(|position| bits(*position)))
    }
}
