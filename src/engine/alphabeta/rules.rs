//! Positions on narrow masks, holding only what the rule set can still look at.
//!
//! Under saturation and last-move only the union matters, so a position is one graph. Where
//! Blue's cells neither score nor bar a move, they are simply gone. So is a cell that nobody may
//! claim, since it stays illegal. Where Blue only blocks, a cell that Red may not claim is gone
//! too: taking it would be a pass, and an extra Blue cell never helps Red.

use std::hint::select_unpredictable;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::memo::Memo;
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::forbidden::{Forbidden, Holding};
use crate::engine::tuning::SearchTuning;
use crate::error::{ErrorKind, Halt, Result};
use crate::game::{Family, Model, Move, Position};
use crate::spec::Player::{self, Blue, Red};
use crate::spec::{Cell, Pattern, Rules};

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
    /// A position of a game in which Blue's cells are simply gone.
    pub(super) fn of_red(red: Mask<W>, free: Mask<W>, tick: Tick) -> Self {
        Self {
            red,
            blue: Mask::EMPTY,
            open: [free; 2],
            tick,
        }
    }

    #[inline(always)]
    pub(super) fn open(&self, player: Player) -> Mask<W> {
        self.open[player as usize]
    }

    #[inline(always)]
    pub(super) fn free(&self) -> Mask<W> {
        self.open[0] | self.open[1]
    }

    /// Takes free cells out of the game.
    #[inline(always)]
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

fn is_forest(pattern: &Pattern) -> bool {
    let Pattern::Graph(graph) = pattern else {
        return false;
    };
    let mut tree = Vec::from_iter(0..graph.vertices());
    graph.edges().iter().all(|&(u, v)| {
        let (kept, merged) = (tree[u], tree[v]);
        (tree.iter_mut().filter(|tree| **tree == merged)).for_each(|tree| *tree = kept);
        kept != merged
    })
}

/// What one thread keeps from move to move.
pub(super) struct Scratch<const W: usize> {
    poll: PollCounter,
    /// For each cell, the forbidden set that last showed it not to be sure. That mostly does so again.
    witnesses: Vec<Option<Mask<W>>>,
    /// For each player, the cells that were last searched for forbidden sets.
    holdings: [Holding<W>; 2],
    /// By the cells held, those that were found legal and those that were found illegal.
    legality: Memo<Mask<W>, [Mask<W>; 2]>,
}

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
    /// Who has the even turns, and who the odd.
    movers: [Player; 2],
    /// The length of those turns, if they go on for ever.
    quotas: Option<[u32; 2]>,
    has_sure_cells: bool,
    scans: bool,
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
        let movers = [0, 1].map(|turn| model.mover(turn));
        Ok(Self {
            scans: !searched.bars_directly(),
            movers,
            quotas: (!is_bounded).then(|| movers.map(|mover| game.bias().of(mover))),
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

    pub(super) fn scratch(&self, budget: &Budget) -> Scratch<W> {
        Scratch {
            poll: PollCounter::new(budget),
            witnesses: vec![None; self.forbidden.as_ref().map_or(0, Vec::len)],
            holdings: [(); 2].map(|()| self.searched.holding(Mask::EMPTY)),
            legality: Memo::default(),
        }
    }

    /// Whether a forest is forbidden, which leaves room for few edges.
    pub(super) fn is_sparse(&self) -> bool {
        self.model.game().forbidden().iter().any(is_forest)
    }

    /// Whether the board is K_n.
    fn is_complete(&self) -> bool {
        let pairs = |n: usize| n * n.saturating_sub(1) / 2;
        self.model.vertices().map(pairs) == Some(self.model.board().len())
    }

    /// Whether the cells held tell which are free. They do on K_n, unless some are forgotten.
    pub(super) fn implies_free(&self) -> bool {
        self.is_complete() && (self.keeps_blue() || self.is_one_graph()) && !self.rules.is_strong()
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

    #[inline(always)]
    pub(super) fn mover(&self, node: &Node<W>) -> Player {
        self.movers[node.tick.turn as usize % 2]
    }

    #[inline(always)]
    fn next_turn(&self, tick: Tick) -> Tick {
        let turn = self.reduced(tick.turn + 1);
        let left = match self.quotas {
            Some(quotas) => quotas[turn as usize % 2],
            None => self.model.quota(turn).unwrap_or(0),
        };
        Tick { turn, left }
    }

    /// The clock after a claim, unless the next player must pass.
    #[inline(always)]
    pub(super) fn after_claim(&self, mut tick: Tick) -> Tick {
        tick.left = tick.left.saturating_sub(1);
        match tick.left {
            0 if self.rules != Rules::AvoiderEnforcerMonotone => self.next_turn(tick),
            _ => tick,
        }
    }

    /// Whether `player` has a whole turn to come.
    #[inline(always)]
    pub(super) fn starts_turn_of(&self, player: Player, node: &Node<W>) -> bool {
        self.mover(node) == player && node.tick.left >= self.model.game().bias().of(player)
    }

    /// Whether the next claim ends the mover's turn, and the other player then has one.
    pub(super) fn is_answered(&self, node: &Node<W>) -> bool {
        node.tick.left == 1 && self.next_turn(node.tick).left > 0
    }

    /// The most claims that can still count for Red, and the number of the others, if nobody takes
    /// more than he must.
    #[inline(always)]
    pub(super) fn claims_left(&self, node: &Node<W>) -> [usize; 2] {
        let (cells, mover) = (node.free().len(), self.mover(node));
        match self.round {
            Some(_) if !self.is_bounded && self.counts_union() => [cells, 0],
            Some(shares) if !self.is_bounded => {
                let (later, round) = (
                    (cells as u32).saturating_sub(node.tick.left),
                    shares[0] + shares[1],
                );
                let share = shares[mover.opponent() as usize];
                let others = (later / round * share + share.min(later % round)) as usize;
                mover.select([cells - others, others], [others, cells - others])
            }
            _ => self.claims_in_time(node.tick, cells),
        }
    }

    /// The same for this many cells, where the game stops after some turn.
    fn claims_in_time(&self, mut tick: Tick, mut cells: usize) -> [usize; 2] {
        let mut claims = [0; 2];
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
        scratch: &mut Scratch<W>,
    ) -> Result<Node<W>, Halt> {
        let mut next = self.begin(node, step);
        self.finish(&mut next, self.mover(node), step, scratch)?;
        Ok(next)
    }

    /// The first half of a move, which leaves open the cells that it bars.
    #[inline(always)]
    pub(super) fn begin(&self, node: &Node<W>, step: Move) -> Node<W> {
        let mut next = *node;
        let Move::Claim(cell) = step else {
            next.tick = self.next_turn(node.tick);
            return next;
        };
        debug_assert!(self.choices(node).contains(cell.index()), "an illegal move");
        let claim = Mask::only(cell.index());
        next.close(claim);
        if self.mover(node) == Red || self.is_one_graph() {
            next.red |= claim;
        } else if self.keeps_blue() {
            next.blue |= claim;
        }
        next.tick = self.after_claim(next.tick);
        next
    }

    /// The second half.
    #[inline(always)]
    pub(super) fn finish(
        &self,
        next: &mut Node<W>,
        mover: Player,
        step: Move,
        scratch: &mut Scratch<W>,
    ) -> Result<(), Halt> {
        if let Move::Claim(cell) = step {
            self.bar_cells(next, mover, cell.index(), scratch)?;
        }
        debug_assert!(!next.free().meets(&(next.red | next.blue)));
        if self.rules == Rules::OwnBan
            && next.open(self.mover(next)).is_empty()
            && !next.free().is_empty()
            && next.tick.left > 0
        {
            next.tick = self.next_turn(next.tick);
        }
        Ok(())
    }

    /// Fills in, two at a time, the free cells that are in no forbidden set which could still be
    /// completed. Each is claimed before the end, and a player answers one with the other: see the
    /// Sure cell fact in `docs/certificates.md`.
    #[inline(always)]
    pub(super) fn fill_sure_cells(&self, node: &mut Node<W>, scratch: &mut Scratch<W>) {
        let Some(through) = self.forbidden.as_ref().filter(|_| self.has_sure_cells) else {
            return;
        };
        let (mut unseen, mut odd) = (node.free(), None);
        let usable = node.red | unseen;
        while let Some(cell) = unseen.first() {
            unseen.remove(cell);
            let witness = &mut scratch.witnesses[cell];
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
    #[inline(always)]
    fn bar_cells(
        &self,
        node: &mut Node<W>,
        mover: Player,
        cell: usize,
        scratch: &mut Scratch<W>,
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
            Some(through) if self.scans => {
                let mut barred = Mask::EMPTY;
                for &set in &through[cell] {
                    let missing = set - held;
                    barred |= select_unpredictable(missing.has_several(), Mask::EMPTY, missing);
                }
                barred
            }
            _ if self.searched.is_empty() => return Ok(()),
            _ => self.search_barred(held, cell, bound, node.open(bound), scratch)?,
        };
        node.open[bound as usize] -= barred;
        if self.red_bars_both {
            node.open[Blue as usize] -= barred;
        }
        Ok(())
    }

    /// The cells of the board that may join `red`, whoever holds them.
    pub(super) fn legal_for_red(
        &self,
        red: Mask<W>,
        scratch: &mut Scratch<W>,
    ) -> Result<Mask<W>, Halt> {
        let [legal, illegal] = scratch.legality.entry(red);
        let unknown = self.model.board().resized() - red - *legal - *illegal;
        if !unknown.is_empty() {
            *legal |= self.searched.legal(red, unknown, &mut scratch.poll)?;
            *illegal |= unknown - *legal;
        }
        Ok(*legal)
    }

    /// The cells of `open` that may not join `held`, though they could before `cell` did.
    #[inline(never)]
    fn search_barred(
        &self,
        held: Mask<W>,
        cell: usize,
        bound: Player,
        open: Mask<W>,
        scratch: &mut Scratch<W>,
    ) -> Result<Mask<W>, Halt> {
        accelerated!({
            // Where two players' cells are apart, one's come up again beside many of the other's.
            let recurs = !self.is_one_graph() && !self.searched.bars_directly();
            let mut fresh = [Mask::EMPTY; 2];
            let [legal, illegal] = match recurs {
                true => scratch.legality.entry(held),
                false => &mut fresh,
            };
            let unknown = open - *legal - *illegal;
            if !unknown.is_empty() {
                let holding = &mut scratch.holdings[bound as usize];
                holding.change_to(held);
                *illegal |= (self.searched).barred(holding, cell, unknown, &mut scratch.poll)?;
                *legal |= unknown - *illegal;
            }
            Ok(*illegal)
        })
    }
}
