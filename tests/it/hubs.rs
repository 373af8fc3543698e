//! Lower bounds from play around hubs, through the library and the command.

use std::fs;
use std::time::Duration;

use cbsolve::study::{Analysis, Table};
use cbsolve::{Engine, ErrorKind, Game, GameBuilder, Graph, Halt, Interrupt, Solver};
use serde_json::{Value, json};

use crate::hub_games::HubCase;
use crate::known::rows;
use crate::run::{cbsolve, cbsolve_in};

fn game(n: usize, counted: &str, forbidden: &str) -> GameBuilder {
    let game = Game::builder().n(n).count(counted.parse().unwrap());
    game.forbid(forbidden.parse().unwrap())
}

/// The bound, which a checked certificate must prove and its stages add up to.
fn certified(game: &GameBuilder, (hubs, restart): (usize, bool)) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = (folder.path().join("proof"), game.build_large().unwrap());
    let bound = Solver::new()
        .certificate(&path)
        .bound(&game, hubs, restart)
        .unwrap();
    let checked = Solver::new().verify(&path);
    let checked = checked.unwrap_or_else(|error| panic!("{error}: {game}, {hubs:?}"));
    assert_eq!(
        (
            checked.game(),
            checked.bounds().lower(),
            checked.bounds().upper()
        ),
        (&game, bound.lower(), None)
    );
    let stages = json!(bound)["stages"].take();
    let copies = stages
        .as_array()
        .unwrap()
        .iter()
        .map(|stage| stage["copies"].as_u64().unwrap());
    assert!(copies.sum::<u64>() >= bound.lower());
    bound.lower()
}

#[test]
fn without_restarts_the_bound_is_the_oracles_value_on_the_host() {
    for seed in 1000..1150 {
        let case = HubCase::draw(seed, [8, 7, 5, 5]);
        let bound = certified(&case.choices(), (case.hubs, false));
        assert_eq!(bound, case.plain(&case.host()).value(), "{case:?}");
    }
}

#[test]
fn without_restarts_the_bound_is_the_engines_value_on_the_host() {
    for seed in 0..120 {
        let case = HubCase::draw(seed, [14, 10, 8, 7]);
        let choices = match seed % 12 {
            0 => case.choices().forbid("cycles".parse().unwrap()),
            1 => case.choices().forbid("odd-cycles".parse().unwrap()),
            2 => case.choices().count("cycles".parse().unwrap()),
            _ => case.choices(),
        };
        let bound = certified(&choices, (case.hubs, false));
        let host = Graph::new(case.n, case.host()).unwrap();
        let engine = [Engine::Cegar, Engine::Search][seed as usize / 12 % 2];
        let exact = Solver::new()
            .engine(engine)
            .solve(&choices.host(host).build().unwrap());
        assert_eq!(Some(bound), exact.unwrap().value(), "{case:?}");
    }
}

#[test]
fn with_restarts_the_bound_lies_between_that_and_the_value() {
    let mut helped = 0;
    for seed in 0..150 {
        let case = HubCase::draw(seed, [7, 7, 6, 6]);
        let [without, with] =
            [false, true].map(|restart| certified(&case.choices(), (case.hubs, restart)));
        let reached = Solver::new().at_least(&case.choices().build().unwrap(), with);
        assert!(
            without <= with && reached.unwrap().lower() >= with,
            "{case:?}"
        );
        helped += u32::from(without < with);
    }
    assert!(helped > 10, "{helped}");
}

#[test]
fn no_bound_exceeds_a_known_value() {
    let mut compared = 0;
    for row in ["constructor-blocker", "variants", "published"]
        .into_iter()
        .flat_map(rows)
    {
        let Some(game) = row
            .arguments
            .strip_prefix("solve ")
            .filter(|_| row.key == "value")
        else {
            continue;
        };
        for hubs in 1..=2 {
            let run = cbsolve(&format!("bound {game} --hubs {hubs} --json"));
            if run.code == Some(2) {
                run.fails(2, "hubs");
                break;
            }
            assert!(
                run.exits(0).json()["lower"].as_u64() <= Some(row.expected),
                "{game}"
            );
            compared += 1;
        }
    }
    assert!(compared > 400, "{compared}");
}

#[test]
fn two_hubs_beat_the_papers_strategy_and_meet_its_formula() {
    assert_eq!(certified(&game(62, "P4", "P5"), (2, false)), 600);
    assert_eq!(certified(&game(62, "P4", "P5"), (2, true)), 606);
    assert_eq!(certified(&game(70, "P3", "P4"), (2, false)), 34 * 33);
}

#[test]
fn the_largest_board_restarts_hundreds_of_times() {
    // Each edge costs him its two vertices, and one that Blue spoils. An isolated vertex in H
    // changes no score, and keeps gadgets out, which do better.
    assert!((333..400).contains(&certified(&game(1000, "g6:B_", "P3"), (1, true))));
    assert!((450..500).contains(&certified(&game(1000, "K2", "P3"), (1, true))));
    let printed = cbsolve("bound -n 100 -H g6:B_ -F P3 --hubs 1")
        .exits(0)
        .stdout;
    assert!(
        printed.ends_with("an edge (27 times), then a graph with at least 8 copies of H within 17 vertices, in one line of play.\n"),
        "{printed}"
    );
    let crushing = game(1000, "K2", "P3").bias("1:4000000000".parse().unwrap());
    assert_eq!(certified(&crushing, (1, false)), 1);
}

#[test]
fn large_patterns_are_counted_or_the_score_is_refused() {
    let stars = |counted: &str| Game::builder().n(121).count(counted.parse().unwrap());
    // The star gets 60 leaves.
    assert_eq!(
        certified(&stars("S30"), (1, false)),
        118_264_581_564_861_424
    );
    let too_many = stars("S40").n(301).build_large().unwrap();
    let error = Solver::new().bound(&too_many, 1, true).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

#[test]
fn an_isolated_vertex_keeps_a_pattern_in_force_on_the_remainder() {
    let padded = Graph::new(12, [(0, 1), (1, 2)]).unwrap();
    let matching = Game::builder()
        .n(12)
        .count("K2".parse().unwrap())
        .forbid(padded.into());
    assert_eq!(
        certified(&matching, (1, true)),
        certified(&game(12, "K2", "P3"), (1, true))
    );
}

#[test]
fn a_disconnected_forbidden_graph_rules_out_restarts() {
    let run = cbsolve("bound -n 30 -H K2 -F M2 --hubs 1 --json").exits(0);
    assert!(run.stderr.contains("disconnected"));
    assert_eq!(
        [&run.json()["lower"], &run.json()["restart"]],
        [&json!(15), &json!(false)]
    );
}

#[test]
fn a_bound_is_never_given_as_the_value() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0);
    let bound = "bound -n 38 -H P4 -F P5 --hubs 2 --certificate proof";
    let text = "g(38, P4, P5) >= 216\nConstructor builds a double star with 12 and 18 leaves, in one line of play.\n";
    assert_eq!(run(bound).stdout, text);
    assert!(run("verify proof").stdout.contains("g(38, P4, P5) >= 216"));
    for printed in [
        run(&format!("{bound} --json")).json(),
        run("verify proof --json").json(),
    ] {
        let keys = ["value", "lower", "upper"].map(|key| printed[key].clone());
        assert_eq!(keys, [Value::Null, json!(216), Value::Null]);
        assert_eq!(printed["game"]["n"], 38);
    }
}

#[test]
fn a_weaker_proof_does_not_replace_a_stronger_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0);
    run("bound -n 26 -H P4 -F P5 --hubs 2 --certificate large");
    run("bound -n 26 -H P4 -F P5 --hubs 1 --certificate large");
    assert!(run("verify large --json").json()["lower"].as_u64() > Some(90));
    run("solve -n 9 -H P4 -F P5 --at-least 9 --certificate both");
    run("bound -n 9 -H P4 -F P5 --hubs 2 --certificate both");
    assert_eq!(run("verify both --json").json()["value"], 8);
}

#[test]
fn a_stopped_search_gives_the_best_bound_so_far_with_its_proof() {
    let folder = tempfile::tempdir().unwrap();
    let (path, interrupt) = (folder.path().join("proof"), Interrupt::new());
    let large = game(1000, "P4", "P5").build_large().unwrap();
    let solver = Solver::new()
        .certificate(&path)
        .interrupt(interrupt.clone());
    let solver = solver.on_progress(move |progress| {
        assert_eq!(progress.bounds().upper(), None);
        if progress.bounds().lower() > 1000 {
            interrupt.trigger();
        }
    });
    let bound = solver.bound(&large, 2, true).unwrap();
    assert!(bound.halt() == Some(Halt::Interrupted) && bound.lower() > 1000);
    assert_eq!(
        Solver::new().verify(&path).unwrap().bounds().lower(),
        bound.lower()
    );

    let at_once = Solver::new()
        .time_limit(Duration::ZERO)
        .bound(&large, 2, true);
    assert_eq!(at_once.unwrap().halt(), Some(Halt::Time));
    for (limit, cause) in [
        ("--time-limit 0.3", "time"),
        ("--memory-limit 1M", "memory"),
    ] {
        let run = cbsolve(&format!("bound -n 1000 -H P4 -F P5 --hubs 2 {limit}")).exits(3);
        assert!(run.stdout.starts_with("g(1000, P4, P5) >= ") && run.stdout.contains(cause));
    }
}

#[test]
fn games_that_do_not_fit_are_refused_with_the_reason() {
    for (arguments, reason) in [
        (
            "-n 90 -H hamilton-cycle --hubs 2",
            "hamilton-cycle spans the board",
        ),
        (
            "-n 90 -H K3 -F perfect-matching --hubs 2",
            "spans the board",
        ),
        ("-n 90 -H K3 --rounds 5 --hubs 2", "leave out --rounds"),
        ("--host K3,3 -H P3 --hubs 2", "in place of --host"),
        (
            "-n 90 -H K3 --rules saturation --hubs 2",
            "these rules are saturation",
        ),
        ("-n 90 -H K3 --bias 2:1 --hubs 2", "a bias of 1:b"),
        (
            "-n 9 -H K3 --red 0-1 --hubs 2",
            "leave out --red and --blue",
        ),
        ("-n 90 -H K3 --blue 0-1 --hubs 2", "a start position"),
        ("-n 90 --progression 3 --hubs 2", "not a graph"),
        ("-n 90 -H K3 --hubs 2 --engine search", "leave out --engine"),
        ("-n 90 -H K3 --hubs 5", "from 1 to 4"),
        ("-n 90 -H K3 --hubs 0", "from 1 to 4"),
        ("-n 1001 -H K3 --hubs 1", "the limit is 1000"),
        (
            "-n 200 -H K3 --hubs 4",
            "81 types of vertex, which makes about 8e70",
        ),
    ] {
        for command in ["bound", "table"] {
            let run = cbsolve(&format!("{command} {arguments}"));
            assert_eq!(run.stdout, "");
            run.fails(2, reason);
        }
    }
    cbsolve("table -H K3 --hubs 1").fails(2, "needs the board sizes");
    cbsolve("table -n 5..6 -H K3 --hubs 1 --format b-file").fails(2, "only lower bounds");
    cbsolve("table -n 5..6 -H K3 --hubs 1 --power nan").fails(2, "from 0 to 16");
}

#[test]
fn all_that_needs_cells_refuses_a_large_board() {
    let choices = game(65, "P4", "P5");
    assert_eq!(choices.build().unwrap_err().kind(), ErrorKind::TooLarge);
    let (large, solver) = (choices.build_large().unwrap(), Solver::new());
    assert_eq!(large.cells().count(), 0);
    let mut table = Table::default();
    table.push(large.clone(), &[]);
    for error in [
        large.cell("63-64").err(),
        solver.solve(&large).err(),
        solver.explain(&large).err(),
        solver.extremal(&large).err(),
        Analysis::new(&solver, &large).err(),
        table.rows(&solver).next().unwrap().err(),
    ] {
        assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::TooLarge));
    }
}

#[test]
fn each_row_of_a_table_is_the_bound_of_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let table = "table -n 1..26,19 -H P4 -F P5 --bias 1:1..2 --hubs 2 --verify --json --plot p.svg";
    let printed = cbsolve_in(folder.path(), table).exits(0).json();
    let rows = printed["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 54);
    for row in rows {
        let game: Game = serde_json::from_value(row["game"].clone()).unwrap();
        let lower = Solver::new().bound(&game, 2, true).unwrap().lower();
        assert_eq!(
            [&row["lower"], &row["value"], &row["verified"]],
            [&json!(lower), &Value::Null, &json!(true)]
        );
        let ratio = lower as f64 / game.n().unwrap().pow(2) as f64;
        assert!((row["ratio"].as_f64().unwrap() - ratio).abs() < 1e-12);
    }
    assert!(
        (rows[25]["published"]["upper"].as_f64().unwrap() - 0.171_572_875_253_81).abs() < 1e-12
    );
    assert_eq!(rows[52]["published"], Value::Null);
    let plot = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    for text in ["bound/n^2", "limit: 0.1716", ">0.1<"] {
        assert!(plot.contains(text), "{text}");
    }
}

#[test]
fn a_table_divides_by_the_published_power_or_the_chosen_one() {
    let table = |options| {
        cbsolve(&format!(
            "table -n 100 -H K2 -F S4 --hubs 1 --no-restart {options}"
        ))
        .exits(0)
        .stdout
    };
    assert!(table("").contains("bound/n  limit") && table("").contains("1.500 [1]"));
    assert!(table("--power 1.5").contains("bound/n^1.5  construction"));
    assert!(table("--format csv").contains(",power,ratio,published_lower,published_upper,"));
    assert!(table("--known").contains("149 [1]"));
}

#[test]
fn stored_certificates_of_version_2_still_open() {
    for (name, lower) in [("double-star", 340), ("three-hubs", 16), ("matching", 35)] {
        let run = cbsolve(&format!(
            "verify tests/fixtures/certificates-v2/{name}.cert --json"
        ));
        assert_eq!(run.exits(0).json()["lower"], lower, "{name}");
    }
}
