//! The canonical image of Red's cells under a permutation group.
//!
//! This is Linton's search for a smallest image, which goes down a chain of stabilisers. At each
//! level it takes the orbit where Red has fewest cells, moves each of those to the orbit's first cell,
//! and keeps the images that spread best over the stabiliser's orbits, by a hash.

use super::lemma::mapped;
use super::stabilisers::{Group, Stabilisers};
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::game::CellPermutation;
use crate::spec::Cell;

/// Elements of the group that all take Red's cells to one set. Isomorphic sets of his nearly always
/// get the same one, and isomorphic positions the same images of Blue's cells.
pub(super) struct Relabellings<const W: usize> {
    pub(super) red: Mask<W>,
    /// The image of Blue's cells under each. There is at least one.
    pub(super) blues: Vec<Mask<W>>,
    /// The elements, end to end.
    elements: Vec<Cell>,
    /// Otherwise there were too many, and Blue's cells chose among them.
    pub(super) are_all: bool,
}

impl<const W: usize> Relabellings<W> {
    #[inline(always)]
    pub(super) fn get(&self, place: usize) -> &[Cell] {
        let cells = self.elements.len() / self.blues.len();
        &self.elements[place * cells..][..cells]
    }
}

/// The position under one element. The least is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Image<const W: usize> {
    blue_hash: u64,
    red: Mask<W>,
    blue: Mask<W>,
    /// The place of the image that it was made from, by moving this cell.
    source: (usize, usize),
}

/// Which cells of an orbit are moved to its first.
#[derive(Clone, Copy)]
enum Moved {
    Reds,
    All,
    Blues,
}

pub(super) struct Canoniser<const W: usize> {
    stabilisers: Stabilisers<W>,
    cells: usize,
    /// The most images to keep.
    most: usize,
    /// Those of this level, and room for the next.
    images: [Vec<Image<W>>; 2],
    /// The elements that give them, end to end.
    elements: [Vec<Cell>; 2],
    are_all: bool,
    /// The cells that it has mapped.
    steps: usize,
}

impl<const W: usize> Canoniser<W> {
    /// There is at least one generator.
    pub(super) fn new(generators: &[CellPermutation], most: usize) -> Self {
        Self {
            stabilisers: Stabilisers::new(generators),
            cells: generators[0].len(),
            most: most.max(1),
            images: Default::default(),
            elements: Default::default(),
            are_all: true,
            steps: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.stabilisers.bytes
    }

    /// Whether the group has at most `most` elements.
    pub(super) fn is_small(&mut self, most: usize) -> bool {
        self.stabilisers.is_small(0, most)
    }

    /// The time that it has taken, in units of about a nanosecond.
    pub(super) fn effort(&self) -> usize {
        self.steps + self.stabilisers.steps
    }

    pub(super) fn relabellings(&mut self, red: Mask<W>, blue: Mask<W>) -> Relabellings<W> {
        accelerated!({
            self.images[0].clear();
            self.images[0].push(Image {
                red,
                blue,
                ..Image::default()
            });
            self.elements[0].clear();
            self.elements[0].extend((0..self.cells).map(Cell::new));
            self.are_all = true;
            let mut group = 0;
            while let Some((orbit, moved)) = self.next_orbit(group) {
                group = self.descend(group, orbit, moved);
            }
            // Only a collision of hashes leaves different images of Red's cells.
            let red = self.images[0][0].red;
            let images = self.images[0].iter().take_while(|image| image.red == red);
            let blues: Vec<_> = images.map(|image| image.blue).collect();
            Relabellings {
                red,
                elements: self.elements[0][..blues.len() * self.cells].to_vec(),
                blues,
                are_all: self.are_all,
            }
        })
    }

    /// Red's cells come first. Once `group` fixes them all, it is listed if it is small.
    #[inline(always)]
    fn next_orbit(&mut self, group: usize) -> Option<(usize, Moved)> {
        let (best, room) = (self.images[0][0], self.most / self.images[0].len());
        self.stabilisers.groups[group].orbits.first()?;
        if let Some(orbit) = rarest(&self.stabilisers.groups[group], best.red) {
            return Some((orbit, Moved::Reds));
        }
        if self.are_all && self.stabilisers.is_small(group, room) {
            return Some((0, Moved::All));
        }
        self.are_all = false;
        rarest(&self.stabilisers.groups[group], best.blue).map(|orbit| (orbit, Moved::Blues))
    }

    /// Makes the images of the next level, and gives its group.
    #[inline(always)]
    fn descend(&mut self, group: usize, orbit: usize, moved: Moved) -> usize {
        let stabiliser = self.stabilisers.stabiliser(group, orbit);
        let groups = &self.stabilisers.groups;
        let (orbit, hashes) = (&groups[group].orbits[orbit], &groups[stabiliser].hashes);
        let ([images, next], [elements, products]) = (&mut self.images, &mut self.elements);
        let (mut least, size) = (u64::MAX, images[0].red.len() + images[0].blue.len());
        next.clear();
        for (place, image) in images.iter().enumerate() {
            let cells = match moved {
                Moved::Reds => orbit.cells & image.red,
                Moved::All => orbit.cells,
                Moved::Blues if image.blue_hash == images[0].blue_hash => orbit.cells & image.blue,
                Moved::Blues => break,
            };
            for cell in cells.iter() {
                self.steps += 16 + 2 * size;
                let to = &orbit.transversal[cell];
                let red_hash = hash(image.red, to, hashes);
                if red_hash < least {
                    least = red_hash;
                    next.clear();
                }
                if red_hash == least {
                    next.push(Image {
                        blue_hash: hash(image.blue, to, hashes),
                        red: mapped(image.red, to),
                        blue: mapped(image.blue, to),
                        source: (place, cell),
                    });
                }
            }
        }
        self.steps += 32 * next.len();
        next.sort_unstable();
        self.are_all &= next.len() <= self.most;
        if !self.are_all {
            next.dedup_by_key(|image| (image.red, image.blue));
            next.truncate(self.most);
        }
        products.clear();
        for &Image { source, .. } in next.iter() {
            let (first, then) = (
                &elements[source.0 * self.cells..],
                &orbit.transversal[source.1],
            );
            products.extend(first[..self.cells].iter().map(|cell| then[cell.index()]));
        }
        self.steps += products.len();
        std::mem::swap(images, next);
        std::mem::swap(elements, products);
        stabiliser
    }
}

/// The place of the orbit that has fewest of `cells`, but some.
#[inline(always)]
fn rarest<const W: usize>(group: &Group<W>, cells: Mask<W>) -> Option<usize> {
    let (mut fewest, mut found) = (usize::MAX, None);
    for (place, orbit) in group.orbits.iter().enumerate() {
        let count = (orbit.cells & cells).len();
        if (1..fewest).contains(&count) {
            (fewest, found) = (count, Some(place));
        }
    }
    found
}

/// A hash of how many cells of the image lie in each orbit.
#[inline(always)]
fn hash<const W: usize>(cells: Mask<W>, to: &[Cell], hashes: &[u64]) -> u64 {
    let mut sum = 0u64;
    for cell in cells.iter() {
        sum = sum.wrapping_add(hashes[to[cell].index()]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::prelude::*;
    use rustc_hash::FxHashSet;

    use super::*;

    /// What a permutation of the vertices does to the edges.
    fn on_edges(to: &[usize]) -> CellPermutation {
        let ends = (0..to.len() * (to.len() - 1) / 2).map(|cell| Cell::new(cell).ends());
        ends.map(|(u, v)| Cell::edge(to[u], to[v])).collect()
    }

    fn canoniser(vertices: usize, most: usize) -> Canoniser<2> {
        let swap = [1, 0].into_iter().chain(2..vertices).collect_vec();
        let cycle = (1..vertices).chain([0]).collect_vec();
        Canoniser::new(&[on_edges(&swap), on_edges(&cycle)], most)
    }

    #[test]
    fn five_vertices_have_34_graphs_and_their_automorphisms() {
        let (mut canoniser, mut classes) = (canoniser(5, 120), FxHashSet::default());
        let mut automorphisms = 0;
        for edges in (0..10).powerset() {
            let found = canoniser.relabellings(edges.into_iter().collect(), Mask::EMPTY);
            assert!(found.are_all);
            classes.insert(found.red);
            automorphisms += found.blues.len();
        }
        // The second is Burnside's lemma.
        assert_eq!((classes.len(), automorphisms), (34, 34 * 120));
    }

    #[test]
    fn isomorphic_positions_mostly_meet_in_a_group_too_large_to_list() {
        let (mut canoniser, rng) = (canoniser(13, 64), &mut SmallRng::seed_from_u64(1));
        let mut met = 0;
        for size in (0..10).cycle().take(100) {
            let (mut cells, mut to) = ((0..78).collect_vec(), (0..13).collect_vec());
            cells.shuffle(rng);
            to.shuffle(rng);
            let [red, blue] = [0, size].map(|from| cells[from..][..size].iter().copied().collect());
            let (one, to) = (canoniser.relabellings(red, blue), on_edges(&to));
            let other = canoniser.relabellings(mapped(red, &to), mapped(blue, &to));
            met += usize::from(one.red == other.red && other.blues.contains(&one.blues[0]));
            for (place, &image) in one.blues.iter().enumerate() {
                let images = [red, blue].map(|cells| mapped(cells, one.get(place)));
                assert_eq!(images, [one.red, image]);
            }
        }
        // The others had more ties at some level than are kept.
        assert!(met >= 90, "{met}");
    }
}
