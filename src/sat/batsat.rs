//! The BatSat back end, a port of MiniSat.

use std::cell::Cell;

use batsat::{Callbacks, Solver, SolverInterface, lbool};

use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{Lit, Var};

/// The decisions between two checks of the budget.
const PERIOD: u32 = 1024;

/// What BatSat polls before each decision.
#[derive(Default)]
struct Watch {
    budget: Option<Budget>,
    polls: Cell<u32>,
    halt: Cell<Option<Halt>>,
}

impl Callbacks for Watch {
    fn stop(&self) -> bool {
        self.polls.set((self.polls.get() + 1) % PERIOD);
        if let (0, None, Some(budget)) = (self.polls.get(), self.halt.get(), &self.budget) {
            self.halt.set(budget.check().err());
        }
        self.halt.get().is_some()
    }
}

#[derive(Default)]
pub(super) struct Batsat {
    solver: Box<Solver<Watch>>,
    scratch: Vec<batsat::Lit>,
}

impl Batsat {
    fn convert(&mut self, lits: &[Lit]) {
        let convert = |lit: &Lit| {
            let var = self.solver.var_of_int(lit.var().index() as u32);
            batsat::Lit::new(var, lit.is_positive())
        };
        self.scratch.clear();
        self.scratch.extend(lits.iter().map(convert));
    }

    pub(super) fn add_clause(&mut self, clause: &[Lit]) {
        self.convert(clause);
        self.solver.add_clause_reuse(&mut self.scratch);
    }

    pub(super) fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Halt> {
        self.convert(assumptions);
        self.solver.cb_mut().budget = Some(budget.clone());
        let answer = self.solver.solve_limited(&self.scratch);
        match self.solver.cb().halt.take() {
            Some(halt) => Err(halt),
            None => {
                assert!(answer != lbool::UNDEF, "only the watch stops BatSat");
                Ok(answer == lbool::TRUE)
            }
        }
    }

    pub(super) fn value(&self, var: Var) -> bool {
        self.solver.get_model().get(var.index()) == Some(&lbool::TRUE)
    }

    pub(super) fn claimed_core(&self, assumptions: &[Lit]) -> Vec<Lit> {
        let is_blamed = |&(_, &lit): &(_, &batsat::Lit)| self.solver.unsat_core_contains_lit(!lit);
        let blamed = assumptions.iter().zip(&self.scratch).filter(is_blamed);
        blamed.map(|(&lit, _)| lit).collect()
    }
}
