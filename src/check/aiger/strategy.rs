//! Reading a strategy: ASCII AIGER without latches, whose inputs and outputs all have names.

use itertools::Itertools;

use super::circuit::{Circuit, Draft, Node, Wire};
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, ErrorKind, Result, quoted, refuse};

pub(super) struct Strategy {
    pub circuit: Circuit,
    pub inputs: Vec<(String, Wire)>,
    /// Without `result`.
    pub outputs: Vec<(String, Wire)>,
    /// The truth value that it claims for the formula.
    pub verdict: bool,
}

/// As with a certificate, a file of another kind is bad input, and a damaged one is rejected.
pub(super) fn read(text: &str, budget: &Budget) -> Result<Strategy> {
    let Some(rest) = text.strip_prefix("aag ") else {
        refuse!("this is not a strategy in ASCII AIGER, which begins with `aag`");
    };
    let mut reader = Reader {
        lines: rest.lines(),
        line: 0,
        largest: 0,
        draft: Draft::default(),
        poll: PollCounter::new(budget),
    };
    let ports = reader.ports().map_err(|e| e.at_line(reader.line));
    let strategy = ports.and_then(|ports| reader.finish(ports));
    strategy.map_err(|error| match error.kind() {
        ErrorKind::BadInput => Error::failed(error),
        _ => error,
    })
}

/// An input or an output.
struct Port {
    name: Option<String>,
    literal: u64,
    wire: Wire,
}

struct Reader<'a> {
    lines: std::str::Lines<'a>,
    line: u64,
    /// The header's bound on the variables.
    largest: u64,
    /// Its names are the even literals.
    draft: Draft<u64>,
    poll: PollCounter,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Option<&'a str>> {
        self.poll.step()?;
        self.line += 1;
        Ok(self.lines.next().map(str::trim))
    }

    fn numbers(&mut self, what: &str) -> Result<Vec<u64>> {
        let Some(line) = self.next()? else {
            refuse!("expected {what}; was the file cut short?");
        };
        let numbers = line
            .split_whitespace()
            .take(10)
            .map(str::parse)
            .try_collect();
        numbers.or_else(|_| refuse!("expected {what}, found {}", quoted(line)))
    }

    /// A line of `N` literals.
    fn literals<const N: usize>(&mut self, what: &str) -> Result<[u64; N]> {
        let Ok(literals) = <[u64; N]>::try_from(self.numbers(what)?) else {
            refuse!("expected {what}, which is a line of length {N}");
        };
        if let Some(literal) = literals.iter().find(|&literal| literal / 2 > self.largest) {
            let largest = self.largest;
            refuse!("the literal {literal} is past the {largest} variables that the header states");
        }
        Ok(literals)
    }

    fn wire(&mut self, literal: u64) -> Wire {
        let wire = self.draft.wire(literal & !1);
        if literal & 1 == 0 { wire } else { -wire }
    }

    fn define(&mut self, literal: u64, node: Node) -> Result<Wire> {
        if literal < 2 || literal & 1 == 1 {
            refuse!("{literal} cannot be defined, as it is a constant or a negation");
        }
        self.draft.define(literal, node)
    }

    /// Reads the whole file, and gives the inputs and the outputs.
    fn ports(&mut self) -> Result<[Vec<Port>; 2]> {
        let header = self.numbers("the header `aag M I L O A`")?;
        let [
            largest,
            inputs,
            latches,
            outputs,
            gates,
            ref properties @ ..,
        ] = header[..]
        else {
            refuse!("expected the header `aag M I L O A`");
        };
        if latches > 0 || properties.iter().any(|&count| count > 0) {
            refuse!("a strategy has no latches and no properties");
        }
        self.largest = largest;
        let truth = self.draft.and([]);
        self.draft.define(0, Node::And([-truth].into()))?;
        let port = |literal, wire| Port {
            name: None,
            literal,
            wire,
        };
        let mut ports = [Vec::new(), Vec::new()];
        for _ in 0..inputs {
            let [literal] = self.literals("an input")?;
            ports[0].push(port(literal, self.define(literal, Node::Variable)?));
        }
        for _ in 0..outputs {
            let [literal] = self.literals("an output")?;
            ports[1].push(port(literal, self.wire(literal)));
        }
        for _ in 0..gates {
            let [literal, a, b] = self.literals("a gate")?;
            let gate = Node::And([self.wire(a), self.wire(b)].into());
            self.define(literal, gate)?;
        }
        while let Some(line) = self.next()?.filter(|&line| line != "c") {
            if !line.is_empty() {
                name_port(line, &mut ports)?;
            }
        }
        Ok(ports)
    }

    fn finish(mut self, [inputs, mut outputs]: [Vec<Port>; 2]) -> Result<Strategy> {
        let is_result = |port: &Port| port.name.as_deref() == Some("result") && port.literal < 2;
        let Some(result) = outputs.pop().filter(is_result) else {
            refuse!("the last output must be named `result`, and be the constant 0 or 1");
        };
        let named = |kind: &str, ports: Vec<Port>| -> Result<Vec<_>> {
            let name = |(index, port): (usize, Port)| match port.name {
                Some(name) => Ok((name, port.wire)),
                None => refuse!("the symbol table has no name for {kind} {index}"),
            };
            ports.into_iter().enumerate().map(name).collect()
        };
        Ok(Strategy {
            inputs: named("input", inputs)?,
            outputs: named("output", outputs)?,
            verdict: result.literal == 1,
            circuit: self.draft.finish(&mut self.poll)?,
        })
    }
}

/// Reads a line of the symbol table, such as `i0 17`.
fn name_port(line: &str, ports: &mut [Vec<Port>; 2]) -> Result<()> {
    let symbol = line.split_once(' ').and_then(|(place, name)| {
        let (kind, index) = place.split_at_checked(1)?;
        let ports = &mut ports[["i", "o"].iter().position(|&known| known == kind)?];
        Some((ports.get_mut(index.parse::<usize>().ok()?)?, name.trim()))
    });
    match symbol {
        Some((
            Port {
                name: slot @ None, ..
            },
            name,
        )) => *slot = Some(name.to_owned()),
        _ => refuse!(
            "expected the one name of an input or output, as in `i0 17`, found {}",
            quoted(line)
        ),
    }
    Ok(())
}
