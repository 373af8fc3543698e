//! What Red may still do beside one figure.
//!
//! A *pool* is the vertices that Red has joined to one set of hubs. An edge between hubs is a
//! pool of one, and the clean vertices are a pool too.
//!
//! An edge is out of play if it would complete a forbidden graph, which stays so as the figure
//! grows. It is also out of play if no copy of H through it can be completed. Claiming it would be
//! a pass that narrows Red's choices, and with one claim a turn he never needs to pass: he can
//! make his next real move at once. Blue gains nothing from either kind of edge.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::copies::Placements;
use super::figure::{HubFigure, HubSet, MAX_HUBS, PairSet, members, pairs};
use crate::engine::tuning::HubTuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pool {
    /// The vertices on which Red can start again.
    Clean,
    /// The edge between hubs with this number.
    Pair(usize),
    /// The vertices that are joined to exactly these hubs.
    Outer(HubSet),
}

/// What is in play in a pool. One that is not outer has a single edge, which counts as to hub 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub pool: Pool,
    /// The hubs to which an edge is in play.
    pub open: HubSet,
    /// For each hub, those to which no vertex that is joined to it can be joined as well.
    pub excluded: [HubSet; MAX_HUBS],
    /// For each hub, sets of edges between hubs. Its edge is of use only while one of them is free.
    pub hopes: [Vec<PairSet>; MAX_HUBS],
}

/// The counted and the forbidden graphs, laid on the hubs.
pub(super) struct Patterns {
    pub hubs: usize,
    pub counted: Placements,
    pub forbidden: Placements,
}

impl Patterns {
    /// The pools in which something is in play, the clean one first.
    pub fn scopes(&self, figure: &HubFigure, tuning: HubTuning) -> Vec<Scope> {
        let joined = [0].into_iter().chain(figure.groups().map(|(set, _)| set));
        let mut builder = ScopeBuilder {
            patterns: self,
            figure,
            tuning,
            joined: joined.collect(),
            legal: FxHashMap::default(),
            hopes: FxHashMap::default(),
        };
        builder.gather_hopes();
        builder.hopes.insert((Pool::Clean, 0), vec![0]);
        let pools = ([Pool::Clean].into_iter())
            .chain(pairs(self.hubs).map(|(pair, _)| Pool::Pair(pair)))
            .chain(builder.joined.clone().into_iter().map(Pool::Outer));
        pools.filter_map(|pool| builder.scope(pool)).collect()
    }
}

struct ScopeBuilder<'a> {
    patterns: &'a Patterns,
    figure: &'a HubFigure,
    tuning: HubTuning,
    /// The outer pools that have vertices.
    joined: Vec<HubSet>,
    legal: FxHashMap<HubFigure, bool>,
    hopes: FxHashMap<(Pool, usize), Vec<PairSet>>,
}

impl ScopeBuilder<'_> {
    fn is_legal(&mut self, figure: HubFigure) -> bool {
        let is_free = |figure: &HubFigure| !self.patterns.forbidden.occur_in(figure);
        *self.legal.entry(figure).or_insert_with_key(is_free)
    }

    fn gather_hopes(&mut self) {
        if self.tuning.idle_edges {
            for copy in &self.patterns.counted.0 {
                self.hope_for(copy);
            }
            return;
        }
        let (figure, hubs) = (*self.figure, self.patterns.hubs);
        let unclaimed = pairs(hubs).filter(|(pair, _)| figure.pairs >> pair & 1 == 0);
        let mut edges =
            Vec::from_iter(unclaimed.map(|(p, _)| (Pool::Pair(p), 0, figure.with_pair(p))));
        for (&joined, hub) in self.joined.iter().cartesian_product(0..hubs) {
            if joined >> hub & 1 == 0 {
                let grown = figure.with_spokes(joined, 1 << hub);
                edges.push((Pool::Outer(joined), hub, grown));
            }
        }
        for (pool, hub, grown) in edges {
            if !self.tuning.dead_edges || self.is_legal(grown) {
                self.hope(pool, hub, 0);
            }
        }
    }

    /// Notes the edges that a copy of this kind could use. It asks of each of the copy's outer
    /// vertices alone whether it can be had, and so errs only towards keeping an edge.
    fn hope_for(&mut self, copy: &HubFigure) {
        let missing = copy.pairs & !self.figure.pairs;
        let mut base = *self.figure;
        base.pairs |= missing;
        if !self.is_legal(base) || !self.is_legal(*copy) {
            return;
        }
        let mut spokes = Vec::new();
        for (set, _) in copy.groups() {
            let mut sources = self.joined.clone();
            sources.retain(|&joined| self.is_legal(base.with_spokes(joined, set)));
            if sources.is_empty() {
                return;
            }
            spokes.extend(sources.into_iter().map(|joined| (joined, set & !joined)));
        }
        for (joined, more) in spokes {
            members(more).for_each(|hub| self.hope(Pool::Outer(joined), hub, missing));
        }
        for (pair, _) in pairs(self.patterns.hubs).filter(|(pair, _)| missing >> pair & 1 != 0) {
            self.hope(Pool::Pair(pair), 0, missing);
        }
    }

    /// Keeps only the least sets.
    fn hope(&mut self, pool: Pool, hub: usize, pairs: PairSet) {
        let hopes = self.hopes.entry((pool, hub)).or_default();
        if hopes.iter().all(|hope| hope & !pairs != 0) {
            hopes.retain(|hope| pairs & !hope != 0);
            hopes.push(pairs);
            hopes.sort_unstable();
        }
    }

    fn scope(&mut self, pool: Pool) -> Option<Scope> {
        let hopes = std::array::from_fn(|hub| self.hopes.remove(&(pool, hub)).unwrap_or_default());
        let open = hopes.iter().positions(|hopes: &Vec<_>| !hopes.is_empty());
        let open: HubSet = open.map(|hub| 1 << hub).sum();
        let mut excluded = [0; MAX_HUBS];
        for (g, h) in members(open).tuple_combinations() {
            if let Pool::Outer(joined) = pool
                && self.tuning.exclusion
                && !self.is_legal(self.figure.with_spokes(joined, 1 << g | 1 << h))
            {
                excluded[g] |= 1 << h;
                excluded[h] |= 1 << g;
            }
        }
        (open != 0).then_some(Scope {
            pool,
            open,
            excluded,
            hopes,
        })
    }
}
