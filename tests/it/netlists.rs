//! Formulas and AIGER strategies as the tests read them, with two judges of their own: trying
//! every play, and ABC.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::Command;

use itertools::Itertools;

fn numbers<T: std::str::FromStr>(text: &str) -> Vec<T> {
    let words = text.split([' ', ',', '(', ')']);
    words.filter_map(|word| word.parse().ok()).collect()
}

/// Tidy QDIMACS, or QCIR whose names are numbers.
#[derive(Default)]
pub struct Matrix {
    /// Each variable, and whether it is existential.
    pub prefix: Vec<(i64, bool)>,
    gates: BTreeMap<i64, (String, Vec<i64>)>,
    output: i64,
}

impl Matrix {
    pub fn new(text: &str) -> Self {
        const CLAUSES: i64 = 1 << 40;
        let (mut matrix, mut clauses) = (Self::default(), Vec::new());
        for line in text.lines().filter(|l| !l.starts_with(['c', '#', 'p'])) {
            let mut list: Vec<i64> = numbers(line);
            list.retain(|&number| number != 0);
            if let Some((kind, _)) = line.split_once("= ").and_then(|p| p.1.split_once('(')) {
                matrix.gates.insert(list.remove(0), (kind.into(), list));
            } else if line.starts_with('o') {
                matrix.output = list[0];
            } else if line.starts_with(['e', 'a', 'f']) {
                let block = list.iter().map(|&name| (name, line.starts_with('e')));
                matrix.prefix.extend(block);
            } else {
                clauses.push(CLAUSES + 1 + clauses.len() as i64);
                matrix
                    .gates
                    .insert(clauses[clauses.len() - 1], ("or".into(), list));
            }
        }
        if matrix.output == 0 {
            matrix.output = CLAUSES;
            matrix.gates.insert(CLAUSES, ("and".into(), clauses));
        }
        matrix
    }

    fn holds(&self, lit: i64, values: &BTreeMap<i64, bool>) -> bool {
        let Some((kind, inputs)) = self.gates.get(&lit.abs()) else {
            return values[&lit.abs()] == (lit > 0);
        };
        let inputs = inputs.iter().map(|&l| self.holds(l, values)).collect_vec();
        let value = match &**kind {
            "and" => !inputs.contains(&false),
            "or" => inputs.contains(&true),
            "xor" => inputs[0] != inputs[1],
            _ => inputs[if inputs[0] { 1 } else { 2 }],
        };
        value == (lit > 0)
    }
}

/// The inputs are the nodes from 1, and the gates follow them in order.
#[derive(Clone, Debug)]
pub struct Aag {
    pub inputs: Vec<i64>,
    pub gates: Vec<[usize; 2]>,
    pub outputs: Vec<(i64, usize)>,
    pub result: bool,
}

impl Aag {
    /// Asserts the form that cbsolve writes.
    pub fn new(text: &str) -> Self {
        let lines = text.lines().map(numbers::<usize>).collect_vec();
        let [_, inputs, _, outputs, gates] = lines[0][..] else {
            panic!("{text}");
        };
        let (literals, rest) = lines[1 + inputs..].split_at(outputs);
        let mut names = rest[gates..].iter().flatten().map(|&name| name as i64);
        let aag = Self {
            inputs: names.by_ref().take(inputs).collect(),
            gates: rest[..gates]
                .iter()
                .map(|gate| [gate[1], gate[2]])
                .collect(),
            outputs: names.zip(literals.iter().map(|line| line[0])).collect(),
            result: literals[outputs - 1] == [1],
        };
        assert_eq!(aag.text(), text);
        aag
    }

    pub fn nodes(&self) -> usize {
        1 + self.inputs.len() + self.gates.len()
    }

    pub fn text(&self) -> String {
        let (i, o, a) = (self.inputs.len(), self.outputs.len(), self.gates.len());
        let mut lines = vec![format!("aag {} {i} 0 {} {a}", i + a, o + 1)];
        lines.extend((1..=i).map(|node| (2 * node).to_string()));
        lines.extend(self.outputs.iter().map(|output| output.1.to_string()));
        lines.push(u8::from(self.result).to_string());
        let gates = self.gates.iter().zip(i + 1..);
        lines.extend(gates.map(|([a, b], node)| format!("{} {a} {b}", 2 * node)));
        lines.extend((self.inputs.iter().enumerate()).map(|(n, name)| format!("i{n} {name}")));
        lines.extend((self.outputs.iter().enumerate()).map(|(n, o)| format!("o{n} {}", o.0)));
        lines.push(format!("o{o} result\n"));
        lines.join("\n")
    }

    /// Whether the players have the right variables, and no output is wired to a later one.
    pub fn is_fair(&self, matrix: &Matrix) -> bool {
        let place = |name| matrix.prefix.iter().position(|v| v.0 == name).unwrap();
        let owned = |is_existential| -> BTreeSet<_> {
            let variables = matrix.prefix.iter().filter(|v| v.1 == is_existential);
            variables.map(|v| v.0).collect()
        };
        let mut latest = vec![None];
        latest.extend(self.inputs.iter().map(|&name| Some(place(name))));
        for [a, b] in &self.gates {
            latest.push(latest[a / 2].max(latest[b / 2]));
        }
        owned(!self.result) == self.inputs.iter().copied().collect()
            && owned(self.result) == self.outputs.iter().map(|output| output.0).collect()
            && (self.outputs.iter()).all(|&(name, lit)| latest[lit / 2] < Some(place(name)))
    }

    /// Whether every play gives the matrix the value `result`, fairly or not.
    pub fn prevails(&self, matrix: &Matrix) -> bool {
        (0..1u32 << self.inputs.len()).all(|play| {
            let mut nodes = vec![false];
            nodes.extend((0..self.inputs.len()).map(|bit| play >> bit & 1 == 1));
            let of = |nodes: &[bool], lit: usize| nodes[lit / 2] != (lit % 2 == 1);
            for &[a, b] in &self.gates {
                nodes.push(of(&nodes, a) && of(&nodes, b));
            }
            let given = self.inputs.iter().copied().zip(nodes[1..].iter().copied());
            let chosen = (self.outputs.iter()).map(|&(name, lit)| (name, of(&nodes, lit)));
            matrix.holds(matrix.output, &given.chain(chosen).collect()) == self.result
        })
    }

    /// A circuit in BLIF whose one output is true where the strategy loses.
    pub fn miter(&self, matrix: &Matrix) -> String {
        let inputs = self.inputs.iter().map(|name| format!(" v{name}")).join("");
        let mut blif = format!(".model miter\n.inputs idle{inputs}\n.outputs loses\n.names n0\n");
        // Each cube lists the values of the wires, where `-` is either.
        let mut table = |name: String, wires: &[(String, bool)], cubes: &[&str], value: u8| {
            let unique = |n| format!("{name}_{n}");
            for (n, (wire, sign)) in wires.iter().enumerate() {
                writeln!(blif, ".names {wire} {}\n{} 1", unique(n), u8::from(*sign)).unwrap();
            }
            let columns = (0..wires.len()).map(unique).join(" ");
            writeln!(blif, ".names {columns} {name}").unwrap();
            (cubes.iter()).for_each(|cube| writeln!(blif, "{cube} {value}").unwrap());
        };
        let own = |lit: usize| (format!("n{}", lit / 2), lit.is_multiple_of(2));
        let its = |lit: i64| (format!("v{}", lit.abs()), lit > 0);
        for (&name, node) in self.inputs.iter().zip(1..) {
            table(format!("n{node}"), &[its(name)], &["1"], 1);
        }
        for (gate, node) in self.gates.iter().zip(self.inputs.len() + 1..) {
            table(format!("n{node}"), &gate.map(own), &["11"], 1);
        }
        for &(name, lit) in &self.outputs {
            table(format!("v{name}"), &[own(lit)], &["1"], 1);
        }
        for (name, (kind, inputs)) in &matrix.gates {
            let (name, mut wires) = (
                format!("v{name}"),
                inputs.iter().copied().map(its).collect_vec(),
            );
            // A constant that changes nothing keeps the list from being empty.
            if let "and" | "or" = &**kind {
                wires.push(own(usize::from(kind == "and")));
            }
            match &**kind {
                "and" => table(name, &wires, &[&"1".repeat(wires.len())], 1),
                "or" => table(name, &wires, &[&"0".repeat(wires.len())], 0),
                "xor" => table(name, &wires, &["10", "01"], 1),
                _ => table(name, &wires, &["11-", "0-1"], 1),
            }
        }
        let losing = if self.result { "0" } else { "1" };
        table("loses".into(), &[its(matrix.output)], &[losing], 1);
        blif + ".end\n"
    }
}

/// For each miter, whether ABC proves that its output is never true.
pub fn abc_proves(miters: &[String]) -> Vec<bool> {
    let (folder, mut script) = (tempfile::tempdir().unwrap(), String::new());
    for (index, miter) in miters.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.blif")), miter).unwrap();
        writeln!(script, "read_blif {index}.blif; strash; dsat").unwrap();
    }
    std::fs::write(folder.path().join("script"), script).unwrap();
    let mut abc = Command::new("berkeley-abc");
    let output = abc.args(["-f", "script"]).current_dir(&folder).output();
    let output = output.expect("berkeley-abc is installed");
    assert!(output.status.success(), "ABC: {}", output.status);
    let text = String::from_utf8(output.stdout).unwrap();
    let answers = text
        .split_whitespace()
        .filter(|w| w.ends_with("SATISFIABLE"));
    let answers = answers.map(|word| word == "UNSATISFIABLE").collect_vec();
    assert_eq!(
        answers.len(),
        miters.len(),
        "{:?}",
        text.lines().tail(5).collect_vec()
    );
    answers
}
