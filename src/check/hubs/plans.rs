//! The conditions on each step about hubs.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::blow_up::BlowUp;
use super::census::PatternCensus;
use super::offer::{HubOffer, MAX_HUBS};
use crate::budget::Budget;
use crate::certificate::{
    Batch, HubClaim, HubEdge, HubGraph, HubPlan, HubReason, Id, Permutation, Remainder, Step, ones,
};
use crate::check::certified::Certified;
use crate::check::effort::Effort;
use crate::check::flaw::{Checked, Flaw, require};
use crate::check::graph::{edge, ends};
use crate::spec::{Game, Player};

/// Red's graph, with the size of every group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RedGraph {
    hubs: u32,
    pairs: u32,
    groups: [u32; 1 << MAX_HUBS],
}

impl RedGraph {
    /// The step's groups are sets of at most [`MAX_HUBS`] hubs.
    pub(super) fn of(step: &HubGraph) -> Self {
        let mut graph = Self::of_hubs(step.hubs, step.pairs);
        for &(joined, size) in &step.groups {
            graph.groups[joined as usize] = size;
        }
        graph
    }

    /// The graph with no edge but those between hubs.
    fn of_hubs(hubs: u32, pairs: u32) -> Self {
        Self {
            hubs,
            pairs,
            groups: [0; 1 << MAX_HUBS],
        }
    }

    fn all_hubs(&self) -> u32 {
        (1 << self.hubs) - 1
    }

    fn all_pairs(&self) -> u32 {
        (1 << (self.hubs * (self.hubs - 1) / 2)) - 1
    }

    /// A vertex of the group `joined`, which has one, is also joined to `more`.
    pub(super) fn with_spokes(mut self, joined: u32, more: u32) -> Self {
        self.groups[joined as usize] -= u32::from(joined != 0);
        self.groups[(joined | more) as usize] += 1;
        self
    }

    pub(super) fn blow_up(&self) -> BlowUp {
        let mut graph = BlowUp::default();
        for hub in 0..self.hubs as usize {
            let joined = (0..hub).filter(|&other| self.pairs >> edge(other, hub) & 1 != 0);
            graph.push(1, joined.map(|other| 1 << other).sum());
        }
        for (joined, &size) in (0..).zip(&self.groups).filter(|(_, size)| **size > 0) {
            graph.push(size, joined);
        }
        graph
    }
}

struct PlanFact {
    graph: Id<HubGraph>,
    turn: u32,
    least: u64,
    needs: HubOffer,
}

enum HubFact {
    /// With its copies of H.
    Graph(Box<(RedGraph, u64)>),
    Plan(PlanFact),
    Remainder {
        n: u32,
        least: u64,
    },
    /// A step of another kind.
    Other,
}

/// By graph, group and two hubs: whether a vertex of the group is barred from joining both.
type Exclusions = FxHashMap<(Id<HubGraph>, u32, u32), bool>;

/// Checks the steps about hubs in one game, in order.
pub(in crate::check) struct HubChecker {
    census: PatternCensus,
    effort: Effort,
    facts: Vec<HubFact>,
    exclusions: RefCell<Exclusions>,
}

impl HubChecker {
    pub(in crate::check) fn new(game: &Game, budget: &Budget) -> Checked<Self> {
        Ok(Self {
            census: PatternCensus::new(game)?,
            effort: Effort::new(budget.clone()),
            facts: Vec::new(),
            exclusions: RefCell::default(),
        })
    }

    /// Takes the step with this number as a fact, if it follows from the facts and the file's
    /// earlier games. Gives the lower bound that it claims for the game, or else 0.
    pub(in crate::check) fn accept(
        &mut self,
        number: usize,
        step: &Step,
        earlier: &[Certified],
    ) -> Checked<u64> {
        self.effort.start_record()?;
        let (fact, claimed) = match step {
            Step::HubGraph(step) => (self.check_graph(step)?, 0),
            Step::HubPlan(step) => (self.check_plan(step)?, 0),
            Step::Remainder(step) => (self.check_remainder(step, earlier)?, 0),
            &Step::HubClaim(HubClaim { least, plan }) => {
                self.check_start(plan, self.census.n as u32, self.census.first, least)?;
                (HubFact::Other, least)
            }
            _ => return Err(Flaw::WrongKind),
        };
        self.facts.resize_with(number, || HubFact::Other);
        self.facts.push(fact);
        Ok(claimed)
    }

    fn graph(&self, id: Id<HubGraph>) -> Checked<&(RedGraph, u64)> {
        match self.facts.get(id.number() as usize) {
            Some(HubFact::Graph(graph)) => Ok(graph),
            _ => Err(Flaw::WrongKind),
        }
    }

    /// A plan for this turn, and for `least` or more.
    fn plan(&self, id: Id<HubPlan>, turn: u32, least: u64) -> Checked<&PlanFact> {
        let Some(HubFact::Plan(plan)) = self.facts.get(id.number() as usize) else {
            return Err(Flaw::WrongKind);
        };
        require(plan.turn == turn, Flaw::BadClock)?;
        require(plan.least >= least, Flaw::WeakBound)?;
        Ok(plan)
    }

    /// Whether no vertex of the group `joined`, which has one, may be joined to both of `both`.
    fn excludes(&self, id: Id<HubGraph>, joined: u32, both: u32) -> Checked<bool> {
        if let Some(&known) = self.exclusions.borrow().get(&(id, joined, both)) {
            return Ok(known);
        }
        let grown = self.graph(id)?.0.with_spokes(joined, both);
        let found = self.census.is_forbidden(&grown.blow_up(), &self.effort)?;
        (self.exclusions.borrow_mut()).insert((id, joined, both), found);
        Ok(found)
    }

    fn serves(&self, offer: &HubOffer, plan: &PlanFact) -> Checked<bool> {
        let hubs = self.graph(plan.graph)?.0.hubs;
        let batches = offer.batches.len() + plan.needs.batches.len();
        self.effort.spend(batches << (2 * hubs))?;
        let excludes = |joined, both| self.excludes(plan.graph, joined, both);
        offer.serves(&plan.needs, hubs, &excludes)
    }

    fn check_graph(&self, step: &HubGraph) -> Checked<HubFact> {
        require((1..=MAX_HUBS).contains(&step.hubs), Flaw::BadCounts)?;
        let mut graph = RedGraph::of_hubs(step.hubs, step.pairs);
        require(graph.pairs <= graph.all_pairs(), Flaw::BadCounts)?;
        let mut last = 0;
        for &(joined, size) in &step.groups {
            let fits = last < joined && joined <= graph.all_hubs() && self.is_count(size);
            require(fits, Flaw::BadCounts)?;
            (graph.groups[joined as usize], last) = (size, joined);
        }
        let host = graph.blow_up();
        let is_forbidden = self.census.is_forbidden(&host, &self.effort)?;
        require(!is_forbidden, Flaw::ForbiddenArena)?;
        let copies = self.census.copies(&host, &self.effort)?;
        Ok(HubFact::Graph(Box::new((graph, copies))))
    }

    fn is_count(&self, count: u32) -> bool {
        (1..=self.census.n).contains(&(count as usize))
    }

    fn check_plan(&self, step: &HubPlan) -> Checked<HubFact> {
        let &(graph, copies) = self.graph(step.graph)?;
        require(step.turn <= self.census.bias, Flaw::BadClock)?;
        self.check_needs(step, &graph)?;
        let plan = PlanFact {
            graph: step.graph,
            turn: step.turn,
            least: step.least,
            needs: HubOffer {
                clean: step.clean,
                pairs: step.pairs,
                batches: step.batches.clone(),
            },
        };
        match (&step.reason, step.turn) {
            (HubReason::Copies, _) => require(copies >= step.least, Flaw::SmallGain)?,
            (HubReason::Restart(cited), 0) => {
                let fact = self.facts.get(cited.number() as usize);
                let Some(&HubFact::Remainder { n, least }) = fact else {
                    return Err(Flaw::WrongKind);
                };
                require(self.census.may_restart, Flaw::NoRestart)?;
                require(step.clean >= n, Flaw::NotInside)?;
                require(copies.saturating_add(least) >= step.least, Flaw::SmallGain)?;
            }
            (
                HubReason::Move {
                    edge,
                    permutation,
                    plan: cited,
                },
                0,
            ) => {
                let cited = self.plan(*cited, 1, step.least)?;
                let (graph, offer) = renamed(claim(graph, &plan.needs, *edge)?, permutation)?;
                require(self.graph(cited.graph)?.0 == graph, Flaw::OtherPosition)?;
                require(self.serves(&offer, cited)?, Flaw::NotInside)?;
            }
            (HubReason::Replies(cited), 1..) => self.check_replies(&plan, cited)?,
            _ => return Err(Flaw::BadClock),
        }
        Ok(HubFact::Plan(plan))
    }

    /// The free edges are between vertices that the graph has, and are not Red's.
    fn check_needs(&self, step: &HubPlan, graph: &RedGraph) -> Checked {
        let unclaimed = graph.all_pairs() & !graph.pairs;
        require(step.pairs & !unclaimed == 0, Flaw::BadCounts)?;
        require(step.clean as usize <= self.census.n, Flaw::BadCounts)?;
        let (mut left, mut last) = (graph.groups, (0, 0));
        left[0] = self.census.n as u32;
        for batch in &step.batches {
            let (joined, free, count) = (batch.joined, batch.free, batch.count);
            let is_type = free != 0 && free & joined == 0 && free | joined <= graph.all_hubs();
            require(is_type && last < (joined, free), Flaw::BadCounts)?;
            let left = &mut left[joined as usize];
            require((1..=*left).contains(&count), Flaw::BadCounts)?;
            (*left, last) = (*left - count, (joined, free));
        }
        Ok(())
    }

    fn check_replies(&self, plan: &PlanFact, cited: &[Id<HubPlan>]) -> Checked {
        let is_last_claim = plan.turn == self.census.bias;
        let turn = if is_last_claim { 0 } else { plan.turn + 1 };
        let cited = cited.iter().map(|&id| self.plan(id, turn, plan.least));
        let cited: Vec<_> = cited.try_collect()?;
        let keep_the_graph = cited.iter().all(|next| next.graph == plan.graph);
        require(keep_the_graph, Flaw::OtherPosition)?;
        let outcomes = self.blue_claims(plan)?;
        // A claim elsewhere is read as one of these, so there must be one.
        require(!outcomes.is_empty(), Flaw::GameOver)?;
        'outcomes: for offer in outcomes {
            for next in &cited {
                if self.serves(&offer, next)? {
                    continue 'outcomes;
                }
            }
            return Err(Flaw::Blockable);
        }
        Ok(())
    }

    /// What each claim of Blue's leaves, but for those that the last-edge fact makes needless.
    fn blue_claims(&self, plan: &PlanFact) -> Checked<Vec<HubOffer>> {
        let (needs, mut outcomes) = (&plan.needs, Vec::new());
        if let Some(clean) = needs.clean.checked_sub(1) {
            outcomes.push(HubOffer {
                clean,
                ..needs.clone()
            });
        }
        outcomes.extend(ones(needs.pairs.into()).map(|pair| needs.without_pair(pair)));
        for (place, &Batch { joined, free, .. }) in needs.batches.iter().enumerate() {
            for hub in ones(free.into()) {
                let is_single = |batch: &Batch| (batch.joined, batch.free) == (joined, 1 << hub);
                let mut is_needless = free != 1 << hub && needs.batches.iter().any(is_single);
                for other in ones((free & !(1 << hub)).into()) {
                    let both = 1 << hub | 1 << other;
                    is_needless = is_needless && self.excludes(plan.graph, joined, both)?;
                }
                if !is_needless {
                    outcomes.push(needs.without_spoke(place, hub, joined));
                }
            }
        }
        Ok(outcomes)
    }

    fn check_remainder(&self, step: &Remainder, earlier: &[Certified]) -> Checked<HubFact> {
        let &Remainder { n, least, plan } = step;
        require(self.is_count(n), Flaw::BadCounts)?;
        if let Some(plan) = plan {
            self.check_start(plan, n, Player::Red, least)?;
        } else {
            self.effort.spend(64 * earlier.len())?;
            let gives_enough = |proved: &&Certified| proved.bounds().lower >= least;
            let mut games = earlier.iter().filter(gives_enough).map(Certified::game);
            let is_proved = games.any(|game| self.census.is_remainder(game, n as usize));
            require(is_proved, Flaw::UnprovedRemainder)?;
        }
        Ok(HubFact::Remainder { n, least })
    }

    /// The plan gives `least` on an empty K_n.
    fn check_start(&self, plan: Id<HubPlan>, n: u32, first: Player, least: u64) -> Checked {
        let plan = self.plan(plan, u32::from(first == Player::Blue), least)?;
        let graph = self.graph(plan.graph)?.0;
        let is_empty = graph.pairs == 0 && graph.groups.iter().all(|&size| size == 0);
        require(is_empty && n >= graph.hubs, Flaw::NotTheStart)?;
        let others = n - graph.hubs;
        let board = HubOffer {
            clean: others,
            pairs: graph.all_pairs(),
            batches: vec![Batch {
                joined: 0,
                free: graph.all_hubs(),
                count: others,
            }],
        };
        require(self.serves(&board, plan)?, Flaw::NotTheStart)
    }
}

/// Red's graph and the free edges after he claims one of them.
fn claim(mut graph: RedGraph, offer: &HubOffer, edge: HubEdge) -> Checked<(RedGraph, HubOffer)> {
    match edge {
        HubEdge::Pair(pair) => {
            let is_free = ones(offer.pairs.into()).contains(&(pair as usize));
            require(is_free, Flaw::IllegalMove)?;
            graph.pairs |= 1 << pair;
            Ok((graph, offer.without_pair(pair as usize)))
        }
        HubEdge::Spoke { batch, hub } => {
            let (place, hub) = (batch as usize, hub as usize);
            let &Batch { joined, free, .. } = offer.batches.get(place).ok_or(Flaw::IllegalMove)?;
            require(ones(free.into()).contains(&hub), Flaw::IllegalMove)?;
            let mut after = offer.without_spoke(place, hub, joined | 1 << hub);
            after.clean = after.clean.saturating_sub(u32::from(joined == 0));
            Ok((graph.with_spokes(joined, 1 << hub), after))
        }
    }
}

fn renamed(
    (graph, mut offer): (RedGraph, HubOffer),
    permutation: &Permutation,
) -> Checked<(RedGraph, HubOffer)> {
    let images = permutation.images();
    if images.is_empty() {
        return Ok((graph, offer));
    }
    let is_onto = images.iter().copied().sorted().eq(0..graph.hubs as u8);
    require(is_onto, Flaw::BadPermutation)?;
    let set = |set: u32| ones(set.into()).map(|hub| 1 << images[hub]).sum::<u32>();
    let pair = |(g, h): (usize, usize)| 1 << edge(images[g].into(), images[h].into());
    let pairs = |pairs: u32| ones(pairs.into()).map(ends).map(pair).sum::<u32>();
    let mut image = RedGraph::of_hubs(graph.hubs, pairs(graph.pairs));
    for joined in 1..=graph.all_hubs() {
        image.groups[set(joined) as usize] = graph.groups[joined as usize];
    }
    offer.pairs = pairs(offer.pairs);
    for batch in &mut offer.batches {
        (batch.joined, batch.free) = (set(batch.joined), set(batch.free));
    }
    Ok((image, offer))
}
