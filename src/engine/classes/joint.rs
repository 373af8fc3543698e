//! Joining plans that Blue cannot all touch into one, with as small a zone as is cheap to find.

use smallvec::SmallVec;

use super::blue::Turn;
use super::lemma::Plan;
use super::node::Node;
use super::refiner::Refiner;
use crate::cells::Mask;
use crate::engine::cegar::hitting::few_unstoppable;
use crate::engine::cpu::accelerated;
use crate::engine::order::Rank;
use crate::engine::parallel::team::Searched;
use crate::graph::mix;

impl<const W: usize> Refiner<'_, W> {
    /// A few of the plans from `from` on that Blue still cannot all touch, preferring cheap ones.
    pub(super) fn few_plans(
        &mut self,
        node: Node<W>,
        from: usize,
        claims: usize,
        cost: &dyn Fn(&Plan<W>) -> usize,
    ) -> Searched<Vec<Plan<W>>> {
        let (plans, zone) = (&self.plans[from..], |plan: &Plan<W>| plan.zone);
        let (turn, poll) = ((node.free(), claims), &mut self.scratch.poll);
        Ok(few_unstoppable(plans, zone, cost, turn, poll)?)
    }

    /// The plan that relies on those from `from` on, which Blue cannot all touch.
    pub(super) fn joint_plan(
        &mut self,
        node: Node<W>,
        from: usize,
        turn: Turn,
    ) -> Searched<Plan<W>> {
        accelerated!({
            if turn.now > 1 {
                // Testing cell by cell would cost too much.
                let few = self.few_plans(node, from, turn.now, &|plan| plan.zone.len())?;
                self.plans.truncate(from);
                self.plans.extend_from_slice(&few);
            } else if self.tuning.shrink {
                if self.gathers_few(turn) {
                    let wanted = (node.blue, node.need, turn.later);
                    (node.class).gather_plans(wanted, self.tuning.spare_plans, &mut self.plans);
                }
                self.give_up_cells(from, turn.now);
            }
            let (mut zone, mut least) = (Mask::EMPTY, u32::MAX);
            for plan in &self.plans[from..] {
                (zone, least) = (zone | plan.zone, least.min(plan.least));
            }
            debug_assert!(self.plans.len() > from);
            Ok(Plan::waiting(zone, least, turn.claims()))
        })
    }

    /// Drops the plans through one cell after another, as long as Blue's `claims`, at most one,
    /// cannot touch all the rest. The cells that the fewest plans use are tried first.
    #[inline(always)]
    fn give_up_cells(&mut self, from: usize, claims: usize) {
        let (sparing, mut zone) = (&mut self.thread.uses, Mask::EMPTY);
        for plan in &self.plans[from..] {
            zone |= plan.zone;
        }
        // One claim touches any one plan, so against it a cell can go only if two plans spare it.
        let (mut spared, mut spared_twice) = (Mask::EMPTY, Mask::EMPTY);
        for plan in &self.plans[from..] {
            spared_twice |= spared - plan.zone;
            spared |= zone - plan.zone;
        }
        let candidates = if claims == 0 { spared } else { spared_twice };
        // For each cell, how many plans spare it, and in the low bits a hash of which.
        candidates.iter().for_each(|cell| sparing[cell] = 0);
        for (place, plan) in self.plans[from..].iter().enumerate() {
            let term = (1 << 18) + (mix(place as u64 + 1) >> 54) as u32;
            for cell in (candidates - plan.zone).iter() {
                sparing[cell] = sparing[cell].wrapping_add(term);
            }
        }
        let mut by_use = SmallVec::<[Rank; 32]>::new();
        for cell in candidates.iter() {
            by_use.push(Rank::by_cost(!sparing[cell], cell));
        }
        by_use.sort_unstable();
        let mut last = None;
        for cell in by_use.into_iter().map(Rank::item) {
            // Cells that are in the same plans go or stay together. A clash of hashes only keeps a cell.
            if last.replace(sparing[cell]) == Some(sparing[cell]) || !zone.contains(cell) {
                continue;
            }
            let (mut common, mut rest) = (zone, Mask::EMPTY);
            for plan in &self.plans[from..] {
                if !plan.zone.contains(cell) {
                    (common, rest) = (common & plan.zone, rest | plan.zone);
                }
            }
            if common.is_empty() || claims == 0 && !common.contains(cell) {
                let mut kept = from;
                for i in from..self.plans.len() {
                    self.plans[kept] = self.plans[i];
                    kept += usize::from(!self.plans[i].zone.contains(cell));
                }
                self.plans.truncate(kept);
                zone = rest;
            }
        }
    }
}
