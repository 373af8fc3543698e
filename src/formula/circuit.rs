//! Building a quantified formula from choices, gates and clauses, outermost first.
//!
//! Nothing is stored here. Each piece is simplified and handed to a [`Sink`], which may count it,
//! print it or keep it, so a file can be written by building the formula more than once.

use std::fmt::Display;
use std::ops::Not;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::literal::{Bit, Lit, Var};
use super::play::{Play, State};
use super::qbf::{Qbf, Quantifier};
use crate::budget::Budget;
use crate::error::Result;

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

/// What a formula is built for. Its truth value is the same in each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Clauses,
    /// Clauses for our own solver, with a [`State`] wherever the source has one.
    States,
    /// A circuit, in which only the players' choices are quantified.
    Gates,
}

/// Takes the pieces of a formula. No clause or gate holds a variable twice.
pub(super) trait Sink {
    fn form(&self) -> Form {
        Form::Clauses
    }

    fn state(&mut self, _state: State) {}

    fn play(&mut self, _play: Play) {}

    /// The next variable: a choice, or with no quantifier a gate's output.
    fn variable(&mut self, _var: Var, _quantifier: Option<Quantifier>) {}

    fn label(&mut self, _lit: Lit, _label: &dyn Display) -> Result<()> {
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
}

pub(crate) struct Circuit<'a> {
    sink: &'a mut dyn Sink,
    budget: &'a Budget,
    variables: usize,
    /// The variables up to the last universal one.
    outer: usize,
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
            outer: 0,
            pieces: 0,
            status: Ok(()),
            lits: Vec::new(),
        };
        build(&mut circuit)?;
        circuit.status
    }

    pub(crate) fn form(&self) -> Form {
        self.sink.form()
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
        if quantifier == Some(Quantifier::Forall) {
            self.outer = self.variables;
        }
        self.sink.variable(var, quantifier);
        var
    }

    /// A new variable, quantified inside all before it, with its line in the variable map.
    pub(crate) fn choice(&mut self, quantifier: Quantifier, label: impl Display) -> Bit {
        let bit = Bit::Lit(self.variable(Some(quantifier)).positive());
        self.label(bit, label);
        bit
    }

    /// Gives a variable or a gate a line in the variable map.
    pub(crate) fn label(&mut self, bit: Bit, label: impl Display) {
        if let Bit::Lit(lit) = bit {
            self.emit(|sink, _| sink.label(lit, &label));
        }
    }

    /// A new existential variable that the variable map leaves out.
    pub(crate) fn helper(&mut self) -> Bit {
        Bit::Lit(self.variable(Some(Quantifier::Exists)).positive())
    }

    /// Under [`Form::States`], makes a [`State`] of these `cells` of each layer, and of the flags.
    /// The caller promises to use no other bit from before, except constants.
    pub(crate) fn state(&mut self, cells: &[usize], layers: &mut [&mut [Bit]], flags: &mut [Bit]) {
        if self.form() != Form::States || self.variables == self.outer {
            return;
        }
        let mut used = FxHashSet::default();
        let mut own = |bit: &mut Bit| match *bit {
            Bit::Lit(lit) if lit.var().index() >= self.outer && used.insert(lit.var()) => lit,
            old => {
                let copy = self.variable(None).positive();
                *bit = Bit::Lit(copy);
                self.clause([!*bit, old]);
                self.clause([*bit, !old]);
                copy
            }
        };
        let layer =
            |bits: &mut &mut [Bit]| cells.iter().map(|&cell| own(&mut bits[cell])).collect();
        let layers = layers.iter_mut().map(layer).collect();
        let flags = flags.iter_mut().map(own).collect();
        let next = Var::new(self.variables);
        self.sink.state(State {
            layers,
            flags,
            next,
        });
    }

    pub(crate) fn describe_play(&mut self, play: Play) {
        self.sink.play(play);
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

    /// Demands each of the clauses, unless `excuse` is true. In a circuit that is one demand.
    pub(crate) fn clauses<C>(&mut self, clauses: impl IntoIterator<Item = C>, excuse: Bit)
    where
        C: IntoIterator<Item = Bit>,
    {
        if self.form() == Form::Gates {
            let hold = self.all_clauses(clauses);
            return self.clause([hold, excuse]);
        }
        for clause in clauses {
            self.clause(clause.into_iter().chain([excuse]));
        }
    }

    /// A bit of positive polarity that says that all the clauses hold. Only in a circuit do they
    /// get gates of their own.
    pub(crate) fn all_clauses<C>(&mut self, clauses: impl IntoIterator<Item = C>) -> Bit
    where
        C: IntoIterator<Item = Bit>,
    {
        if self.form() != Form::Gates {
            let hold = self.helper();
            self.clauses(clauses, !hold);
            return hold;
        }
        let gate = |clause| self.any(Polarity::Positive, clause);
        let gates = clauses.into_iter().map(gate).collect_vec();
        self.all(Polarity::Positive, gates)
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
