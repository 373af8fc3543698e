//! The targets and forbidden sets that a formula mentions.

use super::question::Question;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result};
use crate::formula::{Bit, Circuit, Polarity};
use crate::game::{CellSet, Family, cell_set};
use crate::spec::{Cell, Player, Rules};

/// The most members that one family may have.
const MAX_SETS: u64 = 2_000_000;

/// The size of a family, found without storing it.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    pub sets: f64,
    /// The sum of the members' sizes, and of their squares.
    pub cells: f64,
    pub squares: f64,
}

/// One thing for each of a game's families.
#[derive(Default)]
pub(super) struct Families<T> {
    pub targets: T,
    pub forbidden: T,
    pub blue_targets: T,
}

pub(super) type Sets = Vec<Vec<Cell>>;

impl Question<'_> {
    /// Applies `make` to each family and the cells in which its members can still matter.
    fn families<T>(
        &self,
        make: impl Fn(&Family, &CellSet, &str) -> Result<T>,
    ) -> Result<Families<T>> {
        let (model, board) = (self.model, *self.model.board());
        let for_red = board - self.position.blue;
        let (targets, forbidden) = match model.rules() {
            Rules::Saturation | Rules::OwnBan | Rules::LastMove => (board, board),
            Rules::SharedBan => (for_red, board),
            _ => (for_red, for_red),
        };
        let unless = |unused: bool, cells| if unused { CellSet::EMPTY } else { cells };
        let targets = unless(model.rules() == Rules::LastMove, targets);
        let for_blue = board - self.position.red;
        let for_blue = unless(!model.rules().is_strong(), for_blue);
        Ok(Families {
            targets: make(model.targets(), &targets, "targets")?,
            forbidden: make(model.forbidden(), &forbidden, "forbidden sets")?,
            blue_targets: make(model.blue_targets(), &for_blue, "targets")?,
        })
    }

    pub(super) fn bulk(&self, budget: &Budget) -> Result<Families<Bulk>> {
        self.families(|family, within, name| {
            let (mut bulk, fewest) = (Bulk::default(), family.fewest(within) as f64);
            family.try_for_each(within, budget, |member| {
                let size = member.len() as f64;
                bulk.sets += 1.0;
                bulk.cells += size;
                bulk.squares += size * size;
                if bulk.sets.max(fewest) <= MAX_SETS as f64 {
                    return Ok(());
                }
                Err(Error::too_large(format_args!(
                    "the formula would have over {MAX_SETS} clauses for its {name} alone, an estimated {:.1e} literals or more; the limit is {MAX_SETS} {name}, so take a smaller board or the default engine",
                    bulk.cells.max(fewest)
                )))
            })?;
            Ok(bulk)
        })
    }

    pub(super) fn sets(&self, budget: &Budget) -> Result<Families<Sets>> {
        let mut sets =
            self.families(|family, within, _| family.list(within, MAX_SETS as usize, budget))?;
        // Except under own-ban, a target lies in a set that stays free of forbidden ones.
        let model = self.model;
        if model.rules() != Rules::OwnBan && !sets.forbidden.is_empty() {
            let held = model.ban(&self.position, Player::Red).unwrap_or_default();
            let poll = &mut PollCounter::new(budget);
            for target in std::mem::take(&mut sets.targets) {
                let completed = held | cell_set(&target);
                if !model.forbidden().try_any_within(&completed, poll)? {
                    sets.targets.push(target);
                }
            }
        }
        Ok(sets)
    }
}

/// The bits of a set's cells.
pub(super) fn bits_of<'a>(set: &'a [Cell], bits: &'a [Bit]) -> impl Iterator<Item = Bit> + 'a {
    set.iter().map(|cell| bits[cell.index()])
}

/// For each set, a bit of positive polarity that says that all its cells are held.
pub(super) fn indicators(circuit: &mut Circuit, sets: &Sets, held: &[Bit]) -> Vec<Bit> {
    let is_held = |set: &Vec<Cell>| circuit.all(Polarity::Positive, bits_of(set, held));
    sets.iter().map(is_held).collect()
}

/// Demands that no set be wholly held, unless `excuse` is true.
pub(super) fn avoid(circuit: &mut Circuit, sets: &Sets, held: &[Bit], excuse: Bit) {
    let has_gap = |set| bits_of(set, held).map(|bit| !bit);
    circuit.clauses(sets.iter().map(Vec::as_slice).map(has_gap), excuse);
}
