//! The checker's own reading of an equation, which is ASCII without spaces but for its letters.
//!
//! ```text
//! equation = sum "=" sum                 sum    = term (term that starts with "+" or "-")*
//! term     = factor ("*" factor | factor that starts with "(" or a letter)*
//! factor   = "+"? "-"? (digits | letter digits? | "(" sum ")")
//! ```

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::{Result, quoted, refuse};
use crate::spec::{Equation, MAX_COEFFICIENT, MAX_NESTING, MAX_VARIABLES};

/// The coefficient of each variable that is mentioned, by its number. `None` is the constant.
type Linear = BTreeMap<Option<usize>, i64>;

pub(super) fn read_equation(text: &str) -> Result<Equation> {
    let mut scan = EquationScan {
        rest: text,
        variables: Vec::new(),
    };
    let Some(mut difference) = scan.equation() else {
        let text = quoted(text);
        refuse!("{text} is not a linear equation as certificates spell it");
    };
    let constant = -difference.remove(&None).unwrap_or(0);
    let coefficients = difference.into_values().collect_vec();
    if coefficients.is_empty() || coefficients.contains(&0) {
        refuse!("{} has no variable, or one that cancels out", quoted(text));
    }
    Ok(Equation {
        text: text.to_owned(),
        coefficients,
        constant,
    })
}

fn plus_times(mut sum: Linear, factor: i64, terms: Linear) -> Option<Linear> {
    for (variable, term) in terms {
        let entry = sum.entry(variable).or_default();
        let exact = i128::from(*entry) + i128::from(factor) * i128::from(term);
        *entry = (exact.abs() <= MAX_COEFFICIENT.into()).then_some(exact as i64)?;
    }
    Some(sum)
}

/// Full-width and italic letters are left out: on the command line they stand for plain ones.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !matches!(c, '！'..='～' | '𝐴'..='𝑧')
}

struct EquationScan<'a> {
    rest: &'a str,
    variables: Vec<&'a str>,
}

impl<'a> EquationScan<'a> {
    fn equation(&mut self) -> Option<Linear> {
        let left = self.sum(0)?;
        self.skip('=').then_some(())?;
        plus_times(left, -1, self.sum(0)?).filter(|_| self.rest.is_empty())
    }

    fn sum(&mut self, depth: usize) -> Option<Linear> {
        let mut sum = self.term(depth)?;
        while self.rest.starts_with(['+', '-']) {
            sum = plus_times(sum, 1, self.term(depth)?)?;
        }
        Some(sum)
    }

    fn term(&mut self, depth: usize) -> Option<Linear> {
        let constant = |form: &Linear| form.get(&None).copied().filter(|_| form.len() == 1);
        let mut term = self.factor(depth)?;
        while self.skip('*') || self.rest.starts_with(|c| c == '(' || is_letter(c)) {
            let next = self.factor(depth)?;
            term = match constant(&term) {
                Some(number) => plus_times(Linear::new(), number, next)?,
                None => plus_times(Linear::new(), constant(&next)?, term)?,
            };
        }
        Some(term)
    }

    fn factor(&mut self, depth: usize) -> Option<Linear> {
        self.skip('+');
        let sign = if self.skip('-') { -1 } else { 1 };
        let value = match self.rest.chars().next()? {
            '(' if depth < MAX_NESTING => {
                self.skip('(');
                self.sum(depth + 1).filter(|_| self.skip(')'))?
            }
            '0'..='9' => [(None, self.digits_after(0).parse::<i64>().ok()?)].into(),
            letter if is_letter(letter) => {
                let name = self.digits_after(letter.len_utf8());
                [(Some(self.variable(name)?), 1)].into()
            }
            _ => return None,
        };
        plus_times(Linear::new(), sign, value)
    }

    /// `x` and `X` may not both occur, since a reader could take them for one.
    fn variable(&mut self, name: &'a str) -> Option<usize> {
        let alike = |known: &&str| known.eq_ignore_ascii_case(name);
        let number = self.variables.iter().position(alike).unwrap_or_else(|| {
            self.variables.push(name);
            self.variables.len() - 1
        });
        (number < MAX_VARIABLES && self.variables[number] == name).then_some(number)
    }

    /// Takes this many bytes, and the digits that follow them.
    fn digits_after(&mut self, bytes: usize) -> &'a str {
        let digits = self.rest[bytes..].bytes().take_while(u8::is_ascii_digit);
        let (taken, rest) = self.rest.split_at(bytes + digits.count());
        self.rest = rest;
        taken
    }

    fn skip(&mut self, sign: char) -> bool {
        let rest = self.rest.strip_prefix(sign);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}
