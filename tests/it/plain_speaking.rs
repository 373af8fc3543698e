//! Output that must not mislead: what a stopped run knows, who wins, and what a line forces.

use std::fs;

use cbsolve::study::{Analysis, PictureFormat};
use cbsolve::{Graph, Pattern, Player, Solver};
use itertools::Itertools;
use serde_json::json;

use crate::oracle::copies;
use crate::random::Wanted;
use crate::run::{cbsolve, cbsolve_in};

const SMALL: Wanted = Wanted {
    free_cells: 8,
    ..Wanted::ANY
};

#[track_caller]
fn shows(arguments: &str, code: i32, expected: &str) {
    let run = cbsolve(arguments).exits(code);
    assert!(run.stdout.contains(expected), "no {expected:?} in {run:#?}");
}

#[test]
fn a_move_is_forced_if_it_alone_keeps_the_value_or_averts_defeat() {
    let (mut alone, mut blocks) = (0, 0);
    SMALL.check(0..400, |case| {
        let explanation = Solver::new().explain(&case.game).unwrap();
        let shown = json!(explanation);
        let mut analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
        let mut position = analysis.start();
        for ((_, step), shown) in explanation.line().zip(shown["line"].as_array().unwrap()) {
            let values = analysis.move_values(&position).unwrap();
            let classes = values.classes();
            let best = classes.filter(|&(_, bounds)| bounds == explanation.bounds());
            let is_alone = values.classes().len() > 1 && best.count() == 1;
            match shown["blocks"].as_array() {
                None => assert_eq!(shown["forced"], is_alone, "{case}"),
                Some(target) => {
                    assert!(!is_alone || shown["forced"] == true, "{case}");
                    let held = position.cells(position.mover().unwrap().opponent());
                    let held = held.map(|c| json!(case.game.cell_name(c))).collect_vec();
                    let open = target.iter().filter(|cell| !held.contains(cell));
                    assert_eq!(open.collect_vec(), [&shown["move"]], "{case}");
                    blocks += 1;
                }
            }
            alone += usize::from(is_alone);
            position = analysis.play(&position, step).unwrap();
        }
    });
    assert!(alone > 50 && blocks > 5, "{alone}, {blocks}");
}

#[test]
fn the_line_names_the_target_that_decides() {
    let maker = "explain -n 4 --equation x-y=z";
    shows(maker, 0, "value = 1: Maker wins\n");
    shows(maker, 0, "(* optimal; 1: Maker wins; 0: Breaker wins)");
    shows(maker, 0, "1. Maker       2  (forced)\n");
    shows(maker, 0, "Maker wins with the target ");
    let avoider = "explain -n 3 -H K2 --rules avoider-enforcer";
    shows(avoider, 0, "Avoider loses with the target ");
    let target = |game| cbsolve(&format!("explain {game} --json")).json()["final"]["target"].take();
    assert_eq!(
        target("-n 3 --progression 3 --blue 1,2 --first blue --rules maker-maker"),
        json!({"player": "blue", "cells": ["1", "2", "3"]})
    );
    assert_eq!(target("-n 4 --progression 3"), json!(null));
    assert_eq!(target("-n 5 -H K2"), json!(null));
}

#[test]
fn a_caption_states_the_whole_game() {
    let game = cbsolve::Game::builder().n(5).count("P3".parse().unwrap());
    let game = game.forbid("C4".parse().unwrap()).first(Player::Blue);
    let game = game.bias("1:2".parse().unwrap()).rounds(3).red("0-1");
    let explanation = Solver::new().explain(&game.build().unwrap()).unwrap();
    for format in [PictureFormat::Svg, PictureFormat::Tikz, PictureFormat::Dot] {
        let picture = explanation.picture(format).unwrap();
        let is_drawn = |line: &&str| !line.starts_with('%') && !line.starts_with("<title");
        let drawn = picture.lines().filter(is_drawn).join("");
        for word in ["K5", "P3", "C4", "first", "1:2", "rounds", "starts"] {
            assert!(drawn.contains(word), "no {word} in {picture}");
        }
    }
}

#[test]
fn a_small_graph_prints_as_a_name_of_itself() {
    let name = |code: &str| code.parse::<Pattern>().unwrap().to_string();
    assert_eq!(
        ["g6:Bw", "g6:Ch", "g6:CF", "g6:C]", "g6:Cn", "g6:CK"].map(name),
        ["K3", "P4", "S3", "C4", "diamond", "2K2"]
    );
    let mut names = Vec::new();
    for n in 2..=5 {
        for edges in (0..n).tuple_combinations().powerset() {
            let code = Graph::new(n, edges.clone()).unwrap().to_graph6();
            let name = name(&format!("g6:{code}"));
            let named: Graph = name.parse().unwrap();
            assert_eq!((named.vertices(), named.edges().len()), (n, edges.len()));
            if !name.starts_with("g6:") && !edges.is_empty() {
                assert_eq!(copies(n, &edges, n, named.edges()).len(), 1, "{code}");
                names.push(name);
            }
        }
    }
    assert_eq!(names.iter().unique().count(), 19, "{names:?}");
    shows("solve -n 5 -H g6:Bw -F g6:C~", 0, "g(5, K3, K4) = ");
}

#[test]
fn a_stopped_threshold_is_called_undecided() {
    let arguments = "solve -n 20 -H K3 -F K4 --at-least 30 --time-limit 0";
    shows(arguments, 3, "whether it reaches 30 is undecided");
}

#[test]
fn the_extremal_number_bounds_the_value_where_the_rules_allow() {
    let mut bounded = 0;
    SMALL.check(0..1000, |case| {
        if let Some(bound) = Solver::new().extremal_bound(&case.game, Default::default()) {
            assert!(case.value() <= bound, "{case}");
            bounded += 1;
        }
    });
    assert!(bounded > 100, "{bounded}");
}

#[test]
fn a_stopped_solve_has_a_cheap_upper_bound() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |rest| {
        let arguments = format!("solve -n 20 -H K3 --time-limit 0.3 --json {rest}");
        cbsolve_in(folder.path(), &arguments).exits(3).json()
    };
    assert_eq!(solve("")["upper"], 1140);
    let certified = solve("--certificate proof.cert");
    let checked = cbsolve_in(folder.path(), "verify proof.cert --json").json();
    assert_eq!(certified["upper"], checked["upper"]);
    assert!(certified["ceiling"] == 1140 || certified["upper"].is_u64());
}

#[test]
fn a_stopped_duel_has_bounds() {
    let duel = |rest| cbsolve(&format!("strategy -H P3 -F P4 --json {rest}"));
    let exact = duel("-n 7 --constructor best").exits(0).json();
    assert!(exact["guarantee"] == 6 && exact.get("halted").is_none());
    let [blocker, constructor] = ["blocker", "constructor"].map(|side| {
        let arguments = format!("strategy -H P3 -F P4 --json -n 16 --{side} best --time-limit 0.3");
        cbsolve(&arguments).exits(3).json()
    });
    assert!(blocker["score"].is_null() && blocker["halted"] == "time");
    // Constructor's proof counts 42 copies, and Blocker's concedes no more than a whole star.
    assert!((42..=105).contains(&blocker["upper"].as_u64().unwrap()));
    assert!((1..=105).contains(&constructor["lower"].as_u64().unwrap()));
    let arguments = "strategy -n 99 -H P3 -F P4 --time-limit 0";
    shows(arguments, 3, "score >= 0, stopped after 0 moves");
}

#[test]
fn the_least_n_of_avoider_is_only_his_first_loss() {
    let folder = tempfile::tempdir().unwrap();
    let scan = "least-n -H P3 --rules avoider-enforcer --certificate scan.cert";
    for arguments in [scan, "verify scan.cert"] {
        let run = cbsolve_in(folder.path(), arguments).exits(0);
        assert!(run.stdout.contains("may win again"), "{run:#?}");
    }
}

#[test]
fn verify_checks_every_file_under_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    fs::create_dir_all(folder.path().join("all/deep")).unwrap();
    run("verify all").fails(2, "no .cert file");
    run("solve -n 6 -H P4 -F P5 --certificate all/deep/b.cert").exits(0);
    run("solve -n 5 -H K2 --certificate all/c.cert").exits(0);
    fs::write(folder.path().join("all/notes.txt"), "no proof").unwrap();
    let text = run("verify all").exits(0).stdout;
    assert!(text.contains("g(6, P4, P5) = 4") && text.ends_with("2 of 2.\n"));
    run("verify all/c.cert all/deep/b.cert").exits(0);
    run("verify all missing.cert").exits(2);

    let whole = fs::read(folder.path().join("all/c.cert")).unwrap();
    fs::write(folder.path().join("all/a.cert"), &whole[..whole.len() - 3]).unwrap();
    let text = run("verify all missing.cert").exits(1).stdout;
    assert!(text.starts_with("REJECTED: all/a.cert") && text.ends_with("2 of 4.\n"));
    let json = run("verify all --json").exits(1).json();
    let files = json["files"].as_array().unwrap().iter();
    let values = files.map(|file| json!([file["valid"], file["value"]]));
    assert_eq!(json["valid"], false);
    assert_eq!(
        json!(values.collect_vec()),
        json!([[false, null], [true, 5], [true, 4]])
    );
}

#[test]
fn job_takes_ranges() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 2..6 -H K2 -o work").exits(0);
    run("job work 4..6").fails(2, "no job 6");
    let text = run("job work 1-2,5").exits(0).stdout;
    assert_eq!(
        text,
        "job 1: value = 1\njob 2: value = 2\njob 5: value = 8\n"
    );
    run("merge work").exits(3);
    assert_eq!(run("job work 3..4 --json").json()["jobs"][1]["value"], 5);
    run("merge work").exits(0);
}
