//! The engine `expand`: one SAT call on the universal expansion.

use std::io::Write;
use std::sync::Arc;

use super::{Decider, Options};
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::encode::{Question, Recipe, expand};
use crate::error::Result;
use crate::formula::{ClauseSink, Cnf};
use crate::game::{Model, Position};
use crate::sat::{Backend, Sat, solve_with_drat};

pub(crate) fn solve(cnf: &Cnf, budget: &Budget) -> Result<bool> {
    let mut sat = Sat::new(Backend::STRONGEST);
    for _ in 0..cnf.variables {
        sat.new_var();
    }
    for (index, clause) in cnf.clauses.iter().enumerate() {
        if index.is_multiple_of(4096) {
            budget.check()?;
        }
        sat.add_clause(clause);
    }
    Ok(sat.solve(&[], budget)?)
}

pub(super) fn start(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    Ok(Box::new(Expand::new(model, options)?))
}

pub(crate) struct Expand {
    model: Arc<Model>,
    recipe: Recipe,
    positions: u64,
    clauses: u64,
}

impl Expand {
    pub(crate) fn new(model: &Arc<Model>, options: &Options) -> Result<Self> {
        options.recipe.can_expand(model)?;
        Ok(Expand {
            model: Arc::clone(model),
            recipe: options.recipe,
            positions: 0,
            clauses: 0,
        })
    }

    fn expand(&mut self, position: Position, k: Score, budget: &Budget) -> Result<Cnf> {
        let question = Question::new(&self.model, position, k);
        let cnf = expand(&question, &self.recipe, budget)?;
        self.positions += cnf.variables as u64;
        self.clauses += cnf.clauses.len() as u64;
        Ok(cnf)
    }

    /// Whether Red reaches `k` from the start. If not, `proof` refutes the expansion.
    pub(crate) fn decide_with_drat(
        &mut self,
        k: Score,
        proof: &mut dyn Write,
        budget: &Budget,
    ) -> Result<bool> {
        solve_with_drat(&self.expand(self.model.start(), k, budget)?, proof, budget)
    }
}

impl Decider for Expand {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let cnf = self.expand(*position, k, budget)?;
        Ok(Verdict::plain(solve(&cnf, budget)?, k))
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        vec![("positions", self.positions), ("clauses", self.clauses)]
    }
}
