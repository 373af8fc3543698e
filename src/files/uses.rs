//! Keeps a run from writing over a file that it reads, or writing two things to one file.
//!
//! Every output is an [`AtomicFile`](super::AtomicFile), which is opened before the work, and every
//! reader of a user's file calls [`note_input`]. Whichever of two uses comes second is refused.

use std::fs::{self, Metadata};
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};
use std::time::SystemTime;

use crate::budget::locked;
use crate::error::{Result, refuse};

/// Tells a file from one that has taken its place, even with its inode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    inode: Option<(u64, u64)>,
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(Self::from)
    }
}

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Self {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            Some((file.dev(), file.ino()))
        };
        #[cfg(not(unix))]
        let inode = None;
        Self {
            inode,
            length: file.len(),
            modified: file.modified().ok(),
        }
    }
}

/// `path`, and in turn what each symbolic link names, with their folders resolved.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let follow = move |link: &PathBuf| in_real_folder(&link.parent()?.join(link.read_link().ok()?));
    // The system gives up on a longer chain too.
    successors(in_real_folder(path), follow).take(64)
}

/// Where the file that `path` names is, or would be.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_else(|| path.to_owned())
}

/// The open file descriptor that a path such as `/dev/stdout` stands for.
pub(super) fn descriptor(path: &Path) -> Option<i32> {
    let folder = fs::canonicalize("/dev/fd").ok()?;
    let link = links(path).find(|link| link.parent() == Some(&folder) && link.exists())?;
    link.file_name()?.to_str()?.parse().ok()
}

/// A file that the run reads or writes.
#[derive(Debug)]
pub(super) struct FileUse {
    /// What messages call it.
    role: String,
    place: PathBuf,
    stamp: Option<Stamp>,
}

struct Uses {
    inputs: Vec<FileUse>,
    /// An output counts for as long as its writer holds on to it.
    outputs: Vec<Weak<FileUse>>,
    /// Standard output and standard error, where they go to files.
    streams: Vec<FileUse>,
}

/// Empty in a program that has not asked for the checks.
static USES: OnceLock<Mutex<Uses>> = OnceLock::new();

fn uses() -> Option<MutexGuard<'static, Uses>> {
    USES.get().map(locked)
}

pub(super) fn start_checking() {
    let stream = |name: &str, role: &str| {
        let path = Path::new("/dev").join(name);
        path.is_file()
            .then(|| FileUse::new(&path, format!("standard {role}")))
    };
    let streams = [stream("stdout", "output"), stream("stderr", "error")];
    _ = USES.set(Mutex::new(Uses {
        inputs: Vec::from_iter(stream("stdin", "input")),
        outputs: Vec::new(),
        streams: streams.into_iter().flatten().collect(),
    }));
}

/// Refuses a file that is one of the run's outputs, and keeps it from becoming one.
pub(crate) fn note_input(path: &Path) -> Result<()> {
    if let Some(mut uses) = uses().filter(|_| path.is_file()) {
        let input = FileUse::new(path, format!("the input {}", path.display()));
        let mut outputs = uses.outputs.iter().filter_map(Weak::upgrade);
        outputs.try_for_each(|output| output.keep_apart(&input))?;
        uses.inputs.push(input);
    }
    Ok(())
}

/// Refuses now a file in an output folder that would be refused when its turn comes.
pub(crate) fn check_output(path: &Path) -> Result<()> {
    FileUse::output(path).map(drop)
}

impl FileUse {
    fn new(path: &Path, role: String) -> Self {
        let (place, stamp) = (resolved(path), Stamp::of(path));
        Self { role, place, stamp }
    }

    /// Reserves `path` for one output, unless the run has another use for that file.
    pub fn output(path: &Path) -> Result<Arc<Self>> {
        let output = Arc::new(Self::new(path, format!("the output {}", path.display())));
        if let Some(mut uses) = uses().filter(|_| output.place != Path::new("/dev/null")) {
            uses.outputs.retain(|other| other.strong_count() > 0);
            let mut others = uses.outputs.iter().filter_map(Weak::upgrade);
            others.try_for_each(|other| output.keep_apart(&other))?;
            // What is written through a descriptor joins that stream, and does not replace its file.
            let streams = uses.streams.iter().filter(|_| descriptor(path).is_none());
            (uses.inputs.iter().chain(streams)).try_for_each(|other| output.keep_apart(other))?;
            uses.outputs.push(Arc::downgrade(&output));
        }
        Ok(output)
    }

    fn keep_apart(&self, other: &Self) -> Result<()> {
        let has_inode = self.stamp.is_some_and(|stamp| stamp.inode.is_some());
        if self.place == other.place || has_inode && self.stamp == other.stamp {
            let (output, other) = (&self.role, &other.role);
            refuse!("{output} is the same file as {other}; give the output another name");
        }
        Ok(())
    }
}
