//! Null-window alpha-beta search over canonical positions, for every rule set.
//!
//! `rules` plays moves on narrow masks, `outlook` bounds a position by the targets still alive,
//! `keys` gives it a canonical key, and `worker` searches, alone or with others that share its
//! `table`. `turn` tries the moves in their `order`. Where Blue only blocks, `zones` and `cores`
//! let one result serve many positions. `proof` writes out what was found as an explicit strategy.

mod agenda;
mod cores;
mod dominance;
mod engine;
mod finished;
mod keys;
mod known;
mod memo;
mod order;
mod outlook;
mod proof;
mod prospects;
mod rules;
mod sketch;
mod table;
mod turn;
mod worker;
mod zones;

pub(super) use engine::start;
