//! Results go to standard output, and progress to standard error if that is a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use cbsolve::{AtomicFile, Error, Game, Halt, Solution};
use serde::Serialize;
use serde_json::{Map, Value};

static PROGRESS_SHOWN: AtomicBool = AtomicBool::new(false);
static NOTES_SILENCED: AtomicBool = AtomicBool::new(false);

/// Prints `text` and a line end. Unlike `println!`, it survives a closed pipe and a full disk.
pub fn print(text: impl Display) -> Result<()> {
    write(&format!("{text}\n"))
}

/// The same without the line end.
pub fn write(text: &str) -> Result<()> {
    clear_progress();
    let mut out = io::stdout().lock();
    (out.write_all(text.as_bytes()).and_then(|()| out.flush()))
        .context("cannot write to standard output")
}

/// Prints a result that is both a text and a JSON document.
pub fn print_report(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    match json {
        true => print_document(report),
        false => print(report),
    }
}

/// Adds to a result what stopped the work, if anything did.
pub fn with_halt(result: String, halt: Option<Halt>) -> String {
    result + &halt.map_or(String::new(), |halt| format!(" ({halt})"))
}

/// Tells the user something that is no result and no error.
pub fn note(text: impl Display) {
    if !NOTES_SILENCED.load(Relaxed) {
        clear_progress();
        let _ = writeln!(io::stderr(), "note: {text}");
    }
}

/// For a process whose notes another prints as well.
pub fn silence_notes() {
    NOTES_SILENCED.store(true, Relaxed);
}

/// Fills a file that was opened before the work.
pub fn save(mut file: AtomicFile, text: &str) -> Result<()> {
    file.write_all(text.as_bytes())?;
    Ok(file.commit()?)
}

/// Saves a result to the file, or prints it if there is none. If the file fails, the result is
/// printed before the error is returned.
pub fn save_or_write(file: Option<AtomicFile>, text: &str) -> Result<()> {
    match file {
        Some(file) => save(file, text).inspect_err(|_| drop(write(text))),
        None => write(text),
    }
}

/// A result, and how saving its proof went. The result is printed first, even if that failed.
pub fn even_if_unsaved<T: Clone + 'static>(outcome: Result<T, Error>) -> Result<(T, Result<()>)> {
    match outcome {
        Ok(result) => Ok((result, Ok(()))),
        Err(error) => match error.unsaved().cloned() {
            Some(result) => Ok((result, Err(error.into()))),
            None => Err(error.into()),
        },
    }
}

/// Prints the keys of several JSON objects as one document.
pub fn print_json(parts: impl IntoIterator<Item = Value>) -> Result<()> {
    let keys = |part| match part {
        Value::Object(keys) => keys,
        _ => Map::new(),
    };
    print_document(&Map::from_iter(parts.into_iter().flat_map(keys)))
}

/// Prints JSON as it is made. A listed game would take ten times its file's size as a [`Value`].
pub fn print_document(document: &impl Serialize) -> Result<()> {
    clear_progress();
    let mut out = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out as &mut dyn Write, document);
    (written.map_err(io::Error::from))
        .and_then(|()| writeln!(out).and_then(|()| out.flush()))
        .context("cannot write to standard output")
}

/// Prints the keys of `answer`, and then those that describe the run.
pub fn print_run(answer: Value, game: &Game, solution: &Solution) -> Result<()> {
    #[derive(Serialize)]
    struct RunRecord<'a> {
        #[serde(flatten)]
        answer: Value,
        halted: Option<Halt>,
        game: &'a Game,
        engine: String,
        seconds: f64,
        stats: Value,
    }
    print_document(&RunRecord {
        answer,
        halted: solution.halt(),
        game,
        engine: solution.engine().to_string(),
        seconds: solution.elapsed().as_secs_f64(),
        stats: solution.stats().collect(),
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
