//! The conditions that the checker tests, as the ways to break them.

use crate::certificate::{CellNumber, StatedSet};
use crate::error::Halt;

pub(super) type Checked<T = ()> = Result<T, Flaw>;

pub(super) fn require(condition: bool, flaw: Flaw) -> Checked {
    if condition { Ok(()) } else { Err(flaw) }
}

pub(super) fn require_none(cells: &StatedSet, flaw: fn(CellNumber) -> Flaw) -> Checked {
    cells.iter().next().map_or(Ok(()), |cell| Err(flaw(cell)))
}

/// Why a record is not accepted.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("the start position holds a forbidden set")]
    ForbiddenStart,
    #[error("a cited step is of the wrong kind")]
    WrongKind,
    #[error("a cell is not on the board")]
    OffBoard,
    #[error("a cell is in two sets that must be disjoint")]
    Overlap,
    #[error("the turn does not fit the game")]
    BadClock,
    #[error("a list of images is not a permutation of the board's vertices")]
    BadPermutation,
    #[error("a permutation is not a symmetry")]
    NoSymmetry,

    #[error("the position does not settle the bound")]
    Unsettled,
    #[error("moves are given, but the game is over")]
    GameOver,
    #[error("the side that the bound favours must make exactly one move")]
    NotOneMove,
    #[error("a move is not legal")]
    IllegalMove,
    #[error("the claim of cell {0} has no answer")]
    Unanswered(CellNumber),
    #[error("ending the turn has no answer")]
    UnansweredEnd,
    #[error("a cited step is about another position")]
    OtherPosition,
    #[error("a cited position leaves out cell {0}, which still matters")]
    DroppedCell(CellNumber),
    #[error("a cited bound is too weak")]
    WeakBound,
    #[error("the cited step is not about the start position")]
    NotTheStart,

    #[error("lemmas do not hold for this rule set and turn order")]
    NoLemmas,
    #[error("Red's cells hold a forbidden set")]
    ForbiddenArena,
    #[error("no round is left")]
    NoRound,
    #[error("the arenas disagree on the rounds left")]
    WrongRounds,
    #[error("the second arena has a cell that the first does not give it")]
    ExtraCell,
    #[error("the dropped cell {0} is in a target that can still be completed")]
    DroppedTarget(CellNumber),
    #[error("the dropped cell {0} is in a forbidden set that can still be completed")]
    DroppedForbidden(CellNumber),
    #[error("a cited step is about another arena")]
    OtherArena,
    #[error("a link must have a move in a lemma, and none in a position")]
    WrongLink,
    #[error("a lemma's set leaves the cells that it is about")]
    OutsideArena,
    #[error("the move is outside the zone")]
    MoveOutsideZone,
    #[error("a cited lemma needs a cell that it is not given")]
    NotInside,
    #[error("Blue can touch every cited plan")]
    Blockable,
    #[error("the zone completes a forbidden set")]
    ForbiddenZone,
    #[error("the gain is too small")]
    SmallGain,
    #[error("Blue's reply needs too many cells")]
    LongReply,
    #[error("the potential is too large")]
    LargePotential,
    #[error("relevance-zone lemmas need a game with nothing forbidden and no bound on rounds")]
    NoRelevanceLemmas,
    #[error("Red can touch every cited refutation")]
    Escapable,
    #[error(
        "the pairs are not of free cells of the zone, or a cell is in more than Blue can answer"
    )]
    BadPairs,
    #[error("the pairing leaves too many targets")]
    Unpaired,
    #[error("a list of images is not a permutation of the cells that keeps the board and targets")]
    NoAutomorphism,

    #[error(
        "steps about hubs need constructor-blocker on an empty K_n, at bias 1:b, with no bound on rounds and no spanning pattern"
    )]
    NoHubs,
    #[error("a board of more than 64 vertices takes only steps about hubs")]
    LargeBoard,
    #[error("its sets of hubs or its counts do not fit")]
    BadCounts,
    #[error("a restart needs every forbidden graph to be connected")]
    NoRestart,
    #[error("no earlier game is that board and gives that much")]
    UnprovedRemainder,

    #[error(
        "a rate needs constructor-blocker on an empty K_n that holds H and F, at bias 1:b, with connected graphs and no bound on rounds"
    )]
    NoRate,
    #[error("a number that must be positive is 0")]
    ZeroRate,
    #[error("the bound that it claims is not the one that it gives")]
    WrongClaim,
    #[error("a finished gadget has too many edges")]
    ManyEdges,
    #[error("too few clean vertices are spare")]
    FewSpare,
    #[error("a component may have too many copies")]
    ManyCopies,
    #[error("a counterexample need not extend the graph in that way")]
    NoExtension,
    #[error("a way to extend the graph is neither illegal nor excluded")]
    Uncovered,

    /// Not a fault of the proof: the checker gave up.
    #[error("checking it needs more search or memory than the checker allows one record")]
    TooHard,
    #[error(transparent)]
    Halted(#[from] Halt),
}
