//! The varisat back end.
//!
//! varisat has no time limit and no interrupt, but it stops when its proof cannot be written.
//! So every solver writes a proof to a [`Watch`], which fails once the budget is spent.
//! That leaves the solver unusable, and it is rebuilt from a copy of its clauses.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind::TimedOut, Write};
use std::rc::Rc;

use varisat::{ExtendFormula, ProofFormat, Solver, solver::SolverError};

use crate::budget::Budget;
use crate::error::{Error, Halt, Result};
use crate::formula::{Clauses, Cnf, Lit, Var};

/// The budget of the running call, if there is one, and why it ended the call.
#[derive(Default)]
struct Call {
    budget: RefCell<Option<Budget>>,
    halt: Cell<Option<Halt>>,
    /// The bytes of proof that a brief call may still write.
    proof_limit: Cell<Option<usize>>,
}

struct Watch<W>(Rc<Call>, W);

impl<W: Write> Write for Watch<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(Err(halt)) = self.0.budget.borrow().as_ref().map(Budget::check) {
            self.0.halt.set(Some(halt));
            return Err(TimedOut.into());
        }
        if let Some(left) = self.0.proof_limit.get() {
            let left = left.checked_sub(bytes.len()).ok_or(TimedOut)?;
            self.0.proof_limit.set(Some(left));
        }
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

pub(super) struct Varisat {
    solver: Solver<'static>,
    call: Rc<Call>,
    clauses: Clauses,
    /// How many of `clauses` the solver holds. The rest go in at the next call.
    loaded: usize,
    model: Vec<bool>,
    scratch: Vec<varisat::Lit>,
}

impl Varisat {
    pub(super) fn new() -> Varisat {
        let call = Rc::default();
        Varisat {
            solver: watched_solver(&call),
            call,
            clauses: Clauses::default(),
            loaded: 0,
            model: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub(super) fn add_clause(&mut self, clause: &[Lit]) {
        self.clauses.push(clause);
    }

    pub(super) fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Halt> {
        let answer = self.attempt(assumptions, None, budget)?;
        Ok(answer.expect("only the watch stops varisat"))
    }

    /// Gives no answer once its proof is `proof_limit` bytes long.
    pub(super) fn attempt(
        &mut self,
        assumptions: &[Lit],
        proof_limit: Option<usize>,
        budget: &Budget,
    ) -> Result<Option<bool>, Halt> {
        while self.loaded < self.clauses.len() {
            let clause = convert(self.clauses.get(self.loaded), &mut self.scratch);
            self.solver.add_clause(clause);
            self.loaded += 1;
            if self.loaded.is_multiple_of(4096) {
                budget.check()?;
            }
        }
        self.solver.assume(convert(assumptions, &mut self.scratch));
        self.call.budget.replace(Some(budget.clone()));
        self.call.proof_limit.set(proof_limit);
        let answer = self.solver.solve();
        self.call.proof_limit.set(None);
        self.call.budget.replace(None);
        let Ok(satisfiable) = answer else {
            self.solver = watched_solver(&self.call);
            self.loaded = 0;
            return self.call.halt.take().map_or(Ok(None), Err);
        };
        self.model.clear();
        for lit in self.solver.model().into_iter().flatten() {
            if self.model.len() <= lit.index() {
                self.model.resize(lit.index() + 1, false);
            }
            self.model[lit.index()] = lit.is_positive();
        }
        Ok(Some(satisfiable))
    }

    pub(super) fn value(&self, var: Var) -> bool {
        self.model.get(var.index()) == Some(&true)
    }

    /// The assumptions that varisat blames, which may be too few.
    pub(super) fn claimed_core(&self, assumptions: &[Lit]) -> Vec<Lit> {
        let mut blamed = self.solver.failed_core().unwrap_or_default().to_vec();
        blamed.sort_unstable();
        let is_blamed = |lit: &Lit| blamed.binary_search(&convert_one(*lit)).is_ok();
        assumptions.iter().copied().filter(is_blamed).collect()
    }
}

fn watched_solver(call: &Rc<Call>) -> Solver<'static> {
    let mut solver = Solver::new();
    // Only the native format allows assumptions and clauses added between calls.
    solver.write_proof(Watch(Rc::clone(call), io::sink()), ProofFormat::Varisat);
    solver
}

/// Decides a formula in one call and writes DRAT, which is a proof if the answer is no.
pub(crate) fn solve_with_drat(cnf: &Cnf, proof: &mut dyn Write, budget: &Budget) -> Result<bool> {
    let call = Rc::new(Call::default());
    call.budget.replace(Some(budget.clone()));
    let failed = |error| match (call.halt.get(), error) {
        (Some(halt), _) => halt.into(),
        (None, SolverError::ProofIoError { cause }) => Error::failed(cause),
        (None, error) => Error::failed(error),
    };
    let mut solver = Solver::new();
    solver.write_proof(Watch(Rc::clone(&call), &mut *proof), ProofFormat::Drat);
    // The proof uses varisat's numbers, which are ours if they are made in order.
    for _ in 0..cnf.variables {
        solver.new_var();
    }
    let mut scratch = Vec::new();
    for (index, clause) in cnf.clauses.iter().enumerate() {
        if index.is_multiple_of(4096) {
            budget.check()?;
        }
        solver.add_clause(convert(clause, &mut scratch));
    }
    let satisfiable = solver.solve().map_err(failed)?;
    solver.close_proof().map_err(failed)?;
    Ok(satisfiable)
}

fn convert_one(lit: Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.var().index(), lit.is_positive())
}

fn convert<'a>(lits: &[Lit], scratch: &'a mut Vec<varisat::Lit>) -> &'a [varisat::Lit] {
    scratch.clear();
    scratch.extend(lits.iter().copied().map(convert_one));
    scratch
}
