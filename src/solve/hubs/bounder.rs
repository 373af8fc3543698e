//! Finds a bound, and writes its proof.

use std::time::Duration;

use super::reduction::Reduction;
use super::result::LowerBound;
use super::small_boards::{SmallBoards, prove_floor};
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::{Budget, halt_of, is_out_of_memory, release_free_memory};
use crate::certificate::Gadget;
use crate::engine::Engine;
use crate::engine::hubs::{HubEngine, HubStage, Task};
use crate::error::{Halt, Result, naming};
use crate::solve::destination::Destination;
use crate::solve::proof::Proof;
use crate::solve::rates::{cheap_gadgets, cheap_invariant, has_rate};
use crate::solve::solver::Solver;
use crate::solve::union::append;
use crate::spec::Game;

/// The most count vectors that a game may have. Searches that end within hours have up to 10^16.
const MAX_VECTORS: f64 = 1e20;
/// On a smaller board, gadgets would leave most vertices unused.
const GADGET_BOARD: usize = 32;

impl Solver {
    /// A lower bound on the value of a Constructor-Blocker game, from Constructor's best play
    /// around 1 to 4 `hubs`. The board may be [large](crate::GameBuilder::build_large). With `restart`
    /// he may start again on the vertices that are left clean, unless a forbidden graph is disconnected.
    /// If repeating a gadget, as in [`rate`](Self::rate), then gives more, that is the bound.
    ///
    /// If a limit or an interrupt stops the search, the result is the best bound proved so far. A
    /// game that the method does not fit is refused, and so is one with too many types of vertex.
    ///
    /// ```
    /// use cbsolve::{Game, Solver};
    ///
    /// let game = Game::builder().n(74).count("P4".parse()?).forbid("P5".parse()?).build_large()?;
    /// let bound = Solver::new().bound(&game, 2, false)?;
    /// assert_eq!(bound.lower(), 864);
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn bound(&self, game: &Game, hubs: usize, restart: bool) -> Result<LowerBound> {
        let mut bounder = Bounder::new(hubs, restart);
        let bound = bounder.bound(game, self);
        self.discard(bounder, None);
        bound
    }
}

/// Bounds one game after another. While they differ only by a rising n or by the starter, it
/// keeps what it has learned.
pub(crate) struct Bounder {
    hubs: usize,
    restart: bool,
    /// Whether the user has been told that gadgets do better.
    has_advised: bool,
    work: Option<Work>,
}

struct Work {
    reduction: Reduction,
    engine: HubEngine,
    /// They are sought for the first board that is large enough.
    gadgets: Option<Vec<Gadget>>,
    small_boards: SmallBoards,
    /// The last board. The small boards solved for a larger one would change a smaller one's bound.
    n: usize,
}

impl Bounder {
    pub fn new(hubs: usize, restart: bool) -> Self {
        Self {
            hubs,
            restart,
            has_advised: false,
            work: None,
        }
    }

    /// Refuses a game that does not fit or is too large, and else gets ready for it.
    pub fn prepare(&mut self, game: &Game, solver: &Solver, budget: &Budget) -> Result<()> {
        let options = &solver.options;
        if options.engine != Engine::Auto || options.external.is_some() {
            return Err(naming!(BadInput,
                "play around hubs has its own engine; leave out {}",
                "the choice of one" => "--engine and --solver"));
        } else if solver.checkpoint.is_some() {
            return Err(naming!(BadInput,
                "play around hubs keeps no checkpoint; leave out {}", "its path" => "--checkpoint"));
        }
        let (reduction, n) = Reduction::new(game, self.hubs, self.restart)?;
        let tuning = options.tuning.hubs;
        let work = match self.work.take() {
            Some(work) if work.reduction == reduction && work.n <= n => {
                // A reduction forgets isolated vertices, which rule gadgets out.
                let gadgets = work.gadgets.filter(|_| has_rate(game));
                Work { n, gadgets, ..work }
            }
            _ => Work {
                engine: HubEngine::new(&reduction.rules, tuning, options.threads, budget)?,
                small_boards: SmallBoards::new(reduction.rules.bias, &options.tuning.hubs),
                gadgets: None,
                reduction,
                n,
            },
        };
        let (types, vectors) = self.work.insert(work).engine.size(n);
        if vectors > MAX_VECTORS {
            let hubs = self.hubs;
            return Err(naming!(TooLarge,
                "{hubs} hubs leave {types} types of vertex, which makes about {vectors:.0e} count \
                 vectors at n = {n}, and the limit is {MAX_VECTORS:e}; lower {} or {}",
                "the number of hubs" => "--hubs", "n" => "-n"));
        }
        Ok(())
    }

    pub fn bound(&mut self, game: &Game, solver: &Solver) -> Result<LowerBound> {
        let (certificate, budget) = (solver.open_certificate()?, solver.budget());
        let (mut bound, mut saved) = (self.search(game, solver, &budget)?, Ok(()));
        if let Some(mut file) = certificate {
            // It only retraces work that is done, so it is worth waiting for after a halt.
            let proving = budget.grace_period(Duration::MAX);
            let mut written = self.prove(game, &bound, &mut file, &proving);
            // If the search has left no room for its proof, one in less memory may.
            for percent in [55, 25, 0] {
                if is_out_of_memory(&written) {
                    solver.discard(self.work.take(), Some(Halt::Memory));
                    let smaller = solver.budget_for_proofs(&budget).retry(percent);
                    bound = match percent {
                        0 => LowerBound::recalled(0, Vec::new(), bound.restarts),
                        _ => self.search(game, solver, &smaller)?,
                    };
                    bound.halt = Some(Halt::Memory);
                    written = self.prove(game, &bound, &mut file, &proving.retry(100));
                }
            }
            saved = written.and_then(|()| file.save(solver, &budget));
        }
        if bound.halt == Some(Halt::Memory) {
            solver.discard(self.work.take(), bound.halt);
        }
        bound.elapsed = budget.elapsed();
        let found = Bounds::new(bound.lower, None).relate("value");
        saved.map_err(|error| error.with_unsaved(bound.clone(), found))?;
        Ok(bound)
    }

    fn search(&mut self, game: &Game, solver: &Solver, budget: &Budget) -> Result<LowerBound> {
        let mut bound = LowerBound::recalled(0, Vec::new(), self.restart);
        bound.halt = halt_of(self.prepare(game, solver, budget))?;
        if let Some(work) = &mut self.work {
            let mut task = work.task(game, 0);
            bound.halt = halt_of(work.search(game, &mut task, budget))?;
            (bound.lower, bound.restarts) = (task.lower, work.reduction.rules.restarts);
            (bound.stages, bound.stats) = (work.engine.line(&task)?, work.engine.stats());
            if let Some((copies, gadget)) = work.gadget().filter(|best| best.0 > task.lower) {
                let n = gadget
                    .stages
                    .iter()
                    .map(|stage| stage.order as usize)
                    .max()
                    .unwrap_or(0);
                (bound.lower, bound.stages) = (copies, vec![HubStage::Gadgets { n, copies }]);
                if bound.halt.is_none() && !std::mem::replace(&mut self.has_advised, true) {
                    let advice = match cheap_invariant(game, budget) {
                        Some(_) => "the score is linear, so hubs are the wrong tool; try `rate`",
                        None => "try more hubs, or `rate`",
                    };
                    let hubs = task.lower;
                    solver.note(&format!(
                        "a gadget repeated gives {copies}, and the hubs only {hubs}: {advice}"
                    ));
                }
            }
        }
        Ok(bound)
    }

    /// The small boards come first in the file, and are solved last, when the tables can be dropped.
    fn prove(
        &mut self,
        game: &Game,
        bound: &LowerBound,
        file: &mut Destination,
        budget: &Budget,
    ) -> Result<()> {
        file.take();
        file.proof.game(game)?;
        let Some(work) = self.work.as_ref().filter(|_| bound.lower > 0) else {
            return Ok(());
        };
        if let ([HubStage::Gadgets { .. }], Some((copies, gadget))) =
            (&bound.stages[..], work.gadget())
        {
            let claim = Some(copies);
            return file.proof.for_every_n(
                Gadget {
                    claim,
                    ..gadget.clone()
                }
                .into(),
            );
        }
        if bound.halt == Some(Halt::Memory) {
            work.engine.make_room();
            release_free_memory();
        }
        let floors =
            (work.engine).prove(&work.task(game, bound.lower), &mut file.proof.out, budget)?;
        let (mut around_hubs, reduction) = (file.take(), work.reduction.clone());
        let prove_floors = |proof: &mut Proof, budget: &Budget| {
            (floors.iter()).try_for_each(|&floor| prove_floor(&reduction, floor, proof, budget))
        };
        let mut proved = prove_floors(&mut file.proof, budget);
        if is_out_of_memory(&proved) {
            self.work = None;
            file.take();
            release_free_memory();
            proved = prove_floors(&mut file.proof, &budget.retry(100));
        }
        proved?;
        file.proof.game(game)?;
        file.proof.note(Verdict::AtLeast(bound.lower));
        append(&mut around_hubs, &mut file.proof.out)
    }
}

impl Work {
    fn task(&self, game: &Game, lower: Score) -> Task {
        let (n, first) = (self.n, game.first());
        Task { n, first, lower }
    }

    /// The gadget that gives the most on this board, after that number.
    fn gadget(&self) -> Option<(Score, &Gadget)> {
        let gadgets = self.gadgets.iter().flatten();
        let bounds =
            gadgets.map(|gadget| (gadget.bound(self.n, self.reduction.rules.bias), gadget));
        bounds.max_by_key(|&(copies, _)| copies)
    }

    fn search(&mut self, game: &Game, task: &mut Task, budget: &Budget) -> Result<()> {
        if self.reduction.rules.restarts {
            // A run that is stopped among the small boards should have something to show.
            self.engine.recall(task);
            if !self.engine.has_searched() {
                self.engine.estimate(task, budget)?;
            }
            if self.gadgets.is_none() && self.n >= GADGET_BOARD {
                self.gadgets = Some(cheap_gadgets(game, budget)?);
            }
            let solved =
                (self.small_boards).solve(task.n, &self.reduction, &mut self.engine, budget);
            if is_out_of_memory(&solved) {
                // The board that did not fit is dropped, which leaves room to use the smaller ones.
                release_free_memory();
                let grace = budget.grace_period(Duration::ZERO);
                halt_of(self.engine.estimate(task, &grace))?;
            }
            solved?;
        }
        self.engine.settle(task, budget)
    }
}
