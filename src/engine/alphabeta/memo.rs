//! One thread's memory of recent answers. A key has one place, and takes it from any other.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// It stays within the processor's cache.
const MOST_BYTES: usize = 1 << 20;

pub(super) struct Memo<K, V> {
    places: Vec<Option<(K, V)>>,
    /// The keys that have been given a place since it last grew.
    arrivals: usize,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self {
            places: Vec::new(),
            arrivals: 0,
        }
    }
}

impl<K: Eq + Hash, V: Default> Memo<K, V> {
    #[inline(always)]
    fn place(&self, key: &K) -> usize {
        FxBuildHasher.hash_one(key) as usize & self.places.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &K) -> Option<&V> {
        let (own, value) = self.places.get(self.place(key))?.as_ref()?;
        (own == key).then_some(value)
    }

    /// The value of `key`, which is the default one if it is new or was forgotten.
    #[inline(always)]
    pub(super) fn entry(&mut self, key: K) -> &mut V {
        if self.arrivals >= self.places.len() {
            self.grow();
        }
        let place = self.place(&key);
        let slot = &mut self.places[place];
        if slot.as_ref().is_some_and(|(own, _)| *own != key) {
            *slot = None;
        }
        let arrive = || {
            self.arrivals += 1;
            (key, V::default())
        };
        &mut slot.get_or_insert_with(arrive).1
    }

    /// Most searches are short, so it starts small.
    #[cold]
    fn grow(&mut self) {
        self.arrivals = 0;
        if 2 * size_of_val(&self.places[..]) <= MOST_BYTES {
            let empty = (0..16.max(2 * self.places.len())).map(|_| None).collect();
            for (key, value) in std::mem::replace(&mut self.places, empty)
                .into_iter()
                .flatten()
            {
                let place = self.place(&key);
                self.places[place] = Some((key, value));
            }
        }
    }
}
