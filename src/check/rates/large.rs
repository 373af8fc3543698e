//! Checks a bound on large components: no counterexample holds any of the excluded graphs.

use super::patterns::{Patterns, follow, order_of};
use crate::certificate::{Density, Excluded, Extension, Large, StatedSet};
use crate::check::flaw::{Checked, Flaw, require};
use crate::check::graph::{edge, ends};
use crate::spec::Graph;

/// The most edges of a path that is followed.
const LONGEST: u32 = 16;

/// Gives the most copies a vertex that a large component has.
pub(super) fn check(large: &Large, patterns: &Patterns) -> Checked<Density> {
    let size = order_of(large.order, &[])?;
    for (place, graph) in large.excluded.iter().enumerate() {
        patterns.effort.start_record()?;
        check_graph(graph, &large.excluded[..place], large, patterns)?;
    }
    let last = large.excluded.last();
    require(
        last.is_some_and(|last| last.order == u32::from(large.rooted)),
        Flaw::NotTheStart,
    )?;
    let shares = match large.rooted {
        true => patterns.graphs.iter().map(|graph| graph.vertices()).min(),
        false => Some(size + 1),
    };
    Ok(Density::new(large.most, shares.ok_or(Flaw::NoRate)? as u32))
}

fn check_graph(
    graph: &Excluded,
    earlier: &[Excluded],
    large: &Large,
    patterns: &Patterns,
) -> Checked {
    let order = order_of(graph.order, &[&graph.edges])?;
    let mut cover = Cover {
        patterns,
        cited: Vec::new(),
    };
    for cited in &graph.cited {
        patterns.effort.spend(64)?;
        let size = (earlier.get(cited.index as usize)).map_or(0, |old| old.order as usize);
        let (old, back) = follow(cited, earlier, size)?;
        let keeps_root = size > 0 && cited.permutation.images().first().is_none_or(|&v| v == 0);
        require(keeps_root || !large.rooted, Flaw::BadPermutation)?;
        cover.cited.push((size, back.set(&old.edges)));
    }
    match graph.extension {
        Extension::Grow => {
            require((1..=large.order).contains(&graph.order), Flaw::NoExtension)?;
            (0..order).try_for_each(|v| {
                cover.require(room(order + 1)?, &graph.edges.with(edge(v, order)))
            })
        }
        Extension::Copy => {
            let copies = patterns.copies(&graph.edges, large.rooted)?;
            require(copies <= large.most, Flaw::NoExtension)?;
            let mut graphs = patterns.graphs.iter();
            graphs.try_for_each(|pattern| {
                cover.place(
                    pattern,
                    &mut Vec::new(),
                    (order, &graph.edges),
                    large.rooted,
                )
            })
        }
        Extension::Path(cell) => {
            order_of(graph.order, &[&StatedSet::from_iter([cell])])?;
            cover.paths((order, &graph.edges), ends(cell), 0)
        }
    }
}

fn room(order: usize) -> Checked<usize> {
    require(order <= 64, Flaw::TooHard).map(|()| order)
}

/// A graph is *covered* if it holds a cited graph or a forbidden one.
struct Cover<'a> {
    patterns: &'a Patterns<'a>,
    /// Each with its order, in the citing graph's labels.
    cited: Vec<(usize, StatedSet)>,
}

impl Cover<'_> {
    fn has(&self, order: usize, edges: &StatedSet) -> Checked<bool> {
        self.patterns.effort.spend(16 + self.cited.len())?;
        let holds = |(size, cited): &(usize, StatedSet)| *size <= order && cited.is_subset(edges);
        Ok(self.cited.iter().any(holds) || !self.patterns.is_legal(edges)?)
    }

    fn require(&self, order: usize, edges: &StatedSet) -> Checked {
        require(self.has(order, edges)?, Flaw::Uncovered)
    }

    /// Each way to place the rest of `pattern`, on these vertices and new ones, is covered or no new copy.
    fn place(
        &self,
        pattern: &Graph,
        images: &mut Vec<usize>,
        (order, edges): (usize, &StatedSet),
        rooted: bool,
    ) -> Checked {
        self.patterns.effort.spend(16 + order)?;
        if images.len() == pattern.vertices() {
            let copy = pattern
                .edges()
                .iter()
                .map(|&(u, v)| edge(images[u], images[v]));
            let more = edges | &copy.collect();
            return match more == *edges || rooted && !images.contains(&0) {
                true => Ok(()),
                false => self.require(order, &more),
            };
        }
        for v in 0..room(order + 1)? {
            if !images.contains(&v) {
                images.push(v);
                self.place(pattern, images, (order.max(v + 1), edges), rooted)?;
                images.pop();
            }
        }
        Ok(())
    }

    /// Each way to go on from `tip` to `far`, through vertices not yet `passed`, is covered by its end.
    fn paths(
        &self,
        (order, edges): (usize, &StatedSet),
        (tip, far): (usize, usize),
        passed: u64,
    ) -> Checked {
        require(tip != far && passed.count_ones() < LONGEST, Flaw::Uncovered)?;
        let passed = passed | 1 << tip;
        for next in (0..room(order + 1)?).filter(|next| passed >> next & 1 == 0) {
            let (order, edges) = (order.max(next + 1), edges.with(edge(tip, next)));
            if !self.has(order, &edges)? {
                self.paths((order, &edges), (next, far), passed)?;
            }
        }
        Ok(())
    }
}
