//! Takes a file through the checker, and says where it fails.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::audit::Audit;
use super::certified::Certified;
use crate::budget::{Budget, Interrupt, Limits};
use crate::certificate::{Reader, Record};
use crate::error::{Error, ErrorKind, Result};
use crate::files::note_input;

/// The time between two progress reports, and before the first.
const REPORT: Duration = Duration::from_millis(200);

/// Checks certificates, trusting nothing that the engines did.
///
/// ```
/// use cbsolve::{Game, Solver, Verifier};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("proof.cert");
/// let game = Game::builder().n(6).count("P4".parse()?).forbid("P5".parse()?).build()?;
/// let solution = Solver::new().certificate(&path).solve(&game)?;
///
/// let certified = Verifier::new().verify(&path)?;
/// assert_eq!(certified.game(), &game);
/// assert_eq!(certified.bounds().value(), solution.value());
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Verifier {
    limits: Limits,
    reporter: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

impl Verifier {
    /// A verifier with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops each call after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops when the resident memory of the whole process passes this many bytes.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Stops when `interrupt` is triggered.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.limits.interrupt = interrupt;
        self
    }

    /// Calls `report` a few times a second with the number of the file's bytes read so far.
    pub fn on_progress(mut self, report: impl Fn(u64) + Send + Sync + 'static) -> Self {
        self.reporter = Some(Arc::new(report));
        self
    }

    /// Checks every step of a certificate, a checkpoint or a job's result.
    ///
    /// A file that is wrong, cut or damaged gives an error of kind [`ErrorKind::Failed`], which
    /// names the first step that fails. One that cannot be read, or is no certificate, gives
    /// [`ErrorKind::BadInput`].
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<Certified> {
        let budget = Budget::start(self.limits.clone());
        let mut next_report = REPORT;
        let report = |_, bytes_read| {
            if let Some(report) = self
                .reporter
                .as_ref()
                .filter(|_| budget.elapsed() >= next_report)
            {
                next_report = budget.elapsed() + REPORT;
                report(bytes_read);
            }
            Ok(())
        };
        with_file(path.as_ref(), |file| check(file, &budget, report))
    }

    /// The same for the bytes of such a file.
    #[cfg(test)]
    pub(crate) fn verify_from(&self, source: impl Read) -> Result<Certified> {
        replay(source, &Budget::start(self.limits.clone()), |_| Ok(()))
    }
}

/// Opens a certificate as one of the run's inputs, and names it in any error of `work`.
pub(crate) fn with_file<T>(path: &Path, work: impl FnOnce(File) -> Result<T>) -> Result<T> {
    note_input(path)?;
    let file = File::open(path)
        .map_err(|e| Error::bad_input(format_args!("cannot read {}: {e}", path.display())))?;
    work(file).map_err(|e| e.at(path.display()))
}

/// Checks a file within `budget`, and hands each record to `receive` once it is accepted.
/// An accepted step is true of the last game received, even if the file fails later.
pub(crate) fn replay(
    source: impl Read,
    budget: &Budget,
    mut receive: impl FnMut(Record) -> Result<()>,
) -> Result<Certified> {
    check(source, budget, |record, _| receive(record))
}

/// `receive` is also told how many bytes have been read.
fn check(
    source: impl Read,
    budget: &Budget,
    mut receive: impl FnMut(Record, u64) -> Result<()>,
) -> Result<Certified> {
    let (mut reader, mut audit) = (Reader::new(source)?, Audit::default());
    loop {
        let checked = reader.next().and_then(|record| {
            record
                .iter()
                .try_for_each(|record| audit.check(record, budget))?;
            Ok(record)
        });
        match checked {
            Ok(Some(record)) => receive(record, reader.bytes_read())?,
            Ok(None) => {
                return audit
                    .finish()
                    .ok_or_else(|| Error::bad_input("the file holds no game"));
            }
            Err(error) if error.kind() == ErrorKind::Failed => {
                return Err(reader.damage_ahead().unwrap_or(error));
            }
            Err(error) => return Err(error),
        }
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
