//! Writing strict QDIMACS, QCIR-G14 and DIMACS.
//!
//! A header needs counts, and a strict file has no idle variable. So the formula is built once for
//! a [`Census`], once for the variable map and once for its body, and no clause is ever stored.

use std::fmt::Display;
use std::io::Write;

use itertools::Itertools;

use super::circuit::{Circuit, Form, Gate, Sink, Source};
use super::literal::{Lit, Var};
use super::qbf::{Cnf, Prefix, Quantifier};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The size of a formula as QDIMACS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub variables: u64,
    pub clauses: u64,
    pub alternations: u64,
}

#[derive(Default)]
struct Tally {
    form: Form,
    quantifiers: Vec<Option<Quantifier>>,
    used: Vec<bool>,
    /// Without the clauses that define gates, and with them.
    demands: u64,
    clauses: u64,
    has_empty_clause: bool,
}

impl Sink for Tally {
    fn form(&self) -> Form {
        self.form
    }

    fn variable(&mut self, _: Var, quantifier: Option<Quantifier>) {
        self.quantifiers.push(quantifier);
        self.used.push(false);
    }

    fn clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.demands += 1;
        self.has_empty_clause |= clause.is_empty();
        self.count(clause)
    }

    fn gate(&mut self, gate: &Gate) -> Result<()> {
        gate.clauses(|clause| self.count(clause))
    }
}

impl Tally {
    fn count(&mut self, clause: &[Lit]) -> Result<()> {
        self.clauses += 1;
        for lit in clause {
            self.used[lit.var().index()] = true;
        }
        Ok(())
    }

    fn ends_universally(&self) -> bool {
        let mut inwards = self.quantifiers.iter().zip(&self.used);
        let last = inwards.rfind(|&(_, &used)| used);
        last.is_some_and(|(q, _)| *q == Some(Quantifier::Forall))
    }
}

/// A source mended to be strict: it has a clause, none is empty, and its last block is existential.
#[derive(Clone, Copy)]
enum Strict<'a> {
    Whole(&'a dyn Source),
    Padded(&'a dyn Source),
    Constant(bool),
}

impl Source for Strict<'_> {
    fn build(&self, circuit: &mut Circuit) -> Result<()> {
        match self {
            Strict::Whole(source) => return source.build(circuit),
            Strict::Padded(source) => source.build(circuit)?,
            Strict::Constant(_) => {}
        }
        let pad = circuit.helper();
        circuit.clause([pad]);
        if let Strict::Constant(false) = self {
            circuit.clause([!pad]);
        }
        Ok(())
    }
}

/// What must be known about a formula before its first line is written.
pub(crate) struct Census<'a> {
    original: &'a dyn Source,
    source: Strict<'a>,
    budget: &'a Budget,
    tally: Tally,
    /// Each variable's number in the file, or 0 if it occurs nowhere.
    numbers: Vec<i32>,
}

impl<'a> Census<'a> {
    pub(crate) fn take(source: &'a dyn Source, budget: &'a Budget) -> Result<Self> {
        Census::in_form(source, Form::Clauses, budget)
    }

    fn in_form(original: &'a dyn Source, form: Form, budget: &'a Budget) -> Result<Self> {
        let count = |source: &dyn Source| {
            let mut tally = Tally {
                form,
                ..Tally::default()
            };
            Circuit::run(|circuit| source.build(circuit), &mut tally, budget).map(|()| tally)
        };
        let mut tally = count(original)?;
        let source = if tally.has_empty_clause || tally.demands == 0 {
            Strict::Constant(!tally.has_empty_clause)
        } else if form != Form::Gates && tally.ends_universally() {
            Strict::Padded(original)
        } else {
            Strict::Whole(original)
        };
        if !matches!(source, Strict::Whole(_)) {
            tally = count(&source)?;
        }
        let mut last = 0;
        let number = |&used: &bool| {
            last += i32::from(used);
            if used { last } else { 0 }
        };
        let numbers = tally.used.iter().map(number).collect();
        Ok(Census {
            original,
            source,
            budget,
            tally,
            numbers,
        })
    }

    /// The prefix in the file's numbering. `gates` is the quantifier of gates, if they have one.
    fn prefix(&self, gates: Option<Quantifier>) -> Prefix {
        let mut prefix = Prefix::default();
        for (quantifier, &number) in self.tally.quantifiers.iter().zip(&self.numbers) {
            if let Some(quantifier) = quantifier.or(gates).filter(|_| number > 0) {
                prefix.push(quantifier, Lit::from_dimacs(number).var());
            }
        }
        prefix
    }

    pub(crate) fn size(&self) -> Size {
        let prefix = self.prefix(Some(Quantifier::Exists));
        Size {
            variables: prefix.variables() as u64,
            clauses: self.tally.clauses,
            alternations: prefix.blocks().len() as u64 - 1,
        }
    }

    fn print(&self, out: &mut Text, part: Part) -> Result<()> {
        let (numbers, form) = (&self.numbers, self.tally.form);
        let mut printer = Printer {
            out,
            numbers,
            form,
            part,
        };
        let build = |circuit: &mut Circuit| self.source.build(circuit);
        Circuit::run(build, &mut printer, self.budget)
    }

    pub(crate) fn write_qdimacs(&self, comments: &[String], out: &mut dyn Write) -> Result<()> {
        let out = &mut Text::new(out, &QDIMACS);
        comments.iter().try_for_each(|line| out.comment(line))?;
        self.print(out, Part::Map)?;
        let size = self.size();
        out.line(format_args!("p cnf {} {}", size.variables, size.clauses))?;
        out.prefix(&self.prefix(Some(Quantifier::Exists)))?;
        self.print(out, Part::Clauses)?;
        out.flush()
    }

    /// The circuit has gates where the clauses have helper variables, so it is counted anew.
    pub(crate) fn write_qcir(&self, comments: &[String], out: &mut dyn Write) -> Result<()> {
        Census::in_form(self.original, Form::Gates, self.budget)?.write_gates(comments, out)
    }

    /// Each demand becomes a gate, numbered after the others, and the output joins them.
    fn write_gates(&self, comments: &[String], out: &mut dyn Write) -> Result<()> {
        let out = &mut Text::new(out, &QCIR);
        let first = self.size().variables as i32 + 1;
        let output = first + self.tally.demands as i32;
        out.line(format_args!("#QCIR-G14 {output}"))?;
        comments.iter().try_for_each(|line| out.comment(line))?;
        self.print(out, Part::Map)?;
        out.prefix(&self.prefix(None))?;
        out.line(format_args!("output({output})"))?;
        self.print(out, Part::Gates { next: first })?;
        out.list(format_args!("{output} = and("), first..output)?;
        out.flush()
    }
}

pub(crate) fn write_dimacs(
    cnf: &Cnf,
    comments: &[String],
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<()> {
    let out = &mut Text::new(out, &QDIMACS);
    comments.iter().try_for_each(|line| out.comment(line))?;
    let (variables, clauses) = (cnf.variables, cnf.clauses.len());
    out.line(format_args!("p cnf {variables} {clauses}"))?;
    for (index, clause) in cnf.clauses.iter().enumerate() {
        if index.is_multiple_of(4096) {
            budget.check()?;
        }
        out.list("", clause.iter().map(|lit| lit.to_dimacs()))?;
    }
    out.flush()
}

enum Part {
    Map,
    Clauses,
    /// With the number of the gate for the next clause.
    Gates {
        next: i32,
    },
}

struct Printer<'a, 'b> {
    out: &'a mut Text<'b>,
    numbers: &'a [i32],
    form: Form,
    part: Part,
}

fn renumber(numbers: &[i32], lit: Lit) -> i32 {
    numbers[lit.var().index()] * lit.to_dimacs().signum()
}

impl Sink for Printer<'_, '_> {
    fn form(&self) -> Form {
        self.form
    }

    fn label(&mut self, lit: Lit, label: &dyn Display) -> Result<()> {
        match (&self.part, renumber(self.numbers, lit)) {
            (Part::Map, number) if number != 0 => {
                self.out.comment(&format!("var {number} {label}"))
            }
            _ => Ok(()),
        }
    }

    fn clause(&mut self, clause: &[Lit]) -> Result<()> {
        let numbers = clause.iter().map(|&lit| renumber(self.numbers, lit));
        match &mut self.part {
            Part::Map => Ok(()),
            Part::Clauses => self.out.list("", numbers),
            Part::Gates { next } => {
                *next += 1;
                self.out.list(format_args!("{} = or(", *next - 1), numbers)
            }
        }
    }

    fn gate(&mut self, gate: &Gate) -> Result<()> {
        if !matches!(self.part, Part::Gates { .. }) {
            return gate.clauses(|clause| self.clause(clause));
        }
        let output = renumber(self.numbers, gate.output);
        let (name, sign) = if output > 0 { ("and", 1) } else { ("or", -1) };
        let number = |&lit| sign * renumber(self.numbers, lit);
        let inputs = gate.inputs.iter().map(number);
        let output = output.abs();
        self.out.list(format_args!("{output} = {name}("), inputs)
    }
}

/// How a format writes comments, quantifier blocks and lists of numbers.
struct Syntax {
    comment: char,
    /// What opens an existential block, and a universal one.
    blocks: [&'static str; 2],
    between: &'static str,
    end: &'static str,
}

const QDIMACS: Syntax = Syntax {
    comment: 'c',
    blocks: ["e ", "a "],
    between: " ",
    end: " 0",
};
const QCIR: Syntax = Syntax {
    comment: '#',
    blocks: ["exists(", "forall("],
    between: ", ",
    end: ")",
};

/// Buffered lines of text.
struct Text<'a> {
    out: std::io::BufWriter<&'a mut dyn Write>,
    syntax: &'static Syntax,
}

impl<'a> Text<'a> {
    fn new(out: &'a mut dyn Write, syntax: &'static Syntax) -> Self {
        let out = std::io::BufWriter::with_capacity(1 << 16, out);
        Text { out, syntax }
    }

    fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self.out, "{text}").map_err(Error::failed)
    }

    /// A line break in a user's name for a cell must not end the comment.
    fn comment(&mut self, text: &str) -> Result<()> {
        let (mark, text) = (self.syntax.comment, text.replace(char::is_control, " "));
        self.line(format_args!("{mark} {text}"))
    }

    fn list(&mut self, head: impl Display, numbers: impl Iterator<Item = i32>) -> Result<()> {
        let Syntax { between, end, .. } = self.syntax;
        self.line(format_args!("{head}{}{end}", numbers.format(between)))
    }

    fn prefix(&mut self, prefix: &Prefix) -> Result<()> {
        prefix.blocks().iter().try_for_each(|(quantifier, vars)| {
            let numbers = vars.iter().map(|var| var.positive().to_dimacs());
            self.list(self.syntax.blocks[*quantifier as usize], numbers)
        })
    }

    fn flush(&mut self) -> Result<()> {
        self.out.flush().map_err(Error::failed)
    }
}
