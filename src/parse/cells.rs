//! Cells as they are typed: in a start position, or as a move.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::inline::inline_pairs;
use super::label;
use super::text::plain;
use crate::error::{Result, quoted, refuse};
use crate::spec::{Board, Cell, Game, GameBuilder, MAX_CELLS, MAX_ORDER, MAX_VERTICES};

impl GameBuilder {
    /// Checks the choices and makes the game. A start position that holds a forbidden set is
    /// refused later, by whatever is asked to work on the game.
    pub fn build(&self) -> Result<Game> {
        self.build_with(MAX_VERTICES, &Board::parse_cells)
    }

    /// The same, but an empty K_n may have up to 1,000 vertices. Past 64 the game lists no cells,
    /// and only [`Solver::bound`](crate::Solver::bound) works on it.
    pub fn build_large(&self) -> Result<Game> {
        self.build_with(MAX_ORDER, &Board::parse_cells)
    }

    /// The sizes up to `max_n` for which the choices make a game. There is at least one.
    pub(crate) fn sizes(&self, max_n: usize) -> Result<RangeInclusive<usize>> {
        if self.host.is_some() || self.hypergraph.is_some() {
            refuse!("a host or a game file is one board, so there is no n to vary");
        }
        let on_numbers = self.equation.is_some() || self.progression.is_some();
        let last = max_n.min(if on_numbers { MAX_CELLS } else { MAX_VERTICES });
        Ok(self.clone().n(last).build()?.least_size()..=last)
    }
}

impl Game {
    /// The cell with this name. An edge may be written either way round, as `1-0` or `(1, 0)`.
    ///
    /// ```
    /// let game = cbsolve::Game::builder().host("a-b,b-c".parse()?).count("K2".parse()?).build()?;
    /// let cell = game.cell("c-b")?;
    /// assert_eq!(game.cell_name(cell).as_deref(), Some("b-c"));
    /// assert_eq!(game.cell_ends(cell), Some((1, 2)));
    /// assert!(game.cell("a-c").is_err());
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn cell(&self, name: &str) -> Result<Cell> {
        self.check_small()?;
        match self.board().parse_cells(name)?[..] {
            [cell] => Ok(cell),
            _ => refuse!("{} is not one cell", quoted(name)),
        }
    }
}

impl Board {
    /// The cells in a list such as `0-1,1-2` or `3,5`, or the one cell with exactly this name.
    pub fn parse_cells(&self, text: &str) -> Result<Vec<Cell>> {
        if let Some(cell) = self.find(text) {
            return Ok(vec![cell]);
        }
        let names = if let Self::Graph { .. } = self {
            let names = |text: &str| -> Result<Vec<String>> {
                let pairs = inline_pairs(text)?;
                Ok(pairs.iter().map(|(u, v)| format!("{u}-{v}")).collect())
            };
            // Labels may hold hyphens, and `((0, 1), (0, 2))` may be one edge between tuples.
            let items = text.split([',', ';']).map(|item| item.trim().to_owned());
            let readings = [
                names(text),
                Ok(items.collect()),
                names(&format!("[{text}]")),
            ];
            let fits = |names: &&Vec<String>| names.iter().all(|name| self.find(name).is_some());
            match readings.iter().flatten().find(fits) {
                Some(names) => names.clone(),
                None => names(text)?,
            }
        } else {
            let items = text.split([',', ';']).map(str::trim);
            let words = |item: &str| {
                if self.find(item).is_some() {
                    return vec![item.to_owned()];
                }
                let bare = plain(item).replace(['{', '}', '[', ']'], " ");
                bare.split_whitespace().map(str::to_owned).collect()
            };
            items.flat_map(words).collect()
        };
        let cell = |name: &String| match self.find(name) {
            Some(cell) => Ok(cell),
            None => refuse!("{} is not on the board, {}", quoted(name), self.extent()),
        };
        names.iter().map(cell).collect()
    }

    fn find(&self, name: &str) -> Option<Cell> {
        let below = |name: &str, n: usize| name.parse().ok().filter(|&number| number < n);
        match self {
            Self::Graph { n, host, .. } => {
                let vertex = |name: &str| match host {
                    Some(host) => label::find(host.labels(), name),
                    None => below(name, *n),
                };
                // A label may hold a hyphen itself, so every split is tried.
                let edges = name.match_indices('-').filter_map(|(at, _)| {
                    let (u, v) = (vertex(&name[..at])?, vertex(&name[at + 1..])?);
                    (u != v).then(|| Cell::edge(u, v))
                });
                edges.filter(|&edge| self.has(edge)).exactly_one().ok()
            }
            Self::Equation { n, .. } | Self::Progression { n, .. } => {
                below(name, n + 1)?.checked_sub(1).map(Cell::new)
            }
            Self::Listed(board) => label::find(&board.cells, name).map(Cell::new),
        }
    }

    fn extent(&self) -> String {
        match self {
            Self::Graph { n, host: None, .. } => {
                let last = n.saturating_sub(1);
                format!("whose edges join different vertices from 0 to {last}")
            }
            Self::Equation { n, .. } | Self::Progression { n, .. } => format!("which is 1..{n}"),
            _ => {
                let name = |cell| quoted(&self.cell_name(cell));
                let some = self.cells().take(4).map(name).join(", ");
                format!("whose first cells are {some}")
            }
        }
    }
}
