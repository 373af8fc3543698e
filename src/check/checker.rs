//! What the checker holds while it goes through one game.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::blocking::Weights;
use super::board::CheckedBoard;
use super::effort::Effort;
use super::facts::Facts;
use super::flaw::Checked;
use super::list::SetList;
use super::rules::Referee;
use crate::budget::Budget;
use crate::certificate::{Arena, Id, State, StatedSet};
use crate::spec::{Game, Player};

/// The missing cells of the targets alive in some arenas, and the size of those lists.
type AliveCache = RefCell<(FxHashMap<Id<Arena>, Rc<SetList>>, usize)>;

/// Checks the steps of one game, in order.
pub(super) struct Checker {
    pub(super) referee: Referee,
    pub(super) start: State,
    pub(super) facts: Facts,
    pub(super) weights: Weights,
    pub(super) alive: AliveCache,
    pub(super) all_targets: OnceCell<SetList>,
    /// How often each target is in that list.
    pub(super) target_counts: OnceCell<FxHashMap<StatedSet, u32>>,
    /// Set once the board is known to hold no forbidden set.
    pub(super) nothing_forbidden: OnceCell<()>,
}

impl Checker {
    pub(super) fn new(game: &Game, budget: &Budget) -> Checked<Self> {
        let referee = Referee {
            game: game.clone(),
            board: CheckedBoard::new(game, Effort::new(budget.clone()))?,
        };
        Ok(Self {
            start: referee.start()?,
            referee,
            facts: Facts::default(),
            weights: Weights::new(game.bias().of(Player::Blue)),
            alive: AliveCache::default(),
            all_targets: OnceCell::new(),
            target_counts: OnceCell::new(),
            nothing_forbidden: OnceCell::new(),
        })
    }

    pub(super) fn board(&self) -> &CheckedBoard {
        &self.referee.board
    }
}
