//! Finding the copies of a pattern that are alive in an arena, without a list of all its copies.
//!
//! The pattern is laid along Red's and the live edges, vertex by vertex, and a partial copy is
//! dropped as soon as it makes a forbidden set. Of each class of twins only the first unused vertex
//! is tried, so a copy that is found stands for many.
//!
//! It stands for those that send each vertex to a twin of its image, and keep the order that the
//! placements ask for. Between classes that order takes care of itself, since twins are consecutive.
//! Within a class it is a forest, and the share of all orders that keep a forest is one over the
//! product of the sizes of its subtrees (Knuth's hook length formula).

use std::iter::successors;

use super::potential::Sets;
use super::tally::{Tallies, Tally};
use super::twins::Twins;
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::engine::cpu::accelerated;
use crate::engine::forbidden::{Forbidden, HeldGraph};
use crate::error::Halt;
use crate::graph::{Chosen, MAX_VERTICES, Placement, Rows, edge};

/// An arena, as the search sees it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) red: &'a Rows,
    /// Red's edges and the live ones, which are all legal.
    pub(super) open: &'a Rows,
    /// The vertices with such edges.
    pub(super) vertices: u64,
    pub(super) twins: Twins,
    /// The most cells that a target may lack.
    pub(super) rounds: usize,
    pub(super) forbidden: &'a Forbidden,
}

struct Tracer<'a, 'w> {
    ground: &'a Ground<'a>,
    placements: &'a [Placement],
    /// Red's graph with the partial copy.
    held: &'a mut HeldGraph,
    chosen: Chosen,
    /// For each placement, itself and those in its class that must lie above it.
    subtrees: [u8; MAX_VERTICES],
    tallies: &'a mut Tallies<'w>,
    /// The vertices of the copies whose images may have to be listed, end to end.
    wanted: Vec<u8>,
    poll: &'a mut PollCounter,
}

/// Adds the alive copies of a pattern to `tallies`. `held` is Red's graph, before and after.
pub(super) fn trace(
    ground: &Ground,
    placements: &[Placement],
    held: &mut HeldGraph,
    tallies: &mut Tallies,
    poll: &mut PollCounter,
) -> Result<(), Halt> {
    let mut tracer = Tracer {
        ground,
        placements,
        held,
        chosen: [0; MAX_VERTICES],
        subtrees: [1; MAX_VERTICES],
        tallies,
        wanted: Vec::new(),
        poll,
    };
    tracer.place(0, ground.vertices, 0, 1.0)?;
    let (wanted, mut chosen) = (tracer.wanted, tracer.chosen);
    if tallies.are_few() {
        for copy in wanted.chunks_exact(placements.len()) {
            let images = Images {
                ground,
                placements,
                copy,
            };
            images.list(&mut chosen, 0, ground.vertices, &mut tallies.sets, poll)?;
        }
    }
    Ok(())
}

impl Tracer<'_, '_> {
    /// The partial copy lacks `missing` cells and stands for `images`. That is below 2^31 once the
    /// copy is whole, so rounding makes it exact. Gives the sum of the copies that extend it.
    fn place(
        &mut self,
        at: usize,
        unused: u64,
        missing: usize,
        images: f64,
    ) -> Result<Tally, Halt> {
        accelerated!(self.extend::<false>(at, unused, missing, images))
    }

    /// Counts a whole copy, unless Red holds it already.
    #[inline(always)]
    fn count(&mut self, missing: usize, images: f64) -> Tally {
        if missing == 0 {
            return Tally::default();
        }
        let tally = self.tallies.add(missing, u64::from((images + 0.5) as u32));
        if self.tallies.wants(missing) {
            let copy = &self.chosen[..self.placements.len()];
            self.wanted.extend_from_slice(copy);
        }
        tally
    }

    /// The body of `place`. The loop for the last vertex is inlined into the one before it.
    #[inline(always)]
    fn extend<const IS_LAST: bool>(
        &mut self,
        at: usize,
        unused: u64,
        missing: usize,
        images: f64,
    ) -> Result<Tally, Halt> {
        self.poll.step()?;
        let (ground, placement, mut sum) = (self.ground, &self.placements[at], Tally::default());
        let candidates = placement.candidates(ground.open, &self.chosen, unused);
        if candidates.count_ones() <= placement.later_twins.into() {
            return Ok(sum);
        }
        let twins = ground.twins;
        let earlier: u64 = bits(placement.adjacent).map(|j| 1 << self.chosen[j]).sum();
        for v in bits(candidates & !(unused << 1 & twins.followers)) {
            let new = earlier & !ground.red[v];
            let lacking = missing + new.count_ones() as usize;
            if lacking > ground.rounds || !self.join(v, new, missing)? {
                continue;
            }
            self.chosen[at % MAX_VERTICES] = v as u8;
            // The unused twins are `v` and those that follow it.
            let ways = 1 + (twins.followers >> v >> 1).trailing_ones();
            let images = images * f64::from(ways) * self.grow_subtrees(at, 1);
            let tally = if IS_LAST {
                self.count(lacking, images)
            } else if at + 2 == self.placements.len() {
                self.extend::<true>(at + 1, unused & !(1 << v), lacking, images)?
            } else {
                self.place(at + 1, unused & !(1 << v), lacking, images)?
            };
            sum += tally;
            for u in bits(earlier) {
                self.tallies.by_cell[twins.leading_cell(edge(u, v))] += tally;
            }
            self.grow_subtrees(at, -1);
            bits(new).for_each(|u| self.held.toggle((u, v)));
        }
        Ok(sum)
    }

    /// Joins `v` to `others`, unless that makes a forbidden set. The copy lacked `missing` before.
    #[inline(always)]
    fn join(&mut self, v: usize, others: u64, missing: usize) -> Result<bool, Halt> {
        for (count, u) in bits(others).enumerate() {
            // A live edge by itself is legal.
            if missing + count > 0
                && (self.ground.forbidden).through_edge(self.held, (u, v), self.poll)?
            {
                bits(others & ((1 << u) - 1)).for_each(|u| self.held.toggle((u, v)));
                return Ok(false);
            }
            self.held.toggle((u, v));
        }
        Ok(true)
    }

    /// Changes the subtrees that hold the placement `at`. Gives their old sizes over their new.
    #[inline(always)]
    fn grow_subtrees(&mut self, at: usize, change: i8) -> f64 {
        let (mut factor, mut above) = (1.0, self.placements[at].above);
        let leader = |v: u8| self.ground.twins.leader(v.into());
        while let Some(j) = above.map(usize::from)
            && leader(self.chosen[j]) == leader(self.chosen[at])
        {
            let old = self.subtrees[j];
            self.subtrees[j] = old.wrapping_add_signed(change);
            factor *= f64::from(old) / f64::from(self.subtrees[j]);
            above = self.placements[j].above;
        }
        factor
    }
}

/// The copies that one stands for.
struct Images<'a> {
    ground: &'a Ground<'a>,
    placements: &'a [Placement],
    copy: &'a [u8],
}

impl Images<'_> {
    /// Pushes what each of them lacks.
    fn list(
        &self,
        chosen: &mut Chosen,
        at: usize,
        unused: u64,
        sets: &mut Sets,
        poll: &mut PollCounter,
    ) -> Result<(), Halt> {
        let Some(placement) = self.placements.get(at) else {
            let edges = Placement::edges(self.placements, chosen, 0);
            let missing = edges.filter(|&(u, v)| self.ground.red[u] >> v & 1 == 0);
            sets.push(missing.map(|(u, v)| edge(u, v)));
            return Ok(());
        };
        poll.step()?;
        let twins = self.ground.twins.of(self.copy[at].into());
        let candidates = placement.candidates(self.ground.open, chosen, unused) & twins;
        // Room is left for the later placements that must lie above this one in its class.
        let is_above = |later: &usize| {
            let mut chain =
                successors(Some(*later), |&j| self.placements[j].above.map(usize::from));
            twins >> self.copy[*later] & 1 != 0 && chain.any(|j| j == at)
        };
        let following = (at + 1..self.copy.len()).filter(is_above).count();
        for v in bits(candidates).take((candidates.count_ones() as usize).saturating_sub(following))
        {
            chosen[at] = v as u8;
            self.list(chosen, at + 1, unused & !(1 << v), sets, poll)?;
        }
        Ok(())
    }
}
