//! Pairings by the SAT solver, which finds the tight ones that a walk misses.

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use super::problem::{Pair, Problem};
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit};
use crate::sat::{Backend, Sat};

/// Showing that no pairing exists can be as hard as the pigeonhole principle, and is worth nothing.
const PROOF_BYTES: usize = 512 << 10;

pub(super) fn solve(problem: &Problem, budget: &Budget) -> Result<Option<Vec<Pair>>, Halt> {
    let mut sat = Sat::new(Backend::Varisat);
    let pairs_of =
        |target: &[usize]| Vec::<Pair>::from_iter(target.iter().copied().tuple_combinations());
    let pairs = problem.targets().flat_map(pairs_of);
    let pairs = pairs.sorted_unstable().dedup().collect_vec();
    let chosen: FxHashMap<Pair, Lit> =
        (pairs.iter().map(|&pair| (pair, sat.new_var().positive()))).collect();
    for target in problem.targets() {
        let some_pair = pairs_of(target).into_iter().map(|pair| chosen[&pair]);
        sat.add_clause(&some_pair.collect_vec());
    }
    // For each cell, the literal at place i is implied by its being in i + 1 of the pairs so far.
    let mut counts: Vec<Vec<Lit>> = vec![Vec::new(); problem.joker + 1];
    for pair in &pairs {
        for cell in [pair.0, pair.1] {
            let before = std::mem::take(&mut counts[cell]);
            let places = problem.capacity(cell).min(before.len() + 1);
            let now = (0..places).map(|_| sat.new_var().positive()).collect_vec();
            sat.add_clause(&[!chosen[pair], now[0]]);
            for (place, &earlier) in before.iter().enumerate() {
                sat.add_clause(&[!earlier, now[place]]);
                let one_more = now.get(place + 1).copied();
                sat.add_clause(&chain([!earlier, !chosen[pair]], one_more).collect_vec());
            }
            counts[cell] = now;
        }
    }
    let is_found = sat.finds_model(PROOF_BYTES, budget)?;
    let is_chosen = |pair: &Pair| sat.value(chosen[pair]);
    Ok(is_found.then(|| pairs.into_iter().filter(is_chosen).collect()))
}
