//! One thread's search for whether Red reaches a score.

use smallvec::SmallVec;

use super::bucket::Cone;
use super::layout::{EdgeClaim, TypeLayout};
use super::position::HubPosition;
use super::remainders::Restarts;
use super::scope::Pool;
use super::table::{FigureId, FigureTable, Turn};
use super::widen::Reasons;
use crate::bounds::Score;
use crate::budget::Budget;
use crate::engine::parallel::marks::Mark;
use crate::engine::parallel::team::{Stop, Team};
use crate::spec::Player;

/// The positions between two looks at the budget.
const POLL: u64 = 256;

/// Whether Red, moving first on an empty K_n, reaches `k`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold {
    pub n: usize,
    pub k: Score,
}

/// Why a search ended without a result.
pub(super) enum Break {
    Stopped(Stop),
    /// It depends on a restart that is not yet decided.
    Asks(Threshold),
}

pub(super) struct Searcher<'a> {
    pub figures: &'a FigureTable,
    pub remainders: &'a Restarts,
    pub budget: &'a Budget,
    pub team: &'a Team,
    pub is_alone: bool,
    pub bias: u32,
    pub k: Score,
    /// The positions searched, and how many it may.
    pub positions: u64,
    pub position_limit: u64,
}

impl<'a> Searcher<'a> {
    /// A cone that holds the position and tells whether Red reaches the score.
    pub fn decide(&mut self, position: &HubPosition<'a>) -> Result<Cone, Break> {
        let known = |winner| position.find(winner, self.k);
        let mover = position.turn.mover();
        if let Some(cone) = known(mover).or_else(|| known(mover.opponent())) {
            return Ok(cone);
        }
        self.count().map_err(Break::Stopped)?;
        let cone = self.search(position)?;
        position.entry.learn(position.turn, &cone);
        Ok(cone)
    }

    fn count(&mut self) -> Result<(), Stop> {
        self.positions += 1;
        if self.positions.is_multiple_of(POLL) {
            self.budget.add_work(POLL, 0);
            self.budget.check()?;
            if self.team.is_dismissed() {
                return Err(Stop::Overtaken);
            } else if self.positions > self.position_limit {
                return Err(Stop::Outgrown);
            }
        }
        Ok(())
    }

    fn search(&mut self, position: &HubPosition<'a>) -> Result<Cone, Break> {
        let (mover, lack) = (position.turn.mover(), self.k - position.entry.score);
        let clean = position.counts[TypeLayout::CLEAN] as usize;
        // 1. Red may stop and take what the clean vertices are known to give.
        if mover == Player::Red && self.remainders.at_least(clean) >= lack {
            return Ok(self.restart(position, lack));
        }
        let mut successors = self.successors(position);
        if mover == Player::Blue && successors.is_empty() {
            // Nothing is left, and a cone of hers with Red to move holds all the more now.
            let mut passed = position.clone();
            passed.turn = Turn::Red;
            return self.decide(&passed);
        }
        // 2. A move into a known cone of the mover's needs no search.
        for (_, next) in successors.iter().rev() {
            if let Some(cone) = next.find(mover, self.k) {
                return Ok(self.conclude(position, mover, &[(next.entry.id, cone)]));
            }
        }
        // 3. Search the moves, and put off once those that another thread is busy with.
        let mut cones = SmallVec::<[(FigureId, Cone); 3]>::new();
        let mut undelayed = successors.len();
        while let Some((claim, next)) = successors.pop() {
            undelayed = undelayed.saturating_sub(1);
            let holds =
                |(id, cone): &(FigureId, Cone)| *id == next.entry.id && cone.holds(&next.measures);
            if cones.iter().any(holds) {
                continue;
            }
            let mark = (!self.is_alone).then(|| Mark::of((next.entry.id, next.turn, &next.counts)));
            if undelayed > 0 && !cones.is_empty() && mark.is_some_and(|m| self.team.is_busy(m)) {
                successors.insert(0, (claim, next));
                continue;
            }
            mark.inspect(|&mark| self.team.start(mark));
            let cone = self.decide(&next)?;
            mark.inspect(|&mark| self.team.finish(mark));
            if cone.winner == mover {
                return Ok(self.conclude(position, mover, &[(next.entry.id, cone)]));
            }
            cones.push((next.entry.id, cone));
        }
        // 4. Only now is an undecided restart worth a search of its own.
        if mover == Player::Red && self.remainders.at_most(clean) >= lack {
            let n = clean.min(self.remainders.largest_restart);
            return Err(Break::Asks(Threshold { n, k: lack }));
        }
        Ok(self.conclude(position, mover.opponent(), &cones))
    }

    /// The positions after the mover's claims, the most promising last.
    ///
    /// Both players go first for the edges between hubs. Red then prefers a claim that scores,
    /// and Blue one that spoils a clean vertex. After that both take a vertex with few free edges,
    /// which answers the other's last claim.
    fn successors(&self, position: &HubPosition<'a>) -> Vec<(&'a EdgeClaim, HubPosition<'a>)> {
        let mut successors: Vec<_> = position.successors(self.figures, self.bias).collect();
        let entry = position.entry;
        successors.sort_by_key(|(claim, next)| {
            let (pool, free) = entry.layout.types[claim.from];
            let is_urgent = pool == Pool::Clean || next.entry.score > entry.score;
            let weight = match position.turn {
                Turn::Red => next.entry.score,
                Turn::Blue(_) => entry.degrees[claim.hub].into(),
            };
            let is_pair = matches!(pool, Pool::Pair(_));
            (is_pair, is_urgent, free.count_zeros(), weight)
        });
        successors
    }

    fn restart(&self, position: &HubPosition, lack: Score) -> Cone {
        let n = self.remainders.smallest_with(lack);
        Cone {
            winner: Player::Red,
            corner: position.entry.layout.measures(&[0, 0, n as i16]),
            score: (position.entry.score).saturating_add(self.remainders.at_least(n)),
        }
    }

    /// The cone that follows from those of the successors.
    fn conclude(&self, position: &HubPosition, winner: Player, cones: &[(FigureId, Cone)]) -> Cone {
        let bars_restart = (position.turn, winner) == (Turn::Red, Player::Blue);
        let lack = self.k - position.entry.score;
        let reasons = Reasons {
            figures: self.figures,
            winner,
            cones,
            most_clean: match bars_restart {
                true => self.remainders.largest_without(lack) as i16,
                false => i16::MAX,
            },
        };
        let mut corner = position.clone();
        if self.figures.tuning.widening {
            reasons.widen(&mut corner);
        }
        let clean = corner.counts[TypeLayout::CLEAN] as usize;
        let stopping = bars_restart.then(|| position.entry.score + self.remainders.at_most(clean));
        let scores = cones.iter().map(|(_, cone)| cone.score).chain(stopping);
        let score = match winner {
            Player::Red => scores.min(),
            Player::Blue => scores.max(),
        };
        Cone {
            winner,
            corner: corner.measures,
            score: score.unwrap_or(position.entry.score),
        }
    }
}
