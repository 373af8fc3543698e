//! A formula in a few letters, with its exact value and its LaTeX.

use itertools::Itertools;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::report::phrase::Phrase;

pub(super) type Number = BigRational;

/// No value may be longer, so that a tower of powers costs no time.
const MOST_BITS: u64 = 512;

pub(super) fn number(integer: impl Into<i128>) -> Number {
    Number::from_integer(integer.into().into())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Plus,
    Minus,
    Times,
    /// A product that is written without a sign.
    Beside,
    Over,
    Mod,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Floor,
    Ceil,
    Binomial,
    Gcd,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Relation {
    Equal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(u64),
    Letter(char),
    Negated(Box<Self>),
    /// Brackets are kept, so that LaTeX shows the formula as it was written.
    Bracketed(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Call(Function, Vec<Self>),
    /// `A if X = Y, else B`, as A, X, Y and B.
    Cases(Relation, Box<[Self; 4]>),
}

fn is_short(value: &Number) -> bool {
    value.numer().bits().max(value.denom().bits()) <= MOST_BITS
}

fn whole(value: &Number) -> Option<i64> {
    value.to_i64().filter(|_| value.is_integer())
}

/// It is 0 if `k` is negative, or more than `top`, as in counting.
fn binomial(top: i64, k: i64) -> Option<Number> {
    if k < 0 || k > top {
        return Some(Number::zero());
    }
    let step =
        |product: Number, i| Some(product * number(top - i) / number(i + 1)).filter(is_short);
    (0..k.min(top - k)).try_fold(Number::one(), step)
}

impl Operator {
    fn apply(self, a: Number, b: Number) -> Option<Number> {
        Some(match self {
            Self::Plus => a + b,
            Self::Minus => a - b,
            Self::Times | Self::Beside => a * b,
            Self::Over | Self::Mod if b.is_zero() => return None,
            Self::Over => a / b,
            Self::Mod => &a - (&a / &b).floor() * b,
            Self::Power => {
                let exponent = i32::try_from(whole(&b)?).ok()?;
                let is_small = a.is_zero() || a.abs().is_one() || b.abs() <= number(MOST_BITS);
                (is_small && !(a.is_zero() && exponent < 0)).then(|| a.pow(exponent))?
            }
        })
    }
}

impl Function {
    fn apply(self, values: Vec<Number>) -> Option<Number> {
        match (self, &values[..]) {
            (Self::Floor, [x]) => Some(x.floor()),
            (Self::Ceil, [x]) => Some(x.ceil()),
            (Self::Binomial, [top, k]) => binomial(whole(top)?, whole(k)?),
            (Self::Gcd, [a, b]) if a.is_integer() && b.is_integer() => {
                Some(a.numer().gcd(b.numer()).into())
            }
            (Self::Min, _) => values.into_iter().min(),
            (Self::Max, _) => values.into_iter().max(),
            _ => None,
        }
    }
}

impl Expression {
    /// There is none after a division by zero or the like, or if a number grows too long.
    pub fn value(&self, letters: &[(char, i64)]) -> Option<Number> {
        let value = |part: &Self| part.value(letters);
        let result = match self {
            Self::Number(digits) => number(*digits),
            Self::Letter(letter) => number(letters.iter().find(|known| known.0 == *letter)?.1),
            Self::Negated(inner) => -value(inner)?,
            Self::Bracketed(inner) => value(inner)?,
            Self::Binary(operator, parts) => {
                operator.apply(value(&parts[0])?, value(&parts[1])?)?
            }
            Self::Call(function, parts) => {
                function.apply(parts.iter().map(value).collect::<Option<_>>()?)?
            }
            Self::Cases(relation, parts) => {
                let order = value(&parts[1])?.cmp(&value(&parts[2])?);
                let holds = match relation {
                    Relation::Equal => order.is_eq(),
                    Relation::Below => order.is_lt(),
                    Relation::AtMost => order.is_le(),
                    Relation::Above => order.is_gt(),
                    Relation::AtLeast => order.is_ge(),
                };
                value(&parts[if holds { 0 } else { 3 }])?
            }
        };
        Some(result).filter(is_short)
    }

    /// For math mode, with no package.
    pub fn latex(&self) -> String {
        match self {
            Self::Number(digits) => digits.to_string(),
            Self::Letter(letter) => Phrase::equation(&letter.to_string()).math(),
            Self::Negated(inner) => format!("-{}", inner.latex()),
            Self::Bracketed(inner) => format!("({})", inner.latex()),
            Self::Binary(operator, parts) => {
                let [a, b] = parts.each_ref().map(Self::latex);
                match (operator, &parts[1]) {
                    (Operator::Plus, _) => format!("{a}+{b}"),
                    (Operator::Minus, _) => format!("{a}-{b}"),
                    (Operator::Times, _) => format!(r"{a}\cdot {b}"),
                    (Operator::Beside, _) => a + &b,
                    (Operator::Over, _) => format!("{a}/{b}"),
                    (Operator::Mod, _) => format!(r"{a} \bmod {b}"),
                    (Operator::Power, Self::Bracketed(b)) => format!("{a}^{{{}}}", b.latex()),
                    (Operator::Power, _) => format!("{a}^{{{b}}}"),
                }
            }
            Self::Call(function, parts) => {
                let list = |separator| parts.iter().map(Self::latex).join(separator);
                match function {
                    Function::Floor => format!(r"\lfloor {}\rfloor ", list("")),
                    Function::Ceil => format!(r"\lceil {}\rceil ", list("")),
                    Function::Binomial => format!("{{{}}}", list(r" \choose ")),
                    Function::Gcd => format!(r"\gcd({})", list(",")),
                    Function::Min => format!(r"\min({})", list(",")),
                    Function::Max => format!(r"\max({})", list(",")),
                }
            }
            Self::Cases(relation, parts) => {
                let sign = ["=", "<", r"\le", ">", r"\ge"][*relation as usize];
                let [then, a, b, otherwise] = parts.each_ref().map(Self::latex);
                format!(r"{then} \mbox{{ if }} {a} {sign} {b} \mbox{{, else }} {otherwise}")
            }
        }
    }
}
