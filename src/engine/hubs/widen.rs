//! Turns the result of one position into a cone.
//!
//! The position was decided by the cones of its successors. It is moved, against the winner, for
//! as long as those same cones decide it. Where it stops is the corner of the new cone.

use super::bucket::Cone;
use super::layout::{EdgeClaim, NOWHERE, TypeLayout, Weakening};
use super::measures::{Measures, add};
use super::position::HubPosition;
use super::table::{FigureId, FigureTable, Turn};
use crate::spec::Player;

/// Why a position is decided.
pub(super) struct Reasons<'a> {
    pub figures: &'a FigureTable,
    pub winner: Player,
    /// Cones of successors, with their figures.
    pub cones: &'a [(FigureId, Cone)],
    /// With more clean vertices than this, Red might win by a restart.
    pub most_clean: i16,
}

impl Reasons<'_> {
    /// Moves `position` to the corner.
    pub fn widen(&self, position: &mut HubPosition) {
        // Blue's cones gain only clean vertices. Widening them in every way saves about a tenth
        // of the positions, and costs more time than that.
        let weakenings = match (self.winner, &position.entry.layout.weakenings) {
            (Player::Red, all) => &all[..],
            (Player::Blue, all) => &all[..1],
        };
        // One change can open the way for another, so go round until none applies.
        let mut idle = 0;
        for &Weakening { from, to } in weakenings.iter().cycle() {
            let change = match self.winner {
                Player::Red => (from, to),
                Player::Blue => (to, from),
            };
            let has_moved = self.push(position, change);
            idle = if has_moved { 1 } else { idle + 1 };
            if idle == weakenings.len() {
                break;
            }
        }
    }

    /// Makes a change as often as the reasons allow, and tells whether they do at all.
    fn push(&self, position: &mut HubPosition, (from, to): ([usize; 2], [usize; 2])) -> bool {
        let most = match from {
            [only, NOWHERE] => position.counts[only],
            [one, other] => position.counts[one].min(position.counts[other]),
        };
        if most == 0 {
            return false;
        }
        let mut made = 0;
        let mut go_to = |position: &mut HubPosition, amount: i16| {
            position.shift(from[0], to[0], amount - made);
            if from[1] != NOWHERE {
                position.shift(from[1], to[1], amount - made);
            }
            made = amount;
        };
        // Most changes fail at once, and most others soon or never.
        let (mut good, mut bad, mut amount) = (0, most + 1, 1);
        while bad - good > 1 {
            go_to(position, amount);
            match self.decide(position) {
                true => good = amount,
                false => bad = amount,
            }
            amount = match good {
                2 if bad > most => most,
                _ => (2 * good).min((good + bad) / 2),
            };
        }
        go_to(position, good);
        good > 0
    }

    fn decide(&self, position: &HubPosition) -> bool {
        if position.counts[TypeLayout::CLEAN] > self.most_clean {
            return false;
        }
        let mut claims = position.claims().peekable();
        // That Blue has no claim left is no reason why Red should score more.
        if claims.peek().is_none() && self.winner == Player::Red {
            return false;
        }
        match position.turn.mover() == self.winner {
            true => claims.any(|claim| self.answer(position, claim)),
            false => claims.all(|claim| self.answer(position, claim)),
        }
    }

    /// Whether the winner is known to win after this claim.
    #[inline]
    fn answer(&self, position: &HubPosition, claim: &EdgeClaim) -> bool {
        if position.turn != Turn::Red {
            let layout = &position.entry.layout;
            let mut after = Measures::from_slice(&position.measures);
            add(&mut after, -1, layout.row(claim.from));
            add(&mut after, 1, layout.row(claim.to));
            return self.cones.iter().any(|(_, cone)| cone.holds(&after));
        }
        let Some(growth) = self.figures.growth(position.entry, claim) else {
            return self.winner == Player::Blue;
        };
        let cones = self.cones.iter().filter(|(id, _)| *id == growth.to);
        let mut cones = cones.peekable();
        cones.peek().is_some() && {
            let layout = &self.figures.entry(growth.to).layout;
            let after = layout.measures(&growth.apply(claim, &position.counts, layout));
            cones.any(|(_, cone)| cone.holds(&after))
        }
    }
}
