//! The workbench: tables, extremal numbers, explanations, positions and play, the paper's
//! strategies and jobs for a cluster.

pub use crate::analysis::explain::Explanation;
pub use crate::analysis::game_state::GameState;
pub use crate::analysis::guarantee::{Guarantee, Mistake, Recall, Strategy};
pub use crate::analysis::move_values::MoveValues;
pub use crate::analysis::positions::Analysis;
pub use crate::cluster::Jobs;
pub use crate::compare::{Comparison, Experiment};
pub use crate::extremal::Extremal;
pub use crate::extremal::rado::Rado;
pub use crate::files::certificates_in;
pub use crate::page::Page;
pub use crate::report::picture::PictureFormat;
pub use crate::report::sheet::TableFormat;
pub use crate::strategies::{Contestant, Duel};
pub use crate::table::conjecture::Conjecture;
pub use crate::table::family::Benchmark;
pub use crate::table::games::Table;
pub use crate::table::row::TableRow;
