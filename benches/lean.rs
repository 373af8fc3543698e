//! Times `verify` and the checker in Lean side by side, and gives the sizes of what they read.
//! It needs `lake build` to have been run in `lean/`.
//!
//! `cargo bench --bench lean -- TEXT` runs only the games whose command holds TEXT.

mod support;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use support::{cbsolve, filter, measure};

const CBCHECK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/lean/.lake/build/bin/cbcheck");

const OTHER_GAMES: [&str; 5] = [
    "solve -n 11 -H P3 -F P4",
    "solve -n 20 -H P4 -F P5",
    "solve -n 20 -H P3 -F P4 --bias 1:2",
    "solve -n 16 -H P3 -F P4 --bias 1:3",
    "bound -n 92 -H P4 -F P5 --hubs 2",
];

fn main() -> Result<()> {
    let suite = (include_str!("yardstick/suite.tsv").lines().skip(1))
        .filter_map(|row| row.split('\t').next_tuple())
        .map(|(n, h, f)| format!("solve -n {n} -H {h} -F {f}"));
    println!(
        "| command | result | certificate, kB | verify, s | plain proof, kB | cbcheck, s | MiB |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|");
    let games = suite.chain(OTHER_GAMES.map(str::to_owned));
    for game in games.filter(|game| game.contains(&filter())) {
        let folder = tempfile::tempdir()?;
        let run = |arguments: &str| measure(cbsolve(arguments).current_dir(&folder));
        let lower =
            run(&format!("{game} --threads 1 --certificate proof"))?.json()?["lower"].take();
        let verified = run("verify proof")?;
        run("unfold proof -o text")?;
        let checked = measure(Command::new(CBCHECK).arg("text").current_dir(&folder))?;
        let result = checked.output.lines().last().context("cbcheck refused")?;
        ensure!(result.ends_with(&format!("= {lower}")), "{game}: {result}");
        let size = |name| Ok::<_, anyhow::Error>(folder.path().join(name).metadata()?.len() / 1000);
        println!(
            "| `{game}` | {} | {} | {:.2} | {} | {:.2} | {:.0} |",
            result.trim_start_matches("value "),
            size("proof")?,
            verified.seconds,
            size("text")?,
            checked.seconds,
            checked.peak_mib
        );
    }
    Ok(())
}
