//! Variables, literals and lists of clauses.

use std::fmt;
use std::ops::Not;

/// A Boolean variable. Its index counts from 0; files count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(u32);

impl Var {
    pub(crate) fn new(index: usize) -> Var {
        debug_assert!(index < i32::MAX as usize);
        Var(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// The literal that is true when the variable has this value.
    pub(crate) fn lit(self, value: bool) -> Lit {
        Lit(self.0 << 1 | u32::from(!value))
    }

    pub(crate) fn positive(self) -> Lit {
        self.lit(true)
    }

    pub(crate) fn negative(self) -> Lit {
        self.lit(false)
    }
}

/// A variable or its negation. Sorting puts the two literals of a variable side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

impl Lit {
    /// The literal with this non-zero DIMACS number.
    pub(crate) fn from_dimacs(number: i32) -> Lit {
        Var(number.unsigned_abs() - 1).lit(number > 0)
    }

    pub(crate) fn to_dimacs(self) -> i32 {
        let number = (self.0 >> 1) as i32 + 1;
        if self.is_positive() { number } else { -number }
    }

    pub(crate) fn var(self) -> Var {
        Var(self.0 >> 1)
    }

    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

impl fmt::Debug for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_dimacs().fmt(f)
    }
}

/// A truth value that may be known already. Known ones never reach the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bit {
    Known(bool),
    Lit(Lit),
}

impl Bit {
    pub(crate) const TRUE: Bit = Bit::Known(true);
    pub(crate) const FALSE: Bit = Bit::Known(false);

    pub(crate) fn literal(self) -> Option<Lit> {
        match self {
            Bit::Known(_) => None,
            Bit::Lit(lit) => Some(lit),
        }
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        match self {
            Bit::Known(value) => Bit::Known(!value),
            Bit::Lit(lit) => Bit::Lit(!lit),
        }
    }
}

/// Where an encoder puts its clauses, so that one encoder serves solvers and files.
pub(crate) trait ClauseSink {
    fn new_var(&mut self) -> Var;

    fn add_clause(&mut self, clause: &[Lit]);
}

/// A list of clauses in two allocations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clauses {
    literals: Vec<Lit>,
    ends: Vec<usize>,
}

impl Clauses {
    pub(crate) fn push(&mut self, clause: &[Lit]) {
        self.literals.extend_from_slice(clause);
        self.ends.push(self.literals.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn get(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start..self.ends[index]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Lit]> {
        (0..self.len()).map(|index| self.get(index))
    }
}
