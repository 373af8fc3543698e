//! What ranks send each other once they agree on the game.
//!
//! Each message has its sender's whole status, so any but the last may be left out.

use serde::{Deserialize, Serialize};

use crate::bounds::{Bounds, Score};
use crate::engine::Batch;
use crate::error::{Error, ErrorKind, Halt};

#[derive(Serialize, Deserialize)]
pub(super) struct Message {
    pub(super) status: Status,
    pub(super) batch: Batch,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Status {
    pub(super) stage: Stage,
    /// The best that it knows, from any rank.
    #[serde(with = "BoundsForm")]
    pub(super) bounds: Bounds,
    /// Those that it has searched itself.
    pub(super) positions: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Bounds")]
struct BoundsForm {
    lower: Score,
    upper: Option<Score>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    /// It is making its lists, or loading a checkpoint.
    #[default]
    Preparing,
    Searching,
    /// This is its last message.
    Gone(Farewell),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Farewell {
    pub(super) trouble: Option<Trouble>,
    pub(super) stats: Vec<(String, u64)>,
}

/// What stopped one rank, and so stops them all.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Trouble {
    Memory,
    Interrupted,
    Failed(String),
}

impl Trouble {
    /// A rank that is out of time just leaves. Only the clock of rank 0 ends the run.
    pub(super) fn of(error: &Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::Halted(Halt::Memory) => Some(Self::Memory),
            ErrorKind::Halted(Halt::Interrupted) => Some(Self::Interrupted),
            ErrorKind::Halted(_) => None,
            _ => Some(Self::Failed(error.command_line_message().to_owned())),
        }
    }
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Memory => Halt::Memory.into(),
            Trouble::Interrupted => Halt::Interrupted.into(),
            Trouble::Failed(message) => Self::failed(message),
        }
    }
}
