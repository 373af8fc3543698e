//! Relevance-zone lemmas to and from a file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lemma::{Cited, Lemma, Reason};
use crate::certificate::{
    Automorphism, Id, RelevanceImage, RelevanceLemma, RelevancePlan, RelevanceReason,
    RelevanceRefutation, Step, Writer,
};
use crate::engine::cegar::outcome::cell_set;
use crate::error::Result;
use crate::spec::Cell;

/// What one file holds.
#[derive(Default)]
pub(super) struct Written<const W: usize> {
    /// The number of each lemma, by its address. Holding the lemma keeps that unique.
    lemmas: FxHashMap<usize, (u32, Cited<W>)>,
    automorphisms: FxHashMap<Arc<[Cell]>, Id<Automorphism>>,
}

impl<const W: usize> Written<W> {
    pub(super) fn adopt(&mut self, lemma: &Cited<W>, number: u32) {
        self.lemmas
            .insert(Arc::as_ptr(lemma).addr(), (number, Arc::clone(lemma)));
    }

    pub(super) fn all<T>(&mut self, lemmas: &[Cited<W>], out: &mut Writer) -> Result<Vec<Id<T>>> {
        lemmas.iter().map(|lemma| self.one(lemma, out)).collect()
    }

    /// Writes a lemma after those that it cites, unless the file holds it.
    pub(super) fn one<T>(&mut self, lemma: &Cited<W>, out: &mut Writer) -> Result<Id<T>> {
        if let Some(&(number, _)) = self.lemmas.get(&Arc::as_ptr(lemma).addr()) {
            return Ok(Id::new(number));
        }
        let number = self.write(lemma, out)?;
        self.adopt(lemma, number);
        Ok(Id::new(number))
    }

    fn automorphism(&mut self, to: &Arc<[Cell]>, out: &mut Writer) -> Result<Id<Automorphism>> {
        if let Some(&id) = self.automorphisms.get(to) {
            return Ok(id);
        }
        let images = to.iter().map(|cell| cell.index()).collect();
        let id = out.add(Automorphism { images })?;
        self.automorphisms.insert(Arc::clone(to), id);
        Ok(id)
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
            Reason::Image { is_plan, of, under } => {
                let lemma = match is_plan {
                    true => RelevanceLemma::Plan(self.one(of, out)?),
                    false => RelevanceLemma::Refutation(self.one(of, out)?),
                };
                let automorphism = self.automorphism(under, out)?;
                return Ok(out
                    .add(RelevanceImage {
                        lemma,
                        automorphism,
                    })?
                    .number());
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

/// The steps read from a file, by their numbers there.
#[derive(Default)]
pub(super) struct Loaded<const W: usize> {
    lemmas: FxHashMap<u32, Cited<W>>,
    automorphisms: FxHashMap<u32, Arc<[Cell]>>,
}

impl<const W: usize> Loaded<W> {
    fn cited<T>(&self, ids: &[Id<T>]) -> Option<Vec<Cited<W>>> {
        ids.iter()
            .map(|id| self.lemmas.get(&id.number()).cloned())
            .collect()
    }

    /// The lemma that a checked step states, if it is a relevance-zone one.
    pub(super) fn read(&mut self, number: u32, step: &Step) -> Option<Cited<W>> {
        let lemma = match step {
            Step::Automorphism(Automorphism { images }) => {
                let to = images.iter().copied().map(Cell::new).collect();
                self.automorphisms.insert(number, to);
                return None;
            }
            Step::RelevanceImage(image) => {
                let under = self.automorphisms.get(&image.automorphism.number())?;
                (self.lemmas.get(&image.lemma.number())?).image(Arc::clone(under))
            }
            _ => self.stated(step)?,
        };
        self.lemmas.insert(number, Arc::clone(&lemma));
        Some(lemma)
    }

    fn stated(&self, step: &Step) -> Option<Cited<W>> {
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
        Some(Arc::new(Lemma {
            needs: needs.iter().collect(),
            zone: zone.iter().collect(),
            value,
            reason,
        }))
    }
}
