//! The memory for tablebases. For their size they hold far less work than lemmas do, so they get
//! only a share, and are the first to go.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::truth_table::{ROW_BYTES, rows};
use crate::budget::Budget;

pub(super) struct Room {
    most: usize,
    taken: AtomicUsize,
    /// How many have been built.
    pub(super) built: AtomicU64,
}

impl Room {
    /// They may have one byte in so many, and never more than `MOST`.
    const SHARE: usize = 3;
    const MOST: usize = 1 << 31;
    /// From this size on, building one is worth a look at the memory that is left.
    pub(super) const LARGE: usize = 1 << 17;

    pub(super) fn new(budget: &Budget) -> Self {
        let left = budget
            .memory_left()
            .and_then(|left| usize::try_from(left).ok());
        Self {
            most: left.map_or(Self::MOST, |left| Self::MOST.min(left / Self::SHARE)),
            taken: AtomicUsize::new(0),
            built: AtomicU64::new(0),
        }
    }

    /// Whether there is room to build one, which may take two tables.
    pub(super) fn fits(&self, cells: usize) -> bool {
        self.taken.load(Relaxed) + 2 * rows(cells) * ROW_BYTES <= self.most
    }

    /// Whether the process is far enough from its limit to build one now, even if other threads do too.
    pub(super) fn is_at_hand(cells: usize, budget: &Budget) -> bool {
        let bytes = rows(cells) * ROW_BYTES;
        bytes < Self::LARGE || (budget.memory_left()).is_none_or(|left| left > 16 * bytes as u64)
    }

    /// Counts a new one.
    pub(super) fn take(&self, bytes: usize) {
        self.taken.fetch_add(bytes, Relaxed);
        self.built.fetch_add(1, Relaxed);
    }

    /// Whether so much is taken that it is worth clearing.
    pub(super) fn is_cluttered(&self) -> bool {
        self.taken.load(Relaxed) > self.most / 256
    }

    /// Gives what was taken.
    pub(super) fn clear(&mut self) -> usize {
        std::mem::take(self.taken.get_mut())
    }

    /// From now on the engine has only so many bytes for all that it keeps.
    pub(super) fn shrink_within(&mut self, bytes: usize) {
        self.most = self.most.min(bytes / Self::SHARE);
    }

    /// Leaves no room at all, and says whether there was any.
    pub(super) fn close(&mut self) -> bool {
        std::mem::take(&mut self.most) > 0
    }
}
