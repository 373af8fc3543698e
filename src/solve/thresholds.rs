//! Which threshold to ask an engine about next.
//!
//! A question costs more the nearer it is to the value. One that Red misses often costs nearly as
//! much as the last such, however far above the value it is, and little of that work is used again.
//! So the search climbs from below, in steps that are long only while the work hardly grows.

use crate::bounds::{Bounds, Score};

/// A step is at most the lower bound over this.
const STRIDES: u64 = 5;

/// Past this many cells, a win well below the value can cost as much as the last. So the work says
/// little, and each step is a quarter of what is open.
const MOST_CELLS: usize = 512;

/// The questions so far about one position, and what they cost.
pub(super) struct Thresholds {
    is_large: bool,
    /// Each lower bound that was reached, with the work on all of Red's wins up to it.
    climbed: Vec<(Score, u64)>,
    /// The work on his last win, and on his last loss.
    win: u64,
    loss: u64,
}

impl Thresholds {
    /// For a board of so many cells.
    pub fn new(cells: usize) -> Self {
        Self {
            is_large: cells > MOST_CELLS,
            climbed: Vec::new(),
            win: 0,
            loss: 0,
        }
    }

    /// Notes that a question took this much work, and left `bounds`.
    pub fn note(&mut self, bounds: Bounds, is_reached: bool, work: u64) {
        if is_reached {
            self.win = work + 1;
            let before = self.climbed.last().map_or(0, |&(_, work)| work);
            self.climbed.push((bounds.lower, before + self.win));
        } else {
            self.loss = work + 1;
        }
    }

    /// A threshold above the lower bound, and not above the upper.
    pub fn next(&self, Bounds { lower, upper }: Bounds) -> Score {
        if self.is_large {
            return lower + 1 + upper.map_or(lower, |upper| lower.min(upper - lower)) / 4;
        }
        // The last half of the work has brought this rise, and the next step is no longer.
        let total = self.climbed.last().map_or(0, |&(_, work)| work);
        let earlier = self.climbed.iter().rfind(|&&(_, work)| 2 * work <= total);
        let rise = lower - earlier.map_or(0, |&(lower, _)| lower);
        let stride = rise.saturating_sub(1).min(lower / STRIDES);
        let step = match upper {
            None => stride,
            Some(upper) if self.loss == 0 => stride.min((upper - lower) / 2),
            // Lean towards the answer that has cost less.
            Some(upper) => {
                let share = self.win as f64 / (self.win + self.loss) as f64;
                ((upper - lower) as f64 * share.min(0.75)) as u64
            }
        };
        lower + 1 + step
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn every_value_is_found_in_few_questions_that_are_all_open() {
        let costs: [fn(Score) -> u64; 3] = [|_| 0, |_| 1000, |k| k * k];
        for (value, cost, cells) in iproduct!((0..50).chain([999, 1_000_000]), costs, [9, 999]) {
            let (mut asked, mut bounds) = (Thresholds::new(cells), Bounds::new(0, None));
            for _ in 0..150 {
                if bounds.value().is_none() {
                    let k = asked.next(bounds);
                    assert_eq!(bounds.reaches(k), None);
                    match k <= value {
                        true => bounds.lower = k,
                        false => bounds.upper = Some(k - 1),
                    }
                    asked.note(bounds, k <= value, cost(k));
                }
            }
            assert_eq!(bounds.value(), Some(value));
        }
    }
}
