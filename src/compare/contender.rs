//! The solvers and preprocessors of a comparison, and the CPU time that they take.

use std::fs::File;
use std::time::Duration;

use cpu_time::ProcessTime;
use itertools::{Itertools, chain};

use super::instance::{Instance, temporary_folder, unwritable};
use super::row::Run;
use crate::budget::Budget;
use crate::engine::external::{OutsideSolver, children_time};
use crate::engine::qbf;
use crate::error::{Error, Result, naming, quoted, refuse};
use crate::formula;
use crate::solve::Solver;

const BUILTIN: &str = "builtin";

pub(super) enum Program {
    /// The solver of `cbsolve qbf`, on the formula's file.
    Builtin,
    /// The engine `qbf`, which is given the game and writes formulas of its own.
    Engine,
    /// The engine `expand`.
    Expand,
    Outside(OutsideSolver),
}

pub(super) struct Contender {
    pub name: String,
    pub program: Program,
    pub wants_qcir: bool,
}

pub(super) struct Preprocessor {
    pub name: String,
    command: OutsideSolver,
}

/// A preprocessor's work, and the limits that it leaves for a solver.
pub(super) struct Preprocessed {
    outcome: Result<Simplified>,
    time: Duration,
    rest: Solver,
}

enum Simplified {
    Decided(bool),
    Formula(Instance),
}

/// The outcome of some work, and the CPU time of this process in it.
pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = ProcessTime::now();
    (work(), started.elapsed())
}

/// The same for the programs that it runs.
fn timed_outside<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let before = children_time();
    (work(), children_time().saturating_sub(before))
}

impl Contender {
    pub(super) fn all(solvers: &[String], qcir_solvers: &[String]) -> Result<Vec<Contender>> {
        let mut names = chain(
            solvers.iter().map(|name| (name.trim(), false)),
            qcir_solvers.iter().map(|name| (name.trim(), true)),
        )
        .unique()
        .collect_vec();
        if names.is_empty() {
            names = vec![(BUILTIN, false), ("expand", false)];
        }
        let contender = |(name, wants_qcir): (&str, bool)| {
            let program = match name {
                BUILTIN => Program::Builtin,
                "qbf" | "expand" if wants_qcir => {
                    refuse!("the engine {name} reads no file; the solver {BUILTIN} reads QCIR")
                }
                "qbf" => Program::Engine,
                "expand" => Program::Expand,
                _ => Program::Outside(OutsideSolver::new(name)?),
            };
            Ok(Contender {
                name: name.to_owned(),
                program,
                wants_qcir,
            })
        };
        names.into_iter().map(contender).collect()
    }

    pub(super) fn builtin() -> Contender {
        Contender {
            name: BUILTIN.to_owned(),
            program: Program::Builtin,
            wants_qcir: false,
        }
    }

    pub(super) fn reads_files(&self) -> bool {
        matches!(self.program, Program::Builtin | Program::Outside(_))
    }

    /// Reading the file counts as solving, for our solver as for others.
    pub(super) fn solve(&self, instance: &Instance, solver: &Solver) -> Run {
        let budget = &solver.budget();
        let solved = match &self.program {
            Program::Outside(outside) => {
                timed_outside(|| instance.lend(|path| outside.solve_file(path, budget)))
            }
            _ => timed(|| {
                let formula = formula::load(&instance.path(), budget)?;
                Ok(qbf::solve(&formula.qbf, solver.options.tuning.qbf, budget)?.is_true)
            }),
        };
        Run::new(Some(instance.outline.size), solved)
    }
}

impl Preprocessor {
    /// `None` stands for the name `none`, and for an empty list.
    pub(super) fn all(
        commands: &[String],
        contenders: &[Contender],
    ) -> Result<Vec<Option<Preprocessor>>> {
        if commands.is_empty() {
            return Ok(vec![None]);
        }
        if !contenders
            .iter()
            .any(|it| it.reads_files() && !it.wants_qcir)
        {
            return Err(
                naming!(BadInput, "a preprocessor needs a solver that reads QDIMACS, {}", "such as builtin" => "as in --solver builtin"),
            );
        }
        let preprocessor = |name: &str| match name {
            "none" => Ok(None),
            "" => refuse!("the preprocessor's command is empty"),
            _ => OutsideSolver::new(name).map(|command| {
                let name = name.to_owned();
                Some(Preprocessor { name, command })
            }),
        };
        let names = commands.iter().map(|name| name.trim()).unique();
        names.map(preprocessor).collect()
    }

    pub(super) fn run(&self, instance: &Instance, solver: &Solver) -> Preprocessed {
        let (budget, mut rest) = (solver.budget(), solver.clone());
        let (outcome, time) = timed_outside(|| self.simplify(instance, &budget));
        rest.limits.time = (rest.limits.time).map(|limit| limit.saturating_sub(budget.elapsed()));
        Preprocessed {
            outcome,
            time,
            rest,
        }
    }

    fn simplify(&self, instance: &Instance, budget: &Budget) -> Result<Simplified> {
        let folder = temporary_folder()?;
        let output = folder.path().join("output");
        let file = File::create(&output).map_err(unwritable)?;
        let verdict = instance.lend(|path| self.command.preprocess(path, &file, budget))?;
        if let Some(verdict) = verdict {
            return Ok(Simplified::Decided(verdict));
        }
        match Instance::read(&output, budget) {
            Err(error) if error.halt().is_none() => Err(Error::failed(format_args!(
                "the preprocessor {} printed no formula: {error}",
                quoted(&self.name)
            ))),
            read => read.map(Simplified::Formula),
        }
    }
}

impl Preprocessed {
    pub(super) fn then(&self, contender: &Contender) -> Run {
        let run = match &self.outcome {
            Ok(Simplified::Formula(simpler)) => contender.solve(simpler, &self.rest),
            Ok(Simplified::Decided(verdict)) => Run::instant(Ok(*verdict)),
            Err(error) => Run::instant(Err(error.clone())),
        };
        Run {
            preprocessing: Some(self.time),
            ..run
        }
    }
}
