//! The abstraction of an existential block.
//!
//! Its solver holds the block's own clauses, the lemmas learned for it and, as a look-ahead, the
//! clauses of the blocks inside it with the universal variables there fixed to their last values.
//! Those are values that the opponent could choose, so a refutation is a true one, and a model is
//! a move that begins a plan against her latest defence.

use rustc_hash::FxHashMap;

use super::matrix::{Assignment, Level, Matrix};
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit, Var};
use crate::sat::{Backend, Sat};

pub(super) struct Exists {
    level: Level,
    sat: Sat,
    /// The solver's variable for each of the formula's, and the reverse.
    local: FxHashMap<Var, Var>,
    global: Vec<Var>,
    /// The solver's variables that belong to this block.
    own: Vec<Var>,
    /// Those that belong to outer blocks or to the opponent, and are assumed. In order of level.
    given: Vec<Var>,
    pub lemmas: usize,
}

impl Exists {
    pub(super) fn new(
        matrix: &Matrix,
        level: Level,
        look_ahead: usize,
        backend: Backend,
        budget: &Budget,
    ) -> Result<Exists, Halt> {
        let mut block = Exists {
            level,
            sat: Sat::new(backend),
            local: FxHashMap::default(),
            global: Vec::new(),
            own: Vec::new(),
            given: Vec::new(),
            lemmas: 0,
        };
        let own = matrix.blocks[level].clauses.iter();
        let inner = matrix.blocks[level + 1..].iter().flat_map(|b| &b.clauses);
        for (index, &clause) in own.chain(inner.take(look_ahead)).enumerate() {
            if index.is_multiple_of(4096) {
                budget.check()?;
            }
            block.add_clause(matrix, matrix.literals(clause));
        }
        Ok(block)
    }

    pub(super) fn learn(&mut self, matrix: &Matrix, clause: &[Lit]) {
        self.lemmas += 1;
        self.add_clause(matrix, clause.iter().copied());
    }

    fn add_clause(&mut self, matrix: &Matrix, clause: impl Iterator<Item = Lit>) {
        let translate = |lit: Lit| self.local(matrix, lit.var()).lit(lit.is_positive());
        let clause: Vec<Lit> = clause.map(translate).collect();
        self.sat.add_clause(&clause);
    }

    fn local(&mut self, matrix: &Matrix, var: Var) -> Var {
        *self.local.entry(var).or_insert_with(|| {
            let (local, level) = (self.sat.new_var(), matrix.level(var));
            self.global.push(var);
            if level == self.level {
                self.own.push(local);
            } else if level < self.level || !matrix.is_existential(level) {
                let place = |other: &Var| matrix.level(self.global[other.index()]);
                let at = self.given.partition_point(|other| place(other) <= level);
                self.given.insert(at, local);
            }
            local
        })
    }

    /// Puts a candidate move into the assignment, or returns a clause that the formula implies
    /// and the assignment falsifies.
    pub(super) fn choose(
        &mut self,
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<Option<Vec<Lit>>, Halt> {
        self.solve(&self.assumptions(assignment), assignment, budget)
    }

    /// Innermost first: a core then prefers the variables that reduction will drop.
    fn assumptions(&self, assignment: &Assignment) -> Vec<Lit> {
        let value = |local: Var| assignment.holds(self.global[local.index()].positive());
        self.given.iter().rev().map(|&v| v.lit(value(v))).collect()
    }

    /// Puts a candidate with these literals of the block into the assignment, if there is one.
    pub(super) fn propose(
        &mut self,
        matrix: &Matrix,
        wishes: &[Lit],
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let translate = |lit: &Lit| self.local(matrix, lit.var()).lit(lit.is_positive());
        let mut assumptions: Vec<Lit> = wishes.iter().map(translate).collect();
        assumptions.extend(self.assumptions(assignment));
        Ok(self.solve(&assumptions, assignment, budget)?.is_none())
    }

    /// As `choose`, given only that `clause` is false. It is part of one that `choose` returned.
    pub(super) fn choose_against(
        &mut self,
        clause: &[Lit],
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<Option<Vec<Lit>>, Halt> {
        let negated = |lit: &Lit| self.local[&lit.var()].lit(!lit.is_positive());
        let assumptions: Vec<Lit> = clause.iter().map(negated).collect();
        self.solve(&assumptions, assignment, budget)
    }

    fn solve(
        &mut self,
        assumptions: &[Lit],
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<Option<Vec<Lit>>, Halt> {
        let global = |lit: Lit| self.global[lit.var().index()].lit(lit.is_positive());
        if !self.sat.solve(assumptions, budget)? {
            let core = self.sat.core(budget)?;
            return Ok(Some(core.into_iter().map(|lit| !global(lit)).collect()));
        }
        for &var in &self.own {
            assignment.set(global(var.lit(self.sat.value(var.positive()))));
        }
        Ok(None)
    }
}
