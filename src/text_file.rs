//! Reading text as people save it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::GzDecoder;

use crate::budget::Budget;
use crate::error::{Error, Halt, Result, refuse};
use crate::files::note_input;

/// The archives that are not read, by their first bytes.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"\xfd7zXZ\0", "compressed with xz; unpack it with xz -d"),
    (b"\x5d\0\0", "compressed with lzma; unpack it with xz -d"),
    (
        b"(\xb5/\xfd",
        "compressed with zstd; unpack it with zstd -d",
    ),
    (b"7z\xbc\xaf", "a 7z archive; unpack it"),
    (
        b"PK\x03\x04",
        "a zip archive or a workbook; unpack it, or save it as CSV",
    ),
];

/// Reads one of our own files, which are UTF-8, of at most `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let (name, mut file) = (path.display().to_string(), open(path, limit)?);
    let bytes = read_bytes(&mut file, &name, limit, &Budget::default())?;
    String::from_utf8(bytes).map_err(|e| Error::bad_input(e).at(name))
}

/// Parses a user's file, or standard input for `-`. It may be gzip, and hold `limit` bytes of
/// text. `parse` gets `\n` line ends, and its errors get the name of the file.
pub(crate) fn parse_file<T>(
    path: &Path,
    limit: u64,
    budget: &Budget,
    parse: fn(&str, &Budget) -> Result<T>,
) -> Result<T> {
    let is_piped = path == Path::new("-");
    let (name, mut source): (_, Box<dyn Read>) = match is_piped {
        true => ("standard input".to_owned(), Box::new(io::stdin().lock())),
        false => (path.display().to_string(), Box::new(open(path, limit)?)),
    };
    let mut head = Vec::new();
    let peeked = source.by_ref().take(10).read_to_end(&mut head);
    peeked.map_err(|e| unreadable(&name, &e))?;
    let mut source = BufReader::new(head.chain(source));
    let bytes = match head[..] {
        [] if is_piped => refuse!("standard input is empty, or has been read already"),
        [0x1f, 0x8b, ..] => {
            let text = &mut Gunzip(Some(GzDecoder::new(source)));
            read_bytes(
                text,
                &format!("the compressed text of {name}"),
                limit,
                budget,
            )?
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1' | 0x17, ..] => {
            refuse!("{name} is compressed with bzip2; unpack it with bzip2 -d")
        }
        _ => match ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
            Some((_, advice)) => refuse!("{name} is {advice}"),
            None => read_bytes(&mut source, &name, limit, budget)?,
        },
    };
    (decode(bytes).and_then(|text| parse(&text, budget))).map_err(|e| e.at(name))
}

/// Fails unless this many more bytes fit under the memory limit.
pub(crate) fn check_room(budget: &Budget, bytes: usize) -> Result<(), Halt> {
    match budget.memory_left() {
        Some(left) if left < bytes as u64 => Err(Halt::Memory),
        _ => budget.check(),
    }
}

fn open(path: &Path, limit: u64) -> Result<File> {
    note_input(path)?;
    let name = path.display().to_string();
    let file = File::open(path).map_err(|e| unreadable(&name, &e))?;
    match file.metadata() {
        Ok(facts) if facts.len() > limit => Err(too_large(&name, limit)),
        _ => Ok(file),
    }
}

fn too_large(name: &str, limit: u64) -> Error {
    Error::too_large(format_args!(
        "{name} is larger than the limit of {} MiB",
        limit >> 20
    ))
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::bad_input(format_args!("cannot read {name}: {cause}"))
}

/// A stride at a time, since the source may never end.
fn read_bytes(source: &mut dyn Read, name: &str, limit: u64, budget: &Budget) -> Result<Vec<u8>> {
    const STRIDE: usize = 1 << 20;
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        let read = source.take(STRIDE as u64).read_to_end(&mut bytes);
        let read = read.map_err(|e| unreadable(name, &e))?;
        if bytes[start..].contains(&0) && !matches!(bytes[..], [255, 254, ..] | [254, 255, ..]) {
            refuse!(
                "{name}: this is not a text file, or it is UTF-16 without a byte-order mark; save \
                 it as UTF-8"
            );
        } else if bytes.len() as u64 > limit {
            return Err(too_large(name, limit));
        } else if read < STRIDE {
            return Ok(bytes);
        }
        check_room(budget, STRIDE).map_err(|halt| Error::from(halt).at(name))?;
    }
}

/// The members of a gzip file in turn. Like gzip, and unlike flate2, it allows padding with zeros.
struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                self.0 = Some(member);
                return Ok(read);
            }
            let mut rest = member.into_inner();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            self.0 = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// Decodes as Firefox would on a Western (`fr`) site. UTF-8 stays where it lies, since a file may
/// take half of the memory limit.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It is slow, and lines of ASCII tell it nothing.
    let lines = bytes.split_inclusive(u8::is_ascii_control);
    for line in lines.filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    let mut utf8 = match detector
        .guess(Some(b"fr"), Utf8Detection::Allow)
        .decode(&bytes)
    {
        // Replacing what cannot be decoded could make two labels one.
        (text, encoding, is_damaged) if is_damaged || text.contains('\0') => {
            refuse!("this is damaged {}, or not a text file", encoding.name())
        }
        (Cow::Borrowed(_), ..) => bytes,
        (Cow::Owned(text), ..) => text.into(),
    };
    let mut previous = 0;
    utf8.retain_mut(|byte| {
        let is_counted = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !is_counted
    });
    let mut text = String::from_utf8(utf8).map_err(Error::bad_input)?;
    // A byte-order mark, or the end-of-file mark of DOS, may also sit inside joined files.
    text.retain(|c| !matches!(c, '\u{FEFF}' | '\u{1A}'));
    Ok(text)
}
