//! Makes sure that all ranks mean the same, before any of them believes another.
//!
//! Each sends rank 0 what it means to solve, and rank 0 tells them all whether that agrees.
//! Both messages are JSON, and every release must be able to read
//! the `version` of the one and all of the other.

use std::sync::Arc;
use std::thread;

use itertools::izip;
use serde::{Deserialize, Serialize};

use super::wire::{Rank, Wire};
use crate::bounds::Score;
use crate::engine::{Engine, NAP};
use crate::error::{Error, Result};
use crate::spec::Game;

/// The number goes up with any change to what a message holds or a fact means.
const VERSION: &str = concat!("cbsolve ", env!("CARGO_PKG_VERSION"), " (exchange 3)");

#[derive(Serialize, Deserialize)]
pub(super) struct Handshake {
    pub(super) version: String,
    /// The game, the question and the engine, or why the rank has none.
    task: Result<[Term; 3], String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: String,
}

/// What must be equal, and how a message puts it. A game is compared whole, since a hash could clash.
type Term = (String, String);

/// Messages from ranks that heard of the agreement before this one did.
pub(super) type Early = Vec<(Rank, Vec<u8>)>;

fn json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("it is plain data")
}

fn next_message(wire: &mut dyn Wire) -> (Rank, Vec<u8>) {
    loop {
        match wire.receive() {
            Some(message) => return message,
            None => thread::sleep(NAP),
        }
    }
}

impl Handshake {
    pub(super) fn new(game: &Game, at_least: Option<Score>, engine: Engine) -> Self {
        let name = game.notation().unwrap_or_else(|| game.to_string());
        let threshold = at_least.map(|k| format!("whether the value is at least {k}"));
        let question = threshold.as_deref().unwrap_or("for the value");
        Self::with(Ok([
            (json(game), format!("has {name}")),
            (json(&at_least), format!("asks {question}")),
            (engine.to_string(), format!("has {engine}")),
        ]))
    }

    pub(super) fn declining(reason: String) -> Self {
        Self::with(Err(reason))
    }

    fn with(task: Result<[Term; 3], String>) -> Self {
        let version = VERSION.to_owned();
        Self { version, task }
    }

    /// Waits for every rank. Either it succeeds on all of them, or it fails on all with one message.
    pub(super) fn agree(&self, wire: &mut dyn Wire) -> Result<Early> {
        let mut early = Early::new();
        let mismatch = match wire.topology().own {
            Rank::FIRST => self.judge(wire),
            _ => self.submit(wire, &mut early),
        };
        let Some(mismatch) = mismatch else {
            return Ok(early);
        };
        while !wire.is_clear() {
            thread::sleep(NAP);
        }
        Err(Error::bad_input(mismatch))
    }

    fn judge(&self, wire: &mut dyn Wire) -> Option<String> {
        let others = wire.topology().others();
        let mismatches = wire.topology().others().filter_map(|_| {
            let (rank, handshake) = next_message(wire);
            Some((rank, self.compare(rank, &handshake).err()?))
        });
        let first = mismatches.min().map(|(_, mismatch)| mismatch);
        let mismatch = self.task.as_ref().err().cloned().or(first);
        let message = Arc::from(json(&mismatch).as_bytes());
        others.for_each(|rank| wire.send(rank, &message));
        mismatch
    }

    fn submit(&self, wire: &mut dyn Wire, early: &mut Early) -> Option<String> {
        wire.send(Rank::FIRST, &Arc::from(json(self).as_bytes()));
        loop {
            match next_message(wire) {
                (Rank::FIRST, answer) => {
                    let unreadable = |_| Some("rank 0 runs another program".to_owned());
                    return serde_json::from_slice(&answer).unwrap_or_else(unreadable);
                }
                message => early.push(message),
            }
        }
    }

    fn compare(&self, rank: Rank, handshake: &[u8]) -> Result<(), String> {
        let unreadable = |_| format!("{rank} runs another program");
        let Versioned { version } = serde_json::from_slice(handshake).map_err(unreadable)?;
        let differ = |kind: &str, ours: &str, theirs: &str| {
            format!("the ranks have different {kind}: rank 0 {ours}, and {rank} {theirs}")
        };
        if version != self.version {
            let [ours, theirs] = [&self.version, &version].map(|name| format!("runs {name}"));
            return Err(differ("versions", &ours, &theirs));
        }
        let theirs: Self = serde_json::from_slice(handshake).map_err(unreadable)?;
        let theirs = theirs.task.map_err(|reason| format!("{rank}: {reason}"))?;
        let kinds = ["games", "questions", "engines"];
        match izip!(kinds, self.task.as_ref()?, &theirs).find(|(_, a, b)| a.0 != b.0) {
            Some((kind, (_, ours), (_, theirs))) if ours == theirs => {
                Err(differ(kind, ours, "has another of that description"))
            }
            Some((kind, (_, ours), (_, theirs))) => Err(differ(kind, ours, theirs)),
            None => Ok(()),
        }
    }
}
