//! Chooses an encoding, checks its size, and has it build the formula.

use super::encoder::Encoder;
use super::opening::Opening;
use super::question::Question;
use super::recipe::{Counter, Encoding, Recipe};
use super::schedule::{self, Turn};
use super::sets::{Bulk, Families};
use super::{corrective, direct, pairing};
use crate::budget::{Budget, PollCounter};
use crate::error::{Result, naming};
use crate::formula::{Bit, Circuit, Form, Source};
use crate::spec::Player;

/// The most literals that a formula may be estimated to have. That is about 1 GB as a file.
const MAX_LITERALS: f64 = 2e8;

impl Question<'_> {
    /// Answers the question with a QBF solver, which `solve` runs on one formula after another.
    ///
    /// A win in fewer turns is a win, and often far easier to find, so short formulas come first.
    /// `too_few` is a number of turns in which Red is known not to reach k, and is raised.
    pub(crate) fn decide(
        &self,
        recipe: &Recipe,
        too_few: &mut usize,
        budget: &Budget,
        mut solve: impl FnMut(&Encoder) -> Result<bool>,
    ) -> Result<bool> {
        let mut encoder = Encoder::new(*self, recipe, budget)?;
        if !encoder.encoding.is_exact() {
            let exact = Recipe {
                encoding: None,
                ..*recipe
            };
            return Ok(solve(&encoder)? && self.decide(&exact, too_few, budget, solve)?);
        }
        let all = std::mem::take(&mut encoder.turns);
        // A formula that is just one round short costs nearly as much as the whole one.
        for length in *too_few + 1..all.len().saturating_sub(2) {
            if self.score_only_grows() && all[length - 1].player == Player::Red {
                encoder.turns = all[..length].to_vec();
                if solve(&encoder)? {
                    return Ok(true);
                }
                *too_few = length;
            }
        }
        encoder.turns = all;
        solve(&encoder)
    }
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(question: Question<'a>, recipe: &Recipe, budget: &Budget) -> Result<Self> {
        let encoding = recipe.encoding_for(question.model)?;
        let settled = question.settled(&question.position, &mut PollCounter::new(budget))?;
        let (mut turns, mut sets, mut ends_in_pairing) = (Vec::new(), Families::default(), false);
        if settled.is_none() {
            let bulk = question.bulk(budget)?;
            turns = schedule::turns(&question, budget)?;
            let mut reds = (0..turns.len()).filter(|&turn| turns[turn].player == Player::Red);
            if let (Encoding::Pairing, Some(cut)) = (encoding, reds.nth(recipe.real_turns as usize))
            {
                turns.truncate(cut);
                ends_in_pairing = true;
            }
            check_size(&question, encoding, recipe.counter, &turns, &bulk)?;
            sets = question.sets(budget)?;
        }
        let opening = Opening::take(&question, recipe.opening, &mut turns, budget)?;
        Ok(Encoder {
            question,
            encoding,
            counter: recipe.counter,
            settled,
            sets,
            opening,
            turns,
            ends_in_pairing,
        })
    }

    /// Words for the user, if a cap left less symmetry broken than the recipe asks for.
    pub(crate) fn shortfall(&self) -> Option<String> {
        self.opening.shortfall()
    }

    /// Lines that say how the formula was made and how to read its variable map.
    pub(crate) fn describe(&self) -> Vec<String> {
        let (encoding, counter, claims) = (self.encoding, self.counter, self.opening.claims());
        let mut lines = vec![format!(
            "encoding {encoding}, counter {counter}, symmetry broken in {claims} claims"
        )];
        lines.extend(self.shortfall());
        if encoding != Encoding::Direct && !self.sets.targets.is_empty() {
            let board = self.question.model.game().board();
            let cells = corrective::useful_cells(self, Form::Clauses)
                .into_iter()
                .enumerate();
            lines.extend(cells.map(|(number, cell)| {
                format!("number {number} is cell {}", board.cell_name(cell))
            }));
        }
        lines
    }
}

impl Source for Encoder<'_> {
    fn build(&self, circuit: &mut Circuit) -> Result<()> {
        if let Some(reached) = self.settled {
            circuit.clause([Bit::Known(reached)]);
            return Ok(());
        }
        let start = self.opening.build(self.question.model, circuit);
        match self.encoding {
            Encoding::Direct => direct::build(self, start, circuit),
            _ if self.ends_in_pairing => pairing::build(self, start, circuit),
            _ => corrective::CorrectivePlay::new(self, start, circuit)?.goal(circuit),
        }
    }
}

fn check_size(
    question: &Question,
    encoding: Encoding,
    counter: Counter,
    turns: &[Turn],
    bulk: &Families<Bulk>,
) -> Result<()> {
    let cells = question.model.free(&question.position).len() as f64;
    let turn = |turn| match encoding {
        Encoding::Direct => direct::turn_literals(turn, cells, bulk),
        _ => corrective::turn_literals(turn, cells),
    };
    let pairing = match encoding {
        Encoding::Pairing => pairing::literals(cells),
        _ => 0.0,
    };
    let goal = bulk.forbidden.cells
        + 2.0 * bulk.targets.cells
        + counter.literals(bulk.targets.sets, question.k);
    let literals = turns.iter().map(turn).sum::<f64>() + pairing + goal;
    if literals > MAX_LITERALS {
        return Err(
            naming!(TooLarge, "the {encoding} formula would have an estimated {literals:.1e} literals, and the limit is {MAX_LITERALS:.0e}; take a smaller board, fewer {} or the adder counter", "rounds" => "--rounds"),
        );
    }
    Ok(())
}
