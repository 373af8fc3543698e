//! Arenas, the links between them (the link fact), and the targets alive in them.

use std::rc::Rc;

use super::checker::Checker;
use super::facts;
use super::flaw::{Checked, Flaw, require};
use super::list::SetList;
use crate::certificate::{Arena, Id, Link, StatedSet};
use crate::spec::Player;

/// The lists of alive targets are forgotten when they pass this many words.
const CACHE_WORDS: usize = 1 << 24;

fn fits(missing: &StatedSet, rounds: Option<u32>) -> bool {
    rounds.is_none_or(|rounds| missing.len() <= rounds as usize)
}

impl Checker {
    /// Lemmas rest on the spare cell fact, and on Red's claiming one cell a turn.
    pub(super) fn lemmas_apply(&self) -> Checked {
        let bias = self.referee.game.bias().of(Player::Red);
        require(self.referee.blue_only_blocks() && bias == 1, Flaw::NoLemmas)
    }

    pub(super) fn blue_bias(&self) -> u32 {
        self.referee.game.bias().of(Player::Blue)
    }

    pub(super) fn arena(&self, arena: &Arena) -> Checked<Arena> {
        self.lemmas_apply()?;
        self.board().check_disjoint(&[&arena.red, &arena.open])?;
        let is_forbidden = self.board().forbidden.occurs_in(&arena.red)?;
        require(!is_forbidden, Flaw::ForbiddenArena)?;
        Ok(arena.clone())
    }

    pub(super) fn link(&self, link: &Link) -> Checked<facts::LinkFact> {
        let board = self.board();
        let (mut after, to) = (self.facts.get(link.from)?.clone(), self.facts.get(link.to)?);
        let mut gain = 0;
        if let Some(cell) = link.cell {
            require(after.rounds != Some(0), Flaw::NoRound)?;
            let is_legal =
                after.open.contains(cell) && !board.forbidden.within(&after.red).completes(cell)?;
            require(is_legal, Flaw::IllegalMove)?;
            gain = board.targets.within(&after.red).count_through(cell)?;
            after.red.insert(cell);
            after.open = after.open.without(cell);
            after.rounds = after.rounds.map(|rounds| rounds - 1);
        }
        let relabelling = board.relabelling(&link.permutation)?;
        let back = relabelling.inverse();
        let (red, open) = (back.set(&to.red), back.set(&to.open));
        require(to.rounds == after.rounds, Flaw::WrongRounds)?;
        let is_inside = red.is_subset(&after.red) && open.is_subset(&after.open);
        require(is_inside, Flaw::ExtraCell)?;
        if red != after.red || open != after.open {
            self.loses_nothing(&after, &red, &open)?;
        }
        let Link { from, cell, to, .. } = *link;
        Ok(facts::LinkFact {
            from,
            cell,
            relabelling,
            to,
            gain,
        })
    }

    /// Cutting `whole` down to `red` and `open` must not change its game.
    fn loses_nothing(&self, whole: &Arena, red: &StatedSet, open: &StatedSet) -> Checked {
        let board = self.board();
        let twins = board.twins(&[&whole.red, &whole.open, red, open]);
        let (dropped_red, dropped_open) = (&whole.red - red, &whole.open - open);

        if !dropped_red.is_empty() {
            let forbidden = board.forbidden.within(&(&whole.red | open));
            for cell in twins.kinds(&dropped_red) {
                require(!forbidden.completes(cell)?, Flaw::DroppedForbidden(cell))?;
            }
        }

        // An illegal cell is in no alive target, so the search for one leaves those cells out.
        let mut forbidden = board.forbidden.within(&whole.red);
        let mut suspects = dropped_red;
        for cell in twins.kinds(&dropped_open) {
            if !forbidden.completes(cell)? {
                suspects.insert(cell);
            }
        }
        if suspects.is_empty() {
            return Ok(());
        }
        let legal = &dropped_open - &twins.unlike(&dropped_open, &suspects);
        let targets = board.targets.within(&(&(&whole.red | open) | &legal));
        for cell in twins.kinds(&suspects) {
            let is_alive = targets.any_through(cell, &mut |target| {
                let missing = target - &whole.red;
                let is_open = !missing.is_empty() && fits(&missing, whole.rounds);
                Ok(is_open && forbidden.admits(&missing)?)
            })?;
            require(!is_alive, Flaw::DroppedTarget(cell))?;
        }
        Ok(())
    }

    /// The missing cells of each target that is alive in an arena. Charges for one scan.
    pub(super) fn alive(&self, id: Id<Arena>) -> Checked<Rc<SetList>> {
        let (board, (lists, words)) = (self.board(), &mut *self.alive.borrow_mut());
        if !lists.contains_key(&id) {
            let arena = self.facts.get(id)?;
            let mut forbidden = board.forbidden.within(&arena.red);
            let mut list = SetList::new(board.all.end());
            let mut targets = board.targets.within(&arena.red);
            targets.any_new(&arena.open, &mut |target| {
                let missing = target - &arena.red;
                if fits(&missing, arena.rounds) && forbidden.admits(&missing)? {
                    list.push(&missing)?;
                }
                Ok(false)
            })?;
            if *words > CACHE_WORDS {
                (*lists, *words) = Default::default();
            }
            *words += list.size();
            lists.insert(id, Rc::new(list));
        }
        board.effort.spend(lists[&id].size())?;
        Ok(lists[&id].clone())
    }
}
