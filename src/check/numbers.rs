//! The targets on boards of numbers. The number `x` is cell `x - 1`.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::effort::Effort;
use super::family::Member;
use super::flaw::{Checked, Flaw, require};
use crate::certificate::StatedSet;
use crate::spec::Equation;

const MAX_TARGETS: usize = 1 << 23;

pub(super) fn progressions(n: usize, terms: usize) -> Vec<Member> {
    if terms == 1 {
        return (0..n as u16).map(|cell| smallvec![cell]).collect();
    }
    let from = |first: usize| {
        let gaps = 1..=(n - 1 - first) / (terms - 1);
        gaps.map(move |gap| (0..terms).map(|i| (first + i * gap) as u16).collect())
    };
    (0..n).flat_map(from).collect()
}

/// The sets of values of the solutions in `1..=n`, each set once.
pub(super) fn solutions(
    equation: &Equation,
    n: usize,
    distinct: bool,
    effort: &Effort,
) -> Checked<Vec<Member>> {
    let mut coefficients = equation.coefficients().to_vec();
    coefficients.sort_unstable_by_key(|&c| (-c.abs(), c));
    let mut search = Solutions {
        n: n as i64,
        distinct,
        effort,
        found: FxHashSet::default(),
    };
    search.extend(&coefficients, equation.constant(), 1, &StatedSet::default())?;
    Ok(search.found.into_iter().collect())
}

struct Solutions<'a> {
    n: i64,
    distinct: bool,
    effort: &'a Effort,
    found: FxHashSet<Member>,
}

impl Solutions<'_> {
    /// Gives the `open` variables values whose terms add up to `sum`, the first one at least
    /// `least`. Variables with one coefficient can swap values, so theirs are taken in order.
    fn extend(&mut self, open: &[i64], sum: i64, least: i64, values: &StatedSet) -> Checked {
        let Some((&coefficient, rest)) = open.split_first() else {
            if sum == 0 {
                self.found
                    .insert(values.iter().map(|cell| cell as u16).collect());
            }
            return require(self.found.len() <= MAX_TARGETS, Flaw::TooHard);
        };
        self.effort.spend(open.len())?;
        // The terms of the first variables with this coefficient, and the span of all others.
        let alike = open.iter().take_while(|&&c| c == coefficient).count();
        let others = open[alike..].iter();
        let low: i64 = others.clone().map(|&c| c.min(c * self.n)).sum();
        let high: i64 = others.map(|&c| c.max(c * self.n)).sum();
        let only = sum / coefficient;
        let candidates = match rest {
            [] => only.max(least)..=only.min(self.n),
            _ => least..=self.n,
        };
        for x in candidates {
            self.effort.spend(1)?;
            let span = [x, self.n].map(|later| coefficient * (x + (alike as i64 - 1) * later));
            let fits = (low + span[0].min(span[1])..=high + span[0].max(span[1])).contains(&sum);
            let cell = x as usize - 1;
            if fits && !(self.distinct && values.contains(cell)) {
                let least = if alike > 1 { x } else { 1 };
                self.extend(rest, sum - coefficient * x, least, &values.with(cell))?;
            }
        }
        Ok(())
    }
}
