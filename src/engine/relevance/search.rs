//! The two blocks, over relevance-zone lemmas.

use std::sync::Arc;

use super::lemma::{Cited, Reason, RelevanceLemma, RelevanceStore};
use super::pairing::{Defence, Seeker};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::cegar::abstraction::{Proposal, SatBlock};
use crate::engine::cegar::hitting::{MOST_CLAIMS, few_unstoppable, hit};
use crate::engine::cegar::memory::Allowance;
use crate::engine::cegar::outcome::{MILESTONE, Outcome};
use crate::engine::cegar::setting::list_targets;
use crate::engine::cegar::techniques::Techniques;
use crate::engine::cpu::accelerated;
use crate::engine::options::Abstraction;
use crate::engine::weights::{ONE, Weights, whole};
use crate::error::{Error, Halt};
use crate::game::Model;
use crate::spec::Player;

pub(super) type RelevanceOutcome<const W: usize> = Outcome<Vec<Cited<W>>, Cited<W>>;

/// With more targets than this a position takes so long that each one looks at the budget.
const MANY_TARGETS: usize = 10_000;

#[derive(Clone, Copy)]
struct RelevancePosition<'a, const W: usize> {
    red: Mask<W>,
    blue: Mask<W>,
    /// Includes every target that Blue has not touched.
    targets: &'a [Mask<W>],
    k: Score,
    budget: &'a Budget,
}

impl<const W: usize> RelevancePosition<'_, W> {
    /// Whether `lemma` decides this position, with Red to move.
    fn is_settled_by(&self, lemma: &RelevanceLemma<W>) -> bool {
        let (winner, loser, is_enough) = match lemma.reason {
            Reason::Move(..) => (self.red, self.blue, lemma.value >= self.k),
            _ => (self.blue, self.red, lemma.value < self.k),
        };
        is_enough && lemma.needs.is_subset(&winner) && !lemma.zone.meets(&loser)
    }
}

pub(super) struct RelevanceRefiner<const W: usize> {
    targets: Vec<Mask<W>>,
    bias: usize,
    weights: Weights,
    techniques: Techniques,
    cells: Mask<W>,
    abstraction: Abstraction,
    allowance: Allowance,
    pub(super) plans: RelevanceStore<W>,
    pub(super) refutations: RelevanceStore<W>,
    /// Costly lemmas that no checkpoint holds yet.
    pub(super) milestones: Vec<Cited<W>>,
    positions: u64,
    seeker: Seeker,
}

impl<const W: usize> RelevanceRefiner<W> {
    pub(super) fn new(
        model: &Model,
        techniques: Techniques,
        abstraction: Abstraction,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let cells: Mask<W> = model.board().resized();
        let (width, bias) = (cells.end(), model.game().bias().of(Player::Blue) as usize);
        Ok(Self {
            targets: list_targets(model, budget)?,
            bias,
            weights: Weights::new(bias),
            techniques,
            cells,
            abstraction,
            allowance: Allowance::new(budget),
            plans: RelevanceStore::new(width),
            refutations: RelevanceStore::new(width),
            milestones: Vec::new(),
            positions: 0,
            seeker: Seeker::new(width, bias),
        })
    }

    pub(super) fn stats(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("positions", self.positions),
            ("pairings", self.seeker.pairings),
            ("sat_calls", self.seeker.sat_calls),
        ]
    }

    /// Red holds fewer than `k` targets, and Blue has `claims` to make.
    pub(super) fn root(
        &mut self,
        red: Mask<W>,
        blue: Mask<W>,
        claims: usize,
        k: Score,
        budget: &Budget,
    ) -> Result<RelevanceOutcome<W>, Halt> {
        let targets = untouched(&self.targets, Mask::EMPTY, budget)?;
        let node = RelevancePosition {
            red,
            blue,
            targets: &targets,
            k,
            budget,
        };
        match self
            .refutations
            .fitting(blue, red, claims, |most| most < k)
            .pop()
        {
            Some(refutation) => Ok(Outcome::BlueWins(refutation)),
            None => self.blue(node, claims),
        }
    }

    /// Counts a position, and looks at the budget, the more often the longer a position takes.
    fn poll(&mut self, node: RelevancePosition<W>) -> Result<(), Halt> {
        let is_slow = node.targets.len() > MANY_TARGETS;
        let (budget, period) = (node.budget, if is_slow { 1 } else { 16 });
        self.positions += 1;
        if !self.positions.is_multiple_of(period) {
            return Ok(());
        }
        budget.add_work(period, period);
        if self
            .allowance
            .is_spent(self.plans.bytes() + self.refutations.bytes(), budget)
        {
            // The open blocks hold on to the lemmas that they have used.
            self.allowance.make_room(budget);
            (self.plans, self.refutations) = (
                RelevanceStore::new(self.cells.end()),
                RelevanceStore::new(self.cells.end()),
            );
            self.milestones.clear();
        }
        budget.check()
    }

    /// The potential of the targets that Blue has not touched, and for each cell how much Red's claim raises it.
    #[inline(always)]
    fn weigh(&self, node: RelevancePosition<W>) -> (u64, Vec<u64>) {
        let (mut total, mut rises) = (0, vec![0; self.cells.end()]);
        for target in node
            .targets
            .iter()
            .filter(|target| !target.meets(&node.blue))
        {
            let (missing, weights) = (*target - node.red, &self.weights);
            let size = missing.len();
            total += weights.of(size);
            missing
                .iter()
                .for_each(|cell| rises[cell] += weights.of(size - 1) - weights.of(size));
        }
        (total, rises)
    }

    fn blue(
        &mut self,
        node: RelevancePosition<W>,
        claims: usize,
    ) -> Result<RelevanceOutcome<W>, Halt> {
        accelerated!({
            let free = self.cells - node.red - node.blue;
            let mut plans = self
                .plans
                .fitting(node.red, node.blue, 0, |least| least >= node.k);
            let uses_sat = self.abstraction == Abstraction::Sat || claims > MOST_CLAIMS;
            let mut block = uses_sat.then(|| SatBlock::new(claims.min(free.len())));
            let (_, rises) = self.weigh(node);
            let best = |cells: Mask<W>| cells.iter().max_by_key(|&cell| rises[cell]);
            let (mut useful, mut poll) = (free, PollCounter::new(node.budget));
            let mut may_pair = self.techniques.pairing;
            loop {
                if !self.techniques.narrow_replies {
                    useful = free;
                }
                let zones = plans.iter().map(|plan| plan.zone & free);
                let reply = match &mut block {
                    None => hit(zones, &mut useful, claims, &best, &mut poll)?,
                    Some(block) => match block.propose(Mask::EMPTY, zones, node.budget)? {
                        Proposal::Reply(reply) => Some(reply),
                        Proposal::Unstoppable(_) => None,
                    },
                };
                let Some(mut reply) = reply else {
                    return Ok(Outcome::RedWins(self.few(
                        &plans,
                        (free, claims),
                        &mut poll,
                    )?));
                };
                if std::mem::take(&mut may_pair)
                    && let Some(refutation) = self.by_pairing(node, claims)?
                {
                    self.refutations.insert(&refutation);
                    return Ok(Outcome::BlueWins(refutation));
                }
                while let Some(cell) = best(free - reply).filter(|_| reply.len() < claims) {
                    reply.insert(cell);
                }
                let lemma = self.red(RelevancePosition {
                    blue: node.blue | reply,
                    ..node
                })?;
                match lemma.reason {
                    Reason::Move(..) => plans.push(lemma),
                    _ => return Ok(Outcome::BlueWins(lemma)),
                }
            }
        })
    }

    fn red(&mut self, node: RelevancePosition<W>) -> Result<Cited<W>, Halt> {
        accelerated!({
            let before = self.positions;
            self.poll(node)?;
            let alive: Vec<_> = untouched(node.targets, node.blue, node.budget)?;
            let lemma = Arc::new(self.decide(RelevancePosition {
                targets: &alive,
                ..node
            })?);
            debug_assert!(node.is_settled_by(&lemma));
            match lemma.reason {
                Reason::Move(..) => self.plans.insert(&lemma),
                _ => self.refutations.insert(&lemma),
            }
            if self.positions - before >= MILESTONE {
                self.milestones.push(Arc::clone(&lemma));
            }
            Ok(lemma)
        })
    }

    /// Here `node.targets` are exactly those that Blue has not touched.
    #[inline(always)]
    fn decide(&mut self, node: RelevancePosition<W>) -> Result<RelevanceLemma<W>, Halt> {
        let (free, bias) = (self.cells - node.red - node.blue, self.bias);
        let held = node
            .targets
            .iter()
            .filter(|target| target.is_subset(&node.red))
            .count() as Score;
        if let Some(plan) = finishing_move(node, held) {
            return Ok(plan);
        }
        let (total, rises) = self.weigh(node);
        let is_empty = total == held * ONE;
        let most = Score::from(whole(total + rises.iter().max().unwrap_or(&0)));
        if most < node.k && (self.techniques.potential || is_empty) {
            return Ok(self.by_potential(node));
        }

        let mut refutations = self
            .refutations
            .fitting(node.blue, node.red, bias, |most| most < node.k);
        loop {
            let zones = refutations.iter().map(|refutation| refutation.zone);
            let Some(cell) = zones
                .fold(free, |common, zone| common & zone)
                .iter()
                .max_by_key(|&cell| rises[cell])
            else {
                let few = self.few(&refutations, (free, 1), &mut PollCounter::new(node.budget))?;
                return Ok(by_replies(node, few));
            };
            match self.blue(
                RelevancePosition {
                    red: node.red.with(cell),
                    ..node
                },
                bias,
            )? {
                Outcome::BlueWins(refutation) => refutations.push(refutation),
                Outcome::RedWins(plans) => {
                    let zone = plans
                        .iter()
                        .fold(Mask::only(cell), |all, plan| all | plan.zone);
                    return Ok(RelevanceLemma {
                        needs: zone & node.red,
                        zone,
                        value: node.k,
                        reason: Reason::Move(Some(cell), plans),
                    });
                }
            }
        }
    }

    /// A few of `lemmas`, small ones if possible, that the cells and claims of a `turn` still
    /// cannot all touch.
    fn few(
        &self,
        lemmas: &[Cited<W>],
        turn: (Mask<W>, usize),
        poll: &mut PollCounter,
    ) -> Result<Vec<Cited<W>>, Halt> {
        let (zone, techniques) = (|lemma: &Cited<W>| lemma.zone, &self.techniques);
        accelerated!(few_unstoppable(
            lemmas,
            zone,
            |lemma| lemma.zone.len(),
            turn,
            techniques,
            poll
        ))
    }

    /// Drops Blue's cells one by one, as long as `admit` accepts the targets that this revives.
    fn core_for(&self, blue: Mask<W>, mut admit: impl FnMut(&[Mask<W>]) -> bool) -> Mask<W> {
        let (mut core, mut revived) = (blue, Vec::new());
        for cell in blue.iter() {
            revived.clear();
            revived.extend(
                self.targets
                    .iter()
                    .filter(|&&target| target & core == Mask::only(cell)),
            );
            if admit(&revived) {
                core.remove(cell);
            }
        }
        core
    }

    fn by_potential(&self, node: RelevancePosition<W>) -> RelevanceLemma<W> {
        let bound = |targets: &[Mask<W>]| {
            let (total, rises) = self.weigh(RelevancePosition {
                blue: Mask::EMPTY,
                targets,
                ..node
            });
            Score::from(whole(total + rises.iter().max().unwrap_or(&0)))
        };
        let mut targets = node.targets.to_vec();
        let core = self.core_for(node.blue, |revived| {
            let count = targets.len();
            targets.extend(revived);
            let is_held = revived.is_empty() || bound(&targets) < node.k;
            targets.truncate(if is_held { targets.len() } else { count });
            is_held
        });
        let zone = targets.iter().fold(core, |all, &target| all | target) - node.red;
        RelevanceLemma {
            needs: core,
            zone,
            value: bound(&targets),
            reason: Reason::Potential,
        }
    }

    /// Blue's `claims`, and a pairing after them, if Red must get no further target.
    fn by_pairing(
        &mut self,
        node: RelevancePosition<W>,
        claims: usize,
    ) -> Result<Option<Cited<W>>, Halt> {
        let alive = node
            .targets
            .iter()
            .filter(|target| !target.meets(&node.blue));
        let missing = alive.map(|&target| target - node.red);
        if node.k > 1 && missing.clone().filter(Mask::is_empty).count() as Score + 1 != node.k {
            return Ok(None);
        }
        let missing = || missing.filter(|cells| !cells.is_empty()).collect();
        let Some(Defence { claims, pairs }) = self.seeker.find(missing, claims, node.budget)?
        else {
            return Ok(None);
        };
        let is_paired = |target: &Mask<W>| {
            pairs
                .iter()
                .any(|&(a, b)| target.contains(a) && target.contains(b))
        };
        let core = self.core_for(node.blue | claims, |revived| revived.iter().all(is_paired));
        let zone = pairs.iter().fold(core, |all, &(a, b)| all.with(a).with(b));
        Ok(Some(Arc::new(RelevanceLemma {
            needs: core,
            zone,
            value: node.k - 1,
            reason: Reason::Pairing(pairs),
        })))
    }
}

/// The targets that miss `blue`. The copy can take hundreds of megabytes, so it looks at the budget.
#[inline(always)]
fn untouched<const W: usize>(
    targets: &[Mask<W>],
    blue: Mask<W>,
    budget: &Budget,
) -> Result<Vec<Mask<W>>, Halt> {
    let mut kept = Vec::new();
    for part in targets.chunks(MANY_TARGETS) {
        if part.len() == MANY_TARGETS {
            budget.check()?;
        }
        kept.extend(part.iter().filter(|target| !target.meets(&blue)));
    }
    Ok(kept)
}

/// The plan of one claim that brings Red from `held` targets to the threshold.
#[inline(always)]
fn finishing_move<const W: usize>(
    node: RelevancePosition<W>,
    held: Score,
) -> Option<RelevanceLemma<W>> {
    let mut last_cells: Vec<usize> = node
        .targets
        .iter()
        .map(|&target| target - node.red)
        .filter(|missing| missing.len() == 1)
        .filter_map(|missing| missing.first())
        .collect();
    last_cells.sort_unstable();
    let cell = last_cells
        .chunk_by(|a, b| a == b)
        .find(|run| held + run.len() as Score >= node.k)?[0];
    let finished = node
        .targets
        .iter()
        .filter(|target| target.is_subset(&node.red.with(cell)));
    let zone = finished
        .take(node.k as usize)
        .fold(Mask::EMPTY, |all, &target| all | target);
    Some(RelevanceLemma {
        needs: zone & node.red,
        zone,
        value: node.k,
        reason: Reason::Move(Some(cell), Vec::new()),
    })
}

/// The refutation made of `refutations`, of which no free cell touches all.
#[inline(always)]
fn by_replies<const W: usize>(
    node: RelevancePosition<W>,
    refutations: Vec<Cited<W>>,
) -> RelevanceLemma<W> {
    let (mut needs, mut zone, mut common, mut value) = (Mask::EMPTY, Mask::EMPTY, node.blue, 0);
    for refutation in &refutations {
        needs |= refutation.needs & node.blue;
        (zone, common, value) = (
            zone | refutation.zone,
            common & refutation.zone,
            value.max(refutation.value),
        );
    }
    RelevanceLemma {
        needs: needs | common,
        zone,
        value,
        reason: Reason::Replies(refutations),
    }
}
