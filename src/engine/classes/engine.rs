//! The engine of classes as a [`Decider`].

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::driver::{Driver, Meanwhile};
use super::lemma::Lemma;
use super::node::Question;
use super::prove::{Prover, contradiction};
use super::restore::Restorer;
use super::written::Written;
use crate::bounds::{Score, Verdict};
use crate::budget::{Budget, PollCounter};
use crate::certificate::{Id, Node, NodeReason, Step, Writer};
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::outcome::{claims_before_red, verdict_at_least};
use crate::engine::cegar::setting::Setting;

use crate::engine::decider::Decider;
use crate::engine::options::Options;
use crate::error::{Halt, Result};
use crate::game::{Model, Position};

/// Among ranks, a save spends on costly lemmas as long as was searched before it, within these limits.
const SHORTEST_SAVE: Duration = Duration::from_secs(1);
const LONGEST_SAVE: Duration = Duration::from_secs(60);
/// The most that wait for a later save. The latest are kept, since they tend to rest on the others.
const MOST_WAITING: usize = 1 << 16;

pub(crate) struct Classes<const W: usize> {
    model: Arc<Model>,
    options: Options,

    /// Made at the first question, since listing the targets needs a budget.
    driver: Option<Driver<W>>,
    checkpoint: Written<W>,
    last_saved: Instant,
    restorer: Option<Restorer<W>>,
}

impl<const W: usize> Classes<W> {
    pub(crate) fn new(model: &Arc<Model>, options: &Options) -> Self {
        Self {
            model: Arc::clone(model),
            options: options.clone(),
            driver: None,
            checkpoint: Written::default(),
            last_saved: Instant::now(),
            restorer: None,
        }
    }

    /// Forgets whenever classes and lemmas take `bytes`.
    #[cfg(test)]
    pub(crate) fn cramped(mut self, bytes: usize) -> Self {
        let allowance = crate::engine::cegar::memory::Allowance::fixed(bytes);
        self.driver(&Budget::default()).unwrap().allowance = allowance;
        self
    }

    fn driver(&mut self, budget: &Budget) -> Result<&mut Driver<W>> {
        let driver = match self.driver.take() {
            Some(driver) => driver,
            None => Driver::new(
                Setting::new(&self.model, self.options.tuning.cegar, budget)?,
                &self.options,
                budget,
            ),
        };
        Ok(self.driver.insert(driver))
    }

    /// The targets that Red holds, and the question whether he reaches `k`, unless he has.
    fn question(
        &self,
        position: &Position,
        k: Score,
        budget: &Budget,
    ) -> Result<(Score, Option<Question<W>>)> {
        let poll = &mut PollCounter::new(budget);
        let held = self.model.targets().try_count(&position.red, poll)?;
        let question = (k > held).then(|| Question {
            arena: Arena {
                red: position.red.resized(),
                live: (*self.model.board() - position.red).resized(),
                rounds: self.model.rounds_left(position),
            },
            blue: position.blue.resized(),
            claims: claims_before_red(position),
            // No list of targets is as long as the largest need.
            need: u32::try_from(k - held).unwrap_or(u32::MAX),
        });
        Ok((held, question))
    }

    fn node(
        &mut self,
        position: &Position,
        verdict: Verdict,
        written: &mut Written<W>,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        let k = verdict.threshold();
        let reason = match self.question(position, k, budget)?.1 {
            None => NodeReason::Settled,
            Some(question) => {
                let root = |prover: &mut Prover<W>| prover.root(&question);
                (self.driver(budget)?).prove(written, out, budget, Meanwhile::Rest, root)?
            }
        };
        if matches!(reason, NodeReason::Refutation { .. }) != matches!(verdict, Verdict::Below(_)) {
            return Err(contradiction());
        }
        out.add(self.model.node(position, verdict, reason))
    }

    /// Many ranks find costly lemmas faster than one thread can write them. So that saves stay
    /// frequent, those that do not fit in one wait for the next.
    fn save_milestones(
        &mut self,
        written: &mut Written<W>,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<()> {
        let slice = match self.options.peers {
            Some(_) => budget.slice(self.last_saved.elapsed().clamp(SHORTEST_SAVE, LONGEST_SAVE)),
            None => budget.clone(),
        };
        let driver = self.driver(budget)?;
        driver.classes.is_saved = true;
        let mut milestones: Vec<_> = (driver.thread_states.iter_mut())
            .flat_map(|thread| std::mem::take(&mut thread.milestones))
            .collect();
        let done = AtomicUsize::new(0);
        let outcome = driver.prove(written, out, &slice, Meanwhile::Search, |prover| {
            while let Some(&(arena, lemma)) = milestones.get(done.load(Relaxed)) {
                prover.milestone(arena, lemma)?;
                done.fetch_add(1, Relaxed);
            }
            Ok(())
        });
        let first_left = (milestones.len().saturating_sub(MOST_WAITING)).max(done.into_inner());
        let left = milestones.drain(first_left..);
        driver.thread_states[0].milestones.splice(..0, left);
        match outcome {
            Err(error) if error.halt() == Some(Halt::SliceEnd) => Ok(budget.check()?),
            outcome => outcome,
        }
    }
}

impl<const W: usize> Decider for Classes<W> {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        self.restorer = None;
        let (held, Some(question)) = self.question(position, k, budget)? else {
            return Ok(verdict_at_least(&self.model, k));
        };
        Ok(match self.driver(budget)?.decide(&question, budget)? {
            Lemma::Plan(plan) => verdict_at_least(&self.model, held + Score::from(plan.least)),
            Lemma::Refutation(refutation) => {
                Verdict::Below(held + Score::from(refutation.most) + 1)
            }
        })
    }

    fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.driver(budget).map(drop)
    }

    fn can_prove(&self) -> bool {
        true
    }

    fn prove(
        &mut self,
        position: &Position,
        verdict: Verdict,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        self.node(position, verdict, &mut Written::default(), out, budget)
    }

    fn save(
        &mut self,
        position: &Position,
        verdicts: &[Verdict],
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Vec<Id<Node>>> {
        let mut written = std::mem::take(&mut self.checkpoint);
        let nodes = (self.save_milestones(&mut written, out, budget)).and_then(|()| {
            let node = |&verdict| self.node(position, verdict, &mut written, out, budget);
            verdicts.iter().map(node).collect()
        });
        (self.checkpoint, self.last_saved) = (written, Instant::now());
        nodes
    }

    fn restore(&mut self, number: u32, step: &Step, budget: &Budget) -> Result<()> {
        self.driver(budget)?;
        let classes = &self.driver.as_ref().expect("it has just been made").classes;
        let restorer = (self.restorer).get_or_insert_with(|| Restorer::new(&self.options, budget));
        restorer.restore(number, step, classes, &mut self.checkpoint)
    }

    fn can_share(&self) -> bool {
        true
    }

    fn listen(&mut self, budget: &Budget) -> Result<()> {
        self.driver(budget)?.listen(budget)
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let Some(driver) = &self.driver else {
            return Vec::new();
        };
        vec![
            ("positions", driver.total(|thread| thread.positions)),
            ("classes", driver.classes.class_count() as u64),
            ("tablebases", driver.classes.room.built.load(Relaxed)),
            ("sat_calls", driver.total(|thread| thread.sat_calls)),
            ("forgettings", driver.classes.forgettings),
        ]
    }
}
