//! A game's formula for our own solver, which is told where its states and its moves are.

use super::circuit::{Circuit, Form, Sink, Source};
use super::literal::{Lit, Var};
use super::play::{Play, State};
use super::qbf::{Qbf, Quantifier};
use crate::budget::Budget;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct GameQbf {
    pub qbf: Qbf,
    pub states: Vec<State>,
    pub play: Option<Play>,
    is_universal: Vec<bool>,
}

impl GameQbf {
    pub(crate) fn new(source: &dyn Source, budget: &Budget) -> Result<Self> {
        let mut formula = GameQbf::default();
        Circuit::run(|circuit| source.build(circuit), &mut formula, budget)?;
        let is_universal = &formula.is_universal;
        (formula.states).retain(|state| is_universal.get(state.next.index()) == Some(&true));
        Ok(formula)
    }
}

impl Sink for GameQbf {
    fn form(&self) -> Form {
        Form::States
    }

    fn variable(&mut self, var: Var, quantifier: Option<Quantifier>) {
        (self.is_universal).push(quantifier == Some(Quantifier::Forall));
        self.qbf.variable(var, quantifier);
    }

    /// A clause that stops short of a state made before it spoils that state.
    fn clause(&mut self, clause: &[Lit]) -> Result<()> {
        let vars = clause.iter().map(|lit| lit.var());
        let innermost = vars.filter(|var| !self.is_universal[var.index()]).max();
        while (self.states.pop_if(|state| innermost < Some(state.next))).is_some() {}
        self.qbf.clause(clause)
    }

    fn state(&mut self, state: State) {
        self.states.push(state);
    }

    fn play(&mut self, play: Play) {
        self.play = Some(play);
    }
}
