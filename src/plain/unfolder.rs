//! The steps beneath a claim, in order.

use rustc_hash::FxHashMap;

use super::hubs::HubPlans;
use super::lemmas::Lemmas;
use super::lines::{Label, Lines, StepWriter, impossible};
use super::words;
use crate::bounds::Verdict;
use crate::budget::{Budget, PollCounter};
use crate::certificate::{NodeReason, Remainder, Step, Steps};
use crate::check::{Certified, HubTerms, replay, with_file};
use crate::error::{Error, Result};
use crate::game::Model;
use crate::solve::Solver;

/// Writes steps about one game of a certificate, each at most once.
pub(super) struct Unfolder<'a> {
    steps: &'a Steps,
    proved: &'a Certified,
    solver: &'a Solver,
    labels: FxHashMap<u32, Label>,
    /// Each is made for the first step that needs it.
    lemmas: Option<Lemmas<'a>>,
    hubs: Option<HubPlans<'a>>,
}

impl<'a> Unfolder<'a> {
    pub(super) fn new(steps: &'a Steps, proved: &'a Certified, solver: &'a Solver) -> Self {
        Self {
            steps,
            proved,
            solver,
            labels: FxHashMap::default(),
            lemmas: None,
            hubs: None,
        }
    }

    /// The plan or refutation of the start position that gives this bound.
    ///
    /// A restart may rest on one of the `earlier` games. That is played on the first vertices of
    /// this one, with the same graphs in force, so its steps hold here as they stand.
    pub(super) fn prove(
        &mut self,
        bound: Verdict,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Label> {
        match self.has_plain_form(bound, lines.budget)? {
            true => self.write(bound, earlier, lines),
            false => self.prove_again(bound, lines),
        }
    }

    /// Whether the proof of `bound` has only lemmas, and no list of positions.
    fn has_plain_form(&self, bound: Verdict, budget: &Budget) -> Result<bool> {
        let root = self.steps.claim_of(bound).ok_or_else(impossible)?;
        Ok(match self.steps.all.get(root as usize) {
            Some(Step::Node(node)) if node.reason == NodeReason::Settled => {
                let model = Model::try_new(self.proved.game(), budget)?;
                let evident =
                    model.evident_bounds(&model.start(), &mut PollCounter::new(budget))?;
                evident.reaches(bound.threshold()).is_some()
            }
            Some(Step::Node(node)) => {
                matches!(
                    node.reason,
                    NodeReason::Plans { .. } | NodeReason::Refutation { .. }
                )
            }
            _ => true,
        })
    }

    fn prove_again(&self, bound: Verdict, lines: &mut Lines) -> Result<Label> {
        let (game, folder) = (
            self.proved.game(),
            tempfile::tempdir().map_err(Error::failed)?,
        );
        let (path, mut games) = (folder.path().join("proof.cert"), Vec::new());
        self.solver.note(&format!(
            "a proof lists positions, and a plain proof cannot; solving again by lemmas, which may take long: {game}"
        ));
        let solution = self
            .solver
            .by_lemmas(&path)
            .at_least(game, bound.threshold())?;
        solution.halt().map_or(Ok(()), Err)?;
        let keep = |record| {
            Steps::push(&mut games, record);
            Ok(())
        };
        let proved = with_file(&path, |file| replay(file, lines.budget, keep))?;
        // The new proof may give a better bound.
        let bound = match bound {
            Verdict::AtLeast(_) => Verdict::AtLeast(proved.bounds().lower),
            Verdict::Below(_) => Verdict::Below(proved.bounds().top().saturating_add(1)),
        };
        let steps = games.first().ok_or_else(impossible)?;
        Unfolder::new(steps, &proved, self.solver).write(bound, &mut [], lines)
    }

    fn write(
        &mut self,
        bound: Verdict,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Label> {
        let root = self.steps.claim_of(bound).ok_or_else(impossible)?;
        for (number, step) in self.steps.beneath([root]) {
            if !self.labels.contains_key(&number)
                && let Some(label) = self.step(step, earlier, lines)?
            {
                self.labels.insert(number, label);
            }
        }
        self.labels.get(&root).copied().ok_or_else(impossible)
    }

    fn step(
        &mut self,
        step: &'a Step,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Option<Label>> {
        let (game, labels) = (self.proved.game(), &self.labels);
        let out = &mut StepWriter { lines, labels };
        if !step.is_about_hubs() {
            let lemmas = match &mut self.lemmas {
                Some(lemmas) => lemmas,
                none => none.insert(Lemmas::new(self.steps, game, out.budget())?),
            };
            let label = match step {
                Step::Arena(arena) => {
                    let (red, free) = (words::cells(&arena.red), words::cells(&arena.open));
                    out.step(format!("arena {red} {free}"))
                }
                Step::Link(link) => lemmas.link(link, out),
                Step::Plan(plan) => lemmas.plan(plan, out),
                Step::Refutation(refutation) => lemmas.refutation(refutation, out),
                Step::Ceiling(ceiling) => lemmas.ceiling(ceiling, out),
                Step::Node(node) => lemmas.position(node, out),
                _ => Err(impossible()),
            };
            return label.map(Some);
        }
        let hubs = match &mut self.hubs {
            Some(hubs) => hubs,
            none => none.insert(HubPlans::new(self.steps, game, out.budget())?),
        };
        let label = match *step {
            Step::HubGraph(ref graph) => hubs.graph(graph, out),
            Step::HubPlan(ref plan) => hubs.plan(plan, out),
            Step::HubClaim(ref claim) => hubs.start(claim.plan, game.n().unwrap_or(0), out),
            // A restart that gains nothing cites no plan.
            Step::Remainder(Remainder { least: 0, .. }) => return Ok(None),
            Step::Remainder(ref remainder) => match remainder.plan {
                Some(plan) => hubs.start(plan, remainder.n as usize, out),
                None => borrow(remainder, &hubs.terms, earlier, lines),
            },
            _ => Err(impossible()),
        };
        label.map(Some)
    }
}

/// The plan of the earlier game that a remainder rests on.
fn borrow<'a>(
    remainder: &Remainder,
    terms: &HubTerms,
    earlier: &mut [Unfolder<'a>],
    lines: &mut Lines,
) -> Result<Label> {
    let place = earlier.iter().position(|Unfolder { proved, .. }| {
        proved.bounds().lower >= remainder.least
            && terms.is_remainder(proved.game(), remainder.n as usize)
    });
    let (before, rest) = earlier.split_at_mut(place.ok_or_else(impossible)?);
    let small = &mut rest[0];
    small.prove(Verdict::AtLeast(small.proved.bounds().lower), before, lines)
}
