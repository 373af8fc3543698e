//! Formulas for a table's numbers: the user's own, and those that fit its last rows.

mod expression;
mod fit;
mod polynomial;
mod reader;
mod series;
mod spelling;
#[cfg(test)]
mod tests;
mod user_formula;

pub use series::Conjecture;
pub(super) use series::index;
pub(super) use user_formula::{Given, UserFormula};
