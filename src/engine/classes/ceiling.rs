//! Ceilings: the most that Red could gain in a class if Blue never moved.
//!
//! On a sparse board most of Red's moves only waste vertices, and a game search would visit every
//! way to go on wasting them. Alone, he may make his claims in any order. So it is enough to ask
//! whether he adds one more cell to his largest component, or leaves it for good, in which case
//! it is finished and drops out of the class. Only one component then grows at a time.
//!
//! What is left can yield no more than a fresh complete graph on as many vertices. That is tried
//! first, since it is one class whatever the smaller components are.

use smallvec::SmallVec;

use super::class::Class;
use super::lemma::{Lemma, Refutation};
use super::node::Node;
use super::refiner::Refiner;
use super::shared::SharedLemma;
use crate::cells::{Mask, bits};
use crate::engine::cegar::arena::Arena;
use crate::engine::order::Rank;
use crate::engine::parallel::marks::Mark;
use crate::engine::parallel::team::Searched;
use crate::graph::{join_earlier, reach, rows_of, vertices_of};

/// How long a search for a ceiling may go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Persistence {
    WhileCheap,
    ToTheEnd,
}

/// The ways in which Red, alone, can go on.
pub(super) struct Fork<const W: usize> {
    /// He claims one of these, or a twin of one. The most rewarding comes first.
    pub(super) moves: SmallVec<[Rank; 32]>,
    /// Or he claims none of them, unless they are all that there is.
    pub(super) rest: Option<Arena<W>>,
}

impl<const W: usize> Fork<W> {
    pub(super) fn of(class: &Class<W>) -> Self {
        let Arena { red, live, .. } = class.arena;
        let rows = rows_of(red);
        let (mut unseen, mut largest) = (vertices_of(red) & vertices_of(live), 0u64);
        while let Some(v) = bits(unseen).next() {
            let component = reach(&rows[..], 1 << v, u64::MAX);
            unseen &= !component;
            if component.count_ones() > largest.count_ones() {
                largest = component;
            }
        }
        // Twins with red edges share a component, so swapping twins keeps these cells.
        let (mut cells, all) = (Mask::EMPTY, class.group.vertices());
        for v in bits(all) {
            let others = if largest >> v & 1 == 1 { all } else { largest };
            join_earlier(&mut cells, v, others);
        }
        let cells = if largest == 0 { live } else { cells & live };
        let leading = class.group.distinct_moves(cells, Mask::EMPTY).iter();
        let merit = |cell| class.move_at(cell).gain as f32 + class.move_at(cell).share;
        let mut moves: SmallVec<_> = leading.map(|cell| Rank::new(merit(cell), cell)).collect();
        moves.sort_unstable();
        let rest = (cells != live).then_some(Arena {
            live: live - cells,
            ..class.arena
        });
        Self { moves, rest }
    }
}

/// An arena in which Red can do all that he can in `arena`, and perhaps more: the components that
/// are still in play are taken back, and all edges between their vertices are live.
pub(super) fn afresh<const W: usize>(arena: &Arena<W>) -> Option<Arena<W>> {
    let vertices = reach(&rows_of(arena.red)[..], vertices_of(arena.live), u64::MAX);
    let mut live = Mask::EMPTY;
    bits(vertices).for_each(|v| join_earlier(&mut live, v, vertices));
    let red = arena.red - live;
    (red != arena.red && arena.rounds.is_none()).then_some(Arena {
        red,
        live,
        rounds: None,
    })
}

fn ceiling_mark<const W: usize>(class: &Class<W>) -> Mark {
    Mark::of(class.mark)
}

impl<const W: usize> Refiner<'_, W> {
    /// Learns a refutation with an empty core, if Red misses the need even alone.
    #[inline(always)]
    pub(super) fn refuted_alone(&mut self, node: Node<W>) -> Searched<Option<Refutation<W>>> {
        // With nothing forbidden Red gets every target, and the potential is the better bound.
        if !self.tuning.ceilings || self.setting.order == 0 || self.setting.forbidden.is_empty() {
            return Ok(None);
        }
        let work = self.thread.work();
        let most = self.ceiling(node.class, node.need, Persistence::WhileCheap)?;
        let refutation = most.map(Refutation::unconditional);
        if let Some(lemma) = refutation.map(Lemma::Refutation) {
            self.learn(node.class, lemma, self.thread.work() - work);
        }
        Ok(refutation)
    }

    /// A ceiling below `need`, unless there is none or the search gives up.
    #[inline(always)]
    pub(super) fn ceiling(
        &mut self,
        class: &Class<W>,
        need: u32,
        persistence: Persistence,
    ) -> Searched<Option<u32>> {
        match (class.solo.least(), class.solo.most()) {
            (_, most) if most < need => Ok(Some(most)),
            (least, _) if least >= need => Ok(None),
            _ => {
                let work = self.thread.work();
                self.handle.open(|| ceiling_mark(class));
                let most = self.find_ceiling(class, need, persistence)?;
                let work = self.handle.credit(self.thread.work() - work);
                self.handle.share(work, || SharedLemma::of_solo(class));
                self.handle.close();
                Ok(most)
            }
        }
    }

    #[inline(never)]
    fn find_ceiling(
        &mut self,
        class: &Class<W>,
        need: u32,
        persistence: Persistence,
    ) -> Searched<Option<u32>> {
        let allowed = u64::from(self.tuning.ceiling_steps)
            + u64::from(self.tuning.ceiling_steps_per_position) * self.thread.positions;
        if persistence == Persistence::WhileCheap && self.thread.solo_steps >= allowed {
            return Ok(None);
        }
        self.thread.solo_steps += 1;
        self.poll_seldom()?;
        let Fork { mut moves, rest } = Fork::of(class);
        let (first_pass, mut tried, mut most) = (moves.len(), 0, 0);
        while let Some(&rank) = moves.get(tried) {
            let gain = class.move_at(rank.item()).gain;
            let next = self.step(class, rank.item())?.class;
            tried += 1;
            if tried <= first_pass && self.handle.is_taken(|| ceiling_mark(next)) {
                moves.push(rank);
                continue;
            }
            let Some(after) = self.ceiling(next, need.saturating_sub(gain), persistence)? else {
                class.solo.raise(gain + next.solo.least());
                return Ok(None);
            };
            most = most.max(gain + after);
        }
        if let Some(rest) = rest {
            // `rest` has fewer vertices in play than the class, so this never comes back to it.
            let mut after = None;
            if let Some(fresh) = afresh(&rest).filter(|_| self.tuning.afresh) {
                let next = self.enter(fresh)?.class;
                after = self.ceiling(next, need, Persistence::WhileCheap)?;
            }
            if after.is_none() {
                let next = self.enter(rest)?.class;
                after = self.ceiling(next, need, persistence)?;
                class.solo.raise(next.solo.least());
            }
            let Some(after) = after else {
                return Ok(None);
            };
            most = most.max(after);
        }
        class.solo.lower(most);
        Ok(Some(most))
    }
}
