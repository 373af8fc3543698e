//! The checker's own reader of QDIMACS.

use itertools::Itertools;

use super::circuit::{Draft, Node, Wire, node};
use super::formula::{Formula, Variable};
use crate::budget::{Budget, PollCounter};
use crate::error::{Result, quoted, refuse};

fn is_comment(word: &str) -> bool {
    word.starts_with(['c', 'C', '#', '%'])
}

pub(super) fn read(text: &str, budget: &Budget) -> Result<Formula> {
    let mut lines = (1u64..).zip(text.lines().map(str::trim));
    let Some((number, first)) = lines.find(|(_, line)| !line.is_empty() && !is_comment(line))
    else {
        refuse!("there is no header `p cnf VARIABLES CLAUSES`");
    };
    let (declared, stated) = header(first).map_err(|e| e.at_line(number))?;
    let (mut reader, mut poll) = (Reader::default(), PollCounter::new(budget));
    for (number, line) in lines {
        if line == "%" && reader.clauses.len() == stated {
            break;
        }
        for word in line.split_whitespace().take_while(|word| !is_comment(word)) {
            poll.step()?;
            (reader.word(word, declared)).map_err(|e| e.at_line(number))?;
        }
    }
    let Reader { mut draft, .. } = reader;
    if reader.block.is_some() || !reader.falsified.is_empty() {
        refuse!("the last block or clause does not end with 0; was the file cut short?");
    }
    if reader.clauses.len() != stated {
        let found = reader.clauses.len();
        refuse!("the header states {stated} clauses but {found} follow");
    }
    let is_free = |&(_, &wire): &(&u32, &Wire)| draft.nodes[node(wire)] == Node::Undefined;
    let free = draft.names.iter().filter(is_free).map(|(&name, _)| name);
    let free = free.sorted().map(|name| declare(&mut draft, name, true));
    let mut prefix: Vec<Variable> = free.try_collect()?;
    prefix.extend(reader.prefix);
    Ok(Formula {
        prefix,
        output: draft.and(reader.clauses),
        matrix: draft.finish(&mut poll)?,
        declared,
    })
}

fn header(line: &str) -> Result<(u32, usize)> {
    let lower = line.to_ascii_lowercase();
    let words = lower.split_whitespace().take(5).collect_vec();
    if let ["p", "cnf", variables, clauses] | ["p", "cnf", variables, clauses, "c"] = words[..]
        && let Some(counts) = variables.parse().ok().zip(clauses.parse().ok())
    {
        return Ok(counts);
    }
    let found = quoted(line);
    refuse!("expected QCIR or the header `p cnf VARIABLES CLAUSES`, found {found}")
}

fn declare(draft: &mut Draft<u32>, name: u32, is_existential: bool) -> Result<Variable> {
    Ok(Variable {
        name: name.to_string(),
        is_existential,
        wire: draft.define(name, Node::Variable)?,
    })
}

#[derive(Default)]
struct Reader {
    draft: Draft<u32>,
    prefix: Vec<Variable>,
    /// Whether the open block is existential.
    block: Option<bool>,
    /// The negations of the open clause's literals.
    falsified: Vec<Wire>,
    clauses: Vec<Wire>,
}

impl Reader {
    fn word(&mut self, word: &str, declared: u32) -> Result<()> {
        if let "e" | "E" | "a" | "A" = word {
            if self.block.is_some() || !self.clauses.is_empty() || !self.falsified.is_empty() {
                refuse!("a quantifier block inside a block, or after a clause");
            }
            self.block = Some(word.eq_ignore_ascii_case("e"));
            return Ok(());
        }
        let is_declared = |number: &i32| number.unsigned_abs() <= declared;
        let Some(number) = word.parse().ok().filter(is_declared) else {
            let found = quoted(word);
            refuse!("expected a literal of the {declared} variables, found {found}");
        };
        match (self.block, number) {
            (Some(_), 0) => self.block = None,
            (Some(_), ..0) => refuse!("{number} is negative, in a quantifier block"),
            (Some(is_existential), _) => {
                let variable = declare(&mut self.draft, number.unsigned_abs(), is_existential)?;
                self.prefix.push(variable);
            }
            (None, 0) => self.clauses.push(-self.draft.and(self.falsified.drain(..))),
            (None, _) => {
                let wire = self.draft.wire(number.unsigned_abs());
                self.falsified.push(-number.signum() * wire);
            }
        }
        Ok(())
    }
}
