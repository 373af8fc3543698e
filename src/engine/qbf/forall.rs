//! The abstraction of a universal block.
//!
//! A *plan* is a set of parts of clauses: if all of them are satisfied, the rest of the formula is
//! true. The block's solver looks for a move that leaves a part of every known plan unsatisfied.

use rustc_hash::FxHashMap;

use super::matrix::{Assignment, Level, Matrix, PartId};
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit, Var};
use crate::sat::{Backend, Sat};

pub(super) struct Forall {
    level: Level,
    sat: Sat,
    /// The solver's variable for each of the block's that it has met.
    own: FxHashMap<Var, Var>,
    /// For each part, a literal that implies that it is unsatisfied.
    broken: FxHashMap<PartId, Lit>,
    /// The parts that lie wholly in outer blocks, in the order of their literals.
    outer: Vec<(Lit, PartId)>,
    /// The assumptions that say which of those were satisfied at the last choice.
    intact: Vec<Lit>,
    pub plans: usize,
}

impl Forall {
    pub(super) fn new(level: Level, backend: Backend) -> Forall {
        Forall {
            level,
            sat: Sat::new(backend),
            own: FxHashMap::default(),
            broken: FxHashMap::default(),
            outer: Vec::new(),
            intact: Vec::new(),
            plans: 0,
        }
    }

    pub(super) fn add_plan(&mut self, matrix: &Matrix, plan: &[PartId]) {
        let clause: Vec<Lit> = plan.iter().map(|&id| self.broken(matrix, id)).collect();
        self.sat.add_clause(&clause);
        self.plans += 1;
    }

    fn broken(&mut self, matrix: &Matrix, id: PartId) -> Lit {
        if let Some(&lit) = self.broken.get(&id) {
            return lit;
        }
        let (broken, part) = (self.sat.new_var().positive(), matrix.part(id));
        self.broken.insert(id, broken);
        if part.level < self.level {
            self.outer.push((broken, id));
            return broken;
        }
        for &lit in &part.lits {
            let local = self.local(lit);
            self.sat.add_clause(&[!broken, !local]);
        }
        if let Some(outer) = part.outer {
            let outer = self.broken(matrix, outer);
            self.sat.add_clause(&[!broken, outer]);
        }
        broken
    }

    /// Puts a candidate move into the assignment, or returns a plan for the block before this
    /// one: satisfied parts that leave no move here against the known plans.
    pub(super) fn choose(
        &mut self,
        matrix: &Matrix,
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<Option<Vec<PartId>>, Halt> {
        let satisfied = |id: PartId| matrix.literals(id).any(|lit| assignment.holds(lit));
        let intact = self.outer.iter().filter(|&&(_, id)| satisfied(id));
        self.intact = intact.map(|&(broken, _)| !broken).collect();
        if self.propose(&[], assignment, budget)? {
            return Ok(None);
        }
        let part = |lit: Lit| self.outer[self.outer.partition_point(|&(l, _)| l < !lit)].1;
        Ok(Some(self.sat.core(budget)?.into_iter().map(part).collect()))
    }

    /// After `choose`, puts a candidate with these literals into the assignment, if there is one.
    pub(super) fn propose(
        &mut self,
        wishes: &[Lit],
        assignment: &mut Assignment,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let mut assumptions: Vec<Lit> = wishes.iter().map(|&lit| self.local(lit)).collect();
        assumptions.extend(&self.intact);
        let is_found = self.sat.solve(&assumptions, budget)?;
        if is_found {
            for (var, local) in &self.own {
                assignment.set(var.lit(self.sat.value(local.positive())));
            }
        }
        Ok(is_found)
    }

    fn local(&mut self, lit: Lit) -> Lit {
        let entry = self.own.entry(lit.var());
        let var = *entry.or_insert_with(|| self.sat.new_var());
        var.lit(lit.is_positive())
    }
}
