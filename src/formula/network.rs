//! Turning a quantified circuit of conjunctions into clauses.

use itertools::Itertools;

use super::circuit::{Circuit, Gate, Polarity, Sink};
use super::literal::{Bit, Clauses, Lit, Var};
use super::qbf::{Qbf, Quantifier};
use crate::budget::Budget;
use crate::error::Result;

/// A wire is a [`Var`]: first the quantified variables, then one for each conjunction.
pub(super) struct Network {
    pub quantifiers: Vec<Quantifier>,
    /// The inputs of each, which are earlier wires.
    pub conjunctions: Vec<Vec<Lit>>,
    pub output: Lit,
}

/// What the output needs of a wire, for its value false and for its value true.
#[derive(Clone, Copy, Default)]
struct Need {
    /// The wire must have that value.
    demanded: [bool; 2],
    /// It may help for the wire to have that value.
    helps: [bool; 2],
}

/// The clauses, and the gates behind them as [`Formula`](super::Formula) keeps them.
#[derive(Default)]
pub(super) struct Tseitin {
    pub qbf: Qbf,
    pub gates: Clauses,
}

impl Sink for Tseitin {
    fn variable(&mut self, var: Var, quantifier: Option<Quantifier>) {
        self.qbf.variable(var, quantifier);
    }

    fn clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.qbf.clause(clause)
    }

    fn gate(&mut self, gate: &Gate) -> Result<()> {
        self.gates.push(&[&[gate.output], gate.inputs].concat());
        self.qbf.gate(gate)
    }
}

impl Network {
    /// The formula, and where each quantified variable is in it.
    pub(super) fn clauses(&self, budget: &Budget) -> Result<(Tseitin, Vec<Var>)> {
        let (mut formula, mut variables) = (Tseitin::default(), Vec::new());
        let build = |circuit: &mut Circuit| {
            variables = self.build(circuit);
            Ok(())
        };
        Circuit::run(build, &mut formula, budget)?;
        Ok((formula, variables))
    }

    fn inputs(&self, wire: usize) -> Option<&[Lit]> {
        let place = wire.checked_sub(self.quantifiers.len())?;
        Some(&self.conjunctions[place])
    }

    /// A demanded conjunction needs no variable: it demands its inputs, or is one clause.
    fn needs(&self) -> Vec<Need> {
        let mut needs = vec![Need::default(); self.quantifiers.len() + self.conjunctions.len()];
        let side = |lit: Lit| usize::from(lit.is_positive());
        needs[self.output.var().index()].demanded[side(self.output)] = true;
        for wire in (0..needs.len()).rev() {
            let Need { demanded, helps } = needs[wire];
            for &input in self.inputs(wire).unwrap_or_default() {
                let need = &mut needs[input.var().index()];
                need.demanded[side(input)] |= demanded[1];
                need.helps[side(input)] |= helps[1];
                need.helps[side(!input)] |= helps[0] || demanded[0];
            }
        }
        needs
    }

    /// The wires, each gate right after the block of the last variable that it depends on.
    fn outermost_first(&self) -> impl Iterator<Item = usize> {
        let blocks = self.quantifiers.chunk_by(|a, b| a == b).enumerate();
        let mut levels =
            (blocks.flat_map(|(level, block)| block.iter().map(move |_| level))).collect_vec();
        for inputs in &self.conjunctions {
            let deepest = inputs.iter().map(|lit| levels[lit.var().index()]).max();
            levels.push(deepest.unwrap_or(0));
        }
        (0..levels.len()).sorted_by_key(|&wire| levels[wire])
    }

    fn build(&self, circuit: &mut Circuit) -> Vec<Var> {
        let needs = self.needs();
        let mut bits = vec![Bit::FALSE; needs.len()];
        for wire in self.outermost_first() {
            let Need { demanded, helps } = needs[wire];
            let Some(inputs) = self.inputs(wire) else {
                let bit = circuit.choice(self.quantifiers[wire], "");
                for (demand, _) in [!bit, bit].into_iter().zip(demanded).filter(|pair| pair.1) {
                    circuit.clause([demand]);
                }
                bits[wire] = bit;
                continue;
            };
            let inputs = inputs.iter().map(|lit| match lit.is_positive() {
                true => bits[lit.var().index()],
                false => !bits[lit.var().index()],
            });
            if demanded[0] {
                circuit.clause(inputs.clone().map(|bit| !bit));
            }
            bits[wire] = match helps {
                [false, false] => continue,
                [false, true] => circuit.all(Polarity::Positive, inputs),
                [true, false] => circuit.all(Polarity::Negative, inputs),
                [true, true] => circuit.all(Polarity::Both, inputs),
            };
        }
        let variable = |bit: &Bit| match bit {
            Bit::Lit(lit) => Some(lit.var()),
            Bit::Known(_) => None,
        };
        let choices = &bits[..self.quantifiers.len()];
        choices.iter().filter_map(variable).collect()
    }
}
