//! The checker's own reader of prenex QCIR.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::circuit::{Draft, Node, Wire};
use super::formula::{Formula, Variable};
use crate::budget::{Budget, PollCounter};
use crate::error::{Result, quoted, refuse};

fn bare(line: &str) -> &str {
    line.split_once('#').map_or(line, |(code, _)| code).trim()
}

pub(super) fn is_qcir(text: &str) -> bool {
    let first = text.lines().map(bare).find(|line| !line.is_empty());
    let opening = first.and_then(|line| line.split_once('('));
    let word = opening.map(|(word, _)| word.trim().to_ascii_lowercase());
    matches!(
        word.as_deref(),
        Some("free" | "exists" | "forall" | "output")
    )
}

pub(super) fn read(text: &str, budget: &Budget) -> Result<Formula> {
    let (mut reader, mut poll) = (Reader::default(), PollCounter::new(budget));
    for (number, line) in (1u64..).zip(text.lines().map(bare)) {
        poll.step()?;
        if !line.is_empty() {
            reader.statement(line).map_err(|e| e.at_line(number))?;
        }
    }
    let Some(output) = reader.output else {
        refuse!("there is no line `output(LITERAL)`; was the file cut short?");
    };
    Ok(Formula {
        prefix: reader.prefix,
        matrix: reader.draft.finish(&mut poll)?,
        output,
        declared: 0,
    })
}

#[derive(Default)]
struct Reader<'a> {
    draft: Draft<&'a str>,
    prefix: Vec<Variable>,
    /// The kind and inputs of each gate, which the file may repeat.
    gates: FxHashMap<&'a str, (String, Vec<Wire>)>,
    output: Option<Wire>,
}

fn checked(name: &str) -> Result<&str> {
    if name.is_empty() || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        refuse!("{} is not a name of letters, digits and _", quoted(name));
    }
    Ok(name)
}

impl<'a> Reader<'a> {
    fn statement(&mut self, line: &'a str) -> Result<()> {
        let parts = line.split_once('(');
        let Some((head, list)) = parts.and_then(|(a, b)| Some((a, b.strip_suffix(')')?))) else {
            refuse!("expected a statement of QCIR, found {}", quoted(line));
        };
        let items = match list.trim() {
            "" => Vec::new(),
            list => list.split(',').map(str::trim).collect_vec(),
        };
        let (name, kind) = head.split_once('=').unzip();
        let kind = kind.unwrap_or(head).trim().to_ascii_lowercase();
        match (name, &*kind, &items[..]) {
            (Some(name), "and" | "or" | "xor" | "ite", _) => {
                self.gate(name.trim(), kind, &items)?
            }
            (None, "output", &[output]) if self.output.is_none() => {
                self.output = Some(self.literal(output)?);
            }
            (None, "free", _) if !self.prefix.is_empty() => {
                refuse!("free variables must come before the quantifiers")
            }
            (None, "free" | "exists" | "forall", _) if self.gates.is_empty() => {
                for name in items {
                    self.prefix.push(Variable {
                        name: name.to_owned(),
                        is_existential: kind != "forall",
                        wire: self.draft.define(checked(name)?, Node::Variable)?,
                    });
                }
            }
            _ => refuse!("{} has no place here in prenex QCIR", quoted(line)),
        }
        Ok(())
    }

    fn literal(&mut self, text: &'a str) -> Result<Wire> {
        Ok(match text.strip_prefix('-') {
            Some(name) => -self.draft.wire(checked(name.trim_start())?),
            None => self.draft.wire(checked(text)?),
        })
    }

    fn gate(&mut self, name: &'a str, kind: String, items: &[&'a str]) -> Result<()> {
        let inputs: Vec<Wire> = items.iter().map(|item| self.literal(item)).try_collect()?;
        let gate = (kind, inputs);
        if self.gates.get(name) == Some(&gate) {
            return Ok(());
        }
        let draft = &mut self.draft;
        let conjuncts = match (&*gate.0, &gate.1[..]) {
            ("and", inputs) => inputs.to_vec(),
            ("or", inputs) => vec![-draft.and(inputs.iter().map(|input| -input))],
            ("xor", &[a, b]) => vec![-draft.and([a, b]), -draft.and([-a, -b])],
            ("ite", &[c, a, b]) => vec![-draft.and([c, -a]), -draft.and([-c, -b])],
            (kind, inputs) => refuse!("{kind} does not take {} inputs", inputs.len()),
        };
        draft.define(checked(name)?, Node::And(conjuncts.into()))?;
        self.gates.insert(name, gate);
        Ok(())
    }
}
