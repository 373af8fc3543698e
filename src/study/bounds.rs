//! Comparing and printing bounds. They display as `8`, `8..12` or `8..`, and serialize as the
//! keys `value`, `lower` and `upper`.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::certificate::Bound;
use crate::solve::Bounds;
use crate::spec::Score;

impl Bounds {
    pub(super) fn new(lower: Score, upper: impl Into<Option<Score>>) -> Self {
        let upper = upper.into();
        Self { lower, upper }
    }

    /// These bounds, tightened by one more.
    pub(super) fn with(self, bound: Bound) -> Self {
        match bound {
            Bound::AtLeast(k) => Self::new(self.lower.max(k), self.upper),
            Bound::Below(k) => Self::new(self.lower, self.top().min(k.saturating_sub(1))),
        }
    }

    /// The upper bound, or else the largest score.
    pub(super) fn top(self) -> Score {
        self.upper.unwrap_or(Score::MAX)
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.lower <= other.lower && other.top() <= self.top()
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.lower <= other.top() && other.lower <= self.top()
    }

    /// `name = 8`, `8 <= name <= 12` or `name >= 8`.
    pub(super) fn relate(self, name: &str) -> String {
        match (self.lower, self.upper) {
            (lower, Some(upper)) if lower == upper => format!("{name} = {lower}"),
            (lower, Some(upper)) => format!("{lower} <= {name} <= {upper}"),
            (lower, None) => format!("{name} >= {lower}"),
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.value(), self.upper) {
            (Some(value), _) => value.to_string(),
            (None, Some(upper)) => format!("{}..{upper}", self.lower),
            (None, None) => format!("{}..", self.lower),
        })
    }
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("value", &self.value())?;
        map.serialize_entry("lower", &self.lower)?;
        map.serialize_entry("upper", &self.upper)?;
        map.end()
    }
}
