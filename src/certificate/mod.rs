//! The file format of certificates, checkpoints and job results.
//!
//! This module only reads and writes records. Whether they are true is for `check` to say.

mod codec;
mod reader;
mod set;
mod step;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use set::{Cell, CellSet, ones};
pub(crate) use step::*;
pub(crate) use writer::Writer;

/// The first bytes of the decompressed stream. The version follows, as one byte.
const MAGIC: &[u8; 20] = b"cbsolve certificate\n";
const VERSION: u8 = 1;
