//! Relevance-zone lemmas, which hold whatever else the players have claimed (the relevance-zone lemma fact).
//!
//! A pairing is the strategy of Hales and Jewett, except that some targets may be left without a pair,
//! and that at bias 1:b a cell may have b partners.

use rustc_hash::FxHashMap;

use super::blocking::require_unblockable;
use super::checker::Checker;
use super::facts::RelevanceFact;
use super::flaw::{Checked, Flaw, require};
use super::lemmas::Tempo;
use super::list::SetList;
use crate::bounds::Verdict;
use crate::certificate::{
    Automorphism, CellNumber, Id, RelevanceImage, RelevanceLemma, RelevancePlan, RelevanceReason,
    RelevanceRefutation, State, StatedSet,
};
use crate::spec::{Player, Rules};

impl Checker {
    /// The lemma's sets must be nested inside a board with nothing forbidden.
    fn relevance_lemma(
        &self,
        held: &StatedSet,
        zone: &StatedSet,
        score: u64,
    ) -> Checked<RelevanceFact> {
        let board = self.board();
        if self.nothing_forbidden.get().is_none() {
            let is_banned = board.forbidden.occurs_in(&board.host)?;
            require(!is_banned, Flaw::NoRelevanceLemmas)?;
            self.nothing_forbidden.get_or_init(|| ());
        }
        let is_nested = held.is_subset(zone) && zone.is_subset(&board.host);
        require(is_nested, Flaw::OutsideArena)?;
        let (held, zone) = (held.clone(), zone.clone());
        Ok(RelevanceFact { held, zone, score })
    }

    pub(super) fn relevance_plan(&self, plan: &RelevancePlan) -> Checked<RelevanceFact> {
        self.lemmas_apply()?;
        let lemma = self.relevance_lemma(&plan.needs, &plan.zone, plan.least)?;
        let mut red = plan.needs.clone();
        if let Some(cell) = plan.cell {
            require(plan.zone.contains(cell), Flaw::MoveOutsideZone)?;
            red.insert(cell);
        }
        if plan.plans.is_empty() {
            let score = self.board().targets.count_in(&red, plan.least)?;
            require(score >= plan.least, Flaw::SmallGain)?;
        } else {
            let claims = self.blue_bias();
            self.relevance_plans_hold(&plan.plans, (&red, &plan.zone), plan.least, claims)?;
        }
        Ok(lemma)
    }

    /// Red, with `red` and no Blue cell in `zone`, must score `least` after `claims` of Blue's.
    fn relevance_plans_hold(
        &self,
        plans: &[Id<RelevancePlan>],
        (red, zone): (&StatedSet, &StatedSet),
        least: u64,
        claims: u32,
    ) -> Checked {
        let mut exposed = Vec::with_capacity(plans.len());
        for &plan in plans {
            let plan = self.facts.get(plan)?;
            require(plan.score >= least, Flaw::WeakBound)?;
            let is_inside = plan.held.is_subset(red) && plan.zone.is_subset(zone);
            require(is_inside, Flaw::NotInside)?;
            exposed.push(&plan.zone - red);
        }
        let mut zones: Vec<_> = exposed.iter().collect();
        require_unblockable(&mut zones, claims, &self.board().effort)
    }

    /// Blue's own targets can only end the game sooner (the relaxation fact).
    fn refutations_apply(&self) -> Checked {
        let game = &self.referee.game;
        match game.rules() {
            Rules::MakerMaker => require(game.bias().of(Player::Red) == 1, Flaw::NoLemmas),
            _ => self.lemmas_apply(),
        }
    }

    pub(super) fn relevance_refutation(
        &self,
        refutation: &RelevanceRefutation,
    ) -> Checked<RelevanceFact> {
        let (core, zone, most) = (&refutation.core, &refutation.zone, refutation.most);
        self.refutations_apply()?;
        let lemma = self.relevance_lemma(core, zone, most)?;
        match &refutation.reason {
            RelevanceReason::Replies(replies) => {
                require(!replies.is_empty(), Flaw::Escapable)?;
                let mut escapes = zone - core;
                for &reply in replies {
                    let reply =
                        self.relevance_reply(reply, (core, zone), most, self.blue_bias())?;
                    escapes = &escapes & &reply.zone;
                }
                require(escapes.is_empty(), Flaw::Escapable)?;
            }
            RelevanceReason::Pairing(pairs) => self.pairing(refutation, pairs)?,
            RelevanceReason::Potential => {
                let alive = self.all_targets()?.avoiding(core);
                let missing = alive.map(|target| &target & zone);
                let potential = self.weights.potential(missing, self.board().all.end());
                let bound = potential.bound_after_any_move();
                require(bound <= most, Flaw::LargePotential)?;
            }
        }
        Ok(lemma)
    }

    /// Blue, with `blue` and no Red cell in `zone`, must reach the refutation in `claims` claims.
    fn relevance_reply(
        &self,
        reply: Id<RelevanceRefutation>,
        (blue, zone): (&StatedSet, &StatedSet),
        most: u64,
        claims: u32,
    ) -> Checked<&RelevanceFact> {
        let reply = self.facts.get(reply)?;
        require(reply.score <= most, Flaw::WeakBound)?;
        require(reply.zone.is_subset(zone), Flaw::NotInside)?;
        let lacking = (&reply.held - blue).len();
        require(lacking <= claims as usize, Flaw::LongReply)?;
        Ok(reply)
    }

    fn pairing(
        &self,
        refutation: &RelevanceRefutation,
        pairs: &[(CellNumber, CellNumber)],
    ) -> Checked {
        let free = &refutation.zone - &refutation.core;
        let mut partners = vec![0; refutation.zone.end()];
        for (cell, partner) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            require(free.contains(cell) && cell != partner, Flaw::BadPairs)?;
            partners[cell] += 1;
            require(partners[cell] <= self.blue_bias(), Flaw::BadPairs)?;
        }
        let has_pair = |t: &StatedSet| pairs.iter().any(|&(a, b)| t.contains(a) && t.contains(b));
        let alive = self.all_targets()?.avoiding(&refutation.core);
        let left = alive.filter(|t| !has_pair(t));
        require(left.count() as u64 <= refutation.most, Flaw::Unpaired)
    }

    pub(super) fn automorphism(&self, automorphism: &Automorphism) -> Checked<Automorphism> {
        let board = self.board();
        let is_kept = |set: &StatedSet| image(set, automorphism) == *set;
        let is_total = automorphism.images.len() == board.all.len();
        let keeps_board = is_total && is_kept(&board.all) && is_kept(&board.host);
        require(keeps_board, Flaw::NoAutomorphism)?;
        let counts = self.target_counts()?;
        for (target, count) in counts {
            board.effort.spend(8 + target.len())?;
            let is_target = counts.get(&image(target, automorphism)) == Some(count);
            require(is_target, Flaw::NoAutomorphism)?;
        }
        Ok(automorphism.clone())
    }

    /// The cited lemma was accepted, so lemmas of its kind apply (the automorphism fact).
    pub(super) fn relevance_image(&self, step: &RelevanceImage) -> Checked<RelevanceFact> {
        let automorphism = self.facts.get(step.automorphism)?;
        let lemma = match step.lemma {
            RelevanceLemma::Plan(plan) => self.facts.get(plan)?,
            RelevanceLemma::Refutation(refutation) => self.facts.get(refutation)?,
        };
        self.board().effort.spend(lemma.zone.len())?;
        Ok(RelevanceFact {
            held: image(&lemma.held, automorphism),
            zone: image(&lemma.zone, automorphism),
            score: lemma.score,
        })
    }

    fn target_counts(&self) -> Checked<&FxHashMap<StatedSet, u32>> {
        if let Some(counts) = self.target_counts.get() {
            return Ok(counts);
        }
        let mut counts = FxHashMap::default();
        for target in self.all_targets()?.avoiding(&StatedSet::default()) {
            self.board().effort.spend(16)?;
            *counts.entry(target).or_default() += 1;
        }
        Ok(self.target_counts.get_or_init(|| counts))
    }

    /// The targets inside the board. Charges for one scan.
    fn all_targets(&self) -> Checked<&SetList> {
        let board = self.board();
        let host = || board.host.clone();
        board.list_once(&self.all_targets, Some(&board.targets), host)
    }

    /// The position must lie on the board.
    fn relevance_entry(&self, state: &State) -> Checked<Tempo> {
        let usable = &state.red | &state.free;
        require(usable.is_subset(&self.board().host), Flaw::OffBoard)?;
        self.tempo(state.clock)
    }

    pub(super) fn by_relevance_plans(
        &self,
        state: &State,
        bound: Verdict,
        plans: &[Id<RelevancePlan>],
    ) -> Checked {
        self.lemmas_apply()?;
        let (tempo, least) = (self.relevance_entry(state)?, self.targets_promised(bound)?);
        require(tempo.rounds.is_none(), Flaw::NoRelevanceLemmas)?;
        let zone = &state.red | &state.free;
        self.relevance_plans_hold(plans, (&state.red, &zone), least, tempo.blue_claims)
    }

    pub(super) fn by_relevance_refutation(
        &self,
        state: &State,
        bound: Verdict,
        refutation: Id<RelevanceRefutation>,
    ) -> Checked {
        // A bound on rounds only stops Red sooner (the relaxation fact).
        let claims = self.relevance_entry(state)?.blue_claims;
        let Verdict::Below(k @ 1..) = bound else {
            return Err(Flaw::WeakBound);
        };
        let not_red = &self.board().host - &state.red;
        let blue = &not_red - &state.free;
        self.relevance_reply(refutation, (&blue, &not_red), k - 1, claims)
            .map(drop)
    }
}

/// The set must lie on the board, and each cell must have an image.
fn image(set: &StatedSet, automorphism: &Automorphism) -> StatedSet {
    set.iter().map(|cell| automorphism.images[cell]).collect()
}
