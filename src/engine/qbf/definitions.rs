//! Finding the clauses that only define a variable.
//!
//! Take some clauses whose last variable is v. If each that has v clashes, on another variable,
//! with each that has its negation, then whatever the earlier variables are, some value of v
//! satisfies them all. The clauses of a Tseitin gate are like that.

use super::matrix::{Matrix, MatrixBlock, PartId};
use crate::formula::Lit;

/// A definition's smaller side has at most this many clauses, which keeps the search linear.
const SIDE: usize = 8;

pub(super) struct Definitions {
    /// For each variable, its defining clauses that have it negative and positive.
    pub of: Vec<[Vec<PartId>; 2]>,
    /// For each level, its other clauses.
    pub constraints: Vec<Vec<PartId>>,
}

impl Definitions {
    pub(super) fn find(matrix: &Matrix) -> Definitions {
        let mut of: Vec<[Vec<PartId>; 2]> = vec![Default::default(); matrix.variables()];
        let mut defines = |clause: PartId| {
            let Some(&last) = matrix.part(clause).lits.last() else {
                return false;
            };
            let (sides, own) = (&mut of[last.var().index()], usize::from(last.is_positive()));
            let clashes = |&other: &PartId| {
                let size = |id| matrix.part(id).lits.len();
                let (short, long) = match size(clause) < size(other) {
                    true => (clause, other),
                    false => (other, clause),
                };
                let is_opposed = |lit: Lit| lit.var() != last.var() && matrix.contains(long, !lit);
                matrix.literals(short).any(is_opposed)
            };
            let fits = (sides[own].len() < SIDE || sides[1 - own].len() <= SIDE)
                && sides[1 - own].iter().all(clashes);
            if fits {
                sides[own].push(clause);
            }
            fits
        };
        let others = |block: &MatrixBlock| {
            let clauses = block.clauses.iter().copied();
            clauses.filter(|&clause| !defines(clause)).collect()
        };
        let constraints = matrix.blocks.iter().map(others).collect();
        Definitions { of, constraints }
    }
}
