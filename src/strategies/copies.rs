//! Counting the copies of H that an edge would add to Constructor's graph.

use super::board::{Edge, SparseBoard};
use super::embedding::Embedder;
use crate::arithmetic::binomial;
use crate::graph::Motif;
use crate::literature::pair::star;

pub(super) enum CopyCounter {
    Star { leaves: usize },
    Connected(Embedder),
}

impl CopyCounter {
    pub(super) fn new(motif: &Motif) -> Self {
        match star(motif) {
            Some(leaves) => Self::Star { leaves },
            None => Self::Connected(Embedder::new(motif)),
        }
    }

    /// The copies that `edge`, which Constructor does not hold, would complete. It saturates.
    pub(super) fn gain(&self, board: &SparseBoard, edge: Edge) -> u64 {
        let copies = match self {
            Self::Star { leaves: 1 } => 1,
            Self::Star { leaves } => {
                let centred_at = |v| binomial(board.degree(v), leaves - 1);
                edge.ends().map(centred_at).iter().sum()
            }
            Self::Connected(embedder) => embedder.count(board.host(), edge.ends()),
        };
        copies.try_into().unwrap_or(u64::MAX)
    }

    pub(super) fn automorphisms(&self) -> u64 {
        match self {
            Self::Star { leaves } => (1..=(*leaves).max(2) as u64).fold(1, u64::saturating_mul),
            Self::Connected(embedder) => embedder.automorphisms,
        }
    }
}
