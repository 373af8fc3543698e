//! Files that are made from a certificate.

use std::path::Path;

use anyhow::Result;
use cbsolve::AtomicFile;

use super::exit::Usage;

/// Opens the file for `what` is made from a certificate, which it must not replace.
pub fn create_apart(output: &Path, certificate: &Path, what: &str) -> Result<AtomicFile> {
    let [source, destination] = [certificate, output].map(|path| path.canonicalize().ok());
    if source.is_some() && source == destination {
        let cause = format!("the {what} would replace the certificate; give -o another name");
        return Err(Usage(cause).into());
    }
    Ok(AtomicFile::create(output)?)
}
