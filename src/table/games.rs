//! The games of a table, and what is asked about them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::solve::Hubs;
use crate::spec::Game;

/// What each row asks about its game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Question {
    /// Its value.
    #[default]
    Value,
    /// The least n that Red wins, up to the game's own n.
    LeastN,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableEntry {
    pub(crate) game: Game,
    pub(super) coefficients: Vec<(char, i64)>,
}

impl TableEntry {
    pub(crate) fn new(game: Game, coefficients: &[(char, i64)]) -> Self {
        let coefficients = coefficients.to_vec();
        Self { game, coefficients }
    }
}

/// A list of games to tabulate. Whatever differs between them becomes a column.
///
/// ```
/// use cbsolve::study::{Question, Table, TableFormat};
/// use cbsolve::{Game, Solver};
///
/// let mut table = Table::new(Question::Value);
/// for n in 4..=5 {
///     table.push(Game::builder().n(n).count("K2".parse()?).build()?, &[]);
/// }
/// let text: Result<String, _> = table.solve(&Solver::new(), TableFormat::BFile)?.collect();
/// assert!(text?.ends_with("4 3\n5 5\n"));
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Table {
    pub(crate) question: Question,
    pub(crate) entries: Vec<TableEntry>,
    pub(super) extremal: bool,
    pub(super) known: bool,
    pub(super) verify: bool,
    pub(super) matrix: bool,
    pub(super) store: Option<PathBuf>,
    pub(super) hubs: Option<Hubs>,
    pub(super) power: Option<f64>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(question: Question) -> Self {
        Self {
            question,
            ..Self::default()
        }
    }

    /// Adds a row. `coefficients` are the named numbers that went into its equation, if any.
    pub fn push(&mut self, game: Game, coefficients: &[(char, i64)]) {
        self.entries.push(TableEntry::new(game, coefficients));
    }

    /// The games, in the order of their rows.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.entries.iter().map(|entry| &entry.game)
    }

    /// Adds a column with the extremal number, or beside a least n the Rado number.
    pub fn with_extremal(self, extremal: bool) -> Self {
        Self { extremal, ..self }
    }

    /// Adds a column with the published formula or bounds, marked where the value differs.
    pub fn with_known(self, known: bool) -> Self {
        Self { known, ..self }
    }

    /// Gives each row a [lower bound](crate::Solver::bound) in place of its value, with that bound
    /// divided by a power of n, the published constants, and Constructor's final graph. Rows that
    /// differ only by a rising n share one search.
    pub fn with_hubs(self, hubs: Hubs) -> Self {
        let hubs = Some(hubs);
        Self { hubs, ..self }
    }

    /// Chooses that power, from 0 to 16. The default is that of the published leading term, or 2.
    pub fn with_power(self, power: f64) -> Self {
        let power = Some(power);
        Self { power, ..self }
    }

    /// Lays the text out as a matrix: the last option that varies runs across, and the others
    /// down. It then comes in one piece, after the last row.
    pub fn as_matrix(self, matrix: bool) -> Self {
        Self { matrix, ..self }
    }

    /// Keeps each row's result and certificate in `folder`, and goes on from what is there. Tables
    /// of any games may share a folder.
    pub fn stored_in(self, folder: impl AsRef<Path>) -> Self {
        let store = Some(folder.as_ref().to_owned());
        Self { store, ..self }
    }

    /// Makes a certificate for each row and checks it. A row then shows only what is certified.
    pub fn verified(self, verify: bool) -> Self {
        Self { verify, ..self }
    }
}
