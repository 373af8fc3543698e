//! Which positions a strategy cannot tell apart.

use std::sync::Arc;

use itertools::Itertools;
use rand::prelude::*;
use smallvec::SmallVec;

use super::policy::{Line, Recall, Sight};
use crate::cells::bits;
use crate::game::orbits::{classes, generators};
use crate::game::{CellSet, Model, Move, Position, cells_of};
use crate::graph::{IDENTITY, Labeller, Labelling, Permutation, image, rows_of};
use crate::spec::Cell;

/// The labeller takes eight layers. Three hold the position, and five number the recalled claims.
const MOST_RECALLED: usize = 31;

/// All that play from a position depends on, apart from the strategy's own memory.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    /// Red's cells, Blue's, a host's edges, and then the recalled claims.
    words: SmallVec<[u64; 4]>,
    turn: u32,
    left: u32,
}

pub(super) struct Keyer {
    model: Arc<Model>,
    sight: Sight,
    labeller: Labeller,
    rng: SmallRng,
}

fn relabelled(set: &CellSet, to: &Permutation) -> CellSet {
    cells_of(set).map(|cell| image(cell, to).index()).collect()
}

impl Keyer {
    pub fn new(model: &Arc<Model>, sight: Sight) -> Self {
        Self {
            model: Arc::clone(model),
            sight,
            labeller: Labeller::default(),
            rng: SmallRng::seed_from_u64(0),
        }
    }

    /// The claims that the strategy may still look back at. With the opponent to move, the last
    /// move is about to be replaced. Where a turn was ended by choice, the order of the claims and
    /// the mover show it.
    fn recalled(&self, position: &Position, line: &Line) -> Vec<Cell> {
        let count = match self.sight.recall {
            Recall::History => line.len(),
            Recall::LastMove => usize::from(position.mover == self.sight.player),
            Recall::Nothing => 0,
        };
        let claim = |&(_, step): &(_, Move)| step.cell();
        line.iter().rev().take(count).filter_map(claim).collect()
    }

    /// Labels the position with its host and the recalled claims, if symmetry may be used.
    fn label(&mut self, position: &Position, recalled: &[Cell]) -> Option<&Labelling> {
        let is_allowed = self.sight.is_symmetric && recalled.len() <= MOST_RECALLED;
        let n = self.model.vertices().filter(|_| is_allowed)?;
        let digits = (0..usize::BITS - recalled.len().leading_zeros()).map(|digit| {
            let numbered = recalled.iter().zip(1..);
            let has_digit = numbered.filter(|(_, number)| number >> digit & 1 == 1);
            has_digit.map(|(cell, _)| cell.index()).collect()
        });
        let sets = [position.red, position.blue, *self.model.board()];
        let layers = sets.into_iter().chain(digits).map(rows_of).collect_vec();
        let layers = layers.iter().map(|rows| &rows[..n]).collect_vec();
        Some(self.labeller.label(&layers))
    }

    /// Equal keys mean that a relabelling which the strategy ignores takes one position to the
    /// other, with all that it recalls. The rules ignore it too, so the same scores can follow.
    pub fn key(&mut self, position: &Position, line: &Line) -> Key {
        let mut recalled = self.recalled(position, line);
        let mut sets = [position.red, position.blue, *self.model.board()];
        let mut kept = 2;
        if let Some(to) = self.label(position, &recalled).map(|found| found.canonical) {
            kept += usize::from(self.model.game().host().is_some());
            (sets[..kept].iter_mut()).for_each(|set| *set = relabelled(set, &to));
            (recalled.iter_mut()).for_each(|cell| *cell = image(*cell, &to));
        }
        let width = self.model.game().board().numbered_cells().div_ceil(64);
        let words = sets[..kept].iter().flat_map(|set| &set.words()[..width]);
        let recalled = recalled.iter().map(|cell| cell.index() as u64);
        Key {
            words: words.copied().chain(recalled).collect(),
            turn: position.turn,
            left: position.left,
        }
    }

    /// One of each class of the opponent's `moves`. Those of a class lead to equal keys.
    pub fn distinct(&mut self, position: &Position, line: &Line, moves: Vec<Move>) -> Vec<Move> {
        let recalled = self.recalled(position, line);
        match self.label(position, &recalled).map(generators) {
            Some(generators) => classes(moves, &generators).map(|class| class[0]).collect(),
            None => moves,
        }
    }

    /// The same play after a random symmetry of the start, if the strategy claims to ignore it and
    /// a line this long is labelled.
    pub fn disguise(&mut self, position: &Position, line: &Line) -> Option<(Position, Line)> {
        if self.sight.recall == Recall::History && line.len() >= MOST_RECALLED {
            return None;
        }
        let start = self.model.start();
        let found = self.label(&start, &[])?;
        let (twins, generators) = (found.twins.clone(), found.generators.clone());
        let mut to = IDENTITY;
        for class in twins {
            let mut images = bits(class).collect_vec();
            images.shuffle(&mut self.rng);
            (bits(class).zip(images)).for_each(|(v, image)| to[v] = image as u8);
        }
        for generator in generators.iter().filter(|_| self.rng.random()) {
            to = to.map(|v| generator[usize::from(v)]);
        }
        let step = |&(player, step): &(_, Move)| match step {
            Move::Claim(cell) => (player, Move::Claim(image(cell, &to))),
            Move::EndTurn => (player, step),
        };
        let position = Position {
            red: relabelled(&position.red, &to),
            blue: relabelled(&position.blue, &to),
            ..*position
        };
        Some((position, line.iter().map(step).collect()))
    }
}
