//! The moves that wait to be searched.

use super::keys::Keyed;
use super::rules::Node;
use crate::bounds::Score;
use crate::engine::order::Rank;
use crate::game::Move;

/// The position after a move that is still to be searched.
#[derive(Clone, Copy)]
pub(super) struct Child<const W: usize> {
    pub(super) step: Move,
    /// It is not reduced.
    pub(super) node: Node<W>,
    pub(super) keyed: Option<Keyed<W>>,
    pub(super) score: Score,
    /// See [`Order::cost`](super::order::Order::cost).
    pub(super) cost: u32,
}

/// The moves still to be searched on the current line.
#[derive(Default)]
pub(super) struct Agenda<const W: usize> {
    /// Each is ranked with the place of its child.
    pub(super) moves: Vec<(Rank, Move)>,
    pub(super) children: Vec<Child<W>>,
}

impl<const W: usize> Agenda<W> {
    pub(super) fn height(&self) -> (usize, usize) {
        (self.moves.len(), self.children.len())
    }

    pub(super) fn cut_to(&mut self, (moves, children): (usize, usize)) {
        self.moves.truncate(moves);
        self.children.truncate(children);
    }

    /// Ranks the children from `first` on, as the moves from `start` on.
    pub(super) fn sort(&mut self, (start, first): (usize, usize)) {
        self.moves.truncate(start);
        for (place, child) in self.children.iter().enumerate().skip(first) {
            let rank = Rank::by_cost(child.cost, place);
            self.moves.push((rank, child.step));
        }
        self.moves[start..].sort_unstable_by_key(|&(rank, _)| rank);
    }
}
