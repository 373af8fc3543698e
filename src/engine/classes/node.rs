//! Positions, as the search sees them.

use super::class::Class;
use super::lemma::{Lemma, Plan, Refutation};
use super::table::Transition;
use crate::cells::Mask;
use crate::engine::cegar::arena::Arena;
use crate::engine::parallel::marks::Mark;
use crate::engine::weights::{Weights, whole};
use crate::spec::Player;

/// A position in the game's own labels.
#[derive(Clone, Copy)]
pub(super) struct Question<const W: usize> {
    /// Blue's cells count as live, so that her openings share their lemmas.
    pub(super) arena: Arena<W>,
    pub(super) blue: Mask<W>,
    /// The claims that Blue makes before Red moves.
    pub(super) claims: usize,
    pub(super) need: u32,
}

impl<const W: usize> Question<W> {
    /// The position in the class that its arena leads to.
    pub(super) fn node<'a>(&self, step: &Transition<'a, W>) -> Node<'a, W> {
        Node::new(step.class, step.carry(self.blue), self.need)
    }
}

/// A position in a class: Blue's cells that are live there, and the gain that Red needs, at least 1.
#[derive(Clone, Copy)]
pub(super) struct Node<'a, const W: usize> {
    pub(super) class: &'a Class<W>,
    pub(super) blue: Mask<W>,
    pub(super) need: u32,
}

impl<'a, const W: usize> Node<'a, W> {
    #[inline(always)]
    pub(super) fn new(class: &'a Class<W>, blue: Mask<W>, need: u32) -> Self {
        Self { class, blue, need }
    }

    #[inline(always)]
    pub(super) fn with_blue(self, blue: Mask<W>) -> Self {
        Self { blue, ..self }
    }

    /// Blue's cells as a core, where they are known to hold Red to `most`.
    #[inline(always)]
    pub(super) fn refutation(&self, most: u32) -> Refutation<W> {
        Refutation::new(self.blue, most)
    }

    /// With Blue to move, the refutation that the potential gives, if it is below the need.
    #[inline(always)]
    pub(super) fn refuted_by_potential(&self, weights: &Weights) -> Option<Refutation<W>> {
        let Some(potential) = &self.class.potential else {
            return self
                .refuted_by_count(weights)
                .map(|most| self.refutation(most));
        };
        let most = whole(potential.total(&self.class.gains, self.blue, weights));
        (most < self.need).then_some(self.refutation(most))
    }

    /// The bound that the potential gives, if it is below the need although the only targets that
    /// count as touched are those that lack one cell.
    #[inline(always)]
    pub(super) fn refuted_by_count(&self, weights: &Weights) -> Option<u32> {
        let Class {
            unfinished, gains, ..
        } = self.class;
        if whole(*unfinished) >= self.need {
            return None;
        }
        let most = whole(unfinished + gains.unblocked(self.blue) * weights.of(1));
        (most < self.need).then_some(most)
    }

    #[inline(always)]
    pub(super) fn free(&self) -> Mask<W> {
        self.class.arena.live - self.blue
    }

    /// The position after Red's claim of `cell`, which does not reach the need.
    #[inline(always)]
    pub(super) fn after(&self, cell: usize, step: &Transition<'a, W>) -> Self {
        let gain = self.class.move_at(cell).gain;
        Self::new(step.class, step.carry(self.blue), self.need - gain)
    }

    /// The plan of one claim that reaches the need.
    #[inline(always)]
    pub(super) fn finishing_move(&self) -> Option<Plan<W>> {
        let levels = self.class.gains.levels().iter();
        let mut enough = levels.take_while(|level| level.0 >= self.need);
        let (cell, least) =
            enough.find_map(|&(gain, level)| Some(((level - self.blue).first()?, gain)))?;
        Some(Plan::opening_at(cell, Mask::only(cell), least))
    }

    /// Whether `lemma` decides this position, in which Blue has `claims` to make.
    pub(super) fn is_settled_by(&self, lemma: &Lemma<W>, claims: usize) -> bool {
        match lemma {
            Lemma::Plan(plan) => plan.least >= self.need && plan.zone.is_subset(&self.free()),
            Lemma::Refutation(refutation) => {
                refutation.most < self.need && (refutation.core - self.blue).len() <= claims
            }
        }
    }

    #[inline]
    pub(super) fn mark(&self, mover: Player) -> Mark {
        Mark::of((self.class.mark, self.blue, mover))
    }
}

/// A move that has yet to be searched.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a, const W: usize> {
    pub(super) cell: usize,
    pub(super) promise: f32,
    /// The position after it, with Blue to move.
    pub(super) next: Node<'a, W>,
    /// Why it fails, once that is known, in the labels of `next`.
    pub(super) refuted: Option<Refutation<W>>,
}
