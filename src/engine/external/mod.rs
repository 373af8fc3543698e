//! The engine `external`: someone else's QBF solver, run on the written-out formula.
//!
//! Nothing checks its answers, so they are believed only when they are given plainly: exit code
//! 10 or 20, and no line that says otherwise.

mod process;
mod transcript;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::budget::Budget;
use crate::error::{Error, Result, naming, quoted, refuse};
use crate::formula::Census;
pub(crate) use process::children_time;

/// A command line. It is split into words as a shell would, but no shell ever sees it.
pub(crate) struct OutsideSolver {
    program: String,
    arguments: Vec<String>,
}

impl OutsideSolver {
    pub(crate) fn new(command: &str) -> Result<Self> {
        // A path with spaces or backslashes in it needs no quotes.
        let words = match Path::new(command).is_file() {
            true => Some(vec![command.to_owned()]),
            false => shlex::split(command),
        };
        let Some(mut arguments) = words else {
            let command = quoted(command);
            refuse!("the solver command {command} has an unclosed quote");
        };
        if arguments.is_empty() {
            return Err(
                naming!(BadInput, "the solver command is empty; name a QBF solver, {}", "such as depqbf" => "as in --solver depqbf"),
            );
        }
        (arguments.iter()).try_for_each(|word| crate::files::note_input(word.as_ref()))?;
        let program = arguments.remove(0);
        Ok(OutsideSolver { program, arguments })
    }

    /// Writes the formula to a temporary file, whose path is the command's last argument.
    pub(crate) fn solve(&self, formula: &Census, budget: &Budget) -> Result<bool> {
        let unwritable = |e| Error::failed(e).at("cannot write a temporary file for the solver");
        // A folder also catches whatever the solver writes beside its input.
        let folder = tempfile::TempDir::with_prefix("cbsolve-").map_err(unwritable)?;
        // Some solvers choose their parser by the file's extension.
        let path = folder.path().join("formula.qdimacs");
        let mut file = File::create(&path).map_err(unwritable)?;
        formula
            .write_qdimacs(&[], &mut file)
            .map_err(|e| e.at(path.display()))?;
        drop(file);
        self.solve_file(&path, budget)
    }

    pub(crate) fn solve_file(&self, path: &Path, budget: &Budget) -> Result<bool> {
        let outcome = process::run(self.command(path), None, budget);
        self.blamed(
            "solver",
            outcome.and_then(|(status, text)| text.verdict(status)),
        )
    }

    /// A preprocessor prints a formula and exits with 0, or else answers as a solver does.
    pub(crate) fn preprocess(
        &self,
        path: &Path,
        output: &File,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let outcome = process::run(self.command(path), Some(output), budget);
        let verdict = outcome.and_then(|(status, text)| match status.success() {
            true => Ok(None),
            false => text.verdict(status).map(Some),
        });
        self.blamed("preprocessor", verdict)
    }

    fn command(&self, path: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(path);
        command
    }

    fn blamed<T>(&self, role: &str, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|e| match e.halt() {
            Some(_) => e,
            None => e.at(format_args!("the {role} {}", quoted(&self.program))),
        })
    }
}
