//! Whether a pattern has a copy through a given edge. The main engine asks this more often than
//! anything else, so paths and stars have searches of their own.

use super::anchored::Anchored;
use super::motif::Motif;
use super::rows::Rows;
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::error::Halt;

/// A pattern, as its search wants it.
pub(crate) enum Shape {
    Path { edges: usize },
    Star { edges: u32 },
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
}

struct Walk<'a> {
    rows: &'a Rows,
    inner: u64,
    poll: &'a mut PollCounter,
}

impl Walk<'_> {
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
