//! The first moves of a game, with symmetric positions joined.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::budget::{Budget, PollCounter};
use crate::certificate::Clock;
use crate::error::Result;
use crate::game::orbits::{canonical, move_classes};
use crate::game::{CellSet, Model, Move, Position, cells_of};
use crate::graph::{IDENTITY, Permutation, image, inverse};
use crate::solve::Goal;
use crate::spec::Game;

/// Red's cells, Blue's cells and the board under canonical labels, and whose move it is.
type Key = ([CellSet; 3], Clock);

pub(super) struct Branch {
    pub(super) step: Move,
    pub(super) next: usize,
    /// Takes the position after the move to that of node `next`.
    pub(super) relabelling: Permutation,
}

pub(super) struct Node {
    pub(super) position: Position,
    /// What the position shows without a search.
    pub(super) evident: Bounds,
    canonical: Permutation,
    /// One for each class of moves. Empty until the node is expanded.
    pub(super) branches: Vec<Branch>,
}

pub(super) struct OpeningTree {
    pub(super) model: Arc<Model>,
    poll: PollCounter,
    /// The start position comes first.
    pub(super) nodes: Vec<Node>,
    index: FxHashMap<Key, usize>,
}

impl OpeningTree {
    pub(super) fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let mut tree = Self {
            model: Arc::new(Model::try_new(game, budget)?),
            poll: PollCounter::new(budget),
            nodes: Vec::new(),
            index: FxHashMap::default(),
        };
        tree.locate(tree.model.start())?;
        Ok(tree)
    }

    /// The node of a position, made if need be, and the relabelling that leads to it.
    pub(super) fn locate(&mut self, position: Position) -> Result<(usize, Permutation)> {
        let model = &self.model;
        let labels = canonical(model, &position);
        let relabel = |set: CellSet| match &labels {
            Some(to) => cells_of(&set).map(|cell| image(cell, to).index()).collect(),
            None => set,
        };
        let sets = [position.red, position.blue, *model.board()].map(relabel);
        let key = (sets, model.clock(position.turn, position.left));
        let canonical = labels.unwrap_or(IDENTITY);
        let id = *self.index.entry(key).or_insert(self.nodes.len());
        if id == self.nodes.len() {
            self.nodes.push(Node {
                position,
                evident: model.evident_bounds(&position, &mut self.poll)?,
                canonical,
                branches: Vec::new(),
            });
        }
        let n = model.vertices().unwrap_or(0);
        let back = inverse(&self.nodes[id].canonical, n);
        let mut relabelling = IDENTITY;
        for (image, &label) in relabelling.iter_mut().zip(&canonical[..n]) {
            *image = back[usize::from(label)];
        }
        Ok((id, relabelling))
    }

    /// Whether a node answers the question without a search.
    pub(super) fn is_evident(&self, id: usize, goal: Goal) -> bool {
        goal.is_met(self.nodes[id].evident)
    }

    pub(super) fn expand(&mut self, id: usize) -> Result<()> {
        let (position, mut branches) = (self.nodes[id].position, Vec::new());
        for class in move_classes(&self.model, &position, &mut self.poll)? {
            self.poll.check()?;
            let step = class[0];
            let after = self.model.try_play(&position, step, &mut self.poll)?;
            let (next, relabelling) = self.locate(after)?;
            branches.push(Branch {
                step,
                next,
                relabelling,
            });
        }
        self.nodes[id].branches = branches;
        Ok(())
    }
}

/// The moves that lead to each of `count` or more positions, if there are so many, such that
/// every game meets one of them or is decided earlier. The shallowest are expanded first.
pub(super) fn openings(
    game: &Game,
    goal: Goal,
    count: usize,
    budget: &Budget,
) -> Result<Vec<Vec<String>>> {
    let mut tree = OpeningTree::new(game, budget)?;
    let mut frontier = VecDeque::from([(0, Vec::new())]);
    // A small game has its most positions in the middle, so the widest frontier is kept.
    let (mut widest, mut width) = (None, 1);
    while frontier.len() < count && !tree.is_evident(0, goal) {
        budget.check()?;
        let Some((id, moves)) = frontier.pop_front() else {
            break;
        };
        let (mut known, before) = (tree.nodes.len(), frontier.len());
        tree.expand(id)?;
        for branch in &tree.nodes[id].branches {
            // The first branch to a new node made it, so these moves give its very position.
            if branch.next == known {
                known += 1;
                if !tree.is_evident(branch.next, goal) {
                    let name = tree.model.move_name(branch.step);
                    frontier.push_back((branch.next, [&moves[..], &[name]].concat()));
                }
            }
        }
        if frontier.len() > width {
            (widest, width) = (None, frontier.len());
        } else if widest.is_none() {
            let rest = frontier.iter().take(before).map(|(_, moves)| moves.clone());
            widest = Some([moves].into_iter().chain(rest).collect());
        }
    }
    Ok(widest.unwrap_or_else(|| frontier.into_iter().map(|(_, moves)| moves).collect()))
}
