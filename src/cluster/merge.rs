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
use super::ledger::Ledger;
use super::results::{Wanted, examine};
use super::splice::Splicer;
use crate::bounds::Score;
use crate::budget::Budget;
use crate::check::{Certified, Verifier};
use crate::error::{Error, Result};
use crate::solve::{Destination, Goal, Solver};

/// The outcome of [`Jobs::merge`].
#[derive(Clone, Debug)]
pub struct Merged {
    certified: Certified,
    needed: Vec<usize>,
    rejected: Vec<(PathBuf, Error)>,
    write_error: Option<Error>,
}

impl Merged {
    /// What the merged certificate proves, for the game or for each game of the table.
    pub fn certified(&self) -> &Certified {
        &self.certified
    }

    /// The jobs whose results could still change the answer, in increasing order.
    pub fn needed(&self) -> &[usize] {
        &self.needed
    }

    /// Why the certificate could not be written. There is one only with
    /// [`Solver::defer_write_errors`].
    pub fn write_error(&self) -> Option<&Error> {
        self.write_error.as_ref()
    }

    /// The files that were left out, each with the reason.
    pub fn rejected(&self) -> &[(PathBuf, Error)] {
        &self.rejected
    }
}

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
    /// all that follows from them. That certificate is checked too before it is saved.
    ///
    /// Results that are missing, repeated, damaged or about something else do no harm: the
    /// bounds are only wider. The solver gives the limits on time and memory, and solves nothing.
    pub fn merge(&self, more: &[PathBuf], certificate: &Path, solver: &Solver) -> Result<Merged> {
        let (mut destination, mut proof) = Destination::open(certificate)?;
        let budget = solver.budget();
        let games = self.list.rows.iter().map(|row| &row.game).unique();
        let mut ledgers: Vec<_> = games
            .map(|game| Ledger::new(game, self, &budget))
            .try_collect()?;
        let files = self.result_files(more)?;
        let rejected = read_results(&files, &mut ledgers, &budget)?;

        let window = match self.goal() {
            Goal::Value => (0, Score::MAX),
            Goal::Threshold(k) => (k.saturating_sub(1), k),
        };
        let mut needed = BTreeSet::new();
        for ledger in &mut ledgers {
            ledger.settle(0, &mut FxHashSet::default());
            ledger.mark_needed(0, window, &mut FxHashSet::default(), &mut needed);
        }
        let found = ledgers
            .iter()
            .map(|ledger| ledger.bounds[0].relate("value"))
            .join(", ");
        for ledger in &mut ledgers {
            let mut splicer = Splicer {
                ledger,
                files: &files,
                proof: &mut proof,
                budget: &budget,
                copied: BTreeMap::new(),
                proved: FxHashMap::default(),
            };
            (splicer.claim_bounds()).map_err(|e| e.at(format_args!("the results give {found}")))?;
        }
        let certified = Verifier::new().replay(proof.out.bytes()?, &budget, |_| Ok(()));
        let certified = certified.map_err(|e| e.at("the merged certificate"))?;
        let write_error = destination.save(&mut proof, solver).err();
        solver.check_written(write_error.as_ref(), &found)?;
        Ok(Merged {
            certified,
            needed: needed.into_iter().collect(),
            rejected,
            write_error,
        })
    }
}

/// Enters what each file proves, and gives the files that were of no use.
fn read_results(
    files: &[PathBuf],
    ledgers: &mut [Ledger],
    budget: &Budget,
) -> Result<Vec<(PathBuf, Error)>> {
    let positions = |(index, ledger): (usize, &Ledger)| {
        let model = ledger.tree.model();
        let state = |&id: &usize| (model.state(&ledger.tree.nodes[id].position), (index, id));
        (
            model.game().clone(),
            ledger.jobs.keys().map(state).collect(),
        )
    };
    let wanted: Wanted<_> = ledgers.iter().enumerate().map(positions).collect();
    let mut rejected = Vec::new();
    for (file, path) in files.iter().enumerate() {
        match examine(path, &wanted, budget) {
            Ok(findings) if findings.is_empty() => {
                rejected.push((
                    path.clone(),
                    Error::failed("it proves nothing about these jobs"),
                ));
            }
            Ok(findings) => {
                for finding in findings {
                    let ((index, id), (game, step)) = (finding.about, finding.place);
                    ledgers[index].learn(id, finding.bound, (file, game, step));
                }
            }
            Err(error) if error.halt().is_some() => return Err(error),
            Err(error) => rejected.push((path.clone(), error)),
        }
    }
    Ok(rejected)
}
