//! Searches a large graph for the copies of a small connected one through an edge.

use std::cell::{Cell, RefCell};

use itertools::Itertools;

use crate::budget::{Budget, PollCounter};
use crate::cells::bits;
use crate::error::Halt;
use crate::graph::Motif;

/// Stops searches at a limit. They then find nothing, so [`Meter::status`] must be asked before
/// anything that they have said is used.
pub(super) struct Meter {
    poll: RefCell<PollCounter>,
    status: Cell<Result<(), Halt>>,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self {
            poll: RefCell::new(PollCounter::new(budget)),
            status: Cell::new(Ok(())),
        }
    }

    pub fn status(&self) -> Result<(), Halt> {
        self.status.get()
    }

    fn may_go_on(&self) -> bool {
        (self.status).set(self.status().and_then(|()| self.poll.borrow_mut().step()));
        self.status().is_ok()
    }
}

/// An order in which to place the vertices of a connected graph, starting with an edge.
/// For each vertex after those two, it lists the places of its earlier neighbours.
type Plan = Vec<Vec<usize>>;

fn plan(motif: &Motif, arc: [usize; 2]) -> Plan {
    let mut order = arc.to_vec();
    let mut plan = Plan::new();
    while let Some(next) = (order.iter())
        .flat_map(|&v| bits(motif.rows()[v]))
        .find(|v| !order.contains(v))
    {
        let is_neighbour = |v| bits(motif.rows()[next]).contains(v);
        plan.push(order.iter().positions(is_neighbour).collect());
        order.push(next);
    }
    plan
}

/// The graph to search, as the neighbours of each vertex.
#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
    pub lists: &'a [Vec<usize>],
    pub meter: &'a Meter,
}

impl Host<'_> {
    /// The ways to place the rest of a plan. It stops once it has `enough`.
    fn extensions(self, plan: &[Vec<usize>], placed: &mut Vec<usize>, enough: u128) -> u128 {
        let Some((earlier, rest)) = plan.split_first() else {
            return 1;
        };
        let (mut count, mut last) = (0, None);
        for &v in &self.lists[placed[earlier[0]]] {
            if count >= enough || !self.meter.may_go_on() {
                break;
            }
            let around = &self.lists[v];
            if placed.contains(&v) || !earlier[1..].iter().all(|&i| around.contains(&placed[i])) {
                continue;
            }
            // Two vertices with the same neighbours, such as two leaves of a star, are alike.
            let ways = match last {
                Some((twin, ways)) if twin == around => ways,
                _ => {
                    placed.push(v);
                    let ways = self.extensions(rest, placed, enough);
                    placed.pop();
                    ways
                }
            };
            (count, last) = (count + ways, Some((around, ways)));
        }
        count
    }
}

#[derive(Debug)]
pub(super) struct Embedder {
    /// Each with the number of the pattern's directed edges that it is the plan of.
    plans: Vec<(usize, Plan)>,
    pub automorphisms: u64,
}

impl Embedder {
    pub fn new(motif: &Motif) -> Self {
        let arcs = (0..motif.order()).flat_map(|u| bits(motif.rows()[u]).map(move |v| [u, v]));
        let plans = arcs.clone().map(|arc| plan(motif, arc)).sorted();
        let plans = plans.dedup_with_count().collect_vec();
        let lists = Vec::from_iter(motif.rows().iter().map(|&row| bits(row).collect_vec()));
        let meter = &Meter::new(&Budget::default());
        let itself = Host {
            lists: &lists,
            meter,
        };
        let onto = |arc: [usize; 2]| itself.extensions(&plans[0].1, &mut arc.to_vec(), u128::MAX);
        Self {
            automorphisms: arcs.map(onto).sum::<u128>() as u64,
            plans,
        }
    }

    /// The copies that an edge between these `ends` would complete.
    pub fn count(&self, host: Host, ends: [usize; 2]) -> u128 {
        let mut placed = ends.to_vec();
        let ways = |(times, plan): &(usize, Plan)| {
            *times as u128 * host.extensions(plan, &mut placed, u128::MAX)
        };
        self.plans.iter().map(ways).sum::<u128>() / u128::from(self.automorphisms)
    }

    /// Whether there is one.
    pub fn completes(&self, host: Host, ends: [usize; 2]) -> bool {
        let mut placed = ends.to_vec();
        (self.plans.iter()).any(|(_, plan)| host.extensions(plan, &mut placed, 1) > 0)
    }
}
