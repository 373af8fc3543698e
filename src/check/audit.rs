//! Hands each record of a file to the checker that it is for.

use std::fmt::Display;

use super::certified::Certified;
use super::checker::Checker;
use super::flaw::{Checked, Flaw};
use super::hubs::HubChecker;
use super::rates::Rate;
use crate::bounds::Verdict;
use crate::budget::Budget;
use crate::certificate::{Record, Step};
use crate::error::{Error, Result};
use crate::spec::Game;

#[derive(Default)]
pub(super) struct Audit {
    earlier: Vec<Certified>,
    current: Option<GameCheck>,
}

/// One game of the file.
struct GameCheck {
    proved: Certified,
    /// A large board has none.
    cells: Option<Checker>,
    /// It is made for the first step that needs it.
    hubs: Option<HubChecker>,
}

impl GameCheck {
    fn new(game: &Game, budget: &Budget) -> Checked<Self> {
        let cells = (!game.is_large()).then(|| Checker::new(game, budget));
        Ok(Self {
            proved: Certified::nothing(game),
            cells: cells.transpose()?,
            hubs: None,
        })
    }

    fn cells(&mut self) -> Checked<&mut Checker> {
        self.cells.as_mut().ok_or(Flaw::LargeBoard)
    }

    fn accept(&mut self, step: &Step, earlier: &[Certified], budget: &Budget) -> Checked {
        if step.is_about_hubs() {
            let hubs = match &mut self.hubs {
                Some(hubs) => hubs,
                none => none.insert(HubChecker::new(self.proved.game(), budget)?),
            };
            let claimed = hubs.accept(self.proved.steps as usize, step, earlier)?;
            self.proved.tighten(Verdict::AtLeast(claimed));
        }
        if step.is_about_rates() {
            let mut rate = Rate::unknown(self.proved.game());
            match step.claim() {
                Some(claim) => rate
                    .accept(step, budget)
                    .map(|()| self.proved.tighten(claim))?,
                None => self.proved.rate.get_or_insert(rate).accept(step, budget)?,
            }
        }
        if self.cells.is_some() || !(step.is_about_hubs() || step.is_about_rates()) {
            self.cells()?.accept(step)?;
        }
        self.proved.steps += 1;
        Ok(())
    }
}

impl Audit {
    pub(super) fn check(&mut self, record: &Record, budget: &Budget) -> Result<()> {
        let outcome = match (record, &mut self.current) {
            (Record::Game(game), current) => {
                self.earlier.extend(current.take().map(|done| done.proved));
                let check = GameCheck::new(game, budget).map_err(|e| rejection(e, "the game"));
                check.map(|check| *current = Some(check))
            }
            (_, None) => Err(Error::failed("the file does not start with a game")),
            (Record::Step(step), Some(check)) => {
                let number = check.proved.steps;
                (check.accept(step, &self.earlier, budget))
                    .map_err(|e| rejection(e, format_args!("step {number}, {},", kind(step))))
            }
            (&Record::Claim(node), Some(check)) => (check.cells())
                .and_then(|checker| checker.claim(node))
                .map(|bound| check.proved.tighten(bound))
                .map_err(|e| rejection(e, format_args!("the claim of step {}", node.number()))),
            (&Record::Opening(node), Some(check)) => (check.cells())
                .and_then(|checker| checker.facts.get(node).map(drop))
                .map(|()| check.proved.openings += 1)
                .map_err(|e| rejection(e, format_args!("the opening of step {}", node.number()))),
        };
        match self.earlier.len() {
            0 => outcome,
            before => outcome.map_err(|e| e.at(format_args!("game {}", before + 1))),
        }
    }

    /// What the records so far prove, if they have a game.
    pub(super) fn finish(self) -> Option<Certified> {
        let mut last = self.current?.proved;
        last.earlier = self.earlier;
        Some(last)
    }
}

fn rejection(flaw: Flaw, what: impl Display) -> Error {
    match flaw {
        Flaw::Halted(halt) => halt.into(),
        Flaw::TooHard => Error::too_large(format_args!("{what} is too large: {flaw}")),
        _ => Error::failed(format_args!("{what} is rejected: {flaw}")),
    }
}

fn kind(step: &Step) -> &'static str {
    match step {
        Step::Node(_) => "a position",
        Step::Arena(_) => "an arena",
        Step::Link(_) => "a link",
        Step::Plan(_) => "a plan",
        Step::Refutation(_) => "a refutation",
        Step::Ceiling(_) => "a ceiling",
        Step::RelevancePlan(_) => "a relevance-zone plan",
        Step::RelevanceRefutation(_) => "a relevance-zone refutation",
        Step::Automorphism(_) => "an automorphism",
        Step::RelevanceImage(_) => "a relevance-zone image",
        Step::HubGraph(_) => "a hub graph",
        Step::HubPlan(_) => "a hub plan",
        Step::Remainder(_) => "a remainder",
        Step::HubClaim(_) => "a hub claim",
        Step::Gadget(_) => "a gadget",
        Step::Invariant(_) => "an invariant",
    }
}
