//! The workbench: tables, extremal numbers, explanations, positions and play, the paper's
//! strategies and jobs for a cluster.

mod analysis;
mod ceiling;
mod compare;
mod explain;
mod extremal;
mod forcing;
mod formulas;
mod game_state;
mod guarantee;
mod known;
mod later_results;
mod leading;
mod move_values;
mod page;
mod pair;
mod play;
mod rado;
mod strategy;
pub(crate) mod table;

pub use analysis::Analysis;
pub use compare::{Comparison, ComparisonReport};
pub use explain::Explanation;
pub use extremal::Extremal;
pub use game_state::GameState;
pub use guarantee::{Guarantee, Mistake, Recall, Strategy};
pub use known::Known;
pub use move_values::{MoveClass, MoveValues};
pub use page::Page;
pub use play::Match;
pub use rado::Rado;
pub use strategy::{Contestant, Duel, DuelReport};
pub use table::benchmarks::Benchmarks;
pub use table::games::{Question, Table};
pub use table::row::TableRow;
pub use table::tabulation::Tabulation;

pub use crate::cluster::{Jobs, Merged};
pub use crate::report::picture::PictureFormat;
pub use crate::report::sheet::TableFormat;
