//! A position as a value that answers without solving.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, quoted, refuse};
use crate::game::{CellSet, Model, Move, Position, cells_of};
use crate::report::escape::{list, plain};
use crate::report::picture::{self, PictureFormat};
use crate::solve::Solver;
use crate::spec::{Cell, Game, Player};

/// A position of a game, possibly in the middle of a turn. An
/// [`Analysis`](crate::study::Analysis) makes it and solves it.
///
/// It displays as the board. Two are equal if the same position of the same game has arisen, by
/// whatever order of moves.
#[derive(Clone)]
pub struct GameState {
    model: Arc<Model>,
    pub(crate) position: Position,
    line: Vec<(Player, Move)>,
    moves: Vec<Move>,
    /// The free cells that complete no forbidden set for the mover, even if the game is over.
    legal: CellSet,
    score: Score,
}

impl GameState {
    pub(crate) fn start(model: &Arc<Model>, budget: &Budget) -> Result<Self> {
        let poll = &mut PollCounter::new(budget);
        Self::new(model, model.start(), Vec::new(), poll)
    }

    pub(crate) fn new(
        model: &Arc<Model>,
        position: Position,
        line: Vec<(Player, Move)>,
        poll: &mut PollCounter,
    ) -> Result<Self> {
        Ok(Self {
            model: Arc::clone(model),
            position,
            line,
            moves: model.try_moves(&position, poll)?,
            legal: model.try_legal(&position, position.mover, poll)?,
            score: model.try_score(&position, poll)?,
        })
    }

    /// The game that this is a position of.
    pub fn game(&self) -> &Game {
        self.model.game()
    }

    /// Whose move it is, unless the game is over.
    pub fn mover(&self) -> Option<Player> {
        (!self.moves.is_empty()).then_some(self.position.mover)
    }

    /// The mover's choices, in order. There are none exactly when the game is over.
    pub fn legal_moves(&self) -> &[Move] {
        &self.moves
    }

    /// The cells that `player` holds, in order, with those of the start position.
    pub fn cells(&self, player: Player) -> impl Iterator<Item = Cell> + use<> {
        cells_of(self.position.held(player))
    }

    /// The result if the game ended here.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The moves that led here from the start, each with the player who made it.
    pub fn line(&self) -> &[(Player, Move)] {
        &self.line
    }

    /// The board, with the claims numbered in playing order.
    pub fn picture(&self, format: PictureFormat) -> String {
        let title = match self.mover() {
            Some(mover) => format!("{} to move", self.game().rules().role(mover)),
            None => format!("The game is over, with the result {}", self.score),
        };
        picture::draw(self.game(), self.line.iter().copied(), &title, format)
    }

    /// The move that a name stands for, legal or not: that of a cell, or `end`.
    pub fn parse_move(&self, name: &str) -> Result<Move> {
        let board = self.game().board();
        let spaced = name.split_whitespace().join("-");
        let cells = match board.parse_cells(name) {
            Err(_) if name == self.model.move_name(Move::EndTurn) => return Ok(Move::EndTurn),
            Err(error) => board.parse_cells(&spaced).map_err(|_| error)?,
            Ok(cells) => cells,
        };
        let [cell] = cells[..] else {
            refuse!("claim one cell at a time");
        };
        Ok(Move::Claim(cell))
    }

    /// The name of a move, fit to print.
    pub fn move_name(&self, step: Move) -> String {
        plain(&self.model.move_name(step))
    }

    /// As [`Analysis::play`](crate::study::Analysis::play), within the solver's limits. It needs no
    /// engine, so it works while the analysis is busy.
    pub fn play(&self, step: Move, solver: &Solver) -> Result<Self> {
        self.after(step, &solver.budget())
    }

    /// An error about what a strategy did here, which names the line.
    pub(crate) fn blame(&self, cause: impl fmt::Display) -> Error {
        let names = (self.line.iter()).map(|&(_, step)| self.model.move_name(step));
        Error::bad_input(cause).at(match self.line.len() {
            0 => "at the start".to_owned(),
            _ => format!("after {}", list(names)),
        })
    }

    /// The position after a move, or why the move is illegal.
    pub(crate) fn after(&self, step: Move, budget: &Budget) -> Result<Self> {
        let poll = &mut PollCounter::new(budget);
        self.check(step, poll)?;
        let next = self.model.try_play(&self.position, step, poll)?;
        let line = [&self.line[..], &[(self.position.mover, step)]].concat();
        Self::new(&self.model, next, line, poll)
    }

    pub(crate) fn check(&self, step: Move, poll: &mut PollCounter) -> Result<()> {
        let (model, position, board) = (&self.model, &self.position, self.game().board());
        let cell = match step {
            _ if self.moves.contains(&step) => return Ok(()),
            _ if self.moves.is_empty() => refuse!("the game is over"),
            Move::EndTurn => refuse!("the turn is not over, and nobody may pass"),
            Move::Claim(cell) if board.cells().contains(&cell) => cell,
            Move::Claim(_) => refuse!("that cell is not on the board"),
        };
        let name = quoted(&board.cell_name(cell));
        let names = |cells: &[Cell]| list(cells.iter().map(|&cell| board.cell_name(cell)));
        if let Some(holder) = self.holder(cell) {
            refuse!("{name} is already {}'s", model.rules().role(holder));
        }
        if let Some(held) = model.ban(position, position.mover)
            && let Some(set) = model.forbidden().member_through(&held, cell, poll)?
        {
            match model.vertices() {
                Some(_) => refuse!("{name} would complete a copy of F: {}", names(&set)),
                None => refuse!("{name} would complete the forbidden set {}", names(&set)),
            }
        }
        let listed = names(model.first_moves(position).unwrap_or_default());
        refuse!("the file allows only these first moves: {listed}")
    }

    pub(crate) fn is_of(&self, model: &Arc<Model>) -> bool {
        Arc::ptr_eq(&self.model, model) || self.game() == model.game()
    }

    fn holder(&self, cell: Cell) -> Option<Player> {
        let holds = |&player: &Player| self.position.held(player).contains(cell.index());
        [Player::Red, Player::Blue].into_iter().find(holds)
    }

    fn mark(&self, cell: Cell) -> &'static str {
        match self.holder(cell) {
            Some(Player::Red) => "R",
            Some(Player::Blue) => "B",
            None if !self.model.board().contains(cell.index()) => "",
            None if !self.legal.contains(cell.index()) => "x",
            None => ".",
        }
    }
}

impl fmt::Display for GameState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (model, board) = (&*self.model, self.model.game().board());
        let names = match model.vertices() {
            Some(n) => (0..n).map(|v| plain(&board.vertex_name(v))).collect_vec(),
            None => board.cells().map(|c| plain(&board.cell_name(c))).collect(),
        };
        let width = names.iter().map(|name| name.chars().count()).max();
        let width = width.unwrap_or(0).min(40) + 2;
        let mut row = |entries: &mut dyn Iterator<Item = &str>| {
            let line = entries.map(|entry| format!("{entry:>width$}")).join("");
            writeln!(f, "{}", line.trim_end())
        };
        if let Some(n) = model.vertices() {
            row(&mut [""].into_iter().chain(names.iter().map(String::as_str)))?;
            for (u, name) in names.iter().enumerate() {
                let marks = (0..n).map(|v| match u == v {
                    true => "",
                    false => self.mark(Cell::edge(u, v)),
                });
                row(&mut [name.as_str()].into_iter().chain(marks))?;
            }
        } else {
            let cells = board.cells().collect_vec();
            for cells in cells.chunks((80 / width).clamp(1, 20)) {
                row(&mut cells.iter().map(|cell| names[cell.index()].as_str()))?;
                row(&mut cells.iter().map(|&cell| self.mark(cell)))?;
            }
        }
        let [red, blue] = [Player::Red, Player::Blue].map(|player| model.rules().role(player));
        write!(f, "R {red}, B {blue}, . free")?;
        if model.ban(&self.position, self.position.mover).is_some() && !model.forbidden().is_empty()
        {
            f.write_str(", x forbidden")?;
        }
        if !model.rules().is_win_or_lose() {
            write!(f, "; score {}", self.score())?;
        }
        Ok(())
    }
}

impl fmt::Debug for GameState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameState").field(&self.line).finish()
    }
}

impl PartialEq for GameState {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.is_of(&other.model)
    }
}

impl Eq for GameState {}

impl Hash for GameState {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}
