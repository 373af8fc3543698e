//! The games of a suite, and the time that a program takes for one.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::Value;
use wait4::{ResUse, Wait4};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cbsolve");
/// A run is stopped after this many seconds, and counts as that.
const LIMIT: f64 = 20.0;
/// No run counts as less, since starting the program takes a good part of it.
const FLOOR: f64 = 0.02;

/// The exit code at a limit.
const HALTED: i32 = 3;

pub struct Game {
    pub group: String,
    pub arguments: String,
    value: u64,
}

/// The games of a file or of `suite.tsv`, group by group. With no `groups` it gives them all.
pub fn suite(path: Option<&Path>, groups: &[String]) -> Result<Vec<Game>> {
    let text = match path {
        Some(path) => std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?,
        None => include_str!("suite.tsv").to_owned(),
    };
    let mut games = Vec::new();
    for row in text.lines().skip(1) {
        let fields = row.split('\t').next_tuple();
        let (group, arguments, value) = fields.with_context(|| format!("{row:?} is too short"))?;
        games.push(Game {
            group: group.to_owned(),
            arguments: arguments.to_owned(),
            value: value.parse()?,
        });
    }
    games.retain(|game| groups.is_empty() || groups.contains(&game.group));
    ensure!(!games.is_empty(), "the suite has no games in {groups:?}");
    games.sort_by(|one, other| one.group.cmp(&other.group));
    Ok(games)
}

/// The CPU seconds of a command, and the value that it finds within `limit`.
pub fn run(program: &Path, arguments: &[&str], limit: f64) -> Result<(f64, Option<u64>)> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .args(["--json", "--time-limit", &limit.to_string()]);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let output = std::io::read_to_string(child.stdout.take().context("no output")?)?;
    let ResUse { status, rusage } = child.wait4()?;
    let seconds = (rusage.utime + rusage.stime).as_secs_f64();
    if status.code() == Some(HALTED) {
        return Ok((seconds, None));
    }
    let answer: Value =
        serde_json::from_str(&output).with_context(|| format!("{command:?} gave no result"))?;
    Ok((seconds, answer["value"].as_u64()))
}

impl Game {
    /// The time of solving it with these further options.
    pub fn seconds(&self, program: &Path, options: &[&str]) -> Result<f64> {
        let words = self.arguments.split(' ').chain(["--threads", "1"]);
        self.timed(program, &[&words.collect_vec(), options].concat())
    }

    /// The time of checking its certificate.
    pub fn verifying(&self, file: &str) -> Result<f64> {
        self.timed(Path::new(PROGRAM), &["verify", file])
    }

    /// A wrong value is an error.
    fn timed(&self, program: &Path, arguments: &[&str]) -> Result<f64> {
        let (seconds, Some(value)) = run(program, arguments, LIMIT)? else {
            return Ok(LIMIT);
        };
        ensure!(
            value == self.value,
            "{arguments:?} gave {value}, not {}",
            self.value
        );
        Ok(seconds.max(FLOOR))
    }
}

pub fn geometric_mean(numbers: &[f64]) -> f64 {
    (numbers.iter().map(|number| number.ln()).sum::<f64>() / numbers.len() as f64).exp()
}
