//! Other people's formulas, in either format.

use std::path::Path;
use std::str::FromStr;

use super::qbf::Formula;
use super::{qcir, qdimacs};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::text_file::parse_file;

pub(crate) const MAX_BYTES: u64 = 1 << 30;

pub(crate) fn load(path: &Path, budget: &Budget) -> Result<Formula> {
    parse_file(path, MAX_BYTES, budget, parse)
}

pub(crate) fn parse(text: &str, budget: &Budget) -> Result<Formula> {
    match qcir::is_qcir(text) {
        true => qcir::read(text, budget),
        false => qdimacs::read(text, budget),
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Formula> {
        parse(text, &Budget::default())
    }
}
