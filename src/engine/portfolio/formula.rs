//! Decides a game by its formula, with our QBF solver or an outside one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::encode::{Encoding, Question, Recipe};
use crate::engine::external::OutsideSolver;
use crate::engine::qbf::{Symmetry, solve_game};
use crate::engine::tuning::QbfTuning;
use crate::engine::{Decider, Options};
use crate::error::Result;
use crate::formula::{Census, GameQbf};
use crate::game::{Model, Position};
use crate::spec::Player;

/// With a `command`, that program decides the formulas.
pub(super) fn start(
    model: &Arc<Model>,
    options: &Options,
    command: Option<&str>,
) -> Result<Box<dyn Decider>> {
    options.recipe.encoding_for(model)?;
    Ok(Box::new(QbfEngine {
        model: Arc::clone(model),
        recipe: options.recipe,
        tuning: options.tuning.qbf,
        outside: command.map(OutsideSolver::new).transpose()?,
        reached: FxHashMap::default(),
        has_told_of_cap: false,
        formulas: 0,
        lemmas: 0,
        images: 0,
    }))
}

struct QbfEngine {
    model: Arc<Model>,
    recipe: Recipe,
    tuning: QbfTuning,
    outside: Option<OutsideSolver>,
    reached: FxHashMap<Position, Reached>,
    has_told_of_cap: bool,
    formulas: u64,
    lemmas: u64,
    images: u64,
}

/// The highest threshold that Red has been found to reach from a position.
#[derive(Clone, Copy, Default)]
struct Reached {
    k: Score,
    /// In this many turns he does not reach it, and so reaches no higher one either.
    too_few_turns: usize,
    /// What it took to find.
    lemmas: u64,
}

impl QbfEngine {
    fn reaches(&mut self, position: Position, k: Score, budget: &Budget) -> Result<bool> {
        let known = self.reached.get(&position).filter(|known| known.k <= k);
        let mut too_few_turns = known.map_or(0, |known| known.too_few_turns);
        let (mut recipe, mut tuning, before) = (self.recipe, self.tuning, self.lemmas);
        let question = Question::new(&self.model, position, k);
        let [red, blue] = [Player::Red, Player::Blue].map(|side| self.model.game().bias().of(side));
        // An opening that holds every round leaves next to nothing to solve.
        let is_short = (self.model.rounds_left(&position))
            .is_some_and(|rounds| rounds.saturating_mul(red + blue) <= recipe.opening);
        let wants_images = self.outside.is_none()
            && tuning.images
            && recipe.opening > 0
            && blue <= tuning.most_claims_for_images
            && !is_short;
        let symmetry = || Symmetry::new(&self.model, &position, tuning.embedding_effort);
        let symmetry = wants_images.then(symmetry).flatten();
        if recipe.encoding_for(&self.model)? == Encoding::Direct {
            // Its lemmas name free cells as well as Blue's, and few of those can be dropped.
            tuning.most_shrink_failures = 0;
        } else if symmetry.is_some() {
            // Images do the opening's work, and the order of moves then holds from the first.
            recipe.opening = 0;
        }
        let is_reached = question.decide(&recipe, &mut too_few_turns, budget, |encoder| {
            self.formulas += 1;
            if let Some(shortfall) = encoder.shortfall().filter(|_| !self.has_told_of_cap) {
                budget.note(&shortfall);
                self.has_told_of_cap = true;
            }
            if let Some(solver) = &self.outside {
                return solver.solve(&Census::take(encoder, budget)?, budget);
            }
            let formula = GameQbf::new(encoder, budget)?;
            let answer = solve_game(&formula, symmetry.as_ref(), tuning, budget)?;
            self.images += answer.images;
            self.lemmas += answer.lemmas;
            Ok(answer.is_true)
        })?;
        if is_reached {
            let lemmas = self.lemmas - before;
            self.reached.insert(
                position,
                Reached {
                    k,
                    too_few_turns,
                    lemmas,
                },
            );
        }
        Ok(is_reached)
    }
}

impl Decider for QbfEngine {
    /// A false formula costs far more than a true one, even well above the value. So once formulas
    /// are hard, no threshold is leapt over, and only one is ever refuted.
    fn decide(&mut self, &position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let known = self.reached.get(&position);
        let is_hard = |known: &&Reached| known.lemmas > self.tuning.leap_lemmas;
        let first = known.filter(is_hard).map_or(k, |known| k.min(known.k + 1));
        for step in first..=k {
            if !self.reaches(position, step, budget)? {
                return Ok(Verdict::Below(step));
            }
        }
        Ok(Verdict::AtLeast(k))
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let mut stats = vec![("formulas", self.formulas)];
        if self.outside.is_none() {
            stats.extend([("lemmas", self.lemmas), ("images", self.images)]);
        }
        stats
    }
}
