//! Canonical labels for most graphs on at most 16 vertices, in a few vector instructions.
//!
//! Each vertex gets a hash of its surroundings. If only twins share a hash, sorting by it is canonical,
//! and the swaps of twins are all the automorphisms. Relabelling changes no hash, so isomorphic graphs
//! are either all labelled here or all left to the [`Labeller`](super::Labeller).

use wide::{CmpGt, i16x16};

use super::relabel::{IDENTITY, Permutation};
use super::rows::ends;
use crate::cells::Mask;

const LANES: usize = 16;
/// How far a hash sees. The first round gives the degrees.
const ROUNDS: usize = 4;
/// What an edge of each layer weighs.
const WEIGHTS: [i16; 3] = [0x1e37, 0x79b9, 0x4a7d];

#[inline(always)]
fn scramble(hashes: i16x16) -> i16x16 {
    let product: i16x16 = (hashes + 0x5bd1i16) * 0x2c1bi16;
    let folded: i16x16 = product ^ product >> 7;
    (folded * 0x676di16) ^ product >> 9
}

/// The canonical labels of a graph with up to three disjoint layers of edges, if they are found.
/// `twins` then has its classes of twins.
#[inline(never)]
pub(crate) fn quick_labels<const W: usize>(
    layers: &[Mask<W>],
    order: usize,
    twins: &mut Vec<u64>,
) -> Option<Permutation> {
    if order > LANES {
        return None;
    }
    let mut matrix = [[0; LANES]; LANES];
    for (layer, weight) in layers.iter().zip(WEIGHTS) {
        for (u, v) in layer.iter().map(ends) {
            (matrix[u % LANES][v % LANES], matrix[v % LANES][u % LANES]) = (weight, weight);
        }
    }
    let mut hashes = i16x16::ZERO;
    for _ in 0..ROUNDS {
        hashes = scramble(hashes);
        for (&row, hash) in matrix[..order].iter().zip(hashes.to_array()) {
            hashes += i16x16::new(row) * hash;
        }
    }
    let mut below = i16x16::ZERO;
    for &hash in &hashes.to_array()[..order] {
        below -= hashes.cmp_gt(i16x16::splat(hash));
    }
    let below = below.to_array();

    // The class with so many vertices below it.
    let (mut classes, mut sizes, mut labels) = ([0u16; LANES], [0u8; LANES], IDENTITY);
    for v in 0..order {
        let place = below[v] as usize % LANES;
        if classes[place] != 0 {
            let u = classes[place].trailing_zeros() as usize % LANES;
            let mut swapped = matrix[u];
            swapped.swap(u, v);
            if swapped != matrix[v] {
                return None;
            }
        }
        labels[v] = place as u8 + sizes[place];
        classes[place] |= 1 << v;
        sizes[place] += 1;
    }
    twins.clear();
    twins.extend(
        classes
            .into_iter()
            .filter(|&class| class != 0)
            .map(u64::from),
    );
    Some(labels)
}
