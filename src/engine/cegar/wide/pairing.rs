//! Pairing strategies for Blue (Hales and Jewett, 1963), found by SAT.
//!
//! If every target holds one of some pairs of free cells, and no cell is in more pairs than Blue has
//! claims in a turn, she answers each claim with all its partners, and Red finishes nothing.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::cells::Mask;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit};
use crate::sat::{BriefSat, Patience};

/// Showing that no pairing exists can be as hard as the pigeonhole principle, and is worth nothing.
const PATIENCE: Patience = Patience::proof_kib(512);
/// With more pairs than this inside targets, the formula costs more than it is likely to save.
const MOST_PAIRS: usize = 20_000;

type Pair = (usize, usize);

/// Pairs such that each of `targets` contains one and each cell is in at most `bias`, if they are
/// found quickly.
pub(super) fn find<const W: usize>(
    targets: &[Mask<W>],
    bias: usize,
    budget: &Budget,
) -> Result<Option<Vec<Pair>>, Halt> {
    let sizes = targets.iter().map(Mask::len);
    if sizes.clone().any(|size| size < 2)
        || sizes.map(|size| size * (size - 1) / 2).sum::<usize>() > MOST_PAIRS
    {
        return Ok(None);
    }
    let (mut cells, mut pairs, mut ends) = (Mask::EMPTY, Vec::new(), vec![0]);
    for &target in targets {
        cells |= target;
        pairs.extend(target.iter().tuple_combinations::<Pair>());
        ends.push(pairs.len());
    }
    let options = ends.windows(2).map(|run| &pairs[run[0]..run[1]]);
    choose(
        &options.collect_vec(),
        (cells.len(), cells.end()),
        bias,
        budget,
    )
}

/// Such pairs, with one from each list of `options`. These use `cells` cells, all below `end`.
fn choose(
    options: &[&[Pair]],
    (cells, end): (usize, usize),
    bias: usize,
    budget: &Budget,
) -> Result<Option<Vec<Pair>>, Halt> {
    // A pair that serves c targets does at most 1/c of the work for each, and takes two cells.
    let mut serves: FxHashMap<Pair, u32> = FxHashMap::default();
    for &pair in options.iter().copied().flatten() {
        *serves.entry(pair).or_default() += 1;
    }
    let share = |pairs: &&[Pair]| {
        let most = pairs.iter().map(|pair| serves[pair]).max();
        1.0 / most.map_or(1.0, f64::from)
    };
    if options.iter().map(share).sum::<f64>() > (cells * bias / 2) as f64 + 0.01 {
        return Ok(None);
    }

    let mut sat = BriefSat::default();
    let pairs = serves.into_keys().sorted_unstable().collect_vec();
    let chosen: FxHashMap<Pair, Lit> = pairs
        .iter()
        .map(|&pair| (pair, sat.new_var().positive()))
        .collect();
    for pairs in options {
        sat.add_clause(&pairs.iter().map(|pair| chosen[pair]).collect_vec());
    }
    // For each cell, the literal at place i is implied by its being in i + 1 of the pairs so far.
    let mut counts: Vec<Vec<Lit>> = vec![Vec::new(); end];
    for pair in &pairs {
        for cell in [pair.0, pair.1] {
            let before = std::mem::take(&mut counts[cell]);
            let now = (0..bias.min(before.len() + 1)).map(|_| sat.new_var().positive());
            let now = now.collect_vec();
            sat.add_clause(&[!chosen[pair], now[0]]);
            for (place, &earlier) in before.iter().enumerate() {
                sat.add_clause(&[!earlier, now[place]]);
                let one_more = now.get(place + 1).copied();
                sat.add_clause(
                    &[!earlier, !chosen[pair]]
                        .into_iter()
                        .chain(one_more)
                        .collect_vec(),
                );
            }
            counts[cell] = now;
        }
    }
    Ok(sat.finds_model(PATIENCE, budget)?.then(|| {
        let is_chosen = |pair: &&Pair| sat.value(chosen[pair].var());
        let needed = options
            .iter()
            .filter_map(|pairs| pairs.iter().find(is_chosen));
        needed.copied().unique().collect()
    }))
}
