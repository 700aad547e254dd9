//! The cache that all GPU resources are kept in.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use by_address::ByAddress;

use crate::problem::Result;

/// A map that makes its values on demand, and can free those not used since the last sweep.
pub struct Cache<K, V> {
    /// Each value, with whether it was used since the last sweep.
    entries: HashMap<K, (V, bool)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new() }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<&V> {
        self.get_mut(key, make).map(|value| &*value)
    }

    pub fn get_mut(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<&mut V> {
        let (value, is_used) = match self.entries.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let value = make(entry.key())?;
                entry.insert((value, true))
            }
        };
        *is_used = true;
        Ok(value)
    }

    /// Frees what was not used, once there are more than `spare` entries.
    pub fn sweep(&mut self, spare: usize) {
        let has_room = self.entries.len() <= spare;
        self.sweep_but(|_| has_room);
    }

    /// Frees the entries that were not used, except those whose key `is_kept`.
    pub fn sweep_but(&mut self, is_kept: impl Fn(&K) -> bool) {
        self.entries.retain(|key, (_, is_used)| std::mem::take(is_used) || is_kept(key));
    }

    /// The keys that were used since the last sweep.
    pub fn used_keys(&self) -> impl Iterator<Item = &K> {
        self.entries.iter().filter(|(_, (_, is_used))| *is_used).map(|(key, _)| key)
    }
}

/// An `Arc` that is compared and hashed by its address.
pub type Shared<T> = ByAddress<Arc<T>>;
