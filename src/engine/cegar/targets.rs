//! The targets, and which of them are alive in an arena.

use super::arena::Arena;
use crate::budget::PollCounter;
use crate::cells::Mask;
use crate::engine::forbidden::Forbidden;
use crate::error::Halt;
use crate::graph::{MAX_VERTICES, Motif, Placement, vertices_of};
use crate::spec::Pattern;

/// Each graph is searched for by itself. Past this many, one list of all their copies is faster.
const MOST_TRACED: usize = 64;

pub(crate) enum Targets<const W: usize> {
    Listed(TargetList<W>),
    /// The copies of some graphs, no two of them isomorphic, which are searched for in each arena.
    Traced(Vec<Vec<Placement>>),
}

impl<const W: usize> Targets<W> {
    /// The targets as graphs to trace, if they are such and K_n holds few enough to count in 31 bits.
    pub(crate) fn traced(count: &[Pattern], n: usize) -> Option<Self> {
        let motifs = count.iter().filter_map(|graph| Motif::on_board(graph, n));
        let motifs: Vec<_> = motifs.take(MOST_TRACED + 1).collect();
        let is_graph = |pattern: &Pattern| matches!(pattern, Pattern::Graph(_));
        if motifs.len() > MOST_TRACED || !count.iter().all(is_graph) {
            return None;
        }
        let patterns = Vec::from_iter(Motif::distinct(motifs).iter().map(Motif::placements));
        let copies: f64 = patterns.iter().map(|pattern| copies(pattern, n)).sum();
        (copies < f64::from(i32::MAX)).then_some(Self::Traced(patterns))
    }
}

/// The ways to place a pattern in K_n, over the sizes of the subtrees of the order that it asks for.
fn copies(placements: &[Placement], n: usize) -> f64 {
    let (mut subtrees, mut copies) = ([1; MAX_VERTICES], 1.0);
    for (at, placement) in placements.iter().enumerate().rev() {
        copies *= (n - at) as f64 / f64::from(subtrees[at]);
        if let Some(parent) = placement.above {
            subtrees[usize::from(parent)] += subtrees[at];
        }
    }
    copies
}

/// Every target, grouped by the vertices that it uses.
pub(crate) struct TargetList<const W: usize> {
    sets: Vec<Mask<W>>,
    /// Each set of vertices, with where its targets end in `sets`.
    groups: Vec<(u64, usize)>,
}

impl<const W: usize> TargetList<W> {
    pub(crate) fn new(mut sets: Vec<Mask<W>>, on_graph: bool) -> Self {
        let vertices = |set: &Mask<W>| if on_graph { vertices_of(*set) } else { 0 };
        sets.sort_by_cached_key(vertices);
        let mut groups: Vec<(u64, usize)> = Vec::new();
        for (i, used) in sets.iter().map(vertices).enumerate() {
            groups.pop_if(|last| last.0 == used);
            groups.push((used, i + 1));
        }
        Self { sets, groups }
    }

    /// Calls `found` with each target that Red can still finish, and with what
    /// `admit` said of its vertices; it skips those of which `admit` says nothing.
    #[inline]
    pub(crate) fn alive<T: Copy>(
        &self,
        arena: &Arena<W>,
        forbidden: &Forbidden,
        poll: &mut PollCounter,
        admit: impl Fn(u64) -> Option<T>,
        mut found: impl FnMut(Mask<W>, T),
    ) -> Result<(), Halt> {
        let mut held = forbidden.holding(arena.red);
        let (within, rounds) = (arena.red | arena.live, arena.most_claims());
        let mut start = 0;
        for &(vertices, end) in &self.groups {
            let group = std::mem::replace(&mut start, end)..end;
            let Some(note) = admit(vertices) else {
                continue;
            };
            for &target in self.sets[group]
                .iter()
                .filter(|target| target.is_subset(&within))
            {
                poll.step()?;
                let missing = target - arena.red;
                let size = missing.len();
                if (1..=rounds).contains(&size)
                    && (size == 1
                        || forbidden.is_empty()
                        || forbidden.allows_all(&mut held, missing, poll)?)
                {
                    found(target, note);
                }
            }
        }
        Ok(())
    }
}
