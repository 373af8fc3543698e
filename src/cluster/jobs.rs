//! A folder of jobs: making it, and opening it again.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tree;
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, quoted, refuse};
use crate::files::{create_folder, write_file};
use crate::game::{Model, Position};
use crate::solve::{Goal, Solution, Solver};
use crate::spec::Game;
use crate::table::games::{Table, TableEntry};
use crate::text_file::read_text;

const VERSION: u32 = 1;
const LIST: &str = "jobs.json";
pub(super) const RESULTS: &str = "results";
const MOST_LIST_BYTES: u64 = 256 << 20;
const MOST_JOBS: usize = 100_000;
/// A certificate holds no more games than this.
const MOST_ROWS: usize = 4096;

/// The file `jobs.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct List {
    pub(super) version: u32,
    /// Whether the rows are a table. If not, there is one row.
    pub(super) table: bool,
    pub(super) at_least: Option<Score>,
    pub(super) rows: Vec<TableEntry>,
    pub(super) jobs: Vec<Job>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Job {
    /// Counted from 0.
    pub(super) row: usize,
    /// The moves from that game's start to the position to solve.
    pub(super) moves: Vec<String>,
}

impl Job {
    pub(super) fn position(&self, model: &Model, budget: &Budget) -> Result<Position> {
        let poll = &mut PollCounter::new(budget);
        self.moves.iter().try_fold(model.start(), |position, name| {
            let mut moves = model.try_moves(&position, poll)?.into_iter();
            match moves.find(|&step| model.move_name(step) == *name) {
                Some(step) => Ok(model.try_play(&position, step, poll)?),
                None => refuse!("{LIST} is damaged: the move {} is illegal", quoted(name)),
            }
        })
    }
}

/// A folder of independent jobs, numbered from 1, that together solve a game or a table.
///
/// ```
/// use cbsolve::{Game, Solver, study::Jobs};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let game = Game::builder().n(6).count("P4".parse()?).forbid("P5".parse()?).build()?;
/// let solver = Solver::new();
/// let jobs = Jobs::split_game(&folder, &game, None, 5, &solver)?;
/// for number in 1..=jobs.count() {
///     jobs.run(number, &solver)?;
/// }
/// let (merged, needed) = jobs.merge(&[], &folder.path().join("proof.cert"), &solver, |_, _| ())?;
/// assert!(merged.bounds().value() == Some(4) && needed.is_empty());
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Jobs {
    pub(super) folder: PathBuf,
    pub(super) list: List,
}

impl Jobs {
    /// Splits a game into its opening positions up to symmetry, going just deep enough to make
    /// `count` jobs if the game has that many. With `at_least` they decide only that threshold.
    pub fn split_game(
        folder: impl AsRef<Path>,
        game: &Game,
        at_least: Option<u64>,
        count: usize,
        solver: &Solver,
    ) -> Result<Self> {
        if count > MOST_JOBS {
            let message = format!("there are too many jobs: the limit is {MOST_JOBS}");
            return Err(Error::too_large(message));
        }
        let goal = at_least.map_or(Goal::Value, Goal::Threshold);
        let openings = tree::openings(game, goal, count, &solver.budget())?;
        let list = List {
            version: VERSION,
            table: false,
            at_least,
            rows: vec![TableEntry::new(game.clone(), &[])],
            jobs: (openings.into_iter().map(|moves| Job { row: 0, moves })).collect(),
        };
        Self::create(folder.as_ref(), list)
    }

    /// Makes a job of each cell in a table of values.
    /// Each game is set up once, within the solver's limits, to refuse a bad one early.
    pub fn split_table(folder: impl AsRef<Path>, table: &Table, solver: &Solver) -> Result<Self> {
        if table.least_n {
            refuse!("a search for the least n cannot be split; give a range of n instead");
        }
        if !(1..=MOST_ROWS).contains(&table.entries.len()) {
            refuse!("a table to split must have from 1 to {MOST_ROWS} rows");
        }
        let distinct = table.games().enumerate().unique_by(|&(_, game)| game);
        let budget = solver.budget();
        let job = |(row, game)| {
            budget.check()?;
            let moves = Vec::new();
            Model::try_new(game, &budget).map(|_| Job { row, moves })
        };
        let list = List {
            version: VERSION,
            table: true,
            at_least: None,
            rows: table.entries.clone(),
            jobs: distinct.map(job).try_collect()?,
        };
        Self::create(folder.as_ref(), list)
    }

    fn create(folder: &Path, list: List) -> Result<Self> {
        let (path, folder) = (folder.join(LIST), folder.to_owned());
        // Jobs in a queue know only their numbers, so the list must not change under them.
        if path.exists() && !Self::open(&folder).is_ok_and(|old| old.list == list) {
            let folder = folder.display();
            refuse!("{folder} already holds other jobs; choose a new folder");
        }
        create_folder(&folder.join(RESULTS))?;
        if !path.exists() {
            let text = serde_json::to_string_pretty(&list).map_err(Error::failed)?;
            write_file(&path, &(text + "\n"))?;
        }
        Ok(Self { folder, list })
    }

    /// The jobs that an earlier split left in `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let (folder, path) = (folder.as_ref().to_owned(), folder.as_ref().join(LIST));
        let (text, name) = (read_text(&path, MOST_LIST_BYTES)?, path.display());
        let damaged = |e| Error::bad_input(format_args!("{name} is not a list of jobs: {e}"));
        let Versioned { version } = serde_json::from_str(&text).map_err(damaged)?;
        if version != VERSION {
            refuse!("{name} has version {version}, and this release reads version {VERSION}");
        }
        let list: List = serde_json::from_str(&text).map_err(damaged)?;
        let most_rows = if list.table { MOST_ROWS } else { 1 };
        if !(1..=most_rows).contains(&list.rows.len())
            || list.jobs.iter().any(|job| job.row >= list.rows.len())
        {
            refuse!("{name} is damaged: its jobs do not match its rows");
        }
        Ok(Self { folder, list })
    }

    /// Solves job `number`. Its result, `results/NUMBER.cert` in the folder, is also its checkpoint:
    /// it proves the bounds reached so far, and a job that was stopped or killed resumes from it.
    pub fn run(&self, number: usize, solver: &Solver) -> Result<Solution> {
        let Some(job) = self.list.jobs.get(number.wrapping_sub(1)) else {
            let count = self.count();
            refuse!("there is no job {number}; they run from 1 to {count}");
        };
        create_folder(&self.folder.join(RESULTS))?;
        let path = self.folder.join(RESULTS).join(format!("{number}.cert"));
        let locate = |model: &Model, budget: &Budget| job.position(model, budget);
        solver.solve_job(&self.list.rows[job.row].game, locate, self.goal(), &path)
    }

    /// The number of jobs.
    pub fn count(&self) -> usize {
        self.list.jobs.len()
    }

    /// The threshold that the jobs decide, if they are not after the value.
    pub fn at_least(&self) -> Option<u64> {
        self.list.at_least
    }

    /// The table that was split, if it was one.
    pub fn table(&self) -> Option<Table> {
        self.list.table.then(|| {
            let mut table = Table::default();
            table.entries.clone_from(&self.list.rows);
            table
        })
    }

    pub(super) fn goal(&self) -> Goal {
        self.list.at_least.map_or(Goal::Value, Goal::Threshold)
    }
}
