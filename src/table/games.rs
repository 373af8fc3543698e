//! The games of a table, and what is asked about them.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::solve::check_score;
use crate::spec::Game;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableEntry {
    pub(crate) game: Game,
    pub(super) coefficients: Vec<(char, i64)>,
    /// The score for which the least n is sought, if one was named. No job is about a least n.
    #[serde(skip)]
    pub(super) at_least: Option<u64>,
}

impl TableEntry {
    pub(crate) fn new(game: Game, coefficients: &[(char, i64)]) -> Self {
        let coefficients = coefficients.to_vec();
        Self {
            game,
            coefficients,
            at_least: None,
        }
    }

    pub(super) fn score(&self) -> u64 {
        self.at_least.unwrap_or(1)
    }
}

/// A list of games to tabulate. Whatever differs between them becomes a column.
///
/// ```
/// use cbsolve::study::{Table, TableFormat};
/// use cbsolve::{Game, Solver};
///
/// let mut table = Table::default();
/// for n in 4..=5 {
///     table.push(Game::builder().n(n).count("K2".parse()?).build()?, &[]);
/// }
/// let rows: Result<Vec<_>, _> = table.rows(&Solver::new()).collect();
/// assert!(table.write(&rows?, TableFormat::BFile)?.ends_with("4 3\n5 5\n"));
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(crate) entries: Vec<TableEntry>,
    /// Asks for the least n that Red wins, up to each game's own n, in place of its value.
    pub least_n: bool,
    /// Adds a column with the extremal number, or beside a least n the Rado number.
    pub extremal: bool,
    /// Adds a column with the published formula or bounds, marked where the value differs.
    pub known: bool,
    /// Makes a certificate for each row and checks it. A row then shows only what is certified.
    pub verify: bool,
    /// Lays the text out with the last option that varies across, and the others down.
    pub matrix: bool,
    /// Makes it a matrix with the option of this name across, such as `H` or `bias`.
    pub across: Option<String>,
    /// Adds a column with this formula in n, the coefficients, K and Blue's bias b, marked where the
    /// value differs.
    pub formula: Option<String>,
    /// Adds the [conjectures](Self::conjectures) at the foot.
    pub fit: bool,
    /// Keeps each row's result and certificate in this folder, and goes on from what is there.
    pub store: Option<PathBuf>,
    /// Gives each row a [lower bound](crate::Solver::bound) in place of its value. Rows that differ
    /// only by a rising n share one search.
    pub hubs: Option<usize>,
    /// Keeps Constructor from starting again after his play around that many hubs.
    pub no_restart: bool,
    /// The power of n that divides those bounds. The default is the published one, or 2.
    pub power: Option<f64>,
}

impl Table {
    const MOST_ROWS: usize = 100_000;

    /// Adds a row. `coefficients` are the named numbers that went into its equation, if any.
    pub fn push(&mut self, game: Game, coefficients: &[(char, i64)]) {
        self.entries.push(TableEntry::new(game, coefficients));
    }

    /// Gives each game a row for each of these scores, with the least n at which it is reached.
    pub fn at_least(mut self, scores: &[u64]) -> Result<Self> {
        if self.entries.len().saturating_mul(scores.len()) > Self::MOST_ROWS {
            refuse!(
                "the table is too large: the limit is {} rows",
                Self::MOST_ROWS
            );
        }
        for (entry, &k) in std::mem::take(&mut self.entries)
            .iter()
            .cartesian_product(scores)
        {
            check_score(&entry.game, k)?;
            if entry.coefficients.iter().any(|&(letter, _)| letter == 'K') {
                refuse!("K stands for the score, so give the coefficient another letter");
            }
            let at_least = Some(k);
            self.entries.push(TableEntry {
                at_least,
                ..entry.clone()
            });
        }
        self.least_n = true;
        Ok(self)
    }

    /// The games, in the order of their rows.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.entries.iter().map(|entry| &entry.game)
    }
}
