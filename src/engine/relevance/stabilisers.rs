//! The subgroups of a permutation group that fix some cells, each made when it is first needed.
//!
//! A group is held as a sample of random elements, as in the random Schreier-Sims method. A random
//! product of those, followed by an element that puts a cell back, is a random element of that cell's
//! stabiliser. An unlucky sample splits an orbit, which loses some symmetry and nothing else.

use itertools::Itertools;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use crate::cells::Mask;
use crate::game::{CellPermutation, orbit};
use crate::graph::mix;
use crate::spec::Cell;

/// Each element about halves the chance that an orbit is split.
const SAMPLE: usize = 20;
/// The products to form for each element that is mixed.
const MIXING: usize = 16;

pub(super) struct Group<const W: usize> {
    sample: Vec<CellPermutation>,
    /// For each cell, a hash of its orbit.
    pub(super) hashes: Vec<u64>,
    /// Those of several cells, in the order of their first cells.
    pub(super) orbits: Vec<Orbit<W>>,
}

pub(super) struct Orbit<const W: usize> {
    pub(super) cells: Mask<W>,
    /// The number of the group that fixes the first cell, once it is made.
    stabiliser: Option<usize>,
    /// By then, for each cell of the orbit, an element that takes it to the first.
    pub(super) transversal: Vec<CellPermutation>,
}

/// Group 0 is the whole.
pub(super) struct Stabilisers<const W: usize> {
    cells: usize,
    pub(super) groups: Vec<Group<W>>,
    /// The cells that a stabiliser moves tell which one it is.
    by_moved: FxHashMap<Mask<W>, usize>,
    /// Seeded, so that every run is the same.
    rng: SmallRng,
    pub(super) bytes: usize,
    /// The cells that were mapped to make the subgroups, roughly.
    pub(super) steps: usize,
}

impl<const W: usize> Stabilisers<W> {
    /// There is at least one generator.
    pub(super) fn new(generators: &[CellPermutation]) -> Self {
        let mut rng = SmallRng::seed_from_u64(0);
        let sample = random_elements(generators, &mut rng);
        let mut all = Self {
            cells: generators[0].len(),
            groups: Vec::new(),
            by_moved: FxHashMap::default(),
            rng,
            bytes: 0,
            steps: 0,
        };
        all.group(sample);
        all
    }

    /// The number of the group that `sample` stands for.
    fn group(&mut self, mut sample: Vec<CellPermutation>) -> usize {
        sample.retain(|to| !to.is_sorted());
        let is_moved = |&cell: &usize| sample.iter().any(|to| to[cell].index() != cell);
        let moved: Mask<W> = (0..self.cells).filter(is_moved).collect();
        if let Some(&known) = self.by_moved.get(&moved) {
            return known;
        }
        let mut hashes = (1..=self.cells as u64).map(mix).collect_vec();
        let (mut orbits, mut left) = (Vec::new(), moved);
        while let Some(first) = left.first() {
            let cells: Mask<W> = orbit(first, &sample).resized();
            cells.iter().for_each(|cell| hashes[cell] = hashes[first]);
            left -= cells;
            orbits.push(Orbit {
                cells,
                stabiliser: None,
                transversal: Vec::new(),
            });
        }
        self.bytes += self.cells * (sample.len() * size_of::<Cell>() + size_of::<u64>())
            + orbits.len() * size_of::<Orbit<W>>();
        self.by_moved.insert(moved, self.groups.len());
        self.groups.push(Group {
            sample,
            hashes,
            orbits,
        });
        self.groups.len() - 1
    }

    /// The number of the subgroup of `group` that fixes the first cell of one of its orbits.
    #[inline(always)]
    pub(super) fn stabiliser(&mut self, group: usize, orbit: usize) -> usize {
        match self.groups[group].orbits[orbit].stabiliser {
            Some(known) => known,
            None => self.make_stabiliser(group, orbit),
        }
    }

    #[cold]
    fn make_stabiliser(&mut self, group: usize, orbit: usize) -> usize {
        let Group { sample, orbits, .. } = &self.groups[group];
        let cells = orbits[orbit].cells;
        let first = cells.first().unwrap_or_default();
        let transversal = transversal(first, sample);
        // The transversal is made of the sample, so it would just undo the sample's own elements.
        let fixing = |_| {
            let factors = sample.iter().filter(|_| self.rng.random());
            let to = factors.fold(transversal[first].clone(), |all, to| product(&all, to));
            product(&to, &transversal[to[first].index()])
        };
        let fixing = (0..SAMPLE).map(fixing).collect();
        self.steps += self.cells * (SAMPLE * sample.len() + cells.len());
        let stabiliser = self.group(fixing);
        self.bytes += self.cells * (cells.len() * size_of::<Cell>() + size_of::<CellPermutation>());
        let orbit = &mut self.groups[group].orbits[orbit];
        (orbit.stabiliser, orbit.transversal) = (Some(stabiliser), transversal);
        stabiliser
    }

    /// Whether `group` has at most `most` elements.
    #[inline(always)]
    pub(super) fn is_small(&mut self, mut group: usize, mut most: usize) -> bool {
        while let Some(orbit) = self.groups[group].orbits.first() {
            most /= orbit.cells.len();
            if most == 0 {
                return false;
            }
            group = self.stabiliser(group, 0);
        }
        true
    }
}

/// One permutation, and then the other.
fn product(one: &[Cell], other: &[Cell]) -> CellPermutation {
    one.iter().map(|cell| other[cell.index()]).collect()
}

/// For each cell in the orbit of `first`, a product of `elements` that takes it there. The others get
/// an empty list.
fn transversal(first: usize, elements: &[CellPermutation]) -> Vec<CellPermutation> {
    let cells = elements[0].len();
    let mut back = vec![CellPermutation::default(); cells];
    back[first] = (0..cells).map(Cell::new).collect();
    let mut waiting = vec![first];
    while let Some(cell) = waiting.pop() {
        for to in elements {
            let next = to[cell].index();
            if back[next].is_empty() {
                let mut element = back[cell].clone();
                for (image, &home) in to.iter().zip(&back[cell]) {
                    element[image.index()] = home;
                }
                back[next] = element;
                waiting.push(next);
            }
        }
    }
    back
}

/// By product replacement.
fn random_elements(generators: &[CellPermutation], rng: &mut SmallRng) -> Vec<CellPermutation> {
    let size = generators.len() + SAMPLE;
    let mut pool = generators.iter().cycle().take(size).cloned().collect_vec();
    for one in (0..size).cycle().take(MIXING * size) {
        let other = (one + rng.random_range(1..size)) % size;
        pool[one] = product(&pool[one], &pool[other]);
    }
    pool.truncate(SAMPLE);
    pool
}
