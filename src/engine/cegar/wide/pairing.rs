//! Pairing strategies for Blue, found by SAT.
//!
//! If every target holds one of some disjoint pairs of free cells, Blue answers
//! each claim in a pair with the other cell, and Red finishes nothing.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Budget, Limits};
use crate::cells::Mask;
use crate::formula::{ClauseSink, Lit};
use crate::sat::{Backend, Sat};

/// Showing that no pairing exists can be as hard as the pigeonhole principle, and is worth nothing.
const PATIENCE: Duration = Duration::from_millis(20);
/// With more pairs than this inside targets, the formula costs more than it is likely to save.
const MOST_PAIRS: usize = 20_000;

fn pairs_in<const W: usize>(target: &Mask<W>) -> impl Iterator<Item = (usize, usize)> + use<W> {
    target.iter().tuple_combinations()
}

/// Disjoint pairs such that each of `targets` contains one, if they are found quickly.
pub(super) fn find<const W: usize>(targets: &[Mask<W>]) -> Option<Vec<(usize, usize)>> {
    let sizes = targets.iter().map(Mask::len);
    if sizes.clone().any(|size| size < 2)
        || sizes.map(|size| size * (size - 1) / 2).sum::<usize>() > MOST_PAIRS
    {
        return None;
    }
    // A pair that serves c targets does at most 1/c of the work for each, and takes two cells.
    let mut serves: FxHashMap<(usize, usize), u32> = FxHashMap::default();
    targets
        .iter()
        .flat_map(pairs_in)
        .for_each(|pair| *serves.entry(pair).or_default() += 1);
    let share = |target| {
        1.0 / pairs_in(target)
            .map(|pair| serves[&pair])
            .max()
            .map_or(1.0, f64::from)
    };
    let cells = targets
        .iter()
        .fold(Mask::EMPTY, |all, &target| all | target);
    if targets.iter().map(share).sum::<f64>() > (cells.len() / 2) as f64 + 0.01 {
        return None;
    }

    let mut sat = Sat::new(Backend::Varisat);
    let pairs = serves.into_keys().sorted_unstable().collect_vec();
    let chosen: FxHashMap<_, Lit> = pairs
        .iter()
        .map(|&pair| (pair, sat.new_var().positive()))
        .collect();
    for target in targets {
        sat.add_clause(&pairs_in(target).map(|pair| chosen[&pair]).collect_vec());
    }
    // For each cell, a literal implied by its being in one of the pairs so far.
    let mut taken: Vec<Option<Lit>> = vec![None; 64 * W];
    for pair in &pairs {
        for cell in [pair.0, pair.1] {
            let now = sat.new_var().positive();
            sat.add_clause(&[!chosen[pair], now]);
            if let Some(before) = taken[cell].replace(now) {
                sat.add_clause(&[!before, now]);
                sat.add_clause(&[!before, !chosen[pair]]);
            }
        }
    }
    let patience = Budget::start(Limits {
        time: Some(PATIENCE),
        ..Limits::default()
    });
    sat.solve(&[], &patience).ok()?.then(|| {
        let needed = targets
            .iter()
            .filter_map(|target| pairs_in(target).find(|pair| sat.value(chosen[pair])));
        needed.unique().collect()
    })
}
