//! Settles a position by the number of copies, without a list of them (the copy count fact).

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use super::flaw::Checked;
use super::rules::Referee;
use crate::bounds::Verdict;
use crate::certificate::State;
use crate::spec::Player::{Blue, Red};
use crate::spec::{Board, Pattern};

impl Referee {
    /// Whether `bound` holds because Blue can deny Red every copy.
    pub(super) fn settles_by_count(&self, state: &State, bound: Verdict) -> Checked<bool> {
        let (&Board::Graph { n, .. }, Verdict::Below(1..)) = (self.game.board(), bound) else {
            return Ok(false);
        };
        if !self.blue_only_blocks() || self.game.bias().of(Red) != 1 {
            return Ok(false);
        }
        let base = BigUint::from(u64::from(self.game.bias().of(Blue)) + 1);
        let (one, mut potential) = (BigUint::from(1u64 << 32), BigUint::ZERO);
        for pattern in self.game.counted() {
            let Pattern::Graph(graph) = pattern else {
                return Ok(false);
            };
            let edges = graph.edges();
            self.board.effort.spend(64 + 16 * edges.len())?;
            if graph.vertices() > n {
                continue;
            }
            let order = edges.iter().flat_map(|&(u, v)| [u, v]).unique().count();
            let embeddings: BigUint = (n - order + 1..=n).product();
            let missing = edges.len().saturating_sub(state.red.len() + 1);
            potential += (embeddings * &one).div_ceil(&base.pow(missing as u32));
            if potential >= one {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
