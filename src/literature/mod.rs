//! Published results, to be shown beside computed values. No engine reads them.

pub(crate) mod formulas;
pub(crate) mod known;
pub(crate) mod later_results;
pub(crate) mod pair;
