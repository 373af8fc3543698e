//! An exact score from an engine's yes-or-no answers.

use std::iter::successors;
use std::num::NonZeroUsize;
use std::sync::Arc;

use itertools::Itertools;

use super::proof::Proof;
use super::ranks::Transport;
use super::rates::cheap_invariant;
use super::solution::Solution;
use super::thresholds::Thresholds;
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::{Budget, PollCounter, halt_of, release_free_memory};
use crate::certificate::Step;
use crate::engine::{self, Decider, Engine, Options};
use crate::error::{Error, Halt, Result, refuse};
use crate::game::{CopyCount, Model, Position, trivial_bounds};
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
        match self {
            Self::Value => bounds.value().is_some(),
            Self::Threshold(k) => bounds.reaches(k).is_some(),
        }
    }

    /// The threshold to ask about next, unless the bounds are enough.
    fn next_question(self, bounds: Bounds, asked: &Thresholds) -> Option<Score> {
        (!self.is_met(bounds)).then(|| match self {
            Self::Value => asked.next(bounds),
            Self::Threshold(k) => k,
        })
    }
}

fn is_auto(options: &Options) -> bool {
    options.engine == Engine::Auto && options.external.is_none()
}

/// A game and an engine that remembers its work, for the values of any positions.
pub(crate) struct Session {
    model: Arc<Model>,
    options: Options,
    decider: Box<dyn Decider>,
    is_prepared: bool,
    transport: Option<Arc<Transport>>,
    /// It claims an upper bound on the start position.
    invariant: Option<Step>,
    /// Only if the user has named no engine.
    copy_count: Option<CopyCount>,
}

impl Session {
    pub fn new(game: &Game, options: &Options, budget: &Budget) -> Result<Self> {
        let model = Arc::new(Model::try_new(game, budget)?);
        Ok(Self {
            decider: engine::start(&model, options)?,
            copy_count: (is_auto(options).then(|| CopyCount::deciding(&model))).flatten(),
            model,
            options: options.clone(),
            is_prepared: false,
            transport: None,
            invariant: None,
        })
    }

    /// Forgets all that the engine has learned, and leaves the other ranks.
    pub(super) fn restart(&mut self) -> Result<()> {
        (self.options.peers, self.transport, self.is_prepared) = (None, None, false);
        self.decider = engine::start(&self.model, &self.options)?;
        release_free_memory();
        Ok(())
    }

    /// With another number of threads the engine starts afresh.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> Result<()> {
        match std::mem::replace(&mut self.options.threads, threads) == threads {
            true => Ok(()),
            false => self.restart(),
        }
    }

    fn engine(&self) -> Engine {
        engine::choose(&self.model, &self.options)
    }

    /// This session as one rank's. From now on it may be asked only about the start position.
    pub(super) fn among(self, transport: Option<Arc<Transport>>) -> Self {
        Self { transport, ..self }
    }

    /// Bounds the start position by an invariant, if one is cheap and the user has named no engine.
    pub fn seek_invariant(&mut self, budget: &Budget) {
        if is_auto(&self.options) && self.transport.is_none() {
            self.invariant = cheap_invariant(self.model.game(), budget);
        }
    }

    /// `bounds` about `position`, with the invariant's.
    pub(super) fn capped(&self, position: &Position, bounds: Bounds) -> Bounds {
        let claim = self.invariant.as_ref().and_then(Step::claim);
        (claim.filter(|_| *position == self.model.start()))
            .map_or(bounds, |claim| bounds.with(claim))
    }

    /// Adds the invariant to a proof about the start, if that lacks one of `bounds` that it gives.
    pub(super) fn claim_invariant(&self, bounds: Bounds, proof: &mut Proof) -> Result<()> {
        let is_needed = |step: &&Step| {
            bounds
                .beyond(proof.bounds())
                .any(|verdict| step.claim() == Some(verdict))
        };
        (self.invariant.as_ref().filter(is_needed))
            .map_or(Ok(()), |step| proof.for_every_n(step.clone()))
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
            let engine = self.engine();
            refuse!("the engine {engine} {lack}; use the default engine, which here is {usual}");
        }
        Ok(())
    }

    pub fn stats(&self) -> Vec<(&'static str, u64)> {
        self.decider.stats()
    }

    fn positions(&self) -> u64 {
        let mut stats = self.stats().into_iter();
        stats
            .find(|stat| stat.0 == "positions")
            .map_or(0, |stat| stat.1)
    }

    /// Works on a position. A halt is part of the solution, and no error.
    pub fn solve(&mut self, position: &Position, goal: Goal, budget: &Budget) -> Result<Solution> {
        let mut bounds = trivial_bounds(self.model.game());
        let evident = self
            .evident_bounds(position, budget)
            .map(|evident| bounds = evident);
        bounds = self.capped(position, bounds);
        let halt = match evident {
            Ok(()) => halt_of(self.narrow(position, &mut bounds, goal, budget))?,
            Err(halt) => Some(halt),
        };
        Ok(self.solution(bounds, halt, budget))
    }

    pub fn solution(&self, bounds: Bounds, halt: Option<Halt>, budget: &Budget) -> Solution {
        Solution {
            bounds,
            halt,
            engine: self.decider.engine().unwrap_or_else(|| self.engine()),
            stats: self.stats(),
            elapsed: budget.elapsed(),
        }
    }

    /// See [`Decider::prepare`]. A halt is left for the first question to meet.
    pub fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.is_prepared = halt_of(self.decider.prepare(budget))?.is_none();
        Ok(())
    }

    /// Adds to a checkpoint what has been learned, and claims `bounds` about `position`.
    pub(super) fn save(
        &mut self,
        position: &Position,
        bounds: Bounds,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<()> {
        let verdicts = bounds.beyond(proof.bounds()).collect_vec();
        // The engine has learned nothing, and would make its lists with no limit to stop it.
        if verdicts.is_empty() && !self.is_prepared {
            return Ok(());
        }
        let nodes = (self.decider).save(position, &verdicts, &mut proof.out, budget)?;
        (nodes.into_iter().zip(verdicts)).try_for_each(|(node, verdict)| proof.claim(node, verdict))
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

    /// Proves a true verdict about `position`, and claims it.
    pub(super) fn claim(
        &mut self,
        position: &Position,
        verdict: Verdict,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<()> {
        let (evident, out) = (self.evident_bounds(position, budget)?, &mut proof.out);
        let node = match evident.reaches(verdict.threshold()) {
            Some(_) => out.add(self.model.settled(position, verdict))?,
            None => self.decider.prove(position, verdict, out, budget)?,
        };
        proof.claim(node, verdict)
    }

    /// The same for a verdict that another engine has found.
    pub(super) fn solve_and_claim(
        &mut self,
        position: &Position,
        verdict: Verdict,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<()> {
        let k = verdict.threshold();
        if Verdict::plain(self.reaches(position, k, budget)?, k) != verdict {
            let clash = format!("a second search contradicts {verdict:?}");
            return Err(Error::failed(clash));
        }
        self.claim(position, verdict, proof, budget)
    }

    /// Claims those of `bounds` that `proof` lacks, and gives the halt that kept any out.
    ///
    /// Where the tables leave no room for a proof, most of them are from other questions. So they
    /// are dropped, and that bound alone is solved again. If a lower bound still does not fit, a
    /// smaller one may.
    pub(super) fn claim_all(
        &mut self,
        position: &Position,
        bounds: Bounds,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<Option<Halt>> {
        self.claim_invariant(bounds, proof)?;
        let mut shortfall = None;
        for verdict in bounds.beyond(proof.bounds()) {
            let mut halt = halt_of(self.claim(position, verdict, proof, budget))?;
            let known = proof.bounds().lower;
            let weaker = |verdict: &Verdict| match *verdict {
                Verdict::AtLeast(k) => Some(k - k.div_ceil(4))
                    .filter(|&k| k > known)
                    .map(Verdict::AtLeast),
                Verdict::Below(_) => None,
            };
            let mut attempts = successors(Some(verdict), weaker);
            while let (Some(Halt::Memory), Some(attempt)) = (halt, attempts.next()) {
                self.restart()?;
                halt = halt_of(self.solve_and_claim(position, attempt, proof, &budget.retry(100)))?;
            }
            if proof.bounds().reaches(verdict.threshold()).is_none() {
                shortfall = halt.or(Some(Halt::Memory));
            }
        }
        // It may be the best upper bound that is left.
        self.claim_invariant(self.capped(position, proof.bounds()), proof)?;
        Ok(shortfall)
    }

    /// The bounds that need no search.
    pub fn evident_bounds(&self, position: &Position, budget: &Budget) -> Result<Bounds, Halt> {
        if (self.copy_count.as_ref()).is_some_and(|count| count.denies(position)) {
            return Ok(Bounds::new(0, Some(0)));
        }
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
        let mut asked = Thresholds::new(self.model.board().len());
        while let Some(k) = goal.next_question(*bounds, &asked) {
            let before = self.positions();
            self.ask(position, bounds, k, budget)?;
            let work = self.positions().saturating_sub(before);
            asked.note(*bounds, bounds.lower >= k, work);
        }
        Ok(())
    }

    /// All ranks ask one question that their pooled bounds leave, until one of them has the answer.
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
        let mut asked = Thresholds::new(self.model.board().len());
        // The question that this rank has chosen, and its positions by then.
        let mut chosen: Option<(Score, u64)> = None;
        loop {
            let cutoff = transport.pool(bounds)?;
            if let Some((k, before)) = chosen.take_if(|(k, _)| bounds.reaches(*k).is_some()) {
                asked.note(
                    *bounds,
                    bounds.lower >= k,
                    self.positions().saturating_sub(before),
                );
            }
            let Some(next) = goal.next_question(*bounds, &asked) else {
                return Ok(());
            };
            let k = transport.agree_on(chosen.get_or_insert((next, self.positions())).0);
            transport.check()?;
            match self.ask(position, bounds, k, &budget.until(&cutoff)) {
                Err(error) if error.halt() == Some(Halt::Cutoff) => {}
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
                    self.engine()
                )));
            }
        }
        Ok(())
    }
}
