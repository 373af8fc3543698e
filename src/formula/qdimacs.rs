//! Reading QDIMACS, kindly. Plain DIMACS is the case with no quantifiers.

use rustc_hash::FxHashMap;

use super::literal::{Clauses, Lit, Var};
use super::qbf::{Formula, Qbf, Quantifier};
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, quoted, refuse};

pub(super) fn read(text: &str, budget: &Budget) -> Result<Formula> {
    let mut reader = Reader::default();
    let (mut last, mut poll) = (1, PollCounter::new(budget));
    for (number, line) in (1u64..).zip(text.lines()) {
        match line.trim() {
            "" => continue,
            // The SATLIB benchmarks end with a line `%` and a line `0`.
            "%" if reader.has_all_clauses() => break,
            line => reader
                .line(line, &mut poll)
                .map_err(|e| e.at_line(number))?,
        }
        last = number;
    }
    reader.finish().map_err(|e| e.at_line(last))
}

#[derive(Clone, Copy)]
struct Header {
    variables: u64,
    clauses: u64,
}

#[derive(Default)]
struct Reader {
    header: Option<Header>,
    /// The block whose closing 0 has not come yet.
    open_block: Option<Quantifier>,
    clause: Vec<Lit>,
    vars: FxHashMap<i32, Var>,
    numbers: Vec<i32>,
    /// The quantifiers of the first variables. Later ones are free.
    quantifiers: Vec<Quantifier>,
    qbf: Qbf,
}

impl Reader {
    fn has_all_clauses(&self) -> bool {
        self.header
            .is_some_and(|h| h.clauses == self.qbf.clauses.len() as u64)
    }

    fn line(&mut self, line: &str, poll: &mut PollCounter) -> Result<()> {
        let starts_comment = |word: &str| word.starts_with(['c', 'C', '#', '%']);
        if starts_comment(line) {
            return Ok(());
        }
        let Some(header) = self.header else {
            self.header = Some(parse_header(line)?);
            return Ok(());
        };
        for word in line.split_whitespace() {
            poll.step()?;
            match word {
                "e" | "E" => self.open(Quantifier::Exists)?,
                "a" | "A" => self.open(Quantifier::Forall)?,
                "p" | "P" => refuse!("a second header; a file holds one formula"),
                "d" => refuse!("`d` lines belong to DQDIMACS, which is not supported"),
                _ if starts_comment(word) => break,
                _ => self.number(word, header)?,
            }
        }
        Ok(())
    }

    fn open(&mut self, quantifier: Quantifier) -> Result<()> {
        if self.open_block.is_some() {
            refuse!("the block before this one does not end with 0");
        }
        if self.qbf.clauses.len() > 0 || !self.clause.is_empty() {
            refuse!("a quantifier block after a clause; all blocks must come first");
        }
        self.open_block = Some(quantifier);
        Ok(())
    }

    fn number(&mut self, word: &str, header: Header) -> Result<()> {
        let Ok(number) = word.parse::<i128>() else {
            refuse!("expected a number, found {}", quoted(word));
        };
        let declared = header.variables;
        if number.unsigned_abs() > declared.into() {
            let variable = number.unsigned_abs();
            refuse!("variable {variable} is above the {declared} that the header states");
        }
        let number = number as i32;
        match self.open_block {
            Some(_) if number == 0 => self.open_block = None,
            Some(_) if number < 0 => refuse!(
                "{number} is negative, in a quantifier block; does the block lack its final 0?"
            ),
            Some(_) if self.vars.contains_key(&number) => {
                refuse!("variable {number} is quantified twice")
            }
            Some(quantifier) => {
                self.var(number);
                self.quantifiers.push(quantifier);
            }
            None if self.has_all_clauses() => {
                let stated = header.clauses;
                refuse!("more clauses than the {stated} that the header states")
            }
            None if number == 0 => {
                self.qbf.clauses.push(&self.clause);
                self.clause.clear();
            }
            None => {
                let var = self.var(number.abs());
                self.clause.push(var.lit(number > 0));
            }
        }
        Ok(())
    }

    fn var(&mut self, number: i32) -> Var {
        *self.vars.entry(number).or_insert_with(|| {
            self.numbers.push(number);
            Var::new(self.numbers.len() - 1)
        })
    }

    fn finish(mut self) -> Result<Formula> {
        let Some(header) = self.header else {
            refuse!("there is no header `p cnf VARIABLES CLAUSES`");
        };
        if self.open_block.is_some() || !self.clause.is_empty() {
            refuse!("the last block or clause does not end with 0; was the file cut short?");
        }
        if !self.has_all_clauses() {
            let (stated, found) = (header.clauses, self.qbf.clauses.len());
            refuse!(
                "the header states {stated} clauses but {found} follow; was the file cut short?"
            );
        }
        for free in self.quantifiers.len()..self.numbers.len() {
            self.qbf.prefix.push(Quantifier::Exists, Var::new(free));
        }
        for (index, &quantifier) in self.quantifiers.iter().enumerate() {
            self.qbf.prefix.push(quantifier, Var::new(index));
        }
        Ok(Formula {
            qbf: self.qbf,
            numbers: self.numbers,
            gates: Clauses::default(),
            names: None,
            variables: header.variables,
            clauses: header.clauses,
        })
    }
}

fn parse_header(line: &str) -> Result<Header> {
    let lower = line.to_ascii_lowercase();
    let words: Vec<&str> = lower.split_whitespace().take(5).collect();
    if let ["p", "cnf", variables, clauses] | ["p", "cnf", variables, clauses, "c"] = words[..]
        && let (Ok(variables), Ok(clauses)) = (variables.parse(), clauses.parse())
    {
        if variables > i32::MAX as u64 {
            let message = format!("{variables} variables are past the limit of {}", i32::MAX);
            return Err(Error::too_large(message));
        }
        return Ok(Header { variables, clauses });
    }
    let found = quoted(line);
    refuse!("expected the header `p cnf VARIABLES CLAUSES`, found {found}")
}
