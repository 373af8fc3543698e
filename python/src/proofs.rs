//! Checking a certificate, and making other files from it.

use std::io::Write;
use std::path::PathBuf;

use cbsolve::{AtomicFile, Certified, ErrorKind};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::{Error, Result, bad_input};
use crate::game::Game;
use crate::job::Job;
use crate::rate::Rate;

/// The last game of a file, and what is proved.
type Proved = (Game, String, Option<Rate>);

fn proved(certified: &Certified) -> Proved {
    let is_scan = certified.games().count() > 1 && certified.searched_to().is_some();
    let (least_bias, at_least) = certified.least_bias().filter(|&(b, _)| b > 1).unzip();
    let record = json!({
        "lower": certified.bounds().lower(),
        "upper": certified.bounds().upper(),
        "steps": certified.games().map(|game| game.steps()).sum::<u64>(),
        "least_n": certified.least_n(),
        "least_bias": least_bias,
        "at_least": at_least.or(is_scan.then(|| certified.scanned_score())),
    });
    let rate = certified.rate().cloned().map(Rate);
    (certified.game().clone().into(), record.to_string(), rate)
}

fn rejected(error: cbsolve::Error) -> Error {
    match error.kind() {
        ErrorKind::Failed => bad_input(format_args!("the certificate is rejected: {error}")),
        _ => error.into(),
    }
}

#[pyfunction]
pub fn verify(py: Python, job: &Job, path: PathBuf) -> Result<Proved> {
    let bytes = path.metadata().map_or(0, |file| file.len());
    job.check(py, bytes, |solver, show| {
        Ok(proved(
            &solver.verify_with_progress(&path, show).map_err(rejected)?,
        ))
    })
}

/// Keeps a failure to write apart from a rejected certificate.
struct Output {
    file: AtomicFile,
    has_failed: bool,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.file
            .write(bytes)
            .inspect_err(|_| self.has_failed = true)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush().inspect_err(|_| self.has_failed = true)
    }
}

#[pyfunction]
pub fn unfold(py: Python, job: &Job, path: PathBuf, output: PathBuf) -> Result<Proved> {
    job.run(py, |solver| {
        let (file, has_failed) = (AtomicFile::create(output)?, false);
        let mut out = Output { file, has_failed };
        let certified = solver
            .unfold(path, &mut out)
            .map_err(|error| match out.has_failed {
                true => error.into(),
                false => rejected(error),
            })?;
        out.file.commit()?;
        Ok(proved(&certified))
    })
}

/// Each plain proof that was written, and why each of the others was not.
#[pyfunction]
#[expect(clippy::type_complexity)]
pub fn unfold_folder(
    py: Python,
    job: &Job,
    folder: PathBuf,
    output: PathBuf,
) -> Result<(Vec<(PathBuf, Proved)>, Vec<String>)> {
    job.run(py, |solver| {
        let (mut written, mut failures) = (Vec::new(), Vec::new());
        solver.unfold_folder(folder, output, |_, proof, outcome| match outcome {
            Ok(certified) => written.push((proof.to_owned(), proved(&certified))),
            Err(error) => failures.push(error.to_string()),
        })?;
        Ok((written, failures))
    })
}

#[pyfunction]
pub fn explore(py: Python, job: &Job, path: PathBuf, output: PathBuf) -> Result<Proved> {
    job.run(py, |solver| {
        let mut file = AtomicFile::create(output)?;
        let page = solver.explore(path).map_err(rejected)?;
        file.write_all(page.html().as_bytes())
            .map_err(PyErr::from)?;
        file.commit()?;
        Ok(proved(page.certified()))
    })
}
