//! The answer for one row: solved, solved and verified, or read from a certificate.

use std::fs::File;
use std::path::Path;

use super::games::Question;
use super::store::StoredRow;
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, Limits};
use crate::check::{Certified, Verifier};
use crate::error::{Error, Halt, Result};
use crate::solve::{Bounder, LowerBound, Solver};
use crate::spec::Game;

#[derive(Clone, Debug, Default)]
pub(super) struct RowAnswer {
    pub(super) bounds: Bounds,
    pub(super) halt: Option<Halt>,
    pub(super) engine: Option<String>,
    pub(super) seconds: f64,
    /// Whether the checker accepted a certificate of these bounds.
    pub(super) verified: bool,
    /// How the lower bound is reached, if it comes from play around hubs.
    pub(super) around_hubs: Option<LowerBound>,
    /// The row's place in a store, and whether the answer was simply taken from there.
    pub(super) stored: Option<StoredRow>,
    pub(super) is_reused: bool,
    /// The extremal or Rado number, if the store has it.
    pub(super) extremal: Option<Score>,
}

/// Works out a row's answer with the solver that it is given.
pub(super) type Finder<'a> = &'a mut dyn FnMut(&Solver) -> Result<RowAnswer>;

/// What a scan shows about the least n.
fn least_n(found: Option<usize>, searched_to: Option<usize>) -> Bounds {
    let lower = found.unwrap_or(searched_to.unwrap_or(0) + 1);
    Bounds::new(lower as Score, found.map(|n| n as Score))
}

impl RowAnswer {
    pub(super) fn solved(question: Question, solver: &Solver, game: &Game) -> Result<Self> {
        let (bounds, solution) = match question {
            Question::Value => solver
                .solve(game)
                .map(|solution| (solution.bounds, solution))?,
            Question::LeastN => {
                let scan = solver.least_n(&game.into(), game.n().unwrap_or(0), |_, _| {})?;
                (
                    least_n(scan.least_n(), scan.searched_to()),
                    scan.solution().clone(),
                )
            }
        };
        if let Some(error) = solution.write_error() {
            return Err(error.clone());
        }
        Ok(Self {
            bounds,
            halt: solution.halt(),
            engine: Some(solution.engine().to_string()),
            seconds: solution.elapsed().as_secs_f64(),
            ..Self::default()
        })
    }

    pub(super) fn bounded(bounder: &mut Bounder, solver: &Solver, game: &Game) -> Result<Self> {
        let bound = bounder.bound(game, solver)?;
        if let Some(error) = bound.write_error() {
            return Err(error.clone());
        }
        Ok(Self {
            bounds: Bounds::new(bound.lower(), None),
            halt: bound.halt(),
            engine: Some("hubs".to_owned()),
            seconds: bound.elapsed().as_secs_f64(),
            around_hubs: Some(bound),
            ..Self::default()
        })
    }

    pub(super) fn verified(
        question: Question,
        solver: &Solver,
        game: &Game,
        find: Finder,
    ) -> Result<Self> {
        let failed = |e| Error::failed(format_args!("cannot keep a temporary certificate: {e}"));
        let folder = tempfile::tempdir().map_err(failed)?;
        let path = folder.path().join("row.cert");
        let certifying = solver.clone().certificate(&path).defer_write_errors(false);
        find(&certifying)?.checked(question, solver, game, &path)
    }

    /// The check has the solver's limits afresh. If it is stopped, the row shows no bounds.
    pub(super) fn checked(
        self,
        question: Question,
        solver: &Solver,
        game: &Game,
        path: &Path,
    ) -> Result<Self> {
        let mut answer = self;
        let file = File::open(path).map_err(|e| Error::failed(e).at(path.display()))?;
        let budget = Budget::start(Limits {
            reporter: None,
            ..solver.limits.clone()
        });
        match Verifier::new().replay(file, &budget, |_| Ok(())) {
            Ok(certified) => {
                let proved = match question {
                    Question::Value => Self::certified(&certified, game).bounds,
                    Question::LeastN if game.is_resized(certified.last().game()) => {
                        least_n(certified.least_n(), certified.searched_to())
                    }
                    Question::LeastN => Bounds::default(),
                };
                if !proved.meets(answer.bounds)
                    || answer.halt.is_none() && !answer.bounds.contains(proved)
                {
                    return Err(Error::failed(format_args!(
                        "the solver found {}, and its certificate proves {proved}",
                        answer.bounds
                    )));
                }
                (answer.bounds, answer.verified) = (proved, true);
            }
            Err(error) => {
                answer.halt = Some(error.halt().ok_or_else(|| error.at(path.display()))?);
                (answer.bounds, answer.around_hubs) = (Bounds::default(), None);
            }
        }
        answer.seconds += budget.elapsed().as_secs_f64();
        Ok(answer)
    }

    pub(super) fn certified(certified: &Certified, game: &Game) -> Self {
        let proved = certified.games().find(|proved| proved.game() == game);
        proved.map_or_else(Self::default, |proved| Self {
            bounds: Bounds::new(proved.lower(), proved.upper()),
            verified: true,
            ..Self::default()
        })
    }
}
