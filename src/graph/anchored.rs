//! The search for copies of a pattern through a given edge.
//!
//! The embeddings that give one copy differ by the pattern's automorphisms. A search fixes which
//! orbit of directed edges lands on the given edge. It breaks the symmetry that remains as
//! Grochow and Kellis do for network motifs (RECOMB 2007): each vertex in turn must take the
//! least image in its orbit. So the searches of a pattern together meet each copy exactly once.

use std::ops::ControlFlow::{self, Continue};

use itertools::Itertools;

use super::colouring::Tinted;
use super::rows::{Rows, all_vertices};
use super::twins::twins_of;
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::error::Halt;
use crate::spec::MAX_VERTICES;

/// What a search asks of the image of one vertex.
pub(crate) struct Placement {
    /// The earlier placements whose images it must be joined to.
    pub(crate) adjacent: u64,
    /// An earlier placement whose image it must exceed.
    pub(crate) above: Option<u8>,
    pub(crate) degree: u8,
    pub(crate) later_twins: u8,
}

/// The vertex of the board that each placement has chosen.
type Chosen = [u8; MAX_VERTICES];

impl Placement {
    /// Those of `unused` that it may take. The remainders spare bounds checks.
    #[inline(always)]
    pub(crate) fn candidates(&self, rows: &Rows, chosen: &Chosen, unused: u64) -> u64 {
        let image = |j: usize| usize::from(chosen[j % MAX_VERTICES]) % MAX_VERTICES;
        let in_order = (self.above).map_or(unused, |j| unused & !1 << image(j.into()));
        bits(self.adjacent).fold(in_order, |candidates, j| candidates & rows[image(j)])
    }

    /// The same, where only `inner` vertices have two neighbours or more.
    #[inline(always)]
    fn candidates_among(&self, rows: &Rows, inner: u64, chosen: &Chosen, unused: u64) -> u64 {
        let able = if self.degree > 1 { inner } else { u64::MAX };
        self.candidates(rows, chosen, unused & able)
    }
}

/// A pattern in the order in which a search places its vertices. The first two are the edge.
pub(crate) struct Anchored(Vec<Placement>);

/// What [`Anchored::each_copy`] reports to. Either call can end the search.
pub(crate) trait EachCopy {
    /// A step of the search, whether or not it leads to a copy.
    fn step(&mut self) -> ControlFlow<()>;

    /// A copy, as its edges other than the given one.
    fn copy(&mut self, edges: impl Iterator<Item = (usize, usize)>) -> ControlFlow<()>;
}

impl Anchored {
    pub(super) fn all_of(rows: &[u64]) -> Vec<Self> {
        let all = all_vertices(rows.len());
        let twins = (0..rows.len()).map(|u| twins_of(u, all, &[rows]));
        let (twins, plain) = (twins.collect_vec(), Tinted::new(rows));
        let is_least = |vertex: usize, set: u64| set.trailing_zeros() as usize == vertex;
        let (mut searches, mut orbits) = (Vec::new(), Vec::<Tinted>::new());
        for a in (0..rows.len()).filter(|&a| is_least(a, twins[a])) {
            let fixed = plain.single_out(a);
            for b in bits(rows[a]).filter(|&b| is_least(b, twins[b] & !(1 << a))) {
                let tinted = fixed.single_out(b);
                if !orbits.iter().any(|other| other.is_isomorphic_to(&tinted)) {
                    let order = visiting_order(rows, a, b);
                    searches.push(Self::new(rows, &twins, &order, tinted.clone()));
                    orbits.push(tinted);
                }
            }
        }
        searches
    }

    /// The placements of a search for all copies, which meets each exactly once.
    pub(super) fn nowhere(rows: &[u64]) -> Vec<Placement> {
        let all = all_vertices(rows.len());
        let twins = (0..rows.len()).map(|u| twins_of(u, all, &[rows]));
        let busiest = |among: u64| {
            bits(among)
                .max_by_key(|&v| rows[v].count_ones())
                .unwrap_or(0)
        };
        let order = visiting_order(rows, busiest(all), busiest(rows[busiest(all)]));
        Self::new(rows, &twins.collect_vec(), &order, Tinted::new(rows)).0
    }

    /// It breaks the symmetry that `tinted` leaves.
    fn new(rows: &[u64], twins: &[u64], order: &[usize], mut tinted: Tinted) -> Self {
        let mut above = vec![None; order.len()];
        let mut placements = Vec::new();
        for (depth, &vertex) in order.iter().enumerate() {
            let is_twin = |other: usize| twins[vertex] >> other & 1 == 1;
            let later = order[depth + 1..].iter().copied();
            let is_alike = |&other: &usize| tinted.colours[other] == tinted.colours[vertex];
            let alike = later.clone().filter(is_alike).collect_vec();
            if !alike.is_empty() {
                let fixed = tinted.single_out(vertex);
                for other in alike {
                    if is_twin(other) || fixed.is_isomorphic_to(&tinted.single_out(other)) {
                        above[other] = Some(depth as u8);
                    }
                }
                tinted = fixed;
            }
            let joined = (0..depth).filter(|&earlier| rows[vertex] >> order[earlier] & 1 == 1);
            placements.push(Placement {
                adjacent: joined.map(|earlier| 1 << earlier).sum(),
                above: above[vertex],
                degree: rows[vertex].count_ones() as u8,
                later_twins: later.filter(|&other| is_twin(other)).count() as u8,
            });
        }
        Self(placements)
    }

    /// Whether some copy has its first edge at `(u, v)`, which need not be in `rows`, and its
    /// other vertices among `others`. Only `inner` vertices have two neighbours or more.
    /// It looks one placement ahead and never walks the last.
    #[inline]
    pub fn has_copy(
        &self,
        rows: &Rows,
        inner: u64,
        (u, v): (usize, usize),
        others: u64,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        let fits = |at: usize, w: usize| self.0[at].degree == 1 || rows[w] != 0;
        if !(fits(0, u) && fits(1, v)) {
            return Ok(false);
        }
        let mut chosen = [0; MAX_VERTICES];
        (chosen[0], chosen[1]) = (u as u8, v as u8);
        self.extends(rows, inner, &mut chosen, 2, others, poll)
    }

    fn extends(
        &self,
        rows: &Rows,
        inner: u64,
        chosen: &mut Chosen,
        at: usize,
        unused: u64,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        poll.step()?;
        let Some(placement) = self.0.get(at) else {
            return Ok(true);
        };
        let candidates = placement.candidates_among(rows, inner, chosen, unused);
        let Some(next) = self.0.get(at + 1) else {
            return Ok(candidates != 0);
        };
        if placement.later_twins > 1 && candidates.count_ones() <= placement.later_twins.into() {
            return Ok(false);
        }
        for w in bits(candidates) {
            chosen[at % MAX_VERTICES] = w as u8;
            let unused = unused & !(1 << w);
            if next.candidates_among(rows, inner, chosen, unused) != 0
                && (at + 2 == self.0.len()
                    || self.extends(rows, inner, chosen, at + 1, unused, poll)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reports each copy that has its first edge at `(u, v)`, which is in `rows`, and its other
    /// vertices among `others`.
    pub fn each_copy(
        &self,
        rows: &Rows,
        (u, v): (usize, usize),
        others: u64,
        report: &mut impl EachCopy,
    ) -> ControlFlow<()> {
        if !(self.suits(0, rows, u) && self.suits(1, rows, v)) {
            return Continue(());
        }
        let mut chosen = [0; MAX_VERTICES];
        (chosen[0], chosen[1]) = (u as u8, v as u8);
        self.embed(rows, &mut chosen, 2, others, report)
    }

    fn suits(&self, at: usize, rows: &Rows, vertex: usize) -> bool {
        rows[vertex].count_ones() >= self.0[at].degree.into()
    }

    fn embed(
        &self,
        rows: &Rows,
        chosen: &mut Chosen,
        at: usize,
        unused: u64,
        report: &mut impl EachCopy,
    ) -> ControlFlow<()> {
        let Some(placement) = self.0.get(at) else {
            let (chosen, placed) = (&*chosen, self.0.iter().zip(&*chosen).skip(2));
            return report.copy(placed.flat_map(|(placement, &vertex)| {
                bits(placement.adjacent).map(move |j| (vertex.into(), chosen[j].into()))
            }));
        };
        report.step()?;
        let mut candidates = placement.candidates(rows, chosen, unused);
        // The twins that follow take larger vertices from the same candidates.
        while candidates.count_ones() > placement.later_twins.into() {
            let vertex = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            if self.suits(at, rows, vertex) {
                chosen[at] = vertex as u8;
                self.embed(rows, chosen, at + 1, unused & !(1 << vertex), report)?;
            }
        }
        Continue(())
    }
}

/// After `a` and `b`, the most constrained vertex comes next.
fn visiting_order(rows: &[u64], a: usize, b: usize) -> Vec<usize> {
    let (mut order, mut placed) = (vec![a, b], 1u64 << a | 1 << b);
    while let Some(next) = bits(all_vertices(rows.len()) & !placed)
        .max_by_key(|&v| ((rows[v] & placed).count_ones(), rows[v].count_ones()))
    {
        order.push(next);
        placed |= 1 << next;
    }
    order
}
