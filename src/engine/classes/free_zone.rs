//! Free zones: cells that win for Red in whatever order he gets them.

use super::lemma::Plan;
use super::node::Node;
use super::refiner::Refiner;
use crate::cells::{Mask, bits};
use crate::engine::order::Rank;
use crate::engine::parallel::team::Searched;
use crate::graph::{ends, join_earlier};

impl<const W: usize> Refiner<'_, W> {
    /// Looks for cells that Red may hold all together and that gain enough one by one.
    ///
    /// Within such a zone no claim is illegal and no gain shrinks. So by always taking
    /// the best cell left, Red gets at least every (1+b)-th in order of gain.
    #[inline(always)]
    pub(super) fn free_zone(
        &mut self,
        node: Node<W>,
        from: usize,
        best_first: &[Rank],
    ) -> Searched<Option<Plan<W>>> {
        let (forbidden, arena) = (&self.setting.forbidden, &node.class.arena);
        let (period, rounds) = (self.setting.bias + 1, arena.most_claims());
        let turns = |cells: usize| cells.div_ceil(period).min(rounds) as u32;
        // What the cells of `open` would add, were all of them legal, to a zone of `count`.
        let at_best = |open: Mask<W>, mut count: usize| {
            let mut sum = 0;
            for &(gain, level) in node.class.gains.levels() {
                let before = count;
                count += (level & open).len();
                sum += gain * (turns(count) - turns(before));
            }
            sum
        };
        let choices = &self.choices[from..];
        let refuted = choices.iter().filter(|choice| choice.refuted.is_some());
        let mut open = node.free() - refuted.map(|choice| choice.cell).collect();
        if !self.tuning.free_zone || at_best(open, 0) < node.need {
            return Ok(None);
        }
        let (mut held, twins) = (forbidden.holding(arena.red), node.class.group.twins);
        let (mut zone, mut least, mut touched) = (Mask::EMPTY, 0, 0u64);
        for &(gain, level) in node.class.gains.levels() {
            let ranked = best_first.iter().map(|rank| choices[rank.item()].cell);
            for cell in ranked.chain(level.iter()) {
                if !(level & open).contains(cell) {
                    continue;
                }
                open.remove(cell);
                let (u, v) = ends(cell);
                if zone.is_empty() || !forbidden.through(&held, cell, &mut self.scratch.poll)? {
                    held.toggle(cell);
                    least += gain * (turns(zone.len() + 1) - turns(zone.len()));
                    zone.insert(cell);
                    touched |= 1 << u | 1 << v;
                    if least >= node.need {
                        return Ok(Some(Plan::waiting(zone, least, 0)));
                    }
                    continue;
                }
                if twins.followers != 0 {
                    // It is as illegal between any twins of its ends that the zone has left alike.
                    let alike = |end: usize| match touched >> end & 1 {
                        0 => twins.of(end) & !touched,
                        _ => 1 << end,
                    };
                    let (us, vs, mut barred) = (alike(u), alike(v), Mask::EMPTY);
                    bits(vs).for_each(|v| join_earlier(&mut barred, v, us));
                    open -= barred;
                }
                if least + at_best(open, zone.len()) < node.need {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }
}
