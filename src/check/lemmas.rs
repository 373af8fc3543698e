//! Plans and refutations in arenas, and the positions that they decide.

use super::blocking::require_unblockable;
use super::checker::Checker;
use super::facts::{self, LemmaFact, PlanFact};
use super::flaw::{Checked, Flaw, require};
use crate::bounds::Verdict;
use crate::certificate::{
    Answer, Arena, CellNumber, Clock, Id, Link, Permutation, Plan, PlanReason, Refutation,
    RefutationReason, State, StatedSet,
};
use crate::spec::Player;

/// Where a position stands in the order that lemmas assume.
pub(super) struct Tempo {
    /// Blue's claims before Red's next.
    pub(super) blue_claims: u32,
    /// Red's turns left.
    pub(super) rounds: Option<u32>,
}

impl Checker {
    pub(super) fn plan(&self, plan: &Plan) -> Checked<PlanFact> {
        let (id, zone, least) = (plan.arena, &plan.zone, plan.least);
        let arena = self.facts.get(id)?;
        require(zone.is_subset(&arena.open), Flaw::OutsideArena)?;
        let mut withstands = 0;
        match &plan.reason {
            PlanReason::Move { link, plans } => {
                let (link, cell) = self.move_from(id, *link)?;
                require(zone.contains(cell), Flaw::MoveOutsideZone)?;
                if let Some(wanted @ 1..) = least.checked_sub(link.gain) {
                    self.plans_hold(link, plans, wanted, zone, self.blue_bias())?;
                }
            }
            PlanReason::FreeZone => {
                require(self.free_zone_gain(arena, zone)? >= least, Flaw::SmallGain)?;
            }
            PlanReason::Image { plan, symmetry } => {
                let original = self.facts.get(*plan)?;
                require(original.lemma.gain >= least, Flaw::WeakBound)?;
                self.image(id, &original.lemma, symmetry, zone)?;
                withstands = original.withstands;
            }
            PlanReason::Waiting { claims, plans } => {
                let needed = self.one_survives(id, plans, least, *claims)?;
                require(needed.is_subset(zone), Flaw::NotInside)?;
                withstands = *claims;
            }
        }
        let lemma = LemmaFact {
            arena: id,
            cells: zone.clone(),
            gain: least,
        };
        Ok(PlanFact { lemma, withstands })
    }

    pub(super) fn refutation(&self, refutation: &Refutation) -> Checked<LemmaFact> {
        let (id, core, most) = (refutation.arena, &refutation.core, refutation.most);
        let arena = self.facts.get(id)?;
        require(core.is_subset(&arena.open), Flaw::OutsideArena)?;
        match &refutation.reason {
            RefutationReason::Moves(answers) => self.all_moves_fail(refutation, answers)?,
            RefutationReason::Image {
                refutation,
                symmetry,
            } => {
                let original = self.facts.get(*refutation)?;
                require(original.gain <= most, Flaw::WeakBound)?;
                self.image(id, original, symmetry, core)?;
            }
            RefutationReason::Ceiling(ceiling) => self.ceiling_holds(id, *ceiling, most)?,
        }
        Ok(LemmaFact {
            arena: id,
            cells: core.clone(),
            gain: most,
        })
    }

    pub(super) fn move_from(
        &self,
        arena: Id<Arena>,
        link: Id<Link>,
    ) -> Checked<(&facts::LinkFact, CellNumber)> {
        let link = self.facts.get(link)?;
        require(link.from == arena, Flaw::OtherArena)?;
        Ok((link, link.cell.ok_or(Flaw::WrongLink)?))
    }

    /// Past `link`, Red must gain `wanted` with the cells of `zone`, after `claims` of Blue's.
    fn plans_hold(
        &self,
        link: &facts::LinkFact,
        plans: &[Id<Plan>],
        wanted: u64,
        zone: &StatedSet,
        claims: u32,
    ) -> Checked {
        let needed = self.one_survives(link.to, plans, wanted, claims)?;
        let needed = link.relabelling.inverse().set(&needed);
        require(needed.is_subset(zone), Flaw::NotInside)
    }

    /// Some plan must still gain `wanted` in `arena` after any `claims` of Blue's (the waiting
    /// fact). Gives the cells that the plans need.
    fn one_survives(
        &self,
        arena: Id<Arena>,
        plans: &[Id<Plan>],
        wanted: u64,
        claims: u32,
    ) -> Checked<StatedSet> {
        let (mut zones, mut needed) = (Vec::with_capacity(plans.len()), StatedSet::default());
        let mut unmet = 0;
        for &plan in plans {
            let PlanFact { lemma, withstands } = self.facts.get(plan)?;
            require(lemma.arena == arena, Flaw::OtherArena)?;
            require(lemma.gain >= wanted, Flaw::WeakBound)?;
            unmet = claims.saturating_sub(*withstands).max(unmet);
            needed = &needed | &lemma.cells;
            zones.push(&lemma.cells);
        }
        require_unblockable(&mut zones, unmet, &self.board().effort)?;
        Ok(needed)
    }

    /// Past a link to `arena`, Blue must hold Red to `allowed` with `held` and `claims` more.
    fn refutation_holds(
        &self,
        arena: Id<Arena>,
        refutation: Id<Refutation>,
        allowed: u64,
        lacks: impl Fn(CellNumber) -> bool,
        claims: u32,
    ) -> Checked {
        let refutation = self.facts.get(refutation)?;
        require(refutation.arena == arena, Flaw::OtherArena)?;
        require(refutation.gain <= allowed, Flaw::WeakBound)?;
        let reply = refutation.cells.iter().filter(|&cell| lacks(cell)).count();
        require(reply <= claims as usize, Flaw::LongReply)
    }

    /// What Red gains if he always takes the cell of `zone` that completes the most
    /// (the free zone fact).
    fn free_zone_gain(&self, arena: &Arena, zone: &StatedSet) -> Checked<u64> {
        let board = self.board();
        let is_legal = board.forbidden.within(&arena.red).admits(zone)?;
        require(is_legal, Flaw::ForbiddenZone)?;
        let targets = board.targets.within(&arena.red);
        let gains = zone.iter().map(|cell| targets.count_through(cell));
        let mut gains = gains.collect::<Checked<Vec<_>>>()?;
        gains.sort_unstable();
        let taken = gains.iter().rev().step_by(1 + self.blue_bias() as usize);
        let rounds = arena.rounds.map_or(usize::MAX, |r| r as usize);
        Ok(taken.take(rounds).sum())
    }

    fn image(
        &self,
        id: Id<Arena>,
        original: &LemmaFact,
        symmetry: &Permutation,
        cells: &StatedSet,
    ) -> Checked {
        require(original.arena == id, Flaw::OtherArena)?;
        let (arena, symmetry) = (self.facts.get(id)?, self.board().relabelling(symmetry)?);
        let is_symmetry = symmetry.preserves(&[&arena.red, &arena.open]);
        require(is_symmetry, Flaw::NoSymmetry)?;
        let image = symmetry.set(&original.cells);
        require(image.is_subset(cells), Flaw::NotInside)
    }

    fn all_moves_fail(&self, refutation: &Refutation, answers: &[Answer]) -> Checked {
        let (id, core, most) = (refutation.arena, &refutation.core, refutation.most);
        let (board, arena) = (self.board(), self.facts.get(id)?);
        let mut listed = StatedSet::default();
        for answer in answers {
            board.effort.spend(64)?;
            let (link, cell) = self.move_from(id, answer.link)?;
            let allowed = most.checked_sub(link.gain).ok_or(Flaw::WeakBound)?;
            if let Some(cited) = answer.refutation {
                let back = link.relabelling.inverse();
                let lacks = |cell| !core.contains(back.cell(cell));
                self.refutation_holds(link.to, cited, allowed, lacks, self.blue_bias())?;
            } else {
                let (alive, held) = (self.alive(link.to)?, link.relabelling.set(core));
                let sizes = alive.avoiding(&held).map(|missing| missing.len());
                require(self.weights.bound(sizes) <= allowed, Flaw::LargePotential)?;
            }
            listed.insert(cell);
        }

        let others = &(&arena.open - core) - &listed;
        if others.is_empty() || arena.rounds == Some(0) {
            return Ok(());
        }
        let twins = board.twins(&[&arena.red, &arena.open, core]);
        let covered: StatedSet = listed.iter().map(|cell| twins.least(cell)).collect();
        let mut others = Vec::from_iter(twins.kinds(&others).filter(|&c| !covered.contains(c)));
        if !others.is_empty() {
            let alive = self.alive(id)?;
            let missing = alive.avoiding(core);
            let potential = self.weights.potential(missing, board.all.end());
            others.retain(|&cell| potential.bound_after(cell) > most);
        }
        for cell in others {
            let is_illegal = board.forbidden.within(&arena.red).completes(cell)?;
            require(is_illegal, Flaw::Unanswered(cell))?;
        }
        Ok(())
    }

    /// A listed turn order qualifies if, from Red's next claim to his last, it alternates.
    pub(super) fn tempo(&self, clock: Clock) -> Checked<Tempo> {
        let turns = match (clock, self.referee.game.script()) {
            (Clock::Turn { mover, due, rounds }, _) => {
                let blue_claims = if mover == Player::Blue { due } else { 0 };
                return Ok(Tempo {
                    blue_claims,
                    rounds,
                });
            }
            (Clock::Time(time), Some(script)) => &script.turns[time as usize..],
            _ => return Err(Flaw::BadClock),
        };
        let reds = Vec::from_iter((0..turns.len()).filter(|&t| turns[t] == Player::Red));
        let alternates = reds.windows(2).all(|pair| pair[1] == pair[0] + 2);
        let is_unrestricted = self.referee.first_moves(clock).is_none();
        require(alternates && is_unrestricted, Flaw::NoLemmas)?;
        let blue_claims = reds.first().copied().unwrap_or(0) as u32;
        Ok(Tempo {
            blue_claims,
            rounds: Some(reds.len() as u32),
        })
    }

    /// The link must have no move, and start at an arena that holds the whole position.
    /// Gives the link, Blue's claims before Red's next, and the score.
    fn entry(&self, state: &State, link: Id<Link>) -> Checked<(&facts::LinkFact, u32, u64)> {
        self.lemmas_apply()?;
        let (tempo, link) = (self.tempo(state.clock)?, self.facts.get(link)?);
        require(link.cell.is_none(), Flaw::WrongLink)?;
        let arena = self.facts.get(link.from)?;
        let matches = arena.red == state.red
            && state.free.is_subset(&arena.open)
            && arena.rounds == tempo.rounds;
        require(matches, Flaw::OtherPosition)?;
        let score = self.board().targets.count_in(&state.red, u64::MAX)?;
        Ok((link, tempo.blue_claims, score))
    }

    /// The number of targets that `bound` promises Red.
    pub(super) fn targets_promised(&self, bound: Verdict) -> Checked<u64> {
        match bound {
            Verdict::AtLeast(k) if k <= 1 || !self.referee.game.rules().is_win_or_lose() => Ok(k),
            _ => Err(Flaw::WeakBound),
        }
    }

    pub(super) fn by_plans(
        &self,
        state: &State,
        bound: Verdict,
        link: Id<Link>,
        plans: &[Id<Plan>],
    ) -> Checked {
        let (link, claims, score) = self.entry(state, link)?;
        match self.targets_promised(bound)?.saturating_sub(score) {
            0 => Ok(()),
            wanted => self.plans_hold(link, plans, wanted, &state.free, claims),
        }
    }

    pub(super) fn by_refutation(
        &self,
        state: &State,
        bound: Verdict,
        link: Id<Link>,
        refutation: Id<Refutation>,
    ) -> Checked {
        let (link, claims, score) = self.entry(state, link)?;
        let allowed = match bound {
            Verdict::Below(k) if k > score => k - score - 1,
            _ => return Err(Flaw::WeakBound),
        };
        let free = link.relabelling.set(&state.free);
        let is_free = |cell| free.contains(cell);
        self.refutation_holds(link.to, refutation, allowed, is_free, claims)
    }
}
