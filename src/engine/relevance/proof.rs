//! Relevance-zone lemmas to and from a file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lemma::{Cited, Lemma, Reason};
use crate::certificate::{Id, RelevancePlan, RelevanceReason, RelevanceRefutation, Step, Writer};
use crate::engine::cegar::outcome::cell_set;
use crate::error::Result;

/// The number of each lemma that one file holds, by its address. Holding the lemma keeps that unique.
#[derive(Default)]
pub(super) struct Written<const W: usize>(FxHashMap<usize, (u32, Cited<W>)>);

impl<const W: usize> Written<W> {
    pub(super) fn adopt(&mut self, lemma: &Cited<W>, number: u32) {
        self.0
            .insert(Arc::as_ptr(lemma).addr(), (number, Arc::clone(lemma)));
    }

    pub(super) fn all<T>(&mut self, lemmas: &[Cited<W>], out: &mut Writer) -> Result<Vec<Id<T>>> {
        lemmas.iter().map(|lemma| self.one(lemma, out)).collect()
    }

    /// Writes a lemma after those that it cites, unless the file holds it.
    pub(super) fn one<T>(&mut self, lemma: &Cited<W>, out: &mut Writer) -> Result<Id<T>> {
        if let Some(&(number, _)) = self.0.get(&Arc::as_ptr(lemma).addr()) {
            return Ok(Id::new(number));
        }
        let number = self.write(lemma, out)?;
        self.adopt(lemma, number);
        Ok(Id::new(number))
    }

    fn write(&mut self, lemma: &Lemma<W>, out: &mut Writer) -> Result<u32> {
        let (needs, zone, value) = (cell_set(lemma.needs), cell_set(lemma.zone), lemma.value);
        let reason = match &lemma.reason {
            Reason::Move(cell, plans) => {
                let (cell, plans) = (*cell, self.all(plans, out)?);
                let plan = RelevancePlan {
                    needs,
                    zone,
                    least: value,
                    cell,
                    plans,
                };
                return Ok(out.add(plan)?.number());
            }
            Reason::Replies(refutations) => RelevanceReason::Replies(self.all(refutations, out)?),
            Reason::Pairing(pairs) => RelevanceReason::Pairing(pairs.clone()),
            Reason::Potential => RelevanceReason::Potential,
        };
        let refutation = RelevanceRefutation {
            core: needs,
            zone,
            most: value,
            reason,
        };
        Ok(out.add(refutation)?.number())
    }
}

/// The lemmas read from a file, by their numbers there.
#[derive(Default)]
pub(super) struct Loaded<const W: usize>(FxHashMap<u32, Cited<W>>);

impl<const W: usize> Loaded<W> {
    fn cited<T>(&self, ids: &[Id<T>]) -> Option<Vec<Cited<W>>> {
        ids.iter()
            .map(|id| self.0.get(&id.number()).cloned())
            .collect()
    }

    /// The lemma that a checked step states, if it is a relevance-zone one.
    pub(super) fn read(&mut self, number: u32, step: &Step) -> Option<Cited<W>> {
        let (needs, zone, value, reason) = match step {
            Step::RelevancePlan(plan) => (
                &plan.needs,
                &plan.zone,
                plan.least,
                Reason::Move(plan.cell, self.cited(&plan.plans)?),
            ),
            Step::RelevanceRefutation(refutation) => {
                let reason = match &refutation.reason {
                    RelevanceReason::Replies(ids) => Reason::Replies(self.cited(ids)?),
                    RelevanceReason::Pairing(pairs) => Reason::Pairing(pairs.clone()),
                    RelevanceReason::Potential => Reason::Potential,
                };
                (&refutation.core, &refutation.zone, refutation.most, reason)
            }
            _ => return None,
        };
        let lemma = Arc::new(Lemma {
            needs: needs.iter().collect(),
            zone: zone.iter().collect(),
            value,
            reason,
        });
        self.0.insert(number, Arc::clone(&lemma));
        Some(lemma)
    }
}
