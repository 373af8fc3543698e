//! Times whole processes, from start to exit.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;
use wait4::Wait4;

pub struct Measured {
    pub seconds: f64,
    pub peak_mib: f64,
    pub output: String,
}

impl Measured {
    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.output)
            .with_context(|| format!("no result in {:?}", self.output))
    }
}

pub fn measure(command: &mut Command) -> Result<Measured> {
    let started = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    let mut output = String::new();
    child
        .stdout
        .take()
        .context("no output")?
        .read_to_string(&mut output)?;
    let peak_mib = child.wait4()?.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok(Measured {
        seconds: started.elapsed().as_secs_f64(),
        peak_mib,
        output,
    })
}

/// The program with these space-separated arguments and `--json`.
pub fn cbsolve(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cbsolve"));
    command.args(arguments.split_whitespace()).arg("--json");
    command
}

/// The text after `cargo bench --bench NAME --`.
pub fn filter() -> String {
    let mut arguments = std::env::args().skip(1);
    arguments
        .find(|argument| argument != "--bench")
        .unwrap_or_default()
}
