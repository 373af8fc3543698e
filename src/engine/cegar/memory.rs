//! Deciding when to forget lemmas.
//!
//! The limit is on the resident size of the process, which hardly falls when memory
//! is freed. So the first time that it comes near the limit, the engine notes how
//! much it holds by its own count, and from then on keeps that count below the note.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::budget::Budget;

/// The share of the memory first free that is kept in reserve.
const RESERVE: u64 = 6;
/// The operating system is asked this often while the reserve's worth is allocated.
const LOOKS: u64 = 16;

pub(crate) struct Allowance {
    /// The bytes, by the engine's count, at which to forget.
    most: AtomicUsize,
    /// The bytes, by the engine's count, at which to ask the operating system again.
    next_look: AtomicUsize,
    /// The free memory below which the engine is crowded.
    reserve: u64,
}

impl Allowance {
    pub(crate) fn new(budget: &Budget) -> Self {
        let left = budget.memory_left();
        Self {
            most: AtomicUsize::new(usize::MAX),
            next_look: AtomicUsize::new(if left.is_some() { 0 } else { usize::MAX }),
            reserve: left.unwrap_or(0) / RESERVE,
        }
    }

    /// An allowance that ignores the operating system.
    #[cfg(test)]
    pub(crate) fn fixed(bytes: usize) -> Self {
        Self {
            most: AtomicUsize::new(bytes),
            next_look: AtomicUsize::new(usize::MAX),
            reserve: 0,
        }
    }

    pub(crate) fn is_spent(&self, bytes: usize, budget: &Budget) -> bool {
        if bytes >= self.next_look.load(Relaxed) {
            self.next_look
                .store(bytes + (self.reserve / LOOKS) as usize, Relaxed);
            if budget.memory_left().is_some_and(|left| left < self.reserve) {
                self.most.fetch_min(bytes, Relaxed);
            }
        }
        bytes >= self.most.load(Relaxed)
    }

    /// Notes that the engine is about to forget, and gives the bytes that it may keep.
    pub(crate) fn make_room(&mut self, budget: &Budget) -> usize {
        let keep = *self.most.get_mut() / 2;
        if let Some(left) = budget.memory_left().filter(|_| self.reserve > 0) {
            // Freed memory is used again, but not perfectly. Only further growth counts as crowding.
            self.reserve = self.reserve.min(left - left / 4);
            *self.next_look.get_mut() = keep;
        }
        keep
    }
}
