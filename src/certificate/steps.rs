//! The checked steps of one game, held in memory, and which of them a claim rests on.

use super::codec::{Encoder, Field};
use super::hubs::{HubGraph, HubPlan, Remainder};
use super::id::Id;
use super::step::{Arena, Link, Node, Plan, Record, Step};
use crate::bounds::Verdict;
use crate::error::{Error, Result};

#[derive(Default)]
pub(crate) struct Steps {
    pub all: Vec<Step>,
    pub claims: Vec<Id<Node>>,
}

/// A kind of step.
pub(crate) trait Kind {
    fn of(step: &Step) -> Option<&Self>;
}

macro_rules! kinds {
    ($($kind:ident),*) => {$(
        impl Kind for $kind {
            fn of(step: &Step) -> Option<&Self> {
                match step {
                    Step::$kind(step) => Some(step),
                    _ => None,
                }
            }
        }
    )*};
}

kinds!(Node, Arena, Link, Plan, HubGraph, HubPlan, Remainder);

impl Steps {
    /// Adds the next record of a file to its games.
    pub fn push(games: &mut Vec<Self>, record: Record) {
        match (record, games.last_mut()) {
            (Record::Game(_), _) => games.push(Self::default()),
            (Record::Step(step), Some(steps)) => steps.all.push(step),
            (Record::Claim(node), Some(steps)) => steps.claims.push(node),
            _ => {}
        }
    }

    pub fn get<K: Kind>(&self, id: Id<K>) -> Result<&K> {
        let step = self.all.get(id.number() as usize).and_then(K::of);
        step.ok_or_else(|| {
            Error::failed("a step that was accepted is lost; this is a bug in cbsolve")
        })
    }

    /// The step that claims exactly this bound.
    pub fn claim_of(&self, bound: Verdict) -> Option<u32> {
        let by_node = |claim: &&Id<Node>| self.get(**claim).is_ok_and(|node| node.bound == bound);
        let by_hubs = |step: &Step| step.is_about_hubs() && step.claim() == Some(bound);
        (self.claims.iter().find(by_node).map(|claim| claim.number())).or_else(|| {
            self.all
                .iter()
                .position(by_hubs)
                .map(|number| number as u32)
        })
    }

    /// The `roots` and the steps that they rest on, with their numbers, in order.
    pub fn beneath(&self, roots: impl IntoIterator<Item = u32>) -> Vec<(u32, &Step)> {
        let (mut is_needed, mut waiting) = (vec![false; self.all.len()], Vec::from_iter(roots));
        let mut bytes = Vec::new();
        while let Some(here) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[here as usize], true) {
                bytes.clear();
                let (bytes, cited) = (&mut bytes, Some(&mut waiting));
                self.all[here as usize].put(&mut Encoder { bytes, here, cited });
            }
        }
        (0..)
            .zip(&self.all)
            .filter(|&(number, _)| is_needed[number as usize])
            .collect()
    }
}
