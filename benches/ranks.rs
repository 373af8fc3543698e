//! What more ranks gain on one game, and what they repeat. It needs Open MPI's `mpirun`.
//!
//! `cargo bench --features mpi --bench ranks -- PART` runs one of the parts `time` and `work`.
//! All ranks are on this machine and have one thread. Only `time` needs it to be idle.

mod support;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use support::{Measured, cbsolve, filter, measure};

/// Games drawn at random, each on a board that takes one thread 10 to 60 s.
const DRAWN: &str = include_str!("support/drawn.txt");
/// Games in which few classes are built, so that their positions measure the work.
const GAMES: [&str; 4] = [
    "-n 13 -F K3 --rules last-move",
    "-n 14 -F K3 --rules last-move",
    "-n 23 -H P4 -F P5 --rules shared-ban",
    "-n 10 -H K2 -F K3",
];
const MPIRUN: &str = "--allow-run-as-root --oversubscribe \
                      --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo";

fn alone(game: &str) -> Result<Measured> {
    measure(&mut cbsolve(&format!("solve {game} --threads 1")))
}

/// Fails unless the ranks find the value that `one` did.
fn together(ranks: u32, game: &str, one: &Measured) -> Result<Measured> {
    let rank = cbsolve(&format!("solve {game} --threads 1 --mpi"));
    let mut mpirun = Command::new("mpirun");
    mpirun.args(MPIRUN.split_whitespace());
    mpirun.args(["-n", &ranks.to_string()]);
    let run = measure(mpirun.arg(rank.get_program()).args(rank.get_args()))?;
    let value = &run.json()?["value"];
    ensure!(
        value.is_u64() && *value == one.json()?["value"],
        "{ranks} ranks give {value} for {game}"
    );
    Ok(run)
}

fn stat(run: &Value, name: &str) -> Result<f64> {
    (run["stats"][name].as_f64()).with_context(|| format!("no {name} in {run}"))
}

fn time() -> Result<()> {
    println!(
        "| game | one thread, s | MiB | two threads gain | two ranks gain | their positions |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for game in DRAWN.lines() {
        let one = alone(game)?;
        let threads = measure(&mut cbsolve(&format!("solve {game} --threads 2")))?;
        let two = together(2, game, &one)?;
        println!(
            "| `{game}` | {:.1} | {:.0} | {:.2} | {:.2} | {:.2} |",
            one.seconds,
            one.peak_mib,
            one.seconds / threads.seconds,
            one.seconds / two.seconds,
            stat(&two.json()?, "positions")? / stat(&one.json()?, "positions")?
        );
    }
    Ok(())
}

fn work() -> Result<()> {
    println!("| game | ranks | positions | sent, MB/s | intake | MPI |");
    println!("|---|--:|--:|--:|--:|--:|");
    for game in GAMES {
        let one = &alone(game)?;
        for ranks in [8, 32] {
            let run = together(ranks, game, one)?.json()?;
            let rate = |name| anyhow::Ok(stat(&run, name)? / stat(&run, "cpu_microseconds")?);
            println!(
                "| `{game}` | {ranks} | {:.2} | {:.1} | {:.0}% | {:.0}% |",
                stat(&run, "positions")? / stat(&one.json()?, "positions")?,
                rate("bytes_sent")?,
                100.0 * rate("intake_microseconds")?,
                100.0 * rate("mpi_microseconds")?
            );
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    for (name, part) in [("time", time as fn() -> _), ("work", work)] {
        if name.contains(&filter()) {
            part()?;
            println!();
        }
    }
    Ok(())
}
