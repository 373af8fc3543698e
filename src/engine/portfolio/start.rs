//! Picks an engine and starts it.

use std::sync::Arc;
use std::time::Duration;

use super::cegar;
use super::deepening::Deepening;
use super::scheduler::{Member, Pace, Portfolio, Standing};
use crate::engine::decider::Decider;
use crate::engine::options::{Engine, Options};
use crate::engine::{alphabeta, expand, external, qbf};
use crate::error::Result;
use crate::game::Model;

/// For Maker-Breaker beside Maker-Maker. It is nearly always the easier of the two.
const EQUAL_TURNS: Pace = Pace {
    wait: Duration::from_millis(2),
    slice: Duration::from_millis(8),
    growth: 2,
};
/// For a game without its bound on rounds, which may be much harder.
const SIDE_GLANCE: Pace = Pace {
    wait: Duration::from_millis(16),
    slice: Duration::from_millis(2),
    growth: 4,
};
/// For a quick win beside `cegar`, whose own plans are mostly found sooner.
const SHORT_CUT: Pace = Pace {
    wait: Duration::from_millis(64),
    slice: Duration::from_millis(4),
    growth: 2,
};
/// For a quick win beside `search`, which is slow to find a win on a large board.
const HALF_TURNS: Pace = Pace {
    wait: Duration::from_millis(4),
    slice: Duration::from_millis(4),
    growth: 2,
};
/// For `search` beside `cegar`, which it seldom beats.
const LAST_RESORT: Pace = Pace {
    wait: Duration::from_secs(2),
    slice: Duration::from_millis(60),
    growth: 8,
};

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
    let pace = if model.turn_limit().is_some() {
        SIDE_GLANCE
    } else {
        EQUAL_TURNS
    };
    let relaxed = cegar::relaxation(model, options)
        .map(|decider| Member::new(Engine::Cegar, decider, Standing::Relaxed, pace));
    let search = (leader == Engine::Cegar).then(|| {
        Member::new(
            Engine::Search,
            alphabeta::start(model, options),
            Standing::Equal,
            LAST_RESORT,
        )
    });
    let deepening = Deepening::new(model, options, chosen).map(|decider| {
        let pace = match leader {
            Engine::Cegar => SHORT_CUT,
            _ => HALF_TURNS,
        };
        Member::new(leader, Box::new(decider), Standing::Restricted, pace)
    });
    [relaxed, deepening, search].into_iter().flatten().collect()
}

fn chosen(model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    alone(choose(model, options), model, options)
}

fn alone(engine: Engine, model: &Arc<Model>, options: &Options) -> Result<Box<dyn Decider>> {
    match engine {
        Engine::Cegar => cegar::start(model, options),
        Engine::Search | Engine::Auto => Ok(alphabeta::start(model, options)),
        Engine::Qbf => qbf::start(model, options),
        Engine::Expand => expand::start(model, options),
        Engine::External => external::start(model, options),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bounds::Verdict;
    use crate::budget::Budget;
    use crate::certificate::Writer;
    use crate::check::Verifier;
    use crate::oracle::RuleSet::{MakerBreaker, MakerMaker};
    use crate::random::Wanted;

    /// A small game is over before a member's first time slice, so this one is asked alone.
    #[test]
    fn a_quick_win_is_a_win_and_has_a_proof() {
        let (budget, mut wins) = (Budget::default(), 0);
        let rules = &[MakerBreaker, MakerMaker];
        Wanted {
            rules,
            ..Wanted::ANY
        }
        .check(0..1000, |case| {
            let model = Arc::new(Model::new(&case.game).unwrap());
            let (start, member) = (
                model.start(),
                Deepening::new(&model, &Options::default(), chosen),
            );
            let Some(mut member) = member.filter(|_| !model.is_over(&start)) else {
                return;
            };
            if let verdict @ Verdict::AtLeast(_) = member.decide(&start, 1, &budget).unwrap() {
                assert_eq!(case.value(), 1, "{case}");
                let mut out = Writer::unsaved();
                out.game(&case.game).unwrap();
                let node = member.prove(&start, verdict, &mut out, &budget).unwrap();
                out.claim(node).unwrap();
                let certified = Verifier::new().verify_from(&out.file_bytes()[..]);
                assert_eq!(certified.unwrap().bounds().value(), Some(1), "{case}");
                wins += 1;
            }
        });
        assert!(wins > 100, "{wins}");
    }
}
