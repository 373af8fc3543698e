//! A formula's winning strategy in AIGER: writing one, and checking one.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::solver::Solver;
use crate::budget::PollCounter;
use crate::check::Query;
use crate::engine::qbf;
use crate::error::{Error, Result};
use crate::files::AtomicFile;
use crate::formula::{ClauseSink, Formula, Lit};
use crate::sat::{Backend, Sat};

impl Solver {
    /// As [`solve_formula`](Self::solve_formula), and writes the winner's Skolem or Herbrand
    /// functions to `path`, in ASCII AIGER. If only the writing fails, the error has the answer
    /// as [`unsaved`](Error::unsaved).
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let (file, strategy) = (folder.path().join("f.qdimacs"), folder.path().join("f.aag"));
    /// let text = "p cnf 2 2\na 1 0\ne 2 0\n1 2 0\n-1 -2 0\n";
    /// std::fs::write(&file, text)?;
    /// let solver = cbsolve::Solver::new();
    /// assert!(solver.solve_formula_with_strategy(&text.parse()?, &strategy)?.0);
    /// assert!(solver.verify_strategy(&strategy, &file)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_formula_with_strategy(
        &self,
        formula: &Formula,
        path: impl AsRef<Path>,
    ) -> Result<(bool, Vec<i32>)> {
        let (mut file, budget) = (AtomicFile::create(path)?, self.budget());
        let (answer, strategy) =
            qbf::solve_with_strategy(formula, self.options.tuning.qbf, &budget)?;
        let answer = (answer.is_true, formula.stated_literals(&answer.witness));
        let written = strategy
            .write(&mut file as &mut dyn Write)
            .map_err(Error::failed);
        match written.and_then(|()| file.commit()) {
            Ok(()) => Ok(answer),
            Err(error) => Err(error.with_unsaved(answer, "a strategy")),
        }
    }

    /// Checks a strategy in ASCII AIGER against a formula in QDIMACS or prenex QCIR, with one SAT
    /// call, and gives the truth value that it proves. Errors are as for [`verify`](Self::verify).
    pub fn verify_strategy(
        &self,
        strategy: impl AsRef<Path>,
        formula: impl AsRef<Path>,
    ) -> Result<bool> {
        let (strategy, budget) = (strategy.as_ref(), self.checking_budget());
        let query = Query::read(strategy, formula.as_ref(), &budget)?;
        let (mut sat, mut poll) = (Sat::new(Backend::STRONGEST), PollCounter::new(&budget));
        for _ in 0..query.variables {
            sat.new_var();
        }
        for clause in query.clauses.split_inclusive(|&number| number == 0) {
            poll.step()?;
            let numbers = clause.iter().copied().filter(|&number| number != 0);
            sat.add_clause(&numbers.map(Lit::from_dimacs).collect_vec());
        }
        if sat.solve(&[], &budget)? {
            let rejection = query.rejection(|number| sat.value(Lit::from_dimacs(number)));
            return Err(rejection.at(strategy.display()));
        }
        Ok(query.verdict)
    }
}
