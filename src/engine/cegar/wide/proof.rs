//! Wide lemmas to and from a file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::prove::cell_set;
use super::lemma::{Lemma, Reason, Shared};
use crate::certificate::{Id, Step, WidePlan, WideReason, WideRefutation, Writer};
use crate::error::Result;

/// The number of each lemma that one file holds, by its address. Holding the lemma keeps that unique.
#[derive(Default)]
pub(super) struct Written<const W: usize>(FxHashMap<usize, (u32, Shared<W>)>);

impl<const W: usize> Written<W> {
    pub(super) fn adopt(&mut self, lemma: &Shared<W>, number: u32) {
        self.0
            .insert(Arc::as_ptr(lemma).addr(), (number, Arc::clone(lemma)));
    }

    pub(super) fn all<T>(&mut self, lemmas: &[Shared<W>], out: &mut Writer) -> Result<Vec<Id<T>>> {
        lemmas.iter().map(|lemma| self.one(lemma, out)).collect()
    }

    /// Writes a lemma after those that it cites, unless the file holds it.
    pub(super) fn one<T>(&mut self, lemma: &Shared<W>, out: &mut Writer) -> Result<Id<T>> {
        if let Some(&(number, _)) = self.0.get(&Arc::as_ptr(lemma).addr()) {
            return Ok(Id::new(number));
        }
        let (needs, zone, value) = (cell_set(lemma.needs), cell_set(lemma.zone), lemma.value);
        let reason = match &lemma.reason {
            Reason::Move(cell, plans) => Err((*cell, self.all(plans, out)?)),
            Reason::Replies(refutations) => Ok(WideReason::Replies(self.all(refutations, out)?)),
            Reason::Pairing(pairs) => Ok(WideReason::Pairing(pairs.clone())),
            Reason::Potential => Ok(WideReason::Potential),
        };
        let number = match reason {
            Ok(reason) => out
                .add(WideRefutation {
                    core: needs,
                    zone,
                    most: value,
                    reason,
                })?
                .number(),
            Err((cell, plans)) => out
                .add(WidePlan {
                    needs,
                    zone,
                    least: value,
                    cell,
                    plans,
                })?
                .number(),
        };
        self.adopt(lemma, number);
        Ok(Id::new(number))
    }
}

/// The lemmas read from a file, by their numbers there.
#[derive(Default)]
pub(super) struct Loaded<const W: usize>(FxHashMap<u32, Shared<W>>);

impl<const W: usize> Loaded<W> {
    fn cited<T>(&self, ids: &[Id<T>]) -> Option<Vec<Shared<W>>> {
        ids.iter()
            .map(|id| self.0.get(&id.number()).cloned())
            .collect()
    }

    /// The lemma that a checked step states, if it is a wide one.
    pub(super) fn read(&mut self, number: u32, step: &Step) -> Option<Shared<W>> {
        let (needs, zone, value, reason) = match step {
            Step::WidePlan(plan) => (
                &plan.needs,
                &plan.zone,
                plan.least,
                Reason::Move(plan.cell, self.cited(&plan.plans)?),
            ),
            Step::WideRefutation(refutation) => {
                let reason = match &refutation.reason {
                    WideReason::Replies(ids) => Reason::Replies(self.cited(ids)?),
                    WideReason::Pairing(pairs) => Reason::Pairing(pairs.clone()),
                    WideReason::Potential => Reason::Potential,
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
