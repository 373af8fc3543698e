//! An arena as adjacency rows, the form in which a move is made and its class is found.

use super::twins::Twins;
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::engine::cegar::arena::Arena;
use crate::engine::forbidden::{Forbidden, HeldGraph};
use crate::error::Halt;
use crate::graph::{Rows, all_vertices, dense_rows_of, neighbours, reach};

#[derive(Clone)]
pub(super) struct Layout {
    pub(super) red: HeldGraph,
    pub(super) live: Rows,
    /// Some of its twins.
    pub(super) twins: Twins,
    order: usize,
}

impl Layout {
    #[inline]
    pub(super) fn new<const W: usize>(arena: &Arena<W>, twins: Twins, order: usize) -> Self {
        Self {
            red: HeldGraph::new(dense_rows_of(&arena.red, order), order),
            live: dense_rows_of(&arena.live, order),
            twins,
            order,
        }
    }

    /// Gives Red a live edge, and drops those that it bars. `forbidden` is plain.
    #[inline(always)]
    pub(super) fn claim(
        &mut self,
        (u, v): (usize, usize),
        forbidden: &Forbidden,
        poll: &mut PollCounter,
    ) -> Result<(), Halt> {
        self.red.toggle((u, v));
        self.live.toggle((u, v));
        self.twins.followers &= !(3 << u | 3 << v);
        if forbidden.is_empty() {
            return Ok(());
        }
        // A newly barred edge completes a copy through the new one. If that is connected, they share a component.
        let mut leaders = all_vertices(self.order) & !self.twins.followers;
        let near = match forbidden.is_connected() {
            true => reach(&self.red.rows[..], 1 << u, u64::MAX),
            false => u64::MAX,
        };
        for a in bits(leaders & near) {
            leaders &= !(1 << a);
            let (own, mut barred) = (self.twins.of(a), 0);
            for b in bits(self.live[a] & (leaders | own & 2 << a)) {
                if forbidden.through_edge(&self.red, (a, b), poll)? {
                    barred |= self.twins.of(b);
                }
            }
            bits(barred).for_each(|b| self.live[b] &= !own);
            bits(own).for_each(|a| self.live[a] &= !barred);
        }
        Ok(())
    }

    /// Drops the red edges that are more than `span` red edges away from every live one.
    #[inline(always)]
    pub(super) fn drop_remote(&mut self, span: usize) {
        let mut near = self.live[..self.order].iter().fold(0, |all, row| all | row);
        let (all, mut frontier) = (all_vertices(self.order), near);
        for _ in 0..span {
            if near == all || frontier == 0 {
                break;
            }
            frontier = neighbours(&self.red.rows[..], frontier) & !near;
            near |= frontier;
        }
        for v in bits(all & !near) {
            bits(self.red.rows[v] & !near).for_each(|u| self.red.toggle((u, v)));
        }
    }
}
