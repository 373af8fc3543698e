//! The relevance-zone engine as a [`Decider`].

use std::sync::Arc;

use super::proof::{Loaded, Written};
use super::search::{Answer, Refiner};
use crate::bounds::{Score, Verdict};
use crate::budget::{Budget, PollCounter};
use crate::certificate::{Id, Node, NodeReason, Step, Writer};
use crate::engine::cegar::outcome::{Outcome, claims_before_red, verdict_at_least};
use crate::engine::decider::Decider;
use crate::engine::tuning::CegarTuning;

use crate::engine::parallel::team::with_stack;
use crate::error::Result;
use crate::game::{Model, Position};

/// Whether relevance-zone lemmas are sound for the game, and no symmetry is lost by using them.
pub(crate) fn suits(model: &Model, tuning: CegarTuning) -> bool {
    let has_symmetry = model.vertices().is_some() && tuning.symmetry;
    tuning.relevance_lemmas
        && !has_symmetry
        && model.forbidden().is_empty()
        && model.turn_limit().is_none()
}

pub(crate) struct Relevance<const W: usize> {
    model: Arc<Model>,

    tuning: CegarTuning,
    /// Made at the first question, since listing the targets needs a budget.
    search: Option<Refiner<W>>,
    checkpoint: Written<W>,
    loaded: Loaded<W>,
}

impl<const W: usize> Relevance<W> {
    pub(crate) fn new(model: &Arc<Model>, tuning: CegarTuning) -> Self {
        Self {
            model: Arc::clone(model),
            tuning,
            search: None,
            checkpoint: Written::default(),
            loaded: Loaded::default(),
        }
    }

    fn search(&mut self, budget: &Budget) -> Result<&mut Refiner<W>> {
        let search = match self.search.take() {
            Some(search) => search,
            None => Refiner::new(&self.model, self.tuning, budget)?,
        };
        Ok(self.search.insert(search))
    }

    /// The plans that win together or the refutation that Blue completes, unless Red holds `k` targets.
    fn answer(
        &mut self,
        position: &Position,
        k: Score,
        budget: &Budget,
    ) -> Result<Option<Answer<W>>> {
        let poll = &mut PollCounter::new(budget);
        if self.model.targets().try_count(&position.red, poll)? >= k {
            return Ok(None);
        }
        // In a relaxed game Blue may be to move after Red's last turn. Her claims then count for nothing.
        let claims = match self.model.rounds_left(position) {
            Some(0) => 0,
            _ => claims_before_red(position),
        };
        let search = self.search(budget)?;
        let (red, blue) = (position.red.resized(), position.blue.resized());
        Ok(Some(with_stack(W, || {
            search.root(red, blue, claims, k, budget)
        })??))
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
        let reason = match self.answer(position, k, budget)? {
            None => NodeReason::Settled,
            Some(Outcome::RedWins(plans)) => NodeReason::RelevancePlans(written.all(&plans, out)?),
            Some(Outcome::BlueWins(refutation)) => {
                NodeReason::RelevanceRefutation(written.one(&refutation, out)?)
            }
        };
        out.add(self.model.node(position, verdict, reason))
    }
}

impl<const W: usize> Decider for Relevance<W> {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        Ok(match self.answer(position, k, budget)? {
            Some(Outcome::BlueWins(refutation)) => Verdict::Below(refutation.value + 1),
            _ => verdict_at_least(&self.model, k),
        })
    }

    fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.search(budget).map(drop)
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
        self.loaded = Loaded::default();
        let mut written = std::mem::take(&mut self.checkpoint);
        written.all::<()>(&std::mem::take(&mut self.search(budget)?.milestones), out)?;
        let nodes = verdicts
            .iter()
            .map(|&verdict| self.node(position, verdict, &mut written, out, budget))
            .collect();
        self.checkpoint = written;
        nodes
    }

    fn restore(&mut self, number: u32, step: &Step, budget: &Budget) -> Result<()> {
        if let Some(lemma) = self.loaded.read(number, step) {
            self.checkpoint.adopt(&lemma, number);
            self.search(budget)?.restore(&lemma);
        }
        Ok(())
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        self.search.as_ref().map_or_else(Vec::new, Refiner::stats)
    }
}
