//! From checked results to one certificate.
//!
//! The bounds of the jobs are passed up the opening moves by minimax. The steps of the results
//! that this uses are copied, and the opening moves are added as position steps. What is
//! reported is only what the checker then finds in that file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::jobs::{Jobs, RESULTS};
use super::minimax::Minimax;
use super::splice::{Splicer, open_result};
use crate::bounds::Score;
use crate::budget::Budget;
use crate::certificate::{Record, State, Step};
use crate::check::{Certified, replay};
use crate::error::{Error, Result};
use crate::files::note_input;
use crate::solve::{Destination, Goal, Solver};
use crate::spec::Game;

/// For each game, its tree and the node of each job's position.
type Wanted = FxHashMap<Game, (usize, FxHashMap<State, usize>)>;

impl Jobs {
    /// The `.cert` files in the results folder, shortest name first, and then `more`.
    fn result_files(&self, more: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let folder = self.folder.join(RESULTS);
        let listed = match fs::read_dir(&folder) {
            Err(e) if e.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(|entries| entries.map_ok(|e| e.path()).collect()),
        };
        let mut files = listed
            .map_err(|e| Error::bad_input(format_args!("cannot read {}: {e}", folder.display())))?;
        files.retain(|path| path.extension().is_some_and(|end| end == "cert"));
        files.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        Ok([&files, more].concat())
    }

    /// Checks the results in the folder and the files in `more`, and writes one certificate of
    /// all that follows from them. That certificate is checked too before it is saved. Gives what it
    /// proves, and the jobs whose results could still change the answer, in increasing order.
    ///
    /// Results that are missing, repeated, damaged or about something else do no harm: the bounds
    /// are only wider, and `reject` is told of each file that is left out. The solver gives the
    /// limits on time and memory, and solves nothing.
    pub fn merge(
        &self,
        more: &[PathBuf],
        certificate: &Path,
        solver: &Solver,
        mut reject: impl FnMut(&Path, Error),
    ) -> Result<(Certified, Vec<usize>)> {
        let files = self.result_files(more)?;
        files.iter().try_for_each(|path| note_input(path))?;
        let (mut destination, budget) = (Destination::open(certificate)?, solver.budget());
        let games = self.list.rows.iter().map(|row| &row.game).unique();
        let trees = games.map(|game| Minimax::new(game, self, &budget));
        let mut trees: Vec<_> = trees.try_collect()?;
        let positions = |(index, minimax): (usize, &Minimax)| {
            let model = &minimax.tree.model;
            let state = |&id: &usize| (model.state(&minimax.tree.nodes[id].position), id);
            let nodes = minimax.jobs.keys().map(state).collect();
            (model.game().clone(), (index, nodes))
        };
        let wanted: Wanted = trees.iter().enumerate().map(positions).collect();
        for (file, path) in files.iter().enumerate() {
            match read_result((file, path), &wanted, &mut trees, &budget) {
                Err(error) if error.halt().is_none() => reject(path, error),
                outcome => outcome?,
            }
        }

        let window = match self.goal() {
            Goal::Value => (0, Score::MAX),
            Goal::Threshold(k) => (k.saturating_sub(1), k),
        };
        let mut needed = BTreeSet::new();
        for minimax in &mut trees {
            minimax.settle(0, &mut FxHashSet::default());
            minimax.mark_needed(0, window, &mut FxHashSet::default(), &mut needed);
        }
        let value = |minimax: &Minimax| minimax.bounds[0].relate("value");
        let found = trees.iter().map(value).join(", ");
        for minimax in &mut trees {
            let mut splicer = Splicer {
                minimax,
                files: &files,
                proof: &mut destination.proof,
                budget: &budget,
                copied: BTreeMap::new(),
                proved: FxHashMap::default(),
            };
            (splicer.claim_bounds()).map_err(|e| e.at(format_args!("the results give {found}")))?;
        }
        let certified = replay(destination.proof.out.bytes()?, &budget, |_| Ok(()));
        let certified = certified.map_err(|e| e.at("the merged certificate"))?;
        let merged = (certified, Vec::from_iter(needed));
        (destination.save(solver, &budget)).map_err(|e| e.with_unsaved(merged.clone(), found))?;
        Ok(merged)
    }
}

/// Checks a whole file, and then enters its bounds on the jobs' positions.
fn read_result(
    (file, path): (usize, &Path),
    wanted: &Wanted,
    trees: &mut [Minimax],
    budget: &Budget,
) -> Result<()> {
    let (mut findings, mut positions, mut games, mut steps) = (Vec::new(), None, 0, 0);
    replay(open_result(path)?, budget, |record| {
        match record {
            Record::Game(game) => (positions, games, steps) = (wanted.get(&game), games + 1, 0),
            Record::Step(step) => {
                if let (Step::Node(node), Some((minimax, ids))) = (step, positions)
                    && let Some(&id) = ids.get(&node.state)
                {
                    findings.push((*minimax, id, node.bound, (file, games - 1, steps)));
                }
                steps += 1;
            }
            Record::Claim(_) | Record::Opening(_) => {}
        }
        Ok(())
    })?;
    if findings.is_empty() {
        return Err(Error::failed("it proves nothing about these jobs"));
    }
    for (minimax, id, bound, source) in findings {
        trees[minimax].learn(id, bound, source);
    }
    Ok(())
}
