//! The queries of a game without their budget, for tests only.

use std::collections::HashMap;

use super::cell_set::{CellSet, cells_of};
use super::family::Family;
use super::model::Model;
use super::position::{Move, Position};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::Halt;
use crate::spec::{Cell, Player};

fn unlimited<T>(query: impl FnOnce(&mut PollCounter) -> Result<T, Halt>) -> T {
    query(&mut PollCounter::new(&Budget::default())).expect("nothing halts a budget without limits")
}

impl Family {
    pub fn count(&self, set: &CellSet) -> Score {
        unlimited(|poll| self.try_count(set, poll))
    }
}

impl Model {
    pub fn legal(&self, position: &Position, player: Player) -> impl Iterator<Item = Cell> {
        cells_of(&unlimited(|poll| self.try_legal(position, player, poll)))
    }

    pub fn new(game: &crate::spec::Game) -> crate::error::Result<Self> {
        Self::try_new(game, &Budget::default())
    }

    pub fn moves(&self, position: &Position) -> Vec<Move> {
        unlimited(|poll| self.try_moves(position, poll))
    }

    pub fn play(&self, position: &Position, step: Move) -> Position {
        unlimited(|poll| self.try_play(position, step, poll))
    }

    pub fn is_over(&self, position: &Position) -> bool {
        unlimited(|poll| self.try_is_over(position, poll))
    }

    pub fn score(&self, position: &Position) -> Score {
        unlimited(|poll| self.try_score(position, poll))
    }

    pub fn minimax(&self, position: &Position, memo: &mut HashMap<Position, Score>) -> Score {
        if let Some(&value) = memo.get(position) {
            return value;
        }
        let moves = self.moves(position);
        assert_eq!(moves.is_empty(), self.is_over(position));
        let children = moves.iter().map(|&step| self.play(position, step));
        let best = match children.map(|child| self.minimax(&child, memo)) {
            values if position.mover == Player::Red => values.max(),
            values => values.min(),
        };
        let value = best.unwrap_or_else(|| self.score(position));
        memo.insert(*position, value);
        value
    }
}
