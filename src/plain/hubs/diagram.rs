//! A position around hubs, with a number for each vertex.

use itertools::Itertools;

use crate::certificate::{Batch, HubGraph, ones};
use crate::graph::{edge, ends};
use crate::plain::words;

/// A set of hubs, or of the edges between them, with a bit for each member.
pub(super) type Bits = u32;

/// The hubs that an outer vertex is joined to, and those to which its edge is free.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Spokes {
    pub(super) joined: Bits,
    pub(super) free: Bits,
}

#[derive(Clone)]
pub(super) struct Diagram {
    pub(super) hubs: usize,
    pub(super) red_pairs: Bits,
    pub(super) free_pairs: Bits,
    /// For each vertex of the board. Those of the hubs are empty.
    pub(super) spokes: Vec<Spokes>,
}

pub(super) fn members(set: Bits) -> impl Iterator<Item = usize> + Clone {
    ones(set.into())
}

impl Diagram {
    /// The groups follow the hubs, and the untouched vertices come last. In each the batches come
    /// first, so the vertices of a graph do not depend on the offer.
    pub(super) fn new(graph: &HubGraph, free_pairs: Bits, batches: &[Batch], n: usize) -> Self {
        let hubs = graph.hubs as usize;
        let mut spokes = vec![Spokes::default(); hubs];
        for &(joined, size) in graph.groups.iter().chain([&(0, n as u32)]) {
            let end = n.min(spokes.len() + size as usize);
            for &Batch { free, count, .. } in batches.iter().filter(|batch| batch.joined == joined)
            {
                spokes.extend(std::iter::repeat_n(Spokes { joined, free }, count as usize));
            }
            spokes.resize(end, Spokes { joined, free: 0 });
        }
        Self {
            hubs,
            red_pairs: graph.pairs,
            free_pairs,
            spokes,
        }
    }

    /// The outer vertices with exactly these spokes.
    pub(super) fn vertices(&self, spokes: Spokes) -> impl Iterator<Item = usize> {
        (self.hubs..self.spokes.len()).filter(move |&v| self.spokes[v] == spokes)
    }

    fn edges(&self, pairs: Bits, to_hubs: impl Fn(Spokes) -> Bits) -> String {
        let spokes = (self.spokes.iter().enumerate())
            .flat_map(|(v, &spokes)| members(to_hubs(spokes)).map(move |hub| (hub, v)));
        words::edges(members(pairs).map(ends).chain(spokes))
    }

    pub(super) fn red(&self) -> String {
        self.edges(self.red_pairs, |spokes| spokes.joined)
    }

    pub(super) fn zone(&self) -> String {
        self.edges(self.free_pairs, |spokes| spokes.free)
    }

    /// The vertices of each batch.
    pub(super) fn batches(&self) -> Vec<Vec<usize>> {
        let vertices = (0..self.spokes.len()).filter(|&v| self.spokes[v].free != 0);
        let vertices = vertices.collect_vec();
        let batches = vertices.chunk_by(|&u, &v| self.spokes[u] == self.spokes[v]);
        batches.map(Vec::from).collect()
    }

    /// The edge from `hub` to `v` is no longer free.
    pub(super) fn without(&self, (hub, v): (usize, usize)) -> Self {
        let mut after = self.clone();
        if v < self.hubs {
            after.free_pairs &= !(1 << edge(hub, v));
        } else {
            after.spokes[v].free &= !(1 << hub);
        }
        after
    }

    /// Red has claimed the edge from `hub` to `v`.
    pub(super) fn with_red(&self, (hub, v): (usize, usize)) -> Self {
        let mut after = self.without((hub, v));
        if v < self.hubs {
            after.red_pairs |= 1 << edge(hub, v);
        } else {
            after.spokes[v].joined |= 1 << hub;
        }
        after
    }

    pub(super) fn renamed(mut self, images: &[usize]) -> Self {
        let hubs = |set| members(set).map(|hub| 1 << images[hub]).sum::<Bits>();
        let pair = |(g, h): (usize, usize)| 1 << edge(images[g], images[h]);
        let pairs = |set| members(set).map(ends).map(pair).sum::<Bits>();
        (self.red_pairs, self.free_pairs) = (pairs(self.red_pairs), pairs(self.free_pairs));
        for spokes in &mut self.spokes {
            (spokes.joined, spokes.free) = (hubs(spokes.joined), hubs(spokes.free));
        }
        self
    }
}
