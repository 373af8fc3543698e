//! The switches of the search.

use crate::engine::parallel::team::SOLO_POSITIONS;

/// What the search may use. None of it changes a value, and the tests switch each part off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Share work between isomorphic positions, and try one move of each orbit.
    pub(super) symmetry: bool,
    /// Stop where the targets still alive cannot change the answer.
    pub(super) reach: bool,
    /// Where Blue only blocks, never let her take a cell that Red may not.
    pub(super) dead_cells: bool,
    /// Stop where the Erdős-Selfridge potential is too small.
    pub(super) potential: bool,
    /// Stop where the mover wins with one claim, and try only a block where the other would.
    pub(super) threats: bool,
    /// With nothing forbidden, forget the cells that are in no alive target.
    pub(super) idle_cells: bool,
    /// With nothing forbidden, leave out the moves that another is as good as.
    pub(super) dominance: bool,
    /// With something forbidden, forget the held cells that are in no set which can be completed.
    pub(super) finished_cells: bool,
    /// Where both players build one graph, fill in the cells that nothing can bar, two at a time.
    pub(super) sure_cells: bool,
    /// Look every next position up before searching any. By default, where that pays.
    pub(super) lookahead: Option<bool>,
    /// The most words for a list of a family's members. Past it they are found by local search.
    pub(super) list_words: usize,
    /// The most entries in each shard of a table, whatever the memory.
    pub(super) shard_entries: usize,
    pub(super) solo_positions: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            symmetry: true,
            reach: true,
            dead_cells: true,
            potential: true,
            threats: true,
            idle_cells: true,
            dominance: true,
            finished_cells: true,
            sure_cells: true,
            lookahead: None,
            list_words: 1 << 20,
            shard_entries: usize::MAX,
            solo_positions: SOLO_POSITIONS,
        }
    }
}
