//! A quantified formula as the checker holds it, whatever its file's format.

use super::circuit::{Circuit, Wire};

pub(super) struct Formula {
    /// Outermost first.
    pub prefix: Vec<Variable>,
    pub matrix: Circuit,
    pub output: Wire,
    /// The numbers up to this are variables too, which occur nowhere unless they are in `prefix`.
    pub declared: u32,
}

pub(super) struct Variable {
    pub name: String,
    pub is_existential: bool,
    pub wire: Wire,
}
