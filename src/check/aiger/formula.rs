//! A quantified formula as the checker holds it, whatever its file's format.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::circuit::{Circuit, Node, Wire};

pub(super) struct Formula {
    /// Outermost first.
    pub prefix: Vec<Variable>,
    pub matrix: Circuit,
    pub output: Wire,
    /// The numbers up to this are variables too, which occur nowhere unless they are in `prefix`.
    pub declared: u32,
}

pub(super) struct Variable {
    pub name: String,
    pub is_existential: bool,
    pub wire: Wire,
}

impl Formula {
    /// Puts into the prefix those of `names` that are declared and occur nowhere. They are free,
    /// so existential and outermost.
    pub(super) fn admit<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let known: FxHashSet<&str> = self.prefix.iter().map(|it| &*it.name).collect();
        let is_declared = |name: &&str| {
            let number = name
                .parse()
                .ok()
                .filter(|n| (1..=self.declared).contains(n));
            number.is_some_and(|number| number.to_string() == *name)
        };
        let idle = names.filter(|name| !known.contains(name));
        let variable = |name: &str| {
            self.matrix.nodes.push(Node::Variable);
            Variable {
                name: name.to_owned(),
                is_existential: true,
                wire: self.matrix.nodes.len() as Wire,
            }
        };
        let free = idle
            .filter(is_declared)
            .unique()
            .map(variable)
            .collect_vec();
        self.prefix.splice(..0, free);
    }
}
