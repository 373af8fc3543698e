//! The least board on which Red wins.

use super::scan::Scanner;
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
    /// The least n that was asked for, if the scan found it.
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
        report: impl FnMut(&Game, &Solution),
    ) -> Result<Scan> {
        self.least_n_reaching(game, 1, max_n, report)
    }

    /// The same until the score is `k` or more. The certificate covers every smaller n.
    pub fn least_n_reaching(
        &self,
        game: &GameBuilder,
        k: u64,
        max_n: usize,
        mut report: impl FnMut(&Game, &Solution),
    ) -> Result<Scan> {
        let (sizes, sized) = (game.sizes(max_n)?, |n| game.clone().n(n).build());
        let (mut n, mut searched_to) = (*sizes.start(), None);
        let mut scanner = Scanner::new(self, &sized(n)?, k)?;
        loop {
            let game = sized(n)?;
            let last = scanner.ask(&game)?;
            if last.halt.is_none() {
                searched_to = Some(n);
                report(&game, &last);
            }
            let is_found = last.reaches(k) == Some(!game.rules().is_avoider_enforcer());
            if is_found || last.halt.is_some() || n == *sizes.end() {
                let scan = Scan {
                    least_n: is_found.then_some(n),
                    searched_to,
                    game,
                    last,
                };
                let found = scan.bounds().relate("least n");
                return scanner.finish(scan, found);
            }
            n += 1;
        }
    }
}
