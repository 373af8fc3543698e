//! Equations as they are typed or pasted.

use std::str::FromStr;

use super::text::plain;
use crate::error::{Error, Result, quoted, refuse};
use crate::spec::{Equation, MAX_COEFFICIENT, MAX_NESTING, MAX_VARIABLES};

impl FromStr for Equation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let typed = plain(text).replace("\\cdot", "*").replace("\\times", "*");
        let typed = typed.replace("==", "=").replace('$', "");
        let mut parser = Parser {
            text: &typed,
            rest: &typed,
            variables: Vec::new(),
            depth: 0,
        };
        let equation = parser.equation();
        equation.map_err(|e| e.at(format_args!("equation {}", quoted(text))))
    }
}

/// A linear form: the constant, then a coefficient for each variable met so far.
type Form = Vec<i64>;

/// `sum + factor * form`.
fn add_multiple(mut sum: Form, factor: i64, form: &[i64]) -> Result<Form> {
    sum.resize(sum.len().max(form.len()), 0);
    for (entry, &term) in sum.iter_mut().zip(form) {
        let multiple = term.checked_mul(factor);
        *entry = bounded(multiple.and_then(|term| term.checked_add(*entry)))?;
    }
    Ok(sum)
}

fn bounded(number: Option<i64>) -> Result<i64> {
    number
        .filter(|number| (-MAX_COEFFICIENT..=MAX_COEFFICIENT).contains(number))
        .ok_or_else(|| Error::too_large("a coefficient is too large: the limit is 10^12"))
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    variables: Vec<String>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn equation(&mut self) -> Result<Equation> {
        let left = self.sum()?;
        self.expect('=')?;
        let form = add_multiple(left, -1, &self.sum()?)?;
        if self.peek().is_some() {
            return Err(self.expected("'+', '-' or the end"));
        }
        if self.variables.is_empty() {
            refuse!("it has no variable");
        }
        if let Some((name, _)) = (self.variables.iter().zip(&form[1..])).find(|(_, c)| **c == 0) {
            refuse!("the variable {name} cancels out; leave it out, or rename one occurrence");
        }
        let kept = |c: &char| !c.is_whitespace() && !"_{}".contains(*c);
        Ok(Equation {
            text: self.text.chars().filter(kept).collect(),
            coefficients: form[1..].to_vec(),
            constant: -form[0],
        })
    }

    fn sum(&mut self) -> Result<Form> {
        let mut sum = self.product()?;
        while matches!(self.peek(), Some('+' | '-')) {
            sum = add_multiple(sum, 1, &self.product()?)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Form> {
        let mut product = self.signed_factor()?;
        while self.eat('*') || self.peek().is_some_and(|c| c == '(' || c.is_alphabetic()) {
            let column = self.column();
            product = match (&product[..], &self.signed_factor()?[..]) {
                (&[number], form) | (form, &[number]) => add_multiple(vec![], number, form)?,
                _ => refuse!(
                    "column {column}: a product of variables is not linear; coefficients must be \
                     numbers, and a variable is one letter followed by any digits"
                ),
            };
        }
        Ok(product)
    }

    fn signed_factor(&mut self) -> Result<Form> {
        self.eat('+');
        let sign = if self.eat('-') { -1 } else { 1 };
        add_multiple(vec![], sign, &self.factor()?)
    }

    fn factor(&mut self) -> Result<Form> {
        match self.peek() {
            Some('0'..='9') => Ok(vec![bounded(self.digits().parse().ok())?]),
            Some('(') if self.depth == MAX_NESTING => Err(Error::too_large(format_args!(
                "parentheses are nested too deeply: the limit is {MAX_NESTING}"
            ))),
            Some('(') => {
                self.eat('(');
                self.depth += 1;
                let inner = self.sum()?;
                self.depth -= 1;
                self.expect(')').map(|()| inner)
            }
            Some(letter) if letter.is_alphabetic() => self.variable(letter),
            _ => Err(self.expected("a number or a variable")),
        }
    }

    fn variable(&mut self, letter: char) -> Result<Form> {
        self.eat(letter);
        let braced = self.eat('_') && self.eat('{');
        self.peek();
        let name = format!("{letter}{}", self.digits());
        if braced {
            self.expect('}')?;
        }
        let known = (self.variables.iter()).position(|other| other.eq_ignore_ascii_case(&name));
        let index = known.unwrap_or(self.variables.len());
        match self.variables.get(index) {
            Some(other) if *other != name => {
                refuse!("{other} and {name} may be one variable or two; spell them alike, or apart")
            }
            Some(_) => {}
            None if index == MAX_VARIABLES => {
                return Err(Error::too_large(format_args!(
                    "there are too many variables: the limit is {MAX_VARIABLES}"
                )));
            }
            None => self.variables.push(name),
        }
        let mut form = vec![0; index + 2];
        form[index + 1] = 1;
        Ok(form)
    }

    fn digits(&mut self) -> &'a str {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        digits
    }

    /// Skips spaces and looks at the next character.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    fn expect(&mut self, wanted: char) -> Result<()> {
        match self.eat(wanted) {
            true => Ok(()),
            false => Err(self.expected(&format!("'{wanted}'"))),
        }
    }

    fn column(&self) -> usize {
        let read = &self.text[..self.text.len() - self.rest.len()];
        read.chars().count() + 1
    }

    fn expected(&mut self, what: &str) -> Error {
        let found = match self.peek() {
            None => "the end".to_owned(),
            Some(c @ ('.' | '/')) => format!("{c:?}; coefficients must be integers, written out"),
            Some(c @ ('^' | '²' | '³')) => format!("{c:?}; the equation must be linear"),
            Some(c) => format!("{c:?}"),
        };
        let column = self.column();
        Error::bad_input(format!("column {column}: expected {what}, found {found}"))
    }
}
