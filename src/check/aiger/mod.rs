//! Checks a strategy in AIGER against a quantified formula.
//!
//! It reads both files for itself, and tests that each function reads only what its player has
//! seen. What is left is a [`Query`]: clauses that are unsatisfiable exactly if the strategy wins.

mod circuit;
mod formula;
mod qcir;
mod qdimacs;
mod query;
mod strategy;

use std::path::Path;

use crate::budget::Budget;
use crate::error::Result;
use crate::text_file::parse_file;
use formula::Formula;
pub(crate) use query::Query;

const MAX_BYTES: u64 = 1 << 30;

impl Query {
    pub(crate) fn read(strategy: &Path, formula: &Path, budget: &Budget) -> Result<Query> {
        let functions = parse_file(strategy, MAX_BYTES, budget, strategy::read)?;
        let mut formula = parse_file(formula, MAX_BYTES, budget, read_formula)?;
        let ports = functions.inputs.iter().chain(&functions.outputs);
        formula.admit(ports.map(|(name, _)| &**name));
        Query::new(&functions, &formula, budget).map_err(|e| e.at(strategy.display()))
    }
}

fn read_formula(text: &str, budget: &Budget) -> Result<Formula> {
    match qcir::is_qcir(text) {
        true => qcir::read(text, budget),
        false => qdimacs::read(text, budget),
    }
}
