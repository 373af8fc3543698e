//! An exact table that threads share. It stores whole keys, and forgets rather than outgrow the
//! memory limit.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::budget::Budget;
use crate::engine::order::cheapest_first;

/// Each shard has its own lock and grows alone, so growing never needs much spare memory.
const SHARDS: usize = 64;
/// Shards smaller than this grow without asking the system how much memory is left.
const SMALL_BYTES: usize = 8 << 10;
/// Kept free for all that is not a table.
const SPARE_BYTES: usize = 6 << 20;

/// A value, with the logarithm of the work that it would take to find again.
#[derive(Clone, Copy)]
struct Entry<V> {
    value: V,
    worth: u8,
}

type Shard<K, V> = FxHashMap<K, Entry<V>>;

pub(super) struct Table<K, V> {
    shards: Vec<Mutex<Shard<K, V>>>,
    shard_entries: usize,
    forgotten: AtomicU64,
}

impl<K: Copy + Eq + Hash, V: Copy> Table<K, V> {
    pub(super) fn new(shard_entries: usize) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            shard_entries,
            forgotten: AtomicU64::new(0),
        }
    }

    pub(super) fn forgotten(&self) -> u64 {
        self.forgotten.load(Relaxed)
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, Shard<K, V>> {
        // The map itself uses the lowest and the highest bits.
        let shard = &self.shards[(FxBuildHasher.hash_one(key) >> 40) as usize % SHARDS];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.shard(key).get(key).map(|entry| entry.value)
    }

    /// Stores what `update` makes of the old value. It can be read until the next store.
    pub(super) fn store(
        &self,
        key: K,
        work: u64,
        budget: &Budget,
        update: impl FnOnce(Option<V>) -> V,
    ) {
        let worth = work.max(1).ilog2() as u8;
        let mut shard = self.shard(&key);
        if let Some(entry) = shard.get_mut(&key) {
            *entry = Entry {
                value: update(Some(entry.value)),
                worth: worth.max(entry.worth),
            };
            return;
        }
        let is_full = shard.len() == shard.capacity();
        if shard.len() >= self.shard_entries || is_full && !Self::may_grow(&shard, budget) {
            self.forget(&mut shard);
        }
        let value = update(None);
        shard.insert(key, Entry { value, worth });
    }

    /// A doubled shard must fit several times, which leaves room to write a proof.
    fn may_grow(shard: &Shard<K, V>, budget: &Budget) -> bool {
        let bytes = shard.capacity() * size_of::<(K, Entry<V>)>();
        bytes < SMALL_BYTES
            || budget
                .memory_left()
                .is_none_or(|left| left > (8 * bytes + SPARE_BYTES) as u64)
    }

    /// Keeps the half that took the most work.
    #[cold]
    fn forget(&self, shard: &mut Shard<K, V>) {
        let entries: Vec<_> = shard.drain().collect();
        let kept = entries.len() / 2;
        let ranked = cheapest_first(&entries, |(_, entry)| usize::from(!entry.worth));
        self.forgotten
            .fetch_add((entries.len() - kept) as u64, Relaxed);
        shard.extend(ranked.take(kept).map(|place| entries[place]));
    }
}
