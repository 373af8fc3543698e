//! A circuit of conjunctions, in which a file may use a name before it defines it.

use std::fmt::Display;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::budget::PollCounter;
use crate::error::{Result, quoted, refuse};

/// A node's number, from 1, or its negative for the negation. Files are too short to overflow it.
pub(super) type Wire = i32;

pub(super) fn node(wire: Wire) -> usize {
    wire.unsigned_abs() as usize - 1
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Node {
    Undefined,
    Variable,
    And(Box<[Wire]>),
}

pub(super) struct Circuit {
    pub nodes: Vec<Node>,
    /// The conjunctions, each after those that it reads.
    pub order: Vec<usize>,
}

impl Circuit {
    pub(super) fn inputs(&self, node: usize) -> &[Wire] {
        match &self.nodes[node] {
            Node::And(inputs) => inputs,
            _ => &[],
        }
    }

    /// The conjunctions that may become part of those that read them, which spares the SAT solver
    /// their variables. None is a root or is read negated, and each is read once or is small.
    pub(super) fn mergeable(&self, roots: impl IntoIterator<Item = Wire>) -> Vec<bool> {
        const SMALL: u32 = 64;
        let mut is_mergeable = vec![false; self.nodes.len()];
        let (mut readers, mut sizes) = (vec![0u32; self.nodes.len()], vec![1; self.nodes.len()]);
        for &gate in &self.order {
            is_mergeable[gate] = true;
            for &input in self.inputs(gate) {
                readers[node(input)] += 1;
                is_mergeable[node(input)] &= input > 0;
            }
        }
        for root in roots {
            is_mergeable[node(root)] = false;
        }
        for &gate in &self.order {
            let below = self.inputs(gate).iter().map(|&input| sizes[node(input)]);
            let size = below.fold(1, u32::saturating_add);
            is_mergeable[gate] &= readers[gate] <= 1 || size <= SMALL;
            sizes[gate] = if is_mergeable[gate] { size } else { 1 };
        }
        is_mergeable
    }
}

#[derive(Default)]
pub(super) struct Draft<Name> {
    pub nodes: Vec<Node>,
    pub names: FxHashMap<Name, Wire>,
}

impl<Name: Copy + Eq + Hash + Display> Draft<Name> {
    pub(super) fn wire(&mut self, name: Name) -> Wire {
        *self.names.entry(name).or_insert_with(|| {
            self.nodes.push(Node::Undefined);
            self.nodes.len() as Wire
        })
    }

    pub(super) fn define(&mut self, name: Name, definition: Node) -> Result<Wire> {
        let wire = self.wire(name);
        if std::mem::replace(&mut self.nodes[node(wire)], definition) != Node::Undefined {
            refuse!("{} is defined twice", quoted(&name.to_string()));
        }
        Ok(wire)
    }

    /// A conjunction without a name.
    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Wire>) -> Wire {
        self.nodes.push(Node::And(inputs.into_iter().collect()));
        self.nodes.len() as Wire
    }

    /// The first of these nodes that has a name.
    fn name(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        let names: FxHashMap<_, _> = self.names.iter().map(|(k, &v)| (node(v), k)).collect();
        let name = nodes.into_iter().find_map(|node| names.get(&node));
        quoted(&name.map(|name| name.to_string()).unwrap_or_default())
    }

    /// Refuses what is undefined or circular. The search has its own stack, for deep circuits.
    pub(super) fn finish(self, poll: &mut PollCounter) -> Result<Circuit> {
        let mut is_entered = vec![false; self.nodes.len()];
        let mut is_done = vec![false; self.nodes.len()];
        let (mut order, mut path) = (Vec::new(), Vec::new());
        for root in 0..self.nodes.len() {
            path.push((root, 0));
            while let Some((here, next)) = path.pop() {
                poll.step()?;
                let inputs = match &self.nodes[here] {
                    Node::Undefined => refuse!("{} is never defined", self.name([here])),
                    Node::And(inputs) if !is_done[here] => inputs,
                    _ => continue,
                };
                if next == 0 && std::mem::replace(&mut is_entered[here], true) {
                    let circle = path.iter().rev().map(|&(node, _)| node);
                    refuse!("the gate {} depends on itself", self.name(circle));
                }
                match inputs.get(next) {
                    Some(&input) => path.extend([(here, next + 1), (node(input), 0)]),
                    None => {
                        is_done[here] = true;
                        order.push(here);
                    }
                }
            }
        }
        let nodes = self.nodes;
        Ok(Circuit { nodes, order })
    }
}
