//! Propositional and quantified formulas, and the files that hold them.

mod literal;

pub(crate) use literal::{ClauseSink, Clauses, Lit, Var};
