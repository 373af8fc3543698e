//! The copies of one pattern through a given edge of a graph, each found once.

use super::effort::Effort;
use super::flaw::Checked;
use super::graph::{Rows, edge, first_vertices, toggle};
use crate::certificate::{StatedSet, ones};
use crate::spec::Pattern;

/// Is shown copies until it answers `true`.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&StatedSet) -> Checked<bool>;

pub(super) enum Sought {
    /// One layout for each way, up to symmetry, to lay an edge of the pattern on the given one.
    Fixed(Vec<Layout>),
    Cycles {
        only_odd: bool,
    },
    SpanningTrees,
}

/// The vertices of a pattern in the order of their placing. The first two are joined.
pub(super) struct Layout(Vec<Slot>);

struct Slot {
    vertex: usize,
    /// The earlier slots that it is joined to.
    joined: u64,
    /// The earlier slots whose images must be less than its own.
    above: u64,
    /// The later slots that are above it and joined to all that it is. Each needs a greater one of
    /// its choices.
    followers: usize,
}

impl Sought {
    /// `None` if the pattern has no copy among `n` vertices.
    pub(super) fn new(pattern: &Pattern, n: usize, effort: &Effort) -> Checked<Option<Self>> {
        let path = (1..n).map(|v| (v - 1, v));
        let edges: Vec<_> = match pattern {
            Pattern::Graph(graph) if graph.vertices() <= n => graph.edges().to_vec(),
            Pattern::HamiltonPath if n >= 2 => path.collect(),
            Pattern::HamiltonCycle if n >= 3 => path.chain([(0, n - 1)]).collect(),
            Pattern::PerfectMatching if n.is_multiple_of(2) => path.step_by(2).collect(),
            Pattern::SpanningTree => return Ok(Some(Self::SpanningTrees)),
            Pattern::Cycles => return Ok(Some(Self::Cycles { only_odd: false })),
            Pattern::OddCycles => return Ok(Some(Self::Cycles { only_odd: true })),
            _ => return Ok(None),
        };
        let mut rows = [0; 64];
        edges.iter().for_each(|&ends| toggle(&mut rows, ends));
        let mut layouts: Vec<Layout> = Vec::new();
        'arcs: for (a, b) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            for layout in &layouts {
                if layout.has_symmetry(&rows, &[a, b], effort)? {
                    continue 'arcs;
                }
            }
            layouts.push(Layout::new(&rows, a, b));
        }
        for layout in &mut layouts {
            layout.break_symmetry(&rows, effort)?;
        }
        Ok(Some(Self::Fixed(layouts)))
    }

    /// Shows `visit` the copies through `uv` whose other edges are in `rows`, on `n` vertices.
    pub(super) fn any_through(
        &self,
        (rows, n): (&Rows, usize),
        (u, v): (usize, usize),
        effort: &Effort,
        visit: Visit,
    ) -> Checked<bool> {
        let (everyone, used) = (first_vertices(n), 1 << u | 1 << v);
        let start = || StatedSet::from_iter([edge(u, v)]);
        match self {
            Self::Fixed(layouts) => {
                let mut images = [0; 64];
                (images[0], images[1]) = (u as u8, v as u8);
                for layout in layouts {
                    let mut placing = Placing {
                        slots: &layout.0,
                        rows,
                        allowed: &[u64::MAX; 64],
                        effort,
                        visit: &mut |images| visit(&layout.edges(images)),
                    };
                    if placing.extend(&mut images, 2, everyone & !used)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Self::Cycles { only_odd } => {
                let cycle = Cycle {
                    rows,
                    home: u,
                    only_odd: *only_odd,
                    effort,
                };
                cycle.extend(&start(), v, everyone & !used, visit)
            }
            Self::SpanningTrees => grow_tree(*rows, &start(), (used, everyone), effort, visit),
        }
    }
}

impl Layout {
    /// After `a` and `b`, always a vertex with the most placed neighbours.
    fn new(rows: &Rows, a: usize, b: usize) -> Self {
        let (mut slots, mut placed) = (Vec::<Slot>::new(), 0u64);
        let vertices = rows.iter().fold(0, |all, row| all | row);
        while let Some(best) =
            ones(vertices & !placed).max_by_key(|&v| (rows[v] & placed).count_ones())
        {
            let vertex = [a, b].get(slots.len()).copied().unwrap_or(best);
            let is_joined = |&i: &usize| rows[vertex] >> slots[i].vertex & 1 != 0;
            let earlier = (0..slots.len()).filter(is_joined);
            let joined = earlier.fold(0, |all, i| all | 1 << i);
            slots.push(Slot {
                vertex,
                joined,
                above: 0,
                followers: 0,
            });
            placed |= 1 << vertex;
        }
        Self(slots)
    }

    /// Whether an automorphism of the pattern takes the first slots to `pinned`.
    fn has_symmetry(&self, rows: &Rows, pinned: &[usize], effort: &Effort) -> Checked<bool> {
        let mut by_degree = [0; 64];
        for slot in &self.0 {
            by_degree[rows[slot.vertex].count_ones() as usize] |= 1 << slot.vertex;
        }
        let mut allowed = [0; 64];
        for (i, slot) in self.0.iter().enumerate() {
            let pin = pinned.get(i).map_or(u64::MAX, |v| 1 << v);
            allowed[i] = pin & by_degree[rows[slot.vertex].count_ones() as usize];
        }
        effort.spend(64)?;
        let (slots, allowed, visit) = (&self.0[..], &allowed, &mut |_: &_| Ok(true));
        Placing {
            slots,
            rows,
            allowed,
            effort,
            visit,
        }
        .extend(&mut [0; 64], 0, u64::MAX)
    }

    /// Leaves one embedding per copy (Grochow and Kellis): each slot gets the least image in its
    /// orbit under the automorphisms that fix the slots before it.
    fn break_symmetry(&mut self, rows: &Rows, effort: &Effort) -> Checked {
        let order: Vec<_> = self.0.iter().map(|slot| slot.vertex).collect();
        let mut above = [0; 64];
        for i in 2..order.len() {
            for j in i + 1..order.len() {
                let pinned = [&order[..i], &[order[j]]].concat();
                above[j] |= u64::from(self.has_symmetry(rows, &pinned, effort)?) << i;
            }
        }
        for (slot, above) in self.0.iter_mut().zip(above) {
            slot.above = above;
        }
        for i in 0..order.len() {
            let joined = self.0[i].joined;
            let follows = |slot: &&Slot| slot.above >> i & 1 != 0 && joined & !slot.joined == 0;
            self.0[i].followers = self.0.iter().filter(follows).count();
        }
        Ok(())
    }

    fn edges(&self, images: &Images) -> StatedSet {
        let mut edges = StatedSet::default();
        for (slot, &v) in self.0.iter().zip(images) {
            ones(slot.joined).for_each(|i| edges.insert(edge(images[i].into(), v.into())));
        }
        edges
    }
}

/// The vertex that each slot is placed on.
type Images = [u8; 64];

/// Backtracking over the slots of a layout.
struct Placing<'a> {
    slots: &'a [Slot],
    rows: &'a Rows,
    /// The vertices that each slot may take.
    allowed: &'a [u64; 64],
    effort: &'a Effort,
    visit: &'a mut dyn FnMut(&Images) -> Checked<bool>,
}

impl Placing<'_> {
    fn extend(&mut self, images: &mut Images, next: usize, unused: u64) -> Checked<bool> {
        self.effort.spend(2)?;
        let Some(slot) = self.slots.get(next) else {
            return (self.visit)(images);
        };
        let mut choices = unused & self.allowed[next];
        ones(slot.joined).for_each(|i| choices &= self.rows[usize::from(images[i] % 64)]);
        ones(slot.above).for_each(|i| choices &= u64::MAX << images[i]);
        let room = (choices.count_ones() as usize).saturating_sub(slot.followers);
        for v in ones(choices).take(room) {
            images[next] = v as u8;
            if self.extend(images, next + 1, unused & !(1 << v))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn neighbours(rows: &Rows, vertices: u64) -> u64 {
    ones(vertices).fold(0, |all, v| all | rows[v])
}

/// Extends a path that starts at `home` until it closes.
struct Cycle<'a> {
    rows: &'a Rows,
    home: usize,
    only_odd: bool,
    effort: &'a Effort,
}

impl Cycle<'_> {
    fn extend(&self, path: &StatedSet, tip: usize, unused: u64, visit: Visit) -> Checked<bool> {
        self.effort.spend(32)?;
        let (length, last) = (path.len(), self.rows[self.home]);
        // The ends of all walks on from `tip`, by the parity of the path's length then.
        let mut reached = [0; 2];
        reached[length % 2] = 1 << tip;
        loop {
            let next = [0, 1].map(|p| reached[p] | neighbours(self.rows, reached[1 - p]) & unused);
            if std::mem::replace(&mut reached, next) == next {
                break;
            }
        }
        if last & (reached[0] | if self.only_odd { 0 } else { reached[1] }) == 0 {
            return Ok(false);
        }
        let closes = length >= 2 && last >> tip & 1 != 0 && !(self.only_odd && length % 2 == 1);
        if closes && visit(&path.with(edge(tip, self.home)))? {
            return Ok(true);
        }
        for v in ones(self.rows[tip] & unused) {
            if self.extend(&path.with(edge(tip, v)), v, unused & !(1 << v), visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Shows the spanning trees that hold `tree`, a tree on `inside`. An edge that leaves `inside`
/// is either in such a tree, or may be deleted.
fn grow_tree(
    mut rows: Rows,
    tree: &StatedSet,
    (inside, everyone): (u64, u64),
    effort: &Effort,
    visit: Visit,
) -> Checked<bool> {
    if inside == everyone {
        return visit(tree);
    }
    loop {
        effort.spend(32)?;
        let (mut reached, mut fresh) = (inside, inside);
        while fresh != 0 {
            fresh = neighbours(&rows, fresh) & !reached;
            reached |= fresh;
        }
        let exit = ones(inside).find_map(|u| Some((u, ones(rows[u] & !inside).next()?)));
        let Some((u, v)) = exit.filter(|_| reached == everyone) else {
            return Ok(false);
        };
        let (grown, spanned) = (tree.with(edge(u, v)), inside | 1 << v);
        if grow_tree(rows, &grown, (spanned, everyone), effort, visit)? {
            return Ok(true);
        }
        toggle(&mut rows, (u, v));
    }
}
