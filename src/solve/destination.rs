//! Puts a proof at its path, and never in the place of one that proves more about the same game.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::iproduct;

use super::lock::{Lock, Stamp};
use super::proof::Proof;
use super::section::{Section, read_sections, rewound};
use super::solver::Solver;
use super::union::{ProofFile, write_union};
use crate::certificate::Writer;
use crate::check::Verifier;
use crate::error::{ErrorKind, Result};
use crate::files::AtomicFile;

pub(crate) struct Destination {
    path: PathBuf,
    /// A pipe stays open from the start, since closing it would end its reader.
    pipe: Option<AtomicFile>,
    /// The last file here of which the proof holds every step. It needs no second look.
    pub(super) absorbed: Option<Stamp>,
}

/// What becomes of the file that is in the way.
enum Fate {
    Replaced,
    Kept,
    Joined(File, Vec<Section>),
}

impl Destination {
    /// Makes sure that `path` can be written, and starts an empty proof for it.
    pub fn open(path: &Path) -> Result<(Self, Proof)> {
        let file = AtomicFile::create(path)?;
        let proof = Proof {
            out: Writer::beside(&file),
            sections: Vec::new(),
        };
        let destination = Self {
            path: path.to_owned(),
            pipe: file.folder().is_none().then_some(file),
            absorbed: None,
        };
        Ok((destination, proof))
    }

    /// Afterwards the file claims all that `proof` does, and all that it claimed before if it
    /// was about one of the same games. The proof may grow and be saved again.
    pub fn save(&mut self, proof: &mut Proof, solver: &Solver) -> Result<()> {
        let file = self
            .pipe
            .take()
            .map_or_else(|| AtomicFile::create(&self.path), Ok)?;
        if file.folder().is_none() {
            return proof.out.save(file);
        }
        // A file system without locks still gets its proof, with the comparison unguarded.
        let _lock = Lock::wait(&self.path);
        let stamp = || fs::metadata(&self.path).ok().map(Stamp::from);
        let old = File::open(&self.path)
            .ok()
            .filter(|_| stamp() != self.absorbed);
        match old.map_or(Fate::Replaced, |old| judge(old, proof, solver)) {
            Fate::Replaced => {
                proof.out.save(file)?;
                self.absorbed = stamp();
                Ok(())
            }
            Fate::Kept => Ok(()),
            Fate::Joined(old, sections) => {
                let mut both = Writer::beside(&file);
                let (mut old, mut new) = (rewound(&old)?, proof.out.bytes()?);
                let old = ProofFile::new(&mut old, &sections)?;
                write_union(old, ProofFile::new(&mut new, &proof.sections)?, &mut both)?;
                both.save(file)
            }
        }
    }
}

fn covers(these: &[Section], those: &[Section]) -> bool {
    (those.iter()).all(|that| these.iter().any(|this| this.covers(that)))
}

/// A file that is damaged, wrong, or about other games has no claim to stay.
fn judge(old: File, proof: &Proof, solver: &Solver) -> Fate {
    let Ok((theirs, steps)) = read_sections(&old) else {
        return Fate::Replaced;
    };
    let ours = &proof.sections;
    let pairs = || iproduct!(ours, &theirs);
    if !pairs().any(|(a, b)| a.game == b.game) || pairs().any(|(a, b)| a.contradicts(b)) {
        return Fate::Replaced;
    }
    let (has_theirs, is_weaker) = (covers(ours, &theirs), covers(&theirs, ours));
    // Between equal bounds on an open game, more steps are more lemmas to resume from.
    let has_lemmas = is_weaker && proof.bounds().value().is_none() && steps > proof.out.steps();
    if has_theirs && !has_lemmas {
        return Fate::Replaced;
    }
    // If a limit cuts the check short, the file is whole and agrees with ours, so it is believed.
    let budget = solver.budget_for_old_files();
    let checked = rewound(&old).and_then(|old| Verifier::new().replay(old, &budget, |_| Ok(())));
    match checked.map_err(|error| error.kind()) {
        Err(ErrorKind::Failed | ErrorKind::BadInput) => Fate::Replaced,
        _ if is_weaker => Fate::Kept,
        _ => Fate::Joined(old, theirs),
    }
}
