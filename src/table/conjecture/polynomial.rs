//! Polynomials with exact coefficients.

use num_traits::Zero;

use super::expression::{Number, number};

/// The coefficients, from the constant up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Polynomial(pub Vec<Number>);

impl Polynomial {
    /// The one through these points, with as many coefficients, by Newton's divided differences.
    pub fn through(points: Vec<(Number, Number)>) -> Self {
        let (xs, mut differences): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        for order in 1..xs.len() {
            for i in (order..xs.len()).rev() {
                differences[i] =
                    (&differences[i] - &differences[i - 1]) / (&xs[i] - &xs[i - order]);
            }
        }
        let steps = xs.iter().zip(differences).rev();
        steps.fold(Self(Vec::new()), |p, (x, constant)| p.horner(x, constant))
    }

    /// The same function as a polynomial in x + `shift`.
    pub fn shifted(&self, shift: i64) -> Self {
        let (root, coefficients) = (number(shift), self.0.iter().rev().cloned());
        coefficients.fold(Self(Vec::new()), |p, constant| p.horner(&root, constant))
    }

    /// This times (x - `root`), plus `constant`.
    fn horner(self, root: &Number, constant: Number) -> Self {
        let raised = std::iter::once(&constant).chain(&self.0);
        let lowered = self.0.iter().map(|c| c * root).chain([Number::zero()]);
        Self(raised.zip(lowered).map(|(a, b)| a - b).collect())
    }
}
