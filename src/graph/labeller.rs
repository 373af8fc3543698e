//! Canonical labels and automorphisms of graphs with coloured edges.
//!
//! Positions of our games are full of twins, so each class of twins is first merged into one
//! vertex. `tree` then labels the smaller graph, unless counting neighbours already tells all
//! its vertices apart.

use super::partition::{Partition, mix};
use super::relabel::{IDENTITY, Permutation};
use super::rows::{Rows, all_vertices, join_earlier, neighbours};
use super::tree::{Subject, Tree};
use super::twins::twins_of;
use crate::cells::{Mask, bits};
use crate::spec::MAX_VERTICES;

/// What [`Labeller::label`] found.
pub(crate) struct Labelling {
    /// Takes isomorphic graphs to one graph, in which twins are consecutive.
    pub(crate) canonical: Permutation,
    /// The classes of twins as sets of the given vertices, in canonical order.
    pub(crate) twins: Vec<u64>,
    /// Automorphisms of the given graph that generate its group together with
    /// the swaps of twins. Each keeps the order within a class of twins.
    pub(crate) generators: Vec<Permutation>,
    /// The order of the group that `generators` alone generate.
    pub(crate) generated_order: f64,
}

impl Labelling {
    /// The number of automorphisms that only permute twins.
    pub(crate) fn twin_swaps(&self) -> f64 {
        let factors = self.twins.iter().flat_map(|class| 1..=class.count_ones());
        factors.map(f64::from).product()
    }

    /// The vertices to which automorphisms take `vertex`.
    pub(super) fn orbit(&self, vertex: usize) -> u64 {
        let (mut orbit, mut seen) = (1 << vertex, 0);
        while let Some(v) = bits(orbit & !seen).next() {
            seen |= 1 << v;
            let own = self.twins.iter().filter(|&class| class >> v & 1 == 1);
            orbit |= own.sum::<u64>();
            self.generators.iter().for_each(|to| orbit |= 1 << to[v]);
        }
        orbit
    }

    /// The edges of the layers that were labelled, in the canonical labels.
    #[inline(always)]
    pub(crate) fn relabelled<const W: usize, const L: usize>(
        &self,
        layers: [&Rows; L],
    ) -> [Mask<W>; L] {
        let (mut places, mut edges) = (Rows::EMPTY, [Mask::EMPTY; L]);
        let (mut start, mut leaders) = (0, 0);
        for &class in &self.twins {
            let (leader, size) = (class.trailing_zeros() as usize, class.count_ones() as usize);
            places[leader % MAX_VERTICES] = all_vertices(size) << start;
            leaders |= 1 << leader;
            for (edges, rows) in edges.iter_mut().zip(layers) {
                let row = rows[leader % MAX_VERTICES];
                let own = u64::from(row & class != 0) << leader;
                let joined = neighbours(&places[..], row & leaders | own);
                if joined != 0 {
                    (start..start + size).for_each(|v| join_earlier(edges, v, joined));
                }
            }
            start += size;
        }
        edges
    }
}

/// Labels one graph after another, reusing its buffers.
#[derive(Default)]
pub(crate) struct Labeller {
    tree: Tree,
    /// The classes of twins, each as its least vertex, with an invariant.
    merged: Vec<(Invariant, u8)>,
    result: Labelling,
}

/// The number of twins, the layers that join them, and a hash of their surroundings.
type Invariant = (u8, u8, u64);

impl Default for Labelling {
    fn default() -> Self {
        Self {
            canonical: IDENTITY,
            twins: Vec::new(),
            generators: Vec::new(),
            generated_order: 1.0,
        }
    }
}

impl Labeller {
    /// Labels a graph given as one adjacency matrix per edge colour: bit `v` of
    /// `layers[c][u]` says that `uv` has colour `c`. There are one to eight
    /// layers, all of the same order.
    pub(crate) fn label(&mut self, layers: &[&[u64]]) -> &Labelling {
        self.label_by(layers, layers, 0)
    }

    /// The same, for a caller that is compiled for a faster processor.
    #[inline(always)]
    pub(crate) fn label_inline<const L: usize>(&mut self, layers: [&[u64]; L]) -> &Labelling {
        self.label_by(&layers, &layers, 0)
    }

    /// Labels two layers, of which the first mostly decides the second. Each vertex of `followers`
    /// is known to be a twin of the one before it. The labels are not those of `label`.
    #[inline(always)]
    pub(crate) fn label_pair(&mut self, layers: [&[u64]; 2], followers: u64) -> &Labelling {
        self.label_by(&layers, &layers[..1], followers)
    }

    /// The invariants look past the degrees only in the layers of `guides`.
    #[inline(always)]
    fn label_by(&mut self, layers: &[&[u64]], guides: &[&[u64]], followers: u64) -> &Labelling {
        let order = layers[0].len();
        debug_assert!(order <= MAX_VERTICES && layers.len() <= 8);
        let mut class_of = [0; MAX_VERTICES];
        let mut leaders = 0;
        let mut unseen = all_vertices(order) & !followers;
        while let Some(u) = bits(unseen).next() {
            let twins = twins_of(u, unseen & !(1 << u), layers);
            // A carry clears the run of followers after each of them.
            class_of[u] = twins | followers & !followers.wrapping_add(twins << 1 & followers);
            leaders |= 1 << u;
            unseen &= !class_of[u];
        }

        self.result.generators.clear();
        self.result.generated_order = 1.0;
        if !self.sort_by_invariant(layers, guides, leaders, &class_of) {
            self.break_ties(layers, leaders, &class_of);
        }

        self.result.twins.clear();
        let mut next = 0;
        for &(_, leader) in &self.merged {
            self.result.twins.push(class_of[leader as usize]);
            for v in bits(class_of[leader as usize]) {
                self.result.canonical[v] = next;
                next += 1;
            }
        }
        &self.result
    }

    /// Fills `merged` in order of invariant, and says whether all of them differ.
    #[inline(always)]
    fn sort_by_invariant(
        &mut self,
        layers: &[&[u64]],
        guides: &[&[u64]],
        leaders: u64,
        class_of: &[u64],
    ) -> bool {
        let mut hash = [0; MAX_VERTICES];
        self.merged.clear();
        for u in bits(leaders) {
            let (mut joined, mut degrees) = (0, 0);
            for rows in layers {
                joined = joined << 1 | u8::from(rows[u] & class_of[u] != 0);
                degrees = degrees << 7 | u64::from(rows[u].count_ones());
            }
            let size = class_of[u].count_ones() as u8;
            hash[u] = mix(degrees << 7 | u64::from(size));
            self.merged.push(((size, joined, 0), u as u8));
        }
        for _ in 0..2 {
            for ((_, _, refined), u) in &mut self.merged {
                *refined = guides.iter().fold(hash[*u as usize], |sofar, rows| {
                    let neighbours = bits(rows[*u as usize] & leaders & !(1 << *u));
                    mix(neighbours.fold(sofar.rotate_left(7), |sum, v| sum.wrapping_add(hash[v])))
                });
            }
            for &((_, _, refined), u) in &self.merged {
                hash[u as usize] = refined;
            }
        }
        self.merged.sort_unstable();
        self.merged.windows(2).all(|pair| pair[0].0 != pair[1].0)
    }

    /// Puts `merged` in canonical order, and lifts its automorphisms to the whole graph.
    #[inline(never)]
    fn break_ties(&mut self, layers: &[&[u64]], vertices: u64, class_of: &[u64]) {
        let alike = self.merged.chunk_by(|a, b| a.0 == b.0);
        let parts = alike.map(|run| run.iter().map(|&(_, u)| 1 << u).sum());
        self.tree
            .run(Subject { layers, vertices }, Partition::new(parts));
        for generator in &self.tree.generators {
            let mut lifted = IDENTITY;
            for u in bits(vertices) {
                let image = usize::from(generator.images[u]);
                for (from, to) in bits(class_of[u]).zip(bits(class_of[image])) {
                    lifted[from] = to as u8;
                }
            }
            self.result.generators.push(lifted);
        }
        self.result.generated_order = self.tree.group_order;
        for (slot, &u) in self.merged.iter_mut().zip(self.tree.canonical_order()) {
            slot.1 = u;
        }
    }
}
