//! A formula's clauses, cut at the boundaries between quantifier blocks.

use std::iter::successors;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{Lit, Qbf, Quantifier, Var};

/// A block's place in the prefix, 0 being the outermost.
pub(super) type Level = usize;

/// The literals of a clause up to some level. Clauses that begin alike share their parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PartId(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub level: Level,
    /// The literals at `level`, sorted.
    pub lits: Box<[Lit]>,
    /// The literals further out.
    pub outer: Option<PartId>,
}

pub(super) struct MatrixBlock {
    pub quantifier: Quantifier,
    /// Sorted.
    pub vars: Vec<Var>,
    /// The whole clauses that end here. A universal block has none.
    pub clauses: Vec<PartId>,
}

pub(super) struct Matrix {
    /// They alternate, and the last is existential.
    pub blocks: Vec<MatrixBlock>,
    parts: Vec<Part>,
    level_of: Vec<Level>,
    /// For each literal, how many parts have it at their own level.
    occurrences: Vec<[u32; 2]>,
}

impl Matrix {
    pub(super) fn new(qbf: &Qbf, budget: &Budget) -> Result<Matrix, Halt> {
        let mut matrix = Matrix::without_clauses(qbf);
        let mut known = FxHashMap::default();
        let mut lits = Vec::new();
        for (index, clause) in qbf.clauses.iter().enumerate() {
            if index.is_multiple_of(4096) {
                budget.check()?;
            }
            lits.clear();
            lits.extend_from_slice(clause);
            lits.sort_unstable_by_key(|lit| (matrix.level(lit.var()), *lit));
            lits.dedup();
            if !lits.iter().tuple_windows().any(|(&a, &b)| a == !b) {
                matrix.add_clause(&lits, &mut known);
            }
        }
        Ok(matrix)
    }

    fn without_clauses(qbf: &Qbf) -> Matrix {
        let mut prefix = qbf.prefix.blocks().to_vec();
        if !matches!(prefix.last(), Some((Quantifier::Exists, _))) {
            prefix.push((Quantifier::Exists, Vec::new()));
        }
        let mut level_of = vec![0; qbf.prefix.variables()];
        for (level, (_, vars)) in prefix.iter_mut().enumerate() {
            vars.sort_unstable();
            vars.iter().for_each(|var| level_of[var.index()] = level);
        }
        let block = |(quantifier, vars)| MatrixBlock {
            quantifier,
            vars,
            clauses: Vec::new(),
        };
        Matrix {
            blocks: prefix.into_iter().map(block).collect(),
            parts: Vec::new(),
            occurrences: vec![Default::default(); level_of.len()],
            level_of,
        }
    }

    fn add_clause(&mut self, sorted: &[Lit], known: &mut FxHashMap<Part, PartId>) {
        let home = self.home(sorted);
        let kept = sorted.partition_point(|lit| self.level(lit.var()) <= home);
        let mut groups = sorted[..kept]
            .chunk_by(|a, b| self.level(a.var()) == self.level(b.var()))
            .map(|lits| (self.level(lits[0].var()), lits))
            .collect_vec();
        if groups.last().is_none_or(|&(level, _)| level != home) {
            groups.push((home, &[]));
        }
        let mut outer = None;
        for (level, lits) in groups {
            let part = Part {
                level,
                lits: lits.into(),
                outer,
            };
            outer = Some(*known.entry(part).or_insert_with_key(|part| {
                let id = PartId(self.parts.len() as u32);
                for lit in lits {
                    self.occurrences[lit.var().index()][usize::from(lit.is_positive())] += 1;
                }
                self.parts.push(part.clone());
                id
            }));
        }
        self.blocks[home].clauses.extend(outer);
    }

    /// A new part with just this literal, which need not begin any clause.
    pub(super) fn unit_part(&mut self, lit: Lit) -> PartId {
        self.parts.push(Part {
            level: self.level(lit.var()),
            lits: [lit].into(),
            outer: None,
        });
        PartId(self.parts.len() as u32 - 1)
    }

    /// The innermost existential level among the literals, or else the first in the prefix.
    /// Universal literals beyond it can be dropped, since their owner would falsify them.
    pub(super) fn home(&self, lits: &[Lit]) -> Level {
        let first = usize::from(!self.is_existential(0));
        let levels = lits.iter().map(|lit| self.level(lit.var()));
        let existential = levels.filter(|&level| self.is_existential(level));
        existential.max().unwrap_or(first)
    }

    pub(super) fn is_existential(&self, level: Level) -> bool {
        self.blocks[level].quantifier == Quantifier::Exists
    }

    pub(super) fn level(&self, var: Var) -> Level {
        self.level_of[var.index()]
    }

    pub(super) fn part(&self, id: PartId) -> &Part {
        &self.parts[id.0 as usize]
    }

    pub(super) fn occurrences(&self, lit: Lit) -> u32 {
        self.occurrences[lit.var().index()][usize::from(lit.is_positive())]
    }

    pub(super) fn variables(&self) -> usize {
        self.level_of.len()
    }

    fn chain(&self, id: PartId) -> impl Iterator<Item = &Part> {
        successors(Some(self.part(id)), |part| Some(self.part(part.outer?)))
    }

    /// All the literals of a part, innermost first.
    pub(super) fn literals(&self, id: PartId) -> impl Iterator<Item = Lit> {
        self.chain(id).flat_map(|part| part.lits.iter().copied())
    }

    pub(super) fn contains(&self, id: PartId, lit: Lit) -> bool {
        self.chain(id)
            .any(|part| part.lits.binary_search(&lit).is_ok())
    }
}

/// A value for every variable. Blocks not yet reached keep the values they had last.
pub(super) struct Assignment(Vec<bool>);

impl Assignment {
    pub(super) fn new(variables: usize) -> Assignment {
        Assignment(vec![false; variables])
    }

    pub(super) fn holds(&self, lit: Lit) -> bool {
        self.0[lit.var().index()] == lit.is_positive()
    }

    pub(super) fn true_literal(&self, var: Var) -> Lit {
        var.lit(self.0[var.index()])
    }

    pub(super) fn set(&mut self, lit: Lit) {
        self.0[lit.var().index()] = lit.is_positive();
    }
}
