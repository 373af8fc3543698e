//! The copies of some graphs in a [`HubFigure`], from its counts alone.
//!
//! A copy is a set of edges of the figure, and so a figure itself. The few figures that are
//! isomorphic to a pattern are listed once. A copy is then a choice of vertices for one of them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::figure::{HubFigure, HubSet, SETS, pairs};
use crate::arithmetic::binomial;
use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::error::Result;

/// The edges of a pattern.
pub(crate) type Edges = Vec<(usize, usize)>;

/// The ways to lay the members of a family on some hubs.
pub(super) struct Placements(pub Vec<HubFigure>);

impl Placements {
    pub fn new(patterns: &[Edges], hubs: usize, poll: &mut PollCounter) -> Result<Self> {
        let mut figures = FxHashSet::default();
        for edges in patterns {
            poll.step()?;
            let twins = TwinClasses::new(edges);
            // Outside a cover, a vertex is known by its neighbours in the cover.
            if twins.classes.len() <= hubs + (1 << hubs) {
                let choices = (0..hubs).map(|_| 0..=twins.classes.len());
                for on_hubs in choices.multi_cartesian_product() {
                    poll.step()?;
                    figures.extend(twins.placed(&on_hubs, edges.len()));
                }
            }
        }
        Ok(Self(figures.into_iter().sorted().collect()))
    }

    /// Whether a copy occurs depends on each count of a figure only up to this.
    pub fn cap(&self) -> u16 {
        let outer = self.0.iter().map(|copy| copy.outer.iter().sum());
        outer.max().unwrap_or(1).max(1)
    }

    /// By Hall's theorem the outer vertices of a placement find distinct images, unless some of
    /// its groups together have more vertices than the figure offers them.
    pub fn occur_in(&self, figure: &HubFigure) -> bool {
        self.with_pairs_of(figure).any(|copy| {
            let wanted: SmallVec<[_; SETS]> = copy.groups().collect();
            (1..1u32 << wanted.len()).all(|chosen| {
                let places = (0..wanted.len()).filter(|i| chosen >> i & 1 != 0);
                let groups = places.map(|i| wanted[i]);
                let suits = |joined: HubSet| groups.clone().any(|(set, _)| set & !joined == 0);
                let offered = figure.groups().filter(|&(joined, _)| suits(joined));
                let size = |(_, count)| count;
                groups.clone().map(size).sum::<u16>() <= offered.map(size).sum()
            })
        })
    }

    /// The number of copies, unless it overflows.
    pub fn count_in(&self, figure: &HubFigure) -> Option<Score> {
        self.with_pairs_of(figure).try_fold(0, |sum: Score, copy| {
            // The largest group comes last, where one binomial coefficient counts it.
            let mut wanted = copy.groups().collect_vec();
            wanted.sort_by_key(|&(_, count)| count);
            let ways = choices(&wanted, &mut figure.outer.clone());
            sum.checked_add(ways.try_into().ok()?)
        })
    }

    fn with_pairs_of(&self, figure: &HubFigure) -> impl Iterator<Item = &HubFigure> {
        (self.0.iter()).filter(|copy| copy.pairs & !figure.pairs == 0)
    }
}

/// A pattern's vertices, grouped by their neighbours.
struct TwinClasses {
    /// The members of each class, and their neighbours in order.
    classes: Vec<(Vec<usize>, Vec<usize>)>,
}

impl TwinClasses {
    fn new(edges: &Edges) -> Self {
        let arcs = edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]);
        let mut classes = FxHashMap::<_, Vec<_>>::default();
        for (vertex, neighbours) in arcs.sorted().into_group_map() {
            classes.entry(neighbours).or_default().push(vertex);
        }
        let entry = |(seen, members)| (members, seen);
        let classes = classes.into_iter().map(entry).collect();
        Self { classes }
    }

    /// The figure in which each hub is a vertex of the class given, or none for a number past the
    /// last class. There is none unless those vertices cover all the edges.
    fn placed(&self, on_hubs: &[usize], edges: usize) -> Option<HubFigure> {
        let mut vertices = Vec::new();
        for (hub, &class) in on_hubs.iter().enumerate() {
            let used = on_hubs[..hub].iter().filter(|&&c| c == class).count();
            vertices.push(match self.classes.get(class) {
                Some((members, _)) => Some(*members.get(used)?),
                None => None,
            });
        }
        let hubs_seen = |class: usize| -> HubSet {
            let sees = |v| self.classes[class].1.binary_search(&v).is_ok();
            let seen = vertices.iter().positions(|vertex| vertex.is_some_and(sees));
            seen.map(|hub| 1 << hub).sum()
        };
        let (mut figure, mut covered) = (HubFigure::default(), 0);
        for (pair, (g, h)) in pairs(on_hubs.len()) {
            if vertices[g].is_some() && hubs_seen(on_hubs[g]) >> h & 1 != 0 {
                (figure, covered) = (figure.with_pair(pair), covered + 1);
            }
        }
        for (class, (members, _)) in self.classes.iter().enumerate() {
            let rest = members.len() - on_hubs.iter().filter(|&&c| c == class).count();
            let seen = hubs_seen(class);
            figure.outer[seen] += rest as u16;
            covered += rest * seen.count_ones() as usize;
        }
        (covered == edges).then_some(figure)
    }
}

/// The ways to choose disjoint groups from `supply`, each of so many vertices that are joined to
/// at least those hubs. It saturates.
fn choices(wanted: &[(HubSet, u16)], supply: &mut [u16; SETS]) -> u128 {
    match *wanted {
        [] => 1,
        [(set, count)] => binomial(offered(set, set, supply).into(), count.into()),
        [(set, count), ref later @ ..] => spread((set, count), set, later, supply),
    }
}

/// The same, with the first group taken from the sets numbered `from` or more.
fn spread(
    (set, count): (HubSet, u16),
    from: HubSet,
    later: &[(HubSet, u16)],
    supply: &mut [u16; SETS],
) -> u128 {
    if count == 0 {
        return choices(later, supply);
    }
    let Some(source) = (from..SETS).find(|&s| s & set == set && supply[s] > 0) else {
        return 0;
    };
    let (here, elsewhere) = (supply[source], offered(set, source + 1, supply));
    let mut ways = 0u128;
    for taken in count.saturating_sub(elsewhere)..=count.min(here) {
        supply[source] = here - taken;
        let rest = spread((set, count - taken), source + 1, later, supply);
        ways = ways.saturating_add(binomial(here.into(), taken.into()).saturating_mul(rest));
        if ways > Score::MAX.into() {
            break;
        }
    }
    supply[source] = here;
    ways
}

fn offered(set: HubSet, from: HubSet, supply: &[u16; SETS]) -> u16 {
    let sources = (from..SETS).filter(|&s| s & set == set);
    sources.map(|s| supply[s]).sum()
}
