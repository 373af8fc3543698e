//! The winner's strategy, as a circuit made from what the solver has learned.
//!
//! *Skolem functions.* Each plan that left an existential block came with pinned values that win
//! whenever the plan holds, and a universal block gave up only when every move of its left some
//! plan whole. So a block plays the pins of a plan that holds, and its other variables follow
//! their definitions.
//!
//! *Herbrand functions*, after Balabanov and Jiang (*Unified QBF Certification and its
//! Applications*, 2012). Each lemma follows from the clauses and lemmas before it, and is then
//! reduced: it loses its innermost universal literals. Were the matrix true, take the first
//! reduced lemma that is false. It was true before it was reduced. So the universal player wins by
//! falsifying the lost literals of the first reduced lemma that is false.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definitions::Definitions;
use super::matrix::{Level, Matrix, PartId};
use crate::budget::{Budget, PollCounter};
use crate::error::Halt;
use crate::formula::{Aig, Clauses, Formula, Lit, Quantifier, Var, Wire};

/// What a run has learned, in the order in which it did.
#[derive(Default)]
pub(super) struct Record {
    moves: Vec<Move>,
    /// Before they were reduced. The last of a false formula has no existential literal.
    lemmas: Clauses,
}

/// Where all the parts of `plan` are satisfied, `pins` win.
struct Move {
    level: Level,
    plan: Box<[PartId]>,
    pins: Box<[Lit]>,
}

impl Record {
    pub(super) fn plan(&mut self, level: Level, plan: &[PartId], pins: &[Lit]) {
        let (plan, pins) = (plan.into(), pins.into());
        self.moves.push(Move { level, plan, pins });
    }

    pub(super) fn lemma(&mut self, clause: &[Lit]) {
        self.lemmas.push(clause);
    }

    /// The loser's variables are the inputs and the winner's the outputs. `result` comes last.
    pub(super) fn strategy(
        &self,
        formula: &Formula,
        is_true: bool,
        witness: &[Lit],
        budget: &Budget,
    ) -> Result<Aig, Halt> {
        let matrix = &Matrix::new(&formula.qbf, budget)?;
        let (winner, loser): (Vec<_>, Vec<_>) = (formula.stated_variables())
            .partition(|&(var, _)| matrix.is_existential(matrix.level(var)) == is_true);
        let mut wires = vec![Wire::FALSE; matrix.variables()];
        for (index, (var, _)) in loser.iter().enumerate() {
            wires[var.index()] = Aig::input(index);
        }
        for lit in witness {
            wires[lit.var().index()] = Wire::FALSE.negated_if(lit.is_positive());
        }
        let mut builder = Builder {
            matrix,
            aig: Aig::new(loser.into_iter().map(|(_, name)| name).collect()),
            wires,
            parts: FxHashMap::default(),
            poll: PollCounter::new(budget),
        };
        match is_true {
            true => builder.skolem(&self.moves)?,
            false => builder.herbrand(formula, &self.lemmas)?,
        }
        let Builder { mut aig, wires, .. } = builder;
        for (var, name) in winner {
            aig.output(name, wires[var.index()]);
        }
        aig.output("result".into(), Wire::FALSE.negated_if(is_true));
        Ok(aig)
    }
}

/// Gives the variables their functions, outermost first. The witness has settled level 0.
struct Builder<'a> {
    matrix: &'a Matrix,
    aig: Aig,
    wires: Vec<Wire>,
    /// Whether each part is satisfied.
    parts: FxHashMap<PartId, Wire>,
    poll: PollCounter,
}

/// For each literal, the wires that call for it.
type Calls = FxHashMap<Lit, Vec<Wire>>;

impl Builder<'_> {
    fn wire(&self, lit: Lit) -> Wire {
        self.wires[lit.var().index()].negated_if(!lit.is_positive())
    }

    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) -> Wire {
        let wires = lits.into_iter().map(|lit| self.wire(lit)).collect();
        self.aig.any(wires)
    }

    fn part(&mut self, id: PartId) -> Wire {
        if let Some(&wire) = self.parts.get(&id) {
            return wire;
        }
        let wire = self.clause(self.matrix.literals(id));
        self.parts.insert(id, wire);
        wire
    }

    /// Calls for `lits` if this is the first case of a list to apply.
    fn case(&mut self, applies: Wire, none_yet: &mut Wire, lits: &[Lit], calls: &mut Calls) {
        let is_first = self.aig.and(*none_yet, applies);
        *none_yet = self.aig.and(*none_yet, !applies);
        for &lit in lits {
            calls.entry(lit).or_default().push(is_first);
        }
    }

    /// Takes the calls for the value of `var` that has fewer. The other value is the default.
    fn rarer(var: Var, calls: &mut Calls) -> (Lit, Vec<Wire>) {
        let mut take = |lit| (lit, calls.remove(&lit).unwrap_or_default());
        let (yes, no) = (take(var.positive()), take(var.negative()));
        std::cmp::min_by_key(yes, no, |(_, wires)| wires.len())
    }

    fn define(&mut self, lit: Lit, reasons: Vec<Wire>) {
        self.wires[lit.var().index()] = self.aig.any(reasons).negated_if(!lit.is_positive());
    }

    fn skolem(&mut self, moves: &[Move]) -> Result<(), Halt> {
        let matrix = self.matrix;
        let definitions = Definitions::find(matrix);
        let mut moves = moves.iter().into_group_map_by(|choice| choice.level);
        for level in (1..matrix.blocks.len()).filter(|&level| matrix.is_existential(level)) {
            let (mut none_yet, mut calls) = (Wire::TRUE, Calls::default());
            for Move { plan, pins, .. } in moves.remove(&level).unwrap_or_default() {
                self.poll.check()?;
                let parts = plan.iter().map(|&id| self.part(id)).collect();
                let holds = self.aig.all(parts);
                self.case(holds, &mut none_yet, pins, &mut calls);
            }
            for &var in &matrix.blocks[level].vars {
                self.poll.step()?;
                // Where the other value is pinned, no clause of the definition needs this one.
                let (lit, mut reasons) = Self::rarer(var, &mut calls);
                for &id in &definitions.of[var.index()][usize::from(lit.is_positive())] {
                    reasons.push(!self.clause(matrix.literals(id).filter(|&other| other != lit)));
                }
                self.define(lit, reasons);
            }
        }
        Ok(())
    }

    fn herbrand(&mut self, formula: &Formula, lemmas: &Clauses) -> Result<(), Halt> {
        let matrix = self.matrix;
        let level_of = |lit: &Lit| matrix.level(lit.var());
        // For each level, the clauses that lose a literal there, each with the last level it keeps.
        let mut reductions = vec![Vec::new(); matrix.blocks.len()];
        for clause in formula.qbf.clauses.iter().chain(lemmas.iter()) {
            self.poll.step()?;
            let home = matrix.home(clause);
            let losses = clause.iter().map(level_of).filter(|&level| level > home);
            let mut losses = losses.unique().peekable();
            let is_tautology = || {
                let mut pairs = clause.iter().sorted().tuple_windows();
                pairs.any(|(&a, &b)| a == !b)
            };
            if losses.peek().is_some() && !is_tautology() {
                losses.for_each(|level| reductions[level].push((clause, home)));
            }
        }
        let mut gates = formula.gates.iter().peekable();
        for (level, reductions) in reductions.into_iter().enumerate() {
            // A circuit's gates are no inputs. The loser is taken to give them their true values.
            while let Some(gate) = gates.next_if(|gate| level_of(&gate[0]) == level) {
                self.poll.step()?;
                let fails = gate[1..].iter().map(|&input| !self.wire(input)).collect();
                self.define(!gate[0], fails);
            }
            if level == 0 || matrix.blocks[level].quantifier == Quantifier::Exists {
                continue;
            }
            let (mut none_yet, mut calls) = (Wire::TRUE, Calls::default());
            for (clause, home) in reductions {
                self.poll.check()?;
                let kept = clause.iter().copied().filter(|lit| level_of(lit) <= home);
                let lost = clause.iter().filter(|lit| level_of(lit) == level);
                let is_false = !self.clause(kept);
                let falsified = lost.map(|&lit| !lit).collect_vec();
                self.case(is_false, &mut none_yet, &falsified, &mut calls);
            }
            for &var in &matrix.blocks[level].vars {
                let (lit, reasons) = Self::rarer(var, &mut calls);
                self.define(lit, reasons);
            }
        }
        Ok(())
    }
}
