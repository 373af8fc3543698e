//! Writes the lines of one game's proof, and numbers its steps.

use std::fmt::{self, Display};
use std::io::Write;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::certificate::Id;
use crate::error::{Error, Result};

/// The number by which later lines cite a step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Label(u64);

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) struct Lines<'a> {
    out: &'a mut dyn Write,
    pub(super) budget: &'a Budget,
    steps: u64,
}

impl<'a> Lines<'a> {
    pub(super) fn new(out: &'a mut dyn Write, budget: &'a Budget) -> Self {
        let steps = 0;
        Self { out, budget, steps }
    }

    pub(super) fn line(&mut self, text: impl Display) -> Result<()> {
        self.budget.check()?;
        writeln!(self.out, "{text}").map_err(Error::failed)
    }

    pub(super) fn step(&mut self, text: impl Display) -> Result<Label> {
        self.steps += 1;
        let label = Label(self.steps);
        self.line(format_args!("{label} {text}"))?;
        Ok(label)
    }
}

/// Writes steps that cite those of one game of the certificate.
pub(super) struct StepWriter<'a, 'b> {
    pub lines: &'a mut Lines<'b>,
    /// The label of each step that has been written, by its number in the certificate.
    pub labels: &'a FxHashMap<u32, Label>,
}

impl StepWriter<'_, '_> {
    pub fn label<K>(&self, id: Id<K>) -> Result<Label> {
        (self.labels.get(&id.number()).copied()).ok_or_else(impossible)
    }

    pub fn step(&mut self, text: String) -> Result<Label> {
        self.lines.step(text)
    }

    pub fn budget(&self) -> &Budget {
        self.lines.budget
    }
}

/// The items, each after a space.
pub(super) fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}

/// For what the certificate's checker has ruled out.
pub(super) fn impossible() -> Error {
    Error::failed("a step that was accepted cannot be unfolded; this is a bug in cbsolve")
}
