//! Runs the binary.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// The binary with these arguments, split as a shell would split them.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cbsolve"));
    command.args(shlex::split(arguments).expect("balanced quotes"));
    command
}

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// Runs in the project's root.
pub fn cbsolve(arguments: &str) -> Run {
    cbsolve_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)
}

pub fn cbsolve_in(folder: &Path, arguments: &str) -> Run {
    command(arguments)
        .current_dir(folder)
        .output()
        .unwrap()
        .into()
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|e| panic!("{e}: {self:#?}"))
    }

    /// Asserts this exit code, no result, and an error that mentions `cause`.
    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) {
        assert!(
            self.stderr.contains(cause) && self.stdout.is_empty(),
            "no {cause:?} in {self:#?}"
        );
        self.exits(code);
    }
}
