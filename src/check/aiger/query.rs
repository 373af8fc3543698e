//! Putting a strategy into a formula, and asking in clauses whether it can lose.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Wire, node};
use super::formula::Formula;
use super::strategy::Strategy;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, quoted};

/// The query's variable 1 is the constant.
const TRUE: i32 = 1;
/// A wide conjunction becomes a tree of gates with so many inputs.
const GROUP: usize = 16;
/// A rejection shows at most so many of the opponent's values.
const SHOWN: usize = 100;

pub(crate) struct Query {
    /// The formula's truth value, if the clauses are unsatisfiable.
    pub verdict: bool,
    pub variables: i32,
    /// As in DIMACS: each clause ends with 0.
    pub clauses: Vec<i32>,
    /// The variables without a function, outermost first, each with its number here. The strategy
    /// must win whatever they are, even if some are the winner's.
    open: Vec<(String, i32)>,
    /// One of the winner's among them.
    forgotten: Option<String>,
}

/// Each input's or output's wire, with the place of its variable in the prefix.
type Placed = Vec<(usize, Wire)>;

impl Query {
    pub(super) fn new(strategy: &Strategy, formula: &Formula, budget: &Budget) -> Result<Query> {
        let poll = &mut PollCounter::new(budget);
        let (inputs, outputs) = place(strategy, formula)?;
        check_dependencies(strategy, formula, &inputs, &outputs)?;
        let mut query = Query {
            verdict: strategy.verdict,
            variables: TRUE,
            clauses: vec![TRUE, 0],
            open: Vec::new(),
            forgotten: None,
        };
        let mut has_function = vec![false; formula.prefix.len()];
        for &(place, _) in &outputs {
            has_function[place] = true;
        }
        let mut matrix = vec![TRUE; formula.matrix.nodes.len()];
        for (variable, _) in formula.prefix.iter().zip(has_function).filter(|v| !v.1) {
            query.variables += 1;
            matrix[node(variable.wire)] = query.variables;
            query.open.push((variable.name.clone(), query.variables));
            if variable.is_existential == strategy.verdict {
                query.forgotten.get_or_insert(variable.name.clone());
            }
        }
        let at = |place: usize| node(formula.prefix[place].wire);
        let mut functions = vec![TRUE; strategy.circuit.nodes.len()];
        for (place, wire) in inputs {
            functions[node(wire)] = matrix[at(place)];
        }
        let roots = outputs.iter().map(|&(_, wire)| wire);
        query.encode(&strategy.circuit, roots, &mut functions, poll)?;
        for (place, wire) in outputs {
            matrix[at(place)] = literal(&functions, wire);
        }
        query.encode(&formula.matrix, [formula.output], &mut matrix, poll)?;
        let holds = literal(&matrix, formula.output);
        let loses = if strategy.verdict { -holds } else { holds };
        query.clauses.extend([loses, 0]);
        Ok(query)
    }

    /// Gives a literal to `roots`, and to the conjunctions that need one. The variables have theirs.
    fn encode(
        &mut self,
        circuit: &Circuit,
        roots: impl IntoIterator<Item = Wire>,
        literals: &mut [i32],
        poll: &mut PollCounter,
    ) -> Result<()> {
        let is_merged = circuit.mergeable(roots);
        for &gate in circuit.order.iter().filter(|&&gate| !is_merged[gate]) {
            let (mut inputs, mut wires) = (Vec::new(), circuit.inputs(gate).to_vec());
            while let Some(wire) = wires.pop() {
                poll.step()?;
                match is_merged[node(wire)] {
                    true => wires.extend(circuit.inputs(node(wire))),
                    false => inputs.push(literal(literals, wire)),
                }
            }
            // The SAT solver can then learn that a whole group of a formula's clauses holds.
            while inputs.len() > 4 * GROUP {
                inputs = inputs.chunks(GROUP).map(|group| self.and(group)).collect();
            }
            literals[gate] = self.and(&inputs);
        }
        Ok(())
    }

    /// Tseitin's encoding.
    fn and(&mut self, inputs: &[i32]) -> i32 {
        let inputs = inputs.iter().copied().filter(|&input| input != TRUE);
        let inputs = inputs.collect_vec();
        match inputs[..] {
            [] => TRUE,
            [only] => only,
            _ if inputs.contains(&-TRUE) => -TRUE,
            _ => {
                self.variables += 1;
                let all = self.variables;
                (self.clauses).extend(inputs.iter().flat_map(|&input| [-all, input, 0]));
                (self.clauses).extend(inputs.iter().map(|&input| -input).chain([all, 0]));
                all
            }
        }
    }

    /// The rejection that a model of the clauses calls for.
    pub(crate) fn rejection(&self, holds: impl Fn(i32) -> bool) -> Error {
        let value = |(name, number): &(String, i32)| match holds(*number) {
            true => format!(" {name}"),
            false => format!(" -{name}"),
        };
        let mut text = format!("the strategy loses: the matrix is {}", !self.verdict);
        if !self.open.is_empty() {
            text += " after the play";
            text.extend(self.open.iter().take(SHOWN).map(value));
        }
        if self.open.len() > SHOWN {
            text += " ...";
        }
        if let Some(name) = &self.forgotten {
            text += &format!(", and the winner's variable {name} has no function");
        }
        Error::failed(text)
    }
}

fn literal(literals: &[i32], wire: Wire) -> i32 {
    wire.signum() * literals[node(wire)]
}

/// Finds the variables of the inputs, which must be the loser's, and of the outputs.
fn place(strategy: &Strategy, formula: &Formula) -> Result<(Placed, Placed)> {
    let names = formula.prefix.iter().map(|variable| &*variable.name);
    let places: FxHashMap<&str, usize> = names.zip(0..).collect();
    let find = |kind: &str, ports: &[(String, Wire)], is_existential: bool| {
        let reject = |name: &str, flaw: &str| {
            let name = quoted(name);
            Err(Error::failed(format_args!("the {kind} {name} {flaw}")))
        };
        if let Some(name) = ports.iter().map(|(name, _)| name).duplicates().next() {
            return reject(name, "is there twice");
        }
        let mut placed = Vec::new();
        for (name, wire) in ports {
            match (places.get(&**name), is_existential) {
                (Some(&place), _) if formula.prefix[place].is_existential == is_existential => {
                    placed.push((place, *wire));
                }
                (Some(_), true) => return reject(name, "must be existential, and is universal"),
                (Some(_), false) => return reject(name, "must be universal, and is existential"),
                (None, _) => return reject(name, "is no variable of the formula"),
            }
        }
        Ok(placed)
    };
    Ok((
        find("input", &strategy.inputs, !strategy.verdict)?,
        find("output", &strategy.outputs, strategy.verdict)?,
    ))
}

/// No path of gates may lead to an output from an input that is quantified inside it.
fn check_dependencies(
    strategy: &Strategy,
    formula: &Formula,
    inputs: &Placed,
    outputs: &Placed,
) -> Result<()> {
    let circuit = &strategy.circuit;
    let mut innermost = vec![None; circuit.nodes.len()];
    for &(place, wire) in inputs {
        innermost[node(wire)] = Some(place);
    }
    for &gate in &circuit.order {
        let read = circuit.inputs(gate).iter().map(|&w| innermost[node(w)]);
        innermost[gate] = read.max().flatten();
    }
    for &(place, wire) in outputs {
        if let Some(read) = innermost[node(wire)].filter(|&read| read > place) {
            let (output, input) = (&formula.prefix[place].name, &formula.prefix[read].name);
            return Err(Error::failed(format_args!(
                "the function for variable {output} reads variable {input}, which is chosen later"
            )));
        }
    }
    Ok(())
}
