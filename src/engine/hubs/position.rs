//! A position in counts, and its moves.

use super::bucket::Cone;
use super::layout::{Counts, EdgeClaim, occupied};
use super::measures::{Measures, add};
use super::table::{Entry, FigureTable, Turn};
use crate::bounds::Score;
use crate::spec::Player;

#[derive(Clone)]
pub(super) struct HubPosition<'a> {
    pub entry: &'a Entry,
    pub turn: Turn,
    pub counts: Counts,
    pub measures: Measures,
}

impl<'a> HubPosition<'a> {
    pub fn new(entry: &'a Entry, turn: Turn, counts: Counts) -> Self {
        Self {
            measures: entry.layout.measures(&counts),
            entry,
            turn,
            counts,
        }
    }

    /// The corner of one of Red's cones here.
    pub fn at_corner(&self, cone: &Cone) -> Self {
        let counts = self.entry.layout.counts(&cone.corner);
        Self::new(self.entry, self.turn, counts)
    }

    /// The mover's claims that are of use, and yield to no other.
    #[inline]
    pub fn claims(&self) -> impl Iterator<Item = &'a EdgeClaim> + use<'a> {
        let (layout, occupied) = (&self.entry.layout, occupied(&self.counts));
        let claims = match self.turn {
            Turn::Red => &layout.red_claims,
            Turn::Blue(_) => &layout.blue_claims,
        };
        claims.iter().filter(move |claim| claim.is_needed(occupied))
    }

    /// Those claims, each with the position after it. Blue has `bias` claims in a round.
    pub fn successors(
        &self,
        figures: &'a FigureTable,
        bias: u32,
    ) -> impl Iterator<Item = (&'a EdgeClaim, Self)> {
        (self.claims()).filter_map(move |claim| Some((claim, self.after(claim, figures, bias)?)))
    }

    /// The position after a claim, unless it is illegal.
    #[inline]
    fn after(&self, claim: &EdgeClaim, figures: &'a FigureTable, bias: u32) -> Option<Self> {
        let turn = self.turn.next(bias);
        if self.turn == Turn::Red {
            let growth = figures.growth(self.entry, claim)?;
            let entry = figures.entry(growth.to);
            let counts = growth.apply(claim, &self.counts, &entry.layout);
            return Some(Self::new(entry, turn, counts));
        }
        let mut after = Self {
            entry: self.entry,
            turn,
            counts: Counts::from_slice(&self.counts),
            measures: Measures::from_slice(&self.measures),
        };
        after.shift(claim.from, claim.to, 1);
        Some(after)
    }

    /// Moves so many vertices from one slot to another.
    #[inline(always)]
    pub fn shift(&mut self, from: usize, to: usize, amount: i16) {
        self.counts[from] -= amount;
        self.counts[to] += amount;
        add(&mut self.measures, -amount, self.entry.layout.row(from));
        add(&mut self.measures, amount, self.entry.layout.row(to));
    }

    /// A known cone of `winner`'s that holds this position and decides `k`.
    #[inline]
    pub fn find(&self, winner: Player, k: Score) -> Option<Cone> {
        if self.entry.score < k {
            return self.entry.find(self.turn, winner, &self.measures, k);
        }
        (winner == Player::Red).then(|| Cone {
            winner,
            corner: self.entry.layout.measures(&[]),
            score: self.entry.score,
        })
    }
}
