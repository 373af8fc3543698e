//! The compiled part of the Python package. It speaks in indices and JSON; the Python part gives
//! those their labels and types.

mod duel;
mod error;
mod game;
mod guarantee;
mod job;
// The command's own default limit and its spelling of sizes.
#[path = "../../src/cli/memory.rs"]
mod memory;
mod proofs;
mod questions;
mod rate;
mod state;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::duel::Duel;
    #[pymodule_export]
    use super::game::{Choices, Game, with_coefficients};
    #[pymodule_export]
    use super::guarantee::{Verdict, guarantee, guarantee_built_in};
    #[pymodule_export]
    use super::job::{Job, exit_as_interrupted};
    #[pymodule_export]
    use super::proofs::{explore, unfold, unfold_folder, verify};
    #[pymodule_export]
    use super::questions::{bound, export, extremal, least_bias, least_n, rado, solve};
    #[pymodule_export]
    use super::rate::{Rate, rate};
    #[pymodule_export]
    use super::state::{Analysis, State};
    #[pymodule_export]
    use super::table::Table;
}
