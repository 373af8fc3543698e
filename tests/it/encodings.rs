//! Every encoding, counter, format and formula engine, against the oracle.

use std::fs;
use std::path::Path;
use std::process::Command;

use cbsolve::{Counter, Encoding, Engine, ErrorKind, Game, Recipe, Solver};
use itertools::{Itertools, iproduct};

use crate::formula_files::{Qcir, assert_strict};
use crate::oracle::RuleSet;
use crate::random::{Case, Wanted};
use crate::run::{cbsolve, cbsolve_in};

/// Games that a tempting shortcut gets wrong, with their values.
const TRAPS: [(&str, u64); 9] = [
    // Blue can win inside the opening.
    (
        "-n 5 -H P3 --rules maker-maker --first blue --red 3-4 --blue 0-1,2-3",
        0,
    ),
    // Passing helps Red at bias 2.
    ("-n 4 -H K3 -F P4 --bias 2:1", 0),
    // It is not Maker-Breaker on the F-free sets.
    ("-n 5 -H K3 -F P4", 0),
    // An extra cell hurts Red.
    ("-n 5 -H K3 -F paw --red 0-1,1-2", 1),
    ("-n 5 -H K3 -F paw --red 0-1,1-2,2-3,3-4", 0),
    // A cell in no target matters.
    ("-n 1 --equation x=1 --rules avoider-enforcer", 0),
    ("-n 2 --equation x=1 --rules avoider-enforcer", 1),
    // Winning is not monotone in n.
    ("-n 2 -H perfect-matching --rules maker-breaker", 1),
    ("-n 4 -H perfect-matching --rules maker-breaker", 0),
];

fn export(
    game: &Game,
    k: u64,
    recipe: Recipe,
    format: &'static str,
) -> Result<String, cbsolve::Error> {
    let mut file = Vec::new();
    Solver::new()
        .recipe(recipe.format(format)?)
        .export(game, k, &mut file)?;
    Ok(String::from_utf8(file).unwrap())
}

fn own_solver(text: &str) -> bool {
    Solver::new()
        .solve_formula(&text.parse().unwrap())
        .unwrap()
        .0
}

pub fn depqbf(text: &str) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let output = Command::new("depqbf")
        .arg(file.path())
        .output()
        .expect("depqbf is installed");
    assert!(matches!(output.status.code(), Some(10 | 20)), "{output:?}");
    output.status.code() == Some(10)
}

/// `count` games of every kind, and half as many again of those that all three encodings take.
struct Sample {
    count: u64,
    free_cells: usize,
}

/// `CBSOLVE_GAMES` overrides the count, for a longer run.
fn sample(count: u64, free_cells: usize) -> Sample {
    let count = std::env::var("CBSOLVE_GAMES").map_or(count, |text| text.parse().unwrap());
    Sample { count, free_cells }
}

/// Whether the rules, read from the oracle's form of the game, let the encoding take it.
fn is_sound(encoding: Encoding, case: &Case) -> Option<bool> {
    let plain = &case.plain;
    let passing_is_idle = matches!(
        plain.rules,
        RuleSet::ConstructorBlocker | RuleSet::MakerBreaker
    );
    match encoding {
        Encoding::Direct => Some(true),
        Encoding::Corrective if plain.pg.is_some() || plain.rules == RuleSet::MakerMaker => {
            Some(true)
        }
        _ if plain.pg.is_some() || plain.rounds == Some(0) => None,
        _ if !passing_is_idle || plain.bias.0 == 1 => Some(passing_is_idle),
        Encoding::Corrective => (!plain.forbidden.is_empty()).then_some(false),
        _ => Some(false),
    }
}

/// The one test body. `decide` says whether Red reaches k by a recipe, or passes on its refusal.
fn agrees_with_the_oracle(
    Sample { count, free_cells }: Sample,
    encodings: &[Encoding],
    decide: impl Fn(&Game, u64, Recipe) -> Result<bool, cbsolve::Error>,
) {
    let mut refutations = vec![0; encodings.len()];
    let mut test = |case: &Case| {
        let value = case.value();
        for (nth, &encoding) in encodings.iter().enumerate() {
            // Without symmetry breaking half of the time, so that the encoding does all the work.
            let dice = case.seed as usize + nth;
            let recipe = (Recipe::new()
                .encoding(encoding)
                .counter(Counter::ALL[dice % 3]))
            .break_symmetry([0, 1, 0, 3, 0, 6][dice / 3 % 6])
            .real_turns(case.seed as u32 / 2 % 3);
            for k in [value, value + 1] {
                let context = format!("{case}, k = {k}, {recipe:?}");
                let answer = decide(&case.game, k, recipe);
                assert_ne!(
                    is_sound(encoding, case),
                    Some(answer.is_err()),
                    "{context}: {answer:?}"
                );
                match answer {
                    Ok(true) => assert!(k == value || encoding == Encoding::Pairing, "{context}"),
                    Ok(false) => assert!(k > value, "{context}"),
                    Err(ref error) => {
                        assert_eq!(error.kind(), ErrorKind::BadInput, "{context}: {error}");
                        assert!(error.to_string().contains("unsound"), "{context}: {error}");
                    }
                }
                refutations[nth] += u32::from(answer == Ok(false));
            }
        }
    };
    for (kind, seeds) in [
        (Wanted::ANY, 0..count),
        (Wanted::CEGAR, count..count * 3 / 2),
    ] {
        Wanted { free_cells, ..kind }.check(seeds, &mut test);
    }
    assert!(
        refutations.iter().all(|&count| count > 5),
        "{refutations:?}"
    );
}

const EXACT: &[Encoding] = &[Encoding::Direct, Encoding::Corrective];

fn by_engine(solver: Solver) -> impl Fn(&Game, u64, Recipe) -> Result<bool, cbsolve::Error> {
    move |game, k, recipe| {
        Ok(solver
            .clone()
            .recipe(recipe)
            .at_least(game, k)?
            .reaches(k)
            .unwrap())
    }
}

fn by_file(
    format: &'static str,
    solve: fn(&str) -> bool,
) -> impl Fn(&Game, u64, Recipe) -> Result<bool, cbsolve::Error> {
    move |game, k, recipe| {
        let text = export(game, k, recipe, format)?;
        if format != "qcir" {
            assert_strict(&text, format == "qdimacs");
        }
        Ok(solve(&text))
    }
}

#[test]
fn qdimacs_is_strict_and_right() {
    agrees_with_the_oracle(
        sample(500, 7),
        Encoding::ALL,
        by_file("qdimacs", own_solver),
    );
}

#[test]
fn qcir_is_strict_and_right() {
    agrees_with_the_oracle(
        sample(200, 4),
        Encoding::ALL,
        by_file("qcir", |text| {
            let circuit = Qcir::read(text);
            circuit
                .evaluate()
                .unwrap_or_else(|| own_solver(&circuit.to_qdimacs()))
        }),
    );
}

#[test]
fn qcir_quantifies_only_the_players_choices() {
    for options in [
        "--encoding direct",
        "--encoding corrective",
        "--encoding pairing",
    ] {
        let game = "-n 6 -H P3 -F P4 --at-least 3 --break-symmetry 3 --format qcir";
        let text = cbsolve(&format!("export {game} {options}")).exits(0).stdout;
        let blocks = text.lines().filter_map(|line| line.strip_prefix("exists("));
        for number in blocks.flat_map(|block| block.trim_end_matches(')').split(", ")) {
            assert!(
                text.contains(&format!("# var {number} ")),
                "{options}: {number}"
            );
        }
        let demands = text.lines().last().unwrap().split(',').count();
        let gates = text.lines().filter(|line| line.contains(" = ")).count();
        assert!(demands * 10 < gates, "{options}: {demands} of {gates}");
    }
}

#[test]
fn dimacs_is_strict_and_right() {
    agrees_with_the_oracle(sample(150, 8), EXACT, by_file("dimacs", own_solver));
}

#[test]
fn the_engine_qbf_is_right() {
    agrees_with_the_oracle(
        sample(300, 8),
        Encoding::ALL,
        by_engine(Solver::new().engine(Engine::Qbf)),
    );
}

#[test]
fn the_engine_expand_is_right() {
    agrees_with_the_oracle(
        sample(200, 9),
        EXACT,
        by_engine(Solver::new().engine(Engine::Expand)),
    );
}

#[test]
#[ignore = "needs depqbf"]
fn depqbf_agrees_with_the_oracle_on_exports() {
    agrees_with_the_oracle(sample(100, 7), Encoding::ALL, by_file("qdimacs", depqbf));
}

#[test]
#[ignore = "needs depqbf"]
fn the_engine_external_is_right() {
    agrees_with_the_oracle(
        sample(50, 7),
        Encoding::ALL,
        by_engine(Solver::new().external_solver("depqbf")),
    );
}

#[test]
fn no_encoding_takes_an_unsound_shortcut() {
    for ((game, value), encoding, counter, opening) in
        iproduct!(TRAPS, Encoding::ALL, Counter::ALL, [0, 6])
    {
        let options =
            format!("{game} --encoding {encoding} --counter {counter} --break-symmetry {opening}");
        let is_unsound = match encoding {
            Encoding::Direct => false,
            _ if game.contains("maker-maker") => *encoding == Encoding::Pairing,
            _ => game.contains("2:1") || game.contains("avoider"),
        };
        for k in [value, value + 1] {
            let run = cbsolve(&format!("export {options} --at-least {k}"));
            if is_unsound {
                run.fails(2, "unsound");
            } else if *encoding != Encoding::Pairing || k == value {
                assert_eq!(
                    own_solver(&run.exits(0).stdout),
                    k == value,
                    "{options}, k = {k}"
                );
            }
        }
    }
    for ((game, value), engine) in iproduct!(TRAPS, ["qbf", "expand"]) {
        let run = cbsolve(&format!("solve {game} --engine {engine} --json")).exits(0);
        assert_eq!(run.json()["value"], value, "{game}, {engine}");
    }
}

/// The random games are too short for Blue's older claims to be summed up, or for a wide count.
#[test]
fn long_games_have_the_value_that_the_search_finds() {
    for game in [
        "-n 6 -H P4 -F P5",
        "-n 6 -H K2 -F K3 --counter sequential",
        "-n 5 -H P3 --bias 1:2 --counter adder",
        "-n 11 --progression 1 --rules constructor-blocker --bias 1:4",
        "-n 12 --equation x+y=z --rules constructor-blocker --bias 1:9 --red 1,2,4",
        "-n 15 --equation x=2y --rules constructor-blocker --bias 1:9 --red 2,4,6",
    ] {
        let value = |engine| {
            cbsolve(&format!("solve {game} --engine {engine} --json"))
                .exits(0)
                .json()["value"]
                .take()
        };
        let expected = value("search");
        assert_eq!(value("qbf"), expected, "{game}");
        // Only a file leaves Blue's latest claims as numbers.
        if game.contains("1:9") {
            let expected = expected.as_u64().unwrap();
            for k in [expected, expected + 1] {
                let file = cbsolve(&format!("export {game} --at-least {k}")).exits(0);
                assert_eq!(own_solver(&file.stdout), k == expected, "{game}, k = {k}");
            }
        }
    }
}

#[test]
fn a_pairing_proves_what_it_should_and_no_more() {
    let solve = |options: &str| {
        own_solver(
            &cbsolve(&format!("export --encoding pairing {options}"))
                .exits(0)
                .stdout,
        )
    };
    // Breaker pairs opposite edges.
    assert!(!solve("--host C4 -H M2 --at-least 1 --real-turns 0"));
    // Breaker wins this game, but only after some real turns.
    assert!(solve("-n 4 -H K3 --at-least 1 --real-turns 0"));
    assert!(!solve("-n 4 -H K3 --at-least 1 --real-turns 2"));
}

#[test]
#[ignore = "needs rate"]
fn rate_accepts_the_drat_proof_and_only_for_its_formula() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: String| cbsolve_in(folder.path(), &arguments).exits(0);
    for (game, k) in [
        ("-n 6 -H P4 -F P5", 5),
        ("-n 7 -F K3 --rules last-move", 1),
        ("-n 4 -H K3 --rounds 0", 1),
    ] {
        run(format!(
            "solve {game} --at-least {k} --engine expand --drat proof.drat"
        ));
        for asked in [k, k - 1] {
            run(format!(
                "export {game} --at-least {asked} --format dimacs -o game.cnf"
            ));
            let rate = Command::new("rate")
                .args(["game.cnf", "proof.drat"])
                .current_dir(&folder)
                .output();
            let stdout = String::from_utf8(rate.expect("rate is installed").stdout).unwrap();
            assert_eq!(
                stdout.lines().contains(&"s VERIFIED"),
                asked == k,
                "{game}: {stdout}"
            );
        }
    }
}

#[test]
fn only_a_refutation_leaves_a_drat_file() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |options| {
        cbsolve_in(
            folder.path(),
            &format!("solve -n 5 -H K3 --drat proof {options}"),
        )
    };
    assert!(
        solve("--at-least 1")
            .exits(0)
            .stderr
            .contains("no DRAT proof")
    );
    solve("--at-least 2 --time-limit 0").exits(3);
    solve("--at-least 2 --engine search").fails(2, "only the engine expand");
    solve("").fails(2, "--at-least");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    assert_eq!(
        solve("--at-least 2 --json").exits(0).json()["reached"],
        false
    );
    assert!(
        fs::read_to_string(folder.path().join("proof"))
            .unwrap()
            .lines()
            .contains(&"0")
    );
}

#[test]
fn what_is_too_large_or_makes_no_sense_is_refused_before_any_output() {
    for (options, cause) in [
        ("-n 64 -H P5 --at-least 1", "estimated"),
        (
            "-n 24 -H K3 -F P5 --at-least 9 --encoding direct",
            "estimated",
        ),
        ("-n 30 -H P4 --at-least 50000", "estimated"),
        ("-n 12 -H K4 --at-least 2 --format dimacs", "estimated"),
        (
            "-n 5 -H K3 --at-least 1 --format dimacs --encoding pairing",
            "no expansion",
        ),
        ("-n 5 -H K3", "--at-least"),
        (
            "-n 5 -H K3 --at-least 1 --encoding corective",
            "did you mean corrective?",
        ),
    ] {
        cbsolve(&format!("export {options}")).fails(2, cause);
    }
    cbsolve("export -n 5 -H K3 --at-least 1 -o missing/folder/f").fails(1, "cannot write");
}

#[test]
fn the_comments_hold_the_game_and_keep_its_names_as_text() {
    let file = r#"{"version": 1, "cells": ["a\u2028p cnf", "b", "c"], "targets": [["a\u2028p cnf", "b"], ["b", "c"]]}"#;
    let game = Game::builder()
        .hypergraph(file.parse().unwrap())
        .build()
        .unwrap();
    let text = export(&game, 1, Recipe::new().break_symmetry(0), "qdimacs").unwrap();
    assert_strict(&text, true);
    let record = text
        .lines()
        .find_map(|line| line.strip_prefix("c game "))
        .unwrap();
    assert_eq!(serde_json::from_str::<Game>(record).unwrap(), game);
    // The outermost block's assignment, read through the map, is the one winning move.
    let answer = Solver::new().solve_formula(&text.parse().unwrap()).unwrap();
    let label = |number| {
        text.lines()
            .find_map(|line| line.strip_prefix(&format!("c var {number} ")))
    };
    assert_eq!(
        answer.1.iter().filter_map(label).collect_vec(),
        ["turn 1 red claims b"]
    );
}

/// Set `CBSOLVE_REGENERATE` to rewrite them.
#[test]
fn the_example_formulas_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("encodings/examples");
    let game = "-n 5 --progression 3 --break-symmetry 0";
    let examples = [
        ("direct.qdimacs", "--encoding direct"),
        ("corrective.qdimacs", "--encoding corrective"),
        ("corrective.qcir", "--encoding corrective --format qcir"),
        ("pairing.qdimacs", "--encoding pairing --real-turns 0"),
        ("expansion.cnf", "--format dimacs"),
    ];
    for (name, options) in examples {
        let text = cbsolve(&format!("export {game} {options}")).exits(0).stdout;
        if std::env::var_os("CBSOLVE_REGENERATE").is_some() {
            fs::write(folder.join(name), &text).unwrap();
        }
        assert_eq!(
            fs::read_to_string(folder.join(name)).unwrap(),
            text,
            "{name}"
        );
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), examples.len());
}
