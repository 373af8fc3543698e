//! `cbsolve qbf` on circuits and on compressed files.

use std::io::Write;

use cbsolve::Solver;
use flate2::{Compression, write::GzEncoder};
use itertools::Itertools;
use rand::prelude::*;
use serde_json::json;

use crate::qbf::solve_file;
use crate::run::{cbsolve, cbsolve_in};

const CLEAN: &str = "#QCIR-G14 9\nexists(1, 4)\nforall(2)\nexists(3)\noutput(9)\n\
                     5 = or(-1, 2)\n6 = or(4, 1)\n7 = xor(2, 3)\n9 = and(5, 6, 7)\n";

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_ordinary_circuit_gives_the_same_answer_as_a_clean_one() {
    let (head, tail) = CLEAN.split_at(30);
    let files: [Vec<u8>; 12] = [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace("#QCIR-G14 9", "# moves (Black)\n").into(),
        CLEAN.replace('\n', " # a remark\n\n").into(),
        CLEAN.replace(' ', "").to_uppercase().into(),
        CLEAN.replace("exists(1, ", "free( 1 )\nexists (").into(),
        (CLEAN.replace("output(9)\n", "") + "output(9)").into(),
        gzip(CLEAN),
        [gzip(head), vec![0; 3], gzip(tail), vec![0; 20_000]].concat(),
        format!("{CLEAN}7=XOR(2,3)").into(),
        (CLEAN.replace("5 = or(-1, 2)\n", "") + "5 = or(-1, 2)").into(),
        [gzip(head), gzip(tail)].concat(),
    ];
    for file in files {
        let answer = solve_file(&file, "").exits(10).stdout;
        let shown = file.escape_ascii();
        assert_eq!(answer, "s cnf 1 4 4\nV -1 0\nV 4 0\n", "{shown}");
    }
}

#[test]
fn the_winning_move_keeps_the_names_and_shows_no_gate() {
    let file =
        "exists(left, b_2)\noutput(top)\ng = and(-left, b_2)\nno = or()\ntop = ite(no, no, g)";
    let answer = solve_file(file, "").exits(10).stdout;
    assert_eq!(answer, "s cnf 1 2 3\nV -left 0\nV b_2 0\n");
    let answer = solve_file(file, "--json").exits(10).json();
    assert_eq!(answer["assignment"], json!([-1, 2]));
    assert_eq!(answer["names"], json!(["left", "b_2"]));
}

#[test]
fn a_bad_circuit_is_refused_with_its_line() {
    for (file, cause) in [
        ("exists(1)", "line 1: there is no line `output"),
        ("exists(1)\noutput(3)\n2 = or(1)", "'3' is never defined"),
        ("exists(1)\noutput(2)\n2 = or(1,", "line 3: expected a"),
        (
            "exists(1)\noutput(2)\n2 = or(1, 2)",
            "'2' depends on itself",
        ),
        (
            "output(2)\n2 = or(3)\n3 = or(-2)",
            "line 2: the gate '2' depends on itself",
        ),
        (
            "exists(1)\noutput(2)\n2 = or(1, 3)",
            "line 3: '3' is no variable",
        ),
        (
            "exists(1)\n2 = or(1)\n2 = or(-1)",
            "line 3: '2' is defined twice",
        ),
        ("exists(1)\n1 = or()", "line 2: '1' is defined twice"),
        ("exists(1)\nforall(1)", "line 2: '1' is defined twice"),
        ("exists(1 2)", "'1 2' is not a name"),
        ("forall(1)\nfree(2)", "free variables must come before"),
        ("output(2)\n2 = or()\nexists(1)", "block after a gate"),
        ("output(2)\n2 = exists(1; 1)", "only prenex QCIR"),
        ("exists(1)\n2 = xor(1, 1, 1)", "xor takes 2 inputs, not 3"),
        ("exists(1)\n2 = nand(1)", "'nand' is not and, or"),
        ("exists(1)\noutput(1)\noutput(1)", "line 3: a second output"),
    ] {
        solve_file(file, "").fails(2, cause);
    }
}

#[test]
fn compressed_qdimacs_is_read_unless_it_is_cut() {
    let file = gzip("p cnf 1 1\na 1 0\n-1 0\n");
    let answer = solve_file(&file, "").exits(20).stdout;
    assert_eq!(answer, "s cnf 0 1 1\nV 1 0\n");
    solve_file(&file[..file.len() - 3], "").fails(2, "the compressed text of f.qdimacs");
}

#[test]
fn an_export_is_compressed_if_its_name_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name| {
        cbsolve_in(
            folder.path(),
            &format!("export -n 4 -H P3 --at-least 1 -o {name}"),
        )
    };
    for (name, start) in [("f.qcir.gz", "#QCIR"), ("f.GZ", "c cbsolve")] {
        export(name).exits(0);
        let file = std::fs::File::open(folder.path().join(name)).unwrap();
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
        assert!(text.starts_with(start), "{text}");
        cbsolve_in(folder.path(), &format!("qbf {name}")).exits(10);
    }
    export("f.qcir.xz").fails(2, "only with gzip");
}

#[test]
fn exported_circuits_have_the_answer_of_their_game() {
    for (k, code) in [(3, 10), (4, 20)] {
        let export = format!("export -n 4 -H P3 -F P4 --at-least {k} --format qcir");
        solve_file(cbsolve(&export).exits(0).stdout, "").exits(code);
    }
}

/// Wires are numbered from 1, the variables first. The output is the last wire, or its negation.
pub struct RandomCircuit {
    is_universal: Vec<bool>,
    gates: Vec<(&'static str, Vec<i32>)>,
    output: i32,
}

impl RandomCircuit {
    pub fn new(rng: &mut SmallRng) -> Self {
        let variables = rng.random_range(1..7);
        let last = variables + rng.random_range(0..12);
        let sign = |rng: &mut SmallRng| [-1, 1][rng.random_range(0..2)];
        let gate = |wire| {
            let some = rng.random_range(0..4);
            let kinds = [("and", some), ("or", some), ("xor", 2), ("ite", 3)];
            let (kind, inputs) = *kinds.choose(rng).unwrap();
            let inputs = (0..inputs).map(|_| sign(rng) * rng.random_range(1..wire));
            (kind, inputs.collect())
        };
        Self {
            gates: (variables + 1..=last).map(gate).collect(),
            is_universal: (0..variables).map(|_| rng.random()).collect(),
            output: sign(rng) * last,
        }
    }

    pub fn text(&self) -> String {
        let blocks = (self.is_universal.iter())
            .map(|&all| if all { "forall" } else { "exists" })
            .zip(1..)
            .map(|(word, wire)| format!("{word}({wire})\n"));
        let gates =
            (self.gates.iter().zip(self.is_universal.len() + 1..)).map(|((kind, inputs), wire)| {
                format!("{wire} = {kind}({})\n", inputs.iter().join(","))
            });
        let output = format!("output({})\n", self.output);
        // The gates may come in any order.
        let mut gates = gates.collect_vec();
        gates.shuffle(&mut SmallRng::seed_from_u64(self.gates.len() as u64));
        blocks.chain([output]).chain(gates).collect()
    }

    /// The truth value, once the first wires have `values` and with the literals of `fixed` true.
    fn is_true(&self, values: &[bool], fixed: &[i32]) -> bool {
        let of = |lit: i32| values[lit.unsigned_abs() as usize - 1] == (lit > 0);
        let with = |value| self.is_true(&[values, &[value]].concat(), fixed);
        let next = values.len() as i32 + 1;
        match self.is_universal.get(values.len()) {
            Some(_) if fixed.contains(&next) => with(true),
            Some(_) if fixed.contains(&-next) => with(false),
            Some(true) => with(false) && with(true),
            Some(false) => with(false) || with(true),
            None => match self.gates.get(values.len() - self.is_universal.len()) {
                Some(("and", inputs)) => with(inputs.iter().all(|&lit| of(lit))),
                Some(("or", inputs)) => with(inputs.iter().any(|&lit| of(lit))),
                Some(("xor", inputs)) => with(of(inputs[0]) != of(inputs[1])),
                Some((_, inputs)) => with(of(inputs[if of(inputs[0]) { 1 } else { 2 }])),
                None => of(self.output),
            },
        }
    }
}

#[test]
fn random_circuits_agree_with_their_truth_tables() {
    let mut rng = SmallRng::seed_from_u64(19);
    for _ in 0..3000 {
        let circuit = RandomCircuit::new(&mut rng);
        let (text, expected) = (circuit.text(), circuit.is_true(&[], &[]));
        let answer = Solver::new().solve_formula(&text.parse().unwrap()).unwrap();
        assert_eq!(answer.0, expected, "{text}");

        let (first, winning) = (circuit.is_universal[0], &answer.1);
        let block = circuit.is_universal.iter().take_while(|&&q| q == first);
        let chosen = if first == expected { 0 } else { block.count() };
        assert_eq!(winning.len(), chosen, "{text}");
        assert_eq!(circuit.is_true(&[], winning), expected, "{text}");
    }
}
