//! Reading prenex QCIR-G14.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::literal::{Lit, Var};
use super::network::{Network, Tseitin};
use super::qbf::{Formula, Quantifier};
use crate::budget::Budget;
use crate::error::{Result, quoted, refuse};
use crate::text_file::check_room;

/// The lines that hold more than a comment, with their numbers.
fn statements(text: &str) -> impl Iterator<Item = (u64, &str)> {
    let bare = (text.lines()).map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

/// Q-sage leaves out the line `#QCIR-G14`, so the first statement tells.
pub(super) fn is_qcir(text: &str) -> bool {
    let first = statements(text).next();
    let head = first.and_then(|(_, line)| line.split_once('('));
    head.is_some_and(|(word, _)| {
        let words = ["free", "exists", "forall", "output"];
        words.iter().any(|w| word.trim().eq_ignore_ascii_case(w))
    })
}

pub(super) fn read(text: &str, budget: &Budget) -> Result<Formula> {
    let mut reader = Reader::default();
    let mut last = 1;
    for (number, line) in statements(text) {
        budget.check()?;
        let gates = reader.definitions.len();
        if gates == reader.definitions.capacity() {
            // The table is about to double.
            check_room(budget, 3 * gates * size_of::<(&str, Definition)>())?;
        }
        last = number;
        (reader.statement(number, line)).map_err(|e| e.at_line(number))?;
    }
    reader.wire_gates(budget)?;
    (reader.finish(budget)).map_err(|e| e.at_line(last))
}

fn items(list: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_empty = list.trim().is_empty();
    list.split(',').map(str::trim).filter(move |_| !is_empty)
}

/// A gate as the file states it.
#[derive(Clone, Copy)]
struct Definition<'a> {
    line: u64,
    kind: &'a str,
    inputs: &'a str,
    /// Whether its inputs have been asked for. It has no wire until they all have one.
    is_open: bool,
}

/// A wire is a [`Var`]: first the declared variables, then one for each conjunction.
#[derive(Default)]
struct Reader<'a> {
    wires: FxHashMap<&'a str, Lit>,
    variables: Vec<(Quantifier, &'a str)>,
    /// The inputs of each conjunction. Every gate is made of these.
    conjunctions: Vec<Vec<Lit>>,
    /// The gates in the order of the file.
    gates: Vec<&'a str>,
    definitions: FxHashMap<&'a str, Definition<'a>>,
    output: Option<&'a str>,
}

impl<'a> Reader<'a> {
    fn statement(&mut self, number: u64, line: &'a str) -> Result<()> {
        let Some((head, list)) = line.strip_suffix(')').and_then(|l| l.split_once('(')) else {
            let found = quoted(line);
            refuse!("expected a statement such as `g = and(a, -b)`, found {found}");
        };
        if let Some((name, kind)) = head.split_once('=') {
            return self.note_gate(number, name.trim(), kind.trim(), list);
        }
        let items = items(list).collect_vec();
        match (&*head.trim().to_ascii_lowercase(), &items[..]) {
            ("free", _) if !self.variables.is_empty() => {
                refuse!("free variables must come before the quantifiers")
            }
            ("free" | "exists", _) => self.declare(Quantifier::Exists, &items)?,
            ("forall", _) => self.declare(Quantifier::Forall, &items)?,
            ("output", _) if self.output.is_some() => {
                refuse!("a second output; a file holds one formula")
            }
            ("output", &[output]) => self.output = Some(output),
            ("output", _) => refuse!("the output must be one literal"),
            _ => refuse!(
                "{} is not free, exists, forall or output",
                quoted(head.trim())
            ),
        }
        Ok(())
    }

    fn declare(&mut self, quantifier: Quantifier, names: &[&'a str]) -> Result<()> {
        if !self.gates.is_empty() {
            refuse!(
                "a quantifier block after a gate; all blocks must come first, as in prenex QCIR"
            );
        }
        for name in names {
            self.define(name, Var::new(self.variables.len()).positive())?;
            self.variables.push((quantifier, name));
        }
        Ok(())
    }

    fn note_gate(
        &mut self,
        line: u64,
        name: &'a str,
        kind: &'a str,
        inputs: &'a str,
    ) -> Result<()> {
        if kind.eq_ignore_ascii_case("exists") || kind.eq_ignore_ascii_case("forall") {
            refuse!(
                "a quantifier among the gates; only prenex QCIR can be read, so move it to the top"
            );
        }
        let gate = Definition {
            line,
            kind,
            inputs,
            is_open: false,
        };
        match self.definitions.insert(name, gate) {
            None if !self.wires.contains_key(name) => self.gates.push(name),
            Some(old)
                if old.kind.eq_ignore_ascii_case(kind) && items(old.inputs).eq(items(inputs)) => {}
            _ => refuse!("{} is defined twice, in different ways", quoted(name)),
        }
        Ok(())
    }

    /// Gives each gate a wire after its inputs, which the file may define later. The search has
    /// its own stack, since a circuit may be deep.
    fn wire_gates(&mut self, budget: &Budget) -> Result<()> {
        let mut stack = Vec::from_iter(self.gates.iter().rev().map(|&name| (name, false)));
        while let Some((name, is_ready)) = stack.pop() {
            budget.check()?;
            let is_wired = self.wires.contains_key(name);
            let unwired = self.definitions.get_mut(name).filter(|_| !is_wired);
            let Some(gate) = unwired else { continue };
            let (line, kind, inputs) = (gate.line, gate.kind, gate.inputs);
            if is_ready {
                let wire = self.gate(&kind.to_ascii_lowercase(), inputs);
                let defined = wire.and_then(|wire| self.define(name, wire));
                defined.map_err(|e| e.at_line(line))?;
            } else if std::mem::replace(&mut gate.is_open, true) {
                refuse!("line {line}: the gate {} depends on itself", quoted(name));
            } else {
                stack.push((name, true));
                let names = items(inputs).map(|input| input.trim_start_matches('-').trim_start());
                stack.extend(names.rev().map(|input| (input, false)));
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &'a str, wire: Lit) -> Result<()> {
        if name.is_empty() || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
            refuse!("{} is not a name of letters, digits and _", quoted(name));
        }
        if self.wires.insert(name, wire).is_some() {
            refuse!("{} is defined twice", quoted(name));
        }
        Ok(())
    }

    fn wire(&self, literal: &str) -> Option<Lit> {
        match literal.strip_prefix('-') {
            Some(name) => self.wires.get(name.trim_start()).map(|&wire| !wire),
            None => self.wires.get(literal).copied(),
        }
    }

    fn gate(&mut self, kind: &str, list: &str) -> Result<Lit> {
        let input = |literal: &str| match self.wire(literal) {
            Some(wire) => Ok(wire),
            None => refuse!("{} is no variable and no gate", quoted(literal)),
        };
        let inputs = items(list).map(input).collect::<Result<Vec<_>>>()?;
        Ok(match (kind, &inputs[..]) {
            ("and", _) => self.all(inputs),
            ("or", _) => !self.all(inputs.into_iter().map(|wire| !wire).collect()),
            ("xor", &[a, b]) => self.either(a, !b, b),
            ("ite", &[condition, then, otherwise]) => self.either(condition, then, otherwise),
            ("xor", _) => refuse!("xor takes 2 inputs, not {}", inputs.len()),
            ("ite", _) => refuse!("ite takes 3 inputs, not {}", inputs.len()),
            _ => refuse!("{} is not and, or, xor or ite", quoted(kind)),
        })
    }

    fn all(&mut self, inputs: Vec<Lit>) -> Lit {
        self.conjunctions.push(inputs);
        Var::new(self.variables.len() + self.conjunctions.len() - 1).positive()
    }

    fn either(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let fails = [vec![condition, !then], vec![!condition, !otherwise]];
        let holds = fails.map(|inputs| !self.all(inputs));
        self.all(holds.into())
    }

    fn finish(self, budget: &Budget) -> Result<Formula> {
        let Some(output) = self.output else {
            refuse!("there is no line `output(LITERAL)`; was the file cut short?");
        };
        let Some(output) = self.wire(output) else {
            let output = quoted(output);
            refuse!("the output {output} is never defined; was the file cut short?");
        };
        let network = Network {
            quantifiers: self.variables.iter().map(|&(q, _)| q).collect(),
            conjunctions: self.conjunctions,
            output,
        };
        let (Tseitin { qbf, gates }, placed) = network.clauses(budget)?;

        let names = self.variables.iter().map(|&(_, name)| name);
        let number = |name: &str| name.parse().ok().filter(|_| !name.starts_with('0'));
        let (stated, names) = match names.clone().map(number).collect::<Option<Vec<i32>>>() {
            Some(numbers) => (numbers, None),
            None => (
                (1..).take(names.len()).collect(),
                Some(names.map(str::to_owned).collect()),
            ),
        };
        let mut numbers = vec![0; qbf.prefix.variables()];
        for (var, number) in placed.into_iter().zip_eq(stated) {
            numbers[var.index()] = number;
        }
        Ok(Formula {
            qbf,
            numbers,
            gates,
            names,
            variables: self.variables.len() as u64,
            clauses: self.gates.len() as u64,
        })
    }
}
