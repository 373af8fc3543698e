//! Incremental SAT solving. This is the only place that names a SAT solver's crate.

mod batsat;
#[cfg(feature = "cadical")]
mod cadical;
mod varisat;

pub(crate) use self::varisat::solve_with_drat;
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit, Var};

/// The SAT solver that does the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    /// Pure Rust and always built. It alone writes proofs and can limit a call's work.
    Varisat,
    /// Likewise always built, and the fastest on many easy calls under assumptions.
    Batsat,
    #[cfg(feature = "cadical")]
    Cadical,
}

impl Backend {
    /// The back end for hard calls: CaDiCaL if it was built.
    #[cfg(feature = "cadical")]
    pub(crate) const STRONGEST: Backend = Backend::Cadical;
    #[cfg(not(feature = "cadical"))]
    pub(crate) const STRONGEST: Backend = Backend::Varisat;
}

enum Inner {
    Varisat(varisat::Varisat),
    Batsat(batsat::Batsat),
    #[cfg(feature = "cadical")]
    Cadical(cadical::Cadical),
}

/// Runs one expression on whichever back end is inside.
macro_rules! on_backend {
    ($inner:expr, $solver:ident => $body:expr) => {
        match $inner {
            Inner::Varisat($solver) => $body,
            Inner::Batsat($solver) => $body,
            #[cfg(feature = "cadical")]
            Inner::Cadical($solver) => $body,
        }
    };
}

/// An incremental SAT solver. Variables and clauses go in through [`ClauseSink`].
///
/// It is not `Send`, because varisat is not.
pub(crate) struct Sat {
    inner: Inner,
    variables: usize,
    assumptions: Vec<Lit>,
}

impl Sat {
    pub(crate) fn new(backend: Backend) -> Sat {
        let inner = match backend {
            Backend::Varisat => Inner::Varisat(varisat::Varisat::new()),
            Backend::Batsat => Inner::Batsat(batsat::Batsat::default()),
            #[cfg(feature = "cadical")]
            Backend::Cadical => Inner::Cadical(cadical::Cadical::new()),
        };
        Sat {
            inner,
            variables: 0,
            assumptions: Vec::new(),
        }
    }

    /// Whether the clauses and the assumptions can all be satisfied.
    ///
    /// The budget is polled inside the call. After a halt the solver can be used again.
    pub(crate) fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Halt> {
        self.assumptions.clear();
        self.assumptions.extend_from_slice(assumptions);
        on_backend!(&mut self.inner, solver => solver.solve(assumptions, budget))
    }

    /// Whether a model turns up within a little work. If none does, there may still be one.
    ///
    /// varisat counts no work, so the measure is the length of the proof that it logs as it goes.
    /// Unlike a time, that is the same in every run. The others have no such limit.
    pub(crate) fn finds_model(
        &mut self,
        proof_bytes: usize,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        match &mut self.inner {
            Inner::Varisat(solver) => {
                Ok(solver.attempt(&[], Some(proof_bytes), budget)? == Some(true))
            }
            _ => self.solve(&[], budget),
        }
    }

    /// The literal's value in the model. The last call must have been a satisfiable
    /// [`solve`](Self::solve). A variable that is in no clause and no assumption is false.
    pub(crate) fn value(&self, lit: Lit) -> bool {
        on_backend!(&self.inner, solver => solver.value(lit.var())) == lit.is_positive()
    }

    /// Assumptions that are enough to make the formula unsatisfiable. The last call must
    /// have been an unsatisfiable [`solve`](Self::solve).
    ///
    /// varisat sometimes reports a core that is satisfiable, so its core is believed only once a
    /// second call has refuted it. If that fails, all the assumptions are the core.
    pub(crate) fn core(&mut self, budget: &Budget) -> Result<Vec<Lit>, Halt> {
        let all = &self.assumptions;
        let claimed = on_backend!(&self.inner, solver => solver.claimed_core(all));
        if !matches!(self.inner, Inner::Varisat(_)) {
            return Ok(claimed);
        }
        let confirmed = claimed.len() < all.len()
            && !on_backend!(&mut self.inner, solver => solver.solve(&claimed, budget))?;
        Ok(if confirmed { claimed } else { all.clone() })
    }
}

impl ClauseSink for Sat {
    fn new_var(&mut self) -> Var {
        self.variables += 1;
        Var::new(self.variables - 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        debug_assert!(clause.iter().all(|l| l.var().index() < self.variables));
        on_backend!(&mut self.inner, solver => solver.add_clause(clause));
    }
}

#[cfg(test)]
mod tests;
