//! The automorphisms of a class.

use super::potential::Sets;
use super::twins::Twins;
use crate::cells::{Mask, bits};
use crate::engine::cpu::accelerated;
use crate::graph::{
    Labelling, MAX_VERTICES, Relabel, Rows, all_vertices, ends, join_earlier, rows_of, twin_classes,
};

/// A group of vertex permutations, in canonical labels: twins are consecutive.
#[derive(Default)]
pub(super) struct Group<const W: usize> {
    pub(super) twins: Twins,
    /// With the swaps of twins, these generate the group.
    pub(super) generators: Box<[Relabel<W>]>,
    generated_order: f64,
    /// The number of vertices.
    order: usize,
}

impl<const W: usize> Group<W> {
    pub(super) fn new(labelling: &Labelling, order: usize) -> Self {
        let to = Relabel::new(&labelling.canonical, order);
        let back = to.inverse();
        let relabelled = |generator| back.then(&Relabel::new(generator, order)).then(&to);
        let followers = labelling
            .twins
            .iter()
            .flat_map(|&twins| bits(twins).skip(1));
        Self {
            twins: Twins {
                followers: followers.map(|v| 1 << to.vertex(v)).sum(),
            },
            generators: labelling.generators.iter().map(relabelled).collect(),
            generated_order: labelling.generated_order,
            order,
        }
    }

    #[inline(always)]
    pub(super) fn is_trivial(&self) -> bool {
        self.twins.followers == 0 && self.generators.is_empty()
    }

    #[inline]
    pub(super) fn vertices(&self) -> u64 {
        all_vertices(self.order)
    }

    /// Pushes an image of `cells` for each of the [`images`](Twins::images) of
    /// `vertices`, which holds their ends.
    pub(super) fn push_twin_images(&self, cells: Mask<W>, vertices: u64, sets: &mut Sets) {
        let movable = vertices & (self.twins.followers | self.twins.followers >> 1);
        self.place_twins(movable, 0, &mut Relabel::identity(self.order), &mut |to| {
            sets.push(cells.iter().map(|cell| to.cell(cell)))
        });
    }

    /// Visits each way to send `movable` to their twins in the same order, from vertex `least` on.
    fn place_twins(
        &self,
        movable: u64,
        least: usize,
        to: &mut Relabel<W>,
        visit: &mut impl FnMut(&Relabel<W>),
    ) {
        let Some(v) = bits(movable).next() else {
            return visit(to);
        };
        let options = self.twins.of(v) & !all_vertices(least);
        // The last few are left for the twins that follow, so that no branch is a dead end.
        let following = (movable & self.twins.of(v)).count_ones() - 1;
        for image in bits(options).take((options.count_ones() - following) as usize) {
            to.send(v, image);
            self.place_twins(movable & !(1 << v), image + 1, to, visit);
        }
    }

    /// Turns a relabelling meant for the leading cell of `cell` into one for `cell` itself.
    #[inline]
    pub(super) fn swap_into_lead(&self, cell: usize, relabel: &mut Relabel<W>) {
        if self.twins.followers == 0 {
            return;
        }
        let ((u, v), (a, b)) = (ends(cell), ends(self.twins.leading_cell(cell)));
        relabel.swap(v, b);
        relabel.swap(u, a);
    }

    /// Roughly how many images a set of edges among `vertices` can have.
    pub(super) fn order_on(&self, vertices: u64) -> f64 {
        let factor = |v: usize| (v - self.twins.leader(v) + 1) as f64;
        self.generated_order.max(1.0)
            * bits(self.twins.followers & vertices)
                .map(factor)
                .product::<f64>()
    }

    /// Every element, the identity first, leaving out swaps of twins outside `vertices`.
    pub(super) fn elements(&self, vertices: u64) -> Box<[Relabel<W>]> {
        let mut elements = vec![Relabel::identity(self.order)];
        let mut next = 0;
        while let Some(&element) = elements.get(next) {
            for generator in &self.generators {
                let product = element.then(generator);
                if !elements.contains(&product) {
                    elements.push(product);
                }
            }
            next += 1;
        }
        for v in bits(self.twins.followers & vertices) {
            let so_far = elements.len();
            for earlier in self.twins.leader(v)..v {
                elements.extend_from_within(..so_far);
                let added = elements.len() - so_far;
                elements[added..]
                    .iter_mut()
                    .for_each(|element| element.swap(earlier, v));
            }
        }
        elements.into()
    }

    /// For each vertex, its twins that are also twins in `rows`.
    #[inline]
    pub(super) fn twins_within(&self, rows: &[u64], order: usize) -> Rows {
        let mut twins = Rows::EMPTY;
        for leader in bits(all_vertices(order) & !self.twins.followers) {
            twin_classes(self.twins.of(leader), &[rows], |class| {
                bits(class).for_each(|v| twins[v] = class);
            });
        }
        twins
    }

    /// One cell of `moves` from each orbit under the swaps of twins that keep `blue` as it is.
    #[inline(always)]
    pub(super) fn distinct_moves(&self, moves: Mask<W>, blue: Mask<W>) -> Mask<W> {
        if self.twins.followers == 0 {
            return moves;
        }
        moves & accelerated!(self.leading_cells(&blue))
    }

    #[inline(always)]
    fn leading_cells(&self, blue: &Mask<W>) -> Mask<W> {
        let rows = rows_of(*blue);
        // An edge leads if it joins the first vertices of two classes, or the first two of one.
        let (mut firsts, mut leading) = (self.vertices(), Mask::EMPTY);
        for leader in bits(self.twins.followers >> 1 & !self.twins.followers) {
            twin_classes(self.twins.of(leader), &[&rows[..]], |class| {
                let later = class & (class - 1);
                firsts &= !later;
                if let Some(second) = bits(later).next() {
                    join_earlier(&mut leading, second, class);
                }
            });
        }
        bits(firsts).for_each(|v| join_earlier(&mut leading, v, firsts));
        leading
    }

    /// For each vertex, its orbit.
    pub(super) fn orbits(&self, order: usize) -> [u64; MAX_VERTICES] {
        let mut orbits = [0; MAX_VERTICES];
        for start in 0..order {
            if orbits[start] != 0 {
                continue;
            }
            let (mut orbit, mut seen) = (self.twins.of(start), 0);
            while let Some(v) = bits(orbit & !seen).next() {
                seen |= self.twins.of(v);
                for generator in &self.generators {
                    orbit |= self.twins.of(generator.vertex(v));
                }
            }
            bits(orbit).for_each(|v| orbits[v] = orbit);
        }
        orbits
    }
}
