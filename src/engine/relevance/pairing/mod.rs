//! Pairing strategies for Blue (Hales and Jewett, 1963).
//!
//! If every target holds one of some pairs of free cells, and no cell is in more pairs than Blue has
//! claims in a turn, she answers each claim with all its partners, and Red finishes nothing. The
//! claims that she has before Red moves are sought with the pairs, as the partners of a *joker*: a
//! cell that is in every target.

mod problem;
mod sat;
mod seeker;
mod walk;

pub(super) use seeker::{Defence, Seeker};
