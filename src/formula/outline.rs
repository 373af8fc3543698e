//! What one pass over a formula's file tells, without holding the formula.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use itertools::Itertools;

use super::qcir;
use super::write::Size;
use crate::error::{Error, Result};

/// A hash of 128 bits, which tells formulas apart.
pub(crate) type Fingerprint = [u64; 2];

pub(crate) struct Fingerprinter([DefaultHasher; 2]);

impl Fingerprinter {
    pub(crate) fn new() -> Self {
        let mut hashers = [DefaultHasher::new(), DefaultHasher::new()];
        hashers[1].write_u8(1);
        Self(hashers)
    }

    pub(crate) fn add(&mut self, piece: impl Hash) {
        self.0.iter_mut().for_each(|hasher| piece.hash(hasher));
    }

    pub(crate) fn finish(self) -> Fingerprint {
        self.0.map(|hasher| hasher.finish())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub is_qcir: bool,
    /// A circuit has gates for clauses.
    pub size: Size,
    /// Of the lines, without comments.
    pub fingerprint: Fingerprint,
}

impl Outline {
    /// The file must be a formula, in plain UTF-8.
    pub(crate) fn of(path: &Path) -> Result<Outline> {
        let outline = File::open(path).and_then(|file| Self::read(BufReader::new(file)));
        outline.map_err(|e| Error::failed(e).at(path.display()))
    }

    fn read(file: impl BufRead) -> io::Result<Outline> {
        let mut lines = Fingerprinter::new();
        let (mut is_qcir, mut variables, mut clauses, mut blocks) = (false, 0, 0, Vec::new());
        for line in file.lines() {
            let line = line?;
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.is_empty() || !is_qcir && line.starts_with(['c', 'C']) {
                continue;
            }
            is_qcir = is_qcir || qcir::is_qcir(line);
            lines.add(line);
            if is_qcir && line.contains('=') {
                clauses += 1;
            } else if line.starts_with(char::is_alphabetic) {
                let line = line.to_ascii_lowercase();
                let words = line.split([' ', '\t', '(', ',', ')']);
                match words.filter(|word| !word.is_empty()).collect_vec()[..] {
                    ["p", _, v, c, ..] => {
                        [variables, clauses] = [v, c].map(|n| n.parse().unwrap_or(0))
                    }
                    [word @ ("e" | "a"), _, _, ..] => blocks.push(word == "a"),
                    [word @ ("free" | "exists" | "forall"), _, ref more @ ..] => {
                        blocks.push(word == "forall");
                        variables += 1 + more.len() as u64;
                    }
                    _ => {}
                }
            }
        }
        Ok(Outline {
            is_qcir,
            size: Size {
                variables,
                clauses,
                alternations: blocks.iter().dedup().skip(1).count() as u64,
            },
            fingerprint: lines.finish(),
        })
    }
}
