//! What a formula's strategy costs to write and to check, as ratios to solving, in CPU time.
//! It prints the table of `encodings/README.md`.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

/// Each game with its value. The formula is true there, and false at one more.
const GAMES: [(&str, u64); 4] = [
    ("-n 6 -H P4 -F P5", 4),
    ("-n 7 -H K3 -F P5", 1),
    ("-n 6 -H K2 -F C4", 6),
    ("-n 6 -H K3", 2),
];

/// The least CPU time of three runs, each of which must exit with `code`.
fn seconds(folder: &Path, arguments: &str, code: i32) -> Result<f64> {
    let mut least = f64::MAX;
    for _ in 0..3 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cbsolve"));
        command.args(arguments.split(' ')).current_dir(folder);
        let ended = command.stdout(Stdio::null()).spawn()?.wait4()?;
        let status = ended.status;
        ensure!(status.code() == Some(code), "{arguments}: {status}");
        least = least.min((ended.rusage.utime + ended.rusage.stime).as_secs_f64());
    }
    Ok(least)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = |arguments: &str, code| seconds(folder.path(), arguments, code);
    println!("| formula | is | `qbf`, seconds | with `--strategy` | `verify` | kB |");
    println!("|---|---|--:|--:|--:|--:|");
    for (game, value) in GAMES {
        for (k, is_true, code) in [(value, true, 10), (value + 1, false, 20)] {
            let formula = format!("{game} --at-least {k}");
            run(&format!("export {formula} -o f.qdimacs"), 0)?;
            let solving = run("qbf f.qdimacs", code)?;
            let writing = run("qbf f.qdimacs --strategy f.aag", code)? / solving;
            let checking = run("verify f.aag --formula f.qdimacs", 0)? / solving;
            let size = folder.path().join("f.aag").metadata()?.len() / 1000;
            println!(
                "| `{formula}` | {is_true} | {solving:.2} | {writing:.1}× | {checking:.1}× | {size} |"
            );
        }
    }
    Ok(())
}
