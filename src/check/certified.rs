//! What an accepted certificate proves.

use super::rates::Rate;
use crate::bounds::{Bounds, Verdict};
use crate::spec::Game;

/// What an accepted certificate proves about its game or, if it has several, about the last.
#[derive(Clone, Debug)]
pub struct Certified {
    game: Game,
    bounds: Bounds,
    pub(super) rate: Option<Rate>,
    pub(super) steps: u64,
    pub(super) openings: u64,
    /// The games before it, which in turn have none.
    pub(super) earlier: Vec<Self>,
}

impl Certified {
    /// The bounds that need no proof.
    pub(super) fn nothing(game: &Game) -> Self {
        Self {
            game: game.clone(),
            bounds: Bounds::new(0, game.rules().is_win_or_lose().then_some(1)),
            rate: None,
            steps: 0,
            openings: 0,
            earlier: Vec::new(),
        }
    }

    pub(super) fn tighten(&mut self, bound: Verdict) {
        self.bounds = self.bounds.with(bound);
    }

    /// The game, as the certificate states it. Compare it with the one that you meant.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The checked bounds on its value.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What a certificate of [`rate`](crate::Solver::rate) proves for every n.
    pub fn rate(&self) -> Option<&Rate> {
        self.rate.as_ref()
    }

    /// The number of its steps.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The number of bounds that are proved about later positions, as in the result of a job.
    pub fn openings(&self) -> u64 {
        self.openings
    }

    /// The same for every game of the file, in order. A certificate of `least-n` has one for each n.
    pub fn games(&self) -> impl Iterator<Item = &Self> {
        self.earlier.iter().chain([self])
    }
}
