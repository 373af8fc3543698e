//! The cones that are known for one figure and one turn.

use super::measures::{Lanes, Measures, is_at_most};
use crate::bounds::Score;
use crate::spec::Player;

/// A result for all positions on one side of a corner.
///
/// A cone of Red's says that he ends with at least `score` wherever the measures are at least the
/// corner's. One of Blue's says that he ends with at most `score` wherever they are at most those.
/// Neither speaks of a threshold or of the board's size, so both outlive them.
#[derive(Clone, Debug)]
pub(super) struct Cone {
    pub winner: Player,
    pub corner: Measures,
    pub score: Score,
}

impl Cone {
    #[inline(always)]
    pub fn holds(&self, measures: &[Lanes]) -> bool {
        match self.winner {
            Player::Red => is_at_most(&self.corner, measures),
            Player::Blue => is_at_most(measures, &self.corner),
        }
    }
}

/// One player's cones, by rising score. None implies an earlier one.
#[derive(Default)]
pub(super) struct ConeBucket {
    scores: Vec<Score>,
    corners: Vec<Lanes>,
}

impl ConeBucket {
    /// The places of the cones that tell whether Red reaches `k`.
    fn deciding(&self, winner: Player, k: Score) -> std::ops::Range<usize> {
        let below = self.scores.partition_point(|&score| score < k);
        match winner {
            Player::Red => below..self.scores.len(),
            Player::Blue => 0..below,
        }
    }

    /// A cone that holds the position and tells whether Red reaches `k`.
    pub fn find(&self, winner: Player, measures: &[Lanes], k: Score) -> Option<Cone> {
        let (places, width) = (self.deciding(winner, k), measures.len());
        let corners = &self.corners[places.start * width..places.end * width];
        let found = match (winner, measures) {
            (Player::Red, &[only]) => corners.iter().rposition(|&c| is_at_most(&[c], &[only])),
            (Player::Blue, &[only]) => corners.iter().position(|&c| is_at_most(&[only], &[c])),
            (Player::Red, _) => {
                (corners.chunks_exact(width)).rposition(|c| is_at_most(c, measures))
            }
            (Player::Blue, _) => {
                (corners.chunks_exact(width)).position(|c| is_at_most(measures, c))
            }
        }?;
        Some(Cone {
            winner,
            corner: Measures::from_slice(&corners[found * width..][..width]),
            score: self.scores[places.start + found],
        })
    }

    /// Adds a cone, and drops those that it implies.
    pub fn insert(&mut self, cone: &Cone) {
        let width = cone.corner.len();
        let (weaker, mut place) = match cone.winner {
            Player::Red => {
                let end = self.scores.partition_point(|&score| score <= cone.score);
                (0..end, end)
            }
            Player::Blue => {
                let start = self.scores.partition_point(|&score| score < cone.score);
                (start..self.scores.len(), start)
            }
        };
        for old in weaker.rev() {
            let span = old * width..(old + 1) * width;
            if cone.holds(&self.corners[span.clone()]) {
                self.scores.remove(old);
                self.corners.drain(span);
                place -= usize::from(old < place);
            }
        }
        self.scores.insert(place, cone.score);
        let at = place * width;
        self.corners.splice(at..at, cone.corner.iter().copied());
    }

    pub fn len(&self) -> usize {
        self.scores.len()
    }
}
