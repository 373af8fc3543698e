//! The measurements of `encodings/README.md`, printed as its tables. It needs `depqbf`.
//!
//! Each figure comes from `cbsolve compare`, which also checks every verdict.

use std::process::Command;

use itertools::{Itertools, iproduct};
use serde_json::Value;

/// The seconds for each run of the suite, and for each run on symmetry breaking.
const SHORT: f64 = 2.0;
const LONG: f64 = 30.0;

/// Each game is asked about its value and about one more, or only about 1 if it has no score.
const SUITE: [&str; 8] = [
    "-n 6 -H P4 -F P5",
    "-n 7 -H K3 -F P5",
    "-n 7 -H P3 -F P4",
    "-n 6 -H K2 -F C4",
    "-n 6 -H K3",
    "-n 12 --progression 4",
    "-n 13 --progression 4",
    "-n 20 --progression 5",
];

const RECIPES: [(&str, &str); 5] = [
    ("corrective", "totalizer"),
    ("corrective", "sequential"),
    ("corrective", "adder"),
    ("direct", "totalizer"),
    ("pairing", "totalizer"),
];

fn compare(options: &str, limit: f64) -> Vec<Value> {
    let output = Command::new(env!("CARGO_BIN_EXE_cbsolve"))
        .args(format!("compare {options} --time-limit {limit} --json").split(' '))
        .output()
        .expect("cbsolve runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let mut report: Value = serde_json::from_slice(&output.stdout).expect("a report");
    serde_json::from_value(report["rows"].take()).expect("rows")
}

/// The time of a run that settled its question.
fn seconds(row: &Value) -> Option<f64> {
    row["seconds"]
        .as_f64()
        .filter(|_| !row["reached"].is_null())
}

fn shown(row: &Value, limit: f64) -> String {
    seconds(row).map_or(format!("over {limit}"), |seconds| format!("{seconds:.2}"))
}

fn symmetry_breaking() {
    println!(
        "| game | `--break-symmetry` | k = g | k = g + 1 | speed-up on both |\n|---|--:|--:|--:|--:|"
    );
    for (game, depths) in [(SUITE[0], &[1, 2, 4, 6][..]), (SUITE[1], &[6])] {
        let mut plain = None;
        for depth in depths {
            let options = format!(
                "{game} --encoding corrective --counter totalizer --solver depqbf --break-symmetry {depth}"
            );
            let rows = compare(&options, LONG);
            // A run that was stopped counts as the limit, so it can only understate a speed-up.
            let total: f64 = rows.iter().map(|row| seconds(row).unwrap_or(LONG)).sum();
            let speed_up =
                plain.map_or(String::new(), |plain: f64| format!("{:.1}", plain / total));
            plain.get_or_insert(total);
            let times = rows.iter().map(|row| shown(row, LONG)).join(" | ");
            println!("| `{game}` | {depth} | {times} | {speed_up} |");
        }
    }
}

fn suite(options: &str) -> Vec<(&'static str, Value)> {
    let rows = |game| {
        compare(&format!("{game} {options}"), SHORT)
            .into_iter()
            .map(move |row| (game, row))
    };
    SUITE.into_iter().flat_map(rows).collect()
}

fn main() {
    symmetry_breaking();
    let runs = iproduct!(RECIPES, ["qbf", "depqbf"])
        .map(|((encoding, counter), solver)| {
            suite(&format!(
                "--encoding {encoding} --counter {counter} --solver {solver}"
            ))
        })
        .collect_vec();
    let expansions = suite("--solver expand");

    println!(
        "\n| game | k | reached | variables | clauses | alternations | `qbf` | DepQBF | `expand` |"
    );
    println!("|---|--:|---|--:|--:|--:|--:|--:|--:|");
    for (index, (game, own)) in runs[0].iter().enumerate() {
        let rows = [own, &runs[1][index].1, &expansions[index].1];
        let reached = rows.iter().find_map(|row| row["reached"].as_bool());
        let reached = reached.map_or("unknown", |reached| if reached { "yes" } else { "no" });
        let size = ["variables", "clauses", "alternations"]
            .iter()
            .map(|&key| &own[key])
            .join(" | ");
        let times = rows.iter().map(|row| shown(row, SHORT)).join(" | ");
        println!(
            "| `{game}` | {} | {reached} | {size} | {times} |",
            own["at_least"]
        );
    }

    println!(
        "\n| encoding | counter | settled by `qbf` | its seconds | settled by DepQBF | its seconds |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for ((encoding, counter), solvers) in RECIPES.into_iter().zip(runs.chunks(2)) {
        let summary = |rows: &Vec<(&str, Value)>| {
            let settled = rows.iter().filter_map(|(_, row)| seconds(row)).count();
            let total: f64 = rows
                .iter()
                .filter_map(|(_, row)| row["seconds"].as_f64())
                .map(|s| s.min(SHORT))
                .sum();
            format!("{settled} of {} | {total:.1}", rows.len())
        };
        println!(
            "| `{encoding}` | {counter} | {} |",
            solvers.iter().map(summary).join(" | ")
        );
    }
}
