//! What lets several threads share one search.
//!
//! Every thread searches from the root, over the same lemmas. As in Weill's ABDADA,
//! each puts off a move that another is busy with, unless it is the first to try,
//! so they spread out where every move must be searched. A thread that finds one of
//! its open positions finished starts over, and the lemmas take it back at once.
//! All of this only orders the work, so a clash of keys costs time and nothing else.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;

use super::class::ClassId;
use crate::cells::Mask;
use crate::spec::Player;

const SLOTS: usize = 1 << 12;
const FINISHED: u64 = 1;

/// A hash of a position.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    #[inline(always)]
    pub(super) fn new<const W: usize>(class: ClassId, blue: Mask<W>, mover: Player) -> Self {
        Self(FxBuildHasher.hash_one((class, blue, mover)) & !FINISHED)
    }
}

pub(super) struct Team {
    slots: Vec<AtomicU64>,
    dismissed: AtomicBool,
}

impl Team {
    pub(super) fn new() -> Self {
        Self {
            slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(),
            dismissed: AtomicBool::new(false),
        }
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.slots[(key.0 >> 1) as usize % SLOTS]
    }

    pub(super) fn start(&self, key: Key) {
        self.slot(key).store(key.0, Relaxed);
    }

    pub(super) fn finish(&self, key: Key) {
        self.slot(key).store(key.0 | FINISHED, Relaxed);
    }

    pub(super) fn is_busy(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.0
    }

    pub(super) fn is_finished(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.0 | FINISHED
    }

    /// Asks every thread to stop.
    pub(super) fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }
}
