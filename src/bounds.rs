//! What is known of a game's value.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// A number of targets, or 1 and 0 for Red's win and loss.
pub(crate) type Score = u64;

/// A statement about the final score under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Verdict {
    /// Red reaches this score.
    AtLeast(Score),
    /// Red stays below this score.
    Below(Score),
}

impl Verdict {
    /// A verdict on the same side of another threshold.
    pub(crate) fn at(self, threshold: Score) -> Self {
        match self {
            Self::AtLeast(_) => Self::AtLeast(threshold),
            Self::Below(_) => Self::Below(threshold),
        }
    }

    /// The answer to "does Red reach `k`?" that says no more than was asked.
    pub fn plain(reached: bool, k: Score) -> Self {
        if reached {
            Self::AtLeast(k)
        } else {
            Self::Below(k)
        }
    }

    /// The score that it speaks of.
    pub fn threshold(self) -> Score {
        let (Self::AtLeast(k) | Self::Below(k)) = self;
        k
    }
}

/// An interval that holds a value. Both ends are included.
///
/// It displays as `8`, `8..12` or `8..`, and serializes as the keys `value`, `lower` and `upper`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub(crate) lower: Score,
    pub(crate) upper: Option<Score>,
}

impl Bounds {
    /// The interval from `lower` to `upper`, or from `lower` on.
    pub fn new(lower: u64, upper: impl Into<Option<u64>>) -> Self {
        let upper = upper.into();
        Self { lower, upper }
    }

    /// The lower end.
    pub fn lower(self) -> u64 {
        self.lower
    }

    /// The upper end, if there is one.
    pub fn upper(self) -> Option<u64> {
        self.upper
    }

    /// The value, if the ends meet.
    pub fn value(self) -> Option<u64> {
        self.upper.filter(|&upper| upper == self.lower)
    }

    /// Whether the value is at least `k`, if the bounds tell.
    pub fn reaches(self, k: u64) -> Option<bool> {
        let is_below = self.upper.is_some_and(|upper| upper < k);
        (self.lower >= k || is_below).then_some(!is_below)
    }

    /// These bounds, tightened by a verdict.
    pub(crate) fn with(self, verdict: Verdict) -> Self {
        match verdict {
            Verdict::AtLeast(k) => Self::new(self.lower.max(k), self.upper),
            Verdict::Below(k) => Self::new(self.lower, self.top().min(k.saturating_sub(1))),
        }
    }

    /// The verdicts that these bounds add to `known`, the lower one first.
    pub(crate) fn beyond(self, known: Self) -> impl Iterator<Item = Verdict> {
        let lower = (self.lower > known.lower).then_some(Verdict::AtLeast(self.lower));
        let upper = (self.top() < known.top()).then(|| Verdict::Below(self.top() + 1));
        lower.into_iter().chain(upper)
    }

    /// What these bounds and `other` say together.
    pub(crate) fn and(self, other: Self) -> Self {
        other.beyond(self).fold(self, Self::with)
    }

    /// The upper bound, or else the largest score.
    pub(crate) fn top(self) -> Score {
        self.upper.unwrap_or(Score::MAX)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.lower <= other.lower && other.top() <= self.top()
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.lower <= other.top() && other.lower <= self.top()
    }

    /// `name = 8`, `8 <= name <= 12` or `name >= 8`.
    pub fn relate(self, name: &str) -> String {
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
