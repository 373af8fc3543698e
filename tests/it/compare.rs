//! `cbsolve compare`.

use std::fs;

use itertools::Itertools;
use serde_json::json;

use crate::run::{cbsolve, cbsolve_in};

#[test]
fn every_sound_combination_is_run_at_both_thresholds() {
    let report = cbsolve("compare -n 4..5 -H P3 -F P4 --json")
        .exits(0)
        .json();
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(
        (rows.len(), &report["agree"]),
        (2 * 2 * (3 * 3 + 1), &json!(true))
    );
    for row in rows.iter().filter(|row| row["n"] == 5) {
        let reached = row["at_least"] == 3;
        let proves_nothing = row["encoding"] == "pairing" && row["verdict"] == true;
        assert_eq!(
            row["reached"],
            json!((!proves_nothing).then_some(reached)),
            "{row}"
        );
    }
    let report = cbsolve("compare -n 4 -F K3 --rules last-move --counter adder --json")
        .exits(0)
        .json();
    let encodings = report["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["encoding"]);
    assert_eq!(encodings.collect_vec(), [&json!("direct"), &json!(null)]);
}

#[test]
fn the_sizes_are_those_of_the_export() {
    let options = "-n 5 -H K3 --at-least 2 --encoding direct --counter adder --break-symmetry 1";
    let row = &cbsolve(&format!("compare {options} --solver qbf --json"))
        .exits(0)
        .json()["rows"][0];
    let file = cbsolve(&format!("export {options}")).exits(0).stdout;
    assert!(file.contains(&format!(
        "\np cnf {} {}\n",
        row["variables"], row["clauses"]
    )));
    let blocks = file.lines().filter(|line| line.starts_with(['a', 'e']));
    assert_eq!(row["alternations"], blocks.count() - 1);
}

#[cfg(unix)]
#[test]
fn a_disagreement_or_a_broken_solver_is_an_error_and_the_table_is_kept() {
    for (solver, cause) in [
        ("sh -c 'exit 20'", "disagreement on whether Red reaches 1"),
        ("false", "gave no answer"),
    ] {
        let run = cbsolve(&format!(
            "compare -n 5 -H K3 --counter adder --solver qbf --solver \"{solver}\""
        ))
        .exits(1);
        assert!(
            run.stderr.contains(cause) && run.stdout.contains(solver),
            "{run:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_solvers_name_stays_text_in_the_csv_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let solver = "sh -c 'exit 10' '<a>,&'";
    let options = "-n 5 -H K3 --at-least 1 --encoding direct --counter adder --format csv -o t.csv --plot p.svg";
    cbsolve_in(
        folder.path(),
        &format!("compare {options} --solver \"{solver}\""),
    )
    .exits(0);
    let mut table = csv::Reader::from_path(folder.path().join("t.csv")).unwrap();
    let headings = table.headers().unwrap().clone();
    let record = table.records().exactly_one().ok().unwrap().unwrap();
    assert!(headings.iter().zip(&record).contains(&("solver", solver)));
    let plot = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(
        plot.contains("&lt;a&gt;,&amp;") && !plot.contains("<a>"),
        "{plot}"
    );
}

#[test]
fn a_run_that_cannot_finish_is_unknown() {
    let options =
        "-n 12 -H K4 --at-least 30 --encoding corrective --counter adder --time-limit 0.2";
    let report = cbsolve(&format!("compare {options} --json"))
        .exits(0)
        .json();
    assert!(
        report["rows"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["verdict"].is_null())
    );
    assert_eq!(report["rows"][0]["note"], "the time limit was reached");
}

#[test]
fn bad_options_are_refused_before_any_run() {
    for (options, code, cause) in [
        ("-H K4", 2, "-n 4..6"),
        (
            "-n 20 -H K4 -F P9 --bias 2:1 --encoding corrective",
            2,
            "unsound",
        ),
        (
            "-n 20 -H K4 --format latex",
            2,
            "text, csv, json or markdown",
        ),
        ("-n 20 -H K4 --plot missing/p.svg", 1, "cannot write"),
    ] {
        cbsolve(&format!("compare {options}")).fails(code, cause);
    }
}
