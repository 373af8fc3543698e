use std::time::Duration;

use itertools::Itertools;
use rand::prelude::*;

use super::*;
use crate::budget::Limits;

fn lits(numbers: &[i32]) -> Vec<Lit> {
    numbers.iter().copied().map(Lit::from_dimacs).collect()
}

fn solver(backend: Backend, variables: usize) -> Sat {
    let mut sat = Sat::new(backend);
    for _ in 0..variables {
        sat.new_var();
    }
    sat
}

const BACKENDS: [Backend; 3] = [Backend::Varisat, Backend::Batsat, Backend::STRONGEST];

#[test]
fn a_wrong_core_from_varisat_is_not_believed() {
    let budget = Budget::default();
    let mut sat = solver(Backend::Varisat, 6);
    sat.add_clause(&lits(&[6, 2]));
    sat.add_clause(&lits(&[-3]));
    assert_eq!(sat.solve(&lits(&[3]), &budget), Ok(false));
    sat.add_clause(&lits(&[-4]));
    assert_eq!(sat.solve(&[], &budget), Ok(true));
    let assumptions = lits(&[-6, -1, -2]);
    assert_eq!(sat.solve(&assumptions, &budget), Ok(false));
    let claimed = on_backend!(&sat.inner, solver => solver.claimed_core(&assumptions));
    assert_eq!(claimed, lits(&[-1, -2]), "the fault in varisat has gone");
    assert_eq!(sat.core(&budget), Ok(assumptions));
}

#[test]
fn answers_models_and_cores_agree_with_truth_tables() {
    const VARIABLES: usize = 7;
    let budget = Budget::default();
    for (backend, seed) in BACKENDS.into_iter().cartesian_product(0..500) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut random = |most: usize| {
            (0..rng.random_range(1..=most))
                .map(|_| Var::new(rng.random_range(0..VARIABLES)).lit(rng.random()))
                .collect_vec()
        };
        let holds = |row: u32, l: &Lit| (row >> l.var().index() & 1 == 1) == l.is_positive();
        let mut sat = solver(backend, VARIABLES);
        let mut rows = (0..1 << VARIABLES).collect_vec();
        for _ in 0..15 {
            let clause = random(4);
            sat.add_clause(&clause);
            rows.retain(|&row| clause.iter().any(|l| holds(row, l)));
            let possible = |set: &[Lit]| rows.iter().any(|&r| set.iter().all(|l| holds(r, l)));
            let assumptions = random(5);
            let satisfiable = sat.solve(&assumptions, &budget).unwrap();
            assert_eq!(satisfiable, possible(&assumptions), "seed {seed}");
            if satisfiable {
                let value = |v| Var::new(v).lit(sat.value(Var::new(v).positive()));
                let model = (0..VARIABLES).map(value).chain(assumptions).collect_vec();
                assert!(possible(&model), "seed {seed}");
            } else {
                let core = sat.core(&budget).unwrap();
                assert!(core.iter().all(|l| assumptions.contains(l)), "seed {seed}");
                assert!(!possible(&core), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_budget_ends_a_hopeless_call_and_the_solver_lives_on() {
    const HOLES: usize = 16;
    for backend in BACKENDS {
        let mut sat = solver(backend, (HOLES + 1) * HOLES);
        let escape = sat.new_var();
        let sits = |pigeon: usize, hole: usize| Var::new(pigeon * HOLES + hole).positive();
        for pigeon in 0..=HOLES {
            let holes = (0..HOLES).map(|hole| sits(pigeon, hole));
            sat.add_clause(&holes.chain([escape.positive()]).collect_vec());
            for (other, hole) in (0..pigeon).cartesian_product(0..HOLES) {
                sat.add_clause(&[!sits(pigeon, hole), !sits(other, hole)]);
            }
        }
        let short = Budget::start(Limits {
            time: Some(Duration::from_millis(100)),
            ..Limits::default()
        });
        assert_eq!(sat.solve(&[escape.negative()], &short), Err(Halt::Time));
        let crowded = [sits(0, 0), sits(1, 0)];
        assert_eq!(sat.solve(&crowded, &Budget::default()), Ok(false));
        let escaped = sat.solve(&[escape.positive()], &Budget::default());
        assert_eq!(escaped, Ok(true));
    }
}

#[test]
fn a_brief_call_gives_up_without_any_clock() {
    for (pigeons, fit) in [(16, true), (17, false)] {
        let mut sat = Sat::new(Backend::Varisat);
        let row = |_| (0..16).map(|_| sat.new_var().positive()).collect_vec();
        let sits = (0..pigeons).map(row).collect_vec();
        sits.iter().for_each(|holes| sat.add_clause(holes));
        for (a, b) in sits.iter().tuple_combinations() {
            a.iter()
                .zip(b)
                .for_each(|(&a, &b)| sat.add_clause(&[!a, !b]));
        }
        let found = sat.finds_model(64 << 10, &Budget::default());
        assert_eq!(found, Ok(fit));
    }
}
