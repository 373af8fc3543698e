//! What a solver found.

use std::time::Duration;

use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::engine::{Engine, Options};
use crate::error::{Error, Halt, Result};
use crate::game::trivial_bounds;
use crate::spec::Game;

/// Proved bounds on the value of a game. A win-or-lose game has value 1 when Red wins, else 0.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) bounds: Bounds,
    pub(crate) halt: Option<Halt>,
    pub(crate) engine: Engine,
    pub(crate) stats: Vec<(&'static str, u64)>,
    pub(crate) elapsed: Duration,
}

impl Solution {
    /// What is known if a halt came while the game was being set up. Other errors stay errors.
    pub(crate) fn unstarted(
        error: Error,
        game: &Game,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self {
            bounds: trivial_bounds(game),
            halt: Some(error.halt().ok_or(error)?),
            engine: match options.engine {
                Engine::Auto if options.external.is_some() => Engine::External,
                Engine::Auto => Engine::Search,
                engine => engine,
            },
            stats: Vec::new(),
            elapsed: budget.elapsed(),
        })
    }

    /// Gives up the bounds that `halt` has kept from being proved.
    pub(super) fn shrink_to(&mut self, proved: Bounds, halt: Option<Halt>) {
        (self.bounds, self.halt) = (proved, halt.or(self.halt));
    }

    /// The solution, or the failure to save its proof with the solution inside.
    pub(super) fn unless_unsaved(self, saved: Result<()>) -> Result<Self> {
        let found = self.bounds.relate("value");
        saved.map_err(|error| error.with_unsaved(self.clone(), found))?;
        Ok(self)
    }

    /// The proved bounds.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The value, if the bounds meet.
    pub fn value(&self) -> Option<u64> {
        self.bounds.value()
    }

    /// Red can force this much.
    pub fn lower(&self) -> u64 {
        self.bounds.lower
    }

    /// Blue can hold Red to this much, if any such bound was proved.
    pub fn upper(&self) -> Option<u64> {
        self.bounds.upper
    }

    /// Whether the value is at least `k`, if the bounds tell.
    pub fn reaches(&self, k: u64) -> Option<bool> {
        self.bounds.reaches(k)
    }

    /// What stopped the work before the question was answered.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The engine that did the work, never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The wall-clock time taken.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Named counts of the engine's work. They may change between releases.
    pub fn stats(&self) -> impl Iterator<Item = (&str, u64)> {
        self.stats.iter().copied()
    }
}
