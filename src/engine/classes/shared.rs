//! What ranks tell each other about a class.

use serde::{Deserialize, Serialize};

use super::class::Class;
use super::embedding::Embedder;
use super::lemma::Lemma;
use crate::engine::cegar::arena::Arena;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Finding<const W: usize> {
    Lemma {
        lemma: Lemma<W>,
        work: u64,
    },
    /// Bounds on what Red could gain alone.
    Solo {
        least: u32,
        most: u32,
    },
}

/// A finding about the class with exactly this arena. Nothing is relabelled on the way, so it
/// means the same wherever the game is the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SharedLemma<const W: usize> {
    pub(super) arena: Arena<W>,
    pub(super) finding: Finding<W>,
}

impl<const W: usize> SharedLemma<W> {
    pub(super) fn of_lemma(class: &Class<W>, lemma: Lemma<W>, work: u64) -> Self {
        Self {
            arena: class.arena,
            finding: Finding::Lemma { lemma, work },
        }
    }

    pub(super) fn of_solo(class: &Class<W>) -> Self {
        let (least, most) = (class.solo.least(), class.solo.most());
        Self {
            arena: class.arena,
            finding: Finding::Solo { least, most },
        }
    }
}

impl<const W: usize> Finding<W> {
    /// Returns the bytes by which the class grew.
    pub(super) fn teach(self, class: &Class<W>, embedder: &mut Embedder) -> usize {
        match self {
            Self::Lemma { lemma, work } => class.learn(lemma, work, embedder),
            Self::Solo { least, most } => {
                class.solo.raise(least);
                class.solo.lower(most);
                0
            }
        }
    }
}
