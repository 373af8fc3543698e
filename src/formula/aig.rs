//! And-inverter graphs, and writing one as ASCII AIGER.

use std::io::{self, BufWriter, Write};
use std::ops::Not;

use rustc_hash::FxHashMap;

/// An AIGER literal: twice a node's number, and one more if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wire(usize);

impl Wire {
    pub(crate) const FALSE: Wire = Wire(0);
    pub(crate) const TRUE: Wire = Wire(1);

    pub(crate) fn negated_if(self, negate: bool) -> Wire {
        Wire(self.0 ^ usize::from(negate))
    }

    fn node(self) -> usize {
        self.0 / 2
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negated_if(true)
    }
}

/// Node 0 is the constant, the inputs follow, and then the gates. Equal gates are made once.
pub(crate) struct Aig {
    inputs: Vec<String>,
    gates: Vec<[Wire; 2]>,
    known: FxHashMap<[Wire; 2], Wire>,
    outputs: Vec<(String, Wire)>,
}

impl Aig {
    pub(crate) fn new(inputs: Vec<String>) -> Aig {
        Aig {
            inputs,
            gates: Vec::new(),
            known: FxHashMap::default(),
            outputs: Vec::new(),
        }
    }

    pub(crate) fn input(index: usize) -> Wire {
        Wire(2 * (index + 1))
    }

    pub(crate) fn output(&mut self, name: String, wire: Wire) {
        self.outputs.push((name, wire));
    }

    pub(crate) fn and(&mut self, a: Wire, b: Wire) -> Wire {
        let (low, high) = (a.min(b), a.max(b));
        if low == Wire::FALSE || low == !high {
            return Wire::FALSE;
        }
        if low == Wire::TRUE || low == high {
            return high;
        }
        *self.known.entry([high, low]).or_insert_with(|| {
            self.gates.push([high, low]);
            Wire(2 * (self.inputs.len() + self.gates.len()))
        })
    }

    /// The wires are sorted first, so that similar lists share their gates.
    pub(crate) fn all(&mut self, mut wires: Vec<Wire>) -> Wire {
        wires.sort_unstable();
        (wires.into_iter()).fold(Wire::TRUE, |all, wire| self.and(all, wire))
    }

    pub(crate) fn any(&mut self, wires: Vec<Wire>) -> Wire {
        !self.all(wires.into_iter().map(Wire::not).collect())
    }

    /// Leaves out the gates that no output reads.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (inputs, outputs) = (self.inputs.len(), self.outputs.len());
        let gates = || (inputs + 1..inputs + 1 + self.gates.len()).zip(&self.gates);
        let mut is_read = vec![true; inputs + 1];
        is_read.resize(inputs + 1 + self.gates.len(), false);
        for (_, wire) in &self.outputs {
            is_read[wire.node()] = true;
        }
        for (node, [a, b]) in gates().rev() {
            is_read[a.node()] |= is_read[node];
            is_read[b.node()] |= is_read[node];
        }
        let mut nodes = 0;
        let number = |&is_read: &bool| {
            nodes += usize::from(is_read);
            nodes - 1
        };
        let numbers: Vec<usize> = is_read.iter().map(number).collect();
        let literal = |wire: Wire| 2 * numbers[wire.node()] + wire.0 % 2;

        let mut out = BufWriter::with_capacity(1 << 16, out);
        let last = nodes - 1;
        writeln!(out, "aag {last} {inputs} 0 {outputs} {}", last - inputs)?;
        for index in 0..inputs {
            writeln!(out, "{}", literal(Aig::input(index)))?;
        }
        for &(_, wire) in &self.outputs {
            writeln!(out, "{}", literal(wire))?;
        }
        for (node, &[a, b]) in gates().filter(|&(node, _)| is_read[node]) {
            writeln!(out, "{} {} {}", 2 * numbers[node], literal(a), literal(b))?;
        }
        for (index, name) in self.inputs.iter().enumerate() {
            writeln!(out, "i{index} {name}")?;
        }
        for (index, (name, _)) in self.outputs.iter().enumerate() {
            writeln!(out, "o{index} {name}")?;
        }
        out.flush()
    }
}
