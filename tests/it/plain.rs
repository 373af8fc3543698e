//! Plain proofs, and the checker in Lean.
