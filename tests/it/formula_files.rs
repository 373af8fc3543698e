//! Readers for exported formulas that share nothing with the crate, and insist on strict files.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

fn numbers<'a>(words: impl Iterator<Item = &'a str>) -> Vec<i32> {
    words.map(|word| word.parse().unwrap()).collect()
}

fn has_distinct_variables(literals: &[i32]) -> bool {
    !literals.is_empty()
        && literals.iter().all(|&l| l != 0)
        && literals.iter().map(|l| l.abs()).all_unique()
}

/// Panics unless the text obeys every rule that some solver relies on. DIMACS has no prefix.
pub fn assert_strict(text: &str, is_quantified: bool) {
    assert!(text.ends_with('\n') && !text.contains('\r'));
    let mut lines = text
        .lines()
        .skip_while(|line| line.starts_with("c "))
        .peekable();
    let header = numbers(
        lines
            .next()
            .unwrap()
            .strip_prefix("p cnf ")
            .unwrap()
            .split(' '),
    );
    let list = |line: &str| numbers(line.strip_suffix(" 0").unwrap().split(' '));
    let blocks = lines
        .peeking_take_while(|line| line.starts_with(['a', 'e']))
        .map(|line| line.split_at(2))
        .collect_vec();
    let all = (1..=header[0]).collect_vec();
    if is_quantified {
        assert!(blocks.iter().tuple_windows().all(|(a, b)| a.0 != b.0));
        assert_eq!(blocks.last().unwrap().0, "e ");
        assert_eq!(
            blocks
                .iter()
                .flat_map(|block| list(block.1))
                .sorted()
                .collect_vec(),
            all
        );
    } else {
        assert!(blocks.is_empty());
    }
    let clauses = lines.map(list).collect_vec();
    assert!(!clauses.is_empty() && clauses.len() == header[1] as usize);
    assert!(clauses.iter().all(|clause| has_distinct_variables(clause)));
    let used: BTreeSet<i32> = clauses.iter().flatten().map(|l| l.abs()).collect();
    assert_eq!(Vec::from_iter(used), all);
}

struct Gate {
    name: i32,
    is_and: bool,
    inputs: Vec<i32>,
}

/// A circuit in the subset of QCIR-G14 that all readers take.
pub struct Qcir {
    /// Each variable, and whether it is existential.
    prefix: Vec<(i32, bool)>,
    gates: Vec<Gate>,
    output: i32,
}

impl Qcir {
    pub fn read(text: &str) -> Self {
        let (first, rest) = text.split_once('\n').unwrap();
        let largest: i32 = first.strip_prefix("#QCIR-G14 ").unwrap().parse().unwrap();
        let (mut prefix, mut gates, mut output) = (Vec::new(), Vec::new(), None);
        let mut defined = BTreeSet::new();
        for line in rest.lines().filter(|line| !line.starts_with('#')) {
            let (head, list) = line.strip_suffix(')').unwrap().split_once('(').unwrap();
            let list = numbers(list.split(", "));
            assert!(has_distinct_variables(&list), "{line}");
            match (head, output) {
                ("exists" | "forall", None) => {
                    assert!(list.iter().all(|&name| defined.insert(name)), "{line}");
                    prefix.extend(list.iter().map(|&name| (name, head == "exists")));
                }
                ("output", None) => output = Some(list[0]),
                (_, Some(_)) => {
                    let (name, kind) = head.split_once(" = ").unwrap();
                    let (name, is_and) = (name.parse().unwrap(), kind == "and");
                    assert!(is_and || kind == "or", "{line}");
                    assert!(list.iter().all(|l| defined.contains(&l.abs())), "{line}");
                    assert!(defined.insert(name), "{line}");
                    gates.push(Gate {
                        name,
                        is_and,
                        inputs: list,
                    });
                }
                _ => panic!("{line}"),
            }
        }
        let output = output.unwrap();
        assert!(gates.iter().any(|gate| gate.name == output));
        assert!(defined.into_iter().eq(1..=largest));
        Self {
            prefix,
            gates,
            output,
        }
    }

    pub fn is_true(&self) -> bool {
        let mut values = vec![None; self.prefix.len() + self.gates.len() + 1];
        self.search(0, &mut values, &mut HashMap::new())
    }

    /// Tries both values of each variable in turn, until the output is known without the rest.
    /// What is left to decide depends only on the open gates and variables that feed the output.
    fn search(
        &self,
        depth: usize,
        values: &mut Vec<Option<bool>>,
        known: &mut HashMap<Vec<i32>, bool>,
    ) -> bool {
        let value = |values: &[Option<bool>], l: i32| {
            values[l.unsigned_abs() as usize].map(|v| v == (l > 0))
        };
        for Gate {
            name,
            is_and,
            inputs,
        } in &self.gates
        {
            let inputs = || inputs.iter().map(|&l| value(values, l));
            values[*name as usize] = match inputs().contains(&Some(!is_and)) {
                true => Some(!is_and),
                false => (!inputs().contains(&None)).then_some(*is_and),
            };
        }
        if let Some(answer) = value(values, self.output) {
            return answer;
        }
        let mut open = BTreeSet::from([self.output]);
        for gate in self.gates.iter().rev() {
            if open.contains(&gate.name) {
                open.extend(
                    gate.inputs
                        .iter()
                        .map(|l| l.abs())
                        .filter(|&name| value(values, name).is_none()),
                );
            }
        }
        let mut rest = self.prefix[depth..].iter();
        let depth = depth + rest.position(|(name, _)| open.contains(name)).unwrap();
        let key = Vec::from_iter(open);
        if let Some(&answer) = known.get(&key) {
            return answer;
        }
        let (name, is_existential) = self.prefix[depth];
        let owner_wins = [false, true].into_iter().any(|choice| {
            values[name as usize] = Some(choice);
            self.search(depth + 1, values, known) == is_existential
        });
        values[name as usize] = None;
        known.insert(key, owner_wins == is_existential);
        owner_wins == is_existential
    }
}
