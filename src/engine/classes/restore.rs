//! Learning lemmas back from the checked steps of a checkpoint.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lemma::{Lemma, Plan, Refutation};
use super::shared::SharedLemma;
use super::table::{ClassTable, Scratch};
use super::written::Written;
use crate::budget::Budget;
use crate::certificate::{self as file, Id, PlanReason, RefutationReason, Step};
use crate::engine::cegar::arena::Arena;
use crate::engine::options::Options;
use crate::engine::parallel::peers::Peers;
use crate::error::Result;

/// The steps that later ones refer to.
pub(super) struct Restorer<const W: usize> {
    arenas: FxHashMap<u32, Arena<W>>,
    /// The move of each link.
    openings: FxHashMap<u32, u16>,
    scratch: Scratch,

    /// Only this rank reads the file, so the others are sent all that it learns.
    peers: Option<Arc<Peers>>,
    budget: Budget,
}

impl<const W: usize> Restorer<W> {
    pub(super) fn new(options: &Options, budget: &Budget) -> Self {
        Self {
            arenas: FxHashMap::default(),
            openings: FxHashMap::default(),
            scratch: Scratch::new(&options.tuning.cegar, budget),
            peers: options.peers.clone(),
            budget: budget.clone(),
        }
    }

    fn pass_on(&self, shared: SharedLemma<W>) -> Result<()> {
        let post = |peers: &Arc<Peers>| peers.post_blocking(&shared, &self.budget);
        Ok(self.peers.iter().try_for_each(post)?)
    }

    /// The lemma that a step states, unless it is only the image of another.
    fn read(&mut self, number: u32, step: &Step) -> Option<(Id<file::Arena>, Lemma<W>)> {
        match step {
            Step::Arena(arena) => {
                let (red, live) = (arena.red.iter().collect(), arena.open.iter().collect());
                let rounds = arena.rounds;
                self.arenas.insert(number, Arena { red, live, rounds });
                None
            }
            Step::Link(link) => {
                self.openings.insert(number, link.cell? as u16);
                None
            }
            Step::Plan(plan) => {
                let (withstands, opening) = match &plan.reason {
                    PlanReason::Move { link, .. } => (0, Some(*self.openings.get(&link.number())?)),
                    PlanReason::FreeZone => (0, None),
                    PlanReason::Waiting { claims: 0, .. } => return None,
                    PlanReason::Waiting { claims, .. } => (u16::try_from(*claims).ok()?, None),
                    PlanReason::Image { .. } => return None,
                };
                let (zone, least) = (plan.zone.iter().collect(), plan.least.try_into().ok()?);
                let lemma = Plan {
                    zone,
                    least,
                    withstands,
                    opening,
                };
                Some((plan.arena, Lemma::Plan(lemma)))
            }
            Step::Refutation(step) if !matches!(step.reason, RefutationReason::Image { .. }) => {
                let (core, most) = (step.core.iter().collect(), step.most.try_into().ok()?);
                Some((step.arena, Lemma::Refutation(Refutation::new(core, most))))
            }
            _ => None,
        }
    }

    /// Learns what step `number` states, and notes in `written` that the next checkpoint holds it.
    pub(super) fn restore(
        &mut self,
        number: u32,
        step: &Step,
        classes: &ClassTable<W>,
        written: &mut Written<W>,
    ) -> Result<()> {
        if let Step::Ceiling(ceiling) = step {
            return self.restore_ceiling(Id::new(number), ceiling, classes, written);
        }
        let Some((id, lemma)) = self.read(number, step) else {
            return Ok(());
        };
        let Some(&arena) = self.arenas.get(&id.number()) else {
            return Ok(());
        };
        if let Some((class, lemma)) = classes.locate(arena, lemma, &mut self.scratch)? {
            classes.grow(class.learn(lemma, 1, &mut self.scratch.embedder));
            self.pass_on(SharedLemma::of_lemma(class, lemma, 1))?;
            if class.arena == arena {
                written.adopt(arena, id, lemma, number)?;
            }
        }
        Ok(())
    }

    fn restore_ceiling(
        &mut self,
        id: Id<file::Ceiling>,
        ceiling: &file::Ceiling,
        classes: &ClassTable<W>,
        written: &mut Written<W>,
    ) -> Result<()> {
        let arena = self.arenas.get(&ceiling.arena.number());
        let (Some(&arena), Ok(most)) = (arena, ceiling.most.try_into()) else {
            return Ok(());
        };
        // An arena and its class are the same game.
        let class = classes.find(arena, &mut self.scratch)?.class;
        class.solo.lower(most);
        self.pass_on(SharedLemma::of_solo(class))?;
        if class.arena == arena {
            let page = written.page_of(arena, || Ok(ceiling.arena))?;
            if written.pages[page].arena == ceiling.arena {
                written.pages[page].ceiling = Some((id, most));
            }
        }
        Ok(())
    }
}
