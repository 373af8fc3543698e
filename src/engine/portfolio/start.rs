//! Picks an engine and starts it.

use std::sync::Arc;

use super::deepening::Deepening;
use super::scheduler::{Member, Portfolio, Standing};
use super::{cegar, formula};
use crate::engine::decider::Decider;
use crate::engine::options::{Engine, Options};
use crate::engine::{alphabeta, expand};
use crate::error::{Result, naming};
use crate::game::Model;

/// The engine that `options` ask for, never `Auto`.
pub(crate) fn choose(model: &Model, options: &Options) -> Engine {
    match options.engine {
        Engine::Auto if options.external.is_some() => Engine::External,
        Engine::Auto if cegar::accepts(model).is_ok() => Engine::Cegar,
        Engine::Auto => Engine::Search,
        engine => engine,
    }
}

/// Starts the chosen engine. One that cannot solve the game soundly refuses and says why.
pub(crate) fn start(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    let engine = choose(model, options);
    let leader = alone(engine, model, options)?;
    // Ranks must all work with one engine.
    let is_auto =
        options.engine == Engine::Auto && engine != Engine::External && options.peers.is_none();
    let members = if is_auto {
        members(engine, model, options)
    } else {
        Vec::new()
    };
    Ok(match members.is_empty() {
        true => leader,
        false => Box::new(Portfolio::new(engine, leader, members)),
    })
}

fn members(leader: Engine, model: &Arc<Model>, options: &Options) -> Vec<Member> {
    let paces = options.tuning.auto;
    let pace = match model.turn_limit() {
        Some(_) => paces.unbounded,
        None => paces.blocking_only,
    };
    let relaxed = cegar::relaxation(model, options)
        .map(|decider| Member::new(Engine::Cegar, decider, Standing::Relaxed, pace));
    let search = (leader == Engine::Cegar).then(|| {
        let (decider, pace) = (alphabeta::start(model, options), paces.search_beside_cegar);
        Member::new(Engine::Search, decider, Standing::Equal, pace)
    });
    let deepening = Deepening::new(model, options, chosen).map(|decider| {
        let pace = match leader {
            Engine::Cegar => paces.deepening_beside_cegar,
            _ => paces.deepening_beside_search,
        };
        Member::new(leader, Box::new(decider), Standing::Restricted, pace)
    });
    [relaxed, deepening, search].into_iter().flatten().collect()
}

pub(super) fn chosen(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    alone(choose(model, options), model, options)
}

fn alone(engine: Engine, model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    match engine {
        Engine::Cegar => cegar::start(model, options),
        Engine::Search | Engine::Auto => Ok(alphabeta::start(model, options)),
        Engine::Qbf => formula::start(model, options, None),
        Engine::Expand => expand::start(model, options),
        Engine::External if options.external.is_none() => Err(
            naming!(BadInput, "the engine external needs a QBF solver to run, {}", "such as depqbf" => "as in --solver depqbf"),
        ),
        Engine::External => formula::start(model, options, options.external.as_deref()),
    }
}
