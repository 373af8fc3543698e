//! Constructor builds ever smaller double stars, each on the vertices that the last one left.

use crate::bounds::Score;
use crate::literature::formulas::DOUBLE_STAR_CONSTANT;
use crate::strategies::board::{Advice, Edge, SparseBoard, Vertex};

/// One hub gets 2ℓ leaves, and the other ℓ + r. That takes r ≤ 2ℓ, and more than 4ℓ + r isolated
/// vertices with both edges to the hubs free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DoubleStar {
    pub(super) l: usize,
    pub(super) r: usize,
    /// Which hub first had r leaves.
    pub(super) leader: Option<usize>,
}

/// The isolated vertices that have a free edge to the first hub only, to the second only, and to
/// both.
pub(super) type Supply = [usize; 3];
pub(super) const BOTH: usize = 2;

impl DoubleStar {
    /// The one for a supply of `m` vertices with both edges free, if that is enough for any.
    pub(super) fn on(m: usize) -> Option<Self> {
        let (spare, best) = (m.checked_sub(1)?, DOUBLE_STAR_CONSTANT * m as f64);
        let l = (best.round() as usize).min(spare / 4);
        let (r, leader) = ((spare - 4 * l).min(2 * l), None);
        (l > 0).then_some(Self { l, r, leader })
    }

    pub(super) fn is_whole(&self, leaves: [usize; 2]) -> bool {
        leaves[0] + leaves[1] == 3 * self.l + self.r
    }

    /// The hub that gets the next leaf, and the part of the supply that it comes from.
    pub(super) fn reply(&mut self, leaves: [usize; 2], supply: Supply) -> Option<(usize, usize)> {
        let has = |&(_, part): &(usize, usize)| supply[part] > 0;
        self.leader = self.leader.or((0..2).find(|&hub| leaves[hub] == self.r));
        let Some(u) = self.leader else {
            // The first stage: each vertex that she spoils for one hub goes to the other.
            return [(0, 0), (1, 1), (0, BOTH)].into_iter().find(has);
        };
        let v = 1 - u;
        let (a, b) = (self.l + self.r - leaves[u], 2 * self.l - leaves[v]);
        if a == 0 || b == 0 {
            // The third stage: he gets half of what is left at the other hub.
            let hub = if a == 0 { v } else { u };
            return [(hub, hub), (hub, BOTH)].into_iter().find(has);
        }
        let (x, y) = (supply[BOTH], supply[u]);
        let is_enough = |&(hub, part): &(usize, usize)| {
            let less = |count: usize, is_taken: bool| count - usize::from(is_taken);
            let (x, y) = (less(x, part == BOTH), less(y, part == u));
            let (a, b) = (less(a, hub == u), less(b, hub == v));
            x >= 2 * b && x + y > 2 * a + b || x > 2 * b && x >= 2 * a + b
        };
        let mut replies = [(v, v), (u, u), (v, BOTH)].into_iter().filter(has);
        replies.find(is_enough)
    }
}

/// The most of `k` isolated vertices that Blocker's `edges` can keep from his two hubs.
///
/// His first hub has the least blue degree d among them. It and its neighbours then have
/// d(d + 1) or more ends of her edges, and his second hub has at most the mean of the others.
fn most_spoiled(k: usize, edges: usize) -> usize {
    let spoiled = |d: usize| d + (2 * edges - d * (d + 1)) / (k - 1 - d);
    match 2 * edges / k {
        mean if mean + 1 < k => (0..=mean).map(spoiled).fold(0, usize::max),
        _ => k,
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::strategies) struct Constructor {
    /// The double stars that are still to be finished, the next one last.
    plan: Vec<DoubleStar>,
    hubs: Option<[Vertex; 2]>,
}

impl Constructor {
    /// His plan allows for the worst that Blocker can do, so it depends on n alone.
    pub fn new(n: usize) -> Self {
        let (mut plan, mut isolated, mut moves) = (Vec::new(), n, 0);
        while let Some(m) = isolated.checked_sub(2 + most_spoiled(isolated, moves))
            && let Some(star) = DoubleStar::on(m)
        {
            let leaves = 3 * star.l + star.r;
            (isolated, moves) = (isolated - 2 - leaves, moves + 1 + leaves);
            plan.insert(0, star);
        }
        Self { plan, hubs: None }
    }

    /// The paths in the double stars of his plan, which he gets against every Blocker.
    pub fn count(&self) -> Score {
        let paths = |star: &DoubleStar| (2 * star.l * (star.l + star.r)) as Score;
        self.plan.iter().map(paths).sum()
    }

    pub fn advise(&mut self, board: &SparseBoard) -> Advice {
        let leaves = |hubs: [Vertex; 2]| hubs.map(|hub| board.degree(hub) - 1);
        let is_whole = |star: &mut DoubleStar| self.hubs.is_some_and(|h| star.is_whole(leaves(h)));
        if self.plan.pop_if(is_whole).is_some() {
            self.hubs = None;
        }
        let Some(star) = self.plan.last_mut() else {
            return Advice::Any;
        };
        let edge = match self.hubs {
            Some(hubs) => {
                let (mut supply, mut examples) = ([0; 3], [0; 3]);
                for z in board.isolated() {
                    let part = match hubs.map(|hub| board.is_free(z, hub)) {
                        [true, false] => 0,
                        [false, true] => 1,
                        [true, true] => BOTH,
                        [false, false] => continue,
                    };
                    (supply[part], examples[part]) = (supply[part] + 1, z);
                }
                let reply = star.reply(leaves(hubs), supply);
                reply.map(|(hub, part)| Edge::new(hubs[hub], examples[part]))
            }
            None => {
                self.hubs = least_attacked_pair(board);
                self.hubs.map(|[u, v]| Edge::new(u, v))
            }
        };
        edge.map_or(Advice::Stuck("the double star cannot grow"), Advice::Claim)
    }
}

/// Two isolated vertices with a free edge between them, and few blue edges to the others.
fn least_attacked_pair(board: &SparseBoard) -> Option<[Vertex; 2]> {
    let is_isolated = |z: &&Vertex| board.degree(**z) == 0;
    let attacks = |&v: &Vertex| board.blue(v).iter().filter(is_isolated).count();
    let u = board.isolated().min_by_key(attacks)?;
    let partners = board.isolated().filter(|&v| board.is_free(u, v));
    Some([u, partners.min_by_key(attacks)?])
}
