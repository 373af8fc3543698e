//! Times solving, certifying and verifying side by side, on one thread, and gives the sizes.
//! It takes the hard games of `hard.tsv`, and the known values. The benchmark `yardstick` does so for
//! the speed suite.
//!
//! `cargo bench --bench certificates -- TEXT` runs only the groups whose name holds TEXT.

#[expect(dead_code, reason = "only the games and their values are needed")]
#[path = "../tests/it/known.rs"]
mod known;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::Value;

/// A command is repeated, up to this often, while it has taken less than a second in all.
const RUNS: usize = 5;

/// The least time of a few runs, each of which must give `expected`.
fn seconds(arguments: &[&str], expected: u64) -> Result<f64> {
    let (mut least, all) = (f64::MAX, Instant::now());
    for _ in (0..RUNS).take_while(|_| all.elapsed().as_secs() < 1) {
        let started = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cbsolve"));
        let output = command.args(arguments).arg("--json").output()?;
        least = least.min(started.elapsed().as_secs_f64());
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            answer["value"] == expected,
            "{arguments:?} gave {}, not {expected}. {complaint}",
            answer["value"]
        );
    }
    Ok(least)
}

/// Prints one row, and gives the costs of certifying and of verifying as ratios to solving.
fn measure(arguments: &str, expected: u64, path: &Path) -> Result<[f64; 2]> {
    let words = shlex::split(arguments).context("unbalanced quotes")?;
    let plain: Vec<_> = words
        .iter()
        .map(String::as_str)
        .chain(["--threads", "1"])
        .collect();
    let file = path
        .to_str()
        .context("the temporary folder's name is not UTF-8")?;
    let solve = seconds(&plain, expected)?;
    let certify = seconds(&[&plain[..], &["--certificate", file]].concat(), expected)? / solve;
    let verify = seconds(&["verify", file], expected)? / solve;
    let size = path.metadata()?.len() as f64 / 1000.0;
    println!("{solve:9.3} {certify:9.2} {verify:9.2} {size:10.1}  {arguments}");
    Ok([certify, verify])
}

fn main() -> Result<()> {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench");
    let folder = tempfile::tempdir()?;
    let mut groups: Vec<(&str, Vec<(&str, u64)>)> = Vec::new();
    for row in include_str!("hard.tsv").lines().skip(1) {
        let (group, arguments, value) = row.split('\t').collect_tuple().context("a short row")?;
        match groups.last_mut() {
            Some((name, games)) if *name == group => games.push((arguments, value.parse()?)),
            _ => groups.push((group, vec![(arguments, value.parse()?)])),
        }
    }
    let rows = known::rows("constructor-blocker");
    let rows = rows.iter().map(|row| (&*row.arguments, row.expected));
    groups.push(("known values", rows.collect()));
    for (name, games) in &groups {
        if filter.as_ref().is_some_and(|text| !name.contains(text)) {
            continue;
        }
        println!("{name}\n  solve s certify x  verify x    size kB");
        let mut logs = [0.0; 2];
        for &(arguments, expected) in games {
            let ratios = measure(arguments, expected, &folder.path().join("proof"))?;
            logs = [0, 1].map(|i| logs[i] + ratios[i].ln());
        }
        let [certify, verify] = logs.map(|sum| (sum / games.len() as f64).exp());
        println!("{:9} {certify:9.2} {verify:9.2}  geometric means\n", "");
    }
    Ok(())
}
