//! What a certificate can say. `docs/certificates.md` gives the meaning of each
//! record and the conditions under which it is accepted.

use itertools::Itertools;

use super::hubs::{HubClaim, HubGraph, HubPlan, Remainder};
use super::id::Id;
use super::permutation::Permutation;
use super::rates::{Gadget, Invariant};
use super::set::{CellNumber, StatedSet};
use crate::bounds::Verdict;
use crate::spec::{Game, Player};

/// One entry of a file.
#[derive(Clone, Debug)]
pub(crate) enum Record {
    /// Starts a game. Its steps are numbered from zero.
    Game(Box<Game>),
    Step(Step),
    /// The cited verdict is about the game's start position.
    Claim(Id<Node>),
    /// The cited verdict is the result of a job, about any position.
    Opening(Id<Node>),
}

macro_rules! steps {
    ($($kind:ident),*) => {
        /// A statement with its reason, which cites only earlier steps.
        #[derive(Clone, PartialEq, Debug)]
        pub(crate) enum Step {
            $($kind($kind)),*
        }

        $(impl From<$kind> for Step {
            fn from(step: $kind) -> Self {
                Self::$kind(step)
            }
        })*
    };
}

steps!(
    Node,
    Arena,
    Link,
    Plan,
    Refutation,
    RelevancePlan,
    RelevanceRefutation,
    HubGraph,
    HubPlan,
    Remainder,
    HubClaim,
    Ceiling,
    Gadget,
    Invariant,
    Automorphism,
    RelevanceImage
);

impl Step {
    /// Whether version 1 of the format has no such step.
    pub(super) fn needs_version_2(&self) -> bool {
        match self {
            Self::Ceiling(_) => true,
            Self::Plan(plan) => matches!(plan.reason, PlanReason::Waiting { .. }),
            Self::RelevanceRefutation(RelevanceRefutation {
                reason: RelevanceReason::Pairing(pairs),
                ..
            }) => !pairs.iter().flat_map(|&(a, b)| [a, b]).all_unique(),
            step => step.is_about_hubs(),
        }
    }

    /// Whether versions 1 and 2 have no such step.
    pub(super) fn needs_version_3(&self) -> bool {
        self.is_about_rates() || matches!(self, Self::Automorphism(_) | Self::RelevanceImage(_))
    }

    pub(crate) fn is_about_rates(&self) -> bool {
        matches!(self, Self::Gadget(_) | Self::Invariant(_))
    }

    /// The bound on the game's value that the step claims by itself.
    pub(crate) fn claim(&self) -> Option<Verdict> {
        match self {
            Self::HubClaim(claim) => Some(Verdict::AtLeast(claim.least)),
            Self::Gadget(gadget) => gadget.claim.map(Verdict::AtLeast),
            Self::Invariant(invariant) => {
                (invariant.claim).map(|most| Verdict::Below(most.saturating_add(1)))
            }
            _ => None,
        }
    }

    pub(crate) fn is_about_hubs(&self) -> bool {
        use Step::*;
        matches!(self, HubGraph(_) | HubPlan(_) | Remainder(_) | HubClaim(_))
    }
}

/// How far the turn order has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Clock {
    /// In a game with a bias.
    Turn {
        mover: Player,
        /// The claims still due in this turn. Zero only where a turn may run over.
        due: u32,
        /// Red's turns that have not ended, if the game is bounded.
        rounds: Option<u32>,
    },
    /// In a game with a listed turn order: how many of its times are over.
    Time(u32),
}

/// A position. A cell in none of the three sets is out of the game.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct State {
    pub(crate) red: StatedSet,
    pub(crate) blue: StatedSet,
    pub(crate) free: StatedSet,
    pub(crate) clock: Clock,
}

/// A bound on the value of a position.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Node {
    pub(crate) state: State,
    pub(crate) bound: Verdict,
    pub(crate) reason: NodeReason,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum NodeReason {
    /// The position shows it without a move.
    Settled,
    /// One move of the side that the bound favours, or all of the other side's
    /// up to swaps of twins and the listed symmetries of the position.
    Moves {
        symmetries: Vec<Permutation>,
        branches: Vec<Branch>,
    },
    /// Another node is about the same position, relabelled.
    Same(Citation),
    /// The link has no move, and the plans are about its second arena.
    Plans {
        link: Id<Link>,
        plans: Vec<Id<Plan>>,
    },
    Refutation {
        link: Id<Link>,
        refutation: Id<Refutation>,
    },
    RelevancePlans(Vec<Id<RelevancePlan>>),
    RelevanceRefutation(Id<RelevanceRefutation>),
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Branch {
    /// `None` ends the turn without a claim.
    pub(crate) cell: Option<CellNumber>,
    /// `None` if the next position is settled.
    pub(crate) next: Option<Citation>,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Citation {
    pub(crate) node: Id<Node>,
    pub(crate) permutation: Permutation,
}

/// A small game: Red holds `red` and may claim only cells of `open`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Arena {
    pub(crate) red: StatedSet,
    pub(crate) open: StatedSet,
    pub(crate) rounds: Option<u32>,
}

/// What is left of `from` after Red's claim of `cell`, if any, is the game `to`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Link {
    pub(crate) from: Id<Arena>,
    pub(crate) cell: Option<CellNumber>,
    pub(crate) permutation: Permutation,
    pub(crate) to: Id<Arena>,
}

/// If Blue holds no cell of `zone`, Red, to move, gains at least `least`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Plan {
    pub(crate) arena: Id<Arena>,
    pub(crate) zone: StatedSet,
    pub(crate) least: u64,
    pub(crate) reason: PlanReason,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum PlanReason {
    /// Red makes the link's move, and Blue cannot then touch all the plans.
    Move {
        link: Id<Link>,
        plans: Vec<Id<Plan>>,
    },
    /// Red may claim any cells of the zone, and always takes the best one left.
    FreeZone,
    /// `symmetry` maps the arena onto itself and the zone of `plan` into this one.
    Image {
        plan: Id<Plan>,
        symmetry: Permutation,
    },
    /// The plan *withstands* this many claims that Blue makes first, since one of the cited plans,
    /// which are of the same arena, is then still good.
    Waiting { claims: u32, plans: Vec<Id<Plan>> },
}

/// If Blue holds all of `core`, Red, to move, gains at most `most`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Refutation {
    pub(crate) arena: Id<Arena>,
    pub(crate) core: StatedSet,
    pub(crate) most: u64,
    pub(crate) reason: RefutationReason,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum RefutationReason {
    /// Red's other moves are twins of these, illegal, or leave too little potential.
    Moves(Vec<Answer>),
    /// `symmetry` maps the arena onto itself and the core of `refutation` into this one.
    Image {
        refutation: Id<Refutation>,
        symmetry: Permutation,
    },
    Ceiling(Id<Ceiling>),
}

/// Red gains at most `most` even if Blue never moves.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Ceiling {
    pub(crate) arena: Id<Arena>,
    pub(crate) most: u64,
    pub(crate) reason: CeilingReason,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum CeilingReason {
    /// No more targets are alive.
    FewTargets,
    /// Red claims one of these moves or a twin of one, or else keeps to the other cells.
    Fork {
        moves: Vec<Onward>,
        rest: Option<Onward>,
    },
}

/// A link, and a ceiling of its second arena.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Onward {
    pub(crate) link: Id<Link>,
    pub(crate) ceiling: Id<Ceiling>,
}

/// Why the link's move fails.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Answer {
    pub(crate) link: Id<Link>,
    /// `None` if the potential of the link's second arena is too small.
    pub(crate) refutation: Option<Id<Refutation>>,
}

/// If Red holds all of `needs` and Blue none of `zone`, Red, to move, scores at least `least`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct RelevancePlan {
    pub(crate) needs: StatedSet,
    pub(crate) zone: StatedSet,
    pub(crate) least: u64,
    /// Red's move, if he needs one.
    pub(crate) cell: Option<CellNumber>,
    /// Empty if the targets are there after that move.
    pub(crate) plans: Vec<Id<RelevancePlan>>,
}

/// If Blue holds all of `core` and Red none of `zone`, Red, to move, scores at most `most`.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct RelevanceRefutation {
    pub(crate) core: StatedSet,
    pub(crate) zone: StatedSet,
    pub(crate) most: u64,
    pub(crate) reason: RelevanceReason,
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum RelevanceReason {
    /// No move of Red's touches all of these.
    Replies(Vec<Id<RelevanceRefutation>>),
    Pairing(Vec<(CellNumber, CellNumber)>),
    Potential,
}

/// A permutation of the cells that keeps the board and Red's targets.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Automorphism {
    /// The image of each cell.
    pub(crate) images: Vec<CellNumber>,
}

/// The lemma with its two sets mapped. It is cited as a step of that lemma's kind.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct RelevanceImage {
    pub(crate) lemma: RelevanceLemma,
    pub(crate) automorphism: Id<Automorphism>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum RelevanceLemma {
    Plan(Id<RelevancePlan>),
    Refutation(Id<RelevanceRefutation>),
}

impl RelevanceLemma {
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Plan(plan) => plan.number(),
            Self::Refutation(refutation) => refutation.number(),
        }
    }
}
