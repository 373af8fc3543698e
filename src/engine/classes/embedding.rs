//! Searching a large group for an automorphism that lays one set of edges inside another.
//!
//! This is subgraph matching with forward checking (McGregor, 1979). A vertex may go only within its
//! orbit, and every pair keeps its colour, so a finished map is an automorphism. The search gives up
//! after a fixed effort: a missed match costs a position searched again, never a wrong answer.

use std::iter::zip;
use std::ops::BitOr;

use super::group::Group;
use crate::cells::{Mask, bits};
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::column::Column;
use crate::engine::cpu::accelerated;
use crate::engine::tuning::CegarTuning;
use crate::graph::{
    IDENTITY, MAX_VERTICES, Permutation, Relabel, all_vertices, dense_rows_of, ends, reach,
};

/// The sets around a vertex that an automorphism carries along with it.
#[derive(Clone, Copy)]
struct Surroundings {
    orbit: u64,
    twins: u64,
    component: u64,
    red: u64,
    live: u64,
    /// Numbers the orbit.
    orbit_index: u8,
    /// The vertices with live edges in earlier orbits.
    first_place: u8,
}

/// What the search needs to know about a class.
pub(super) struct Frame {
    vertices: Box<[Surroundings]>,
}

/// What no automorphism changes in a set of edges.
#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    /// Its degrees, orbit by orbit and the greatest first.
    degrees: [u8; 32],
    /// Counts of its edges by the orbits of their ends.
    census: [u16; 16],
}

impl Outline {
    /// False if every image of the set has more than `slack` edges outside `host`. Matching sorted
    /// degrees in order leaves the least excess, and an edge has two ends.
    #[inline(always)]
    pub(super) fn may_fit(&self, host: &Self, slack: usize) -> bool {
        let degrees = zip(&self.degrees, &host.degrees).map(|(a, b)| a.saturating_sub(*b));
        let census = zip(&self.census, &host.census).map(|(a, b)| a.saturating_sub(*b));
        match slack {
            0 => degrees.fold(0, BitOr::bitor) == 0 && census.fold(0, BitOr::bitor) == 0,
            _ => {
                usize::from(census.sum::<u16>()) <= slack
                    && usize::from(degrees.map(u16::from).sum::<u16>()) <= 2 * slack
            }
        }
    }
}

/// A set of edges, laid out for the search.
pub(super) struct Figure<R> {
    pub(super) outline: Outline,
    /// The adjacency rows, then for each vertex the twins that the set does not tell from it.
    rows: R,
}

pub(super) type StoredFigure = Figure<Box<[u64]>>;
pub(super) type QueryFigure = Figure<[u64; 2 * MAX_VERTICES]>;

impl StoredFigure {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(self) + size_of_val(&*self.rows)
    }
}

impl QueryFigure {
    pub(super) fn stored(&self, order: usize) -> StoredFigure {
        Figure {
            outline: self.outline,
            rows: self.rows[..2 * order].into(),
        }
    }
}

impl Frame {
    pub(super) fn new<const W: usize>(group: &Group<W>, arena: &Arena<W>) -> Self {
        let order = group.vertices().count_ones() as usize;
        let [red, live] = [arena.red, arena.live].map(|set| dense_rows_of(&set, order));
        let orbits = group.orbits(order);
        let active_leaders: u64 = (0..order)
            .filter(|&v| live[v] != 0)
            .fold(0, |all, v| all | 1 << orbits[v].trailing_zeros());
        let surroundings = |v: usize| {
            let earlier = all_vertices(orbits[v].trailing_zeros() as usize);
            Surroundings {
                orbit: orbits[v],
                twins: group.twins.of(v),
                component: reach(&red[..], 1 << v, u64::MAX),
                red: red[v],
                live: live[v],
                orbit_index: (active_leaders & earlier).count_ones() as u8,
                first_place: bits(active_leaders & earlier)
                    .map(|w| orbits[w].count_ones() as u8)
                    .sum(),
            }
        };
        Self {
            vertices: (0..order).map(surroundings).collect(),
        }
    }

    pub(super) fn order(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.vertices)
    }

    #[inline(always)]
    pub(super) fn outline<const W: usize>(&self, set: &Mask<W>) -> Outline {
        let (mut census, mut counts, mut touched) = ([0; 16], [0u8; MAX_VERTICES], 0u64);
        for (u, v) in set.iter().map(ends) {
            let [a, b] = [u, v].map(|end| self.vertices[end].orbit_index as usize);
            let (low, high) = (a.min(b), a.max(b));
            census[(high * (high + 1) / 2 + low) % 16] += 1;
            counts[u] += 1;
            counts[v] += 1;
            touched |= 1 << u | 1 << v;
        }
        let mut degrees = [0u8; MAX_VERTICES];
        for v in bits(touched) {
            // An insertion sort, within the orbit's places.
            let (mut place, mut degree) = (self.vertices[v].first_place as usize, counts[v]);
            while degree != 0 {
                let here = &mut degrees[place % MAX_VERTICES];
                (*here, degree) = (degree.max(*here), degree.min(*here));
                place += 1;
            }
        }
        let degrees = std::array::from_fn(|place| degrees[place]);
        Outline { degrees, census }
    }

    pub(super) fn figure<const W: usize>(
        &self,
        group: &Group<W>,
        set: Mask<W>,
        outline: Outline,
    ) -> QueryFigure {
        let order = self.vertices.len();
        let mut rows = [0; 2 * MAX_VERTICES];
        rows[..order].copy_from_slice(&dense_rows_of(&set, order)[..order]);
        let twins = group.twins_within(&rows, order);
        rows[order..2 * order].copy_from_slice(&twins[..order]);
        Figure { outline, rows }
    }
}

/// Where one vertex may still go.
#[derive(Clone, Copy, Default)]
struct Domain {
    vertex: usize,
    /// The images that keep every colour.
    allowed: u64,
    /// The images that also miss no edge.
    exact: u64,
}

/// The search, with its reusable stack.
pub(super) struct Embedder {
    domains: Vec<Domain>,
    /// The preimages of a set under a [`Listing`](super::listing::Listing).
    pub(super) preimages: Vec<Column>,
    pub(super) tuning: CegarTuning,
}

struct Attempt<'a> {
    frame: &'a [Surroundings],
    pattern: &'a [u64],
    pattern_twins: &'a [u64],
    host: &'a [u64],
    host_twins: &'a [u64],
    domains: &'a mut [Domain],
    image: Permutation,
    effort: u32,
}

impl Embedder {
    pub(super) fn new(tuning: &CegarTuning) -> Self {
        Self {
            domains: Vec::new(),
            preimages: Vec::new(),
            tuning: *tuning,
        }
    }

    /// An automorphism that takes `pattern` into `host`.
    #[inline]
    pub(super) fn embed_exactly<const W: usize>(
        &mut self,
        frame: &Frame,
        pattern: &Figure<impl AsRef<[u64]>>,
        host: &Figure<impl AsRef<[u64]>>,
    ) -> Option<Relabel<W>> {
        (pattern.outline.may_fit(&host.outline, 0)).then(|| self.embed(frame, pattern, host, 0))?
    }

    /// An automorphism that takes all but `slack` edges of `pattern` into `host`.
    #[inline(always)]
    pub(super) fn embed<const W: usize>(
        &mut self,
        frame: &Frame,
        pattern: &Figure<impl AsRef<[u64]>>,
        host: &Figure<impl AsRef<[u64]>>,
        slack: usize,
    ) -> Option<Relabel<W>> {
        let (pattern, host) = (pattern.rows.as_ref(), host.rows.as_ref());
        let to = self.search(frame, pattern, host, slack)?;
        Some(Relabel::new(&to, frame.order()))
    }

    #[inline(never)]
    fn search(
        &mut self,
        frame: &Frame,
        pattern: &[u64],
        host: &[u64],
        slack: usize,
    ) -> Option<Permutation> {
        accelerated!({
            let order = frame.vertices.len();
            let (pattern, pattern_twins) = pattern.split_at(order);
            let (host, host_twins) = host.split_at(order);
            // `with_degree[d]` holds the host's vertices of degree at least `d`.
            let mut with_degree = [0u64; MAX_VERTICES];
            for (v, row) in host.iter().enumerate() {
                with_degree[row.count_ones() as usize % MAX_VERTICES] |= 1 << v;
            }
            for degree in (1..order).rev() {
                with_degree[degree - 1] |= with_degree[degree];
            }
            if self.domains.len() < order * (order + 1) / 2 {
                self.domains
                    .resize(order * (order + 1) / 2, Domain::default());
            }
            let (mut count, mut short) = (0, 0);
            for (vertex, row) in pattern.iter().enumerate().filter(|(_, row)| **row != 0) {
                let (orbit, degree) = (frame.vertices[vertex].orbit, row.count_ones() as usize);
                let allowed = orbit & with_degree[degree.saturating_sub(slack)];
                let exact = orbit & with_degree[degree];
                short += usize::from(exact == 0);
                if allowed == 0 || short > 2 * slack {
                    return None;
                }
                self.domains[count] = Domain {
                    vertex,
                    allowed,
                    exact,
                };
                count += 1;
            }
            let mut attempt = Attempt {
                frame: &frame.vertices,
                pattern,
                pattern_twins,
                host,
                host_twins,
                domains: &mut self.domains,
                image: IDENTITY,
                effort: self.tuning.embedding_effort,
            };
            let found = attempt.place(0, count, slack, 0, 0);
            found.then_some(attempt.image)
        })
    }
}

/// The images of `w` that agree with `from` going to `to`.
#[inline]
fn agreeing(from: &Surroundings, to: &Surroundings, w: usize) -> u64 {
    let side = |here: u64, there: u64| there ^ (here >> w & 1).wrapping_sub(1);
    side(from.twins, to.twins)
        & side(from.component, to.component)
        & side(from.red, to.red)
        & side(from.live, to.live)
}

impl Attempt<'_> {
    /// Places the `count` vertices whose domains start at `base`.
    fn place(&mut self, base: usize, count: usize, slack: usize, placed: u64, used: u64) -> bool {
        accelerated!({
            let options = |d: &Domain| if slack == 0 { d.exact } else { d.allowed };
            let urgency = |d: &Domain| {
                let row = self.pattern[d.vertex];
                (options(d).count_ones() << 8) + 255
                    - 2 * (row & placed).count_ones()
                    - row.count_ones()
            };
            if count == 0 {
                let touched = bits(placed).fold(0, |touched, v| touched | self.frame[v].twins);
                return self.complete(placed, touched, used);
            }
            let mut first = u32::MAX;
            for (place, domain) in self.domains[base..base + count].iter().enumerate() {
                first = first.min(urgency(domain) << 8 | place as u32);
            }
            self.domains.swap(base, base + usize::from(first as u8));
            let domain = self.domains[base];
            let (u, row) = (domain.vertex, self.pattern[domain.vertex]);
            let placed_neighbours: u64 = bits(row & placed).map(|w| 1 << self.image[w]).sum();
            let mut candidates = options(&domain);
            // Its twins in the pattern need images among the same candidates.
            let twins = self.pattern_twins[u] & !placed;
            while candidates.count_ones() >= twins.count_ones() && self.effort > 0 {
                let exact = candidates & domain.exact;
                let preferred = if exact != 0 { exact } else { candidates };
                let x = preferred.trailing_zeros() as usize;
                candidates &= !self.host_twins[x];
                let missed = (placed_neighbours & !self.host[x]).count_ones() as usize;
                let to_come = (row & !placed)
                    .count_ones()
                    .saturating_sub((self.host[x] & !used).count_ones());
                if missed + to_come as usize > slack {
                    continue;
                }
                self.effort -= 1;
                self.image[u] = x as u8;
                let (slack, placed, used) = (slack - missed, placed | 1 << u, used | 1 << x);
                if self.narrow(base, count, x, slack)
                    && self.place(base + count, count - 1, slack, placed, used)
                {
                    return true;
                }
                // Where it has failed, so would they.
                if twins != 1 << u {
                    for other in &mut self.domains[base + 1..base + count] {
                        let failed =
                            self.host_twins[x] & (twins >> other.vertex & 1).wrapping_neg();
                        (other.allowed, other.exact) =
                            (other.allowed & !failed, other.exact & !failed);
                    }
                }
            }
            false
        })
    }

    /// Copies the other domains up the stack once the first has gone to `x`. False if one runs dry.
    #[inline(always)]
    fn narrow(&mut self, base: usize, count: usize, x: usize, slack: usize) -> bool {
        let u = self.domains[base].vertex;
        let (from, to) = (self.frame[u], self.frame[x]);
        let (now, next) = self.domains[base + 1..].split_at_mut(count - 1);
        let mut reachable = 0;
        for (domain, slot) in now.iter().zip(next) {
            let allowed = domain.allowed & agreeing(&from, &to, domain.vertex) & !(1 << x);
            let adjacent = self.host[x] | (self.pattern[u] >> domain.vertex & 1).wrapping_sub(1);
            let exact = domain.exact & allowed & adjacent;
            let options = if slack == 0 { exact } else { allowed };
            if options == 0 {
                return false;
            }
            reachable |= options;
            *slot = Domain {
                vertex: domain.vertex,
                allowed,
                exact,
            };
        }
        reachable.count_ones() as usize + 1 >= count
    }

    /// Extends the map to the vertices that the pattern leaves out: first one
    /// vertex of each class of twins, and then their twins. `touched` are the twins of the `placed`.
    fn complete(&mut self, placed: u64, touched: u64, mut used: u64) -> bool {
        let all = all_vertices(self.frame.len());
        if let Some(u) = bits(all & !touched).next() {
            let agrees =
                |v: usize| agreeing(&self.frame[v], &self.frame[self.image[v] as usize], u);
            let mut candidates =
                bits(placed).fold(self.frame[u].orbit & !used, |c, v| c & agrees(v));
            while candidates != 0 && self.effort > 0 {
                let x = candidates.trailing_zeros() as usize;
                candidates &= !self.frame[x].twins;
                self.image[u] = x as u8;
                if self.complete(
                    placed | 1 << u,
                    touched | self.frame[u].twins,
                    used | 1 << x,
                ) {
                    return true;
                }
                self.effort = self.effort.saturating_sub(1);
            }
            return false;
        }
        for u in bits(all & !placed) {
            let twin = (self.frame[u].twins & placed).trailing_zeros() as usize;
            let x = (self.frame[self.image[twin] as usize].twins & !used).trailing_zeros();
            self.image[u] = x as u8;
            used |= 1 << x;
        }
        true
    }
}
