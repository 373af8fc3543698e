//! The file format of certificates, checkpoints and job results.
//!
//! This module only reads and writes records. Whether they are true is for `check` to say.
//! It reads a game strictly and with its own code, which the solver's input never goes through.

mod codec;
mod equation;
mod game;
mod graph;
mod hubs;
mod id;
mod permutation;
mod rates;
mod reader;
mod set;
mod step;
mod steps;
mod writer;

pub(crate) use hubs::*;
pub(crate) use id::Id;
pub(crate) use permutation::Permutation;
pub(crate) use rates::*;
pub(crate) use reader::Reader;
pub(crate) use set::{CellNumber, StatedSet, ones};
pub(crate) use step::*;
pub(crate) use steps::Steps;
pub(crate) use writer::Writer;
