//! The least bias with which Blue holds Red below a score.

use super::scan::Scanner;
use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Bounds;
use crate::error::{Result, naming, refuse};
use crate::spec::{Bias, Game, GameBuilder, Player, Rules};

/// The outcome of [`Solver::least_bias`].
#[derive(Clone, Debug)]
pub struct BiasScan {
    bounds: Bounds,
    game: Game,
    last: Solution,
}

impl BiasScan {
    /// What is proved about the least bias. With no upper bound and no halt, no bias will do.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The game at the least bias that is known to do, or else the last that was worked on.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The last solution. Its halt, time and statistics are those of the whole scan.
    pub fn solution(&self) -> &Solution {
        &self.last
    }
}

/// Whether more claims never hurt Blue: see the Bias fact in `docs/certificates.md`.
fn is_monotone(rules: Rules) -> bool {
    use Rules::*;
    matches!(rules, ConstructorBlocker | MakerBreaker | MakerMaker)
}

impl Solver {
    /// Finds the least b at which Blue, at the bias 1:b, holds Red below `k`. In a win-or-lose
    /// game `k` is 1, and she keeps him from winning. `game` must have the bias 1:1.
    ///
    /// Where more claims never hurt Blue, it doubles b and then bisects. Elsewhere it tries
    /// b = 1, 2, 3, ... The limits hold for the scan as a whole, and the certificate covers each b
    /// that is decided. `report` is called for each of those.
    pub fn least_bias(
        &self,
        game: &Game,
        k: u64,
        mut report: impl FnMut(&Game, &Solution),
    ) -> Result<BiasScan> {
        if game.script().is_some() {
            refuse!("a .pg file lists its turns, so there is no bias to vary");
        } else if game.bias() != Bias::default() {
            return Err(
                naming!(BadInput, "the bias is what is sought; leave out {}",
                "the bias" => "--bias"),
            );
        }
        game.check_small()?;
        let held = game.start(Player::Red).len() + game.start(Player::Blue).len();
        // From here on no turn of Blue's can be played out, so all biases give one game.
        let endless = (game.cells().count() - held) as u64 + 1;
        let at = |b: u64| {
            GameBuilder::from(game)
                .bias(Bias::new(1, b as u32)?)
                .build()
        };
        let (mut scanner, mut bounds) = (Scanner::new(self, game, k)?, Bounds::new(1, None));
        loop {
            let b = match bounds.upper {
                _ if !is_monotone(game.rules()) => bounds.lower,
                Some(upper) => bounds.lower.midpoint(upper),
                None => (2 * (bounds.lower - 1)).clamp(1, endless),
            };
            let biased = at(b)?;
            let last = scanner.ask(&biased)?;
            if let Some(is_reached) = last.reaches(k) {
                match is_reached {
                    true => bounds.lower = b + 1,
                    false => bounds.upper = Some(b),
                }
                report(&biased, &last);
            }
            if last.halt.is_some() || bounds.value().is_some() || bounds.lower > endless {
                let game = bounds.upper.map_or(Ok(biased), at)?;
                let scan = BiasScan { bounds, game, last };
                return scanner.finish(scan, bounds.relate("least bias"));
            }
        }
    }
}
