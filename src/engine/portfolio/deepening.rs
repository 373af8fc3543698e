//! Looks for a quick win of Red's: the game with one round left, then with two, and so on.
//!
//! A bound on rounds kills every target that is too far from whole, so such a game is often far
//! smaller than the real one. A win in it is a win in the real one: see the Haste fact in
//! `docs/certificates.md`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Citation, Id, Node, NodeReason, Permutation, Writer};
use crate::engine::decider::Decider;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::game::{Model, Position};
use crate::spec::{Player, Rules};

/// Starts an engine for a game with a bound on rounds.
pub(super) type Starter = fn(&Arc<Model>, &Options) -> Result<Box<dyn Decider>>;

/// Only its lower bounds mean anything: it says "below" once it has run out of games to try.
pub(super) struct Deepening {
    model: Arc<Model>,
    options: Options,
    starter: Starter,
    /// The bound on rounds that was tried last, and its engine.
    latest: Option<(u32, Box<dyn Decider>)>,
    /// For each position asked, the least bound that is not known to be too tight.
    bounds: FxHashMap<Position, u32>,
    /// The positions that earlier engines have searched.
    earlier_positions: u64,
}

impl Deepening {
    /// None unless Red wins the game by his first target, and it does not list its turns.
    pub(super) fn new(model: &Arc<Model>, options: &Options, starter: Starter) -> Option<Self> {
        let is_race = matches!(model.rules(), Rules::MakerBreaker | Rules::MakerMaker);
        (is_race && model.game().script().is_none()).then(|| Self {
            model: Arc::clone(model),
            options: options.clone(),
            starter,
            latest: None,
            bounds: FxHashMap::default(),
            earlier_positions: 0,
        })
    }

    /// The most rounds in which a win counts as quick: fewer than the game allows, and two thirds of
    /// those that would fill the board. With more, the game is hardly smaller than the real one.
    fn horizon(&self, position: &Position) -> u32 {
        let bias = self.model.game().bias();
        let per_round = bias.of(Player::Red).saturating_add(bias.of(Player::Blue));
        let filling = (self.model.free(position).len() as u32).div_ceil(per_round);
        let allowed = self.model.rounds_left(position).unwrap_or(u32::MAX);
        (2 * filling / 3).min(allowed.saturating_sub(1))
    }

    fn engine_for(&mut self, rounds: u32, budget: &Budget) -> Result<&mut dyn Decider> {
        self.earlier_positions = self.positions();
        let latest = match self.latest.take().filter(|latest| latest.0 == rounds) {
            Some(latest) => latest,
            None => {
                let model = Model::try_new(&self.model.game().within(rounds), budget)?;
                (rounds, (self.starter)(&Arc::new(model), &self.options)?)
            }
        };
        self.earlier_positions -= positions_of(&*latest.1);
        Ok(&mut *self.latest.insert(latest).1)
    }

    fn positions(&self) -> u64 {
        let latest = self.latest.as_ref();
        self.earlier_positions + latest.map_or(0, |latest| positions_of(&*latest.1))
    }
}

fn positions_of(engine: &dyn Decider) -> u64 {
    let stat = (engine.stats().into_iter()).find(|stat| stat.0 == "positions");
    stat.map_or(0, |stat| stat.1)
}

impl Decider for Deepening {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let ended = self.model.rounds_ended(position.turn);
        let most = ended + self.horizon(position);
        let least = self.bounds.get(position).copied().unwrap_or(ended + 1);
        for rounds in least..=most {
            self.bounds.insert(*position, rounds);
            let engine = self.engine_for(rounds, budget)?;
            if let verdict @ Verdict::AtLeast(_) = engine.decide(position, k, budget)? {
                return Ok(verdict);
            }
        }
        self.bounds.insert(*position, most + 1);
        self.earlier_positions = self.positions();
        self.latest = None;
        Ok(Verdict::Below(k))
    }

    fn can_prove(&self) -> bool {
        true
    }

    fn prove(
        &mut self,
        position: &Position,
        verdict: Verdict,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        let Some(&rounds) = self.bounds.get(position) else {
            return Err(Error::failed("no quick win has been found to prove"));
        };
        let engine = self.engine_for(rounds, budget)?;
        let node = engine.prove(position, verdict, out, budget)?;
        let permutation = Permutation::default();
        let reason = NodeReason::Same(Citation { node, permutation });
        out.add(self.model.node(position, verdict, reason))
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        vec![("positions", self.positions())]
    }
}
