//! Making a refutation ask for fewer of Blue's cells.
//!
//! A cell can go if stored lemmas, tablebases and the potential refute every move without it,
//! the move to that cell included. Each move keeps a *witness*, the cells that its
//! last refutation used, so only the moves that used the cell are looked up again.

use smallvec::SmallVec;

use super::lemma::Refutation;
use super::node::Node;
use super::refiner::Refiner;
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::order::Rank;
use crate::engine::parallel::team::Searched;

impl<'a, const W: usize> Refiner<'a, W> {
    /// The refutation of a position whose moves are on `choices` from `from` on, each refuted.
    #[inline(always)]
    pub(super) fn shrunk_refutation(
        &mut self,
        node: Node<'a, W>,
        from: usize,
    ) -> Searched<Refutation<W>> {
        let mut best = node.refutation(node.need - 1);
        if !self.tuning.shrink {
            return Ok(best);
        }
        let mut witnessed = Mask::EMPTY;
        node.blue.iter().for_each(|cell| self.thread.uses[cell] = 0);
        for i in from..self.choices.len() {
            if let (cell, Some(refutation)) = (self.choices[i].cell, self.choices[i].refuted) {
                let used = self.note_witness(node, cell, refutation)?;
                used.iter().for_each(|cell| self.thread.uses[cell] += 1);
                witnessed.insert(cell);
            }
        }
        let rank = |cell: usize| Rank::by_cost(self.thread.uses[cell], cell);
        let mut by_use: SmallVec<[Rank; 32]> = node.blue.iter().map(rank).collect();
        by_use.sort_unstable();
        let mut failures = 0;
        for cell in by_use.into_iter().map(Rank::item) {
            let core = best.core.without(cell);
            match self.bound(node.with_blue(core), Some(cell), &mut witnessed)? {
                Some(most) => best = Refutation::new(core, most),
                None => failures += 1,
            }
            if failures
                >= self
                    .tuning
                    .most_shrink_failures
                    .saturating_mul(self.setting.bias)
            {
                break;
            }
        }
        if best.core == node.blue {
            best.most = self.bound(node, None, &mut witnessed)?.unwrap_or(best.most);
        }
        Ok(best)
    }

    /// Notes why the move to `cell` fails, and gives the cells that it takes.
    #[inline(always)]
    fn note_witness(
        &mut self,
        node: Node<W>,
        cell: usize,
        refutation: Refutation<W>,
    ) -> Searched<Mask<W>> {
        let mut core = Mask::EMPTY;
        if !refutation.core.is_empty() {
            let step = self.step(node.class, cell)?;
            for held in node.blue.iter() {
                core.insert_if(held, refutation.core.contains(step.relabel.cell(held)));
            }
        }
        let most = refutation.most + node.class.move_at(cell).gain;
        self.thread.witnesses[cell] = Refutation::new(core, most);
        Ok(core)
    }

    /// The most that Red gains, if what is known shows it below the need. The move to
    /// `suspect` is the likeliest to get through, and is tried first.
    fn bound(
        &mut self,
        node: Node<'a, W>,
        suspect: Option<usize>,
        witnessed: &mut Mask<W>,
    ) -> Searched<Option<u32>> {
        accelerated!({
            let mut most = 0;
            let mut answered = Mask::EMPTY;
            for cell in (*witnessed & node.free()).iter() {
                let witness = &self.thread.witnesses[cell];
                let holds = witness.core.is_subset(&node.blue);
                answered.insert_if(cell, holds);
                most = most.max(if holds { witness.most } else { 0 });
            }
            let unanswered = node
                .class
                .group
                .distinct_moves(node.free() - answered, node.blue);
            let (mut unanswered, by_potential) = self.hopeful_moves(node, unanswered);
            let mut next_cell = suspect
                .filter(|&cell| unanswered.contains(cell))
                .or(unanswered.first());
            while let Some(cell) = next_cell {
                if node.class.move_at(cell).gain >= node.need {
                    return Ok(None);
                }
                let step = self.step(node.class, cell)?;
                let next = node.after(cell, &step);
                let refutation = match self.tablebase(next) {
                    Some(known) => known.refutation(next.blue, next.need),
                    None => match next.refuted_by_potential(&self.setting.weights) {
                        None => self.proved_defence(next),
                        refutation => refutation,
                    },
                };
                let Some(refutation) = refutation else {
                    return Ok(None);
                };
                self.note_witness(node, cell, refutation)?;
                witnessed.insert(cell);
                most = most.max(self.thread.witnesses[cell].most);
                unanswered.remove(cell);
                next_cell = unanswered.first();
            }
            Ok(Some(most.max(by_potential)))
        })
    }
}
