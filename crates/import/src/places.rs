//! Finds things in a list that may hold them more than once.

use std::collections::HashMap;
use std::hash::Hash;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Nowhere,
    One(usize),
    Several,
}

impl Place {
    /// This place, or the next guess if it is nowhere.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self == Self::Nowhere { next() } else { self }
    }
}

/// Where each key stands in a list.
pub(crate) struct Places<K>(HashMap<K, Place>);

impl<K: Eq + Hash> Places<K> {
    pub fn of(keys: impl Iterator<Item = Option<K>>) -> Self {
        let mut positions = HashMap::new();
        for (position, key) in keys.enumerate().filter_map(|(position, key)| Some((position, key?))) {
            positions.entry(key).and_modify(|known| *known = Place::Several).or_insert(Place::One(position));
        }
        Self(positions)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find(&self, key: &K) -> Place {
        self.0.get(key).copied().unwrap_or(Place::Nowhere)
    }
}
