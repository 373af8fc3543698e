//! The search as a [`Decider`].

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::proof;

use super::worker::{Shared, Worker};
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Id, Node, Writer};
use crate::engine::decider::Decider;
use crate::engine::options::Options;
use crate::engine::parallel::team::{Stop, race, with_stack};
use crate::error::Result;
use crate::game::{Model, Position};

/// It accepts every game.
pub(crate) fn start(model: &Arc<Model>, options: &Options) -> Box<dyn Decider> {
    match model.game().board().numbered_cells().div_ceil(64) {
        0..=1 => AlphaBeta::<1>::boxed(model, options),
        2 => AlphaBeta::<2>::boxed(model, options),
        3..=4 => AlphaBeta::<4>::boxed(model, options),
        _ => AlphaBeta::<32>::boxed(model, options),
    }
}

struct AlphaBeta<const W: usize> {
    model: Arc<Model>,
    options: Options,

    /// Built by the first call, which has a budget for listing the copies.
    shared: Option<Shared<W>>,
}

impl<const W: usize> AlphaBeta<W> {
    fn boxed(model: &Arc<Model>, options: &Options) -> Box<dyn Decider> {
        Box::new(Self {
            model: model.clone(),
            options: options.clone(),
            shared: None,
        })
    }

    fn shared(&mut self, budget: &Budget) -> Result<&Shared<W>> {
        Ok(match &mut self.shared {
            Some(shared) => shared,
            none => none.insert(Shared::new(&self.model, &self.options, budget)?),
        })
    }
}

impl<const W: usize> Decider for AlphaBeta<W> {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let (threads, solo) = (
            self.options.threads.get(),
            self.options.tuning.search.solo_positions,
        );
        let has_peers = self.options.peers.is_some();
        let shared = self.shared(budget)?;
        let quota = if threads > 1 { solo } else { u64::MAX };
        let alone = || Worker::new(shared, budget, None, quota).decide(position, k);
        let outcome = match has_peers {
            true => Err(Stop::Outgrown),
            false => with_stack(W, alone)?,
        };
        Ok(match outcome {
            Err(Stop::Outgrown) => race(W, &mut vec![(); threads], |team, ()| {
                Worker::new(shared, budget, Some(team), u64::MAX).decide(position, k)
            })??,
            outcome => outcome?,
        })
    }

    fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.shared(budget).map(drop)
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
        let shared = self.shared(budget)?;
        with_stack(W, || proof::write(shared, position, verdict, out, budget))?
    }

    fn can_share(&self) -> bool {
        true
    }

    fn listen(&mut self, budget: &Budget) -> Result<()> {
        Ok(Worker::new(self.shared(budget)?, budget, None, u64::MAX).poll()?)
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let count = |count: fn(&Shared<W>) -> u64| self.shared.as_ref().map_or(0, count);
        vec![
            ("positions", count(|shared| shared.positions.load(Relaxed))),
            ("forgotten", count(|shared| shared.table.forgotten())),
        ]
    }
}
