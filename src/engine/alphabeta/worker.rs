//! One thread's search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::agenda::Agenda;
use super::finished::Ties;
use super::keys::{Key, Keyed, Keyer};
use super::known::{Finding, Known};
use super::order::Order;
use super::outlook::{Evaluator, Outlook, TargetLists};
use super::rules::{Mechanics, Node, Scratch};
use super::table::Table;
use super::zones::RecentWins;
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::options::Options;
use crate::engine::parallel::handle::{Depth, WorkerHandle};
use crate::engine::parallel::marks::Mark;
use crate::engine::parallel::peers::Peers;
use crate::engine::parallel::team::{Searched, Stop, Team};
use crate::engine::tuning::SearchTuning;
use crate::error::{Halt, Result};
use crate::game::{Model, Move, Position};
use crate::graph::{Permutation, inverse};
use crate::spec::{Cell, Player, Rules};

/// When each next position is looked up, before any is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookahead {
    Never,
    /// Its key needs neither its legal cells nor its outlook, which a hit then spares.
    First,
    /// Its key depends on its outlook.
    WithEvaluation,
    /// Once the moves are in order.
    Last,
}

pub(super) struct Shared<const W: usize> {
    pub(super) mechanics: Mechanics<W>,
    targets: TargetLists<W>,
    ties: Option<Ties<W>>,
    pub(super) tuning: SearchTuning,
    pub(super) lookahead: Lookahead,
    pub(super) has_zones: bool,
    pub(super) has_cores: bool,
    has_spent_cells: bool,
    pub(super) table: Table<Key<W>, Known<W>>,
    pub(super) positions: AtomicU64,
    peers: Option<Arc<Peers>>,
}

impl<const W: usize> Shared<W> {
    pub(super) fn new(model: &Arc<Model>, options: &Options, budget: &Budget) -> Result<Self> {
        let (tuning, peers) = (options.tuning.search, options.peers.clone());
        let mechanics = Mechanics::new(model, tuning, budget)?;
        let targets = TargetLists::new(&mechanics, tuning, budget)?;
        let ties = Ties::new(&mechanics, tuning, budget)?;
        // Without something forbidden it costs more labellings than it saves, unless targets are many.
        let pays = model.vertices().is_none()
            || !model.forbidden().is_empty()
            || targets.more_than(2 * model.board().len());
        let has_spent_cells =
            tuning.spent_cells && mechanics.rules == Rules::SharedBan && targets.has_reds();
        let lookahead = match tuning.lookahead.unwrap_or(pays) {
            false => Lookahead::Never,
            true if ties.is_some() || has_spent_cells || model.forbidden().is_empty() => {
                Lookahead::WithEvaluation
            }
            true if tuning.early_lookahead && tuning.symmetry && mechanics.implies_free() => {
                Lookahead::First
            }
            true => Lookahead::Last,
        };
        let only_blocks = matches!(
            mechanics.rules,
            Rules::ConstructorBlocker | Rules::MakerBreaker
        );
        let has_zones = tuning.zones && only_blocks && model.game().script().is_none();
        Ok(Self {
            has_zones,
            has_cores: tuning.cores && has_zones && ties.is_none() && !model.forbidden().is_empty(),
            has_spent_cells,
            targets,
            ties,
            lookahead,
            mechanics,
            tuning,
            table: Table::new(tuning.shard_entries),
            positions: AtomicU64::new(0),
            peers,
        })
    }

    #[inline]
    fn learn(&self, finding: &Finding<W>, budget: &Budget) {
        self.table.store(finding.key, finding.work, budget, |old| {
            old.unwrap_or(Known::NOTHING).with(finding)
        });
    }
}

#[inline(always)]
pub(super) fn favours(verdict: Verdict, player: Player) -> bool {
    matches!(verdict, Verdict::AtLeast(_)) == (player == Player::Red)
}

/// A verdict on a position. If Red wins and zones are used, it has the [zone](super::zones).
#[derive(Clone, Copy)]
pub(super) struct Answer<const W: usize> {
    pub(super) verdict: Verdict,
    pub(super) zone: Mask<W>,
}

/// An answer, with the move if it favours the mover.
pub(super) type Outcome<const W: usize> = (Answer<W>, Option<Move>);

pub(super) struct Worker<'a, const W: usize> {
    pub(super) shared: &'a Shared<W>,
    budget: &'a Budget,
    pub(super) evaluator: Evaluator<'a, W>,
    pub(super) keyer: Keyer<W>,
    pub(super) scratch: Scratch<W>,
    pub(super) order: Order<W>,
    pub(super) agenda: Agenda<W>,
    pub(super) recent: RecentWins<W>,
    pub(super) positions: u64,
    reported: u64,
    /// The moves to be tried before the next look at the budget.
    until_poll: u32,
    pub(super) handle: WorkerHandle<'a>,
    quota: u64,
}

impl<'a, const W: usize> Worker<'a, W> {
    /// It gives up after expanding `quota` positions.
    pub(super) fn new(
        shared: &'a Shared<W>,
        budget: &'a Budget,
        team: Option<&'a Team>,
        quota: u64,
    ) -> Self {
        Self {
            shared,
            budget,
            evaluator: Evaluator::new(&shared.mechanics, &shared.targets, shared.tuning, budget),
            keyer: Keyer::new(&shared.mechanics, shared.tuning.symmetry),
            scratch: shared.mechanics.scratch(budget),
            order: Order::new(&shared.mechanics),
            agenda: Agenda::default(),
            recent: RecentWins::default(),

            positions: 0,
            reported: 0,
            until_poll: 0,
            handle: WorkerHandle::new(team, shared.peers.as_deref()),
            quota,
        }
    }

    pub(super) fn decide(mut self, position: &Position, k: Score) -> Searched<Verdict> {
        let (mechanics, origin) = (&self.shared.mechanics, self.evaluator.origin.clone());
        let mut node = mechanics.node(position, &mut self.evaluator.poll)?;
        mechanics.fill_sure_cells(&mut node, &mut self.scratch);
        let mut outlook = self.evaluator.evaluate(&node, &origin)?;
        let outcome = match self.known_answer(&mut node, &mut outlook, k) {
            Ok(answer) => Ok(answer),
            Err(keyed) => self.expand(&node, &outlook, &keyed, k),
        };
        self.report();
        outcome.map(|answer| answer.verdict)
    }

    /// What the outlook or the table says about `k`, or else the key of the reduced position.
    pub(super) fn known_answer(
        &mut self,
        node: &mut Node<W>,
        outlook: &mut Outlook<W>,
        k: Score,
    ) -> Result<Answer<W>, Keyed<W>> {
        if let Some(answer) = self.evident(node, outlook, k) {
            return Ok(answer);
        }
        let keyed = self.keyed(node, outlook);
        self.recall(&keyed, k).ok_or(keyed)
    }

    /// The answer for `k`, if the position shows it.
    #[inline(always)]
    pub(super) fn evident(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        k: Score,
    ) -> Option<Answer<W>> {
        let verdict = self.evaluator.verdict(node, outlook, k)?;
        let zone = match verdict {
            Verdict::AtLeast(_) if self.shared.has_zones && outlook.score() < k => {
                (self.evaluator.winning_claim(node, outlook)).map_or(Mask::EMPTY, Mask::only)
            }
            _ => Mask::EMPTY,
        };
        Some(Answer { verdict, zone })
    }

    /// Drops the cells that no longer matter from a position that its outlook does not decide.
    #[inline(always)]
    pub(super) fn reduce(&self, node: &mut Node<W>, outlook: &mut Outlook<W>) {
        self.evaluator.reduce(node, outlook);
        if self.shared.has_spent_cells {
            self.evaluator.cede_spent_cells(node, outlook);
        }
        if let Some(ties) = &self.shared.ties {
            ties.drop_finished(node);
        }
    }

    /// Reduces such a position, and gives it its key.
    pub(super) fn keyed(&mut self, node: &mut Node<W>, outlook: &mut Outlook<W>) -> Keyed<W> {
        self.reduce(node, outlook);
        self.keyer.keyed(node, self.banked(outlook))
    }

    /// See [`Keyed::banked`].
    pub(super) fn banked(&self, outlook: &Outlook<W>) -> Score {
        match self.shared.ties.is_some() || self.shared.has_spent_cells {
            true => outlook.score(),
            false => 0,
        }
    }

    /// What the table says about `k`.
    #[inline(always)]
    pub(super) fn recall(&self, keyed: &Keyed<W>, k: Score) -> Option<Answer<W>> {
        self.read(&self.shared.table.get(&keyed.key)?, keyed, k)
    }

    #[inline(always)]
    pub(super) fn read(&self, known: &Known<W>, keyed: &Keyed<W>, k: Score) -> Option<Answer<W>> {
        let verdict = known.verdict(k - keyed.banked)?;
        let zone = match verdict {
            Verdict::AtLeast(_) if self.shared.has_zones => {
                let own = inverse(&keyed.canonical, self.keyer.vertices());
                self.keyer.relabel(known.zone, &own)
            }
            _ => Mask::EMPTY,
        };
        let verdict = verdict.at(verdict.threshold() + keyed.banked);
        Some(Answer { verdict, zone })
    }

    /// One claim of each orbit, less those that another is as good as.
    pub(super) fn claims(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
    ) -> Mask<W> {
        self.keyer.find_symmetries(node, keyed);
        match outlook.safe {
            Some(cell) => Mask::only(cell),
            None => (self.keyer).one_per_orbit(self.evaluator.undominated(node, outlook)),
        }
    }

    /// The cell that a relabelling makes of a move's, if it has one.
    pub(super) fn image(&self, step: Move, permutation: &Permutation) -> Option<usize> {
        cell_of(step).map(|cell| self.keyer.image(cell, permutation))
    }

    /// As [`expand`](Self::expand), but by trying the moves. So a verdict that favours the
    /// mover comes with one.
    pub(super) fn search_moves(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        k: Score,
    ) -> Searched<Outcome<W>> {
        let (before, height) = (self.positions, self.agenda.height());
        self.positions += 1;
        self.handle.open(|| Mark::of(keyed.key));
        let outcome = self.try_moves(node, outlook, keyed, k);
        self.agenda.cut_to(height);
        let outcome = outcome?;
        let work = self.handle.credit(self.positions - before);
        let finding = self.store(node, keyed, outcome, work);
        self.handle.share(work, || finding);
        self.handle.close();
        Ok(outcome)
    }

    #[inline]
    pub(super) fn store(
        &self,
        node: &Node<W>,
        keyed: &Keyed<W>,
        (Answer { verdict, zone }, best): Outcome<W>,
        work: u64,
    ) -> Finding<W> {
        let cell = best.and_then(|step| self.image(step, &keyed.canonical));
        let is_won = favours(verdict, self.shared.mechanics.mover(node));
        let finding = Finding {
            key: keyed.key,
            verdict: verdict.at(verdict.threshold() - keyed.banked),
            best: is_won.then_some(cell.map(|cell| cell as u16)),
            zone: self.keyer.relabel(zone, &keyed.canonical),
            work,
        };
        self.shared.learn(&finding, self.budget);
        finding
    }

    /// The position after a move, with its sure cells filled in.
    pub(super) fn play(&mut self, node: &Node<W>, step: Move) -> Result<Node<W>, Halt> {
        let mechanics = &self.shared.mechanics;
        let mut next = mechanics.play(node, step, &mut self.scratch)?;
        mechanics.fill_sure_cells(&mut next, &mut self.scratch);
        Ok(next)
    }

    /// Looks at the budget every few moves.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> Searched<()> {
        if self.until_poll > 0 {
            self.until_poll -= 1;
            return Ok(());
        }
        self.look_around()
    }

    #[cold]
    fn look_around(&mut self) -> Searched<()> {
        self.until_poll = 63;
        self.report();
        self.listen();
        self.budget.check()?;
        // Threads that share a table find the rest of a finished position in it. Ranks do not.
        if self.handle.is_dismissed()
            || self.handle.has_partners() && self.handle.is_overtaken(Depth::ROOT.next())
        {
            Err(Stop::Overtaken)
        } else if self.positions > self.quota {
            Err(Stop::Outgrown)
        } else {
            Ok(())
        }
    }

    fn listen(&mut self) {
        (self.handle).exchange(|finding| self.shared.learn(&finding, self.budget));
    }

    fn report(&mut self) {
        let fresh = self.positions - std::mem::replace(&mut self.reported, self.positions);
        self.shared.positions.fetch_add(fresh, Relaxed);
        self.budget.add_work(fresh, 0);
    }
}

#[inline(always)]
pub(super) fn cell_of(step: Move) -> Option<usize> {
    match step {
        Move::Claim(cell) => Some(cell.index()),
        Move::EndTurn => None,
    }
}

/// The claims of `cells`, after the end of the turn if that is allowed.
#[inline(always)]
pub(super) fn moves<const W: usize>(node: &Node<W>, cells: Mask<W>) -> impl Iterator<Item = Move> {
    let (mut may_end, mut cells) = (node.tick.left == 0, cells.iter());
    std::iter::from_fn(move || match std::mem::take(&mut may_end) {
        true => Some(Move::EndTurn),
        false => cells.next().map(|cell| Move::Claim(Cell::new(cell))),
    })
}
