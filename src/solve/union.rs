//! Writes one file that proves all that two others do.

use std::io::Read;

use super::proof::Proof;
use super::section::Section;
use crate::certificate::{Id, Reader, Record, Writer};
use crate::error::{Error, Result};

/// A file's bytes, and its sections.
pub(super) type Source<'a> = (&'a mut dyn Read, &'a [Section]);

/// A file that is being read a section at a time.
struct ProofFile<'a> {
    /// It has just given the game of the first section in `rest`.
    reader: Reader<&'a mut dyn Read>,
    rest: &'a [Section],
}

impl<'a> ProofFile<'a> {
    fn new((bytes, rest): Source<'a>) -> Result<Self> {
        let mut reader = Reader::new(bytes)?;
        match reader.next()? {
            Some(Record::Game(_)) => Ok(Self { reader, rest }),
            _ => Err(Error::failed("the file does not start with a game")),
        }
    }

    /// Goes past a section, and adds its steps and claims to the current game of `out`, if given.
    fn pass(&mut self, mut out: Option<&mut Writer>) -> Result<()> {
        let first = out.as_ref().map_or(0, |out| out.steps());
        self.rest = &self.rest[1..];
        while let Some(record) = self.reader.next()? {
            match (record, &mut out) {
                (Record::Game(_), _) => break,
                (_, None) => {}
                (Record::Step(step), Some(out)) => _ = out.copy(&step, out.steps() - first)?,
                (Record::Claim(node), Some(out)) => out.claim(Id::new(first + node.number()))?,
                (Record::Opening(node), Some(out)) => {
                    out.opening(Id::new(first + node.number()))?
                }
            }
        }
        Ok(())
    }
}

/// Adds the steps and claims of a proof about one game to the current game of `out`.
pub(super) fn append(proof: &mut Proof, out: &mut Writer) -> Result<()> {
    ProofFile::new((&mut proof.out.bytes()?, &proof.sections))?.pass(Some(out))
}

/// Both files keep their order of games, so a scan for the least n stays one. Of two sections on
/// one game, only those are copied that claim something of their own.
pub(super) fn write_union<'a>(old: Source<'a>, new: Source<'a>, out: &mut Writer) -> Result<()> {
    let (mut old, mut new) = (ProofFile::new(old)?, ProofFile::new(new)?);
    loop {
        let (alone, section) = match (old.rest.first(), new.rest.first()) {
            (None, None) => return Ok(()),
            (Some(theirs), Some(ours)) if theirs.game == ours.game => {
                let (has_theirs, is_weaker) = (ours.covers(theirs), theirs.covers(ours));
                out.game(&ours.game)?;
                old.pass((!has_theirs).then_some(out))?;
                new.pass((has_theirs || !is_weaker).then_some(out))?;
                continue;
            }
            (Some(theirs), Some(ours))
                if new.rest.iter().any(|later| later.game == theirs.game) =>
            {
                (&mut new, ours)
            }
            (Some(theirs), _) => (&mut old, theirs),
            (None, Some(ours)) => (&mut new, ours),
        };
        out.game(&section.game)?;
        alone.pass(Some(out))?;
    }
}
