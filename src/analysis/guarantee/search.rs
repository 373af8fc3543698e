//! The search for the line that is worst for a strategy.
//!
//! The strategy has no say, so this is branch and bound for one player. It keeps the worst line so
//! far and looks only for a worse one. That line is always really played, so its score is a bound
//! that rests on no pruning and no declaration.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::keys::{Key, Keyer};
use super::policy::{Line, Policy, Recall, Sight};
use super::reach::Reach;
use crate::analysis::move_values::best_move;
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter, StepBudget};
use crate::error::Result;
use crate::game::{Model, Move, Position, trivial_bounds};
use crate::solve::Session;
use crate::spec::Player;

/// A declared symmetry is tried on this many first questions, and then on one in `SAMPLED`.
const FIRST_SAMPLES: u64 = 256;
const SAMPLED: u64 = 32;

/// The switches of the pruning rules. Symmetry is switched by the strategy's declaration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prunings {
    /// A position whose key was met before leads to nothing worse than has been found since.
    pub table: bool,
    /// A position is dropped if [no play at all](Reach) beats the worst line.
    pub reach: bool,
    /// The solver is asked about a position once this many have been searched below it. What the
    /// opponent forces against every strategy he forces against this one, so the line is found
    /// without a search. It raises the bar for `reach`, and settles a win-or-lose game.
    pub solver_after: u64,
}

impl Default for Prunings {
    fn default() -> Self {
        Self {
            table: true,
            reach: true,
            solver_after: 1024,
        }
    }
}

/// A position of the current line.
struct Frame<M> {
    position: Position,
    /// The memory on arrival, and after the strategy has chosen.
    memories: [M; 2],
    untried: std::vec::IntoIter<Move>,
    /// The evident lower bound.
    least: Score,
    /// The count of positions on arrival.
    arrival: u64,
    /// The worst score when the position was last found worth searching.
    bar: Option<Score>,
}

pub(super) struct Search<P: Policy> {
    pub(super) policy: P,
    sight: Sight,
    prunings: Prunings,
    pub(super) model: Arc<Model>,
    pub(super) session: Session,
    reach: Reach,
    keyer: Keyer,
    seen: FxHashSet<(Key, P::Memory)>,
    budget: Budget,
    /// The same for the solver, whose bounds are not those to be shown.
    pub(super) aside: Budget,
    pub(super) poll: PollCounter,
    worst: Option<(Score, Line)>,
    is_complete: bool,
    pub(super) positions: u64,
    questions: u64,
    /// Two lines that are alike, after which a strategy that was declared symmetric is not.
    pub(super) asymmetry: Option<[Line; 2]>,
}

impl<P: Policy> Search<P> {
    pub fn new(policy: P, session: Session, prunings: Prunings, budget: &Budget) -> Self {
        let (model, sight) = (Arc::clone(session.model()), policy.sight());
        Self {
            policy,
            sight,
            prunings,
            reach: Reach::new(&model),
            keyer: Keyer::new(&model, sight),
            model,
            session,
            seen: FxHashSet::default(),
            budget: budget.clone(),
            aside: budget.aside(&StepBudget::new(u64::MAX)),
            poll: PollCounter::new(budget),
            worst: None,
            is_complete: false,
            positions: 0,
            questions: 0,
            asymmetry: None,
        }
    }

    /// Lets later work go on under another budget, and frees the table.
    pub(super) fn wind_up(&mut self, budget: &Budget) {
        self.seen = FxHashSet::default();
        self.aside = budget.aside(&StepBudget::new(u64::MAX));
        (self.budget, self.poll) = (budget.clone(), PollCounter::new(budget));
    }

    /// What is proved about the guarantee.
    pub fn bounds(&self) -> Bounds {
        trivial_bounds(self.model.game()).and(match (self.bar(), self.sight.player) {
            (None, _) => Bounds::default(),
            (Some(score), _) if self.is_complete => Bounds::new(score, score),
            (Some(score), Player::Red) => Bounds::new(0, score),
            (Some(score), Player::Blue) => Bounds::new(score, None),
        })
    }

    /// The worst whole game so far.
    pub fn line(&self) -> Option<&Line> {
        self.worst.as_ref().map(|(_, line)| line)
    }

    fn bar(&self) -> Option<Score> {
        self.worst.as_ref().map(|&(score, _)| score)
    }

    /// Searches the whole game. After a halt the bounds and the line stay valid.
    pub fn run(&mut self) -> Result<()> {
        let (mut line, mut consulted) = (Line::new(), 0);
        let root = self.enter(self.model.start(), self.policy.memory(), &line)?;
        let mut stack = Vec::from_iter(root);
        while let Some(depth) = stack.len().checked_sub(1) {
            line.truncate(depth);
            if let Some(frame) = stack.get(consulted)
                && self.positions - frame.arrival >= self.prunings.solver_after
            {
                self.consult(frame, &line[..consulted])?;
                consulted += 1;
            }
            let frame = &mut stack[depth];
            let is_open = frame.bar == self.bar() || self.may_beat(&frame.position, frame.least)?;
            frame.bar = self.bar();
            let Some(step) = frame.untried.next().filter(|_| is_open) else {
                stack.pop();
                consulted = consulted.min(depth);
                continue;
            };
            line.push((frame.position.mover, step));
            let next = self.model.try_play(&frame.position, step, &mut self.poll)?;
            let memory = frame.memories[1].clone();
            stack.extend(self.enter(next, memory, &line)?);
        }
        self.is_complete = true;
        Ok(())
    }

    /// The frame of a position that has to be searched.
    fn enter(
        &mut self,
        position: Position,
        memory: P::Memory,
        line: &Line,
    ) -> Result<Option<Frame<P::Memory>>> {
        self.budget.check()?;
        self.budget.add_work(1, 0);
        self.positions += 1;
        let evident = self.model.evident_bounds(&position, &mut self.poll)?;
        if let Some(score) = evident.value() {
            self.offer(score, line);
            return Ok(None);
        }
        if !self.is_new(&position, &memory, line) || !self.may_beat(&position, evident.lower)? {
            return Ok(None);
        }
        let mut memories = [memory.clone(), memory];
        let moves = if position.mover == self.sight.player {
            self.questions += 1;
            let is_sampled =
                self.questions <= FIRST_SAMPLES || self.questions.is_multiple_of(SAMPLED);
            self.ask(&position, line, &mut memories[1], is_sampled)?
        } else {
            let moves = self.model.try_moves(&position, &mut self.poll)?;
            self.keyer.distinct(&position, line, moves)
        };
        Ok(Some(Frame {
            position,
            memories,
            untried: moves.into_iter(),
            least: evident.lower,
            arrival: self.positions,
            bar: self.bar(),
        }))
    }

    /// Keeps a whole game unless one that is worse for the strategy is known.
    fn offer(&mut self, score: Score, line: &Line) {
        if self.bar().is_none_or(|bar| match self.sight.player {
            Player::Red => score <= bar,
            Player::Blue => score >= bar,
        }) {
            self.worst = Some((score, line.clone()));
            self.budget.show_bounds(self.bounds());
        }
    }

    /// Notes the position. It forgets everything rather than grow past the memory limit.
    fn is_new(&mut self, position: &Position, memory: &P::Memory, line: &Line) -> bool {
        // No whole history comes twice, and a last move tells the one position that came before.
        let comes_once = match self.sight.recall {
            Recall::History => true,
            Recall::LastMove => {
                let is_reply = line.last().is_some_and(|&(last, _)| last != position.mover);
                is_reply && position.mover == self.sight.player
            }
            Recall::Nothing => false,
        };
        if comes_once || !self.prunings.table {
            return true;
        }
        if self.seen.len() == self.seen.capacity() {
            let grown = 3 * self.seen.len() * size_of::<(Key, P::Memory)>();
            if (self.budget.memory_left()).is_some_and(|left| left < grown as u64) {
                self.seen.clear();
            }
        }
        self.seen
            .insert((self.keyer.key(position, line), memory.clone()))
    }

    fn may_beat(&mut self, position: &Position, least: Score) -> Result<bool> {
        let Some(bar) = self.bar().filter(|_| self.prunings.reach) else {
            return Ok(true);
        };
        match self.sight.player {
            Player::Red => (self.reach).may_stay_below(position, least, bar, &mut self.poll),
            Player::Blue => self.reach.may_rise_to(position, bar + 1, &self.aside),
        }
    }

    /// Plays a position out, if perfect play from it beats the worst line.
    fn consult(&mut self, frame: &Frame<P::Memory>, line: &[(Player, Move)]) -> Result<()> {
        let (position, bar) = (&frame.position, self.bar());
        let mut reaches = |k| self.session.reaches(position, k, &self.aside);
        let is_promising = match (bar, self.sight.player) {
            (None, _) => true,
            (Some(bar), Player::Red) => !reaches(bar)?,
            (Some(bar), Player::Blue) => reaches(bar + 1)?,
        };
        if is_promising {
            self.play_out(*position, frame.memories[0].clone(), line.to_vec())?;
        }
        Ok(())
    }

    /// Offers the game in which the opponent plays perfectly from here on.
    pub(super) fn play_out(
        &mut self,
        mut position: Position,
        mut memory: P::Memory,
        mut line: Line,
    ) -> Result<()> {
        while !self.model.try_is_over(&position, &mut self.poll)? {
            let step = if position.mover == self.sight.player {
                self.ask(&position, &line, &mut memory, false)?[0]
            } else {
                let value = self.session.value(&position, &self.aside)?;
                let best = best_move(&mut self.session, &position, value, &self.aside)?;
                best.expect("a game that is not over has a move")
            };
            line.push((position.mover, step));
            position = self.model.try_play(&position, step, &mut self.poll)?;
        }
        let score = self.model.try_score(&position, &mut self.poll)?;
        self.offer(score, &line);
        Ok(())
    }

    /// The strategy's moves. For a sample it is asked again under other labels.
    pub(super) fn ask(
        &mut self,
        position: &Position,
        line: &Line,
        memory: &mut P::Memory,
        is_sampled: bool,
    ) -> Result<Vec<Move>> {
        self.budget.check()?;
        let is_sampled = is_sampled && self.sight.is_symmetric && self.asymmetry.is_none();
        let mut spare = is_sampled.then(|| memory.clone());
        let moves = (self.policy).choose(&self.model, position, line, memory, &mut self.poll)?;
        if let Some(memory) = &mut spare
            && let Some((twin, other)) = self.keyer.disguise(position, line)
        {
            let theirs =
                (self.policy).choose(&self.model, &twin, &other, memory, &mut self.poll)?;
            if self.outcomes(position, line, &moves)? != self.outcomes(&twin, &other, &theirs)? {
                self.asymmetry = Some([line.clone(), other]);
            }
        }
        Ok(moves)
    }

    /// The keys that `moves` lead to, as a sorted set.
    fn outcomes(&mut self, position: &Position, line: &Line, moves: &[Move]) -> Result<Vec<Key>> {
        let mut keys = Vec::new();
        for &step in moves {
            let next = self.model.try_play(position, step, &mut self.poll)?;
            let line = [&line[..], &[(position.mover, step)]].concat();
            keys.push(self.keyer.key(&next, &line));
        }
        Ok(keys.into_iter().sorted().dedup().collect())
    }
}
