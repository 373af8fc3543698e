//! The universal expansion: plain SAT, with the equal subformulas shared.
//!
//! Expanding a universal block makes a copy of the rest of the formula for each of Blue's claims.
//! What is left after some claims depends only on the position, so each position gets one
//! variable, "Red reaches k from here", however it arose. `encodings/clauses.md` has the clauses.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::classes::{PositionClasses, PositionKey};
use super::question::Question;
use super::recipe::Recipe;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, naming};
use crate::formula::{ClauseSink, Cnf, Lit};
use crate::game::{Move, Position};
use crate::spec::Player;

const MAX_POSITIONS: usize = 5_000_000;
/// The random plays behind an estimate.
const PROBES: usize = 64;

/// A formula that is satisfiable exactly if Red reaches k. Its first variable is the root's.
pub(crate) fn expand(question: &Question, recipe: &Recipe, budget: &Budget) -> Result<Cnf> {
    recipe.can_expand(question.model)?;
    let classes = match recipe.opening {
        0 => PositionClasses::labelled(question.model),
        _ => PositionClasses::up_to_symmetry(question.model),
    };
    let mut expansion = Expansion {
        question,
        budget,
        poll: PollCounter::new(budget),
        classes,
        known: FxHashMap::default(),
        open: Vec::new(),
        cnf: Cnf::default(),
    };
    if let Some(reached) = question.settled(&question.position, &mut expansion.poll)? {
        let root = expansion.cnf.new_var();
        expansion.cnf.add_clause(&[root.positive()]);
        if !reached {
            expansion.cnf.add_clause(&[root.negative()]);
        }
        return Ok(expansion.cnf);
    }
    let estimate = expansion.estimate()?;
    if estimate > MAX_POSITIONS as f64 {
        return Err(too_large(estimate));
    }
    let root = expansion.run()?;
    expansion.cnf.add_clause(&[root]); // E3
    Ok(expansion.cnf)
}

fn too_large(positions: f64) -> Error {
    naming!(TooLarge, "the expansion would have an estimated {positions:.1e} positions or more, and the limit is {MAX_POSITIONS}; take a smaller board, fewer {} or the default engine", "rounds" => "--rounds")
}

struct Expansion<'a> {
    question: &'a Question<'a>,
    budget: &'a Budget,
    poll: PollCounter,
    classes: PositionClasses<'a>,
    known: FxHashMap<PositionKey, Lit>,
    /// The positions whose variables are not defined yet.
    open: Vec<(Position, Lit)>,
    cnf: Cnf,
}

impl Expansion<'_> {
    /// Knuth's estimate from random plays, each position weighted by the orders of claims that
    /// reach it and by its symmetries.
    fn estimate(&mut self) -> Result<f64> {
        let (model, root) = (self.question.model, self.question.position);
        let (mut rng, symmetries) = (SmallRng::seed_from_u64(0), self.classes.symmetries(&root));
        let hopeless = 1e6 * MAX_POSITIONS as f64;
        let mut total = 0.0;
        for _ in 0..PROBES {
            let (mut position, mut weight) = (root, 1.0 / symmetries / PROBES as f64);
            while total < hopeless && self.question.settled(&position, &mut self.poll)?.is_none() {
                self.budget.check()?;
                total += weight * self.classes.symmetries(&position);
                let (moves, mover) = (model.try_moves(&position, &mut self.poll)?, position.mover);
                let Some(&step) = moves.choose(&mut rng) else {
                    break;
                };
                position = model.try_play(&position, step, &mut self.poll)?;
                let orders = match step {
                    Move::EndTurn => 1,
                    _ if self.classes.is_colourless() => (position.union() - root.union()).len(),
                    _ => (*position.held(mover) - *root.held(mover)).len(),
                };
                weight *= moves.len() as f64 / orders as f64;
            }
        }
        Ok(total)
    }

    fn run(&mut self) -> Result<Lit> {
        let root = self.variable(self.question.position);
        while let Some((position, wins)) = self.open.pop() {
            self.budget.check()?;
            self.budget.add_work(1, 0);
            if self.known.len() > MAX_POSITIONS {
                return Err(too_large(self.known.len() as f64));
            }
            self.define(&position, wins)?;
        }
        Ok(root)
    }

    fn variable(&mut self, position: Position) -> Lit {
        let key = self.classes.key(&position);
        *self.known.entry(key).or_insert_with(|| {
            let wins = self.cnf.new_var().positive();
            self.open.push((position, wins));
            wins
        })
    }

    fn define(&mut self, position: &Position, wins: Lit) -> Result<()> {
        let (model, is_reds) = (self.question.model, position.mover == Player::Red);
        let mut unsettled = Vec::new();
        for step in model.try_moves(position, &mut self.poll)? {
            let child = model.try_play(position, step, &mut self.poll)?;
            match self.question.settled(&child, &mut self.poll)? {
                // The mover can win the matter at once, whatever the other moves lead to.
                Some(reached) if reached == is_reds => {
                    self.cnf.add_clause(&[if reached { wins } else { !wins }]);
                    return Ok(());
                }
                Some(_) => {}
                None => unsettled.push(child),
            }
        }
        let mut children = Vec::new();
        for child in unsettled {
            self.poll.step()?;
            children.push(self.variable(child));
        }
        children.sort_unstable();
        children.dedup();
        if is_reds {
            children.push(!wins);
            self.cnf.add_clause(&children); // E1
        } else {
            children
                .into_iter()
                .for_each(|child| self.cnf.add_clause(&[!wins, child])); // E2
        }
        Ok(())
    }
}
