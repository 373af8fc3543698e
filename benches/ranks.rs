//! What more ranks gain on one game, and what they repeat. It needs Open MPI's `mpirun`.
//!
//! `cargo bench --features mpi --bench ranks -- PART` runs one of the parts `time` and `work`.
//! All ranks are on this machine and have one thread. Only `time` needs it to be idle.

mod support;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use support::{Measured, cbsolve, filter, measure};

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

fn time(ones: &[Measured]) -> Result<()> {
    println!("| game | one thread, s | MiB | two ranks, s | ratio | positions |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (game, one) in GAMES.iter().zip(ones) {
        let two = together(2, game, one)?;
        println!(
            "| `{game}` | {:.1} | {:.0} | {:.1} | {:.2} | {:.2} |",
            one.seconds,
            one.peak_mib,
            two.seconds,
            one.seconds / two.seconds,
            stat(&two.json()?, "positions")? / stat(&one.json()?, "positions")?
        );
    }
    Ok(())
}

fn work(ones: &[Measured]) -> Result<()> {
    println!("| game | ranks | positions | sent, MB/s | intake | MPI |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (game, one) in GAMES.iter().zip(ones) {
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
    let ones: Vec<_> = GAMES.into_iter().map(alone).collect::<Result<_>>()?;
    for (name, part) in [("time", time as fn(&_) -> _), ("work", work)] {
        if name.contains(&filter()) {
            part(&ones[..])?;
            println!();
        }
    }
    Ok(())
}
