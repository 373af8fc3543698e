//! Counts the ways in which Red could reach each gain in a class if Blue never moved.
//!
//! The potential weighs targets one by one, and cannot see that finishing one may bar another. A
//! search of all the classes below can. It tells Blue which cells lie in the most ways to reach the
//! need, a good move order. It also gives a refutation with an empty core, which is sound because a
//! Blue who does move only takes options away.
//!
//! It builds classes that play might never meet. So it goes on only while classes are few beside the
//! positions searched, and resumes when they are few again. It ends for good once memory has run short.

use super::class::Class;
use super::lemma::{Lemma, Refutation};
use super::refiner::Refiner;
use super::solo::Ways;
use crate::cells::Mask;
use crate::engine::parallel::team::Searched;

impl<'a, const W: usize> Refiner<'a, W> {
    #[inline(always)]
    fn may_solitaire(&self) -> bool {
        let classes = self.context.classes;
        let due = (self.tuning.solitaire_after).saturating_mul(classes.class_count() as u64);
        self.tuning.solitaire
            && due <= self.thread.positions
            && classes.forgettings == 0
            && !classes.setting.forbidden.is_empty()
    }

    /// The ways to each gain that Red can reach alone, from 0 up, if they are known or can be afforded.
    #[inline(always)]
    pub(super) fn solitaire(&mut self, class: &'a Class<W>) -> Searched<Option<&'a [Ways]>> {
        match class.solitaire.get() {
            None if self.may_solitaire() => self.make_solitaire(class),
            ways => Ok(ways.map(|ways| &**ways)),
        }
    }

    #[inline(never)]
    fn make_solitaire(&mut self, class: &'a Class<W>) -> Searched<Option<&'a [Ways]>> {
        self.poll_seldom()?;
        let mut sums = vec![Ways {
            weight: 1.0,
            cells: 0.0,
        }];
        for cell in class
            .group
            .distinct_moves(class.arena.live, Mask::EMPTY)
            .iter()
        {
            let next = (self.context.classes).class_after(class, cell, &mut self.scratch)?;
            let Some(after) = self.solitaire(next)? else {
                return Ok(None);
            };
            let gain = class.move_at(cell).gain as usize;
            let halves = class.group.twins.cells_like::<W>(cell).len() as f32 / 2.0;
            sums.resize(sums.len().max(gain + after.len()), Ways::default());
            for need in 1..gain + after.len() {
                // A set is met once for each of its cells.
                let Ways { weight, cells } = after[need.saturating_sub(gain)];
                sums[need].weight += weight * halves / (cells + 1.0);
                sums[need].cells += weight * halves;
            }
        }
        sums[1..].iter_mut().for_each(|sum| sum.cells /= sum.weight);
        let refutation = Refutation::unconditional(sums.len() as u32 - 1);
        self.learn(class, Lemma::Refutation(refutation), 0);
        self.context.classes.grow(size_of_val(&*sums));
        Ok(Some(class.solitaire.get_or_init(|| sums.into())))
    }
}

impl<const W: usize> Class<W> {
    /// How much is left to Red here, as a factor for Blue's move order.
    #[inline(always)]
    pub(super) fn ways_to(&self, need: u32) -> f32 {
        let ways = (self.solitaire.get()).and_then(|ways| ways.get(need as usize));
        ways.map_or(0.0, |ways| ways.weight.sqrt().sqrt())
    }
}
