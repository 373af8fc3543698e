//! `cbsolve qbf`: QDIMACS as people save it, and the solver against DepQBF.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use cbsolve::{Formula, Solver};
use itertools::Itertools;
use rand::prelude::*;

use crate::encodings::depqbf;
use crate::run::{Run, cbsolve, cbsolve_in, command};

pub fn solve_file(bytes: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.qdimacs"), bytes).unwrap();
    cbsolve_in(folder.path(), &format!("qbf f.qdimacs {options}"))
}

const CLEAN: &str = "p cnf 4 4\ne 1 4 0\na 2 0\ne 3 0\n-1 2 0\n4 1 0\n2 3 0\n-2 -3 0\n";

#[test]
fn an_ordinary_file_gives_the_same_answer_as_a_clean_one() {
    let utf16 = CLEAN.encode_utf16().flat_map(u16::to_le_bytes);
    let files: [Vec<u8>; 11] = [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.trim().replace(' ', " \t ").to_uppercase().into(),
        format!(
            "\u{FEFF}c a title\n\n{}",
            CLEAN.replace('\n', "\n\n  c between\n")
        )
        .into(),
        CLEAN.replace('\n', " c and a remark\n").into(),
        [0xFF, 0xFE].into_iter().chain(utf16).collect(),
        [b"c caf\xE9\n", CLEAN.as_bytes()].concat(),
        format!("{CLEAN}%\n0\n").into(),
        CLEAN.replace("e 1 4 0\n", "").into(),
        CLEAN.replace("e 1 4 0\n", "e 1 0\na 0\ne\n4 0\n").into(),
        CLEAN.replace("0\n4 1 0\n2 3", "0 4 1 4 0 2\n3").into(),
    ];
    for file in files {
        assert_eq!(
            solve_file(&file, "").exits(10).stdout,
            "s cnf 1 4 4\nV -1 0\nV 4 0\n",
            "{}",
            file.escape_ascii()
        );
    }
}

#[test]
fn corner_cases_have_the_standard_answer() {
    for (file, code, answer) in [
        ("p cnf 0 0", 10, "s cnf 1 0 0\n"),
        ("p cnf 0 1\n0", 20, "s cnf 0 0 1\n"),
        ("p cnf 1 0\na 1 0", 10, "s cnf 1 1 0\n"),
        ("p cnf 1 1\na 1 0\n-1 0", 20, "s cnf 0 1 1\nV 1 0\n"),
        (
            "p cnf 2 2\ne 1 0\na 2 0\n2 -2 0\n1 0",
            10,
            "s cnf 1 2 2\nV 1 0\n",
        ),
        (
            "p cnf 2 2\ne 1 0\na 2 0\n1 2 0\n-1 -2 0",
            20,
            "s cnf 0 2 2\n",
        ),
        (
            "p cnf 2147483647 1\n-2147483647 0",
            10,
            "s cnf 1 2147483647 1\nV -2147483647 0\n",
        ),
    ] {
        assert_eq!(solve_file(file, "").exits(code).stdout, answer, "{file}");
    }
    let answer = solve_file(CLEAN, "--json").exits(10).json();
    let expected = serde_json::json!({"verdict": true, "assignment": [-1, 4], "variables": 4, "clauses": 4, "halted": null});
    assert_eq!(answer, expected);
}

#[test]
fn a_doubtful_file_is_refused_with_its_line_and_cause() {
    for (file, cause) in [
        ("", "f.qdimacs: line 1: there is no header"),
        ("c x\n1 2 0", "line 2: expected the header"),
        ("p cnf 2 -1", "line 1: expected the header"),
        (
            "p cnf 2 2\n1 2 0\n",
            "line 2: the header states 2 clauses but 1 follow",
        ),
        ("p cnf 2 1\n1 2 0\n-1 0", "line 3: more clauses than the 1"),
        (
            "p cnf 2 1\n1 2",
            "line 2: the last block or clause does not end with 0",
        ),
        (
            "p cnf 2 1\ne 1 0\na 2 1 0\n1 0",
            "line 3: variable 1 is quantified twice",
        ),
        (
            "p cnf 2 1\ne 1\na 2 0\n1 0",
            "line 3: the block before this one",
        ),
        ("p cnf 2 1\ne -1 0\n1 0", "line 2: -1 is negative"),
        (
            "p cnf 2 2\n1 0\na 2 0\n2 0",
            "line 3: a quantifier block after a clause",
        ),
        ("p cnf 2 1\n1 -3 0", "line 2: variable 3 is above the 2"),
        ("p cnf 2 1\n1 x 0", "line 2: expected a number, found 'x'"),
        ("p cnf 1 1\n1 0\np cnf 1 1\n-1 0", "line 3: a second header"),
        ("p cnf 2 1\na 1 0\nd 2 1 0\n2 0", "line 3: `d` lines"),
        ("p cnf 99999999999 1\n1 0", "past the limit"),
        ("p cnf 1 99999999999999\n1 0", "but 1 follow"),
    ] {
        solve_file(file, "").fails(2, cause);
    }
    cbsolve("qbf missing.qdimacs").fails(2, "cannot read missing.qdimacs");
}

#[test]
fn a_limit_gives_the_answer_unknown() {
    let hard = cbsolve("export -n 12 -H K4 --at-least 30").exits(0).stdout;
    let run = solve_file(hard, "--time-limit 0.1").exits(3);
    assert!(
        run.stdout
            .starts_with("c the time limit was reached\ns cnf -1 "),
        "{run:?}"
    );
}

#[test]
fn a_formula_can_be_piped_in() {
    let mut child = command("qbf -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(CLEAN.as_bytes())
        .unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(10);
}

#[test]
fn thousands_of_alternations_need_no_deep_stack() {
    const PAIRS: usize = 1000;
    let prefix = (1..=PAIRS)
        .map(|i| format!("a {} 0\ne {} 0\n", 2 * i - 1, 2 * i))
        .join("");
    let matrix = (1..=PAIRS)
        .map(|i| format!("{} {} 0\n", 2 * i - 1, 2 * i))
        .join("");
    let formula: Formula = format!("p cnf {} {PAIRS}\n{prefix}{matrix}", 2 * PAIRS)
        .parse()
        .unwrap();
    assert!(Solver::new().solve_formula(&formula).unwrap().0);
}

/// Each clause has three existential literals and up to two universal ones, which keeps the
/// formulas from being trivially false.
pub fn random_formula(rng: &mut SmallRng) -> (String, Vec<Vec<i32>>, bool) {
    let (blocks, width) = (rng.random_range(2..=7), rng.random_range(3..=8));
    let is_universal = |variable: &i32| (blocks - (variable - 1) / width) % 2 == 0;
    let (universal, existential): (Vec<i32>, Vec<i32>) =
        (1..=blocks * width).partition(is_universal);
    let prefix = (0..blocks).map(|block| {
        let quantifier = if is_universal(&(block * width + 1)) {
            'a'
        } else {
            'e'
        };
        format!(
            "{quantifier} {} 0\n",
            (block * width + 1..=(block + 1) * width).join(" ")
        )
    });
    let clause = |_| {
        let count = rng.random_range(0..=2);
        let mut variables = existential.choose_multiple(rng, 3).collect_vec();
        variables.extend(universal.choose_multiple(rng, count));
        variables
            .into_iter()
            .map(|&v| if rng.random() { v } else { -v })
            .collect()
    };
    let clauses = (0..existential.len() * (4 + blocks as usize % 3))
        .map(clause)
        .collect();
    (prefix.collect(), clauses, is_universal(&1))
}

#[test]
#[ignore = "needs depqbf"]
fn answers_and_assignments_agree_with_depqbf_on_random_formulas() {
    let mut true_formulas = 0;
    for seed in 0..400 {
        let (prefix, mut clauses, begins_universally) =
            random_formula(&mut SmallRng::seed_from_u64(seed));
        let file = |prefix: &str, clauses: &[Vec<i32>]| {
            let lines = clauses
                .iter()
                .map(|c| format!("{} 0\n", c.iter().join(" ")));
            format!("p cnf 56 {}\n{prefix}{}", clauses.len(), lines.format(""))
        };
        let text = file(&prefix, &clauses);
        let answer = Solver::new().solve_formula(&text.parse().unwrap()).unwrap();
        assert_eq!(answer.0, depqbf(&text), "seed {seed}");
        true_formulas += u32::from(answer.0);
        assert_eq!(
            answer.1.is_empty(),
            answer.0 == begins_universally,
            "seed {seed}"
        );
        if !answer.1.is_empty() {
            // With the outermost block fixed to the assignment, the answer must stay the same.
            clauses.extend(answer.1.iter().map(|&lit| vec![lit]));
            let fixed = file(&format!("e{}", &prefix[1..]), &clauses);
            assert_eq!(answer.0, depqbf(&fixed), "seed {seed}");
        }
    }
    assert!((80..320).contains(&true_formulas), "{true_formulas}");
}
