//! The main engine: counterexample-guided abstraction refinement, modulo symmetry.
//!
//! Positions are grouped into classes by Red's cells alone, and each class learns
//! lemmas about Blue's. `docs/engine.md` describes the method.

mod abstraction;
mod atlas;
mod blue;
mod board;
mod class;
mod cpu;
mod driver;
mod embedding;
mod forbidden;
mod geometry;
mod group;
mod hitting;
mod lemma;
mod memory;
mod potential;
mod prove;
mod red;
mod search;
mod set_index;
mod shrink;
mod store;
mod targets;
mod team;

use std::sync::Arc;

use self::board::{Board, Techniques};
use self::class::Arena;
use self::driver::{Driver, Question};
use self::lemma::Lemma;
use self::prove::{Written, contradiction};
use super::{Decider, Options, Verdict};
use crate::budget::Budget;
use crate::certificate::{Id, Node, NodeReason, Writer};
use crate::error::{Result, refuse};
use crate::game::{Model, Position};
use crate::spec::{Player, Rules, Score};

/// Refuses, with the reason, a game for which the engine would be unsound.
pub(super) fn accepts(model: &Model) -> Result<()> {
    let (game, advice) = (model.game(), "use the engine search");
    if game.script().is_some() {
        refuse!("the engine cegar needs regular turns, and a .pg file lists its own; {advice}");
    }
    if !matches!(
        game.rules(),
        Rules::ConstructorBlocker | Rules::MakerBreaker
    ) {
        refuse!(
            "the engine cegar assumes that an extra cell never hurts Blue and that a pass never helps Red, which fails under {}; {advice}",
            game.rules()
        );
    }
    if game.bias().of(Player::Red) != 1 {
        refuse!(
            "the engine cegar needs Red to claim one cell a turn: with more, a pass can help him; {advice}"
        );
    }
    Ok(())
}

pub(super) fn start(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    accepts(model)?;
    Ok(match model.game().board().numbered_cells().div_ceil(64) {
        0..=1 => Box::new(Cegar::<1>::new(model, options)),
        2 => Box::new(Cegar::<2>::new(model, options)),
        3..=4 => Box::new(Cegar::<4>::new(model, options)),
        5..=8 => Box::new(Cegar::<8>::new(model, options)),
        _ => Box::new(Cegar::<32>::new(model, options)),
    })
}

struct Cegar<const W: usize> {
    model: Arc<Model>,
    options: Options,
    techniques: Techniques,
    /// Made at the first question, since listing the targets needs a budget.
    driver: Option<Driver<W>>,
}

impl<const W: usize> Cegar<W> {
    fn new(model: &Arc<Model>, options: &Options) -> Self {
        Self {
            model: Arc::clone(model),
            options: options.clone(),
            techniques: Techniques::ALL,
            driver: None,
        }
    }

    fn driver(&mut self, budget: &Budget) -> Result<&mut Driver<W>> {
        let driver = match self.driver.take() {
            Some(driver) => driver,
            None => Driver::new(
                Board::new(&self.model, self.techniques, budget)?,
                &self.options,
                budget,
            ),
        };
        Ok(self.driver.insert(driver))
    }

    /// The targets that Red holds, and the question whether he reaches `k`, unless he has.
    fn question(&self, position: &Position, k: Score) -> (Score, Option<Question<W>>) {
        let held = self.model.targets().count(&position.red);
        let question = (k > held).then(|| Question {
            arena: Arena {
                red: position.red.resized(),
                live: (*self.model.board() - position.red).resized(),
                rounds: self.model.rounds_left(position),
            },
            blue: position.blue.resized(),
            claims: if position.mover == Player::Blue {
                position.left as usize
            } else {
                0
            },
            // No list of targets is as long as the largest need.
            need: u32::try_from(k - held).unwrap_or(u32::MAX),
        });
        (held, question)
    }
}

impl<const W: usize> Decider for Cegar<W> {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let (held, question) = self.question(position, k);
        let reached = match question {
            None => held,
            Some(question) => match self.driver(budget)?.decide(&question, budget)? {
                Lemma::Plan(plan) => held + Score::from(plan.least),
                Lemma::Refutation(refutation) => {
                    return Ok(Verdict::Below(held + Score::from(refutation.most) + 1));
                }
            },
        };
        Ok(Verdict::AtLeast(if self.model.rules().is_win_or_lose() {
            1
        } else {
            reached
        }))
    }

    fn prove(
        &mut self,
        position: &Position,
        verdict: Verdict,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        let (Verdict::AtLeast(k) | Verdict::Below(k)) = verdict;
        let reason = match self.question(position, k).1 {
            None => NodeReason::Settled,
            Some(question) => {
                self.driver(budget)?
                    .prove(&mut Written::default(), out, budget, |prover| {
                        prover.root(&question)
                    })?
            }
        };
        if matches!(reason, NodeReason::Refutation { .. }) != matches!(verdict, Verdict::Below(_)) {
            return Err(contradiction());
        }
        out.add(Node {
            state: self.model.state(position),
            bound: verdict.into(),
            reason,
        })
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let Some(driver) = &self.driver else {
            return Vec::new();
        };
        vec![
            ("positions", driver.total(|worker| worker.positions)),
            ("classes", driver.atlas.class_count() as u64),
            ("lemmas", driver.total(|worker| worker.lemmas)),
            ("sat_calls", driver.total(|worker| worker.sat_calls)),
            ("forgettings", driver.forgettings),
        ]
    }
}
