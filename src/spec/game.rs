//! A game with every convention settled.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::hypergraph::Script;
use super::record::Record;
use super::text::is_word;
use super::text::plain;
use super::{Bias, Cell, Equation, GameBuilder, Graph, Hypergraph, Pattern, Player, Rules};
use crate::error::{Result, quoted, refuse};

/// A board, a rule set, a turn order and a start position.
///
/// A game is only a description, so it is cheap to build. It serializes to a self-contained
/// record of every convention, and displays as those conventions in one line.
///
/// ```
/// use cbsolve::Game;
///
/// let game = Game::builder().n(9).count("P4".parse()?).forbid("P5".parse()?).build()?;
/// assert_eq!(game.notation().as_deref(), Some("g(9, P4, P5)"));
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Game {
    pub(super) board: Board,
    pub(super) rules: Rules,
    pub(super) first: Player,
    pub(super) bias: Bias,
    pub(super) rounds: Option<u32>,
    pub(super) red: Vec<Cell>,
    pub(super) blue: Vec<Cell>,
}

/// The cells, the targets and the forbidden sets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Board {
    /// The edges of K_n, or of a host on `n` vertices.
    Graph {
        n: usize,
        host: Option<Graph>,
        count: Vec<Pattern>,
        forbid: Vec<Pattern>,
    },
    Equation {
        n: usize,
        equation: Equation,
        distinct: bool,
    },
    Progression {
        n: usize,
        terms: usize,
    },
    Listed(Hypergraph),
}

impl Board {
    /// How many cell numbers there are, a host's missing edges included.
    pub fn numbered_cells(&self) -> usize {
        match self {
            Self::Graph { n, .. } => n * n.saturating_sub(1) / 2,
            Self::Equation { n, .. } | Self::Progression { n, .. } => *n,
            Self::Listed(board) => board.cells.len(),
        }
    }

    /// The cells that exist, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.numbered_cells())
            .map(Cell::new)
            .filter(|&cell| self.has(cell))
    }

    fn has(&self, cell: Cell) -> bool {
        let (u, v) = cell.ends();
        !matches!(self, Self::Graph { host: Some(host), .. } if !host.has_edge(u, v))
    }

    /// What the user calls a vertex of a graph board.
    pub fn vertex_name(&self, vertex: usize) -> String {
        match self {
            Self::Graph {
                host: Some(host), ..
            } => host.labels()[vertex].clone(),
            _ => vertex.to_string(),
        }
    }

    /// What the user calls a cell: `0-1`, `7`, or its name in the file.
    pub fn cell_name(&self, cell: Cell) -> String {
        match self {
            Self::Graph { .. } => {
                let (u, v) = cell.ends();
                format!("{}-{}", self.vertex_name(u), self.vertex_name(v))
            }
            Self::Equation { .. } | Self::Progression { .. } => (cell.index() + 1).to_string(),
            Self::Listed(board) => board.cells[cell.index()].clone(),
        }
    }

    /// The cells in a list such as `0-1,1-2` or `3,5`, or the one cell with exactly this name.
    pub fn parse_cells(&self, text: &str) -> Result<Vec<Cell>> {
        if let Some(cell) = self.find(text) {
            return Ok(vec![cell]);
        }
        let names = if let Self::Graph { .. } = self {
            let pairs = super::edge_list::inline_pairs(text)?;
            pairs.iter().map(|(u, v)| format!("{u}-{v}")).collect_vec()
        } else {
            let items = text.split([',', ';']).map(str::trim);
            let words = |item: &str| match self.find(item) {
                Some(_) => vec![item.to_owned()],
                None => (plain(item)
                    .replace(['{', '}', '[', ']'], " ")
                    .split_whitespace())
                .map(str::to_owned)
                .collect(),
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
                    Some(host) => host.labels().iter().position(|label| label == name),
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
            Self::Listed(board) => board
                .cells
                .iter()
                .position(|cell| cell == name)
                .map(Cell::new),
        }
    }

    fn extent(&self) -> String {
        match self {
            Self::Graph { n, host: None, .. } => {
                format!(
                    "whose edges join different vertices from 0 to {}",
                    n.saturating_sub(1)
                )
            }
            Self::Equation { n, .. } | Self::Progression { n, .. } => format!("which is 1..{n}"),
            _ => {
                let some = self
                    .cells()
                    .take(4)
                    .map(|cell| quoted(&self.cell_name(cell)))
                    .join(", ");
                format!("whose first cells are {some}")
            }
        }
    }

    pub(super) fn forbids_something(&self) -> bool {
        match self {
            Self::Graph { forbid, .. } => !forbid.is_empty(),
            Self::Listed(board) => !board.forbidden.is_empty(),
            _ => false,
        }
    }

    pub(super) fn script(&self) -> Option<&Script> {
        match self {
            Self::Listed(board) => board.script.as_ref(),
            _ => None,
        }
    }
}

impl Game {
    /// A builder with nothing chosen.
    pub fn builder() -> GameBuilder {
        GameBuilder::default()
    }

    /// The number of vertices, or the largest number. A board from a file has neither.
    pub fn n(&self) -> Option<usize> {
        match self.board {
            Board::Graph { n, .. } | Board::Equation { n, .. } | Board::Progression { n, .. } => {
                Some(n)
            }
            Board::Listed(_) => None,
        }
    }

    /// The rule set. A `.pg` game is maker-maker if White has winning sets, else maker-breaker.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Who moves first from the start position.
    pub fn first(&self) -> Player {
        self.first
    }

    /// The cells per turn. A `.pg` game lists its turns instead, and gives 1:1 here.
    pub fn bias(&self) -> Bias {
        self.bias
    }

    /// The bound on Red's turns, if there is one.
    pub fn rounds(&self) -> Option<u32> {
        self.rounds
    }

    /// `g(n, H, F)`, if this is the game that the notation stands for: Constructor-Blocker on
    /// an empty K_n, with Constructor first, bias 1:1 and no bound on rounds.
    pub fn notation(&self) -> Option<String> {
        let Board::Graph {
            n,
            host: None,
            count,
            forbid,
        } = &self.board
        else {
            return None;
        };
        let standard = (
            Rules::ConstructorBlocker,
            Player::Red,
            Bias::default(),
            None,
        );
        let is_empty = self.red.is_empty() && self.blue.is_empty();
        (is_empty && (self.rules, self.first, self.bias, self.rounds) == standard)
            .then(|| format!("g({n}, {}, {})", family_name(count), family_name(forbid)))
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The turn order and the rest that a `.pg` file fixes.
    pub(crate) fn script(&self) -> Option<&Script> {
        self.board.script()
    }

    /// The cells that `player` holds at the start, sorted.
    pub(crate) fn start(&self, player: Player) -> &[Cell] {
        match player {
            Player::Red => &self.red,
            Player::Blue => &self.blue,
        }
    }

    /// The names of the cells that `player` holds at the start.
    pub(super) fn start_names(&self, player: Player) -> Vec<String> {
        self.start(player)
            .iter()
            .map(|&cell| self.board.cell_name(cell))
            .collect()
    }
}

/// `P4`, `{C3, C4}` or `none`.
pub(crate) fn family_name(patterns: &[Pattern]) -> String {
    match patterns {
        [] => "none".to_owned(),
        [pattern] => pattern.to_string(),
        _ if patterns.len() > 8 => format!("{{{} graphs}}", patterns.len()),
        _ => format!("{{{}}}", patterns.iter().join(", ")),
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Graph {
                n,
                host,
                count,
                forbid,
            } => {
                match host {
                    Some(host) => write!(f, "the host {host}")?,
                    None => write!(f, "K{n}")?,
                }
                if !count.is_empty() {
                    write!(f, ", H = {}", family_name(count))?;
                }
                write!(f, ", F = {}", family_name(forbid))
            }
            Self::Equation {
                n,
                equation,
                distinct,
            } => {
                let values = if *distinct {
                    "distinct values"
                } else {
                    "values may repeat"
                };
                write!(f, "1..{n}, {equation}, {values}")
            }
            Self::Progression { n, terms } => write!(f, "1..{n}, {terms}-term progressions"),
            Self::Listed(Hypergraph {
                cells,
                targets,
                forbidden,
                ..
            }) => {
                let (cells, targets, forbidden) = (cells.len(), targets.len(), forbidden.len());
                write!(
                    f,
                    "a listed board (cells: {cells}, targets: {targets}, forbidden: {forbidden})"
                )
            }
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = |player| self.rules.role(player);
        write!(
            f,
            "{} on {}; {} first",
            self.rules,
            self.board,
            role(self.first)
        )?;
        match self.script() {
            Some(script) => write!(f, ", {} moves in the file's order", script.turns.len())?,
            None => write!(f, ", bias {}", self.bias)?,
        }
        match self.rounds {
            Some(1) => f.write_str(", stopped after 1 round")?,
            Some(rounds) => write!(f, ", stopped after {rounds} rounds")?,
            None => {}
        }
        for player in [Player::Red, Player::Blue] {
            if !self.start(player).is_empty() {
                let shown = |name: String| match name.splitn(2, '-').all(is_word) {
                    true => name,
                    false => format!("{name:?}"),
                };
                let names = self.start_names(player).into_iter().map(shown);
                write!(f, "; {} starts with {}", role(player), names.format(","))?;
            }
        }
        Ok(())
    }
}
