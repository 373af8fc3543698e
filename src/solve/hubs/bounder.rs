//! Finds a bound, and writes its proof.

use std::time::Duration;

use super::choice::Hubs;
use super::ladder::{Ladder, prove_floor};
use super::reduction::Reduction;
use super::result::LowerBound;
use crate::bounds::{Bounds, Verdict};
use crate::budget::{Budget, halt_of};
use crate::engine::Engine;
use crate::engine::hubs::{HubEngine, Quest};
use crate::error::{Halt, Result, naming};
use crate::solve::destination::Destination;
use crate::solve::proof::Proof;
use crate::solve::solver::Solver;
use crate::spec::Game;

/// The most count vectors that a game may have. Searches that end within hours have up to 10^16.
const MAX_VECTORS: f64 = 1e20;

impl Solver {
    /// A lower bound on the value of a Constructor-Blocker game, from Constructor's best play
    /// around a few hubs. The board may be [large](crate::GameBuilder::build_large).
    ///
    /// If a limit or an interrupt stops the search, the result is the best bound proved so far. A
    /// game that the method does not fit is refused, and so is one with too many types of vertex.
    ///
    /// ```
    /// use cbsolve::{Game, Hubs, Solver};
    ///
    /// let game = Game::builder().n(74).count("P4".parse()?).forbid("P5".parse()?).build_large()?;
    /// let bound = Solver::new().bound(&game, Hubs::new(2)?.restart(false))?;
    /// assert_eq!(bound.lower(), 864);
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn bound(&self, game: &Game, hubs: Hubs) -> Result<LowerBound> {
        let mut bounder = Bounder::new(hubs);
        let bound = bounder.bound(game, self);
        if self.leaks {
            std::mem::forget(bounder);
        }
        bound
    }
}

/// Bounds one game after another. While they differ only by a rising n or by the starter, it
/// keeps what it has learned.
pub(crate) struct Bounder {
    hubs: Hubs,
    work: Option<Work>,
}

struct Work {
    reduction: Reduction,
    engine: HubEngine,
    ladder: Ladder,
    /// The last board. The ladder of a larger one would change a smaller one's bound.
    n: usize,
}

impl Bounder {
    pub fn new(hubs: Hubs) -> Self {
        Self { hubs, work: None }
    }

    /// Refuses a game that does not fit or is too large, and else gets ready for it.
    pub fn prepare(&mut self, game: &Game, solver: &Solver, budget: &Budget) -> Result<()> {
        let options = &solver.options;
        if options.engine != Engine::Auto || options.external.is_some() {
            return Err(
                naming!(BadInput, "play around hubs has its own engine; leave out {}",
                "the choice of one" => "--engine and --solver"),
            );
        } else if solver.checkpoint.is_some() {
            return Err(
                naming!(BadInput, "play around hubs keeps no checkpoint; leave out {}",
                "its path" => "--checkpoint"),
            );
        }
        let (reduction, n) = Reduction::new(game, self.hubs)?;
        let work = match self.work.take() {
            Some(work) if work.reduction == reduction && work.n <= n => Work { n, ..work },
            _ => Work {
                engine: HubEngine::new(&reduction.rules, options.threads, budget)?,
                ladder: Ladder::new(reduction.rules.bias),
                reduction,
                n,
            },
        };
        let (types, vectors) = self.work.insert(work).engine.size(n);
        if vectors > MAX_VECTORS {
            let hubs = self.hubs.count;
            return Err(naming!(TooLarge,
                "{hubs} hubs leave {types} types of vertex, which makes about {vectors:.0e} count \
                 vectors at n = {n}, and the limit is {MAX_VECTORS:e}; lower {} or {}",
                "the number of hubs" => "--hubs", "n" => "-n"));
        }
        Ok(())
    }

    pub fn bound(&mut self, game: &Game, solver: &Solver) -> Result<LowerBound> {
        let budget = solver.budget();
        let mut bound = LowerBound {
            halt: halt_of(self.prepare(game, solver, &budget))?,
            restarts: self.hubs.restart,
            ..LowerBound::default()
        };
        let certificate = solver
            .certificate
            .as_deref()
            .map(Destination::open)
            .transpose()?;
        let mut found = None;
        if let Some(work) = &mut self.work {
            let mut quest = Quest {
                n: work.n,
                first: game.first(),
                lower: 0,
            };
            bound.halt = halt_of(work.search(&mut quest, &budget))?;
            (bound.lower, bound.restarts) = (quest.lower, work.reduction.rules.restarts);
            (bound.stages, bound.stats) = (work.engine.line(&quest)?, work.engine.stats());
            if bound.halt == Some(Halt::Memory) {
                work.engine.make_room();
            }
            found = Some((&*work, quest));
        }
        if let Some((mut destination, mut proof)) = certificate {
            let written = match found {
                Some((work, quest)) => work.prove(game, &quest, &mut proof, &budget),
                None => proof.game(game),
            };
            bound.write_error = written
                .and_then(|()| destination.save(&mut proof, solver))
                .err();
        }
        if bound.halt == Some(Halt::Memory) && !solver.leaks {
            self.work = None;
        }
        bound.elapsed = budget.elapsed();
        let found = Bounds::new(bound.lower, None).relate("value");
        solver.check_written(bound.write_error(), &found)?;
        Ok(bound)
    }
}

impl Work {
    fn search(&mut self, quest: &mut Quest, budget: &Budget) -> Result<()> {
        if self.reduction.rules.restarts {
            // A run that is stopped among the small boards should have something to show.
            self.engine.recall(quest);
            self.engine.estimate(quest, budget)?;
            (self.ladder).climb(quest.n, &self.reduction, &mut self.engine, budget)?;
        }
        self.engine.settle(quest, budget)
    }

    fn prove(&self, game: &Game, quest: &Quest, proof: &mut Proof, search: &Budget) -> Result<()> {
        // It only retraces work that is done, so it is worth waiting for after a halt.
        let budget = search.grace_period(Duration::MAX);
        for floor in self.engine.floors_used(quest, &budget)? {
            prove_floor(&self.reduction, floor, proof, &budget)?;
        }
        proof.game(game)?;
        proof.note(None, Verdict::AtLeast(quest.lower));
        self.engine.prove(quest, &mut proof.out, &budget)
    }
}
