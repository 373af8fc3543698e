//! Hashes of positions, and a count of the other ranks' threads at each.
//!
//! They only order the work, so a clash, or a race between two updates, costs time and nothing else.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

const SLOTS: usize = 1 << 14;

/// A hash of a position, which is the same on every rank. It is even.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Mark(pub(crate) u64);

impl Mark {
    #[inline]
    pub(crate) fn of(position: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(position) & !1)
    }
}

/// Whether another rank has a lower number than this one, and so the first choice of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seniority {
    Senior,
    Junior,
}

/// The other ranks' threads at one position.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub(crate) struct Crowd {
    pub(crate) seniors: u8,
    pub(crate) juniors: u8,
}

impl Crowd {
    pub(crate) fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn of(&mut self, seniority: Seniority) -> &mut u8 {
        match seniority {
            Seniority::Senior => &mut self.seniors,
            Seniority::Junior => &mut self.juniors,
        }
    }
}

/// Each slot has a [`Crowd`] in its low 16 bits, under the rest of a mark.
pub(crate) struct Crowds(Vec<AtomicU64>);

impl Default for Crowds {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Crowds {
    fn slot(&self, mark: Mark) -> &AtomicU64 {
        &self.0[(mark.0 >> 1) as usize % SLOTS]
    }

    pub(crate) fn at(&self, mark: Mark) -> Crowd {
        let slot = self.slot(mark).load(Relaxed);
        let [seniors, juniors] = (slot as u16).to_le_bytes();
        match slot >> 16 == mark.0 >> 16 {
            true => Crowd { seniors, juniors },
            false => Crowd::default(),
        }
    }

    fn set(&self, mark: Mark, crowd: Crowd) {
        let counts = u16::from_le_bytes([crowd.seniors, crowd.juniors]);
        self.slot(mark)
            .store(mark.0 >> 16 << 16 | u64::from(counts), Relaxed);
    }

    pub(crate) fn join(&self, mark: Mark, who: Seniority) {
        let mut crowd = self.at(mark);
        *crowd.of(who) = crowd.of(who).saturating_add(1);
        self.set(mark, crowd);
    }

    pub(crate) fn leave(&self, mark: Mark, who: Seniority) {
        let mut crowd = self.at(mark);
        if *crowd.of(who) > 0 {
            *crowd.of(who) -= 1;
            self.set(mark, crowd);
        }
    }

    pub(crate) fn disperse(&self, mark: Mark) {
        if !self.at(mark).is_empty() {
            self.set(mark, Crowd::default());
        }
    }
}
