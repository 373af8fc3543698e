//! What the accepted steps have established. Their reasons are not kept.

use super::flaw::{Checked, Flaw};
use super::graph::Relabelling;
use crate::bounds::Verdict;
use crate::certificate::{self as step, CellNumber, Id, State, StatedSet};

pub(super) struct NodeFact {
    pub(super) state: State,
    pub(super) bound: Verdict,
}

pub(super) struct LinkFact {
    pub(super) from: Id<step::Arena>,
    pub(super) cell: Option<CellNumber>,
    pub(super) relabelling: Relabelling,
    pub(super) to: Id<step::Arena>,
    /// The targets that the move completes.
    pub(super) gain: u64,
}

/// A plan with its zone and least gain, or a refutation with its core and greatest gain.
pub(super) struct LemmaFact {
    pub(super) arena: Id<step::Arena>,
    pub(super) cells: StatedSet,
    pub(super) gain: u64,
}

pub(super) struct PlanFact {
    pub(super) lemma: LemmaFact,
    /// It holds even if Blue first makes this many claims.
    pub(super) withstands: u32,
}

pub(super) struct CeilingFact {
    pub(super) arena: Id<step::Arena>,
    pub(super) most: u64,
}

/// The lemma's side holds all of `held`, and the other side none of `zone`.
pub(super) struct RelevanceFact {
    pub(super) held: StatedSet,
    pub(super) zone: StatedSet,
    pub(super) score: u64,
}

/// A kind of step, and the fact that it leaves.
pub(super) trait Kind {
    type Fact;
    fn list(facts: &Facts) -> &Vec<Self::Fact>;
    fn list_mut(facts: &mut Facts) -> &mut Vec<Self::Fact>;
    const TAG: Tag;
}

macro_rules! kinds {
    ($($kind:ident => $list:ident: $fact:ty),*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Tag { $($kind,)* Other }

        #[derive(Default)]
        pub(super) struct Facts {
            /// For each step, its kind and its place in that kind's list.
            steps: Vec<(Tag, u32)>,
            $($list: Vec<$fact>),*
        }

        $(impl Kind for step::$kind {
            type Fact = $fact;
            const TAG: Tag = Tag::$kind;

            fn list(facts: &Facts) -> &Vec<$fact> {
                &facts.$list
            }

            fn list_mut(facts: &mut Facts) -> &mut Vec<$fact> {
                &mut facts.$list
            }
        })*
    };
}

kinds!(Node => nodes: NodeFact, Arena => arenas: step::Arena, Link => links: LinkFact,
    Plan => plans: PlanFact, Refutation => refutations: LemmaFact,
    RelevancePlan => relevance_plans: RelevanceFact, RelevanceRefutation => relevance_refutations: RelevanceFact,
    Ceiling => ceilings: CeilingFact, Automorphism => automorphisms: step::Automorphism);

impl Facts {
    pub(super) fn push<K: Kind>(&mut self, fact: K::Fact) {
        self.steps.push((K::TAG, K::list(self).len() as u32));
        K::list_mut(self).push(fact);
    }

    /// Passes over a step that no other here can cite.
    pub(super) fn skip(&mut self) {
        self.steps.push((Tag::Other, 0));
    }

    /// Only accepted steps are here, so a step can never lean on itself or a later one.
    pub(super) fn get<K: Kind>(&self, id: Id<K>) -> Checked<&K::Fact> {
        match self.steps.get(id.number() as usize) {
            Some(&(tag, place)) if tag == K::TAG => Ok(&K::list(self)[place as usize]),
            _ => Err(Flaw::WrongKind),
        }
    }
}
