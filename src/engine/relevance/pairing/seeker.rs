//! Decides how much work a pairing is worth.

use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::problem::{Pair, Problem};
use super::sat;
use super::walk::Walk;
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::tuning::CegarTuning;
use crate::engine::weights::ONE;
use crate::error::Halt;

/// A SAT call costs as much as hundreds of walks. So it backs up the first walk that fails, and one more
/// each time that the searches grow by this factor.
const SAT_SPACING: u64 = 16;
/// A search costs about as much as this many positions for each 64 targets. Those with more than
/// 128 targets may cost no more together than all the positions.
const POSITIONS_PER_WORD: usize = 32;

/// Blue makes these claims, and then answers a cell with its partners.
pub(crate) struct Defence<const W: usize> {
    pub claims: Mask<W>,
    pub pairs: Vec<Pair>,
}

pub(crate) struct Seeker {
    tuning: CegarTuning,
    bias: usize,
    joker: usize,
    /// Seeded, so that every run is the same.
    rng: SmallRng,
    /// The last pairing. Neighbouring positions have much the same.
    latest: Vec<Pair>,
    requests: u64,
    searches: u64,
    /// What the large searches have cost, in positions.
    cost: u64,
    pub pairings: u64,
    pub sat_calls: u64,
}

impl Seeker {
    /// The cells are below `cells`.
    pub fn new(cells: usize, bias: usize, tuning: CegarTuning) -> Self {
        Self {
            tuning,
            bias,
            joker: cells,
            rng: SmallRng::seed_from_u64(0),
            latest: Vec::new(),
            requests: 0,
            searches: 0,
            cost: 0,
            pairings: 0,
            sat_calls: 0,
        }
    }

    /// A defence that stops all the targets, which are given by the cells that they miss, if one is
    /// found quickly. The engine has searched so many `positions`.
    pub fn find<const W: usize>(
        &mut self,
        missing: impl FnOnce() -> Vec<Mask<W>>,
        (claims, potential): (usize, u64),
        positions: u64,
        budget: &Budget,
    ) -> Result<Option<Defence<W>>, Halt> {
        self.requests += 1;
        let least = self.tuning.pairing_potential * (self.bias as f32 - 1.0).powi(2);
        let is_needed = potential as f32 >= least * ONE as f32;
        let earned =
            u64::from(self.tuning.pairing_odds) * (self.pairings + 1) * u64::from(is_needed);
        if self.searches >= earned + self.requests.isqrt() || self.cost > positions {
            return Ok(None);
        }
        self.searches += 1;
        budget.check()?;
        let Some(problem) = Problem::new(&missing(), self.joker, (claims, self.bias)) else {
            return Ok(None);
        };
        self.cost += (POSITIONS_PER_WORD * problem.words.saturating_sub(2)) as u64;
        Ok(self.solve(&problem, is_needed, budget)?.then(|| {
            let (claims, pairs): (Vec<Pair>, _) =
                self.latest.iter().partition(|pair| pair.1 == self.joker);
            let claims = claims.iter().map(|pair| pair.0).collect();
            Defence { claims, pairs }
        }))
    }

    /// Whether a pairing is found. It is then the latest. Only one that `is_needed` is worth a SAT call.
    fn solve(&mut self, problem: &Problem, is_needed: bool, budget: &Budget) -> Result<bool, Halt> {
        accelerated!({
            if problem.is_hopeless() {
                return Ok(false);
            }
            let mut walk = Walk::new(problem, &self.latest);
            let steps = usize::from(self.tuning.pairing_steps) * problem.targets().len();
            if !walk.run(steps, &mut self.rng) {
                if !is_needed || self.sat_calls > self.searches.ilog(SAT_SPACING).into() {
                    return Ok(false);
                }
                self.sat_calls += 1;
                let Some(pairs) = sat::solve(problem, budget)? else {
                    return Ok(false);
                };
                walk = Walk::new(problem, &pairs);
            }
            self.pairings += 1;
            self.latest = walk.needed();
            Ok(true)
        })
    }
}
