//! The targets on the board 1..n: progressions, and the solution sets of an equation.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::sets::Sets;
use crate::arithmetic::gcd;
use crate::budget::PollCounter;
use crate::error::{Error, Result};
use crate::spec::{Cell, Equation};

/// Listing solutions gives up after this many steps. A step tries one value or stores one.
const MAX_STEPS: usize = 20_000_000;
/// The most partial assignments that are remembered.
const MAX_SEEN: usize = 500_000;
/// Looking a partial assignment up costs about this many steps.
const LOOKUP_STEPS: usize = 4;

pub(super) fn progressions(terms: usize, n: usize, poll: &mut PollCounter) -> Result<Sets> {
    let mut sets = Sets::default();
    let widest = (n - 1).checked_div(terms - 1).unwrap_or(1);
    for gap in 1..=widest {
        for first in 0..n - gap * (terms - 1) {
            poll.step()?;
            sets.push((0..terms).map(|term| Cell::new(first + term * gap)));
        }
    }
    Ok(sets)
}

/// The sets of values that solve `equation` in 1..n, each once.
///
/// A variable only tries values that leave a remainder which the later ones can reach by size
/// and by divisibility. Variables with equal coefficients are interchangeable, so their values
/// are taken in order.
pub(super) fn solutions(
    equation: &Equation,
    n: usize,
    distinct: bool,
    poll: &mut PollCounter,
) -> Result<Sets> {
    let mut lister = SolutionLister {
        variables: &variables(equation, n as i64, distinct),
        n: n as i64,
        distinct,
        values: Vec::new(),
        seen: FxHashSet::default(),
        found: Sets::default(),
        steps: 0,
        equation,
        poll,
    };
    lister.assign(0, equation.constant(), 1)?;
    Ok(lister.found.without_repeats(lister.poll)?)
}

struct Variable {
    coefficient: i64,
    /// How many later variables have the same coefficient. They follow at once.
    equals: i64,
    /// The least and the greatest sum of the variables after those.
    rest: (i64, i64),
    /// The greatest common divisor of all later coefficients, or 1 if there are none.
    divisor: i64,
}

/// What `count` values must exceed their common floor by in all, or fall short of their ceiling.
fn spread(count: i64, distinct: bool) -> i64 {
    if distinct { count * (count - 1) / 2 } else { 0 }
}

/// The variables with large coefficients first, since those have the fewest choices.
fn variables(equation: &Equation, n: i64, distinct: bool) -> Vec<Variable> {
    let coefficients = equation.coefficients().iter();
    let sorted = coefficients.sorted_by_key(|&&c| (c.abs(), c));
    let (mut variables, mut rest, mut divisor) = (Vec::new(), (0, 0), 0);
    for (count, &coefficient) in sorted.dedup_with_count() {
        let count = count as i64;
        for equals in 0..count {
            variables.push(Variable {
                coefficient,
                equals,
                rest,
                divisor: divisor.max(1),
            });
            divisor = gcd(divisor, coefficient);
        }
        let spread = spread(count, distinct);
        let small = coefficient * (count + spread);
        let large = coefficient * (count * n - spread);
        rest = (rest.0 + small.min(large), rest.1 + small.max(large));
    }
    variables.reverse();
    variables
}

struct SolutionLister<'a> {
    variables: &'a [Variable],
    n: i64,
    distinct: bool,
    /// The values so far, sorted and each once.
    values: Vec<Cell>,
    seen: FxHashSet<(usize, i64, i64, Box<[Cell]>)>,
    found: Sets,
    steps: usize,
    equation: &'a Equation,
    poll: &'a mut PollCounter,
}

impl SolutionLister<'_> {
    /// Gives the variables from `depth` on values whose sum is `remainder`, the first of them
    /// at least `floor`.
    fn assign(&mut self, depth: usize, remainder: i64, floor: i64) -> Result<()> {
        let Some(variable) = self.variables.get(depth) else {
            self.found.push(self.values.iter().copied());
            return self.spend(self.values.len());
        };
        // With many variables, many assignments leave the same set and the same remainder.
        if depth >= 3 && depth + 2 <= self.variables.len() {
            self.spend(LOOKUP_STEPS)?;
            let state = (depth, remainder, floor, self.values.as_slice().into());
            if self.seen.contains(&state) {
                return Ok(());
            } else if self.seen.len() < MAX_SEEN {
                self.seen.insert(state);
            }
        }
        let (coefficient, divisor) = (variable.coefficient, variable.divisor);
        let (least, most) = self.range(variable, remainder);
        let mut value = least.max(floor);
        while value <= most && (remainder - coefficient * value) % divisor != 0 {
            self.spend(1)?;
            value += 1;
        }
        let stride = divisor / gcd(divisor, coefficient);
        while value <= most {
            self.spend(1)?;
            let remainder = remainder - coefficient * value;
            let next = value + i64::from(self.distinct);
            let floor = if variable.equals > 0 { next } else { 1 };
            let cell = Cell::new(value as usize - 1);
            match self.values.binary_search(&cell) {
                Ok(_) if self.distinct => {}
                Ok(_) => self.assign(depth + 1, remainder, floor)?,
                Err(place) => {
                    self.values.insert(place, cell);
                    self.assign(depth + 1, remainder, floor)?;
                    self.values.remove(place);
                }
            }
            value += stride;
        }
        Ok(())
    }

    /// Bounds on a variable, given that its equals lie between it and n.
    fn range(&self, variable: &Variable, remainder: i64) -> (i64, i64) {
        let (coefficient, equals, rest) = (variable.coefficient, variable.equals, variable.rest);
        let (low, high) = match coefficient {
            1.. => (remainder - rest.1, remainder - rest.0),
            _ => (rest.0 - remainder, rest.1 - remainder),
        };
        // The values of the variable and its equals add up to between these two.
        let low = -(-low).div_euclid(coefficient.abs());
        let high = high.div_euclid(coefficient.abs());
        let least = low - (equals * self.n - spread(equals, self.distinct));
        let most = (high - spread(equals + 1, self.distinct)).div_euclid(equals + 1);
        (least, most.min(self.n - equals * i64::from(self.distinct)))
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            let (equation, n) = (self.equation, self.n);
            return Err(Error::too_large(format_args!(
                "{equation} has too many solutions in 1..{n}: the limit is {MAX_STEPS} steps to list them"
            )));
        }
        Ok(self.poll.step()?)
    }
}
