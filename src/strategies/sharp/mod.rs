//! The two strategies that settle the constant of g(n, P4, P5). `docs/constant.md` has the proofs,
//! and `lean/Cbcheck/Constant/` their formal versions.

mod blocker;
mod constructor;
#[cfg(test)]
mod tests;

pub(super) use blocker::Blocker;
pub(super) use constructor::Constructor;

pub(super) const STATEMENT: &str = "The constant: g = (3-2sqrt(2))n^2 + o(n^2)";
