//! Writes the proof of a bound from Red's cones.
//!
//! A cone keeps no reason. It is found again at its corner, where the cones of the successors
//! that it was made from, or stronger ones, are still in their buckets.

use rustc_hash::FxHashMap;

use super::bucket::Cone;
use super::driver::{HubEngine, STACK, Task};
use super::layout::{EdgeClaim, TypeLayout};
use super::position::HubPosition;
use super::scope::Pool;
use super::table::{Entry, FigureId, Turn};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::certificate::{
    Batch, HubClaim, HubEdge, HubGraph, HubPlan, HubReason, Id, Permutation, Remainder, Step,
    Writer,
};
use crate::engine::parallel::team::with_stack;
use crate::error::{Error, Result};
use crate::spec::Player;

impl HubEngine {
    /// Writes the steps that prove a bound and claim it. Gives the boards whose floors they rest on,
    /// with those floors, smallest first. A certificate must prove those before.
    pub fn prove(
        &self,
        task: &Task,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Vec<(usize, Score)>> {
        let mut prover = Prover {
            engine: self,
            out,
            poll: PollCounter::new(budget),
            graphs: FxHashMap::default(),
            plans: FxHashMap::default(),
            remainders: FxHashMap::default(),
            floors: Vec::new(),
        };
        if task.lower > 0 {
            with_stack(STACK, || prover.claim(task))??;
        }
        prover.floors.sort_unstable();
        Ok(prover.floors)
    }
}

/// Why a plan is not yet written.
enum Unwritten {
    /// This board must come first. Going there by recursion could nest a thousand games.
    Needs(usize),
    Failed(Error),
}

impl From<Error> for Unwritten {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) fn lost_cone() -> Error {
    Error::failed("the search around hubs has lost a cone that it relied on")
}

/// A written plan, and the score that it promises.
type Promise = (Id<HubPlan>, Score);

type WrittenCone = (Cone, Id<HubPlan>);

struct Prover<'a> {
    engine: &'a HubEngine,
    out: &'a mut Writer,
    poll: PollCounter,
    graphs: FxHashMap<FigureId, Id<HubGraph>>,
    plans: FxHashMap<(FigureId, Turn), Vec<WrittenCone>>,
    remainders: FxHashMap<usize, Id<Remainder>>,
    floors: Vec<(usize, Score)>,
}

impl<'a> Prover<'a> {
    fn add<T: Into<Step>>(&mut self, step: T) -> Result<Id<T>> {
        self.poll.step()?;
        self.out.add(step)
    }

    fn claim(&mut self, task: &Task) -> Result<()> {
        let mut boards = Vec::new();
        loop {
            let outcome = match boards.last() {
                Some(&n) => self.remainder(n),
                None => self.claim_start(task),
            };
            match outcome {
                Ok(()) if boards.pop().is_none() => return Ok(()),
                Ok(()) => {}
                Err(Unwritten::Needs(n)) => boards.push(n),
                Err(Unwritten::Failed(error)) => return Err(error),
            }
        }
    }

    fn claim_start(&mut self, task: &Task) -> Result<(), Unwritten> {
        let least = task.lower;
        let (plan, _) = self.plan(&self.engine.start(task.n, task.first), least)?;
        Ok(self.add(HubClaim { least, plan }).map(drop)?)
    }

    fn remainder(&mut self, n: usize) -> Result<(), Unwritten> {
        let (engine, known) = (self.engine, &self.engine.remainders);
        let least = known.at_least(n);
        let plan = if known.around_hubs(n).0 == least {
            Some(self.plan(&engine.start(n, Player::Red), least)?.0)
        } else {
            self.floors.push((n, least));
            None
        };
        let id = self.add(Remainder {
            n: n as u32,
            least,
            plan,
        })?;
        self.remainders.insert(n, id);
        Ok(())
    }

    fn written(&self, position: &HubPosition, k: Score) -> Option<Promise> {
        let plans = self.plans.get(&(position.entry.id, position.turn))?;
        let serves = |(cone, _): &&WrittenCone| cone.score >= k && cone.holds(&position.measures);
        let (cone, id) = plans.iter().rfind(serves)?;
        Some((*id, cone.score))
    }

    /// A plan for `k` or more that the position has enough for.
    fn plan(&mut self, position: &HubPosition<'a>, k: Score) -> Result<Promise, Unwritten> {
        if let Some(cited) = self.written(position, k) {
            return Ok(cited);
        }
        let mut cone = position.find(Player::Red, k).ok_or_else(lost_cone)?;
        let corner = position.at_corner(&cone);
        let (batches, pairs) = needs(&corner);
        let (reason, least) = match corner.turn {
            _ if corner.entry.score >= k => (HubReason::Copies, corner.entry.score),
            Turn::Red => self.red_reason(&corner, &batches, k)?,
            Turn::Blue(_) => self.replies(&corner, k)?,
        };
        let plan = HubPlan {
            graph: self.graph(corner.entry)?,
            turn: corner.turn.number(),
            least,
            clean: corner.counts[TypeLayout::CLEAN] as u32,
            pairs,
            batches,
            reason,
        };
        let id = self.add(plan)?;
        cone.score = least;
        let written = self.plans.entry((position.entry.id, position.turn));
        written.or_default().push((cone, id));
        Ok((id, least))
    }

    fn graph(&mut self, entry: &Entry) -> Result<Id<HubGraph>> {
        if let Some(&id) = self.graphs.get(&entry.id) {
            return Ok(id);
        }
        let group = |(set, size): (usize, u16)| (set as u32, size.into());
        let id = self.add(HubGraph {
            hubs: self.engine.figures.hubs as u32,
            pairs: entry.figure.pairs.into(),
            groups: entry.figure.groups().map(group).collect(),
        })?;
        self.graphs.insert(entry.id, id);
        Ok(id)
    }

    fn red_reason(
        &mut self,
        corner: &HubPosition<'a>,
        batches: &[Batch],
        k: Score,
    ) -> Result<(HubReason, Score), Unwritten> {
        let (engine, score) = (self.engine, corner.entry.score);
        let n = engine.remainders.smallest_with(k - score);
        if n <= corner.counts[TypeLayout::CLEAN] as usize {
            let &remainder = self.remainders.get(&n).ok_or(Unwritten::Needs(n))?;
            let least = score.saturating_add(engine.remainders.at_least(n));
            return Ok((HubReason::Restart(remainder), least));
        }
        let moves: Vec<_> = corner.successors(&engine.figures, engine.bias).collect();
        let written = (moves.iter()).find(|(_, next)| self.written(next, k).is_some());
        let winning = || (moves.iter()).find(|(_, next)| next.find(Player::Red, k).is_some());
        let (claim, next) = written.or_else(winning).ok_or_else(lost_cone)?;
        let (plan, least) = self.plan(next, k)?;
        let growth = engine.figures.growth(corner.entry, claim);
        let renaming = growth.ok_or_else(lost_cone)?.renaming.map(|hub| hub as u8);
        let reason = HubReason::Move {
            edge: edge(&corner.entry.layout, claim, batches).ok_or_else(lost_cone)?,
            permutation: match renaming.is_sorted() {
                true => Permutation::default(),
                false => Permutation::new(&renaming[..engine.figures.hubs]),
            },
            plan,
        };
        Ok((reason, least))
    }

    fn replies(
        &mut self,
        corner: &HubPosition<'a>,
        k: Score,
    ) -> Result<(HubReason, Score), Unwritten> {
        let (engine, mut plans, mut least) = (self.engine, Vec::new(), Score::MAX);
        for (_, next) in corner.successors(&engine.figures, engine.bias) {
            let (plan, score) = self.plan(&next, k)?;
            least = least.min(score);
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        Ok((HubReason::Replies(plans), least))
    }
}

/// The vertices that have free edges, and the free edges between hubs.
fn needs(position: &HubPosition) -> (Vec<Batch>, u32) {
    let (mut batches, mut pairs) = (Vec::new(), 0);
    for (&(pool, free), &count) in position.entry.layout.types.iter().zip(&position.counts) {
        match pool {
            _ if free == 0 || count == 0 => {}
            Pool::Clean => {}
            Pool::Pair(pair) => pairs |= 1 << pair,
            Pool::Outer(joined) => batches.push(Batch {
                joined: joined as u32,
                free: free as u32,
                count: count as u32,
            }),
        }
    }
    (batches, pairs)
}

fn edge(layout: &TypeLayout, claim: &EdgeClaim, batches: &[Batch]) -> Option<HubEdge> {
    match layout.types[claim.from] {
        (Pool::Clean, _) => None,
        (Pool::Pair(pair), _) => Some(HubEdge::Pair(pair as u32)),
        (Pool::Outer(joined), free) => {
            let is_it = |batch: &Batch| (batch.joined, batch.free) == (joined as u32, free as u32);
            Some(HubEdge::Spoke {
                batch: batches.iter().position(is_it)? as u32,
                hub: claim.hub as u32,
            })
        }
    }
}
