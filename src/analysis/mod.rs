//! Questions about the positions of one game: their values, the best moves, and a strategy's guarantee.

pub(crate) mod explain;
pub(crate) mod game_state;
pub(crate) mod guarantee;
pub(crate) mod move_values;
pub(crate) mod positions;
