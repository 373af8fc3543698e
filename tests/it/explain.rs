//! Explanations, pictures and play.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use cbsolve::study::Analysis;
use cbsolve::{Player, Solver};
use serde_json::Value;

use crate::oracle::Plain;
use crate::random::Wanted;
use crate::run::{Run, cbsolve, cbsolve_in, command};

const SMALL: Wanted = Wanted {
    free_cells: 8,
    ..Wanted::ANY
};

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_optimal_line_is_legal_and_ends_at_the_value() {
    SMALL.check(0..400, |case| {
        let explained = serde_json::to_value(Solver::new().explain(&case.game).unwrap()).unwrap();
        let mut played = Analysis::new(&Solver::new(), &case.game).unwrap().start();
        for step in items(&explained["line"]) {
            assert_eq!(
                step["player"],
                played.mover().unwrap().to_string(),
                "{case}"
            );
            let step = played.parse_move(step["move"].as_str().unwrap()).unwrap();
            played = played.play(step, &Solver::new()).unwrap();
        }
        assert_eq!(
            (played.mover(), played.score()),
            (None, case.value()),
            "{case}"
        );
        if let Some(best) = items(&explained["moves"]).first() {
            assert!(
                best["value"] == case.value() && best["optimal"] == true,
                "{case}"
            );
        }
    });
}

/// Where a move ends the turn, the position after it is a start position that the oracle knows.
#[test]
fn every_move_of_a_class_has_the_value_shown() {
    let mut moves = 0;
    SMALL.check(0..1500, |case| {
        let (plain, first) = (&case.plain, case.game.first());
        let runs_over = case.game.rules() == cbsolve::Rules::AvoiderEnforcerMonotone;
        if case.game.bias().of(first) > 1
            || plain.rounds.is_some()
            || plain.pg.is_some()
            || runs_over
        {
            return;
        }
        let explained = serde_json::to_value(Solver::new().explain(&case.game).unwrap()).unwrap();
        let classes = items(&explained["moves"]).iter();
        for class in classes.filter(|_| explained["mover"] == first.to_string()) {
            for name in items(&class["equivalent"]).iter().chain([&class["move"]]) {
                let cell = 1 << case.names.iter().position(|other| name == other).unwrap();
                let (red, blue) = if first == Player::Red {
                    (cell, 0)
                } else {
                    (0, cell)
                };
                let after = Plain {
                    red: plain.red | red,
                    blue: plain.blue | blue,
                    red_first: !plain.red_first,
                    ..plain.clone()
                };
                assert_eq!(class["value"], after.value(), "{name} in {case}");
                moves += 1;
            }
        }
    });
    assert!(moves > 500, "{moves}");
}

#[test]
fn moves_are_listed_up_to_symmetry() {
    let sizes = |game: &str| {
        let json = cbsolve(&format!("explain {game} -H P3 -F P4 --json"))
            .exits(0)
            .json();
        let mut sizes = Vec::from_iter(
            items(&json["moves"])
                .iter()
                .map(|m| items(&m["equivalent"]).len() + 1),
        );
        sizes.sort_unstable();
        sizes
    };
    assert_eq!(sizes("-n 6"), [15]);
    assert_eq!(sizes("-n 6 --red 0-1 --first blue"), [6, 8]);
    assert_eq!(sizes("--host C7"), [7]);
    assert_eq!(sizes("--host P4"), [1, 2]);
}

const AWKWARD: [&str; 6] = ["=1+1", "a_b%", "<x>", "\\N\"&", "[#]$^~", "猫"];

/// Draws a board with awkward names, and a graph, in every format.
fn draw_all(folder: &Path) {
    let board = serde_json::json!({"version": 1, "cells": AWKWARD, "targets": [AWKWARD[..2], AWKWARD[1..3]]});
    fs::write(folder.join("board.json"), board.to_string()).unwrap();
    for (name, game) in [
        ("cells", "--game board.json"),
        ("graph", "-n 6 -H P3 -F P4 --red 0-1"),
    ] {
        let pictures = ["svg", "tex", "dot"].map(|end| format!("--picture {name}.{end}"));
        cbsolve_in(folder, &format!("explain {game} {}", pictures.join(" "))).exits(0);
    }
}

#[test]
fn names_stay_text_in_pictures() {
    let folder = tempfile::tempdir().unwrap();
    draw_all(folder.path());
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let (svg, tikz, dot) = (read("cells.svg"), read("cells.tex"), read("cells.dot"));
    assert!(
        svg.contains(">&lt;x&gt;</text>") && svg.contains(">=1+1</text>") && !svg.contains("<x>")
    );
    assert!(tikz.contains(r"{a\_b\%}") && tikz.contains(r"{\textless{}x\textgreater{}}"));
    assert!(dot.contains(r#"label="<x>"#) && dot.contains(r#"label="\\N\"&amp;"#));
    assert!(
        read("graph.svg").contains("stroke-dasharray") && read("graph.tex").contains("[red move]")
    );
}

#[test]
#[ignore = "needs Graphviz and rsvg-convert"]
fn outside_programs_accept_the_pictures_and_plots() {
    let folder = tempfile::tempdir().unwrap();
    draw_all(folder.path());
    let table = "table --game board.json --red a_b% --blue <x> --bias 1:1..2 --plot plot.svg";
    cbsolve_in(folder.path(), table).exits(0);
    for line in [
        "dot -Tsvg cells.dot graph.dot",
        "rsvg-convert -f pdf cells.svg graph.svg plot.svg",
    ] {
        let words = Vec::from_iter(line.split(' '));
        let run = Command::new(words[0])
            .args(&words[1..])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(run.status.success(), "{line}: {run:?}");
    }
}

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_solving() {
    let hard = "explain -n 30 -H K3 -F K4 --picture";
    cbsolve(&format!("{hard} no/such/folder/line.svg")).fails(1, "cannot write");
    cbsolve(&format!("{hard} line.png")).fails(2, ".svg, .tex or .dot");
    let folder = tempfile::tempdir().unwrap();
    cbsolve_in(folder.path(), &format!("{hard} line.svg --time-limit 0")).exits(3);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

fn play(arguments: &str, typed: &str) -> String {
    let mut play = command(&format!("play {arguments}"));
    let mut child = play
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(typed.as_bytes())
        .unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(0).stdout
}

#[test]
fn play_explains_illegal_moves_and_takes_moves_back() {
    let game = "-n 6 -H P3 -F P4 --red 0-1,1-2 --blue 4-5";
    let shown = play(
        game,
        "undo\n2-3\n5 4\n0-9\nend\nhint\n1-3\nundo\n1-3\nquit\n",
    );
    for expected in [
        "no move of yours to undo",
        "'2-3' would complete a copy of F: 0-1,1-2,2-3",
        "'4-5' is already Blocker's",
        "'0-9' is not on the board",
        "nobody may pass",
        "Constructor's moves up to symmetry",
        "  2  .  R     x  x  x\n",
    ] {
        assert!(shown.contains(expected), "no {expected:?} in {shown}");
    }
    assert_eq!(shown.matches("Blocker plays").count(), 2, "{shown}");
}

#[test]
fn the_perfect_opponent_wins_a_won_game() {
    let shown = play(
        "-n 7 --equation 2(x-y)=3z --as breaker",
        "1\n2\n3\n4\n5\n6\n7\n",
    );
    assert!(shown.contains("Game over: Maker wins."), "{shown}");
}
