//! Puts a proof at its path, and never in the place of one that proves more about the same game.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::iproduct;

use super::proof::Proof;
use super::section::{Section, read_sections, rewound};
use super::solver::Solver;
use super::union::{Source, write_union};
use crate::budget::Budget;
use crate::certificate::Writer;
use crate::check::replay;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{AtomicFile, Lock, Stamp, resolved};

/// How long the check of the file in the way may go on past a time limit or an interrupt.
const CHECK_GRACE: Duration = Duration::from_secs(if cfg!(test) { 0 } else { 5 });

/// A proof and where it goes. Nothing is at the path until it is saved.
pub(crate) struct Destination {
    pub proof: Proof,
    pub(super) path: PathBuf,
    /// It reserves the path, and keeps a pipe open, since closing that would end its reader.
    file: AtomicFile,
    /// The last file here of which the proof holds every step. It needs no second look.
    pub(super) absorbed: Option<Stamp>,
    /// After a failure nothing more is written, and the error waits for the end of the work.
    pub status: Result<()>,
}

/// What becomes of the file that is in the way.
enum Fate {
    Replaced,
    Kept,
    Joined(File, Vec<Section>),
    /// It claims more, and a limit has stopped its check.
    SetAside,
}

fn empty_proof(file: &AtomicFile) -> Proof {
    Proof {
        out: Writer::beside(file),
        sections: Vec::new(),
        opening: None,
    }
}

impl Destination {
    /// Makes sure that `path` can be written, and starts an empty proof for it.
    pub fn open(path: &Path) -> Result<Self> {
        let file = AtomicFile::reserve(path)?;
        Ok(Self {
            proof: empty_proof(&file),
            path: path.to_owned(),
            file,
            absorbed: None,
            status: Ok(()),
        })
    }

    /// Gives the proof so far, and starts an empty one.
    pub(super) fn take(&mut self) -> Proof {
        let mut empty = empty_proof(&self.file);
        (empty.opening, self.absorbed) = (self.proof.opening.clone(), None);
        std::mem::replace(&mut self.proof, empty)
    }

    pub(super) fn write(&mut self, work: impl FnOnce(&mut Proof) -> Result<()>) {
        self.status = self.status.clone().and_then(|()| work(&mut self.proof));
    }

    /// Afterwards the file claims all that the proof does, and all that it rightly claimed before if
    /// it was about one of the same games. The proof may grow and be saved again.
    pub fn save(&mut self, solver: &Solver, work: &Budget) -> Result<()> {
        self.status = self.status.clone().and_then(|()| self.put(solver, work));
        self.status.clone()
    }

    fn put(&mut self, solver: &Solver, work: &Budget) -> Result<()> {
        let file = self.file.again()?;
        if file.folder().is_none() {
            return self.proof.out.save(file);
        }
        // A file system without locks still gets its proof, with the comparison unguarded.
        let _lock = Lock::wait(&self.path);
        let old = (File::open(&self.path).ok()).filter(|_| Stamp::of(&self.path) != self.absorbed);
        let budget = work.grace_period(CHECK_GRACE);
        match old.map_or(Fate::Replaced, |old| judge(old, &self.proof, &budget)) {
            Fate::Replaced => {}
            Fate::SetAside => self.set_aside(solver)?,
            Fate::Kept => return Ok(()),
            Fate::Joined(old, sections) => {
                let (mut both, new) = (Writer::beside(&file), &mut self.proof);
                let (mut old, mut bytes) = (rewound(&old)?, new.out.bytes()?);
                let mut first: Source = (&mut old, &sections);
                let mut second: Source = (&mut bytes, &new.sections);
                // Two spellings stay two games, and a file is known by its last.
                if let Some((theirs, ours)) = sections.last().zip(new.sections.last())
                    && theirs.game != ours.game
                    && theirs.covers(ours)
                {
                    std::mem::swap(&mut first, &mut second);
                }
                write_union(first, second, &mut both)?;
                return both.save(file);
            }
        }
        self.proof.out.save(file)?;
        self.absorbed = Stamp::of(&self.path);
        Ok(())
    }

    /// The new name ends in `.cert`, so that `verify` and `merge` find it in a folder.
    fn set_aside(&self, solver: &Solver) -> Result<()> {
        let old = resolved(&self.path);
        let mut names = (1u64..).map(|number| old.with_extension(format!("old-{number}.cert")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        let (path, name) = (self.path.display(), aside.display());
        fs::rename(old, &aside)
            .map_err(|e| Error::failed(format_args!("cannot rename {path} to {name}: {e}")))?;
        solver.note(&format!(
            "{path} claimed more than this run proves, and a limit stopped its check; it is now {name}"
        ));
        Ok(())
    }
}

fn covers(these: &[Section], those: &[Section]) -> bool {
    (those.iter()).all(|that| these.iter().any(|this| this.covers(that)))
}

/// A file that is damaged, wrong, or about other games has no claim to stay.
fn judge(old: File, proof: &Proof, budget: &Budget) -> Fate {
    let Ok((theirs, steps)) = read_sections(&old) else {
        return Fate::Replaced;
    };
    let ours = &proof.sections;
    let shared = || iproduct!(ours, &theirs).filter(|(a, b)| a.is_about_same_game(b));
    let is_related =
        shared().next().is_some() || iproduct!(ours, &theirs).any(|(a, b)| a.shares_rate(b));
    if !is_related || shared().any(|(a, b)| a.contradicts(b)) {
        return Fate::Replaced;
    }
    let (has_theirs, is_weaker) = (covers(ours, &theirs), covers(&theirs, ours));
    // Between equal bounds on an open game, more steps are more lemmas to resume from.
    let has_lemmas = is_weaker && proof.bounds().value().is_none() && steps > proof.out.steps();
    if has_theirs && !has_lemmas {
        return Fate::Replaced;
    }
    let checked = rewound(&old).and_then(|old| replay(old, budget, |_| Ok(())));
    match checked.map_err(|error| error.kind()) {
        Ok(_) if is_weaker => Fate::Kept,
        Ok(_) => Fate::Joined(old, theirs),
        Err(ErrorKind::Failed | ErrorKind::BadInput) => Fate::Replaced,
        // A file with no claim is no proof, so nothing is displaced.
        Err(_) if ours.iter().all(Section::is_empty) => Fate::Kept,
        Err(_) => Fate::SetAside,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::bounds::Verdict;
    use crate::solve::Session;
    use crate::spec::Game;

    #[test]
    fn an_old_file_that_cannot_be_checked_neither_stays_nor_is_lost() {
        let (folder, notes) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(0)));
        let (path, count) = (folder.path().join("proof"), Arc::clone(&notes));
        let game = Game::builder().n(7).count("K2".parse().unwrap());
        let game = game.forbid("C4".parse().unwrap()).build().unwrap();
        Solver::new().certificate(&path).solve(&game).unwrap();
        let whole = fs::read(&path).unwrap();

        let late = Solver::new().time_limit(Duration::ZERO);
        let late = late.on_note(move |_| *count.lock().unwrap() += 1);
        let (mut file, free) = (Destination::open(&path).unwrap(), Budget::default());
        file.proof.game(&game).unwrap();
        file.save(&late, &late.budget()).unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole);

        let mut session = Session::new(&game, &late.options, &free).unwrap();
        let (start, verdict) = (session.model().start(), Verdict::AtLeast(2));
        (session.claim(&start, verdict, &mut file.proof, &free)).unwrap();
        file.save(&late, &late.budget()).unwrap();
        let certified = Solver::new().verify(&path).unwrap();
        assert_eq!(certified.bounds().to_string(), "2..");
        let aside = folder.path().join("proof.old-1.cert");
        assert_eq!(fs::read(aside).unwrap(), whole);
        assert_eq!(*notes.lock().unwrap(), 1);
    }
}
