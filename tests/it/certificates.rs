//! Certificates through the library and the command line.

use std::path::Path;
use std::time::Duration;

use cbsolve::{Engine, ErrorKind, Game, Halt, Interrupt, Solver};
use serde_json::{Value, json};

use crate::random::{Case, Wanted};
use crate::run::{cbsolve, cbsolve_in};

#[test]
fn every_rule_set_is_certified_at_the_oracles_value() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let is_certified = |case: &Case, engine| {
        let (solver, value) = (
            Solver::new().engine(engine).certificate(&path),
            case.value(),
        );
        let verify = || {
            Solver::new()
                .verify(&path)
                .unwrap_or_else(|e| panic!("{e}: {case}"))
        };
        solver.solve(&case.game).unwrap();
        let certified = verify();
        assert_eq!(certified.game(), &case.game, "{case}");
        assert_eq!(certified.bounds().value(), Some(value), "{case}");

        std::fs::remove_file(&path).unwrap();
        let solution = solver.at_least(&case.game, case.seed % 4).unwrap();
        let certified = verify();
        let (lower, upper) = (certified.bounds().lower(), certified.bounds().upper());
        assert_eq!(
            (lower, upper),
            (solution.lower(), solution.upper()),
            "{case}"
        );
    };
    Wanted::ANY.check(5000..5400, |case| is_certified(case, Engine::Search));
    Wanted::CEGAR.check(5000..5400, |case| is_certified(case, Engine::Auto));
}

/// Runs a command with `--certificate`, and gives its JSON and that of `verify`.
fn certify(arguments: &str, exit: i32) -> (Value, Value) {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), &format!("{arguments} --json"));
    let answer = run(&format!("{arguments} --certificate proof"))
        .exits(exit)
        .json();
    let verified = run("verify proof").exits(0).json();
    assert_eq!(
        (&verified["valid"], &verified["game"]),
        (&json!(true), &answer["game"])
    );
    (answer, verified)
}

#[test]
fn verify_states_the_bounds_that_solve_printed() {
    for (arguments, exit) in [
        ("-n 7 -H P4 -F P5", 0),
        ("-n 7 -H P4 -F P5 --at-least 2", 0),
        ("-n 7 -H P4 -F P5 --at-least 99999999999", 0),
        ("-n 6 -H P3 -F P4 --bias 1:2 --first blue", 0),
        ("-n 6 -H K3 -F P5 --bias 2:1 --red 0-1 --blue 1-2,0-3", 0),
        ("-n 40 -H P3 -F P5 --rounds 2", 0),
        ("-n 40 -H P4 -F P5 --rounds 2 --bias 2:1", 0),
        ("-n 5 -H K3 --rounds 4294967295", 0),
        ("-n 64 -H K2 -F P3 --rules saturation", 0),
        ("--host petersen -H P3 -F P4 --rules shared-ban", 0),
        ("-n 7 -H K2 -F spanning-tree --rules saturation", 0),
        ("-n 12 -H K3 --time-limit 0.2 --threads 2", 3),
        ("-n 12 -H K3 --bias 2:2 --time-limit 0.2 --threads 2", 3),
    ] {
        let (answer, verified) = certify(&format!("solve {arguments}"), exit);
        for key in ["value", "lower", "upper"] {
            assert_eq!(verified[key], answer[key], "{arguments}");
        }
    }
}

#[test]
fn verify_shows_the_edges_that_it_used() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| cbsolve_in(folder.path(), arguments).exits(0);
    run("solve -n 5 -H S2 -F paw -F odd-cycles --certificate proof");
    let shown = run("verify proof --edges").stdout;
    for line in [
        "H = S2: 3 vertices, edges 0-1 0-2\n",
        "F = paw: 4 vertices, edges 0-1 0-2 1-2 2-3\n",
        "F = odd-cycles: a family",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
    let expanded = &run("verify proof --edges --json").json()["expanded"];
    assert_eq!(expanded["count"][0]["edges"], json!([[0, 1], [0, 2]]));
}

#[test]
fn least_n_is_certified_with_every_smaller_n() {
    for (arguments, least_n, games) in [
        ("--equation x-y=3z", json!(7), 7),
        ("--equation x-y=3z --max-n 5", json!(null), 5),
        (
            "--equation x-y=z --rules avoider-enforcer --blue 3",
            json!(4),
            2,
        ),
        ("-H K3 --rules maker-breaker", json!(5), 5),
    ] {
        let (answer, verified) = certify(&format!("least-n {arguments}"), 0);
        assert_eq!(
            (&answer["least_n"], &verified["least_n"]),
            (&least_n, &least_n),
            "{arguments}"
        );
        assert_eq!(verified["searched_to"], answer["searched_to"]);
        assert_eq!(verified["games"].as_array().unwrap().len(), games);
    }
    let (_, one_size) = certify("solve -n 7 --equation x-y=3z", 0);
    assert_eq!(
        (&one_size["value"], &one_size["least_n"]),
        (&json!(1), &json!(null))
    );
}

#[test]
fn an_interrupt_leaves_a_proof_of_the_bounds_reached() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let game = Game::builder()
        .n(12)
        .count("K3".parse().unwrap())
        .build()
        .unwrap();
    let interrupt = Interrupt::new();
    let solver = Solver::new()
        .certificate(&path)
        .interrupt(interrupt.clone());
    let stop = interrupt.clone();
    let solution = solver
        .on_progress(move |_| stop.trigger())
        .solve(&game)
        .unwrap();
    assert_eq!(solution.halt(), Some(Halt::Interrupted));
    assert_eq!(
        Solver::new().verify(&path).unwrap().bounds().lower(),
        solution.lower()
    );

    let halted = |solver: Solver| solver.verify(&path).unwrap_err().kind();
    assert_eq!(
        halted(Solver::new().interrupt(interrupt)),
        ErrorKind::Halted(Halt::Interrupted)
    );
    assert_eq!(
        halted(Solver::new().time_limit(Duration::ZERO)),
        ErrorKind::Halted(Halt::Time)
    );
}

#[test]
fn a_certificate_that_cannot_be_made_is_refused_before_solving() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| cbsolve_in(folder.path(), arguments);
    run("solve -n 30 -H K3 --certificate no/such/proof").fails(1, "cannot write no/such/proof");
    run("least-n --progression 9 --certificate .").fails(1, "cannot write");
    std::fs::write(folder.path().join("old"), "kept").unwrap();
    run("solve -n 5 -H K3 -F P3 --red 0-1,1-2 --certificate old").fails(2, "forbidden set");
    run("solve -n 4 -H K3 --engine qbf --certificate old").fails(2, "the engine qbf");
    assert_eq!(std::fs::read(folder.path().join("old")).unwrap(), b"kept");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn version_1_files_are_still_accepted() {
    let folder = Path::new("tests/fixtures/certificates-v1");
    let index = std::fs::read_to_string(folder.join("index.tsv")).unwrap();
    for row in index.lines().skip(1) {
        let [file, key, expected, _command] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let verified = cbsolve(&format!("verify {} --json", folder.join(file).display()));
        assert_eq!(
            verified.exits(0).json()[key].to_string(),
            expected,
            "{file}"
        );
    }
    assert_eq!(index.lines().count(), folder.read_dir().unwrap().count());
}

#[test]
fn ceilings_and_waiting_plans_of_version_2_open_as_proofs_and_as_checkpoints() {
    for (name, game, value) in [
        ("ceilings", "-n 12 -H P4 -F P5", 18),
        ("waiting", "-n 10 -H P3 -F P4 --bias 1:3", 4),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let fixture = format!("tests/fixtures/certificates-v2/{name}.cert");
        std::fs::copy(fixture, folder.path().join("saved")).unwrap();
        let run = |line: &str| cbsolve_in(folder.path(), line).exits(0).json();
        assert_eq!(run("verify saved --json")["value"], value);
        let resumed = run(&format!("solve {game} --checkpoint saved --json"));
        assert!(
            resumed["value"] == value && resumed["stats"]["positions"] == 0,
            "{resumed}"
        );
    }
}

/// Red wins K6 if he is second, and neither player wins K5.
#[test]
fn the_second_player_wins_sim_and_five_vertices_are_a_draw() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| cbsolve_in(folder.path(), line).exits(0).json();
    for (n, first, value) in [(6, "blue", 1), (6, "red", 0), (5, "blue", 0), (5, "red", 0)] {
        let game = format!("-n {n} -H K3 --rules avoider-avoider --first {first}");
        let solved = run(&format!("solve {game} --certificate sim.cert --json"));
        assert_eq!(solved["value"], value, "{game}");
        assert_eq!(run("verify sim.cert --json")["value"], value, "{game}");
    }
    let stored = cbsolve("verify tests/fixtures/certificates-v3/sim.cert --json");
    assert_eq!(stored.exits(0).json()["value"], 0);
}

/// The triangles of K6 as a listed board.
#[test]
fn stored_images_of_relevance_zone_lemmas_are_read() {
    let stored = cbsolve("verify tests/fixtures/certificates-v3/images.cert --json");
    assert_eq!(stored.exits(0).json()["value"], 2);
}
