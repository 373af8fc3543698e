//! Runs the checker within a solver's limits.

use std::path::Path;
use std::sync::atomic::AtomicU64;

use super::solver::Solver;
use crate::budget::{Budget, Limits, REPORT, is_due};
use crate::check::{Certified, replay_counting, with_file};
use crate::error::Result;

impl Solver {
    /// Checks every step of a certificate, a checkpoint or a job's result, trusting nothing that
    /// the engines did. Of the solver's choices, only the limits and the interrupt apply.
    ///
    /// A file that is wrong, cut or damaged gives an error of kind
    /// [`Failed`](crate::ErrorKind::Failed), which names the first step that fails. One that cannot
    /// be read, or is no certificate, gives [`BadInput`](crate::ErrorKind::BadInput).
    ///
    /// ```
    /// use cbsolve::{Game, Solver};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("proof.cert");
    /// let game = Game::builder().n(6).count("P4".parse()?).forbid("P5".parse()?).build()?;
    /// let solution = Solver::new().certificate(&path).solve(&game)?;
    ///
    /// let certified = Solver::new().verify(&path)?;
    /// assert_eq!(certified.game(), &game);
    /// assert_eq!(certified.bounds().value(), solution.value());
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn verify(&self, path: impl AsRef<Path>) -> Result<Certified> {
        self.verify_with_progress(path, |_| ())
    }

    /// The same, and calls `report` a few times a second with the number of bytes read so far.
    pub fn verify_with_progress(
        &self,
        path: impl AsRef<Path>,
        report: impl Fn(u64),
    ) -> Result<Certified> {
        let budget = self.checking_budget();
        let next_report = AtomicU64::new(REPORT.as_micros() as u64);
        let receive = |_, bytes_read| {
            if is_due(&next_report, budget.elapsed(), REPORT) {
                report(bytes_read);
            }
            Ok(())
        };
        let check = |file| replay_counting(file, &budget, receive);
        with_file(path.as_ref(), check)
    }

    /// Starts the clock for a check, which has no bounds to report.
    pub(crate) fn checking_budget(&self) -> Budget {
        Budget::start(Limits {
            reporter: None,
            ..self.limits.clone()
        })
    }
}
