//! Two of the checker's judgements, for code that explains its steps. No check rests on this file.

use super::census::PatternCensus;
use super::plans::RedGraph;
use crate::budget::Budget;
use crate::certificate::HubGraph;
use crate::check::effort::Effort;
use crate::check::flaw::Flaw;
use crate::error::{Error, Result};
use crate::spec::Game;

pub(crate) struct HubTerms {
    census: PatternCensus,
    effort: Effort,
}

fn failure(flaw: Flaw) -> Error {
    match flaw {
        Flaw::Halted(halt) => halt.into(),
        flaw => Error::failed(flaw),
    }
}

impl HubTerms {
    pub(crate) fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let census = PatternCensus::new(game).map_err(failure)?;
        let effort = Effort::new(budget.clone());
        Ok(Self { census, effort })
    }

    /// Whether a vertex of the group `joined`, in an accepted graph, is barred from joining `both`.
    pub(crate) fn excludes(&self, step: &HubGraph, joined: u32, both: u32) -> Result<bool> {
        let grown = RedGraph::of(step).with_spokes(joined, both).blow_up();
        (self.effort.start_record())
            .and_then(|()| self.census.is_forbidden(&grown, &self.effort))
            .map_err(failure)
    }

    /// Whether a remainder on `n` vertices may rest on the game `other`.
    pub(crate) fn is_remainder(&self, other: &Game, n: usize) -> bool {
        self.census.is_remainder(other, n)
    }
}
