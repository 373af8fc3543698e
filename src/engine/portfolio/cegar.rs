//! Which games `--engine cegar` takes, and whether `classes` or `relevance` solves them.

use std::sync::Arc;

use itertools::Itertools;

use crate::engine::classes::Classes;
use crate::engine::decider::Decider;
use crate::engine::options::Options;
use crate::engine::relevance::{self, Relevance};
use crate::error::{Result, refuse};
use crate::game::Model;
use crate::spec::{Player, Rules};

/// Refuses, with the reason, a game for which the engine would be unsound.
pub(crate) fn accepts(model: &Model) -> Result<()> {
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

pub(crate) fn start(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    accepts(model)?;

    let words = model.game().board().numbered_cells().div_ceil(64);
    // The narrowest masks that hold the board.
    Ok(match words {
        _ if relevance::suits(model, options.tuning.cegar) => relevance_engine(model, options),
        0..=1 => Box::new(Classes::<1>::new(model, options)),
        2 => Box::new(Classes::<2>::new(model, options)),
        3..=4 => Box::new(Classes::<4>::new(model, options)),
        5..=8 => Box::new(Classes::<8>::new(model, options)),
        9..=16 => Box::new(Classes::<16>::new(model, options)),
        _ => Box::new(Classes::<32>::new(model, options)),
    })
}

fn relevance_engine(model: &Arc<Model>, options: &Options) -> Box<dyn Decider> {
    match model.game().board().numbered_cells().div_ceil(64) {
        0..=1 => Box::new(Relevance::<1>::new(model, options.tuning.cegar)),
        2..=4 => Box::new(Relevance::<4>::new(model, options.tuning.cegar)),
        _ => Box::new(Relevance::<32>::new(model, options.tuning.cegar)),
    }
}

/// An engine for the game in which Blue only blocks and nothing bounds the rounds, if that is not the
/// game itself. Red does at least as well there (the Relaxation fact), so its upper bounds hold, and it
/// proves them for the game as it is. Its lower bounds mean nothing.
pub(crate) fn relaxation(model: &Arc<Model>, options: &Options) -> Option<Box<dyn Decider>> {
    let game = model.game();
    let is_shorter = match game.rules() {
        Rules::MakerMaker => true,
        Rules::ConstructorBlocker | Rules::MakerBreaker => model.turn_limit().is_some(),
        _ => false,
    };
    let alternates = game.script().is_none_or(|script| {
        let reds = script
            .turns
            .iter()
            .positions(|&player| player == Player::Red);
        script.first_moves.is_empty() && reds.tuple_windows().all(|(one, next)| next == one + 2)
    });
    // On a graph the symmetry that relevance-zone lemmas ignore is worth more.
    let applies = is_shorter
        && alternates
        && game.bias().of(Player::Red) == 1
        && model.forbidden().is_empty()
        && model.vertices().is_none();
    applies.then(|| relevance_engine(model, options))
}
