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
        let (uses, mut zone) = (&mut self.thread.uses, Mask::EMPTY);
        for plan in &self.plans[from..] {
            zone |= plan.zone;
        }
        zone.iter().for_each(|cell| uses[cell] = 0);
        for plan in &self.plans[from..] {
            plan.zone.iter().for_each(|cell| uses[cell] += 1);
        }
        let mut by_use = SmallVec::<[Rank; 32]>::new();
        for cell in zone.iter() {
            by_use.push(Rank::by_cost(uses[cell], cell));
        }
        by_use.sort_unstable();
        for cell in by_use.into_iter().map(Rank::item) {
            if !zone.contains(cell) {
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
