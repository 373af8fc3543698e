//! Collects records and saves them as a file, as often as asked.

use std::env::temp_dir;
use std::io::{self, Read, Seek, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::SpooledTempFile;

use super::codec::{CLAIM, END, Encoder, Field, GAME, MAGIC, OPENING, VERSION};
use super::id::Id;
use super::step::{Node, Step};
use crate::error::{Error, Result};
use crate::files::AtomicFile;
use crate::spec::Game;

/// Records are compressed in gzip members of about this many bytes.
const MEMBER_BYTES: usize = 1 << 20;
/// Finished members stay in memory up to this size, and then move to a temporary file.
const SPOOL_BYTES: usize = 4 << 20;

/// A file of records in the making. Start with [`game`](Self::game).
pub(crate) struct Writer {
    spool: SpooledTempFile,
    /// The bytes of `spool` that are whole members. A failed write may leave more.
    spooled: u64,
    /// Records not yet compressed.
    pending: Vec<u8>,
    body: Vec<u8>,
    /// The number of steps of the current game.
    steps: u32,
}

impl Writer {
    /// A writer whose overflow goes beside `destination`, where there must be room for it anyway.
    pub(crate) fn beside(destination: &AtomicFile) -> Self {
        let folder = destination.folder().map_or_else(temp_dir, Into::into);
        Self::spooling(tempfile::spooled_tempfile_in(SPOOL_BYTES, folder))
    }

    /// A writer with no destination, for [`file_bytes`](Self::file_bytes).
    #[cfg(test)]
    pub(crate) fn unsaved() -> Self {
        Self::spooling(tempfile::spooled_tempfile(SPOOL_BYTES))
    }

    fn spooling(spool: SpooledTempFile) -> Self {
        Self {
            spool,
            spooled: 0,
            pending: [MAGIC, &[VERSION][..]].concat(),
            body: Vec::new(),
            steps: 0,
        }
    }

    /// Starts a game. No later step can cite an earlier game's.
    pub(crate) fn game(&mut self, game: &Game) -> Result<()> {
        let json = serde_json::to_vec(game).map_err(Error::failed)?;
        self.steps = 0;
        self.record(0, |out| {
            out.bytes.push(GAME);
            out.bytes.extend(json);
        })
    }

    /// The number of steps of the current game.
    pub(crate) fn steps(&self) -> u32 {
        self.steps
    }

    pub(crate) fn add<T: Into<Step>>(&mut self, step: T) -> Result<Id<T>> {
        self.copy(&step.into(), self.steps).map(Id::new)
    }

    /// Adds a step that had the number `was` in another file, and gives its number here.
    /// Citations keep their distances, so copy all of that game's steps, in order and together.
    pub(crate) fn copy(&mut self, step: &Step, was: u32) -> Result<u32> {
        let number = self.steps;
        self.steps = (number.checked_add(1))
            .ok_or_else(|| Error::too_large("the certificate has too many steps"))?;
        self.record(was, |out| step.put(out))?;
        Ok(number)
    }

    /// States that `node` is about the start position.
    pub(crate) fn claim(&mut self, node: Id<Node>) -> Result<()> {
        self.mark(CLAIM, node)
    }

    /// States that `node` is a result of this job.
    pub(crate) fn opening(&mut self, node: Id<Node>) -> Result<()> {
        self.mark(OPENING, node)
    }

    /// Writes a whole file of all records so far. Ids stay valid, and more records may follow.
    pub(crate) fn save(&mut self, mut file: AtomicFile) -> Result<()> {
        self.write_to(&mut file).map_err(Error::failed)?;
        file.commit()
    }

    /// The file that [`save`](Self::save) would write.
    #[cfg(test)]
    pub(crate) fn file_bytes(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).unwrap();
        bytes
    }

    /// The bytes that [`save`](Self::save) would write, to read back.
    pub(crate) fn bytes(&mut self) -> Result<impl Read + '_> {
        self.whole().map_err(Error::failed)
    }

    pub(crate) fn write_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        io::copy(&mut self.whole()?, out).map(drop)
    }

    fn whole(&mut self) -> io::Result<impl Read + '_> {
        let mut last = Vec::new();
        compress(&[&self.pending, &[1, END]], &mut last)?;
        self.spool.rewind()?;
        let spooled = (&mut self.spool).take(self.spooled);
        Ok(spooled.chain(io::Cursor::new(last)))
    }

    fn spool_pending(&mut self) -> io::Result<()> {
        self.spool.seek(io::SeekFrom::Start(self.spooled))?;
        compress(&[&self.pending], &mut self.spool)?;
        self.spooled = self.spool.stream_position()?;
        self.pending.clear();
        Ok(())
    }

    fn mark(&mut self, tag: u8, node: Id<Node>) -> Result<()> {
        self.record(self.steps, |out| {
            out.bytes.push(tag);
            node.put(out);
        })
    }

    fn record(&mut self, here: u32, fill: impl FnOnce(&mut Encoder)) -> Result<()> {
        self.body.clear();
        let bytes = &mut self.body;
        fill(&mut Encoder {
            bytes,
            here,
            cited: None,
        });
        let bytes = &mut self.pending;
        (self.body.len() as u64).put(&mut Encoder {
            bytes,
            here,
            cited: None,
        });
        self.pending.extend_from_slice(&self.body);
        if self.pending.len() >= MEMBER_BYTES {
            self.spool_pending().map_err(|e| {
                Error::failed(format_args!("cannot write the proof's temporary file: {e}"))
            })?;
        }
        Ok(())
    }
}

/// Writes the parts as one gzip member.
fn compress(parts: &[&[u8]], out: &mut impl Write) -> io::Result<()> {
    let mut member = GzEncoder::new(out, Compression::fast());
    parts.iter().try_for_each(|part| member.write_all(part))?;
    member.try_finish()
}
