//! The published leading terms of values. No engine reads them.

use serde::Serialize;

use super::formulas::binomial;
use super::known::{self, Known, standard_pair};
use super::later_results::triangles;
use super::pair::Pair;
use crate::report::phrase::Phrase;
use crate::spec::Game;

/// As n grows, the value divided by n to this power ends up between two constants.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LeadingTerm {
    pub(crate) power: u8,
    pub(crate) lower: f64,
    pub(crate) upper: f64,
    /// The statement with its source.
    pub(crate) citation: String,
    #[serde(skip)]
    pub(crate) cited: Phrase,
}

impl LeadingTerm {
    fn new(power: u8, lower: f64, upper: f64, known: &Known) -> Self {
        let cited = known.citation();
        Self {
            power,
            lower,
            upper,
            citation: cited.plain.clone(),
            cited,
        }
    }
}

pub(crate) fn leading_term(game: &Game) -> Option<LeadingTerm> {
    if let Some(growth) = triangles(game) {
        let constant = 1.0 / f64::from(growth.divisor);
        return Some(LeadingTerm::new(
            growth.power,
            constant,
            constant,
            &growth.known,
        ));
    }
    let exactly = |power, constant| (power, constant, constant);
    let (power, lower, upper) = match standard_pair(game)?.1 {
        Pair::P4P5 => (2, 8.0 / 49.0, 4.0 / 23.0),
        Pair::P3P4 => exactly(2, 0.25),
        Pair::K3P5 => exactly(1, 0.25),
        Pair::StarStar { leaves: 1, k } => exactly(1, k as f64 / 2.0),
        Pair::StarStar { leaves, k } => exactly(1, binomial(k, leaves) as f64),
        Pair::K3P4 | Pair::TreeStar { .. } => return None,
    };
    Some(LeadingTerm::new(
        power,
        lower,
        upper,
        known::value(game).last()?,
    ))
}
