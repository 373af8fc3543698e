//! One run of a comparison.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::encode::{Counter, Encoding, Recipe};
use crate::error::{Error, ErrorKind, Result};
use crate::formula::{Fingerprint, Size};
use crate::spec::Game;

/// Whether Red reaches `k` in a game, or whether the formula in a file is true.
#[derive(Debug)]
pub(super) struct Question {
    pub game: Option<Game>,
    /// The game's or the formula's.
    pub file: Option<PathBuf>,
    pub k: Option<u64>,
    /// What the default engine or the manifest says.
    pub expected: Option<bool>,
}

impl Question {
    /// The game, its file, or both.
    pub(super) fn subject(&self) -> String {
        let file = self.file.iter().map(|file| file.display().to_string());
        file.chain(self.game.iter().map(Game::to_string)).join(": ")
    }
}

/// The choices that shaped a formula, as far as they apply and are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Choices {
    pub encoding: Option<Encoding>,
    pub counter: Option<Counter>,
    pub break_symmetry: Option<u32>,
    pub real_turns: Option<u32>,
}

impl From<Recipe> for Choices {
    fn from(recipe: Recipe) -> Self {
        Choices {
            encoding: recipe.encoding,
            counter: Some(recipe.counter),
            break_symmetry: Some(recipe.opening),
            real_turns: (recipe.encoding == Some(Encoding::Pairing)).then_some(recipe.real_turns),
        }
    }
}

/// What a solver made of a formula. Times are CPU times.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub outcome: Result<bool>,
    /// Of the formula that the solver got.
    pub size: Option<Size>,
    pub preprocessing: Option<Duration>,
    pub solving: Duration,
}

impl Run {
    pub(super) fn new(size: Option<Size>, (outcome, solving): (Result<bool>, Duration)) -> Run {
        Run {
            outcome,
            size,
            preprocessing: None,
            solving,
        }
    }

    /// One in which no solver was started.
    pub(super) fn instant(outcome: Result<bool>) -> Run {
        Run::new(None, (outcome, Duration::ZERO))
    }

    pub(super) fn time(&self) -> Duration {
        self.solving + self.preprocessing.unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// The rows of one question share this, and stand together.
    pub question: Arc<Question>,
    pub choices: Choices,
    /// Whether the verdict true would answer the question. False always does.
    pub is_exact: bool,
    /// Of the file that was handed over, if one was.
    pub format: Option<&'static str>,
    pub fingerprint: Option<Fingerprint>,
    pub preprocessor: Option<String>,
    pub solver: String,
    pub building: Option<Duration>,
    pub run: Run,
    /// Whether `run` is an earlier row's, which had the same formula.
    pub is_repeat: bool,
}

impl Row {
    pub(super) fn verdict(&self) -> Option<bool> {
        self.run.outcome.as_ref().ok().copied()
    }

    /// What the run proves about the question.
    pub(super) fn reached(&self) -> Option<bool> {
        self.verdict().filter(|&is_true| !is_true || self.is_exact)
    }

    fn note(&self) -> Option<String> {
        let note = match self.run.outcome.as_ref().map_err(Error::kind) {
            Ok(_) if self.reached().is_some() => None,
            Ok(_) => Some("proves nothing".to_owned()),
            Err(ErrorKind::Halted(halt)) => Some(halt.to_string()),
            Err(ErrorKind::TooLarge) => Some("too large".to_owned()),
            Err(ErrorKind::BadInput) => Some("unreadable".to_owned()),
            Err(_) => Some("the solver failed".to_owned()),
        };
        let repeat = self.is_repeat.then(|| "same formula as above".to_owned());
        note.into_iter().chain(repeat).reduce(|a, b| a + "; " + &b)
    }

    /// The solver, with its preprocessor or its format if that is not QDIMACS.
    pub(super) fn tools(&self) -> String {
        match (&self.preprocessor, self.format) {
            (Some(preprocessor), _) => format!("{preprocessor}, then {}", self.solver),
            (None, Some("qcir")) => format!("{} (QCIR)", self.solver),
            _ => self.solver.clone(),
        }
    }

    pub(super) fn contender(&self) -> String {
        let choices = &self.choices;
        let words = [
            choices.encoding.map(|encoding| encoding.to_string()),
            choices.counter.map(|counter| counter.to_string()),
            (choices.break_symmetry).map(|claims| format!("symmetry {claims}")),
            choices.real_turns.map(|turns| format!("turns {turns}")),
        ];
        match &*words.iter().flatten().join(", ") {
            "" => self.tools(),
            words => format!("{} on {words}", self.tools()),
        }
    }

    /// Without the game, which may be too large for a [`Value`].
    pub(super) fn json(&self) -> Value {
        let (question, choices, size) = (&self.question, self.choices, self.run.size);
        json!({
            "file": question.file.as_ref().map(|file| file.to_string_lossy()),
            "n": question.game.as_ref().and_then(Game::n),
            "at_least": question.k,
            "encoding": choices.encoding.map(|encoding| encoding.to_string()),
            "counter": choices.counter.map(|counter| counter.to_string()),
            "break_symmetry": choices.break_symmetry,
            "real_turns": choices.real_turns,
            "format": self.format,
            "preprocessor": self.preprocessor,
            "solver": self.solver,
            "variables": size.map(|size| size.variables),
            "clauses": size.map(|size| size.clauses),
            "alternations": size.map(|size| size.alternations),
            "build_seconds": self.building.map(|time| time.as_secs_f64()),
            "preprocess_seconds": self.run.preprocessing.map(|time| time.as_secs_f64()),
            "seconds": self.run.solving.as_secs_f64(),
            "expected": question.expected,
            "verdict": self.verdict(),
            "reached": self.reached(),
            "repeated": self.is_repeat,
            "note": self.note(),
        })
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        for (key, value) in self.json().as_object().into_iter().flatten() {
            record.serialize_entry(key, value)?;
        }
        record.serialize_entry("game", &self.question.game)?;
        record.end()
    }
}
