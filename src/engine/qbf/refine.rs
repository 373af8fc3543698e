//! Counterexample-guided refinement of one abstraction per quantifier block.
//!
//! Each block's SAT solver proposes a candidate, the blocks inside decide it, and the reason for
//! its failure refines the solver. That loop is RAReQS's (Janota, Klieber, Marques-Silva and
//! Clarke, *Solving QBF with Counterexample Guided Refinement*, SAT 2012), which refines by adding
//! a copy of the formula. Here a refinement is one clause over parts of clauses, as in clausal
//! abstraction (Rabe and Tentrup, *CAQE: A Certifying QBF Solver*, FMCAD 2015; Janota and
//! Marques-Silva, *Solving QBF by Clause Selection*, IJCAI 2015).
//!
//! The recursion is written as a loop over levels, because a formula may have more blocks than a
//! stack has room for.

use super::exists::Exists;
use super::forall::Forall;
use super::matrix::{Assignment, Level, Matrix, PartId};
use super::plan::Planner;
use super::strategy::Record;
use crate::budget::Budget;
use crate::engine::tuning::QbfTuning;
use crate::error::Halt;
use crate::formula::{Lit, Qbf};
use crate::sat::Backend;

pub(crate) struct QbfAnswer {
    pub is_true: bool,
    /// A winning move for the outermost block, or nothing if its owner loses.
    pub witness: Vec<Lit>,
    pub lemmas: u64,
}

pub(super) fn solve(
    qbf: &Qbf,
    tuning: QbfTuning,
    backend: Backend,
    record: Option<&mut Record>,
    budget: &Budget,
) -> Result<QbfAnswer, Halt> {
    let matrix = Matrix::new(qbf, budget)?;
    let copies = tuning.look_ahead_copies.saturating_mul(qbf.clauses.len());
    let mut run = Run {
        matrix: &matrix,
        assignment: Assignment::new(qbf.prefix.variables()),
        planner: Planner::new(&matrix),
        exists: Vec::new(),
        forall: Vec::new(),
        look_ahead: tuning.look_ahead_clauses.min(copies) / matrix.blocks.len(),
        backend,
        record,
        budget,
    };
    let (mut level, mut lemmas) = (0, 0);
    let is_true = loop {
        budget.check()?;
        match run.visit(level)? {
            Next::Inwards => level += 1,
            Next::Refined(outer) => {
                level = outer;
                lemmas += 1;
                budget.add_work(0, 1);
            }
            Next::Done(is_true) => break is_true,
        }
    };
    let owner_wins = is_true == matrix.is_existential(0);
    let outermost = matrix.blocks[0].vars.iter().filter(|_| owner_wins);
    let witness = outermost.map(|&var| run.assignment.true_literal(var));
    Ok(QbfAnswer {
        is_true,
        witness: witness.collect(),
        lemmas,
    })
}

enum Next {
    /// The block has a candidate, for the next block to answer.
    Inwards,
    /// This level has a new lemma, and must choose again.
    Refined(Level),
    Done(bool),
}

struct Run<'a> {
    matrix: &'a Matrix,
    assignment: Assignment,
    planner: Planner<'a>,
    /// The blocks reached so far. They alternate, so level `l` is at `l / 2` in its list.
    exists: Vec<Exists>,
    forall: Vec<Forall>,
    /// The clauses of inner blocks that an existential block may hold.
    look_ahead: usize,
    backend: Backend,
    /// Where a strategy is wanted, every plan and lemma goes here too.
    record: Option<&'a mut Record>,
    budget: &'a Budget,
}

impl Run<'_> {
    fn visit(&mut self, level: Level) -> Result<Next, Halt> {
        let (matrix, budget) = (self.matrix, self.budget);
        if matrix.is_existential(level) {
            if self.exists.len() == level / 2 {
                let block = Exists::new(matrix, level, self.look_ahead, self.backend, budget)?;
                self.exists.push(block);
            }
            let refutation = self.exists[level / 2].choose(&mut self.assignment, budget)?;
            Ok(match refutation {
                Some(clause) => self.refuted(level, clause),
                None if level + 1 == matrix.blocks.len() => self.won(level, Vec::new()),
                None => Next::Inwards,
            })
        } else {
            if self.forall.len() == level / 2 {
                self.forall.push(Forall::new(level, self.backend));
            }
            let plan = self.forall[level / 2].choose(matrix, &mut self.assignment, budget)?;
            Ok(match plan {
                Some(_) if level == 0 => Next::Done(true),
                Some(plan) => self.won(level - 1, plan),
                None => Next::Inwards,
            })
        }
    }

    /// An existential block has no move. The clause goes to the last block that could satisfy it.
    fn refuted(&mut self, level: Level, mut clause: Vec<Lit>) -> Next {
        let matrix = self.matrix;
        if let Some(record) = &mut self.record {
            record.lemma(&clause);
        }
        let home = matrix.home(&clause);
        if home == level {
            return Next::Done(false);
        }
        clause.retain(|lit| matrix.level(lit.var()) <= home);
        self.exists[home / 2].add_clause(matrix, clause.into_iter());
        Next::Refined(home)
    }

    /// An existential block's move wins, given the plan. The block before it must try another.
    fn won(&mut self, level: Level, plan: Vec<PartId>) -> Next {
        let Some(outer) = level.checked_sub(1) else {
            return Next::Done(true);
        };
        let plan = self.planner.pass_outwards(level, plan, &self.assignment);
        if let Some(record) = &mut self.record {
            record.plan(level, &plan, &self.planner.pins);
        }
        self.forall[outer / 2].add_plan(self.matrix, &plan);
        Next::Refined(outer)
    }
}
