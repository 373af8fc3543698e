//! The plain proofs of all the certificates under a folder.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::check::Certified;
use crate::error::{Halt, Result, refuse};
use crate::files::{AtomicFile, certificates_in, create_folder};
use crate::solve::Solver;

/// The user has not named this file, so it may hold nothing but an earlier plain proof.
fn check_replaceable(path: &Path) -> Result<()> {
    let mut start = [0; 19];
    let read = File::open(path).map(|mut file| file.read_exact(&mut start));
    if read.is_ok() && &start != b"cbsolve plain proof" {
        refuse!(
            "{} is in the way, and is no plain proof; move it",
            path.display()
        );
    }
    Ok(())
}

impl Solver {
    /// [Unfolds](Self::unfold) each `NAME.cert` under `folder`, such as a table's store, to
    /// `NAME.txt` under `output`, which may be the same folder. Each has the limits afresh.
    ///
    /// `report` is told of each certificate, its plain proof and how that went. Only an interrupt
    /// keeps the others from being unfolded.
    pub fn unfold_folder(
        &self,
        folder: impl AsRef<Path>,
        output: impl AsRef<Path>,
        mut report: impl FnMut(&Path, &Path, Result<Certified>),
    ) -> Result<()> {
        let (folder, output) = (folder.as_ref(), output.as_ref());
        let certificates = certificates_in(folder)?;
        create_folder(output)?;
        for certificate in certificates {
            let name = certificate.strip_prefix(folder).unwrap_or(&certificate);
            let proof = output.join(name).with_extension("txt");
            let unfold = || {
                check_replaceable(&proof)?;
                proof.parent().map_or(Ok(()), create_folder)?;
                let mut file = AtomicFile::create(&proof)?;
                let certified = self.unfold(&certificate, &mut file)?;
                file.commit().map(|()| certified)
            };
            let outcome = unfold();
            let halt = outcome.as_ref().err().and_then(|error| error.halt());
            report(&certificate, &proof, outcome);
            if halt == Some(Halt::Interrupted) {
                break;
            }
        }
        Ok(())
    }
}
