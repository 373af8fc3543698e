//! Formulas as they are typed or pasted.

use itertools::Itertools;

use super::expression::{Expression, Function, Operator, Relation};
use crate::error::{Error, Result, quoted, refuse};
use crate::parse::{keyword, plain};

const MOST_CHARACTERS: usize = 1000;
const MOST_NESTING: usize = 40;

const FUNCTIONS: [(&str, Function); 7] = [
    ("floor", Function::Floor),
    ("ceil", Function::Ceil),
    ("C", Function::Binomial),
    ("binomial", Function::Binomial),
    ("gcd", Function::Gcd),
    ("min", Function::Min),
    ("max", Function::Max),
];

const RELATIONS: [(&str, Relation); 6] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("=", Relation::Equal),
    ("<", Relation::Below),
    (">", Relation::Above),
];

const SPELLINGS: [(&str, &str); 12] = [
    ("**", "^"),
    ("²", "^2 "),
    ("³", "^3 "),
    ("{", "("),
    ("}", ")"),
    ("⌊", " floor("),
    ("⌋", ")"),
    ("⌈", " ceil("),
    ("⌉", ")"),
    ("≤", "<="),
    ("≥", ">="),
    ("%", " mod "),
];

/// Reads a formula that may use these `letters`.
pub(super) fn read(text: &str, letters: &[char]) -> Result<Expression> {
    let whole = || {
        if text.chars().count() > MOST_CHARACTERS {
            refuse!("it is too long: the limit is {MOST_CHARACTERS} characters");
        }
        let typed = (SPELLINGS.iter()).fold(plain(text), |text, (from, to)| text.replace(from, to));
        let mut reader = Reader {
            rest: typed.trim_start(),
            letters,
            depth: 0,
        };
        let expression = reader.cases()?;
        match reader.rest {
            "" => Ok(expression),
            _ => Err(reader.expected("an operator")),
        }
    };
    whole().map_err(|error| error.at(format_args!("formula {}", quoted(text))))
}

struct Reader<'a> {
    /// It starts with no space.
    rest: &'a str,
    letters: &'a [char],
    depth: usize,
}

fn binary(operator: Operator, a: Expression, b: Expression) -> Expression {
    Expression::Binary(operator, Box::new([a, b]))
}

impl<'a> Reader<'a> {
    fn expected(&self, what: &str) -> Error {
        Error::bad_input(match self.rest {
            "" => format!("{what} is missing at the end"),
            rest => format!("expected {what} at {}", quoted(rest)),
        })
    }

    fn take(&mut self, sign: &str) -> bool {
        let rest = self.rest.strip_prefix(sign);
        rest.inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        (self.take(sign).then_some(())).ok_or_else(|| self.expected(&quoted(sign)))
    }

    /// The characters of one kind that come next.
    fn run(&self, is_of_kind: fn(char) -> bool) -> &'a str {
        self.rest.split(|c| !is_of_kind(c)).next().unwrap_or("")
    }

    fn take_word(&mut self, word: &str) -> bool {
        self.run(char::is_alphabetic) == word && self.take(word)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Expression>) -> Result<Expression> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            refuse!("it is nested too deeply: the limit is {MOST_NESTING} levels");
        }
        read(self).inspect(|_| self.depth -= 1)
    }

    fn cases(&mut self) -> Result<Expression> {
        let then = self.sum()?;
        if !self.take_word("if") {
            return Ok(then);
        }
        let left = self.sum()?;
        let Some(&(_, relation)) = RELATIONS.iter().find(|(sign, _)| self.take(sign)) else {
            return Err(self.expected("one of =, <, <=, > and >="));
        };
        let right = self.sum()?;
        self.take(",");
        self.expect("else")?;
        let parts = [then, left, right, self.nested(Self::cases)?];
        Ok(Expression::Cases(relation, Box::new(parts)))
    }

    fn sum(&mut self) -> Result<Expression> {
        let mut sum = self.product()?;
        let signs = [("+", Operator::Plus), ("-", Operator::Minus)];
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            sum = binary(operator, sum, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression> {
        let (mut product, mut last) = (self.signed()?, Operator::Times);
        loop {
            let (word, rest) = (self.run(char::is_alphabetic), self.rest);
            let has_factor = !["", "if", "else"].contains(&word) || self.rest.starts_with('(');
            let operator = match () {
                () if self.take("*") => Operator::Times,
                () if self.take("/") => Operator::Over,
                () if self.take_word("mod") => Operator::Mod,
                () if has_factor => Operator::Beside,
                () => return Ok(product),
            };
            if last == Operator::Mod || (last, operator) == (Operator::Over, Operator::Beside) {
                let rest = quoted(rest);
                refuse!("the divisor may or may not go on at {rest}; write brackets");
            }
            (product, last) = (binary(operator, product, self.signed()?), operator);
        }
    }

    fn signed(&mut self) -> Result<Expression> {
        if self.take("-") {
            return Ok(Expression::Negated(Box::new(self.nested(Self::signed)?)));
        }
        let base = self.atom()?;
        Ok(match self.take("^") {
            true => binary(Operator::Power, base, self.nested(Self::signed)?),
            false => base,
        })
    }

    fn atom(&mut self) -> Result<Expression> {
        let (digits, word) = (
            self.run(|c| c.is_ascii_digit()),
            self.run(char::is_alphabetic),
        );
        if self.take("(") {
            let inner = self.nested(Self::cases)?;
            return self
                .expect(")")
                .map(|()| Expression::Bracketed(Box::new(inner)));
        } else if !digits.is_empty() {
            self.take(digits);
            if self.rest.starts_with('.') {
                refuse!("write a decimal as a fraction, such as 1/4");
            }
            let too_large = |_| Error::bad_input(format_args!("{} is too large", quoted(digits)));
            return digits.parse().map(Expression::Number).map_err(too_large);
        }
        let Some(letter) = word.chars().next() else {
            return Err(self.expected("a number, a letter or a bracket"));
        };
        let is_call = self.rest[word.len()..].trim_start().starts_with('(');
        let is_name = FUNCTIONS.iter().any(|&(name, _)| name == word);
        let is_known = |letter: char| self.letters.contains(&letter);
        // `bfloor(n)` and `bn(n-1)` are products, and `binom(n,2)` is none.
        let factors = FUNCTIONS
            .iter()
            .find_map(|(name, _)| word.strip_suffix(name));
        let is_product = !is_call || factors.unwrap_or(word).chars().all(is_known);
        let is_long = word.chars().count() > 1;
        if is_known(letter) && is_product && !(is_long && is_name && is_call) {
            self.take(&letter.to_string());
            Ok(Expression::Letter(letter))
        } else if is_name || (is_call && is_long) {
            self.take(word);
            self.call(word, keyword("function", word, &FUNCTIONS)?)
        } else {
            let known = self.letters.iter().join(", ");
            refuse!("the rows have no letter {letter}; they have {known}")
        }
    }

    fn call(&mut self, name: &str, function: Function) -> Result<Expression> {
        self.expect("(")?;
        let mut parts = vec![self.nested(Self::cases)?];
        while self.take(",") {
            parts.push(self.nested(Self::cases)?);
        }
        self.expect(")")?;
        match (function, parts.len()) {
            (Function::Floor | Function::Ceil, 2..) => refuse!("{name} takes one number"),
            (Function::Binomial | Function::Gcd, 1 | 3..) => refuse!("{name} takes two numbers"),
            _ => Ok(Expression::Call(function, parts)),
        }
    }
}
