//! Positions on narrow masks, holding only what the rule set can still look at.
//!
//! Under saturation and last-move only the union matters, so a position is one graph. Where
//! Blue's cells neither score nor bar a move, they are simply gone. So is a cell that nobody may
//! claim, since it stays illegal. Where Blue only blocks, a cell that Red may not claim is gone
//! too: taking it would be a pass, and an extra Blue cell never helps Red.

use std::hint::select_unpredictable;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::forbidden::Forbidden;
use crate::engine::tuning::SearchTuning;
use crate::error::{ErrorKind, Halt, Result};
use crate::game::{Family, Model, Move, Position};
use crate::spec::Player::{self, Blue, Red};
use crate::spec::{Cell, Rules};

/// As in [`Position`], except that without a bound on turns only the parity of `turn` is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Tick {
    pub(super) turn: u32,
    pub(super) left: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Node<const W: usize> {
    /// The union, where only that matters.
    pub(super) red: Mask<W>,
    pub(super) blue: Mask<W>,
    /// The cells that Red may claim, and those that Blue may.
    open: [Mask<W>; 2],
    pub(super) tick: Tick,
}

impl<const W: usize> Node<W> {
    pub(super) fn open(&self, player: Player) -> Mask<W> {
        self.open[player as usize]
    }

    pub(super) fn free(&self) -> Mask<W> {
        self.open[0] | self.open[1]
    }

    /// Takes free cells out of the game.
    pub(super) fn close(&mut self, cells: Mask<W>) {
        self.open = self.open.map(|open| open - cells);
    }
}

/// The members of `family` on the board, unless there are more than `limit`.
pub(super) fn list<const W: usize>(
    model: &Model,
    family: &Family,
    limit: usize,
    budget: &Budget,
) -> Result<Option<Vec<Mask<W>>>> {
    match family.count_up_to(model.board(), limit as u64, budget) {
        Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(None),
        counted => counted?,
    };
    let mut members = Vec::new();
    family.try_for_each(model.board(), budget, |member| {
        members.push(member.iter().map(|cell| cell.index()).collect());
        Ok(())
    })?;
    Ok(Some(members))
}

/// For each of this many cells, the sets that hold it.
pub(super) fn by_cell<const W: usize>(sets: Vec<Mask<W>>, cells: usize) -> Vec<Vec<Mask<W>>> {
    let mut through = vec![Vec::new(); cells];
    for set in sets {
        set.iter().for_each(|cell| through[cell].push(set));
    }
    through
}

/// For each cell, the forbidden set that last showed it not to be sure. That mostly does so again.
#[derive(Default)]
pub(super) struct Witnesses<const W: usize>(Vec<Option<Mask<W>>>);

pub(super) struct Mechanics<const W: usize> {
    pub(super) model: Arc<Model>,
    pub(super) rules: Rules,
    /// The forbidden sets through each cell, if they are few enough.
    forbidden: Option<Vec<Vec<Mask<W>>>>,
    /// The same, for a local search.
    searched: Forbidden,
    /// Whether a cell that Red may not claim is closed to Blue as well.
    red_bars_both: bool,
    is_bounded: bool,
    /// The claims of Red and of Blue in a round, unless the turns are listed.
    round: Option<[u32; 2]>,
    has_sure_cells: bool,
}

impl<const W: usize> Mechanics<W> {
    pub(super) fn new(model: &Arc<Model>, tuning: SearchTuning, budget: &Budget) -> Result<Self> {
        let (rules, cells) = (model.rules(), model.game().board().numbered_cells());
        let searched = Forbidden::new(model);
        let scan_words = if searched.is_plain() {
            tuning.plain_scan_words
        } else {
            tuning.scan_words
        };
        let limit = tuning.list_words.min(scan_words as usize * cells / 4) / W;
        let forbidden = list(model, model.forbidden(), limit, budget)?;
        let forbidden = forbidden.map(|sets| by_cell(sets, cells));
        let red_bars_both = match rules {
            Rules::OwnBan => false,
            Rules::ConstructorBlocker | Rules::MakerBreaker => tuning.dead_cells,
            _ => true,
        };
        let (model, is_bounded) = (model.clone(), model.turn_limit().is_some());
        let has_sure_cells = tuning.sure_cells
            && matches!(rules, Rules::Saturation | Rules::LastMove)
            && !is_bounded
            && !model.forbidden().is_empty()
            && [Red, Blue].map(|player| model.game().bias().of(player)) == [1, 1];
        let (game, players) = (model.game(), [Red, Blue]);
        let round = players.map(|player| game.bias().of(player).min(cells as u32 + 1));
        Ok(Self {
            round: game.script().is_none().then_some(round),
            has_sure_cells,
            model,
            rules,
            forbidden,
            searched,
            red_bars_both,
            is_bounded,
        })
    }

    pub(super) fn node(
        &self,
        position: &Position,
        poll: &mut PollCounter,
    ) -> Result<Node<W>, Halt> {
        let mut legal = |player| Ok(self.model.try_legal(position, player, poll)?.resized());
        let for_red = legal(Red)?;
        let for_blue = match self.red_bars_both {
            true => for_red,
            false => legal(Blue)?,
        };
        let (red, blue) = match self.rules {
            Rules::Saturation | Rules::LastMove => (position.union().resized(), Mask::EMPTY),
            _ if self.keeps_blue() => (position.red.resized(), position.blue.resized()),
            _ => (position.red.resized(), Mask::EMPTY),
        };
        Ok(Node {
            red,
            blue,
            open: [for_red, for_blue],
            tick: Tick {
                turn: self.reduced(position.turn),
                left: position.left,
            },
        })
    }

    pub(super) fn keeps_blue(&self) -> bool {
        matches!(self.rules, Rules::SharedBan | Rules::OwnBan) || self.rules.is_strong()
    }

    pub(super) fn is_one_graph(&self) -> bool {
        matches!(self.rules, Rules::Saturation | Rules::LastMove)
    }

    fn counts_union(&self) -> bool {
        matches!(self.rules, Rules::Saturation | Rules::OwnBan)
    }

    /// The cells in which targets count.
    pub(super) fn scored(&self, node: &Node<W>) -> Mask<W> {
        if self.counts_union() {
            node.red | node.blue
        } else {
            node.red
        }
    }

    fn reduced(&self, turn: u32) -> u32 {
        if self.is_bounded { turn } else { turn % 2 }
    }

    pub(super) fn mover(&self, node: &Node<W>) -> Player {
        self.model.mover(node.tick.turn)
    }

    fn next_turn(&self, tick: Tick) -> Tick {
        let turn = self.reduced(tick.turn + 1);
        Tick {
            turn,
            left: self.model.quota(turn).unwrap_or(0),
        }
    }

    /// Whether the next claim ends the mover's turn, and the other player then has one.
    pub(super) fn is_answered(&self, node: &Node<W>) -> bool {
        node.tick.left == 1 && self.next_turn(node.tick).left > 0
    }

    /// The most claims that can still count for Red, and the number of the others, if nobody takes
    /// more than he must.
    pub(super) fn claims_left(&self, node: &Node<W>) -> [usize; 2] {
        let (mut tick, mut cells, mut claims) = (node.tick, node.free().len(), [0; 2]);
        if !self.is_bounded && self.counts_union() {
            return [cells, 0];
        }
        while cells > 0 && self.model.quota(tick.turn).is_some() {
            let taken = cells.min(tick.left as usize);
            cells -= taken;
            claims[self.model.mover(tick.turn) as usize] += taken;
            tick = self.next_turn(tick);
            // Whole rounds need not be played out.
            if let Some(shares) = self.round {
                let mut rounds = (cells as u32) / (shares[0] + shares[1]);
                if let Some(limit) = self.model.turn_limit() {
                    rounds = rounds.min(limit.saturating_sub(tick.turn + 1) / 2);
                    tick.turn += 2 * rounds;
                }
                for (claims, share) in claims.iter_mut().zip(shares) {
                    *claims += (rounds * share) as usize;
                    cells -= (rounds * share) as usize;
                }
            }
        }
        match self.counts_union() {
            true => [claims[0] + claims[1], 0],
            false => claims,
        }
    }

    /// The cells that the very first claim of a `.pg` game is held to, if that claim is next.
    pub(super) fn first_moves(&self, node: &Node<W>) -> Option<&[Cell]> {
        self.model.first_moves_at(node.tick.turn, node.tick.left)
    }

    /// The cells that the mover may claim. The game is not over.
    pub(super) fn choices(&self, node: &Node<W>) -> Mask<W> {
        let open = node.open(self.mover(node));
        let listed = self.first_moves(node);
        listed.map_or(open, |cells| {
            open & cells.iter().map(|cell| cell.index()).collect()
        })
    }

    /// The position after a legal move, and after any pass that it forces.
    pub(super) fn play(
        &self,
        node: &Node<W>,
        step: Move,
        poll: &mut PollCounter,
    ) -> Result<Node<W>, Halt> {
        let mut next = *node;
        let Move::Claim(cell) = step else {
            next.tick = self.next_turn(node.tick);
            return Ok(next);
        };
        let (cell, mover) = (cell.index(), self.mover(node));
        debug_assert!(self.choices(node).contains(cell), "an illegal move");
        next.close(Mask::only(cell));
        if mover == Red || self.is_one_graph() {
            next.red.insert(cell);
        } else if self.keeps_blue() {
            next.blue.insert(cell);
        }
        self.bar_cells(&mut next, mover, cell, poll)?;

        next.tick.left = next.tick.left.saturating_sub(1);
        if next.tick.left == 0 && self.rules != Rules::AvoiderEnforcerMonotone {
            next.tick = self.next_turn(next.tick);
        }
        debug_assert!(!next.free().meets(&(next.red | next.blue)));
        let is_stuck = next.open(self.mover(&next)).is_empty() && !next.free().is_empty();
        if is_stuck && self.rules == Rules::OwnBan && self.model.quota(next.tick.turn).is_some() {
            next.tick = self.next_turn(next.tick);
        }
        Ok(next)
    }

    /// Fills in, two at a time, the free cells that are in no forbidden set which could still be
    /// completed. Each is claimed before the end, and a player answers one with the other: see the
    /// Sure cell fact in `docs/certificates.md`.
    #[inline]
    pub(super) fn fill_sure_cells(&self, node: &mut Node<W>, witnesses: &mut Witnesses<W>) {
        let Some(through) = self.forbidden.as_ref().filter(|_| self.has_sure_cells) else {
            return;
        };
        let (mut unseen, mut odd) = (node.free(), None);
        let usable = node.red | unseen;
        witnesses.0.resize(through.len(), None);
        while let Some(cell) = unseen.first() {
            unseen.remove(cell);
            let witness = &mut witnesses.0[cell];
            let is_open = |set: &Mask<W>| set.is_subset(&usable);
            if let Some(open) = witness.filter(is_open) {
                unseen -= open;
            } else if let Some(open) = through[cell].iter().copied().find(is_open) {
                (*witness, unseen) = (Some(open), unseen - open);
            } else if let Some(other) = odd.take() {
                node.red |= Mask::only(cell).with(other);
            } else {
                odd = Some(cell);
            }
        }
        node.close(node.red);
    }

    /// Closes the cells that the claim of `cell` has made illegal.
    fn bar_cells(
        &self,
        node: &mut Node<W>,
        mover: Player,
        cell: usize,
        poll: &mut PollCounter,
    ) -> Result<(), Halt> {
        let (held, bound) = match (self.rules, mover) {
            (Rules::Saturation | Rules::SharedBan | Rules::LastMove, _) => {
                (node.red | node.blue, Red)
            }
            (_, Red) => (node.red, Red),
            (Rules::OwnBan, Blue) => (node.blue, Blue),
            (_, Blue) => return Ok(()),
        };
        let barred = match &self.forbidden {
            Some(through) => accelerated!({
                let mut barred = Mask::EMPTY;
                for &set in &through[cell] {
                    let missing = set - held;
                    barred |= select_unpredictable(missing.has_several(), Mask::EMPTY, missing);
                }
                barred
            }),
            None => node.open(bound) - self.searched.legal(held, node.open(bound), poll)?,
        };
        node.open[bound as usize] -= barred;
        if self.red_bars_both {
            node.open[Blue as usize] -= barred;
        }
        Ok(())
    }
}
