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

    /// The truth value, if there are few enough variables to try them all.
    pub fn evaluate(&self) -> Option<bool> {
        let mut values = vec![None; self.prefix.len() + self.gates.len() + 1];
        (self.prefix.len() <= 16).then(|| self.search(0, &mut values))
    }

    /// Tries both values of each variable in turn, until the output is known without the rest.
    fn search(&self, depth: usize, values: &mut [Option<bool>]) -> bool {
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
        let (name, is_existential) = self.prefix[depth];
        let owner_wins = [false, true].into_iter().any(|choice| {
            values[name as usize] = Some(choice);
            self.search(depth + 1, values) == is_existential
        });
        values[name as usize] = None;
        owner_wins == is_existential
    }

    /// The same formula by Tseitin's translation, with each gate quantified right after its inputs.
    pub fn to_qdimacs(&self) -> String {
        let mut blocks = vec![Vec::new(); self.prefix.len()];
        let mut place: HashMap<i32, usize> =
            self.prefix.iter().map(|&(name, _)| name).zip(0..).collect();
        let mut clauses = vec![vec![self.output]];
        for Gate {
            name,
            is_and,
            inputs,
        } in &self.gates
        {
            let last = inputs.iter().map(|l| place[&l.abs()]).max().unwrap();
            place.insert(*name, last);
            blocks[last].push(name);
            let sign = if *is_and { 1 } else { -1 };
            clauses.extend(inputs.iter().map(|l| vec![-sign * name, sign * l]));
            clauses.push(
                inputs
                    .iter()
                    .map(|l| -sign * l)
                    .chain([sign * name])
                    .collect(),
            );
        }
        let mut text = format!("p cnf {} {}\n", place.len(), clauses.len());
        for (&(name, is_existential), gates) in self.prefix.iter().zip(blocks) {
            let quantifier = if is_existential { 'e' } else { 'a' };
            text += &format!("{quantifier} {name} 0\ne {} 0\n", gates.iter().join(" "));
        }
        text + &clauses
            .iter()
            .map(|clause| format!("{} 0\n", clause.iter().join(" ")))
            .join("")
    }
}
