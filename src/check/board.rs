//! The cells, targets and forbidden sets of a game.

use std::cell::OnceCell;
use std::rc::Rc;

use super::effort::Effort;
use super::family::Family;
use super::flaw::{Checked, Flaw, require};
use super::graph::{Relabelling, Twins, edge};
use super::list::SetList;
use super::numbers;
use crate::certificate::{Permutation, StatedSet};
use crate::spec::{Board, Cell, Game};

pub(super) struct CheckedBoard {
    /// Zero unless the cells are the pairs of vertices.
    vertices: usize,
    /// Every cell number. On a graph board that is all of K_n.
    pub(super) all: StatedSet,
    /// The cells that the game is played on.
    pub(super) host: StatedSet,
    pub(super) targets: Family,
    pub(super) forbidden: Family,
    /// Only a `.pg` game has these. Where Blue has targets in another game, they are Red's.
    pub(super) blue_targets: Option<Family>,
    pub(super) effort: Rc<Effort>,
}

pub(super) fn set_of(cells: &[Cell]) -> StatedSet {
    cells.iter().map(|cell| cell.index()).collect()
}

impl CheckedBoard {
    pub(super) fn new(game: &Game, effort: Effort) -> Checked<Self> {
        let effort = Rc::new(effort);
        let (vertices, cells) = match game.board() {
            Board::Graph { n, .. } => (*n, n * (n - 1) / 2),
            Board::Equation { n, .. } | Board::Progression { n, .. } => (0, *n),
            Board::Listed(board) => (0, board.cells.len()),
        };
        let family = |sets| Family::listed(sets, cells, &effort);
        let member = |set: &Vec<Cell>| set.iter().map(|cell| cell.index() as u16).collect();
        let listed = |sets: &[Vec<Cell>]| family(sets.iter().map(member).collect());
        let all: StatedSet = (0..cells).collect();
        let host = match game.host() {
            Some(host) => host.edges().iter().map(|&(u, v)| edge(u, v)).collect(),
            None => all.clone(),
        };
        let (targets, forbidden) = match game.board() {
            Board::Graph { n, .. } => {
                let copies = |patterns| Family::copies(patterns, *n, &effort);
                (copies(game.counted())?, copies(game.forbidden())?)
            }
            Board::Equation {
                n,
                equation,
                distinct,
            } => {
                let sets = numbers::solutions(equation, *n, *distinct, &effort)?;
                (family(sets), listed(&[]))
            }
            Board::Progression { n, terms } => {
                (family(numbers::progressions(*n, *terms)), listed(&[]))
            }
            Board::Listed(board) => (listed(&board.targets), listed(&board.forbidden)),
        };
        let blue_targets = game.script().map(|script| listed(&script.blue_targets));
        Ok(Self {
            vertices,
            all,
            host,
            targets,
            forbidden,
            blue_targets,
            effort,
        })
    }

    pub(super) fn relabelling(&self, permutation: &Permutation) -> Checked<Relabelling> {
        Relabelling::new(permutation, self.vertices)
    }

    pub(super) fn twins(&self, sets: &[&StatedSet]) -> Twins {
        Twins::new(sets, self.vertices)
    }

    /// The sets must be disjoint sets of this board's cell numbers.
    pub(super) fn check_disjoint(&self, sets: &[&StatedSet]) -> Checked {
        for (place, set) in sets.iter().enumerate() {
            require(set.is_subset(&self.all), Flaw::OffBoard)?;
            require(sets[..place].iter().all(|s| !s.meets(set)), Flaw::Overlap)?;
        }
        Ok(())
    }

    /// As [`list`](Self::list), unless the list is `known`. Charges for one scan.
    pub(super) fn list_once<'a>(
        &self,
        known: &'a OnceCell<SetList>,
        family: Option<&Family>,
        cells: impl FnOnce() -> StatedSet,
    ) -> Checked<&'a SetList> {
        let list = match known.get() {
            Some(list) => list,
            None => {
                let list = self.list(family, &cells())?;
                known.get_or_init(|| list)
            }
        };
        self.effort.spend(list.size())?;
        Ok(list)
    }

    /// The members of `family` inside `cells`.
    pub(super) fn list(&self, family: Option<&Family>, cells: &StatedSet) -> Checked<SetList> {
        let mut list = SetList::new(self.all.end());
        if let Some(family) = family {
            let keep = &mut |member: &_| list.push(member).map(|()| false);
            family.within(&StatedSet::default()).any_new(cells, keep)?;
        }
        Ok(list)
    }
}
