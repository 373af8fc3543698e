//! How far the main engine gets in a minute, what a second thread gains, and how it keeps to a memory limit.
//!
//! `cargo bench --bench reach -- PART` runs one of the parts `sizes`, `threads` and `memory`.

mod support;

use anyhow::{Result, ensure};

use support::{Measured, cbsolve, filter, measure};

/// H, F, Blocker's bias and n.
type Instance = (&'static str, &'static str, u32, u32);

const SIZES: &[Instance] = &[
    ("P3", "P4", 1, 56),
    ("P3", "P4", 2, 32),
    ("P3", "P4", 3, 22),
    ("P4", "P5", 1, 30),
    ("P4", "P5", 2, 19),
    ("K3", "P5", 1, 30),
    ("K3", "P5", 3, 18),
    ("S2", "S4", 1, 9),
    ("K3", "none", 1, 9),
    ("K3", "none", 2, 10),
    ("K2", "K3", 1, 10),
    ("K2", "C4", 1, 11),
    ("K3", "C4", 1, 12),
    ("K3", "K4", 1, 9),
];
/// Games drawn at random, each on a board that takes one thread 10 to 60 s.
const DRAWN: &str = include_str!("support/drawn.txt");
const MEMORY: (Instance, u32) = (("K3", "none", 1, 9), 45);

fn solve((count, forbid, bias, n): Instance, options: &str) -> Result<Measured> {
    measure(&mut cbsolve(&format!(
        "solve -n {n} -H {count} -F {forbid} --bias 1:{bias} {options}"
    )))
}

fn result(run: &Measured) -> Result<String> {
    let json = run.json()?;
    Ok(match (json["value"].as_u64(), json["upper"].as_u64()) {
        (Some(value), _) => value.to_string(),
        (None, Some(upper)) => format!("{} to {upper}", json["lower"]),
        (None, None) => format!("at least {}", json["lower"]),
    })
}

fn sizes() -> Result<()> {
    println!("| H | F | bias | n | value | seconds | MiB |\n|---|---|---|--:|--:|--:|--:|");
    for &instance @ (count, forbid, bias, n) in SIZES {
        let run = solve(instance, "--threads 2 --time-limit 60 --memory-limit 4G")?;
        println!(
            "| {count} | {forbid} | 1:{bias} | {n} | {} | {:.1} | {:.0} |",
            result(&run)?,
            run.seconds,
            run.peak_mib
        );
    }
    Ok(())
}

fn threads() -> Result<()> {
    println!("| game | one thread, s | two threads, s | ratio |\n|---|--:|--:|--:|");
    for game in DRAWN.lines() {
        let run =
            |threads: u32| measure(&mut cbsolve(&format!("solve {game} --threads {threads}")));
        let (one, two) = (run(1)?, run(2)?);
        ensure!(
            result(&one)? == result(&two)?,
            "the value depends on the threads"
        );
        println!(
            "| `{game}` | {:.1} | {:.1} | {:.2} |",
            one.seconds,
            two.seconds,
            one.seconds / two.seconds
        );
    }
    Ok(())
}

fn memory() -> Result<()> {
    println!(
        "| H | F | n | limit, MiB | peak, MiB | value | seconds |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let (instance @ (count, forbid, _, n), tight) = MEMORY;
    for limit in [8192, tight] {
        let run = solve(
            instance,
            &format!("--threads 2 --time-limit 120 --memory-limit {limit}M"),
        )?;
        println!(
            "| {count} | {forbid} | {n} | {limit} | {:.0} | {} | {:.1} |",
            run.peak_mib,
            result(&run)?,
            run.seconds
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    for (name, part) in [
        ("sizes", sizes as fn() -> _),
        ("threads", threads),
        ("memory", memory),
    ] {
        if name.contains(&filter()) {
            part()?;
            println!();
        }
    }
    Ok(())
}
