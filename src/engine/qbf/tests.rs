use itertools::Itertools;
use rand::prelude::*;

use super::refine::{Extra, solve};
use crate::budget::Budget;
use crate::engine::tuning::Tuning;
use crate::formula::Quantifier::{Exists, Forall};
use crate::formula::{Lit, Qbf, Var};
use crate::sat::Backend;

/// Clauses may be empty, tautological, repetitive or wholly universal.
fn random_formula(rng: &mut SmallRng) -> Qbf {
    let mut qbf = Qbf::default();
    let variables = rng.random_range(1..=12);
    for index in 0..variables {
        let is_universal = rng.random_bool(0.35);
        let quantifier = if is_universal { Forall } else { Exists };
        qbf.prefix.push(quantifier, Var::new(index));
    }
    for _ in 0..rng.random_range(0..=2 * variables) {
        let length = if rng.random_bool(0.02) {
            rng.random_range(0..3)
        } else {
            rng.random_range(3..=5)
        };
        let lit = |_| Var::new(rng.random_range(0..variables)).lit(rng.random());
        qbf.clauses.push(&(0..length).map(lit).collect_vec());
    }
    qbf
}

/// The truth value once the first variables are set, by trying all the rest.
fn evaluate(qbf: &Qbf, set: &mut Vec<Lit>) -> bool {
    let blocks = qbf.prefix.blocks().iter();
    let mut order =
        blocks.flat_map(|(quantifier, vars)| vars.iter().map(move |&var| (*quantifier, var)));
    let Some((quantifier, var)) = order.nth(set.len()) else {
        let holds = |lit: &Lit| set[lit.var().index()] == *lit;
        return qbf.clauses.iter().all(|clause| clause.iter().any(holds));
    };
    let wanted = quantifier == Exists;
    let mut wins = |value| {
        set.push(var.lit(value));
        let outcome = evaluate(qbf, set);
        set.pop();
        outcome == wanted
    };
    (wins(false) || wins(true)) == wanted
}

#[test]
fn answers_and_witnesses_agree_with_trying_everything() {
    let mut true_formulas = 0;
    for seed in 0..3000 {
        let qbf = random_formula(&mut SmallRng::seed_from_u64(seed));
        let expected = evaluate(&qbf, &mut Vec::new());
        true_formulas += u32::from(expected);
        let backend = match seed % 3 {
            0 => Backend::STRONGEST,
            _ => Backend::Batsat,
        };
        let mut answer = solve(
            &qbf,
            Tuning::default().qbf,
            backend,
            Extra::Nothing,
            &Budget::default(),
        )
        .unwrap();
        assert_eq!(answer.is_true, expected, "seed {seed}");
        let (quantifier, outermost) = &qbf.prefix.blocks()[0];
        let owner_wins = expected == (*quantifier == Exists);
        let length = if owner_wins { outermost.len() } else { 0 };
        assert_eq!(answer.witness.len(), length, "seed {seed}");
        assert_eq!(evaluate(&qbf, &mut answer.witness), expected, "seed {seed}");
    }
    assert!((600..2400).contains(&true_formulas), "{true_formulas}");
}
