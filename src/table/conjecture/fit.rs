//! Finds a quasi-polynomial for the last numbers of a sequence.
//!
//! Take a polynomial of degree d whose lowest j coefficients repeat with the period m. A sequence
//! is of that shape exactly if it vanishes after j differences at distance m, and d + 1 - j at
//! distance 1. So the zeros at the end of those differences count the numbers that bear the formula
//! out, beyond those that it takes to fix its coefficients.

use std::cmp::Reverse;
use std::iter::repeat_n;

use itertools::{Itertools, iproduct};

use super::expression::{Expression, Number, number};
use super::polynomial::Polynomial;
use super::reader::read;
use super::spelling::{Pieces, spell};
use super::user_formula::agrees;
use crate::bounds::Bounds;

const MOST_DEGREE: usize = 4;
const LONGEST_PERIOD: usize = 12;
/// However few its coefficients, a formula must be borne out by this many further numbers.
const FEWEST_SPARE: usize = 4;

/// A value of the letter, and what is known of the number there.
pub(super) type Sample = (i64, Bounds);

#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub text: String,
    pub expression: Expression,
    /// It is claimed for `from`, `from + step` and so on.
    pub from: i64,
    pub step: i64,
    /// The settled numbers that it gives.
    pub rows: usize,
}

#[derive(Clone, Copy)]
struct Shape {
    degree: usize,
    period: usize,
    /// The coefficients that repeat.
    periodic: usize,
}

impl Shape {
    fn all() -> impl Iterator<Item = Self> {
        iproduct!(0..=MOST_DEGREE, 1..=LONGEST_PERIOD, 0..=MOST_DEGREE + 1)
            .filter(|&(degree, period, periodic)| {
                (period == 1) == (periodic == 0) && periodic <= degree + 1
            })
            .map(|(degree, period, periodic)| Self {
                degree,
                period,
                periodic,
            })
    }

    fn distances(self) -> impl Iterator<Item = usize> {
        repeat_n(self.period, self.periodic).chain(repeat_n(1, self.degree + 1 - self.periodic))
    }

    /// The number of free coefficients.
    fn parameters(self) -> usize {
        self.distances().sum()
    }

    fn differences(self, values: &[i128]) -> Vec<i128> {
        self.distances().fold(values.to_vec(), |values, distance| {
            let later = values.iter().skip(distance);
            later.zip(&values).map(|(a, b)| a - b).collect()
        })
    }

    /// The last values that bear this shape out, if they are enough. They must outnumber its
    /// coefficients, and be over twice as many as bore it out anywhere earlier before it failed.
    fn spare(self, values: &[i128]) -> Option<usize> {
        let differences = self.differences(values);
        let mut runs = differences
            .split(|&difference| difference != 0)
            .map(<[_]>::len);
        let spare = runs.next_back()?;
        let needed = (self.parameters() + 1).max(FEWEST_SPARE);
        (spare >= needed && runs.all(|earlier| spare > 2 * earlier)).then_some(spare)
    }

    /// The polynomial of each residue, for `values` that start at `from` and have this shape.
    fn pieces(self, values: &[i128], from: i64, step: i64) -> Option<Pieces> {
        // The recurrence gives each residue as many values as its polynomial needs.
        let (count, order) = (self.period * (self.degree + 1), self.parameters());
        let mut values = values[..order].to_vec();
        while values.len() < count {
            values.push(0);
            let excess = self.differences(&values[values.len() - order - 1..])[0];
            *values.last_mut()? = -excess;
        }
        let x = |place: usize| -> Number { number(from) + number(step) * number(place as i64) };
        let modulus = step.checked_mul(self.period as i64)?;
        let piece = |first: usize| {
            let places = (first..count).step_by(self.period);
            let points = places.map(|place| (x(place), number(values[place])));
            let residue = (from + step * first as i64).rem_euclid(modulus);
            (residue, Polynomial::through(points.collect()))
        };
        let polynomials = (0..self.period)
            .map(piece)
            .sorted_by_key(|piece| piece.0)
            .collect();
        Some(Pieces {
            modulus,
            polynomials,
        })
    }
}

/// The last samples that are settled and evenly spaced, with their spacing.
fn last_run(samples: &[Sample]) -> Option<(&[Sample], i64)> {
    let [.., before, last] = samples else {
        return None;
    };
    let step = last.0.checked_sub(before.0).filter(|&step| step > 0)?;
    let goes_on = |pair: &&[Sample]| {
        pair[1].0.checked_sub(pair[0].0) == Some(step) && pair.iter().all(|s| s.1.value().is_some())
    };
    let steps = samples.windows(2).rev().take_while(goes_on).count();
    (steps > 0).then(|| (&samples[samples.len() - steps - 1..], step))
}

/// The formula in `letter` that the most `samples` bear out, and of those the one with the fewest
/// coefficients. It contradicts no sample after its first. They are sorted.
pub(super) fn fit(samples: &[Sample], letter: char) -> Option<Fit> {
    let mut end = samples.len();
    while end > 0 {
        let Some((run, step)) = last_run(&samples[..end]) else {
            end -= 1;
            continue;
        };
        let values = Vec::from_iter(run.iter().map(|(_, bounds)| i128::from(bounds.lower)));
        let shapes = Shape::all().filter_map(|shape| Some((shape, shape.spare(&values)?)));
        let formula = |(shape, spare): (Shape, usize)| {
            let start = run.len() - spare - shape.parameters();
            let (from, covered) = (run[start].0, &samples[end - run.len() + start..]);
            let text = spell(&shape.pieces(&values[start..], from, step)?, letter);
            // What is claimed is checked as it is written.
            let (expression, mut rows) = (read(&text, &[letter]).ok()?, 0);
            for &(x, bounds) in covered {
                match agrees(&expression.value(&[(letter, x)])?, bounds) {
                    Some(false) => return None,
                    known => rows += usize::from(known.is_some()),
                }
            }
            Some(Fit {
                text,
                expression,
                from,
                step,
                rows,
            })
        };
        let mut shapes =
            shapes.sorted_by_key(|&(shape, spare)| (Reverse(spare), shape.parameters()));
        if let Some(found) = shapes.find_map(formula) {
            return Some(found);
        }
        end -= run.len() - 1;
    }
    None
}
