//! Quantified Boolean formulas in prenex conjunctive normal form.

use itertools::Itertools;

use super::literal::{ClauseSink, Clauses, Lit, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Exists,
    Forall,
}

/// The quantifiers of a formula, outermost first. Its blocks alternate and none is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prefix {
    blocks: Vec<(Quantifier, Vec<Var>)>,
}

impl Prefix {
    /// Quantifies a variable inside all the others.
    pub(crate) fn push(&mut self, quantifier: Quantifier, var: Var) {
        match self.blocks.last_mut() {
            Some((last, vars)) if *last == quantifier => vars.push(var),
            _ => self.blocks.push((quantifier, vec![var])),
        }
    }

    pub(crate) fn blocks(&self) -> &[(Quantifier, Vec<Var>)] {
        &self.blocks
    }

    pub(crate) fn variables(&self) -> usize {
        self.blocks.iter().map(|(_, vars)| vars.len()).sum()
    }
}

/// A closed formula: the prefix holds each of the variables `0..n` once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Qbf {
    pub(crate) prefix: Prefix,
    pub(crate) clauses: Clauses,
}

/// A quantified Boolean formula from QDIMACS or prenex QCIR, for
/// [`Solver::solve_formula`](crate::Solver::solve_formula). The content tells the format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    pub(crate) qbf: Qbf,
    /// The number in the file of each variable, or 0 for a gate. Ours are dense.
    pub(crate) numbers: Vec<i32>,
    /// A circuit's gates in order: a literal, and then those of which it is the conjunction.
    pub(crate) gates: Clauses,
    /// The variables of a circuit whose names are not all numbers. An assignment numbers them
    /// from 1, in this order.
    pub names: Option<Vec<String>>,
    /// The number of variables that the header states, or that a circuit declares.
    pub variables: u64,
    /// The number of clauses, or of a circuit's gates.
    pub clauses: u64,
}

impl Formula {
    /// The file's own variables, outermost first, with their names there.
    pub(crate) fn stated_variables(&self) -> impl Iterator<Item = (Var, String)> {
        let vars = self.qbf.prefix.blocks().iter().flat_map(|(_, vars)| vars);
        vars.filter_map(|&var| match (self.numbers[var.index()], &self.names) {
            (0, _) => None,
            (number, None) => Some((var, number.to_string())),
            (number, Some(names)) => Some((var, names[number as usize - 1].clone())),
        })
    }

    /// Literals as the file numbers them, in order and without gates.
    pub(crate) fn stated_literals(&self, lits: &[Lit]) -> Vec<i32> {
        let number = |lit: &Lit| self.numbers[lit.var().index()] * lit.to_dimacs().signum();
        let stated = lits.iter().map(number).filter(|&number| number != 0);
        stated.sorted_by_key(|number| number.abs()).collect()
    }
}

/// A formula with no quantifiers, over the variables `0..variables`.
#[derive(Default)]
pub(crate) struct Cnf {
    pub(crate) variables: usize,
    pub(crate) clauses: Clauses,
}

impl ClauseSink for Cnf {
    fn new_var(&mut self) -> Var {
        self.variables += 1;
        Var::new(self.variables - 1)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.clauses.push(clause);
    }
}
