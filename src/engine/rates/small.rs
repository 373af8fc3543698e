//! Graphs of a few vertices: their labels, their copies and their legal edges.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use crate::budget::{Budget, PollCounter};
use crate::cells::{Mask, bits};
use crate::certificate::{Cited, Permutation, StatedSet};
use crate::error::Halt;
use crate::graph::{Anchored, EachCopy, Images, Labeller, Motif, Rows, edge, ends, rows_of};
use crate::spec::MAX_VERTICES;

/// The most vertices of any graph in these searches.
pub(crate) const MOST_ORDER: usize = 16;

pub(super) type Edges = Mask<2>;
pub(super) type Halting<T> = Result<T, Halt>;

pub(super) const SAME: Images = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

pub(super) fn complete(order: usize) -> Edges {
    let all = (1u128 << (order * order.saturating_sub(1) / 2)) - 1;
    let mut edges = Edges::EMPTY;
    edges.insert_bits(0, all as u64);
    edges.insert_bits(64, (all >> 64) as u64);
    edges
}

pub(super) fn moved(edges: Edges, to: &Images) -> Edges {
    let image = |(u, v): (usize, usize)| edge(to[u % 16].into(), to[v % 16].into());
    edges.iter().map(ends).map(image).collect()
}

pub(super) fn inverse(to: &Images) -> Images {
    let mut back = SAME;
    (0..).zip(to).for_each(|(v, &w)| back[usize::from(w)] = v);
    back
}

/// One relabelling and then another.
pub(super) fn composed(first: &Images, then: &Images) -> Images {
    first.map(|v| then[usize::from(v)])
}

pub(super) fn stated(edges: Edges) -> StatedSet {
    edges.iter().collect()
}

pub(super) fn cite(index: usize, to: &Images, order: usize) -> Cited {
    Cited {
        permutation: Permutation::new(&to[..order]),
        index: index as u32,
    }
}

fn images(permutation: &[u8], order: usize) -> Images {
    let mut to = SAME;
    to[..order].copy_from_slice(&permutation[..order]);
    to
}

/// The game's graphs, and the means to find them.
pub(super) struct Referee {
    /// H as it was given. A proof must place each member in its own labels, though two be isomorphic.
    pub motifs: Vec<Motif>,
    pub poll: PollCounter,
    /// The most vertices of a forbidden graph.
    widest: usize,
    counted: Vec<Anchored>,
    forbidden: Vec<Anchored>,
    labeller: Labeller,
}

/// Counts copies, up to `most`.
struct Tally<'a> {
    count: u32,
    most: u32,
    poll: &'a mut PollCounter,
    halt: Halting<()>,
}

impl EachCopy for Tally<'_> {
    fn step(&mut self) -> ControlFlow<()> {
        self.halt = self.poll.step();
        self.halt.map_or(Break(()), Continue)
    }

    fn copy(&mut self, _: impl Iterator<Item = (usize, usize)>) -> ControlFlow<()> {
        self.count += 1;
        match self.count < self.most {
            true => Continue(()),
            false => Break(()),
        }
    }
}

/// The copies that `cell` would complete in `rows`, up to `most`.
fn completed(
    family: &[Anchored],
    (rows, cell): (&mut Rows, usize),
    most: u32,
    poll: &mut PollCounter,
) -> Halting<u32> {
    let (u, v) = ends(cell);
    let others = !(1 << u | 1 << v);
    let mut tally = Tally {
        count: 0,
        most,
        halt: Ok(poll.step()?),
        poll,
    };
    rows.toggle((u, v));
    _ = (family.iter()).try_for_each(|search| search.each_copy(rows, (u, v), others, &mut tally));
    rows.toggle((u, v));
    tally.halt.map(|()| tally.count)
}

impl Referee {
    pub fn new([counted, forbidden]: &[Vec<Motif>; 2], budget: &Budget) -> Self {
        let searches = |family: &[Motif]| family.iter().flat_map(Motif::anchorings).collect();
        Self {
            motifs: counted.clone(),
            poll: PollCounter::new(budget),
            widest: forbidden.iter().map(Motif::order).max().unwrap_or(0),
            counted: searches(&Motif::distinct(counted.clone())),
            forbidden: searches(forbidden),
            labeller: Labeller::default(),
        }
    }

    /// Those of the `free` edges that Red may add to `red`.
    pub fn legal(&mut self, red: Edges, free: Edges) -> Halting<Edges> {
        let mut rows = rows_of(red);
        (free - red).try_filter(|cell| {
            Ok(completed(&self.forbidden, (&mut rows, cell), 1, &mut self.poll)? == 0)
        })
    }

    /// Whether he may add all of `more`.
    pub fn admits(&mut self, red: Edges, more: Edges) -> Halting<bool> {
        let mut rows = rows_of(red);
        for cell in (more - red).iter() {
            if completed(&self.forbidden, (&mut rows, cell), 1, &mut self.poll)? > 0 {
                return Ok(false);
            }
            rows.toggle(ends(cell));
        }
        Ok(true)
    }

    /// The copies that adding `more` completes.
    pub fn gain(&mut self, red: Edges, more: Edges) -> Halting<u32> {
        let (mut rows, mut gain) = (rows_of(red), 0u32);
        for cell in (more - red).iter() {
            let new = completed(&self.counted, (&mut rows, cell), u32::MAX, &mut self.poll)?;
            gain = gain.saturating_add(new);
            rows.toggle(ends(cell));
        }
        Ok(gain)
    }

    /// The number of vertices that any number of copies can share in a legal graph, if there is one.
    /// No bound on large components holds then. A forbidden graph meets at most `widest` petals.
    pub fn sunflower(&mut self) -> Halting<Option<u32>> {
        for motif in self.motifs.clone() {
            let order = motif.order();
            'kernels: for kernel in 1..(1u64 << order) - 1 {
                let petal = order - kernel.count_ones() as usize;
                if order + self.widest * petal > MAX_VERTICES {
                    continue;
                }
                let (mut rows, mut fresh) = (Rows::EMPTY, order..);
                for i in 0..self.widest {
                    let stays = |v: usize| i == 0 || kernel >> v & 1 == 1;
                    let to = Vec::from_iter(
                        (0..order).filter_map(|v| if stays(v) { Some(v) } else { fresh.next() }),
                    );
                    let pairs = (0..order)
                        .tuple_combinations()
                        .filter(|&(u, v)| motif.rows()[u] >> v & 1 == 1);
                    for (u, v) in pairs.map(|(u, v)| (to[u], to[v])) {
                        if rows[u] >> v & 1 == 1 {
                            continue;
                        } else if completed(
                            &self.forbidden,
                            (&mut rows, edge(u, v)),
                            1,
                            &mut self.poll,
                        )? > 0
                        {
                            continue 'kernels;
                        }
                        rows.toggle((u, v));
                    }
                }
                return Ok(Some(kernel.count_ones()));
            }
        }
        Ok(None)
    }

    /// The way to labels that isomorphic graphs share.
    pub fn canonical(&mut self, order: usize, layers: [Edges; 2]) -> Halting<Images> {
        (0..4 * order).try_for_each(|_| self.poll.step())?;
        let [one, two] = layers.map(rows_of);
        let labelling = self.labeller.label(&[&one[..order], &two[..order]]);
        Ok(images(&labelling.canonical, order))
    }

    /// Generators of the automorphism group.
    pub fn symmetries(&mut self, order: usize, edges: Edges) -> Vec<Images> {
        let labelling = self.labeller.label(&[&rows_of(edges)[..order]]);
        let swap = |(u, v)| {
            let mut to = SAME;
            to.swap(u, v);
            to
        };
        let twins = (labelling.twins.iter()).flat_map(|&class| bits(class).tuple_windows());
        let others = labelling.generators.iter().map(|to| images(to, order));
        twins.map(swap).chain(others).collect()
    }
}
