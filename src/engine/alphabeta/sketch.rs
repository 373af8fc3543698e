//! Labels for graphs on at most 16 vertices, in a few vector instructions and nearly always canonical.
//!
//! Each vertex gets a hash of its surroundings, and the vertices are sorted by it. While vertices that
//! are not twins share a hash, one of them is singled out, and the hashes are refined again. That is
//! canonical unless the hashes fail to tell two orbits apart. A position then has several keys, which
//! costs time and nothing else: each key is the whole position, relabelled.

use wide::{CmpEq, CmpGt, i16x16};

use crate::cells::{Mask, bits};
use crate::graph::{IDENTITY, Permutation, all_vertices};

/// A word for each vertex.
type Lanes = i16x16;

/// The most vertices.
pub(super) const LANES: usize = 16;
/// How far a hash sees past the degrees.
const ROUNDS: usize = 2;
/// What an edge of each layer weighs.
const WEIGHTS: [i16; 3] = [0x1e37, 0x79b9, 0x4a7d];
/// The set of each vertex alone.
const OWN: Lanes = {
    let (mut own, mut v) = ([0; LANES], 0);
    while v < LANES {
        own[v] = 1 << v;
        v += 1;
    }
    Lanes::new(own)
};

/// The word of one vertex, for all.
#[inline(always)]
fn spread(lanes: &Lanes, v: usize) -> Lanes {
    Lanes::splat(lanes.as_array_ref()[v % LANES])
}

#[inline(always)]
fn scramble(hashes: Lanes) -> Lanes {
    let product: Lanes = (hashes + 0x5bd1i16) * 0x2c1bi16;
    let folded: Lanes = product ^ product >> 7;
    (folded * 0x676di16) ^ product >> 9
}

/// Calls `visit` with each vertex that can have an earlier one, and the cell of its edge to vertex 0.
/// Its edges to the other earlier vertices follow that cell. Written out, so that all are constants.
#[inline(always)]
fn each_row<const W: usize>(mut visit: impl FnMut(usize, usize)) {
    macro_rules! rows {
        ($($v:literal)*) => { $(visit($v, $v * ($v - 1) / 2);)* };
    }
    rows!(1 2 3 4 5 6 7 8 9 10);
    if W > 1 {
        rows!(11 12 13 14 15);
    }
}

/// The weight of each edge of a graph.
struct Matrix {
    order: usize,
    weights: [Lanes; LANES],
}

impl Matrix {
    /// Adds a layer, and gives the weight that it adds at each vertex.
    #[inline(always)]
    fn draw<const W: usize>(&mut self, edges: Mask<W>, weight: i16) -> Lanes {
        let (mut earlier, mut degrees) = ([0; LANES], Lanes::ZERO);
        each_row::<W>(|v, cell| earlier[v] = edges.bits_from(cell) as i16);
        let earlier = Lanes::new(earlier) & (OWN - 1i16);
        for v in 0..self.order {
            let joined = earlier & spread(&OWN, v) | spread(&earlier, v) & OWN;
            let weights = !joined.cmp_eq(Lanes::ZERO) & Lanes::splat(weight);
            self.weights[v] |= weights;
            degrees += weights;
        }
        degrees
    }

    #[inline(always)]
    fn refined(&self, mut hashes: Lanes) -> Lanes {
        for _ in 0..ROUNDS {
            let before = scramble(hashes);
            hashes = before;
            for v in 0..self.order {
                hashes += self.weights[v] * spread(&before, v);
            }
        }
        hashes
    }

    /// The place of each vertex by its hash and then its number, and the places whose hash is that
    /// of the place before.
    #[inline(always)]
    fn sorted(&self, hashes: Lanes) -> ([u8; LANES], u64) {
        let mut below = Lanes::ZERO;
        for v in 0..self.order {
            below -= hashes.cmp_gt(spread(&hashes, v));
        }
        let (mut labels, mut taken, mut firsts) = ([0; LANES], 0u32, 0);
        labels.copy_from_slice(&IDENTITY[..LANES]);
        for (label, &below) in labels[..self.order].iter_mut().zip(below.as_array_ref()) {
            let first = 1 << (below as usize % LANES);
            // The carry runs past the places that the same hash has taken.
            let place = (taken + first) & !taken;
            (*label, taken, firsts) = (place.trailing_zeros() as u8, taken | place, firsts | first);
        }
        (labels, (taken - firsts).into())
    }

    /// The neighbours of each vertex in one layer, all in the new labels.
    #[inline(always)]
    fn relabelled(&self, weight: i16, labels: &[u8; LANES]) -> [u16; LANES] {
        let (mut moved, mut rows) = (Lanes::ZERO, [0; LANES]);
        for (weights, &label) in self.weights[..self.order].iter().zip(labels) {
            moved |= weights.cmp_eq(Lanes::splat(weight)) & spread(&OWN, label.into());
        }
        for (&row, &label) in moved.as_array_ref()[..self.order].iter().zip(labels) {
            rows[usize::from(label) % LANES] = row as u16;
        }
        rows
    }
}

/// The labels that the hashes give a graph.
#[derive(Clone, Copy)]
pub(super) struct Sketch {
    pub(super) labels: Permutation,
    /// The labels whose vertex is a twin of the one before, if there is no other symmetry.
    pub(super) followers: Option<u64>,
}

impl Sketch {
    /// Lists the classes of twins, if their swaps are known to be all the automorphisms. They are
    /// when only twins share a hash, since no automorphism changes one.
    pub(super) fn list_twins(&self, order: usize, twins: &mut Vec<u64>) -> bool {
        let Some(followers) = self.followers else {
            return false;
        };
        twins.clear();
        twins.resize(order - followers.count_ones() as usize, 0);
        for (v, &label) in self.labels[..order].iter().enumerate() {
            let leaders = !followers & all_vertices(usize::from(label) + 1);
            twins[leaders.count_ones() as usize - 1] |= 1 << v;
        }
        true
    }
}

/// Labels for a graph with up to three disjoint layers of edges, and the layers in those labels.
#[inline(always)]
pub(super) fn sketched<const W: usize, const L: usize>(
    mut layers: [Mask<W>; L],
    order: usize,
) -> (Sketch, [Mask<W>; L]) {
    assert!(order <= LANES);
    let weights = [Lanes::ZERO; LANES];
    let (mut matrix, mut hashes) = (Matrix { order, weights }, Lanes::ZERO);
    for layer in 0..L {
        hashes += matrix.draw(layers[layer], WEIGHTS[layer]);
    }
    let (mut rows, mut tries) = ([[0; LANES]; L], 0..order);
    let (first_labels, followers) = loop {
        hashes = matrix.refined(hashes);
        let (labels, repeats) = matrix.sorted(hashes);
        for layer in 0..L {
            rows[layer] = matrix.relabelled(WEIGHTS[layer], &labels);
        }
        let differs = |&v: &usize| {
            let differences = |rows: &[u16; LANES]| rows[v % LANES] ^ rows[(v - 1) % LANES];
            rows.iter()
                .any(|rows| differences(rows) & !(3 << (v - 1)) != 0)
        };
        let is_first_try = tries.start == 0;
        let tie = bits(repeats).find(differs);
        let Some((place, _)) = tie.zip(tries.next()) else {
            break (labels, (is_first_try && tie.is_none()).then_some(repeats));
        };
        for (hash, &label) in hashes.as_array_mut().iter_mut().zip(&labels) {
            *hash ^= i16::from(usize::from(label) == place);
        }
    };
    for layer in 0..L {
        let mut edges = Mask::EMPTY;
        each_row::<W>(|v, cell| edges.insert_bits(cell, (rows[layer][v] & ((1 << v) - 1)).into()));
        layers[layer] = edges;
    }
    let mut labels = IDENTITY;
    labels[..LANES].copy_from_slice(&first_labels);
    (Sketch { labels, followers }, layers)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::graph::{Labeller, image, rows_of};
    use crate::spec::Cell;

    #[test]
    fn labels_are_always_a_relabelling_and_nearly_always_canonical() {
        let (mut rng, mut apart, mut listed) = (SmallRng::seed_from_u64(5), 0, 0);
        for _ in 0..4000 {
            let (order, colours) = (rng.random_range(1..=LANES), rng.random_range(1..=3));
            let density = rng.random_range(0.1..0.95f64).powi(2);
            let mut layers = [Mask::<2>::EMPTY; 3];
            for cell in 0..order * (order - 1) / 2 {
                layers[rng.random_range(0..colours)].insert_if(cell, rng.random_bool(density));
            }
            let moved = |layers: [Mask<2>; 3], to: &Permutation| -> [Mask<2>; 3] {
                let edge = |cell| image(Cell::new(cell), to).index();
                layers.map(|layer| layer.iter().map(edge).collect())
            };
            let mut shuffle = IDENTITY;
            shuffle[..order].shuffle(&mut rng);
            let [own, other] = [layers, moved(layers, &shuffle)].map(|layers| {
                let (sketch, relabelled) = sketched(layers, order);
                let (mut labels, mut twins) = (sketch.labels, Vec::new());
                if sketch.list_twins(order, &mut twins) {
                    let (rows, mut labeller) = (layers.map(rows_of), Labeller::default());
                    let full = labeller.label(&rows.each_ref().map(|rows| &rows[..order]));
                    assert!(full.generators.is_empty() && full.twins.len() == twins.len());
                    assert!(full.twins.iter().all(|class| twins.contains(class)));
                    listed += 1;
                }
                assert_eq!(relabelled, moved(layers, &labels));
                labels.sort_unstable();
                assert_eq!(labels, IDENTITY);
                relabelled
            });
            apart += usize::from(own != other);
        }
        assert!(apart < 40 && listed > 4000, "{apart} {listed}");
    }
}
