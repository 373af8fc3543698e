//! Game files: JSON, or `.pg`. The content tells which.

use std::io::{self, BufReader, Read};
use std::str::FromStr;

use super::label::respelled;
use super::pg;
use super::record::CellName;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::spec::{Hypergraph, Listing, Player};

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Hypergraph> {
    if !text.trim_start().starts_with(['{', '[']) {
        return pg::parse(text, budget);
    }
    let source = BufReader::new(Metered(text.as_bytes(), budget));
    let listing: serde_json::Result<Listing<CellName, Player>> = serde_json::from_reader(source);
    // The source fails only at a limit, and a limit that is reached stays so.
    budget.check()?;
    listing.map_err(Error::bad_input)?.resolve(&respelled)
}

/// Bytes that stop coming at a limit.
struct Metered<'a>(&'a [u8], &'a Budget);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl FromStr for Hypergraph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text, &Budget::default())
    }
}
