//! Where graphs, games and formulas come from: an argument, a file or standard input.

use std::path::Path;

use super::{game_file, graph_file};
use crate::budget::{Budget, Limits};
use crate::error::Result;
use crate::formula::{self, Formula};
use crate::spec::{Graph, Hypergraph, Pattern};
use crate::text_file::{check_room, parse_file};

const MAX_GRAPH_BYTES: u64 = 16 << 20;
const MAX_GAME_BYTES: u64 = 64 << 20;

/// Reads graphs, games and formulas within a memory limit. A file may be gzip, and the path `-` is
/// standard input.
///
/// ```
/// let family = cbsolve::InputReader::new().load_patterns("{C3, C4}")?;
/// assert_eq!(family.len(), 2);
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct InputReader {
    memory: Option<u64>,
}

impl InputReader {
    /// A reader with no memory limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops when the resident memory of the whole process passes this many bytes.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Fails if the memory limit is reached, for a caller that makes much of what was read.
    pub fn check_memory(&self) -> Result<()> {
        Ok(check_room(&self.budget(), 1)?)
    }

    /// There are none: a file that could be read in two ways is refused.
    pub fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Every graph in a file. The content tells the format.
    pub fn read_graphs(&self, path: impl AsRef<Path>) -> Result<Vec<Graph>> {
        let budget = self.budget();
        parse_file(path.as_ref(), MAX_GRAPH_BYTES, &budget, graph_file::parse)
    }

    /// The graph that `argument` spells or else, if it is a path, the graphs in that file.
    pub fn load_graphs(&self, argument: &str) -> Result<Vec<Graph>> {
        let path = Path::new(argument);
        let has_extension = path.extension().is_some_and(|end| end.len() <= 8);
        let is_path = has_extension || argument.contains('/') || argument == "-";
        match argument.parse() {
            Err(_) if is_path || path.exists() && !path.is_dir() => self.read_graphs(path),
            parsed => parsed.map(|graph| vec![graph]),
        }
    }

    /// The same for patterns, which may also be names in a list such as `{C3, C4}`.
    pub fn load_patterns(&self, argument: &str) -> Result<Vec<Pattern>> {
        Pattern::names(argument).unwrap_or_else(|| {
            let graphs = self.load_graphs(argument)?;
            Ok(graphs.into_iter().map(Pattern::Graph).collect())
        })
    }

    /// Reads a `.pg` file or a JSON file. The content tells which it is.
    pub fn load_hypergraph(&self, path: impl AsRef<Path>) -> Result<Hypergraph> {
        let budget = self.budget();
        parse_file(path.as_ref(), MAX_GAME_BYTES, &budget, game_file::parse)
    }

    /// Reads QDIMACS or prenex QCIR. The content tells which it is.
    pub fn load_formula(&self, path: impl AsRef<Path>) -> Result<Formula> {
        formula::load(path.as_ref(), &self.budget())
    }

    fn budget(&self) -> Budget {
        Budget::start(Limits {
            memory: self.memory,
            ..Limits::default()
        })
    }
}
