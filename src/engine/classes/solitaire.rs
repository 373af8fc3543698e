//! Counts the ways in which Red could reach each gain in a class if Blue never moved.
//!
//! The potential weighs targets one by one, and cannot see that finishing one may bar another. A
//! search of all the classes below can. It tells which cells lie in the most ways to reach the need,
//! which orders the moves of both players. It also gives a refutation with an empty core, which is
//! sound because a Blue who does move only takes options away.
//!
//! It builds classes that play might never meet. So it goes on only while classes are few beside the
//! positions searched, and resumes when they are few again. It ends for good once memory has run short.

use std::sync::atomic::Ordering::Relaxed;

use super::class::Class;
use super::lemma::{Lemma, Refutation};
use super::node::Node;
use super::refiner::Refiner;
use super::solo::Ways;
use crate::cells::Mask;
use crate::engine::order::rough_power;
use crate::engine::parallel::team::Searched;

/// The count is rough, so no cell is taken to lie in all the ways.
const MOST_SHARE: f32 = 0.95;

impl<'a, const W: usize> Refiner<'a, W> {
    #[inline(always)]
    fn may_solitaire(&self) -> bool {
        let (classes, setting, tuning) = (self.context.classes, self.setting, self.tuning);
        let is_small = setting.bias == 1 && setting.order <= tuning.solitaire_order;
        let haste = match is_small && setting.is_sparse() {
            true => self.root_need.min(tuning.most_solitaire_haste).max(1),
            false => 1,
        };
        let due = (tuning.solitaire_after).saturating_mul(classes.class_count() as u64);
        tuning.solitaire
            && due <= self.thread.positions * u64::from(haste)
            && classes.forgettings == 0
            && !setting.forbidden.is_empty()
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
        let leading = class.group.distinct_moves(class.arena.live, Mask::EMPTY);
        for cell in leading.iter() {
            let next = (self.context.classes).class_after(class, cell, &mut self.scratch)?;
            let Some(after) = self.solitaire(next)? else {
                return Ok(None);
            };
            let gain = class.move_at(cell).gain as usize;
            let factor =
                class.group.twins.cells_like::<W>(cell).len() as f32 / self.tuning.way_base;
            sums.resize(sums.len().max(gain + after.len()), Ways::default());
            for need in 1..gain + after.len() {
                // A set is met once for each of its cells.
                let Ways { weight, cells } = after[need.saturating_sub(gain)];
                sums[need].weight += weight * factor / (cells + 1.0);
                sums[need].cells += weight * factor;
            }
        }
        sums[1..].iter_mut().for_each(|sum| sum.cells /= sum.weight);
        let refutation = Refutation::unconditional(sums.len() as u32 - 1);
        self.learn(class, Lemma::Refutation(refutation), 0);
        self.context.classes.grow(size_of_val(&*sums));
        Ok(Some(class.solitaire.get_or_init(|| sums.into())))
    }

    /// Sets each move's share of the ways to the need, in a class that has them. Threads with other
    /// needs may overwrite them, which costs only time.
    #[inline(always)]
    pub(super) fn share_out_ways(&self, Node { class, need, .. }: Node<W>) {
        if class.shared_need.load(Relaxed) == need {
            return;
        }
        let all = self.tuning.way_base * class.ways_to(need);
        for step in &class.moves {
            let next = self.context.classes.linked_class(step);
            let ways = next.map_or(0.0, |next| next.ways_to(need.saturating_sub(step.gain)));
            let share = (ways / all.max(f32::MIN_POSITIVE)).min(MOST_SHARE);
            step.share_of_ways.store(share.to_bits(), Relaxed);
        }
        class.shared_need.store(need, Relaxed);
    }

    /// A better `promise` for a move of this `gain` to `next`, whose class has its ways.
    #[inline(always)]
    pub(super) fn promise_by_ways(&self, next: Node<W>, gain: u32, promise: f32) -> f32 {
        self.share_out_ways(next);
        let (class, tuning, mut unblocked) = (next.class, self.tuning, 1.0);
        for cell in next.blue.iter() {
            unblocked *= 1.0 - class.move_at(cell).share_of_ways();
        }
        let size = rough_power(1.0 + class.arena.live.len() as f32, tuning.live_power)
            * rough_power(1.0 + next.blue.len() as f32, tuning.held_power);
        let gain = rough_power(1.0 + gain as f32, tuning.gain_power);
        match class.ways_to(next.need) > 0.0 {
            true => unblocked * rough_power(promise, tuning.promise_power) * gain / size,
            false => 0.0,
        }
    }
}

impl<const W: usize> Class<W> {
    #[inline(always)]
    fn ways_to(&self, need: u32) -> f32 {
        let ways = (self.solitaire.get()).and_then(|ways| ways.get(need as usize));
        ways.map_or(0.0, |ways| ways.weight)
    }
}
