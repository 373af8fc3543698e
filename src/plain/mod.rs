//! Plain proofs: certificates written out for the checker that is proved correct in Lean.
