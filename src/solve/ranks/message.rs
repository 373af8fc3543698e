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
    /// On rank 0, the threshold that all are to ask about.
    pub(super) question: Option<Score>,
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
    Done(Summary),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) reason: Option<Stop>,
    pub(super) stats: Vec<(String, u64)>,
}

/// What stopped one rank, and so stops them all.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Stop {
    Memory,
    Interrupted,
    Failed(String),
}

impl Stop {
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

impl From<Stop> for Error {
    fn from(reason: Stop) -> Self {
        match reason {
            Stop::Memory => Halt::Memory.into(),
            Stop::Interrupted => Halt::Interrupted.into(),
            Stop::Failed(message) => Self::failed(message),
        }
    }
}
