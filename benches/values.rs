//! Recomputes every known value, on one thread, and prints the time that each took.
//!
//! `cargo bench --bench values -- TEXT` runs only the rows whose arguments hold TEXT.

#[path = "../tests/it/known.rs"]
mod known;

use std::process::{Command, ExitCode};
use std::time::Instant;

use known::Row;

const SECONDS_PER_ROW: &str = "120";

/// The threshold formula for a(x-y)=bz, as rows.
fn formula_rows() -> Vec<Row> {
    let row = |(a, b, threshold)| Row {
        arguments: format!("least-n --equation {a}(x-y)={b}z"),
        key: "least_n".to_owned(),
        expected: threshold as u64,
        source: "the threshold formula".to_owned(),
        quick: true,
    };
    known::equation_thresholds(45, 20)
        .into_iter()
        .map(row)
        .collect()
}

fn answer(row: &Row) -> Option<u64> {
    let output = Command::new(env!("CARGO_BIN_EXE_cbsolve"))
        .args(shlex::split(&row.arguments)?)
        .args(["--json", "--time-limit", SECONDS_PER_ROW])
        .args(if row.arguments.starts_with("extremal") {
            &[][..]
        } else {
            &["--threads", "1"]
        })
        .output()
        .ok()?;
    serde_json::from_slice::<serde_json::Value>(&output.stdout).ok()?[&row.key].as_u64()
}

fn main() -> ExitCode {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench")
        .unwrap_or_default();
    let files =
        ["constructor-blocker", "variants", "published"].map(|file| (file, known::rows(file)));
    let mut all_right = true;
    for (name, mut rows) in files
        .into_iter()
        .chain([("threshold formula", formula_rows())])
    {
        rows.retain(|row| row.arguments.contains(&filter));
        let (mut right, mut total, mut slowest) = (0, 0.0, 0f64);
        for row in &rows {
            let started = Instant::now();
            let (answer, seconds) = (answer(row), started.elapsed().as_secs_f64());
            let is_right = answer == Some(row.expected);
            if !is_right {
                println!(
                    "FAILED {}: {answer:?}, not {} ({})",
                    row.arguments, row.expected, row.source
                );
            } else if !row.quick {
                println!("{seconds:8.3} s  {}", row.arguments);
            }
            right += usize::from(is_right);
            total += seconds;
            slowest = slowest.max(seconds);
        }
        let count = rows.len();
        println!("{name}: {right} of {count} right, {total:.1} s in all, slowest {slowest:.2} s\n");
        all_right &= right == count;
    }
    if all_right {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
