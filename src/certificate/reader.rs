//! Reads records one at a time, trusting nothing about the bytes.

use std::io::{self, BufReader, Read};

use flate2::read::MultiGzDecoder;

use super::codec::{
    CLAIM, Decoder, END, Field, Flaw, GADGET, GAME, INVARIANT, MAGIC, OPENING, VERSION,
};
use super::game::read_game;
use super::id::Id;
use super::step::{Record, Step};
use crate::error::{Error, Result, naming, refuse};
use crate::spec::{MAX_ORDER, MAX_VERTICES};

/// A game's record holds its whole board, which may come from a large file. A gadget or an invariant may be as large.
const MAX_GAME_BYTES: u64 = 256 << 20;
const MAX_STEP_BYTES: u64 = 16 << 20;
const MAX_GAMES: u32 = 4096;
/// Past this allowance, a stream may expand by at most [`MAX_EXPANSION`] and hold at most
/// [`MAX_RECORDS_PER_BYTE`]. Proofs stay far below both; a file made to exhaust memory does not.
const FREE_BYTES: u64 = 16 << 20;
const FREE_RECORDS: u64 = 1 << 16;
const MAX_EXPANSION: u64 = 200;
const MAX_RECORDS_PER_BYTE: u64 = 4;

/// Counts the bytes read through it.
struct Counted<R> {
    source: R,
    count: u64,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count += count as u64;
        Ok(count)
    }
}

/// The records of a file.
///
/// A cut or damaged file is a `Failed` error, anything that is no certificate is bad input,
/// and the checksum is only known to be right once [`next`](Self::next) has given `None`.
pub(crate) struct Reader<R> {
    stream: BufReader<MultiGzDecoder<Counted<R>>>,
    version: u8,
    body: Vec<u8>,
    expanded: u64,
    records: u64,
    games: u32,
    /// The number of steps of the current game.
    steps: u32,
}

impl<R: Read> Reader<R> {
    pub(crate) fn new(source: R) -> Result<Self> {
        let decoder = MultiGzDecoder::new(Counted { source, count: 0 });
        let is_gzip = decoder.header().is_some();
        let mut stream = BufReader::with_capacity(1 << 16, decoder);
        let mut head = Vec::new();
        let read = (&mut stream)
            .take(MAGIC.len() as u64 + 1)
            .read_to_end(&mut head);
        match read {
            Err(e) if is_gzip || e.raw_os_error().is_some() => return Err(broken(&e)),
            Ok(length) if length > MAGIC.len() && head.starts_with(MAGIC) => {}
            _ => {
                return Err(
                    naming!(BadInput, "this is not a certificate; {} writes one",
                    "a solver that is given a certificate's path" => "solve --certificate FILE"),
                );
            }
        }
        let version = head[MAGIC.len()];
        if !(1..=VERSION).contains(&version) {
            refuse!(
                "the certificate has version {version}, and this release reads versions 1 to {VERSION}"
            );
        }
        Ok(Self {
            stream,
            version,
            body: Vec::new(),
            expanded: 0,
            records: 0,
            games: 0,
            steps: 0,
        })
    }

    /// How much of the source has been read.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.stream.get_ref().get_ref().count
    }

    /// The next record, or `None` at the end record. Do not call it again after that.
    pub(crate) fn next(&mut self) -> Result<Option<Record>> {
        let tag = self.fill_body()?;
        if tag == END {
            return match (self.body.len(), self.stream.read(&mut [0])) {
                (_, Err(e)) => Err(broken(&e)),
                (1, Ok(0)) => Ok(None),
                _ => Err(Error::failed("the file goes on after its end record")),
            };
        } else if tag == GAME {
            return self.game().map(Some);
        }
        let here = self.steps;
        let record = decode(tag, &self.body, here, self.version).map_err(|flaw| {
            let place = match tag {
                CLAIM | OPENING => "the claim before step",
                _ => "step",
            };
            Error::failed(format_args!("{place} {here} is malformed: {flaw}"))
        })?;
        if let Record::Step(_) = record {
            self.steps = (here.checked_add(1))
                .ok_or_else(|| Error::too_large("the certificate has too many steps"))?;
        }
        Ok(Some(record))
    }

    /// Damage garbles some records before the checksum shows it. This reads on, past the end of
    /// a gzip member of the size that we write, to tell damage from a wrong proof.
    pub(crate) fn damage_ahead(&mut self) -> Option<Error> {
        let read = io::copy(&mut (&mut self.stream).take(4 << 20), &mut io::sink());
        read.err().map(|e| broken(&e))
    }

    fn game(&mut self) -> Result<Record> {
        (self.games, self.steps) = (self.games + 1, 0);
        if self.games > MAX_GAMES {
            return Err(Error::too_large(format_args!(
                "the file holds more than {MAX_GAMES} games"
            )));
        }
        let most_vertices = match self.version {
            1 => MAX_VERTICES,
            _ => MAX_ORDER,
        };
        let game = read_game(&self.body[1..], most_vertices);
        game.map(|game| Record::Game(Box::new(game)))
            .map_err(|e| Error::failed(format_args!("the game is malformed: {e}")))
    }

    /// Reads one record's bytes, and gives its tag.
    fn fill_body(&mut self) -> Result<u8> {
        let length = self.length()?;
        if length == 0 {
            return Err(Error::failed("the file holds an empty record"));
        }
        let tag = self.byte()?;
        self.expanded += length;
        self.records += 1;
        let limit = match tag {
            GAME | GADGET | INVARIANT => MAX_GAME_BYTES,
            _ => MAX_STEP_BYTES,
        };
        if length > limit {
            return Err(Error::too_large(format_args!(
                "a record has {length} bytes, and the limit is {} MiB",
                limit >> 20
            )));
        }
        self.body.clear();
        self.body.push(tag);
        // The buffer grows with the bytes that really come, whatever the length says.
        while let missing @ 1.. = length as usize - self.body.len() {
            let filled = self.body.len();
            self.body.resize(filled + missing.min(1 << 20), 0);
            let read = self.stream.read_exact(&mut self.body[filled..]);
            read.map_err(|e| broken(&e))?;
            self.check_expansion(self.expanded - length + self.body.len() as u64)?;
        }
        Ok(tag)
    }

    fn check_expansion(&self, expanded: u64) -> Result<()> {
        let read = self.bytes_read();
        if expanded > FREE_BYTES + MAX_EXPANSION * read
            || self.records > FREE_RECORDS + MAX_RECORDS_PER_BYTE * read
        {
            return Err(Error::too_large(format_args!(
                "the file expands too much: the limit is {MAX_EXPANSION} bytes \
                 and {MAX_RECORDS_PER_BYTE} records for each byte of it"
            )));
        }
        Ok(())
    }

    fn length(&mut self) -> Result<u64> {
        let mut length = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            length |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(length);
            }
        }
        Err(Error::failed("a record's length is malformed"))
    }

    fn byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        self.stream.read_exact(&mut byte).map_err(|e| broken(&e))?;
        Ok(byte[0])
    }
}

fn decode(tag: u8, bytes: &[u8], here: u32, version: u8) -> Result<Record, Flaw> {
    let bytes = &bytes[usize::from(tag == CLAIM || tag == OPENING)..];
    let mut input = Decoder { bytes, here };
    let record = match tag {
        CLAIM => Record::Claim(Id::get(&mut input)?),
        OPENING => Record::Opening(Id::get(&mut input)?),
        _ => Record::Step(Step::get(&mut input)?),
    };
    if matches!(&record, Record::Step(step) if step.needs_version_2() && version == 1 || step.needs_version_3() && version < 3)
    {
        return Err("it has an unknown tag");
    }
    (input.bytes.is_empty().then_some(record)).ok_or("it has bytes left over")
}

fn broken(cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::failed("the file is cut short"),
        _ if cause.raw_os_error().is_some() => {
            Error::bad_input(format_args!("cannot be read: {cause}"))
        }
        _ => Error::failed(format_args!("the file is damaged: {cause}")),
    }
}
