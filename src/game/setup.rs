//! Makes a game ready to be played, or refuses its start position.

use itertools::Itertools;

use super::cell_set::{CellSet, cell_set};
use super::copies::Copies;
use super::family::Family;
use super::model::Model;
use super::numbers;
use super::position::Position;

use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, refuse};
use crate::spec::{Board, Cell, Game, Player};

/// A start that takes more steps than this to search for copies is refused.
const MAX_START_STEPS: u32 = 40_000_000;

impl Model {
    /// Lists the targets of a board of numbers, but no copies of a graph.
    pub fn try_new(game: &Game, budget: &Budget) -> Result<Self> {
        game.check_small()?;
        let poll = &mut PollCounter::new(budget);
        let size = game.board().numbered_cells();
        let listed =
            |sets: &[Vec<Cell>]| Family::listed(sets.iter().map(Vec::as_slice).collect(), size);
        let copies = |n, patterns| Family::copies(Copies::new(n, patterns));
        let alone = |targets| (Family::listed(targets, size), listed(&[]));
        let (targets, forbidden) = match game.board() {
            Board::Graph { n, .. } => (copies(*n, game.counted()), copies(*n, game.forbidden())),
            Board::Equation { n, equation, .. } => {
                alone(numbers::solutions(equation, *n, game.is_distinct(), poll)?)
            }
            Board::Progression { n, terms } => alone(numbers::progressions(*terms, *n, poll)?),
            Board::Listed(board) => (listed(&board.targets), listed(&board.forbidden)),
        };
        let blue_targets = match game.script() {
            Some(script) => Some(listed(&script.blue_targets)),
            None => (!game.rules().is_strong()).then(|| listed(&[])),
        };
        let listed_turns = game.script().map(|script| {
            let runs = script.turns.iter().dedup_with_count();
            runs.map(|(length, _)| length as u32).collect()
        });

        let start = Position {
            red: cell_set(game.start(Player::Red)),
            blue: cell_set(game.start(Player::Blue)),
            mover: game.first(),
            left: 0,
            turn: 0,
        };
        let mut model = Self {
            start,
            game: game.clone(),
            board: game.cells().map(Cell::index).collect(),
            targets,
            forbidden,
            blue_targets,
            listed_turns,
            automorphisms: Default::default(),
        };
        model.start.left = model.quota(0).unwrap_or(0);
        model.check_start(poll)?;
        model.start = model.pass_if_stuck(model.start, poll)?;
        Ok(model)
    }

    fn check_start(&self, poll: &mut PollCounter) -> Result<()> {
        let position = self.start;
        let mut is_searchable = |family: &Family, set: Option<CellSet>, one_is_enough| {
            set.map_or(Ok(true), |set| {
                family.is_searchable(&set, one_is_enough, MAX_START_STEPS, poll)
            })
        };
        let [red, blue] = [Player::Red, Player::Blue].map(|player| self.ban(&position, player));
        let (scoring, is_win_or_lose) = (self.scoring(&position), self.rules().is_win_or_lose());
        if self.vertices().is_some()
            && !(is_searchable(&self.forbidden, red, true)?
                && is_searchable(&self.forbidden, blue, true)?
                && is_searchable(&self.targets, scoring, is_win_or_lose)?)
        {
            return Err(Error::too_large(format_args!(
                "the start position holds too many copies: the limit is {MAX_START_STEPS} steps \
                 to search it"
            )));
        }
        for held in red.into_iter().chain(blue) {
            if let Some(member) = self.forbidden.member_within(&held, poll)? {
                let name = |&cell| self.game.board().cell_name(cell);
                let names = member.iter().map(name).join(",");
                refuse!("the start position contains a forbidden set: {names}");
            }
        }
        Ok(())
    }
}
