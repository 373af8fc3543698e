//! What the results prove at each opening position, passed up the moves by minimax.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::jobs::Jobs;
use super::tree::OpeningTree;
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::Budget;
use crate::error::Result;
use crate::spec::{Game, Player};

/// A step of a result: the file, the game within it, and the step within that.
pub(super) type Source = (usize, usize, u32);

/// The opening tree of one game, with what is known at each node.
pub(super) struct Minimax {
    pub(super) tree: OpeningTree,
    /// The number of the job at each node that has one.
    pub(super) jobs: FxHashMap<usize, usize>,
    pub(super) bounds: Vec<Bounds>,
    /// The steps that prove a node's lower and upper bound, where a result does.
    pub(super) sources: FxHashMap<(usize, Player), Source>,
}

/// The player whom a bound favours.
pub(super) fn favoured(bound: Verdict) -> Player {
    match bound {
        Verdict::AtLeast(_) => Player::Red,
        Verdict::Below(_) => Player::Blue,
    }
}

impl Minimax {
    /// Expands the game until each line meets a job or is decided.
    pub(super) fn new(game: &Game, jobs: &Jobs, budget: &Budget) -> Result<Self> {
        let (mut tree, mut at, mut deepest) =
            (OpeningTree::new(game, budget)?, FxHashMap::default(), 0);
        for (job, number) in jobs.list.jobs.iter().zip(1..) {
            if jobs.list.rows[job.row].game == *game {
                budget.check()?;
                let position = job.position(&tree.model, budget)?;
                at.entry(tree.locate(position)?.0).or_insert(number);
                deepest = job.moves.len().max(deepest);
            }
        }
        let mut level = vec![0];
        for _ in 0..deepest {
            level.retain(|&id| !at.contains_key(&id) && !tree.is_evident(id, jobs.goal()));
            for &id in &level {
                budget.check()?;
                tree.expand(id)?;
            }
            let next = level.iter().flat_map(|&id| &tree.nodes[id].branches);
            level = next.map(|branch| branch.next).unique().collect();
        }
        let evident = tree.nodes.iter().map(|node| node.evident);
        Ok(Self {
            bounds: evident.collect(),
            tree,
            jobs: at,
            sources: FxHashMap::default(),
        })
    }

    pub(super) fn learn(&mut self, id: usize, bound: Verdict, source: Source) {
        let tighter = self.bounds[id].with(bound);
        if std::mem::replace(&mut self.bounds[id], tighter) != tighter {
            self.sources.insert((id, favoured(bound)), source);
        }
    }

    /// Minimax on intervals.
    pub(super) fn settle(&mut self, id: usize, done: &mut FxHashSet<usize>) -> Bounds {
        let node = &self.tree.nodes[id];
        let best = match node.position.mover {
            Player::Red => Score::max,
            Player::Blue => Score::min,
        };
        let next = node.branches.iter().map(|branch| branch.next).collect_vec();
        if done.insert(id) {
            let next = next.into_iter().map(|id| self.settle(id, done));
            let ends = next.map(|bounds| (bounds.lower, bounds.top()));
            if let Some((lower, top)) = ends.reduce(|a, b| (best(a.0, b.0), best(a.1, b.1))) {
                self.bounds[id] = Bounds::new(lower, (top < Score::MAX).then_some(top));
            }
        }
        self.bounds[id]
    }

    /// A job matters if some threshold is undecided all the way from the start to it.
    /// `window` holds the thresholds above its lower end and up to its upper end.
    pub(super) fn mark_needed(
        &self,
        id: usize,
        window: (Score, Score),
        seen: &mut FxHashSet<(usize, (Score, Score))>,
        needed: &mut BTreeSet<usize>,
    ) {
        let bounds = self.bounds[id];
        let window = (window.0.max(bounds.lower), window.1.min(bounds.top()));
        if window.0 < window.1 && seen.insert((id, window)) {
            needed.extend(self.jobs.get(&id));
            for branch in &self.tree.nodes[id].branches {
                self.mark_needed(branch.next, window, seen, needed);
            }
        }
    }
}
