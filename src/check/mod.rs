//! The certificate checker.
//!
//! It shares no code with the engines, the game model, the symmetry module or the readers of
//! `parse`. It takes the game and the records from `certificate`, which reads them strictly, and
//! works out the rules, the targets and the forbidden sets for itself, in whole numbers and
//! without a SAT solver.
//!
//! Besides the rules, it trusts these facts. `docs/certificates.md` proves each.
//!
//! - *Relabelling:* relabelling the vertices of a position keeps its value.
//! - *Spare cell:* in constructor-blocker and maker-breaker, one more free cell never hurts Red.
//! - *Dead cell:* a cell that is out of play can be removed without changing the value.
//! - *Reach:* with `c` claims left, the score rises by at most the `c` largest shares of targets.
//! - *Link:* at Red's bias 1, the two arenas of a link are the same game.
//! - *Potential:* with Blue to move at bias 1:b, Red gains at most the potential (Erdős,
//!   Selfridge, Beck).
//! - *Copy count:* a bound on the number of copies bounds their potential.
//! - *Free zone:* in a zone with nothing forbidden, Red gets at least every (b+1)-th best cell.
//! - *Relevance-zone lemma:* with nothing forbidden and no bound on rounds, relevance-zone lemmas follow from those
//!   they cite, and a pairing denies Red every target that holds a pair.
//! - *Automorphism:* a permutation of the cells that keeps the board and Red's targets takes a
//!   relevance-zone lemma to one.
//! - *Relaxation:* a relevance-zone refutation also holds under maker-maker, and with a bound on rounds.
//! - *Haste:* under maker-breaker and maker-maker, Red's win within a bound on rounds is a win.
//! - *Bias:* in constructor-blocker, maker-breaker and maker-maker, more claims never hurt Blue.
//! - *Idle cell:* with nothing forbidden, a cell that is in no target that can be completed has no
//!   effect, except as a safe move under the avoidance rules.
//! - *Dominance:* with nothing forbidden, a cell that is in all such targets of another is as good a
//!   move as that one, or under the avoidance rules as bad.
//! - *Sure cell:* where both build one graph, two free cells that nothing can bar may count as held.
//! - *Finished cell:* a held cell in no set that can still be completed only adds to the score.
//! - *Hub:* around hubs a position is its counts, and a claim of Blue's elsewhere may be read as
//!   one that a plan lists.
//! - *Stand-in:* vertices with more free edges can do the work of those with fewer.
//! - *Last edge:* Blue does best to take an edge from a vertex that has no other.
//! - *Restart:* if every forbidden graph is connected, Red may play afresh on the clean vertices.
//!
//! To read it, start with `rules` and `nodes`, which are all that an explicit strategy needs
//! besides `settled`. Lemmas are in `arenas`, `lemmas` and `relevance`. Copies are found in `shape`.
//! The steps about hubs stand apart, in `hubs`, and so do those for every n, in `rates`.
//! `aiger` is about formulas, not games. It leaves one SAT call to its caller.

mod aiger;
mod arenas;
mod audit;
mod blocking;
mod board;
mod ceilings;
mod certified;
mod checker;
mod copy_count;
mod effort;
mod facts;
mod family;
mod flaw;
mod graph;
mod hubs;
mod lemmas;
mod list;
mod nodes;
mod numbers;
mod rates;
mod relevance;
mod rules;
mod scans;
mod settled;
mod shape;
mod steps;
#[cfg(test)]
mod tests;
mod verifier;

pub(crate) use aiger::Query;
pub use certified::Certified;
pub(crate) use hubs::HubTerms;
pub use rates::Rate;
pub(crate) use rates::beside;
pub(crate) use verifier::{replay, replay_counting, with_file};
