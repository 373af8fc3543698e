//! What a reader did on a guess.

use std::fmt;

use itertools::Itertools;

use crate::budget::{Budget, PollCounter};
use crate::error::{Result, quoted};

/// Lines of a file that could be read in two ways.
///
/// It displays as a message that names the file, the lines, the reading that was taken and how to
/// get the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    source: String,
    lines: Vec<usize>,
    /// The first line's text, or the label in question.
    subject: String,
    remark: &'static str,
}

impl Warning {
    /// The lines that it is about, counted from 1. There are none if it is about the whole file.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 10;
        write!(f, "{}: ", self.source)?;
        if let Some(line) = self.lines.first() {
            write!(f, "line {line}: ")?;
        }
        write!(f, "{} {}", self.subject, self.remark)?;
        match self.lines.get(1..).unwrap_or_default() {
            [] => Ok(()),
            [line] => write!(f, " (likewise line {line})"),
            lines if lines.len() <= SHOWN => {
                write!(f, " (likewise lines {})", lines.iter().format(", "))
            }
            lines => {
                let (shown, more) = (lines[..SHOWN].iter().format(", "), lines.len() - SHOWN);
                write!(f, " (likewise lines {shown} and {more} more)")
            }
        }
    }
}

/// The reading of one file: its warnings so far, one for each kind, and its limits.
pub(super) struct Reading {
    source: String,
    pub warnings: Vec<Warning>,
    poll: PollCounter,
}

impl Reading {
    pub fn new(source: String, budget: &Budget) -> Self {
        Self {
            source,
            warnings: Vec::new(),
            poll: PollCounter::new(budget),
        }
    }

    /// `remark` goes on from the quoted `text`, and says what was done and what to do otherwise.
    pub fn warn(&mut self, line: impl Into<Option<usize>>, text: &str, remark: &'static str) {
        match self.warnings.iter_mut().find(|old| old.remark == remark) {
            Some(old) => old.lines.extend(line.into()),
            None => self.warnings.push(Warning {
                source: self.source.clone(),
                lines: Vec::from_iter(line.into()),
                subject: quoted(text.trim()),
                remark,
            }),
        }
    }

    pub fn check(&mut self) -> Result<()> {
        Ok(self.poll.check()?)
    }

    /// Counts a line or a set, and now and then checks the limits.
    pub fn step(&mut self) -> Result<()> {
        Ok(self.poll.step()?)
    }
}
