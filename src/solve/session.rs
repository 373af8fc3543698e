//! An exact score from an engine's yes-or-no answers.

use std::sync::Arc;

use super::proof::Proof;
use super::ranks::Transport;
use super::solution::Solution;
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::{Budget, PollCounter, halt_of};
use crate::certificate::{Id, Node, Step, Writer};
use crate::engine::{self, Decider, Engine, Options};
use crate::error::{Error, Halt, Result, refuse};
use crate::game::{Model, Position, trivial_bounds};
use crate::spec::Game;

/// How much of a value is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Value,
    /// Only whether it is at least this.
    Threshold(Score),
}

impl Goal {
    pub fn is_met(self, bounds: Bounds) -> bool {
        self.next_question(bounds).is_none()
    }

    /// The threshold to ask about next, unless the bounds are enough.
    ///
    /// Thresholds cost more the nearer they are to the value, and one that Red reaches tends
    /// to cost less than one that he misses. So the search climbs by a quarter of the lower
    /// bound until it overshoots, and then by a quarter of the gap.
    fn next_question(self, bounds: Bounds) -> Option<Score> {
        match self {
            Self::Value => {
                let span = bounds
                    .upper
                    .map_or(bounds.lower, |upper| upper - bounds.lower);
                bounds
                    .value()
                    .is_none()
                    .then_some(bounds.lower + 1 + span / 4)
            }
            Self::Threshold(k) => bounds.reaches(k).is_none().then_some(k),
        }
    }
}

/// A game and an engine that remembers its work, for the values of any positions.
pub(crate) struct Session {
    model: Arc<Model>,
    engine: Engine,
    decider: Box<dyn Decider>,
    is_prepared: bool,
    transport: Option<Arc<Transport>>,
}

impl Session {
    pub fn new(game: &Game, options: &Options, budget: &Budget) -> Result<Self> {
        let model = Arc::new(Model::try_new(game, budget)?);
        let (engine, decider) = (
            engine::choose(&model, options),
            engine::start(&model, options)?,
        );
        Ok(Self {
            model,
            engine,
            decider,
            is_prepared: false,
            transport: None,
        })
    }

    /// This session as one rank's. From now on it may be asked only about the start position.
    pub(super) fn among(self, transport: Option<Arc<Transport>>) -> Self {
        Self { transport, ..self }
    }

    /// See [`Decider::can_share`].
    pub(super) fn can_share(&self) -> bool {
        self.decider.can_share()
    }

    /// See [`Decider::listen`].
    pub(super) fn listen(&mut self, budget: &Budget) -> Result<()> {
        self.decider.listen(budget)
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Refuses an engine that writes no proofs. `lack` says what the user would go without.
    pub fn require_proofs(&self, lack: &str) -> Result<()> {
        if !self.decider.can_prove() {
            let usual = engine::choose(&self.model, &Options::default());
            refuse!(
                "the engine {} {lack}; use the default engine, which here is {usual}",
                self.engine
            );
        }
        Ok(())
    }

    pub fn stats(&self) -> Vec<(&'static str, u64)> {
        self.decider.stats()
    }

    /// Works on a position. A halt is part of the solution, and no error.
    pub fn solve(&mut self, position: &Position, goal: Goal, budget: &Budget) -> Result<Solution> {
        match self.evident_bounds(position, budget) {
            Ok(bounds) => self.solve_from(position, bounds, goal, budget),
            Err(halt) => Ok(self.solution(trivial_bounds(self.model.game()), Some(halt), budget)),
        }
    }

    /// The same from bounds that are evident or better.
    pub fn solve_from(
        &mut self,
        position: &Position,
        mut bounds: Bounds,
        goal: Goal,
        budget: &Budget,
    ) -> Result<Solution> {
        let halt = halt_of(self.narrow(position, &mut bounds, goal, budget))?;
        Ok(self.solution(bounds, halt, budget))
    }

    pub fn solution(&self, bounds: Bounds, halt: Option<Halt>, budget: &Budget) -> Solution {
        Solution {
            bounds,
            halt,
            engine: self.decider.engine().unwrap_or(self.engine),
            stats: self.stats(),
            elapsed: budget.elapsed(),
            write_error: None,
        }
    }

    /// See [`Decider::prepare`]. A halt is left for the first question to meet.
    pub fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.is_prepared = halt_of(self.decider.prepare(budget))?.is_none();
        Ok(())
    }

    /// Adds to a checkpoint what has been learned, and claims `verdicts` about the start position,
    /// whose `evident` bounds are given.
    pub fn save(
        &mut self,
        verdicts: impl Iterator<Item = Verdict>,
        evident: Bounds,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<()> {
        let start = self.model.start();
        let (plain, hard): (Vec<_>, Vec<_>) =
            verdicts.partition(|verdict| evident.reaches(verdict.threshold()).is_some());
        for verdict in plain {
            let node = proof.out.add(self.model.settled(&start, verdict))?;
            proof.claim(node, verdict)?;
        }
        // The engine has learned nothing, and would make its lists with no limit to stop it.
        if hard.is_empty() && !self.is_prepared {
            return Ok(());
        }
        let nodes = self.decider.save(&start, &hard, &mut proof.out, budget)?;
        (nodes.into_iter().zip(hard)).try_for_each(|(node, verdict)| proof.claim(node, verdict))
    }

    /// See [`Decider::restore`].
    pub fn restore(&mut self, number: u32, step: &Step, budget: &Budget) -> Result<()> {
        self.decider.restore(number, step, budget)
    }

    /// The final score under best play from `position`.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Score> {
        let mut bounds = self.evident_bounds(position, budget)?;
        self.narrow(position, &mut bounds, Goal::Value, budget)?;
        Ok(bounds.lower)
    }

    /// Whether Red can force a final score of `k` or more from `position`.
    pub fn reaches(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<bool> {
        let mut bounds = self.evident_bounds(position, budget)?;
        self.narrow(position, &mut bounds, Goal::Threshold(k), budget)?;
        Ok(bounds.lower >= k)
    }

    /// Writes the proof of a true verdict. Gives a node about exactly this position.
    pub fn prove(
        &mut self,
        position: &Position,
        verdict: Verdict,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        let k = verdict.threshold();
        if self.evident_bounds(position, budget)?.reaches(k).is_none() {
            return self.decider.prove(position, verdict, out, budget);
        }
        out.add(self.model.settled(position, verdict))
    }

    /// The bounds that need no search.
    pub fn evident_bounds(&self, position: &Position, budget: &Budget) -> Result<Bounds, Halt> {
        self.model
            .evident_bounds(position, &mut PollCounter::new(budget))
    }

    /// Tightens `bounds`, which are evident or better, until they settle `goal`. They stay
    /// valid when it fails.
    pub fn narrow(
        &mut self,
        position: &Position,
        bounds: &mut Bounds,
        goal: Goal,
        budget: &Budget,
    ) -> Result<()> {
        if let Some(transport) = self.transport.clone() {
            let outcome = self.narrow_among(&transport, position, bounds, goal, budget);
            return outcome.inspect_err(|error| transport.warn(error));
        }
        while let Some(k) = goal.next_question(*bounds) {
            self.ask(position, bounds, k, budget)?;
        }
        Ok(())
    }

    /// All ranks ask the question that their pooled bounds leave, until one of them has the answer.
    fn narrow_among(
        &mut self,
        transport: &Transport,
        position: &Position,
        bounds: &mut Bounds,
        goal: Goal,
        budget: &Budget,
    ) -> Result<()> {
        debug_assert_eq!(*position, self.model.start());
        if !goal.is_met(*bounds) {
            self.prepare(budget)?;
        }
        loop {
            let cutoff = transport.pool(bounds)?;
            let Some(k) = goal.next_question(*bounds) else {
                return Ok(());
            };
            transport.check()?;
            match self.ask(position, bounds, k, &budget.until(&cutoff)) {
                Err(error) if error.halt() == Some(Halt::Time) && cutoff.is_triggered() => {}
                outcome => outcome?,
            }
        }
    }

    /// Tightens `bounds` by whether Red reaches `k`.
    fn ask(
        &mut self,
        position: &Position,
        bounds: &mut Bounds,
        k: Score,
        budget: &Budget,
    ) -> Result<()> {
        budget.show_bounds(*bounds);
        budget.check()?;
        match self.decider.decide(position, k, budget)? {
            Verdict::AtLeast(j) if j >= k && bounds.reaches(j) != Some(false) => bounds.lower = j,
            Verdict::Below(j) if j <= k && j > bounds.lower => bounds.upper = Some(j - 1),
            verdict => {
                return Err(Error::failed(format_args!(
                    "the engine {} contradicts itself: {verdict:?} for {k}, after {bounds:?}",
                    self.engine
                )));
            }
        }
        Ok(())
    }
}
