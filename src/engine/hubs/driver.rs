//! Narrows the value of play around hubs by yes-or-no searches.

use std::num::NonZeroUsize;

use super::bucket::Cone;
use super::copies::{Edges, Placements};
use super::position::HubPosition;
use super::remainders::Restarts;
use super::scope::Patterns;
use super::table::{FigureTable, Turn};
use super::worker::{Break, Searcher, Threshold};
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter};
use crate::engine::parallel::team::{Searched, Stop, race};
use crate::engine::tuning::HubTuning;
use crate::error::{Error, Result};
use crate::spec::{MAX_ORDER, Player};

/// Asks for stacks of 96 MiB. A search recurses once for each of at most 5,000 claims.
pub(super) const STACK: usize = 3;
/// Scores are counted exactly up to here.
const MAX_SCORE: Score = 1 << 62;

/// A game around hubs, on boards of every size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HubRules {
    pub hubs: usize,
    pub counted: Vec<Edges>,
    pub forbidden: Vec<Edges>,
    /// Blue's claims in a turn. Red has one.
    pub bias: u32,
    /// Whether Red may start again. That is sound only if every forbidden graph is connected.
    pub restarts: bool,
}

/// An empty board with no fewer vertices than hubs, and what Red is known to force on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub n: usize,
    pub first: Player,
    pub lower: Score,
}

/// The search, with all that it has learned on any board.
pub(crate) struct HubEngine {
    pub(super) figures: FigureTable,
    pub(super) remainders: Restarts,
    pub(super) bias: u32,
    restarts: bool,
    threads: NonZeroUsize,
    /// The positions that one search may take.
    position_limit: u64,
    positions: u64,
    searches: u64,
}

impl HubEngine {
    pub fn new(
        rules: &HubRules,
        tuning: HubTuning,
        threads: NonZeroUsize,
        budget: &Budget,
    ) -> Result<Self> {
        let poll = &mut PollCounter::new(budget);
        let patterns = Patterns {
            hubs: rules.hubs,
            counted: Placements::new(&rules.counted, rules.hubs, poll)?,
            forbidden: Placements::new(&rules.forbidden, rules.hubs, poll)?,
        };
        Ok(Self {
            figures: FigureTable::new(patterns, tuning),
            remainders: Restarts::new(rules.hubs),
            bias: rules.bias,
            restarts: rules.restarts,
            threads,
            position_limit: u64::MAX,
            positions: 0,
            searches: 0,
        })
    }

    pub fn stats(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("positions", self.positions),
            ("searches", self.searches),
            ("figures", self.figures.figures()),
            ("cones", self.figures.cones()),
        ]
    }

    /// Takes on trust that Red, moving first, forces `k` on an empty K_n.
    pub fn raise_floor(&mut self, n: usize, k: Score) {
        self.remainders.raise_floor(n, k, self.figures.hubs);
        self.figures.forget_blue();
    }

    pub fn has_searched(&self) -> bool {
        self.searches > 0
    }

    /// Raises the bound as far as short searches can.
    pub fn estimate(&mut self, task: &mut Task, budget: &Budget) -> Result<()> {
        self.position_limit = self.figures.tuning.estimate_positions;
        let outcome = self.climb_under(0, task, budget);
        self.position_limit = u64::MAX;
        outcome
    }

    /// Raises the bound to the value of play around the hubs. It stays valid when this fails.
    pub fn settle(&mut self, task: &mut Task, budget: &Budget) -> Result<()> {
        // To rule out a restart on nearly the whole board takes many searches, and such a restart
        // is seldom good. So the best bound is first sought without it.
        if self.restarts && self.remainders.around_hubs(task.n / 2).1 == Score::MAX {
            self.climb_under(task.n / 4, task, budget)?;
        }
        self.climb(task, budget)
    }

    /// Climbs with no search for a restart on more than `largest` vertices.
    fn climb_under(&mut self, largest: usize, task: &mut Task, budget: &Budget) -> Result<()> {
        self.remainders.largest_restart = largest;
        let outcome = self.climb(task, budget);
        self.remainders.largest_restart = MAX_ORDER;
        if self.restarts {
            self.figures.forget_blue();
        }
        outcome
    }

    /// Takes over the bound of a smaller board, and gives what is known not to be passed.
    pub fn recall(&self, task: &mut Task) -> Score {
        if task.first == Player::Blue {
            return Score::MAX;
        }
        let (lower, upper) = self.remainders.around_hubs(task.n);
        task.lower = task.lower.max(lower);
        upper
    }

    /// Frees what only further searches would need.
    pub fn make_room(&self) {
        self.figures.forget_blue();
    }

    /// Lengthens its stride until Red fails, and then halves the gap.
    fn climb(&mut self, task: &mut Task, budget: &Budget) -> Result<()> {
        let (mut upper, mut stride) = (self.recall(task), 1);
        while task.lower < upper {
            budget.show_bounds(Bounds::new(task.lower, None));
            let k = task.lower + stride.min((upper - task.lower).div_ceil(2));
            match self.answer(task.first, Threshold { n: task.n, k }, budget)? {
                Some(cone) if cone.winner == Player::Red => task.lower = cone.score,
                Some(cone) => upper = cone.score,
                None => upper = k - 1,
            }
            stride = (4 * stride).min(task.lower / 2 + 1);
        }
        Ok(())
    }

    /// Decides a question, and first the smaller boards on which it depends. There is no answer
    /// if a search passes its limit on positions.
    fn answer(&mut self, first: Player, top: Threshold, budget: &Budget) -> Result<Option<Cone>> {
        let mut asked: Vec<Threshold> = Vec::new();
        loop {
            let (question, first) = match asked.last() {
                None => (top, first),
                Some(&Threshold { n, k }) => {
                    let (lower, upper) = self.remainders.around_hubs(n);
                    if lower >= k || upper < k {
                        asked.pop();
                        continue;
                    }
                    // A board is asked about again and again, each time for a little less. One
                    // refutation well below answers most of that. Scores tend to grow at least in
                    // proportion to n, so the asker's share is likely to be refuted.
                    let asker = asked.len().checked_sub(2).map_or(top, |i| asked[i]);
                    let share = (u128::from(asker.k) * n as u128 / asker.n as u128) as Score;
                    let k = if share > lower { k.min(share) } else { k };
                    (Threshold { n, k }, Player::Red)
                }
            };
            match self.search(first, question, budget)? {
                Ok(Ok(cone)) => {
                    self.record(first, question.n, &cone)?;
                    if asked.is_empty() {
                        return Ok(Some(cone));
                    }
                }
                Ok(Err(smaller)) => asked.push(smaller),
                Err(Stop::Outgrown) => return Ok(None),
                Err(stop) => return Err(stop.into()),
            }
        }
    }

    fn record(&mut self, first: Player, n: usize, cone: &Cone) -> Result<()> {
        match (first, cone.winner) {
            (_, Player::Red) if cone.score > MAX_SCORE => {
                let message = "the score is too large: the limit is 2^62";
                return Err(Error::too_large(message));
            }
            (Player::Red, Player::Red) => self.remainders.raise_lower(n, cone.score),
            (Player::Red, Player::Blue) if n <= self.remainders.largest_restart => {
                self.remainders.cut_upper(n, cone.score)
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn start(&self, n: usize, first: Player) -> HubPosition<'_> {
        let (entry, counts) = self.figures.start(n, self.restarts);
        let turn = match first {
            Player::Red => Turn::Red,
            Player::Blue => Turn::Blue(0),
        };
        HubPosition::new(entry, turn, counts)
    }

    /// Decides an empty board, or names a smaller one that must be decided first.
    fn search(
        &mut self,
        first: Player,
        Threshold { n, k }: Threshold,
        budget: &Budget,
    ) -> Result<Searched<Result<Cone, Threshold>>> {
        budget.check()?;
        self.searches += 1;
        let may_spread = self.threads.get() > 1 && self.position_limit == u64::MAX;
        let mut threads = 1;
        loop {
            let (start, mut positions) = (self.start(n, first), vec![0; threads]);
            let outcome = race(STACK, &mut positions, |team, positions| {
                let mut searcher = Searcher {
                    figures: &self.figures,
                    remainders: &self.remainders,
                    budget,
                    team,
                    is_alone: threads == 1,
                    bias: self.bias,
                    k,
                    positions: 0,
                    position_limit: match may_spread && threads == 1 {
                        true => self.figures.tuning.solo_positions,
                        false => self.position_limit,
                    },
                };
                let outcome = searcher.decide(&start);
                *positions = searcher.positions;
                match outcome {
                    Ok(cone) => Ok(Ok(cone)),
                    Err(Break::Asks(question)) => Ok(Err(question)),
                    Err(Break::Stopped(stop)) => Err(stop),
                }
            })?;
            drop(start);
            self.positions += positions.iter().sum::<u64>();
            match outcome {
                Err(Stop::Outgrown) if may_spread => threads = self.threads.get(),
                outcome => return Ok(outcome),
            }
        }
    }
}
