//! The search for copies of a pattern through a given edge.
//!
//! The embeddings that give one copy differ by the pattern's automorphisms. A search fixes which
//! orbit of directed edges lands on the given edge. It breaks the symmetry that remains as
//! Grochow and Kellis do for network motifs (RECOMB 2007): each vertex in turn must take the
//! least image in its orbit. So the searches of a pattern together meet each copy exactly once.

use std::ops::ControlFlow::{self, Continue};

use super::labeller::Labeller;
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
pub(crate) type Chosen = [u8; MAX_VERTICES];

impl Placement {
    /// Those of `unused` that it may take. The remainders spare bounds checks.
    #[inline(always)]
    pub(crate) fn candidates(&self, rows: &Rows, chosen: &Chosen, unused: u64) -> u64 {
        let image = |j: usize| usize::from(chosen[j % MAX_VERTICES]) % MAX_VERTICES;
        let in_order = (self.above).map_or(unused, |j| unused & !1 << image(j.into()));
        bits(self.adjacent).fold(in_order, |candidates, j| candidates & rows[image(j)])
    }

    /// The edges that the placements from `first` on have added.
    #[inline(always)]
    pub(crate) fn edges(
        all: &[Self],
        chosen: &Chosen,
        first: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        (all.iter().zip(chosen).skip(first)).flat_map(move |(placement, &vertex)| {
            bits(placement.adjacent).map(move |j| (chosen[j].into(), vertex.into()))
        })
    }

    /// As `candidates`, where only `inner` vertices have two neighbours or more.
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
        let (whole, mut searches) = (orbits(rows, &[]), Vec::new());
        let is_least = |vertex: usize, orbit: u64| orbit.trailing_zeros() as usize == vertex;
        for a in (0..rows.len()).filter(|&a| is_least(a, whole[a])) {
            let around = orbits(rows, &[a]);
            for b in bits(rows[a]).filter(|&b| is_least(b, around[b])) {
                searches.push(Self::new(rows, &visiting_order(rows, a, b), 2));
            }
        }
        searches
    }

    /// The placements of a search for all copies, which meets each exactly once.
    pub(super) fn nowhere(rows: &[u64]) -> Vec<Placement> {
        let all = all_vertices(rows.len());
        let degree = |&v: &usize| rows[v].count_ones();
        let busiest = |among: u64| bits(among).max_by_key(degree).unwrap_or(0);
        let order = visiting_order(rows, busiest(all), busiest(rows[busiest(all)]));
        Self::new(rows, &order, 0).0
    }

    /// It breaks the symmetry that is left once the first `given` vertices of `order` are fixed.
    fn new(rows: &[u64], order: &[usize], given: usize) -> Self {
        let (mut above, mut placements) = (vec![None; order.len()], Vec::new());
        let (mut later, mut alike) = (all_vertices(rows.len()), orbits(rows, &order[..given]));
        for (depth, &vertex) in order.iter().enumerate() {
            later &= !(1 << vertex);
            if alike[vertex] & later != 0 {
                bits(alike[vertex] & later).for_each(|other| above[other] = Some(depth as u8));
                alike = orbits(rows, &order[..=depth]);
            }
            let joined = (0..depth).filter(|&earlier| rows[vertex] >> order[earlier] & 1 == 1);
            placements.push(Placement {
                adjacent: joined.map(|earlier| 1 << earlier).sum(),
                above: above[vertex],
                degree: rows[vertex].count_ones() as u8,
                later_twins: twins_of(vertex, later, &[rows]).count_ones() as u8 - 1,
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
        let mut tried = None;
        for w in bits(candidates) {
            // The least embedding of all passes over no unused twin, so a run of them is tried once.
            let row = Some(rows[w % MAX_VERTICES]);
            if std::mem::replace(&mut tried, row) == row {
                continue;
            }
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

    /// The number of copies that [`each_copy`](Self::each_copy) would report. It never walks the
    /// last placement.
    pub fn count(
        &self,
        rows: &Rows,
        (u, v): (usize, usize),
        others: u64,
        poll: &mut PollCounter,
    ) -> Result<u64, Halt> {
        if self.0.len() == 2 || !(self.suits(0, rows, u) && self.suits(1, rows, v)) {
            return Ok((self.0.len() == 2).into());
        }
        let mut chosen = [0; MAX_VERTICES];
        (chosen[0], chosen[1]) = (u as u8, v as u8);
        self.extensions(rows, &mut chosen, 2, others, poll)
    }

    fn extensions(
        &self,
        rows: &Rows,
        chosen: &mut Chosen,
        at: usize,
        unused: u64,
        poll: &mut PollCounter,
    ) -> Result<u64, Halt> {
        poll.step()?;
        let (placement, mut count) = (&self.0[at], 0);
        let candidates = placement.candidates(rows, chosen, unused);
        let Some(next) = self.0.get(at + 1) else {
            return Ok(candidates.count_ones().into());
        };
        // The twins that follow take larger vertices from the same candidates.
        let room = (candidates.count_ones() as usize).saturating_sub(placement.later_twins.into());
        for w in bits(candidates).take(room) {
            chosen[at % MAX_VERTICES] = w as u8;
            let unused = unused & !(1 << w);
            count += match next.candidates(rows, chosen, unused) {
                0 => 0,
                last if at + 2 == self.0.len() => last.count_ones().into(),
                _ if !self.suits(at, rows, w) => 0,
                _ => self.extensions(rows, chosen, at + 1, unused, poll)?,
            };
        }
        Ok(count)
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
            return report.copy(Placement::edges(&self.0, chosen, 2));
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

/// The orbit of each vertex under the automorphisms that move none of `fixed`.
///
/// Two more layers pin those: each in turn is joined to all that are left, in alternate layers.
fn orbits(rows: &[u64], fixed: &[usize]) -> Vec<u64> {
    let (mut pins, mut left) = ([Rows::EMPTY; 2], all_vertices(rows.len()));
    for (place, &vertex) in fixed.iter().enumerate() {
        left &= !(1 << vertex);
        bits(left).for_each(|other| pins[place % 2].toggle((vertex, other)));
    }
    // The pins would not tell a lone vertex that is left from the last fixed one.
    if left.count_ones() <= 1 {
        return (0..rows.len()).map(|v| 1 << v).collect();
    }
    let (mut labeller, n) = (Labeller::default(), rows.len());
    let labelling = labeller.label(&[rows, &pins[0][..n], &pins[1][..n]]);
    (0..n).map(|v| labelling.orbit(v)).collect()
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
