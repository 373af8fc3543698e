//! What is known of what Red could gain in a class if Blue never moved.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Bounds on the most that he could gain, which any thread may tighten.
pub(super) struct Solo {
    /// The targets that are alive.
    pub(super) targets: u32,
    least: AtomicU32,
    most: AtomicU32,
}

impl Solo {
    pub(super) fn new(targets: u32) -> Self {
        Self {
            targets,
            least: 0.into(),
            most: targets.into(),
        }
    }

    #[inline]
    pub(super) fn least(&self) -> u32 {
        self.least.load(Relaxed)
    }

    #[inline]
    pub(super) fn most(&self) -> u32 {
        self.most.load(Relaxed)
    }

    pub(super) fn raise(&self, least: u32) {
        self.least.fetch_max(least, Relaxed);
    }

    pub(super) fn lower(&self, most: u32) {
        self.most.fetch_min(most, Relaxed);
    }
}

/// The sets of cells that bring Red some gain.
#[derive(Clone, Copy, Default)]
pub(super) struct Ways {
    /// Roughly their number, with less weight for every cell that a set has.
    pub(super) weight: f32,
    /// Their mean size.
    pub(super) cells: f32,
}
