//! A finite proof that large components have few copies.
//!
//! It looks for a counterexample, and adds to its graph whatever a counterexample must have next. A
//! graph is *excluded* if every way to do so makes a forbidden graph or an excluded one.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::small::{Edges, MOST_ORDER, Referee, SAME, cite, inverse, moved, stated};
use crate::cells::bits;
use crate::certificate::{Cited, Excluded, Extension, Large};
use crate::error::Halt;
use crate::graph::{all_vertices, edge, ends, reach, rows_of};

/// The most graphs that one proof may try to cover, over all its attempts.
const EFFORT: u32 = 400_000;

pub(super) enum Failure {
    /// A large component has this many copies.
    Counterexample(u32),
    /// The graphs outgrow [`MOST_ORDER`], or the proof [`EFFORT`].
    TooLarge,
    Halted(Halt),
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// The least bound for components on more than `order` vertices, if it is `wanted`.
pub(super) fn least_bound(
    referee: &mut Referee,
    (order, rooted): (usize, bool),
    wanted: impl Fn(u32) -> bool,
) -> Result<Large, Failure> {
    let mut search = Search {
        referee,
        large: Large {
            order: order as u32,
            most: 0,
            rooted,
            excluded: Vec::new(),
        },
        index: FxHashMap::default(),
        effort: EFFORT,
    };
    loop {
        match search.exclude(rooted.into(), Edges::EMPTY) {
            Ok(_) => return Ok(search.large),
            // What is excluded stays so, since a counterexample must now have even more copies.
            Err(Failure::Counterexample(copies)) if wanted(copies) => search.large.most = copies,
            Err(failure) => return Err(failure),
        }
    }
}

struct Search<'a> {
    referee: &'a mut Referee,
    large: Large,
    index: FxHashMap<Edges, usize>,
    effort: u32,
}

/// The graph being excluded, and what it cites so far.
struct Attempt {
    edges: Edges,
    cited: Vec<Cited>,
    /// The edges that each cited graph has besides, and its order.
    covered: Vec<(Edges, usize)>,
}

impl Search<'_> {
    /// The graph is legal. Gives its place in the proof.
    fn exclude(&mut self, order: usize, edges: Edges) -> Result<usize, Failure> {
        if let Some(&place) = self.index.get(&edges) {
            return Ok(place);
        }
        let mut attempt = Attempt {
            edges,
            cited: Vec::new(),
            covered: Vec::new(),
        };
        let away = edges - self.at_root(edges);
        let copies = self.referee.gain(away, edges)?;
        let apart = all_vertices(order) & !reach(&rows_of(edges)[..], 1, all_vertices(order));
        let extension = if let Some(far) = bits(apart).next() {
            self.paths(&mut attempt, (order, edges), (0, far), 1)?;
            Extension::Path(edge(0, far))
        } else if copies <= self.large.most {
            for (order, copy) in self.placements(order)? {
                if !copy.is_subset(&edges) {
                    self.cover(&mut attempt, order, edges | copy)?;
                }
            }
            Extension::Copy
        } else if order <= self.large.order as usize {
            for v in 0..order {
                self.cover(&mut attempt, order + 1, edges.with(edge(v, order)))?;
            }
            Extension::Grow
        } else {
            return Err(Failure::Counterexample(copies));
        };
        self.index.insert(edges, self.large.excluded.len());
        self.large.excluded.push(Excluded {
            order: order as u32,
            edges: stated(edges),
            extension,
            cited: attempt.cited,
        });
        Ok(self.large.excluded.len() - 1)
    }

    /// The edges whose copies count: those at the root, or all.
    fn at_root(&self, edges: Edges) -> Edges {
        let counts = |&cell: &usize| !self.large.rooted || ends(cell).0 == 0;
        edges.iter().filter(counts).collect()
    }

    /// Whether a graph that holds the attempt's is illegal, or holds one that is cited.
    fn is_covered(
        &mut self,
        attempt: &Attempt,
        order: usize,
        edges: Edges,
    ) -> Result<bool, Failure> {
        self.effort = self.effort.checked_sub(1).ok_or(Failure::TooLarge)?;
        (0..=attempt.covered.len() / 8).try_for_each(|_| self.referee.poll.step())?;
        let holds = |(cited, size): &(Edges, usize)| cited.is_subset(&edges) && *size <= order;
        Ok(attempt.covered.iter().any(holds) || !self.referee.admits(attempt.edges, edges)?)
    }

    fn cover(&mut self, attempt: &mut Attempt, order: usize, edges: Edges) -> Result<(), Failure> {
        if self.is_covered(attempt, order, edges)? {
            return Ok(());
        }
        let mut to = self
            .referee
            .canonical(order, [edges, self.at_root(edges)])?;
        if self.large.rooted {
            let first = usize::from(inverse(&to)[0]);
            to.swap(0, first);
        }
        let place = self.exclude(order, moved(edges, &to))?;
        attempt.cited.push(cite(place, &to, order));
        attempt.covered.push((edges, order));
        Ok(())
    }

    /// Covers each way to go on from `tip` to `far`, through vertices that it has not `passed`.
    fn paths(
        &mut self,
        attempt: &mut Attempt,
        (order, edges): (usize, Edges),
        (tip, far): (usize, usize),
        passed: u64,
    ) -> Result<(), Failure> {
        if order == MOST_ORDER {
            return Err(Failure::TooLarge);
        }
        // New vertices come first, so that an endless path shows at once.
        for next in (0..=order).rev().filter(|next| passed >> next & 1 == 0) {
            let (order, edges) = (order.max(next + 1), edges.with(edge(tip, next)));
            if next == far {
                self.cover(attempt, order, edges)?;
            } else if !self.is_covered(attempt, order, edges)? {
                self.paths(attempt, (order, edges), (next, far), passed | 1 << next)?;
            }
        }
        Ok(())
    }

    /// The copies that count, on the first `order` vertices and on new ones, with the new order.
    fn placements(&mut self, order: usize) -> Result<Vec<(usize, Edges)>, Failure> {
        let mut copies = FxHashSet::default();
        for motif in self.referee.motifs.clone() {
            if order + motif.order() - usize::from(self.large.rooted) > MOST_ORDER {
                return Err(Failure::TooLarge);
            }
            let rows = motif.rows().iter().enumerate();
            let shape = rows.flat_map(|(u, &row)| bits(row).map(move |v| edge(u, v)));
            let (shape, mut partial) = (shape.collect(), vec![(0, order, SAME)]);
            while let Some((placed, order, mut to)) = partial.pop() {
                self.referee.poll.step()?;
                if placed < motif.order() {
                    for v in 0..=order.min(MOST_ORDER - 1) {
                        to[placed] = v as u8;
                        let is_unused = !to[..placed].contains(&to[placed]);
                        partial.extend(is_unused.then_some((placed + 1, order.max(v + 1), to)));
                    }
                    continue;
                }
                self.effort = self.effort.checked_sub(1).ok_or(Failure::TooLarge)?;
                if !self.large.rooted || to[..placed].contains(&0) {
                    copies.insert((order, moved(shape, &to)));
                }
            }
        }
        // Those that add the fewest edges cover the most.
        Ok(copies.into_iter().sorted().collect())
    }
}
