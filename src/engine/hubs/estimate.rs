//! How large a game around hubs is, before any search.

use super::driver::HubEngine;
use super::figure::{HubFigure, HubSet, members};

/// So many vertices of one type make it one whose count really varies.
const MANY: usize = 8;

impl HubEngine {
    /// The types that many vertices can have, and the ways to share a board's vertices among them.
    pub fn size(&self, n: usize) -> (usize, f64) {
        let (hubs, forbidden) = (self.figures.hubs, &self.figures.patterns.forbidden);
        let is_common = |joined: HubSet| {
            let mut figure = HubFigure::default();
            figure.outer[joined] = MANY as u16;
            joined == 0 || !forbidden.occur_in(&figure)
        };
        let types_in = |joined: HubSet| -> usize {
            let unjoined = members(((1 << hubs) - 1) & !joined);
            1 << unjoined.filter(|hub| is_common(joined | 1 << hub)).count()
        };
        let types = (0..1 << hubs).filter(|&set| is_common(set)).map(types_in);
        let types: usize = types.sum();
        let factors = (1..types).map(|i| (n - hubs + i) as f64 / i as f64);
        (types, factors.product())
    }
}
