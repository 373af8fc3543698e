//! Results go to standard output, and progress to standard error if that is a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use cbsolve::{Game, Solution};
use serde_json::{Map, Value, json};

static PROGRESS_SHOWN: AtomicBool = AtomicBool::new(false);

/// Prints `text` and a line end. Unlike `println!`, it survives a closed pipe and a full disk.
pub fn print(text: impl Display) -> Result<()> {
    clear_progress();
    let mut out = io::stdout().lock();
    (out.write_all(format!("{text}\n").as_bytes())
        .and_then(|()| out.flush()))
    .context("cannot write to standard output")
}

/// Prints the keys of several JSON objects as one document.
pub fn print_json(parts: impl IntoIterator<Item = Value>) -> Result<()> {
    let mut document = Map::new();
    for part in parts {
        if let Value::Object(keys) = part {
            document.extend(keys);
        }
    }
    print(format_args!("{:#}", Value::Object(document)))
}

/// The keys that describe a run: `halted`, `game`, `engine`, `seconds` and `stats`.
pub fn run_json(game: &Game, solution: &Solution) -> Value {
    let stats = solution
        .stats()
        .map(|(name, count)| (name.to_owned(), count.into()));
    json!({
        "halted": solution.halt(),
        "game": game,
        "engine": solution.engine().to_string(),
        "seconds": solution.elapsed().as_secs_f64(),
        "stats": stats.collect::<Map<_, _>>(),
    })
}

/// Replaces the progress line. Progress is a courtesy, so a failure to show it is ignored.
pub fn show_progress(line: impl Display) {
    if io::stderr().is_terminal() {
        PROGRESS_SHOWN.store(true, Relaxed);
        let _ = io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
    }
}

pub fn clear_progress() {
    if PROGRESS_SHOWN.swap(false, Relaxed) {
        let _ = io::stderr().write_all(b"\r\x1b[K");
    }
}
