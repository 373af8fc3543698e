//! The shortest of several ways to write a quasi-polynomial.

use itertools::{Itertools, chain};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::expression::Number;
use super::polynomial::Polynomial;

/// A polynomial may be written in powers of x + h, for an h up to this size.
const MOST_SHIFT: i64 = 24;

/// A polynomial for each of some residues, in rising order. All have as many coefficients.
pub(super) struct Pieces {
    pub modulus: i64,
    pub polynomials: Vec<(i64, Polynomial)>,
}

/// A coefficient and what it multiplies, which for a constant is nothing.
type Term = (Number, String);

fn common_denominator<'a>(numbers: impl Iterator<Item = &'a Number>) -> Number {
    let denominators = numbers.map(|number| number.denom().clone());
    denominators
        .reduce(|a, b| a.lcm(&b))
        .map_or_else(Number::one, Number::from)
}

/// The terms over their common denominator.
fn sum(terms: impl Iterator<Item = Term>) -> String {
    let terms = terms.filter(|term| !term.0.is_zero()).collect_vec();
    let (denominator, mut text) = (
        common_denominator(terms.iter().map(|term| &term.0)),
        String::new(),
    );
    for (coefficient, factor) in &terms {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        let size = (coefficient * &denominator).abs();
        if factor.is_empty() || !size.is_one() {
            text += &size.to_string();
        }
        text += factor;
    }
    match terms.len() {
        0 => "0".to_owned(),
        _ if denominator.is_one() => text,
        1 => format!("{text}/{denominator}"),
        _ => format!("({text})/{denominator}"),
    }
}

/// `letter + shift`, in brackets unless it is the letter alone.
fn shifted(letter: char, shift: i64) -> String {
    match shift {
        0 => letter.to_string(),
        ..0 => format!("({letter} - {})", -shift),
        _ => format!("({letter} + {shift})"),
    }
}

/// The terms of a polynomial in `base`, from the highest.
fn terms(polynomial: Polynomial, base: &str) -> impl DoubleEndedIterator<Item = Term> {
    let term = move |(power, coefficient)| match power {
        0 => (coefficient, String::new()),
        1 => (coefficient, base.to_owned()),
        _ => (coefficient, format!("{base}^{power}")),
    };
    polynomial.0.into_iter().enumerate().rev().map(term)
}

fn shifts() -> impl Iterator<Item = i64> {
    chain([0], (1..=MOST_SHIFT).flat_map(|size| [-size, size]))
}

/// The first of the shortest.
fn shortest(texts: impl Iterator<Item = String>) -> String {
    let length = |text: &String| text.chars().filter(|&c| c != ' ').count();
    texts.min_by_key(length).unwrap_or_default()
}

fn plain(polynomial: &Polynomial, letter: char) -> String {
    shortest(shifts().map(|h| sum(terms(polynomial.shifted(h), &shifted(letter, h)))))
}

impl Pieces {
    /// The commonest polynomial comes last, and needs no condition.
    fn by_cases(&self, letter: char) -> String {
        let (modulus, all) = (self.modulus, || {
            self.polynomials.iter().map(|piece| &piece.1)
        });
        let usual = all().max_by_key(|&one| all().filter(|&other| other == one).count());
        let others = (self.polynomials.iter()).filter(|piece| Some(&piece.1) != usual);
        let case = |(residue, polynomial): &(i64, Polynomial)| {
            format!(
                "{} if {letter} mod {modulus} = {residue}",
                plain(polynomial, letter)
            )
        };
        (others
            .map(case)
            .chain(usual.map(|usual| plain(usual, letter))))
        .join(", else ")
    }

    /// The floor of one polynomial in `letter + shift`, if the constants are close enough.
    fn as_floor(&self, letter: char, shift: i64) -> Option<String> {
        let mut shared = self.polynomials[0].1.shifted(shift);
        let (denominator, base) = (common_denominator(shared.0[1..].iter()), &shared.0[0]);
        let first = &self.polynomials[0].1.0[0];
        let constants = (self.polynomials.iter()).map(|piece| base + &piece.1.0[0] - first);
        let (least, most) = constants.minmax().into_option()?;
        let top = least + Number::one() - denominator.recip();
        shared.0[0] = (most <= top).then(|| Number::zero().clamp(most, top))?;
        Some(format!(
            "floor({})",
            sum(terms(shared, &shifted(letter, shift)))
        ))
    }

    /// A polynomial, and a floor for each residue at which the constant rises by other than `slope`.
    fn as_steps(&self, letter: char, rises: &[Number], slope: &Number) -> String {
        let (m, mut shared) = (self.modulus, self.polynomials[0].1.clone());
        shared.0.resize(shared.0.len().max(2), Number::zero());
        shared.0[1] += slope;
        let floor = |(rise, r): (&Number, i64)| {
            (
                rise - slope,
                format!("floor({}/{m})", shifted(letter, m - r)),
            )
        };
        let base = letter.to_string();
        let mut powers = terms(shared, &base);
        let constant = powers.next_back();
        sum(chain!(powers, rises.iter().zip(1..).map(floor), constant))
    }
}

pub(super) fn spell(pieces: &Pieces, letter: char) -> String {
    let polynomials = || {
        pieces
            .polynomials
            .iter()
            .map(|(_, polynomial)| &polynomial.0)
    };
    let mut texts = vec![pieces.by_cases(letter)];
    if polynomials()
        .map(|coefficients| &coefficients[1..])
        .all_equal()
    {
        texts.extend(shifts().filter_map(|shift| pieces.as_floor(letter, shift)));
        if pieces.modulus == polynomials().len() as i64 {
            let pairs = polynomials().circular_tuple_windows();
            let rises = Vec::from_iter(pairs.map(|(a, b)| &b[0] - &a[0]));
            texts.extend(
                rises
                    .iter()
                    .map(|slope| pieces.as_steps(letter, &rises, slope)),
            );
        }
    }
    shortest(texts.into_iter())
}
