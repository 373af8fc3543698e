//! The CaDiCaL back end.

use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{Lit, Var};

/// What CaDiCaL polls during a call.
struct Watch {
    budget: Budget,
    halt: Option<Halt>,
}

impl cadical::Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.halt = self.halt.or_else(|| self.budget.check().err());
        self.halt.is_some()
    }
}

pub(super) struct Cadical(cadical::Solver<Watch>);

impl Cadical {
    pub(super) fn new() -> Cadical {
        Cadical(cadical::Solver::new())
    }

    pub(super) fn add_clause(&mut self, clause: &[Lit]) {
        self.0.add_clause(clause.iter().map(|lit| lit.to_dimacs()));
    }

    pub(super) fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Halt> {
        budget.check()?;
        self.0.set_callbacks(Some(Watch {
            budget: budget.clone(),
            halt: None,
        }));
        let answer = self.0.solve_with(assumptions.iter().map(|l| l.to_dimacs()));
        answer.ok_or_else(|| {
            let halt = self.0.get_callbacks().and_then(|watch| watch.halt);
            halt.expect("only the watch stops CaDiCaL")
        })
    }

    pub(super) fn value(&self, var: Var) -> bool {
        self.0.value(var.positive().to_dimacs()) == Some(true)
    }

    pub(super) fn claimed_core(&self, assumptions: &[Lit]) -> Vec<Lit> {
        let failed = |lit: &Lit| self.0.failed(lit.to_dimacs());
        assumptions.iter().copied().filter(failed).collect()
    }
}
