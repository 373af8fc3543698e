//! A bound from play around hubs.

use std::time::Duration;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::engine::hubs::HubStage;
use crate::error::Halt;

/// What Constructor is proved to force. It says nothing of how much more he could.
///
/// It serializes as in the JSON of `bound`.
#[derive(Clone, Debug, Default)]
pub struct LowerBound {
    pub(super) lower: u64,
    pub(crate) stages: Vec<HubStage>,
    pub(super) restarts: bool,
    pub(super) halt: Option<Halt>,
    pub(super) stats: Vec<(&'static str, u64)>,
    pub(super) elapsed: Duration,
}

impl LowerBound {
    /// What an earlier run found.
    pub(crate) fn recalled(lower: u64, stages: Vec<HubStage>, restarts: bool) -> Self {
        Self {
            lower,
            stages,
            restarts,
            ..Self::default()
        }
    }

    /// The value of the game is at least this.
    pub fn lower(&self) -> u64 {
        self.lower
    }

    /// His final graph in one line of play, such as "a double star with 40 and 60 leaves, then an edge".
    pub fn construction(&self) -> String {
        let stages = self.stages.iter().map(HubStage::to_string);
        let mut parts = stages.dedup_with_count().map(|(times, stage)| match times {
            1 => stage,
            _ => format!("{stage} ({times} times)"),
        });
        parts.join(", then ")
    }

    /// Whether he was allowed to start again. That takes every forbidden graph to be connected.
    pub fn restarts(&self) -> bool {
        self.restarts
    }

    /// What stopped the search before it had found his best play around the hubs.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The wall-clock time taken.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Serialize for LowerBound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = json!({
            "value": null,
            "lower": self.lower,
            "upper": null,
            "restart": self.restarts,
            "construction": self.construction(),
            "stages": self.stages,
            "halted": self.halt,
            "seconds": self.elapsed.as_secs_f64(),
            "stats": Value::from_iter(self.stats.clone()),
        });
        record.serialize(serializer)
    }
}
