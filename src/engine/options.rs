//! The choices that engines read.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::Arc;

use super::parallel::peers::Peers;
use super::tuning::Tuning;
use crate::encode::Recipe;
use crate::error::{Error, Result};
use crate::parse::keyword;

/// A way to solve games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The best engine for the game. Which that is may change between releases.
    #[default]
    Auto,
    /// Refinement that learns modulo symmetry, for constructor-blocker and maker-breaker at
    /// bias 1:b.
    Cegar,
    /// Alpha-beta search over canonical positions, for every game.
    Search,
    /// The built-in QBF solver on the written-out formula.
    Qbf,
    /// A SAT solver on the expanded formula.
    Expand,
    /// An outside QBF solver on the written-out formula.
    External,
}

impl Engine {
    const NAMES: [(&str, Self); 6] = [
        ("auto", Self::Auto),
        ("cegar", Self::Cegar),
        ("search", Self::Search),
        ("qbf", Self::Qbf),
        ("expand", Self::Expand),
        ("external", Self::External),
    ];
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        keyword("engine", text, &Self::NAMES)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// The choices that engines read.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub engine: Engine,
    pub tuning: Tuning,
    /// The command line of an outside solver.
    pub external: Option<String>,
    pub recipe: Recipe,
    pub threads: NonZeroUsize,
    /// The other ranks that work on the game, if there are any.
    pub peers: Option<Arc<Peers>>,
}

impl Options {
    /// These options, for a search whose result is to be proved. The proof would have to search all
    /// that a tablebase spared, and might not end within a limit.
    pub fn for_proofs(mut self) -> Self {
        self.tuning.cegar.tablebases = false;
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            tuning: Tuning::default(),
            external: None,
            recipe: Recipe::default(),
            threads: NonZeroUsize::MIN,
            peers: None,
        }
    }
}
