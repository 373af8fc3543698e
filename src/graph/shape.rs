//! Whether a pattern has a copy through a given edge. The main engine asks this more often than
//! anything else, so paths, stars, matchings and cycles have searches of their own.

use super::anchored::Anchored;
use super::motif::Motif;
use super::rows::{Rows, edge, join_earlier, neighbours, reach};
use crate::budget::PollCounter;
use crate::cells::{Mask, bits};
use crate::error::Halt;

/// Longer cycles are too many to list the paths that they close.
const LONGEST_TRACED_CYCLE: usize = 6;

/// A pattern, as its search wants it.
pub(crate) enum Shape {
    Path { edges: usize },
    Star { edges: u32 },
    Matching { edges: usize },
    Cycle { edges: usize },
    AnyCycle,
    OddCycle,
    Other(Vec<Anchored>),
}

impl Shape {
    pub(crate) fn of(motif: &Motif) -> Self {
        let (edges, degree) = (motif.order() - 1, motif.degrees().max().unwrap_or(0));
        match motif.is_tree() {
            true if degree <= 2 => Self::Path { edges },
            true if degree == edges => Self::Star {
                edges: edges as u32,
            },
            false if degree == 1 => Self::Matching {
                edges: motif.order() / 2,
            },
            false if motif.is_cycle() && motif.order() <= LONGEST_TRACED_CYCLE => Self::Cycle {
                edges: motif.order(),
            },
            _ => Self::Other(motif.anchorings()),
        }
    }

    /// Whether some copy has the edge `(u, v)`, which need not be in `rows`, and its other vertices
    /// among `others`. Only `inner` vertices have two neighbours or more.
    #[inline(always)]
    pub(crate) fn has_copy(
        &self,
        rows: &Rows,
        inner: u64,
        (u, v): (usize, usize),
        others: u64,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        match self {
            Self::Path { edges } => Walk { rows, inner, poll }.both(u, v, others, edges - 1),
            Self::Star { edges } => {
                let degree = |w: usize| (rows[w] & others).count_ones() + 1;
                Ok(degree(u).max(degree(v)) >= *edges)
            }
            Self::Matching { edges } => Walk { rows, inner, poll }.matching(others, edges - 1),
            Self::Cycle { edges } => Ok(joins(rows, u, rows[v], others & inner, edges - 2)),
            Self::AnyCycle => Ok(reach(&rows[..], rows[u] & others, others) & rows[v] != 0),
            Self::OddCycle => Ok(is_in_odd_cycle(rows, (u, v), others)),
            Self::Other(searches) => {
                for search in searches {
                    if search.has_copy(rows, inner, (u, v), others, poll)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// Whether [`bar`](Self::bar) works.
    pub(crate) fn can_bar(&self) -> bool {
        !matches!(
            self,
            Self::Path { .. } | Self::Matching { .. } | Self::Other(_)
        )
    }

    /// Adds to `barred` the edges that would complete a copy through `(u, v)`. That is an edge of
    /// `rows`, which holds no copy. It may add other edges that are held or would complete one.
    #[inline(always)]
    pub(crate) fn bar<const W: usize>(
        &self,
        rows: &Rows,
        (u, v): (usize, usize),
        others: u64,
        barred: &mut Mask<W>,
    ) {
        let mut join_all = |set: u64| bits(set).for_each(|w| join_earlier(barred, w, set));
        match *self {
            Self::AnyCycle => join_all(reach(&rows[..], 1 << u, u64::MAX)),
            Self::OddCycle => (sides(rows, 1 << u, u64::MAX).into_iter()).for_each(join_all),
            Self::Star { edges } => {
                for w in [u, v] {
                    if rows[w].count_ones() + 1 >= edges {
                        join(barred, w, others);
                    }
                }
            }
            Self::Cycle { edges } => bar_ends(rows, (u, v), others, edges - 2, barred),
            Self::Path { .. } | Self::Matching { .. } | Self::Other(_) => unreachable!(),
        }
    }
}

/// Joins `v` to each of `others`.
#[inline(always)]
fn join<const W: usize>(edges: &mut Mask<W>, v: usize, others: u64) {
    join_earlier(edges, v, others);
    bits(others & !1 << v).for_each(|w| edges.insert(edge(v, w)));
}

/// The ends of the paths from `v` into `unused` that have this many edges, at least one.
#[inline(always)]
fn path_ends(rows: &Rows, v: usize, unused: u64, edges: usize) -> u64 {
    fn further(rows: &Rows, next: u64, unused: u64, edges: usize) -> u64 {
        bits(next).fold(0, |ends, w| {
            ends | path_ends(rows, w, unused & !(1 << w), edges)
        })
    }
    match edges {
        1 => rows[v] & unused,
        2 => neighbours(&rows[..], rows[v] & unused) & unused,
        _ => further(rows, rows[v] & unused, unused, edges - 1),
    }
}

/// Whether one of those paths ends in `goals`.
#[inline(always)]
fn joins(rows: &Rows, v: usize, goals: u64, unused: u64, edges: usize) -> bool {
    fn further(rows: &Rows, next: u64, goals: u64, unused: u64, edges: usize) -> bool {
        bits(next).any(|w| joins(rows, w, goals, unused & !(1 << w), edges))
    }
    match edges {
        1 | 2 => path_ends(rows, v, unused, edges) & goals != 0,
        _ => goals & unused != 0 && further(rows, rows[v] & unused, goals, unused, edges - 1),
    }
}

/// Joins the ends of each two disjoint paths, from `u` and `v` into `unused`, that have this many
/// edges together.
fn bar_ends<const W: usize>(
    rows: &Rows,
    (u, v): (usize, usize),
    unused: u64,
    edges: usize,
    barred: &mut Mask<W>,
) {
    join(barred, u, path_ends(rows, v, unused, edges));
    if edges == 1 {
        return join(barred, v, rows[u] & unused);
    }
    for w in bits(rows[u] & unused) {
        bar_ends(rows, (w, v), unused & !(1 << w), edges - 1, barred);
    }
}

/// Where the walks from `from` inside `open` end: those of even length, and those of odd length.
#[inline]
fn sides(rows: &Rows, from: u64, open: u64) -> [u64; 2] {
    let (mut sides, mut frontier, mut parity) = ([from, 0], from, 0);
    while frontier != 0 {
        parity ^= 1;
        frontier = neighbours(&rows[..], frontier) & open & !sides[parity];
        sides[parity] |= frontier;
    }
    sides
}

/// An edge is in an odd cycle exactly if its block is not bipartite. A legal graph is bipartite,
/// and there the block need not be found.
fn is_in_odd_cycle(rows: &Rows, (u, v): (usize, usize), others: u64) -> bool {
    let [even, odd] = sides(rows, rows[u] & others, others);
    if even & rows[v] == 0 || even & odd == 0 {
        return even & rows[v] != 0;
    }
    let (ends, reached) = (1 << u | 1 << v, even | odd);
    let block = bits(reached | ends).fold(reached, |block, cut| {
        let rest = (reached | ends) & !(1 << cut);
        block & (reach(&rows[..], ends & rest, rest) | 1 << cut)
    });
    let [even, odd] = sides(rows, rows[u] & block, block);
    even & (odd | rows[v]) != 0
}

struct Walk<'a> {
    rows: &'a Rows,
    inner: u64,
    poll: &'a mut PollCounter,
}

impl Walk<'_> {
    /// Whether `unused` holds this many disjoint edges. Any vertex with an edge is in some largest
    /// matching, so only one is tried, and a leaf if there is one.
    fn matching(&mut self, unused: u64, edges: usize) -> Result<bool, Halt> {
        self.poll.step()?;
        let touched = neighbours(&self.rows[..], unused) & unused;
        if edges <= 1 || (touched.count_ones() as usize) < 2 * edges {
            return Ok(edges == 0 || edges == 1 && touched != 0);
        }
        let leaves = touched & !self.inner;
        let v = if leaves != 0 { leaves } else { touched }.trailing_zeros() as usize;
        for w in bits(self.rows[v] & touched) {
            if self.matching(touched & !(1 << v | 1 << w), edges - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether disjoint paths from `u` and `v` into `unused` have this many edges together.
    #[inline(always)]
    fn both(&mut self, u: usize, v: usize, unused: u64, edges: usize) -> Result<bool, Halt> {
        let next = self.rows[u] & unused;
        // A leaf at `u` is of no use to the other path, so one such is as good as another.
        let rest = edges.saturating_sub((next & !self.inner != 0).into());
        if self.one(v, unused, rest)? {
            return Ok(true);
        }
        for w in bits(next & self.inner) {
            if self.both_further(w, v, unused & !(1 << w), edges - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn both_further(
        &mut self,
        u: usize,
        v: usize,
        unused: u64,
        edges: usize,
    ) -> Result<bool, Halt> {
        self.poll.step()?;
        self.both(u, v, unused, edges)
    }

    /// Whether a path from `v` into `unused` has this many edges.
    #[inline(always)]
    fn one(&mut self, v: usize, unused: u64, edges: usize) -> Result<bool, Halt> {
        let next = self.rows[v] & unused;
        if edges <= 1 {
            return Ok(edges == 0 || next != 0);
        }
        for w in bits(next & self.inner) {
            if self.rows[w] & unused != 0
                && (edges == 2 || self.one_further(w, unused & !(1 << w), edges - 1)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn one_further(&mut self, v: usize, unused: u64, edges: usize) -> Result<bool, Halt> {
        self.poll.step()?;
        self.one(v, unused, edges)
    }
}
