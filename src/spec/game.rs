//! A game with every convention settled.

use std::fmt;

use itertools::Itertools;

use super::board::Board;
use super::cell::Cell;
use super::equation::Equation;
use super::graph::{Graph, is_word};
use super::hypergraph::{Hypergraph, Script};
use super::limits::MAX_VERTICES;
use super::pattern::{Pattern, family_name};
use super::rules::{Bias, Player, Rules};
use crate::error::{Error, Result};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub(super) board: Board,
    pub(super) rules: Rules,
    pub(super) first: Player,
    pub(super) bias: Bias,
    pub(super) rounds: Option<u32>,
    pub(super) red: Vec<Cell>,
    pub(super) blue: Vec<Cell>,
}

impl Game {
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

    /// The graph whose edges are the cells, unless the board is K_n or no graph.
    pub fn host(&self) -> Option<&Graph> {
        match &self.board {
            Board::Graph { host, .. } => host.as_ref(),
            _ => None,
        }
    }

    /// H, the counted family. It is empty unless the board is a graph.
    pub fn counted(&self) -> &[Pattern] {
        match &self.board {
            Board::Graph { count, .. } => count,
            _ => &[],
        }
    }

    /// F, the forbidden family. It is empty unless the board is a graph.
    pub fn forbidden(&self) -> &[Pattern] {
        match &self.board {
            Board::Graph { forbid, .. } => forbid,
            _ => &[],
        }
    }

    /// The equation whose solution sets are the targets.
    pub fn equation(&self) -> Option<&Equation> {
        match &self.board {
            Board::Equation { equation, .. } => Some(equation),
            _ => None,
        }
    }

    /// Whether there is an equation, and its variables must take different values.
    pub(crate) fn is_distinct(&self) -> bool {
        matches!(self.board, Board::Equation { distinct: true, .. })
    }

    /// The number of terms, if the targets are arithmetic progressions.
    pub fn progression(&self) -> Option<usize> {
        match self.board {
            Board::Progression { terms, .. } => Some(terms),
            _ => None,
        }
    }

    /// The board, if it is a listed one.
    pub(crate) fn hypergraph(&self) -> Option<&Hypergraph> {
        match &self.board {
            Board::Listed(board) => Some(board),
            _ => None,
        }
    }

    /// Every cell of the board, held or free, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.board.cells()
    }

    /// What the cell is called: `0-1`, `7`, or its name in the file. `None` if it is not on this board.
    pub fn cell_name(&self, cell: Cell) -> Option<String> {
        self.board.has(cell).then(|| self.board.cell_name(cell))
    }

    /// The ends of an edge of this board, the smaller first. On a host they are places in its
    /// [labels](Graph::labels). `None` if the board is no graph, or lacks the cell.
    pub fn cell_ends(&self, cell: Cell) -> Option<(usize, usize)> {
        (matches!(self.board, Board::Graph { .. }) && self.board.has(cell)).then(|| cell.ends())
    }

    /// `g(n, H, F)`, if this is the game that the notation stands for: Constructor-Blocker on
    /// an empty K_n, with Constructor first, bias 1:1 and no bound on rounds.
    pub fn notation(&self) -> Option<String> {
        let Board::Graph { n, host: None, .. } = self.board else {
            return None;
        };
        let is_standard = (self.rules, self.first) == (Rules::ConstructorBlocker, Player::Red)
            && (self.bias, self.rounds) == (Bias::default(), None);
        let is_empty = self.red.is_empty() && self.blue.is_empty();
        let families = || {
            [self.counted(), self.forbidden()]
                .map(family_name)
                .join(", ")
        };
        (is_standard && is_empty).then(|| format!("g({n}, {})", families()))
    }

    /// Whether the board has too many vertices for its cells to be numbered.
    pub(crate) fn is_large(&self) -> bool {
        matches!(self.board, Board::Graph { n, .. } if n > MAX_VERTICES)
    }

    /// Whatever works on cells must call this first.
    pub(crate) fn check_small(&self) -> Result<()> {
        match self.n().filter(|_| self.is_large()) {
            Some(n) => Err(Error::too_large(format_args!(
                "the board is too large: it has {n} vertices, and the limit is {MAX_VERTICES}"
            ))),
            None => Ok(()),
        }
    }

    /// This game with a bound on Red's turns. It is no `.pg` game.
    pub(crate) fn within(&self, rounds: u32) -> Self {
        Self {
            rounds: Some(rounds),
            ..self.clone()
        }
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The turn order and the rest that a `.pg` file fixes.
    pub(crate) fn script(&self) -> Option<&Script> {
        self.board.script()
    }

    /// The cells that `player` holds at the start, sorted.
    pub fn start(&self, player: Player) -> &[Cell] {
        player.select(&self.red[..], &self.blue)
    }

    /// The least n whose board holds the start position.
    pub(crate) fn least_size(&self) -> usize {
        let size_for = |cell: &Cell| match self.board {
            Board::Graph { .. } => cell.ends().1 + 1,
            _ => cell.index() + 1,
        };
        let sizes = self.red.iter().chain(&self.blue).map(size_for);
        sizes.max().unwrap_or(1)
    }

    /// Whether `other` is this game but for its n. A host and a listed board have none to vary.
    pub(crate) fn is_resized(&self, other: &Self) -> bool {
        let mut resized = other.clone();
        match (&mut resized.board, self.n()) {
            (
                Board::Graph { n, host: None, .. }
                | Board::Equation { n, .. }
                | Board::Progression { n, .. },
                Some(size),
            ) => *n = size,
            _ => return false,
        }
        resized == *self
    }

    /// Whether `other` is this game but for its bias.
    pub(crate) fn is_rebiased(&self, other: &Self) -> bool {
        let bias = self.bias;
        *self
            == Self {
                bias,
                ..other.clone()
            }
    }

    /// The game in which Red has one turn, as long as he likes, and no opponent. Under saturation
    /// he starts with Blue's cells too.
    pub(crate) fn solo(&self) -> Self {
        let mut solo = Self {
            rules: match self.rules.is_win_or_lose() {
                true => Rules::MakerBreaker,
                false => Rules::ConstructorBlocker,
            },
            first: Player::Red,
            bias: Bias::ENDLESS,
            rounds: Some(1),
            ..self.clone()
        };
        if self.rules == Rules::Saturation {
            solo.red.append(&mut solo.blue);
            solo.red.sort_unstable();
        }
        if let Board::Listed(board) = &mut solo.board {
            board.script = None;
        }
        solo
    }

    /// The names of the cells that `player` holds at the start.
    pub(super) fn start_names(&self, player: Player) -> Vec<String> {
        let name = |&cell| self.board.cell_name(cell);
        self.start(player).iter().map(name).collect()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = |player| self.rules.role(player);
        let first = role(self.first);
        write!(f, "{} on {}; {first} first", self.rules, self.board)?;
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
