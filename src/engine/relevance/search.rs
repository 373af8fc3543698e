//! The two blocks, over relevance-zone lemmas.

use std::sync::Arc;

use super::canonical::Relabellings;
use super::images::Images;
use super::lemma::{Cited, Lemma, Reason, Store};
use super::node::{Node, by_replies, finishing_move, last_cells, plan};
use super::pairing::{Defence, Seeker};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::cegar::abstraction::{Proposal, SatBlock};
use crate::engine::cegar::hitting::{few_unstoppable, hit};
use crate::engine::cegar::memory::Allowance;
use crate::engine::cegar::outcome::{MILESTONE, Outcome};
use crate::engine::cegar::setting::list_targets;
use crate::engine::cpu::accelerated;
use crate::engine::tuning::CegarTuning;

use crate::engine::weights::{ONE, Weights, whole};
use crate::error::{Error, Halt};
use crate::game::Model;
use crate::spec::Player;

pub(super) type Answer<const W: usize> = Outcome<Vec<Cited<W>>, Cited<W>>;

/// With more targets than this a position takes so long that each one looks at the budget.
const MANY_TARGETS: usize = 10_000;

pub(super) struct Refiner<const W: usize> {
    targets: Vec<Mask<W>>,
    bias: usize,
    weights: Weights,
    tuning: CegarTuning,
    cells: Mask<W>,

    allowance: Allowance,
    plans: Store<W>,
    refutations: Store<W>,
    images: Images<W>,
    /// Costly lemmas that no checkpoint holds yet.
    pub(super) milestones: Vec<Cited<W>>,
    positions: u64,
    seeker: Seeker,
}

impl<const W: usize> Refiner<W> {
    pub(super) fn new(
        model: &Arc<Model>,
        tuning: CegarTuning,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let cells: Mask<W> = model.board().resized();
        let (width, bias) = (cells.end(), model.game().bias().of(Player::Blue) as usize);
        let targets = list_targets(model, budget)?;
        Ok(Self {
            images: Images::new(model, targets.len(), tuning),
            targets,
            bias,
            weights: Weights::new(bias),
            tuning,
            cells,
            allowance: Allowance::new(budget),
            plans: Store::new(width),
            refutations: Store::new(width),
            milestones: Vec::new(),
            positions: 0,
            seeker: Seeker::new(width, bias, tuning),
        })
    }

    pub(super) fn stats(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("positions", self.positions),
            ("pairings", self.seeker.pairings),
            ("sat_calls", self.seeker.sat_calls),
            ("images", self.images.found),
        ]
    }

    #[inline(always)]
    fn learn(&mut self, lemma: &Cited<W>) {
        match lemma.is_plan() {
            true => self.plans.insert(lemma),
            false => self.refutations.insert(lemma),
        }
    }

    /// Takes in a lemma of a checkpoint.
    pub(super) fn restore(&mut self, lemma: &Cited<W>) {
        self.learn(lemma);
        self.images.restore(lemma, self.cells);
    }

    /// Keeps a lemma that stands for `work` positions.
    fn keep(&mut self, lemma: &Cited<W>, work: u64) {
        accelerated!(self.learn(lemma));
        if work >= MILESTONE {
            self.milestones.push(Arc::clone(lemma));
        }
    }

    /// Every position scans the stores, so an image that its class gives again is seldom worth a place.
    #[inline(always)]
    fn keep_image(&mut self, image: &Cited<W>, work: u64) {
        if work >= MILESTONE {
            self.keep(image, work);
        }
    }

    /// Red holds fewer than `k` targets, and Blue has `claims` to make.
    pub(super) fn root(
        &mut self,
        red: Mask<W>,
        blue: Mask<W>,
        claims: usize,
        k: Score,
        budget: &Budget,
    ) -> Result<Answer<W>, Halt> {
        let targets = untouched(&self.targets, Mask::EMPTY, budget)?;
        let node = Node {
            red,
            blue,
            targets: &targets,
            k,
            budget,
        };
        let mut stored = self.refutations.fitting(blue, red, claims, |most| most < k);
        match stored.pop() {
            Some(refutation) => Ok(Outcome::BlueWins(refutation)),
            None => self.blue(node, claims),
        }
    }

    /// Counts a position, and looks at the budget, the more often the longer a position takes.
    fn poll(&mut self, node: Node<W>) -> Result<(), Halt> {
        let is_slow = node.targets.len() > MANY_TARGETS;
        let (budget, period) = (node.budget, if is_slow { 1 } else { 16 });
        self.positions += 1;
        if !self.positions.is_multiple_of(period) {
            return Ok(());
        }
        budget.add_work(period, period);
        let bytes = self.plans.bytes() + self.refutations.bytes() + self.images.bytes();
        if self.allowance.is_spent(bytes, budget) {
            // The open blocks hold on to the lemmas that they have used.
            self.allowance.make_room(budget);
            self.plans = Store::new(self.cells.end());
            self.refutations = Store::new(self.cells.end());
            self.images.forget();
            self.milestones.clear();
        }
        budget.check()
    }

    /// The potential of the targets that Blue has not touched, and for each cell how much Red's claim raises it.
    #[inline(always)]
    fn weigh(&self, node: Node<W>) -> (u64, Vec<u64>) {
        let mut rises = vec![0; self.cells.end()];
        (self.add_weights(node.missing(), &mut rises), rises)
    }

    /// The potential of targets that lack these cells. It adds to the `rises` of the cells.
    #[inline(always)]
    fn add_weights(&self, missing: impl Iterator<Item = Mask<W>>, rises: &mut [u64]) -> u64 {
        let mut total = 0;
        for missing in missing {
            let (size, weights) = (missing.len(), &self.weights);
            total += weights.of(size);
            for cell in missing.iter() {
                rises[cell] += weights.of(size - 1) - weights.of(size);
            }
        }
        total
    }

    fn blue(&mut self, node: Node<W>, claims: usize) -> Result<Answer<W>, Halt> {
        accelerated!({
            let free = self.cells - node.red - node.blue;
            let mut plans = self
                .plans
                .fitting(node.red, node.blue, 0, |least| least >= node.k);
            let uses_sat = self.tuning.uses_sat(claims);
            let mut block = uses_sat.then(|| SatBlock::new(claims.min(free.len())));
            let (total, rises) = self.weigh(node);
            let best = |cells: Mask<W>| cells.iter().max_by_key(|&cell| rises[cell]);
            let mut poll = PollCounter::new(node.budget);
            let (mut is_first, mut here) = (true, None);
            loop {
                let zones = plans.iter().map(|plan| plan.zone & free);
                let reply = match &mut block {
                    None => hit(zones, free, claims, &best, &mut poll)?,
                    Some(block) => match block.propose(Mask::EMPTY, zones, node.budget)? {
                        Proposal::Reply(reply) => Some(reply),
                        Proposal::Unstoppable(_) => None,
                    },
                };
                let Some(mut reply) = reply else {
                    let few = self.few(&plans, (free, claims), &mut poll)?;
                    return Ok(Outcome::RedWins(few));
                };
                if std::mem::take(&mut is_first) {
                    here = self.images.relabellings(node.red, node.blue);
                    if let Some(refutation) =
                        self.without_search(node, (claims, total), here.as_ref())?
                    {
                        return Ok(Outcome::BlueWins(refutation));
                    }
                }
                while let Some(cell) = best(free - reply).filter(|_| reply.len() < claims) {
                    reply.insert(cell);
                }
                let lemma = self.after(node, reply, &mut here)?;
                if !lemma.is_plan() {
                    return Ok(Outcome::BlueWins(lemma));
                }
                plans.push(lemma);
            }
        })
    }

    /// A refutation that Blue completes with her `claims`: an image of a known one, or a pairing.
    #[inline(always)]
    fn without_search(
        &mut self,
        node: Node<W>,
        (claims, potential): (usize, u64),
        here: Option<&Relabellings<W>>,
    ) -> Result<Option<Cited<W>>, Halt> {
        if let Some(here) = here
            && let Some((image, work)) = self.images.refutation(here, claims, node.k)
        {
            self.keep_image(&image, work);
            return Ok(Some(image));
        }
        if !self.tuning.pairing {
            return Ok(None);
        }
        Ok(self
            .by_pairing(node, (claims, potential))?
            .inspect(|refutation| {
                self.keep(refutation, 1);
                here.inspect(|here| self.images.file(here, refutation, 1));
            }))
    }

    /// The lemma that decides the position after Blue's `reply`. `here` is about the position before.
    #[inline(always)]
    fn after(
        &mut self,
        node: Node<W>,
        reply: Mask<W>,
        here: &mut Option<Relabellings<W>>,
    ) -> Result<Cited<W>, Halt> {
        let next = Node {
            blue: node.blue | reply,
            ..node
        };
        // Where Blue's cells chose among the relabellings, her reply must have its say too.
        let there = (here.as_ref().filter(|here| !here.are_all))
            .and_then(|_| self.images.relabellings(next.red, next.blue));
        if let Some(relabellings) = there.as_ref().or(here.as_ref())
            && let Some((image, work)) = self.images.plan(relabellings, reply, node.k)
        {
            debug_assert!(next.is_settled_by(&image));
            self.keep_image(&image, work);
            return Ok(image);
        }
        let before = self.positions;
        let lemma = self.red(next)?;
        let work = self.positions - before;
        self.images.earn(node.red, work, self.positions);
        if here.is_none() {
            *here = self.images.relabellings(node.red, node.blue);
        }
        if let Some(relabellings) = there.as_ref().filter(|_| lemma.is_plan()).or(here.as_ref()) {
            self.images.file(relabellings, &lemma, work);
        }
        if here.is_none() || work >= self.tuning.least_shared_work {
            self.keep(&lemma, work);
        }
        Ok(lemma)
    }

    fn red(&mut self, node: Node<W>) -> Result<Cited<W>, Halt> {
        accelerated!({
            self.poll(node)?;
            let targets = &untouched(node.targets, node.blue, node.budget)?;
            let lemma = Arc::new(self.decide(Node { targets, ..node })?);
            debug_assert!(node.is_settled_by(&lemma));
            Ok(lemma)
        })
    }

    /// Here `node.targets` are exactly those that Blue has not touched.
    #[inline(always)]
    fn decide(&mut self, node: Node<W>) -> Result<Lemma<W>, Halt> {
        let (free, bias) = (self.cells - node.red - node.blue, self.bias);
        let is_held = |target: &&Mask<W>| target.is_subset(&node.red);
        let held = node.targets.iter().filter(is_held).count() as Score;
        let last_cells = last_cells(node);
        if let Some(lemma) = finishing_move(node, held, &last_cells) {
            return Ok(lemma);
        }
        let (total, rises) = self.weigh(node);
        let is_empty = total == held * ONE;
        if most_score(total, &rises) < node.k && (self.tuning.potential || is_empty) {
            return Ok(self.by_potential(node, total, rises));
        }

        let mut merits = rises;
        if self.images.are_many {
            for run in last_cells.chunk_by(|a, b| a == b) {
                merits[run[0]] = merits[run[0]].saturating_mul(1 + run.len() as u64);
            }
        }
        let mut refutations = self
            .refutations
            .fitting(node.blue, node.red, bias, |most| most < node.k);
        loop {
            let zones = refutations.iter().map(|refutation| refutation.zone);
            let common = zones.fold(free, |common, zone| common & zone);
            let Some(cell) = common.iter().max_by_key(|&cell| merits[cell]) else {
                let few = self.few(&refutations, (free, 1), &mut PollCounter::new(node.budget))?;
                return Ok(by_replies(node, few));
            };
            let red = node.red.with(cell);
            match self.blue(Node { red, ..node }, bias)? {
                Outcome::BlueWins(refutation) => refutations.push(refutation),
                Outcome::RedWins(plans) => {
                    let zone = (plans.iter()).fold(Mask::only(cell), |all, plan| all | plan.zone);
                    return Ok(plan(node, cell, zone, plans));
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
        let zone = |lemma: &Cited<W>| lemma.zone;
        let cost = |lemma: &Cited<W>| lemma.zone.len();
        accelerated!(few_unstoppable(lemmas, zone, cost, turn, poll))
    }

    /// Drops Blue's cells one by one, as long as `admit` accepts the targets that this revives.
    #[inline(always)]
    fn core_for(&self, blue: Mask<W>, mut admit: impl FnMut(&[Mask<W>]) -> bool) -> Mask<W> {
        let (mut core, mut revived) = (blue, Vec::new());
        for cell in blue.iter() {
            revived.clear();
            let is_revived = |&&target: &&Mask<W>| target & core == Mask::only(cell);
            revived.extend(self.targets.iter().filter(is_revived));
            if admit(&revived) {
                core.remove(cell);
            }
        }
        core
    }

    /// The refutation of a position whose potential is too small. `total` and `rises` are those of `weigh`.
    fn by_potential(&self, node: Node<W>, mut total: u64, mut rises: Vec<u64>) -> Lemma<W> {
        accelerated!({
            let mut zone = (node.targets.iter()).fold(Mask::EMPTY, |all, &target| all | target);
            let mut raised = Vec::new();
            let core = self.core_for(node.blue, |revived| {
                raised.clone_from(&rises);
                let missing = revived.iter().map(|&target| target - node.red);
                let more = total + self.add_weights(missing, &mut raised);
                let is_held = revived.is_empty() || most_score(more, &raised) < node.k;
                if is_held {
                    total = more;
                    std::mem::swap(&mut rises, &mut raised);
                    revived.iter().for_each(|&target| zone |= target);
                }
                is_held
            });
            Lemma {
                needs: core,
                zone: (zone | core) - node.red,
                value: most_score(total, &rises),
                reason: Reason::Potential,
            }
        })
    }

    /// Blue's claims, and a pairing after them, if Red must get no further target. `turn` is the number
    /// of those claims, and the potential.
    fn by_pairing(&mut self, node: Node<W>, turn: (usize, u64)) -> Result<Option<Cited<W>>, Halt> {
        let missing = node.missing();
        if node.k > 1 && missing.clone().filter(Mask::is_empty).count() as Score + 1 != node.k {
            return Ok(None);
        }
        let missing = || missing.filter(|cells| !cells.is_empty()).collect();
        let Some(Defence { claims, pairs }) =
            self.seeker
                .find(missing, turn, self.positions, node.budget)?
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
        Ok(Some(Arc::new(Lemma {
            needs: core,
            zone,
            value: node.k - 1,
            reason: Reason::Pairing(pairs),
        })))
    }
}

/// The bound that the potential gives with Red to move.
#[inline(always)]
fn most_score(total: u64, rises: &[u64]) -> Score {
    Score::from(whole(total + rises.iter().max().unwrap_or(&0)))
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
