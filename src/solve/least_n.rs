//! The least board on which Red wins.

use std::collections::BTreeMap;

use super::session::Goal;
use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::spec::{Game, GameBuilder};

/// The outcome of [`Solver::least_n`].
#[derive(Clone, Debug)]
pub struct Scan {
    least_n: Option<usize>,
    searched_to: Option<usize>,
    game: Game,
    /// The solution of `game`, with the statistics of the whole scan.
    last: Solution,
}

impl Scan {
    /// The least n that Red wins, or as Avoider loses, if the scan found it.
    pub fn least_n(&self) -> Option<usize> {
        self.least_n
    }

    /// The largest n that was decided. So was every smaller one.
    pub fn searched_to(&self) -> Option<usize> {
        self.searched_to
    }

    /// What the scan shows about the least n.
    pub fn bounds(&self) -> Bounds {
        let lower = self.least_n.unwrap_or(self.searched_to.unwrap_or(0) + 1);
        Bounds::new(lower as u64, self.least_n.map(|n| n as u64))
    }

    /// The last game that was worked on.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What is known of that game. Its halt, time and statistics are those of the whole scan.
    pub fn solution(&self) -> &Solution {
        &self.last
    }
}

impl Solver {
    /// Solves `game` for n = 1, 2, 3, ... until Red wins or, under the avoider-enforcer rules,
    /// loses. In a game with a score, winning means scoring at least 1.
    ///
    /// Winning is not monotone in n, so no n is skipped, except those too small for the start
    /// position. The scan ends at `max_n` or at the largest board, whichever is smaller, and the
    /// limits hold for it as a whole. `report` is called for each n that is decided.
    pub fn least_n(
        &self,
        game: &GameBuilder,
        max_n: usize,
        mut report: impl FnMut(&Game, &Solution),
    ) -> Result<Scan> {
        let sizes = game.sizes(max_n)?;
        let (budget, mut totals) = (self.budget(), BTreeMap::new());
        let (mut n, mut searched_to) = (*sizes.start(), None);
        let mut certificate = self.open_certificate()?;
        loop {
            let game = game.clone().n(n).build()?;
            let mut last = self.run(
                &game,
                (Goal::Threshold(1), false),
                &budget,
                certificate.as_mut(),
                None,
            )?;
            for &(name, count) in &last.stats {
                *totals.entry(name).or_default() += count;
            }
            if last.halt.is_none() {
                searched_to = Some(n);
                report(&game, &last);
            }
            let is_found = last.reaches(1) == Some(!game.rules().is_avoider_enforcer());
            if is_found || last.halt.is_some() || n == *sizes.end() {
                last.stats = totals.into_iter().collect();
                let scan = Scan {
                    least_n: is_found.then_some(n),
                    searched_to,
                    game,
                    last,
                };
                let found = scan.bounds().relate("least n");
                let saved = certificate.map_or(Ok(()), |mut file| file.save(self, &budget));
                saved.map_err(|error| error.with_unsaved(scan.clone(), found))?;
                return Ok(scan);
            }
            n += 1;
        }
    }
}
