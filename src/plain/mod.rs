//! Plain proofs: certificates written out for the checker that is proved correct in Lean.
//!
//! `docs/plain-proofs.md` specifies the text. Nothing here is trusted: a mistake makes a proof that
//! `cbcheck` refuses.

mod folder;
mod hubs;
mod lemmas;
mod lines;
mod rates;
mod statement;
mod unfold;
mod unfolder;
mod words;
