//! Strategies in AIGER: `qbf --strategy` writes them, and `verify --formula` checks them.

use std::fs;

use cbsolve::{Counter, Encoding, ErrorKind, Recipe, Solver};
use itertools::{Itertools, chain};
use rand::prelude::*;
use serde_json::json;

use crate::netlists::{Aag, Matrix, abc_proves};
use crate::qcir::RandomCircuit;
use crate::random::{ALL_RULES, Wanted};
use crate::run::{Run, cbsolve, cbsolve_in};

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The verdict and the strategy. The verdict must be the one found without a strategy.
    fn solve(&self, text: &str) -> (bool, String) {
        let (formula, path) = (text.parse().unwrap(), self.0.path().join("s.aag"));
        let answer = Solver::new().solve_formula_with_strategy(&formula, &path);
        let verdict = answer.unwrap().0;
        assert_eq!(verdict, Solver::new().solve_formula(&formula).unwrap().0);
        (verdict, fs::read_to_string(path).unwrap())
    }

    pub fn verify(
        &self,
        strategy: impl AsRef<[u8]>,
        formula: &str,
    ) -> Result<bool, cbsolve::Error> {
        let paths = ["s.aag", "f"].map(|name| self.0.path().join(name));
        fs::write(&paths[0], strategy).unwrap();
        fs::write(&paths[1], formula).unwrap();
        Solver::new().verify_strategy(&paths[0], &paths[1])
    }

    /// A strategy that the checker has accepted.
    pub fn proof(&self, text: &str) -> (bool, String) {
        let (verdict, strategy) = self.solve(text);
        assert_eq!(self.verify(&strategy, text), Ok(verdict), "{text}");
        (verdict, strategy)
    }

    fn run(&self, arguments: &str) -> Run {
        cbsolve_in(self.0.path(), arguments)
    }
}

/// Clauses may be empty, tautological, repetitive or wholly universal.
fn small_qdimacs(rng: &mut SmallRng) -> String {
    let (variables, clauses) = (rng.random_range(1..=10), rng.random_range(0..=16));
    let mut text = format!("p cnf {variables} {clauses}\n");
    let mut order = (1..=variables).collect_vec();
    order.shuffle(rng);
    for variable in order {
        text += &format!("{} {variable} 0\n", ["a", "e", "e"].choose(rng).unwrap());
    }
    for _ in 0..clauses {
        let least = if rng.random_bool(0.03) { 0 } else { 3 };
        for _ in 0..rng.random_range(least..=4) {
            let sign = ["", "-"].choose(rng).unwrap();
            text += &format!("{sign}{} ", rng.random_range(1..=variables));
        }
        text += "0\n";
    }
    text
}

fn small_formulas(count: u64) -> impl Iterator<Item = String> {
    (0..count).map(|seed| {
        let rng = &mut SmallRng::seed_from_u64(seed);
        match seed % 2 {
            0 => small_qdimacs(rng),
            _ => RandomCircuit::new(rng).text(),
        }
    })
}

/// Up to 56 variables in 7 blocks, so that there is much to learn.
fn deep_formulas(count: u64) -> impl Iterator<Item = String> {
    (0..count).map(|seed| {
        let (prefix, clauses, _) = crate::qbf::random_formula(&mut SmallRng::seed_from_u64(seed));
        let lines = clauses.iter().map(|c| c.iter().join(" ") + " 0\n").join("");
        format!("p cnf 56 {}\n{prefix}{lines}", clauses.len())
    })
}

/// Games of every rule set at their value and at one more, in both formats and every encoding,
/// each with what the oracle says of the formula.
fn game_formulas(each: u64) -> Vec<(String, Option<bool>)> {
    let mut formulas = Vec::new();
    for rules in ALL_RULES.chunks(1) {
        let wanted = Wanted {
            rules,
            free_cells: 8,
            ..Wanted::ANY
        };
        for case in wanted.cases(0..each) {
            let (value, dice) = (case.value(), case.seed as usize);
            for (k, &encoding) in [value, value + 1]
                .into_iter()
                .cartesian_product(Encoding::ALL)
            {
                let recipe = Recipe::new()
                    .encoding(encoding)
                    .counter(Counter::ALL[dice % 3]);
                let recipe = recipe.break_symmetry([0, 0, 2, 6][dice / 2 % 4]);
                let solver =
                    Solver::new().recipe(recipe.format(["qdimacs", "qcir"][dice % 2]).unwrap());
                let mut file = Vec::new();
                match solver.export(&case.game, k, &mut file) {
                    // A rare game has hundreds of thousands of clauses, which take a minute.
                    Ok(()) if file.len() > 1 << 19 => {}
                    Ok(()) => formulas.push((
                        String::from_utf8(file).unwrap(),
                        (k == value || encoding != Encoding::Pairing).then_some(k == value),
                    )),
                    Err(error) => assert_ne!(encoding, Encoding::Direct, "{case}: {error}"),
                }
            }
        }
    }
    formulas
}

#[test]
fn strategies_for_random_formulas_win_every_play() {
    let (desk, mut with_gates) = (Desk::new(), [0, 0]);
    for text in small_formulas(1500) {
        let (aag, matrix) = (Aag::new(&desk.proof(&text).1), Matrix::new(&text));
        assert!(aag.is_fair(&matrix) && aag.prevails(&matrix), "{text}");
        with_gates[usize::from(aag.result)] += usize::from(!aag.gates.is_empty());
    }
    for text in deep_formulas(150) {
        let aag = Aag::new(&desk.proof(&text).1);
        assert!(aag.is_fair(&Matrix::new(&text)), "{text}");
        with_gates[usize::from(aag.result)] += usize::from(!aag.gates.is_empty());
    }
    assert!(with_gates.iter().all(|&count| count > 50), "{with_gates:?}");
}

#[test]
fn games_of_every_rule_set_get_strategies_that_are_accepted() {
    let desk = Desk::new();
    for (text, expected) in game_formulas(12) {
        let verdict = desk.proof(&text).0;
        assert_eq!(verdict, expected.unwrap_or(verdict), "{text}");
    }
}

fn mutate(mut aag: Aag, rng: &mut SmallRng) -> Aag {
    let (inputs, nodes) = (aag.inputs.len(), aag.nodes());
    let output = rng.random_range(0..aag.outputs.len().max(1));
    let gate = rng.random_range(0..aag.gates.len().max(1));
    let (side, mut below) = (rng.random_range(0..2), |n: usize| rng.random_range(0..n));
    match below(12) {
        0 => aag.result ^= true,
        1 if inputs > 0 => aag.inputs.swap(below(inputs), below(inputs)),
        2..4 if !aag.gates.is_empty() => aag.gates[gate][side] ^= 1,
        4..6 if !aag.gates.is_empty() => aag.gates[gate][side] = below(2 * (inputs + 1 + gate)),
        _ if aag.outputs.is_empty() => {}
        6 => aag.outputs[output].1 ^= 1,
        7..9 => aag.outputs[output].1 = below(2 * nodes),
        _ => {
            aag.gates
                .push([aag.outputs[output].1 ^ side, below(2 * inputs + 2)]);
            aag.outputs[output].1 = 2 * nodes + side;
        }
    }
    aag
}

#[test]
fn a_changed_strategy_is_accepted_exactly_if_it_still_wins() {
    let (desk, rng) = (Desk::new(), &mut SmallRng::seed_from_u64(28));
    let mut seen = Vec::new();
    for text in small_formulas(400) {
        let (aag, matrix) = (Aag::new(&desk.solve(&text).1), Matrix::new(&text));
        for changes in [1, 1, 1, 1, 2, 2, 3, 5] {
            let mutant = (0..changes).fold(aag.clone(), |aag, _| mutate(aag, rng));
            let (is_fair, prevails) = (mutant.is_fair(&matrix), mutant.prevails(&matrix));
            let expected = (is_fair && prevails).then_some(mutant.result);
            let outcome = desk.verify(mutant.text(), &text).map_err(|e| e.kind());
            assert_eq!(
                outcome,
                expected.ok_or(ErrorKind::Failed),
                "{text}{mutant:?}"
            );
            seen.push((is_fair, prevails));
        }
    }
    let counts = seen.into_iter().counts();
    assert!(
        counts.len() == 4 && counts.values().all(|&count| count > 100),
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs berkeley-abc"]
fn abc_agrees_with_the_checker_on_strategies_and_on_changed_ones() {
    let (desk, rng) = (Desk::new(), &mut SmallRng::seed_from_u64(28));
    let games = game_formulas(12).into_iter().map(|(text, _)| text);
    let (mut miters, mut accepted) = (Vec::new(), Vec::new());
    for text in chain!(small_formulas(200), deep_formulas(100), games) {
        let (aag, matrix) = (Aag::new(&desk.proof(&text).1), Matrix::new(&text));
        assert!(aag.is_fair(&matrix), "{text}");
        for aag in [mutate(aag.clone(), rng), aag] {
            let is_accepted = desk.verify(aag.text(), &text).is_ok();
            if aag.is_fair(&matrix) {
                miters.push(aag.miter(&matrix));
                accepted.push(is_accepted);
            } else {
                assert!(!is_accepted, "{text}{aag:?}");
            }
        }
    }
    assert!(accepted.iter().filter(|&&is_accepted| !is_accepted).count() > 100);
    assert_eq!(abc_proves(&miters), accepted);
}

/// ∀1 ∃2 ∀3 ∃4: 2 = 1, and 4 = 1 and 3.
pub const FORMULA: &str =
    "p cnf 5 5\na 1 0\ne 2 0\na 3 0\ne 4 0\n1 -2 0\n-1 2 0\n-4 1 0\n-4 3 0\n4 -1 -3 0\n";
pub const STRATEGY: &str = include_str!("../fixtures/strategy.aag");

#[test]
fn other_programs_strategies_are_read() {
    for (old, new) in [
        ("", ""),
        ("\n", "\r\n"),
        ("aag 3 2 0 3 1", "aag 90 2 0 3 1 0 0"),
        ("i0 1\ni1 3", "i1 3\ni0 1"),
        ("result\n", "result\nc\nanything\n"),
        // A gate before the one that it reads.
        (
            "3 2 0 3 1\n2\n4\n2\n6\n1\n6 4 2",
            "4 2 0 3 2\n2\n4\n2\n6\n1\n6 8 1\n8 4 2",
        ),
    ] {
        let strategy = STRATEGY.replace(old, new);
        assert_eq!(Desk::new().verify(strategy, FORMULA), Ok(true), "{new}");
    }
    // The header has a variable 5, which occurs nowhere.
    let idle = "aag 3 2 0 4 1\n2\n4\n2\n6\n0\n1\n6 4 2\ni0 1\ni1 3\no0 2\no1 4\no2 5\no3 result\n";
    assert_eq!(Desk::new().verify(idle, FORMULA), Ok(true));
}

#[test]
fn a_variable_that_occurs_nowhere_is_played_like_any_other() {
    // The universal player wins by making 1 false. The free variable 2 is the opponent's.
    let formula = "p cnf 2 1\na 1 0\n1 0\n";
    let verify = |output: u8, input: &str| {
        let strategy = format!("aag 1 1 0 2 0\n2\n{output}\n0\ni0 {input}\no0 1\no1 result\n");
        let outcome = Desk::new().verify(strategy, formula);
        outcome.map_err(|error| error.to_string())
    };
    assert_eq!(verify(0, "2"), Ok(false));
    for (output, input, cause) in [
        (2, "2", "true after the play 2"),
        (3, "2", "true after the play -2"),
        (0, "02", "'02' is no variable"),
        (0, "+1", "'+1' is no variable"),
    ] {
        assert!(verify(output, input).is_err_and(|error| error.contains(cause)));
    }
}

#[test]
fn a_rejection_names_its_cause() {
    for (old, new, cause) in [
        ("6 4 2", "6 4 4", "the matrix is false after the play -1 3"),
        (
            "\n2\n6\n",
            "\n6\n6\n",
            "variable 2 reads variable 3, which is chosen later",
        ),
        ("\n1\n", "\n0\n", "input '1' must be existential"),
        ("\n1\n", "\n6\n", "constant 0 or 1"),
        ("o2 result", "o2 5", "named `result`"),
        ("o1 4", "o1 2", "output '2' is there twice"),
        ("o1 4", "o1 5", "variable 5 reads variable 3"),
        (
            "6\n1\n6 4 2\ni0 1\ni1 3\no0 2\no1 4",
            "0\n1\n6 4 2\ni0 1\ni1 3\no0 2\no1 5",
            "variable 4 has no function",
        ),
        ("o1 4", "o1 6", "'6' is no variable"),
        ("i1 3", "i1 4", "input '4' must be universal"),
        ("i1 3\n", "", "no name for input 1"),
        ("i1 3", "i0 3", "line 9: expected the one name"),
        ("6 4 2", "6 4 7", "depends on itself"),
        ("6 4 2", "4 2 2", "line 7: '4' is defined twice"),
        ("6 4 2", "7 4 2", "line 7: 7 cannot be defined"),
        ("6 4 2", "6 4 8", "line 7: the literal 8 is past"),
        ("3 2 0 3 1\n2\n4", "4 2 0 3 1\n2\n8", "'4' is never defined"),
        ("3 2 0 3 1", "3 2 1 3 1", "no latches"),
        (
            "3 2 0 3 1",
            "3 2 0 3 99999999999999",
            "line 8: expected a gate",
        ),
    ] {
        let outcome = Desk::new().verify(STRATEGY.replace(old, new), FORMULA);
        let error = outcome.expect_err(new);
        assert!(error.to_string().contains(cause), "{new}: {error}");
        assert_eq!(error.kind(), ErrorKind::Failed, "{error}");
    }
    for length in 0..STRATEGY.trim().len() {
        assert!(Desk::new().verify(&STRATEGY[..length], FORMULA).is_err());
    }
}

#[test]
fn named_free_and_very_deep_formulas_have_strategies() {
    let desk = Desk::new();
    let named = "forall(x)\nexists(result)\noutput(g)\ng = xor(x, result)\n";
    let expected = "aag 1 1 0 2 0\n2\n3\n1\ni0 x\no0 result\no1 result\n";
    assert_eq!(desk.proof(named), (true, expected.to_owned()));
    assert!(!desk.proof("p cnf 9 2\na 1 0\n1 7 0\n-1 -7 0\n").0);
    assert!(desk.proof("p cnf 0 0\n").0);
    let chain = (3..30_000).map(|gate| format!("{gate} = and({}, 2)\n", gate - 1));
    let gates = chain.rev().join("");
    assert!(
        desk.proof(&format!("forall(1)\nexists(2)\noutput(29999)\n{gates}"))
            .0
    );
}

#[test]
fn the_commands_write_and_check_a_strategy() {
    let desk = Desk::new();
    for (name, k, code) in [("t.qcir.gz", 3, 10), ("f.qdimacs", 4, 20)] {
        desk.run(&format!("export -n 4 -H P3 -F P4 --at-least {k} -o {name}"))
            .exits(0);
        let plain = desk.run(&format!("qbf {name}")).stdout;
        let run = desk
            .run(&format!("qbf {name} --strategy {k}.aag"))
            .exits(code);
        assert_eq!(run.stdout.lines().next(), plain.lines().next());
        let answer = desk
            .run(&format!("verify {k}.aag --formula {name} --json"))
            .exits(0)
            .json();
        assert_eq!([&answer["valid"], &answer["verdict"]], [true, k == 3]);
    }
    let answer = desk
        .run("verify 3.aag --formula f.qdimacs --json")
        .exits(1)
        .json();
    assert_eq!(
        [&answer["valid"], &answer["verdict"]],
        [&json!(false), &json!(null)]
    );

    let kept = fs::read(desk.0.path().join("4.aag")).unwrap();
    desk.run("qbf t.qcir.gz --strategy 4.aag --time-limit 0")
        .exits(3);
    assert_eq!(fs::read(desk.0.path().join("4.aag")).unwrap(), kept);
    for (arguments, code, cause) in [
        ("verify 4.aag", 2, "--formula FILE"),
        ("verify 3.aag 4.aag --formula f.qdimacs", 2, "one strategy"),
        ("verify f.qdimacs --formula 4.aag", 2, "begins with `aag`"),
        (
            "verify 4.aag --formula 3.aag",
            2,
            "3.aag: line 1: expected QCIR or",
        ),
        (
            "verify 4.aag --formula f.qdimacs --time-limit 0",
            3,
            "time limit",
        ),
        ("qbf f.qdimacs --strategy f.qdimacs", 2, "the same file"),
        ("qbf f.qdimacs --strategy -", 2, "give --strategy a file"),
        ("qbf f.qdimacs --strategy missing/s.aag", 1, "cannot write"),
    ] {
        desk.run(arguments).fails(code, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_answer_is_printed_even_if_the_strategy_cannot_be_saved() {
    let run = cbsolve("qbf encodings/examples/corrective.qdimacs --strategy /dev/full").exits(1);
    assert!(
        run.stdout.starts_with("s cnf 1") && run.stderr.contains("not saved"),
        "{run:?}"
    );
}
