//! Building a quantified formula from choices, gates and clauses, outermost first.
//!
//! Nothing is stored here. Each piece is simplified and handed to a [`Sink`], which may count it,
//! print it or keep it, so a file can be written by building the formula more than once.

use std::fmt::Display;
use std::ops::Not;

use itertools::Itertools;

use super::literal::{Lit, Var};
use super::qbf::{Qbf, Quantifier};
use crate::budget::Budget;
use crate::error::Result;

/// A truth value that may be known already. Known ones never reach the formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bit {
    Known(bool),
    Lit(Lit),
}

impl Bit {
    pub(crate) const TRUE: Bit = Bit::Known(true);
    pub(crate) const FALSE: Bit = Bit::Known(false);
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

/// How a gate's output will be used. A gate used one way needs only half of its clauses
/// (Plaisted and Greenbaum).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Polarity {
    /// It only ever helps the formula for the output to be true.
    Positive,
    /// It only ever helps the formula for the output to be false.
    Negative,
    Both,
}

impl Not for Polarity {
    type Output = Polarity;

    fn not(self) -> Polarity {
        match self {
            Polarity::Positive => Polarity::Negative,
            Polarity::Negative => Polarity::Positive,
            Polarity::Both => Polarity::Both,
        }
    }
}

/// `output` is the conjunction of `inputs`. A disjunction has all of them negated.
pub(super) struct Gate<'a> {
    pub output: Lit,
    pub inputs: &'a [Lit],
    pub polarity: Polarity,
}

/// Takes the pieces of a formula. No clause or gate holds a variable twice.
pub(super) trait Sink {
    /// The next variable: a choice, or with no quantifier a gate's output.
    fn variable(&mut self, _var: Var, _quantifier: Option<Quantifier>) {}

    fn label(&mut self, _var: Var, _label: &dyn Display) -> Result<()> {
        Ok(())
    }

    fn clause(&mut self, clause: &[Lit]) -> Result<()>;

    fn gate(&mut self, gate: &Gate) -> Result<()> {
        gate.clauses(|clause| self.clause(clause))
    }
}

impl Gate<'_> {
    pub(super) fn clauses(&self, mut emit: impl FnMut(&[Lit]) -> Result<()>) -> Result<()> {
        if self.polarity != Polarity::Negative {
            self.inputs
                .iter()
                .try_for_each(|&input| emit(&[!self.output, input]))?;
        }
        if self.polarity != Polarity::Positive {
            let negated = self.inputs.iter().map(|&input| !input);
            emit(&negated.chain([self.output]).collect_vec())?;
        }
        Ok(())
    }
}

impl Sink for Qbf {
    fn variable(&mut self, var: Var, quantifier: Option<Quantifier>) {
        self.prefix
            .push(quantifier.unwrap_or(Quantifier::Exists), var);
    }

    fn clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.clauses.push(clause);
        Ok(())
    }
}

/// Something that can build its formula, the same every time.
pub(crate) trait Source {
    fn build(&self, circuit: &mut Circuit) -> Result<()>;

    fn to_qbf(&self, budget: &Budget) -> Result<Qbf> {
        let mut qbf = Qbf::default();
        Circuit::run(|circuit| self.build(circuit), &mut qbf, budget)?;
        Ok(qbf)
    }
}

pub(crate) struct Circuit<'a> {
    sink: &'a mut dyn Sink,
    budget: &'a Budget,
    variables: usize,
    pieces: u64,
    /// The first failure. Later pieces are dropped, so that encoders need only check now and then.
    status: Result<()>,
    lits: Vec<Lit>,
}

impl Circuit<'_> {
    pub(super) fn run(
        build: impl FnOnce(&mut Circuit) -> Result<()>,
        sink: &mut dyn Sink,
        budget: &Budget,
    ) -> Result<()> {
        let mut circuit = Circuit {
            sink,
            budget,
            variables: 0,
            pieces: 0,
            status: Ok(()),
            lits: Vec::new(),
        };
        build(&mut circuit)?;
        circuit.status
    }

    /// Fails once the budget has run out or a write has failed.
    pub(crate) fn check(&self) -> Result<()> {
        self.status.clone()
    }

    fn emit(&mut self, piece: impl FnOnce(&mut dyn Sink, &[Lit]) -> Result<()>) {
        self.pieces += 1;
        if self.status.is_ok() {
            self.status = piece(self.sink, &self.lits);
        }
        if self.status.is_ok() && self.pieces.is_multiple_of(4096) {
            self.status = self.budget.check().map_err(Into::into);
        }
    }

    fn variable(&mut self, quantifier: Option<Quantifier>) -> Var {
        let var = Var::new(self.variables);
        self.variables += 1;
        self.sink.variable(var, quantifier);
        var
    }

    /// A new variable, quantified inside all before it, with its line in the variable map.
    pub(crate) fn choice(&mut self, quantifier: Quantifier, label: impl Display) -> Bit {
        let var = self.variable(Some(quantifier));
        self.emit(|sink, _| sink.label(var, &label));
        Bit::Lit(var.positive())
    }

    /// A new existential variable that the variable map leaves out.
    pub(crate) fn helper(&mut self) -> Bit {
        Bit::Lit(self.variable(Some(Quantifier::Exists)).positive())
    }

    /// Leaves the distinct literals in `lits`, and says whether one of `bits` is sure to be true.
    fn gather(&mut self, bits: impl IntoIterator<Item = Bit>) -> bool {
        self.lits.clear();
        for bit in bits {
            match bit {
                Bit::Known(true) => return true,
                Bit::Known(false) => {}
                Bit::Lit(lit) => self.lits.push(lit),
            }
        }
        self.lits.sort_unstable();
        self.lits.dedup();
        self.lits.iter().tuple_windows().any(|(&a, &b)| a == !b)
    }

    /// Demands that one of the bits be true.
    pub(crate) fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) {
        if !self.gather(bits) {
            self.emit(|sink, lits| sink.clause(lits));
        }
    }

    pub(crate) fn any(&mut self, polarity: Polarity, bits: impl IntoIterator<Item = Bit>) -> Bit {
        self.disjunction(polarity, bits, true)
    }

    pub(crate) fn all(&mut self, polarity: Polarity, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.disjunction(!polarity, bits.into_iter().map(Bit::not), false)
    }

    /// `sign` is that of the literal returned, so that a gate's variable means what was asked for.
    fn disjunction(
        &mut self,
        polarity: Polarity,
        bits: impl IntoIterator<Item = Bit>,
        sign: bool,
    ) -> Bit {
        if self.gather(bits) {
            return Bit::TRUE;
        }
        match self.lits[..] {
            [] => Bit::FALSE,
            [only] => Bit::Lit(only),
            _ => {
                let some = self.variable(None).lit(sign);
                self.lits.iter_mut().for_each(|lit| *lit = !*lit);
                let (output, polarity) = (!some, !polarity);
                self.emit(|sink, inputs| {
                    sink.gate(&Gate {
                        output,
                        inputs,
                        polarity,
                    })
                });
                Bit::Lit(some)
            }
        }
    }
}
