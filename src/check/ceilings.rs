//! Bounds on what Red gains in an arena if Blue never moves (the ceiling fact).

use super::checker::Checker;
use super::facts::CeilingFact;
use super::flaw::{Checked, Flaw, require, require_none};
use crate::certificate::{Arena, Ceiling, CeilingReason, Id, Onward, StatedSet};

impl Checker {
    pub(super) fn ceiling(&self, ceiling: &Ceiling) -> Checked<CeilingFact> {
        let Ceiling { arena, most, .. } = *ceiling;
        match &ceiling.reason {
            CeilingReason::FewTargets => {
                let targets = self.alive(arena)?.avoiding(&StatedSet::default()).count();
                require(targets as u64 <= most, Flaw::WeakBound)?;
            }
            CeilingReason::Fork { moves, rest } => self.fork(arena, most, moves, rest.as_ref())?,
        }
        Ok(CeilingFact { arena, most })
    }

    /// The cited ceiling must hold Red to `most` in `arena`.
    pub(super) fn ceiling_holds(&self, arena: Id<Arena>, cited: Id<Ceiling>, most: u64) -> Checked {
        let cited = self.facts.get(cited)?;
        require(cited.arena == arena, Flaw::OtherArena)?;
        require(cited.most <= most, Flaw::WeakBound)
    }

    fn fork(&self, id: Id<Arena>, most: u64, moves: &[Onward], rest: Option<&Onward>) -> Checked {
        let (board, arena) = (self.board(), self.facts.get(id)?);
        let twins = board.twins(&[&arena.red, &arena.open]);
        let mut covered = StatedSet::default();
        for onward in moves {
            board.effort.spend(64)?;
            let (link, cell) = self.move_from(id, onward.link)?;
            let allowed = most.checked_sub(link.gain).ok_or(Flaw::WeakBound)?;
            self.ceiling_holds(link.to, onward.ceiling, allowed)?;
            covered.insert(twins.least(cell));
        }
        let others = twins.unlike(&arena.open, &covered);
        let Some(rest) = rest else {
            return require_none(&others, Flaw::Unanswered);
        };
        let link = self.facts.get(rest.link)?;
        require(link.cell.is_none(), Flaw::WrongLink)?;
        // In the other arena Red may have to claim some of his cells again, which takes rounds.
        let other = self.facts.get(link.from)?;
        let again = &arena.red - &other.red;
        let has_time = other.rounds.is_none() || again.is_empty() && other.rounds == arena.rounds;
        let holds_the_rest =
            other.red.is_subset(&arena.red) && (&others | &again).is_subset(&other.open);
        require(holds_the_rest && has_time, Flaw::OtherArena)?;
        self.ceiling_holds(link.to, rest.ceiling, most)
    }
}
