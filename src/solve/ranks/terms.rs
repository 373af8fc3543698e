//! Makes sure that all ranks mean the same, before any of them believes another.
//!
//! Each sends rank 0 its terms, and rank 0 tells them all whether they agree. Both messages are
//! JSON, and every release must be able to read the `version` of the one and all of the other.

use std::sync::Arc;
use std::thread;

use serde::{Deserialize, Serialize};

use super::wire::{Rank, Wire};
use crate::bounds::Score;
use crate::engine::{Engine, NAP};
use crate::error::{Error, Result};
use crate::spec::Game;

/// The number goes up with any change to what a message holds or a fact means.
const VERSION: &str = concat!("cbsolve ", env!("CARGO_PKG_VERSION"), " (exchange 1)");

#[derive(Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) version: String,
    /// Or why the rank has none.
    task: Result<Task, String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: String,
}

#[derive(Serialize, Deserialize)]
struct Task {
    /// Its JSON, whole. A hash could clash.
    game: String,
    description: String,
    at_least: Option<Score>,
    engine: String,
}

impl Task {
    fn question(&self) -> String {
        self.at_least.map_or("for the value".to_owned(), |k| {
            format!("whether the value is at least {k}")
        })
    }
}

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

impl Terms {
    pub(super) fn new(game: &Game, at_least: Option<Score>, engine: Engine) -> Self {
        Self::with(Ok(Task {
            game: json(game),
            description: game.notation().unwrap_or_else(|| game.to_string()),
            at_least,
            engine: engine.to_string(),
        }))
    }

    pub(super) fn declining(reason: String) -> Self {
        Self::with(Err(reason))
    }

    fn with(task: Result<Task, String>) -> Self {
        let version = VERSION.to_owned();
        Self { version, task }
    }

    /// Waits for every rank. Either it succeeds on all of them, or it fails on all with one message.
    pub(super) fn agree(&self, wire: &mut dyn Wire) -> Result<Early> {
        let mut early = Early::new();
        let objection = match wire.roster().own {
            Rank::FIRST => self.judge(wire),
            _ => self.submit(wire, &mut early),
        };
        let Some(objection) = objection else {
            return Ok(early);
        };
        while !wire.is_clear() {
            thread::sleep(NAP);
        }
        Err(Error::bad_input(objection))
    }

    fn judge(&self, wire: &mut dyn Wire) -> Option<String> {
        let others = wire.roster().others();
        let objections = wire.roster().others().filter_map(|_| {
            let (rank, terms) = next_message(wire);
            Some((rank, self.compare(rank, &terms).err()?))
        });
        let first = objections.min().map(|(_, objection)| objection);
        let objection = self.task.as_ref().err().cloned().or(first);
        let message = Arc::from(json(&objection).as_bytes());
        others.for_each(|rank| wire.send(rank, &message));
        objection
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

    fn compare(&self, rank: Rank, terms: &[u8]) -> Result<(), String> {
        let unreadable = |_| format!("{rank} runs another program");
        let Versioned { version } = serde_json::from_slice(terms).map_err(unreadable)?;
        if version != self.version {
            return Err(format!(
                "the ranks have different versions: rank 0 runs {}, and {rank} runs {version}",
                self.version
            ));
        }
        let theirs: Self = serde_json::from_slice(terms).map_err(unreadable)?;
        let theirs = theirs.task.map_err(|reason| format!("{rank}: {reason}"))?;
        let ours = self.task.as_ref()?;
        if ours.game != theirs.game {
            let other = match ours.description == theirs.description {
                true => "another of that description",
                false => &theirs.description,
            };
            Err(format!(
                "the ranks have different games: rank 0 has {}, and {rank} has {other}",
                ours.description
            ))
        } else if ours.at_least != theirs.at_least {
            Err(format!(
                "the ranks have different questions: rank 0 asks {}, and {rank} asks {}",
                ours.question(),
                theirs.question()
            ))
        } else if ours.engine != theirs.engine {
            Err(format!(
                "the ranks have different engines: rank 0 has {}, and {rank} has {}",
                ours.engine, theirs.engine
            ))
        } else {
            Ok(())
        }
    }
}
