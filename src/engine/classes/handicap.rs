//! Plans that count the twins which Blue has left clean.
//!
//! Blue can spread her edges over a large class of twins in more shapes than Red could learn plans
//! for. So he first tries to win without one end of each such edge, as if she held all its edges to
//! the other twins. A plan for that position avoids her real cells too. It tells only how many twins
//! he has given up, and so serves every shape that as few vertices cover.

use super::lemma::{Lemma, Plan};
use super::node::Node;
use super::refiner::Refiner;
use crate::cells::{Mask, bits};
use crate::engine::parallel::team::{Searched, Stop};
use crate::graph::{edge, rows_of, vertices_of};

/// Blue's cells, and the edges among the largest class of twins at a cover of those that she holds there.
fn widened<const W: usize>(node: Node<W>, fewest_twins: u32) -> Mask<W> {
    let (twins, live) = (node.class.group.twins, node.class.arena.live);
    let classes = bits(vertices_of(live) & !twins.followers).map(|v| twins.of(v));
    let large = classes.filter(|class| class.count_ones() >= fewest_twins);
    let all = large.max_by_key(|class| class.count_ones()).unwrap_or(0);
    let (rows, mut blue, mut clean) = (rows_of(node.blue), node.blue, all);
    while let Some(v) = bits(clean)
        .filter(|&v| rows[v] & clean != 0)
        .max_by_key(|&v| ((rows[v] & clean).count_ones(), rows[v].count_ones()))
    {
        clean &= !(1 << v);
        // One edge among the twins is live, so all are.
        bits(clean).for_each(|u| blue.insert(edge(u, v)));
    }
    blue
}

impl<'a, const W: usize> Refiner<'a, W> {
    /// A plan that withstands `claims` although Red gives up twins, if that is worth a try and he has one.
    #[inline(never)]
    pub(super) fn handicapped_plan(
        &mut self,
        node: Node<'a, W>,
        claims: usize,
    ) -> Searched<Option<Plan<W>>> {
        // With one claim a turn Blue has few shapes, and Red few twins to spare.
        let applies = self.tuning.handicap && self.setting.bias > 1;
        let figures = || node.class.store().figures_for(node.need, claims);
        // Tries that fail may take about half of all the work.
        let (work, lost) = (self.thread.work(), self.thread.lost_to_handicaps);
        let allowed = work.saturating_sub(2 * lost);
        if allowed == 0 || !applies || figures() < self.tuning.handicap_after {
            return Ok(None);
        }
        let harder = node.with_blue(widened(node, self.tuning.handicap_twins));
        if harder.blue == node.blue || self.stored_defence(harder, claims).is_some() {
            return Ok(None);
        }
        let (mark, outer) = (self.stack_mark(), self.most_work);
        self.most_work = outer.min(work + allowed);
        let outcome = self.rest_of_turn(harder, claims);
        self.most_work = outer;
        match outcome {
            Ok(Lemma::Plan(plan)) => return Ok(Some(plan)),
            Ok(Lemma::Refutation(_)) => {}
            // If it was an outer limit that was passed, the next poll says so again.
            Err(Stop::Outgrown) => self.rewind(mark),
            Err(stop) => return Err(stop),
        }
        self.thread.lost_to_handicaps = lost + self.thread.work() - work;
        Ok(None)
    }
}
