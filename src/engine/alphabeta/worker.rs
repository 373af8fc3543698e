//! One thread's search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Either;
use serde::{Deserialize, Serialize};

use super::finished::Ties;
use super::keys::{Key, Keyed, Keyer};
use super::outlook::{Evaluator, Outlook, TargetLists};
use super::rules::{Mechanics, Node, Witnesses};

use super::table::Table;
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
use crate::graph::Permutation;
use crate::spec::{Cell, Player};

/// What is known of a position's value: `lower <= value < above`.
#[derive(Clone, Copy)]
pub(super) struct Known {
    lower: u32,
    /// `u32::MAX` if there is no upper bound.
    above: u32,
    /// The move that attains the bound which favours the mover.
    best: StoredMove,
}

/// A move in the labels of a key: a cell, or none for the end of a turn.
type StoredMove = Option<u16>;

/// What a search has found about one position, for its table and for those of other ranks. A key is
/// a whole position, so this means the same wherever the game is the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Finding<const W: usize> {
    key: Key<W>,
    verdict: Verdict,
    /// The move that attains the verdict, if that favours the mover.
    best: Option<StoredMove>,
    /// The positions that it took.
    work: u64,
}

impl Known {
    const NOTHING: Self = Self {
        lower: 0,
        above: u32::MAX,
        best: None,
    };

    fn verdict(self, k: Score) -> Option<Verdict> {
        if Score::from(self.lower) >= k {
            Some(Verdict::AtLeast(self.lower.into()))
        } else {
            let is_below = self.above != u32::MAX && Score::from(self.above) <= k;
            is_below.then_some(Verdict::Below(self.above.into()))
        }
    }

    fn with(mut self, verdict: Verdict, best: Option<StoredMove>) -> Self {
        let narrow = |score: Score| u32::try_from(score).unwrap_or(u32::MAX);
        match verdict {
            Verdict::AtLeast(j) if narrow(j) > self.lower => self.lower = narrow(j),
            Verdict::Below(j) if narrow(j) < self.above => self.above = narrow(j),
            _ => return self,
        }
        debug_assert!(self.lower < self.above, "two verdicts on one key clash");
        self.best = best.unwrap_or(self.best);
        self
    }
}

/// When each next position is looked up, before any is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lookahead {
    Never,
    /// Its key does not depend on its outlook, which a hit then spares.
    BeforeEvaluation,
    AfterEvaluation,
}

pub(super) struct Shared<const W: usize> {
    pub(super) mechanics: Mechanics<W>,
    targets: TargetLists<W>,
    ties: Option<Ties<W>>,
    pub(super) tuning: SearchTuning,
    lookahead: Lookahead,
    pub(super) table: Table<Key<W>, Known>,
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
        let lookahead = match tuning.lookahead.unwrap_or(pays) {
            false => Lookahead::Never,
            true if ties.is_none() && !model.forbidden().is_empty() => Lookahead::BeforeEvaluation,
            true => Lookahead::AfterEvaluation,
        };
        Ok(Self {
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
    fn learn(&self, finding: Finding<W>, budget: &Budget) {
        self.table.store(finding.key, finding.work, budget, |old| {
            old.unwrap_or(Known::NOTHING)
                .with(finding.verdict, finding.best)
        });
    }
}

pub(super) fn favours(verdict: Verdict, player: Player) -> bool {
    matches!(verdict, Verdict::AtLeast(_)) == (player == Player::Red)
}

/// The weaker of two bounds of one kind.
fn weaker(a: Option<Verdict>, b: Verdict) -> Verdict {
    match (a, b) {
        (Some(Verdict::AtLeast(a)), Verdict::AtLeast(b)) => Verdict::AtLeast(a.min(b)),
        (Some(Verdict::Below(a)), Verdict::Below(b)) => Verdict::Below(a.max(b)),
        _ => b,
    }
}

pub(super) struct Worker<'a, const W: usize> {
    shared: &'a Shared<W>,
    budget: &'a Budget,
    pub(super) evaluator: Evaluator<'a, W>,
    pub(super) keyer: Keyer<W>,
    pub(super) witnesses: Witnesses<W>,
    /// The moves still to be searched on the current line, each with its rank: whether it is away
    /// from the [busiest](Evaluator::busiest) vertices, and its appeal negated.
    agenda: Vec<((bool, i64), Move)>,
    positions: u64,
    reported: u64,
    /// The moves to be tried before the next look at the budget.
    until_poll: u32,
    handle: WorkerHandle<'a>,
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
            witnesses: Witnesses::default(),
            agenda: Vec::new(),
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
        mechanics.fill_sure_cells(&mut node, &mut self.witnesses);
        let mut outlook = self.evaluator.evaluate(&node, &origin)?;
        let outcome = match self.evaluator.verdict(&node, &outlook, k) {
            Some(verdict) => Ok(verdict),
            None => {
                let keyed = self.keyed(&mut node, &mut outlook);
                match self.recall(&keyed, k) {
                    Some(verdict) => Ok(verdict),
                    None => self
                        .expand(&node, &outlook, &keyed, k)
                        .map(|(verdict, _)| verdict),
                }
            }
        };
        self.report();
        outcome
    }

    /// Reduces a position that its outlook does not decide, and gives it its key.
    pub(super) fn keyed(&mut self, node: &mut Node<W>, outlook: &mut Outlook<W>) -> Keyed<W> {
        self.evaluator.reduce(node, outlook);
        if let Some(ties) = &self.shared.ties {
            ties.drop_finished(node);
        }
        self.keyer.keyed(node, self.banked(outlook))
    }

    /// See [`Keyed::banked`].
    pub(super) fn banked(&self, outlook: &Outlook<W>) -> Score {
        self.shared.ties.as_ref().map_or(0, |_| outlook.score())
    }

    /// What the table says about `k`, and its move in canonical labels.
    pub(super) fn entry(&self, keyed: &Keyed<W>, k: Score) -> Option<(Verdict, StoredMove)> {
        let known = self.shared.table.get(&keyed.key)?;
        let verdict = known.verdict(k - keyed.banked)?;
        Some((verdict.at(verdict.threshold() + keyed.banked), known.best))
    }

    fn recall(&self, keyed: &Keyed<W>, k: Score) -> Option<Verdict> {
        self.entry(keyed, k).map(|(verdict, _)| verdict)
    }

    /// One move of each orbit, less those that another is as good as, in the position last keyed.
    pub(super) fn moves(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
    ) -> impl Iterator<Item = Move> + use<W> {
        let cells = match outlook.safe {
            Some(cell) => Mask::only(cell),
            None => (self.keyer).one_per_orbit(self.evaluator.undominated(node, outlook)),
        };
        let end = (node.tick.left == 0).then_some(Move::EndTurn);
        end.into_iter()
            .chain(cells.iter().map(|cell| Move::Claim(Cell::new(cell))))
    }

    /// The cell that a relabelling makes of a move's, if it has one.
    pub(super) fn image(&self, step: Move, permutation: &Permutation) -> Option<usize> {
        let Move::Claim(cell) = step else {
            return None;
        };
        Some(self.keyer.image(cell.index(), permutation))
    }

    /// Searches the position last keyed, which its outlook does not decide, and stores the
    /// verdict. If that favours the mover, it comes with the move.
    pub(super) fn expand(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        k: Score,
    ) -> Searched<(Verdict, Option<Move>)> {
        let (before, start) = (self.positions, self.agenda.len());
        self.positions += 1;
        self.handle.open(|| Mark::of(keyed.key));
        let outcome = self.try_moves(node, outlook, k);
        self.agenda.truncate(start);
        let (verdict, best) = outcome?;
        debug_assert_eq!(Known::NOTHING.with(verdict, None).verdict(k), Some(verdict));
        debug_assert_eq!(
            best.is_some(),
            favours(verdict, self.shared.mechanics.mover(node))
        );
        let finding = Finding {
            key: keyed.key,
            verdict: verdict.at(verdict.threshold() - keyed.banked),
            best: best.map(|step| self.image(step, &keyed.canonical).map(|cell| cell as u16)),
            work: self.handle.credit(self.positions - before),
        };
        self.shared.learn(finding, self.budget);
        self.handle.share(finding.work, || finding);
        self.handle.close();
        Ok((verdict, best))
    }

    fn try_moves(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        k: Score,
    ) -> Searched<(Verdict, Option<Move>)> {
        let mechanics = &self.shared.mechanics;
        let (mover, start, mut failure) = (mechanics.mover(node), self.agenda.len(), None);

        // First the moves that need no search. The others are put in order.
        let forced = self.evaluator.forced(node, outlook);
        let busiest = self.evaluator.busiest(node);
        let moves = match forced {
            Some(cell) => Either::Left(std::iter::once(Move::Claim(Cell::new(cell)))),
            None => Either::Right(self.moves(node, outlook)),
        };
        for step in moves {
            self.poll()?;
            let mut next = self.play(node, step)?;
            if self.shared.lookahead == Lookahead::BeforeEvaluation {
                let keyed = self.keyer.keyed(&next, 0);
                match self.recall(&keyed, k) {
                    Some(verdict) if favours(verdict, mover) => return Ok((verdict, Some(step))),
                    Some(verdict) => {
                        failure = Some(weaker(failure, verdict));
                        continue;
                    }
                    None => {}
                }
            }
            let mut seen = self.evaluator.evaluate(&next, outlook)?;
            let mut verdict = self.evaluator.verdict(&next, &seen, k);
            if verdict.is_none() && self.shared.lookahead == Lookahead::AfterEvaluation {
                let keyed = self.keyed(&mut next, &mut seen);
                verdict = self.recall(&keyed, k);
            }
            match verdict {
                Some(verdict) if favours(verdict, mover) => return Ok((verdict, Some(step))),
                Some(verdict) => failure = Some(weaker(failure, verdict)),
                None => {
                    let is_aside =
                        !matches!(step, Move::Claim(cell) if busiest.contains(cell.index()));
                    let appeal = self.evaluator.appeal(&next, &seen, mover);
                    self.agenda.push(((is_aside, -appeal), step));
                }
            }
        }
        self.agenda[start..].sort_unstable();

        let (mut place, first_round) = (start, start + 1..self.agenda.len());
        let (depth, mut passed) = (self.handle.depth(), 0);
        while let Some(&(rank, step)) = self.agenda.get(place) {
            let may_wait = first_round.contains(&place);
            place += 1;
            let mut next = self.play(node, step)?;
            let mut seen = self.evaluator.evaluate(&next, outlook)?;
            let keyed = self.keyed(&mut next, &mut seen);
            let verdict = match self.recall(&keyed, k) {
                Some(verdict) => verdict,
                None if may_wait && self.handle.puts_off(|| Mark::of(keyed.key), &mut passed) => {
                    self.agenda.push((rank, step));
                    continue;
                }
                None => match self.expand(&next, &seen, &keyed, k) {
                    Err(Stop::Overtaken) if self.handle.resumes_from(depth) => {
                        self.handle.retreat(depth);
                        place -= 1;
                        continue;
                    }
                    outcome => outcome?.0,
                },
            };
            if favours(verdict, mover) {
                return Ok((verdict, Some(step)));
            }
            failure = Some(weaker(failure, verdict));
        }
        Ok((failure.expect("a game that is not over has a move"), None))
    }

    #[inline]
    fn play(&mut self, node: &Node<W>, step: Move) -> Result<Node<W>, Halt> {
        let mechanics = &self.shared.mechanics;
        let mut next = mechanics.play(node, step, &mut self.evaluator.poll)?;
        mechanics.fill_sure_cells(&mut next, &mut self.witnesses);
        Ok(next)
    }

    /// Looks at the budget every few moves.
    #[inline]
    pub(super) fn poll(&mut self) -> Searched<()> {
        if self.until_poll > 0 {
            self.until_poll -= 1;
            return Ok(());
        }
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
        (self.handle).exchange(|finding| self.shared.learn(finding, self.budget));
    }

    fn report(&mut self) {
        let fresh = self.positions - std::mem::replace(&mut self.reported, self.positions);
        self.shared.positions.fetch_add(fresh, Relaxed);
        self.budget.add_work(fresh, 0);
    }
}
