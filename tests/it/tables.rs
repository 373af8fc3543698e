//! Tables, and the published results beside them.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{cbsolve, cbsolve_in, command};

fn rows(arguments: &str) -> Vec<Value> {
    let json = cbsolve(&format!("table {arguments} --json"))
        .exits(0)
        .json();
    json["rows"].as_array().unwrap().clone()
}

fn column(rows: &[Value], pointer: &str) -> Value {
    rows.iter()
        .map(|row| row.pointer(pointer).cloned())
        .collect()
}

#[test]
fn the_formula_for_two_stars_holds_from_twelve_on() {
    let rows = rows("-n 4..14 -H S2 -F 3-1,1-0,0-7 --known");
    let differing = rows.iter().filter(|row| row["known"][0]["agrees"] == false);
    let differing = differing
        .map(|row| row["n"].as_u64().unwrap())
        .collect_vec();
    assert!(differing.ends_with(&[10, 11]), "{differing:?}");
    assert!(
        rows[8..]
            .iter()
            .all(|row| row["known"][0]["agrees"] == true)
    );
    assert_eq!(
        (&rows[7]["value"], &rows[7]["known"][0]["formula"]),
        (&json!(18), &json!(16))
    );
}

#[test]
fn every_known_result_is_recognised_by_isomorphism() {
    for (game, source, lower, upper) in [
        ("-n 5 -H g6:A_ -F claw", "Theorem 1.3", 4, json!(4)),
        ("-n 5 -H P3 -H S2 -F K1,4", "Theorem 1.3", 13, json!(13)),
        ("-n 5 -H P4 -F S3", "Theorem 1.4", 5, json!(5)),
        ("-n 7 -H K1,2 -F g6:Ch", "Theorem 1.5", 4, json!(4)),
        ("-n 7 -H 0-2,2-1,1-3 -F P5", "proved in Lean", 8, json!(8)),
        ("-n 5 -H C3 -F P4", "Section 1.1", 0, json!(0)),
        ("-n 5 -H triangle -F P5", "Section 4", 0, json!(1)),
        ("-n 5 -H P2 -F C4", "Observation 1.2", 3, json!(6)),
        ("-n 5 -H K3 -F K4", "Observation 1.1", 0, json!(4)),
        ("-n 7 --equation 6z=4y-4x", "Ichikawa", 1, json!(1)),
        ("--equation 5x=5y+2z", "Ichikawa", 6, json!(6)),
        ("--equation 7(x-y)=2z", "Ichikawa", 7, json!(7)),
        (
            "--equation 3(x-y)=2z --bias 1:2 --max-n 6",
            "Ichikawa",
            6,
            Value::Null,
        ),
        ("--equation w=x+y+z", "Gaiser", 5, json!(5)),
        ("--equation x+y=z --distinct", "Gaiser", 7, json!(7)),
    ] {
        let known = &rows(&format!("{game} --known"))[0]["known"][0];
        assert!(
            known["source"].as_str().unwrap().contains(source),
            "{game}: {known}"
        );
        let keys = match known["range"].as_str().unwrap() {
            "asymptotic" => ["leading_lower", "leading_upper"],
            "large-n" => ["formula", "formula"],
            _ => ["lower", "upper"],
        };
        assert_eq!(
            keys.map(|key| &known[key]),
            [&json!(lower), &upper],
            "{game}"
        );
        assert!(
            known["range"] != "every-n" || known["agrees"] == true,
            "{game}: {known}"
        );
    }
}

/// Leading terms, formulas for large n and a formula that fails all miss some of these values.
#[test]
fn what_is_given_as_a_known_bound_holds_at_that_n() {
    let holds = |known: &Value, value: &Value| {
        let [lower, upper, value] = [&known["lower"], &known["upper"], value].map(Value::as_u64);
        lower <= value && upper.is_none_or(|upper| Some(upper) >= value)
    };
    for games in [
        "-n 4..8 -H P3;P4;K3 -F P4;P5;S3;P6",
        "--equation x-y=bz --coefficient b=2..3",
    ] {
        let games = format!("{games} --known --extremal");
        let solved = rows(&games);
        let stopped = cbsolve(&format!("table {games} --time-limit 0 --json")).json();
        let stopped = stopped["rows"].as_array().unwrap();
        for (row, truth) in solved.iter().chain(stopped).zip(solved.iter().cycle()) {
            let mut known = row["known"].as_array().unwrap().iter();
            assert!(known.all(|known| holds(known, &truth["value"])), "{row}");
            let beside = &row["extremal"]["known"];
            assert!(holds(beside, &truth["extremal"]["value"]), "{row}");
        }
    }
    let known = &cbsolve("extremal -n 6 -H K3 -F P5 --json").json()["known"];
    assert_eq!(
        json!([known["lower"], known["leading_lower"]]),
        json!([null, 6])
    );
}

#[test]
fn the_constant_for_p4_and_p5_comes_with_a_bound_and_the_papers_terms() {
    let game = "-n 7 -H P4 -F P5 --known";
    let known = rows(game)[0]["known"].as_array().unwrap().clone();
    assert_eq!(column(&known, "/upper"), json!([null, 36, null]));
    assert_eq!(column(&known, "/leading_upper"), json!([8, null, 9]));
    let latex = cbsolve(&format!("table {game} --format latex")).stdout;
    assert!(latex.contains(r"(3-2\sqrt{2})n^2 + o(n^2)$"), "{latex}");
}

#[test]
fn no_result_is_shown_beside_another_game() {
    for change in [
        "--first blue",
        "--bias 1:2",
        "--rounds 2",
        "--red 0-1",
        "--rules saturation --bias 1:2",
        "--rules saturation --rounds 2",
    ] {
        let rows = rows(&format!("-n 5 -H P3 -F P4 {change} --known"));
        assert_eq!(rows[0]["known"], json!([]), "{change}");
    }
    let saturation = &rows("-n 5 -H P3 -F P4 --rules saturation --known")[0]["known"];
    let sources = saturation.as_array().unwrap();
    assert_eq!(sources.len(), 1, "{saturation}");
    assert!(
        saturation.to_string().contains("2404.02288"),
        "{saturation}"
    );
    // P4 with two isolated vertices does not fit on five vertices, so it forbids nothing.
    let known = &rows("-n 5 -H P3 -F g6:Eh?? --known")[0]["known"];
    assert!(!known.to_string().contains("Theorem"), "{known}");
    assert_eq!(
        rows("-n 5 --equation x+y=z+1 --known")[0]["known"],
        json!([])
    );
}

#[test]
fn ranges_and_lists_make_a_row_for_each_combination() {
    let table = rows("-n 3,4..5 -H K2;K2,3 -F P3..P4 --bias 1:1..2");
    assert_eq!(table.len(), 24);
    for row in &table {
        let solution =
            cbsolve::Solver::new().solve(&serde_json::from_value(row["game"].clone()).unwrap());
        assert_eq!(row["value"], json!(solution.unwrap().value()));
    }
    assert_eq!(
        table
            .iter()
            .map(|row| row["game"].to_string())
            .unique()
            .count(),
        24
    );
    assert_eq!(
        column(&rows("-n 4 -H K2 -F none;C3 -F C4"), "/game/forbid"),
        json!([["C4"], ["C3", "C4"]])
    );

    let table = rows("--equation ax-ay=bz --coefficient a=2,5 --coefficient b=3 --extremal");
    assert_eq!(column(&table, "/least_n"), json!([7, 7]));
    assert_eq!(column(&table, "/extremal/value"), json!([13, 25]));
}

#[test]
fn a_file_of_graphs_is_a_family_or_a_row_each() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("two.g6"), "Bw\nCh\n").unwrap();
    let table = |arguments| {
        let json = cbsolve_in(folder.path(), &format!("table {arguments} --json"))
            .exits(0)
            .json();
        column(json["rows"].as_array().unwrap(), "/game/forbid")
    };
    assert_eq!(table("-n 4 -H K2 -F two.g6"), json!([["g6:Bw", "g6:Ch"]]));
    assert_eq!(
        table("-n 4 -H K2 -F two.g6 --each"),
        json!([["g6:Bw"], ["g6:Ch"]])
    );
    assert_eq!(table("--host two.g6 -H K2"), json!([[], []]));
}

#[test]
fn each_format_holds_the_rows() {
    for (format, expected) in [
        ("text", "\n5         3  1 [1] *\n"),
        (
            "csv",
            "\n5,P3,P4,constructor-blocker,red,1:1,3,3,3,1,,,false,\"g(n,P3,P4) =",
        ),
        ("markdown", "\n| 5 | 3 | 1 \\[1\\] \\* |\n"),
        ("latex", "\n5 & 3 & 1 {[}1{]} {*} \\\\\n"),
        ("b-file", "\n5 3\n"),
    ] {
        let run = cbsolve(&format!(
            "table -n 4..5 -H P3 -F P4 --known --format {format}"
        ))
        .exits(0);
        assert!(run.stdout.contains(expected), "{run:#?}");
    }
}

#[test]
fn names_stay_text_in_tables() {
    let folder = tempfile::tempdir().unwrap();
    let board = json!({"version": 1, "cells": ["=1+1", "a_b%", "<x>", "y"], "targets": [["y"]]});
    fs::write(folder.path().join("board.json"), board.to_string()).unwrap();
    let table = |rest: &str| {
        let game = "--game board.json --red =1+1 --blue a_b% --blue <x>";
        cbsolve_in(folder.path(), &format!("table {game} {rest}"))
            .exits(0)
            .stdout
    };
    assert!(table("--format csv").contains(",'=1+1,\"a_b%,<x>\","));
    assert!(table("--format markdown --plot plot.svg").contains(r"a\_b%,\<x\>"));
    let plot = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(plot.contains("a_b%,&lt;x&gt;") && !plot.contains("<x>"));
}

#[test]
fn a_cell_out_of_time_shows_its_interval_and_the_table_goes_on() {
    let table = "table -n 3,20,4 -H K3 -F K4 --time-limit 0.5";
    let json = cbsolve(&format!("{table} --json")).exits(3).json();
    assert_eq!(
        column(json["rows"].as_array().unwrap(), "/value"),
        json!([0, null, 0])
    );
    let run = cbsolve("table -n 1..3 -H K3 --time-limit 0 --format b-file").exits(3);
    assert_eq!(
        run.stdout
            .lines()
            .filter(|line| !line.starts_with('#'))
            .collect_vec(),
        ["1 0"]
    );
}

#[cfg(unix)]
#[test]
fn rows_appear_as_they_finish_and_a_signal_leaves_a_whole_document() {
    let mut child = command("table -n 3,20,4 -H K3 -F K4 --json")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), Vec::new());
    while !text.ends_with(b"}") || !String::from_utf8_lossy(&text).contains("seconds") {
        assert_ne!(output.read_until(b'}', &mut text).unwrap(), 0);
    }
    assert!(
        Command::new("kill")
            .arg(child.id().to_string())
            .status()
            .unwrap()
            .success()
    );
    output.read_to_end(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let json: Value = serde_json::from_slice(&text).unwrap();
    assert_eq!(
        column(json["rows"].as_array().unwrap(), "/value"),
        json!([0, null])
    );
}

#[test]
fn bad_tables_are_refused_before_any_work() {
    for (arguments, code, cause) in [
        ("-n 12..4 -H K3", 2, "write 4..12"),
        ("-n four -H K3", 2, "not a number or a range"),
        ("-n 1..9999999999999 -H K3", 2, "too large"),
        ("-n 60..70 -H K3", 2, "limit is 64"),
        ("-n 4 -H K3;Q", 2, "'Q'"),
        ("-n 4 -H K3 --bias 1..9999:1..9999", 2, "too large"),
        ("-n 4..5 -H K2,K3 --each --format b-file", 2, "one sequence"),
        (
            "-n 4 --equation x+y=z --coefficient a=1..2",
            2,
            "no letter a",
        ),
        ("-n 4 --equation 1..3x=y", 2, "--coefficient"),
        ("-n 20 -H K3 --plot plot.png", 2, "SVG"),
        ("-n 20 -H K3 --plot no/such/plot.svg", 1, "cannot write"),
        ("-n 20 -H K3 -o no/such/table.txt", 1, "cannot write"),
    ] {
        cbsolve(&format!("table {arguments}")).fails(code, cause);
    }
}

#[test]
fn a_verified_table_has_the_same_values() {
    for table in [
        "-n 1..7 -H K3,P3 --each -F P5",
        "-n 3..5 -F K3 --rules last-move",
        "--equation x-y=az --coefficient a=1..3",
    ] {
        let verified = rows(&format!("{table} --verify"));
        assert_eq!(column(&verified, "/value"), column(&rows(table), "/value"));
        assert!(
            verified
                .iter()
                .all(|row| row["verified"] == true && row["value"].is_u64())
        );
    }
}
