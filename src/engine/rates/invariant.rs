//! From above: Blue answers inside the component that Red has just played in.
//!
//! The set of states is found by CEGAR. Each state has a SAT variable, a model is a candidate, and
//! each move that escapes it gives a clause: if its states are in the set, so is one of its replies.

use std::rc::Rc;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::large::{Failure, least_bound};
use super::small::{Edges, Halting, Referee, SAME, cite, complete, moved, stated};
use crate::budget::Budget;
use crate::certificate::{Case, Component, Density, Invariant, Large};
use crate::formula::{ClauseSink, Lit};
use crate::graph::{Images, Motif, edge};
use crate::sat::{Backend, Sat};

/// A component, with the free edges inside it that are legal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    order: usize,
    red: Edges,
    free: Edges,
}

/// A state to play inside, or two to join.
type Source = (usize, Option<usize>);

/// Searches for one invariant after another, and keeps the states that they share.
pub(crate) struct Invariants {
    referee: Referee,
    budget: Budget,
    bias: usize,
    /// In canonical labels, each with its density. The first is the single vertex.
    states: Vec<(State, Density)>,
    index: FxHashMap<State, usize>,
    /// What Red can make of a source, and Blue of a state.
    moves: FxHashMap<Source, Rc<[usize]>>,
    replies: FxHashMap<usize, Rc<[usize]>>,
}

/// The clauses so far about states of at most `order` vertices.
struct Abstraction {
    order: usize,
    sat: Sat,
    literals: FxHashMap<usize, Lit>,
}

impl Abstraction {
    fn literal(&mut self, state: usize) -> Lit {
        *(self.literals.entry(state)).or_insert_with(|| self.sat.new_var().positive())
    }

    fn require(&mut self, given: &[usize], any: &[usize]) {
        let mut clause = given
            .iter()
            .map(|&state| !self.literal(state))
            .collect_vec();
        clause.extend(any.iter().map(|&state| self.literal(state)));
        self.sat.add_clause(&clause);
    }
}

impl Invariants {
    pub fn new(families: &[Vec<Motif>; 2], bias: u32, budget: &Budget) -> Self {
        let single = State {
            order: 1,
            red: Edges::EMPTY,
            free: Edges::EMPTY,
        };
        Self {
            referee: Referee::new(families, budget),
            budget: budget.clone(),
            bias: bias as usize,
            states: vec![(single, Density::ZERO)],
            index: FxHashMap::default(),
            moves: FxHashMap::default(),
            replies: FxHashMap::default(),
        }
    }

    /// See [`Referee::sunflower`]. If there is one, no invariant is worth seeking.
    pub fn sunflower(&mut self) -> Halting<Option<u32>> {
        self.referee.sunflower()
    }

    /// Replaces `best` by ever better invariants with states of at most `order` vertices. None
    /// can be below `floor`.
    pub fn improve(
        &mut self,
        order: usize,
        floor: Density,
        best: &mut Option<Invariant>,
    ) -> Halting<()> {
        let Some((least, large)) = self.large(order, best.as_ref().map(|best| best.rate))? else {
            return Ok(());
        };
        let mut abstraction = Abstraction {
            order,
            sat: Sat::new(Backend::Varisat),
            literals: FxHashMap::default(),
        };
        abstraction.require(&[], &[0]);
        while best
            .as_ref()
            .is_none_or(|best| best.rate > least.max(floor))
        {
            let limit = best.as_ref().map(|best| best.rate);
            let Some(chosen) = self.solve(&mut abstraction, limit)? else {
                break;
            };
            *best = Some(self.invariant(&chosen, least, &large)?);
        }
        Ok(())
    }

    /// The best bound below `limit` for components on more than `order` vertices.
    fn large(
        &mut self,
        order: usize,
        mut limit: Option<Density>,
    ) -> Halting<Option<(Density, Large)>> {
        let smallest = self.referee.motifs.iter().map(Motif::order).min();
        let mut best = None;
        for (rooted, share) in [(false, order + 1), (true, smallest.unwrap_or(1))] {
            let density = |most| Density::new(most, share as u32);
            let wanted = |most| limit.is_none_or(|limit| density(most) < limit);
            if !wanted(0) {
                continue;
            }
            match least_bound(&mut self.referee, (order, rooted), wanted) {
                Ok(large) => {
                    limit = Some(density(large.most));
                    best = limit.map(|limit| (limit, large));
                }
                Err(Failure::Halted(halt)) => return Err(halt),
                Err(Failure::Counterexample(_) | Failure::TooLarge) => {}
            }
        }
        Ok(best)
    }

    /// A closed set of states whose densities are below `limit`.
    fn solve(
        &mut self,
        abstraction: &mut Abstraction,
        limit: Option<Density>,
    ) -> Halting<Option<Vec<usize>>> {
        while abstraction.sat.solve(&[], &self.budget)? {
            let model =
                (abstraction.literals.iter()).filter(|&(_, &lit)| abstraction.sat.value(lit));
            let model = FxHashSet::from_iter(model.map(|(&state, _)| state));
            // Only the part of the model that play reaches must be closed.
            let (mut chosen, mut is_chosen) = (vec![0], FxHashSet::from_iter([0]));
            let (mut done, mut is_closed) = (0, true);
            while let Some(&state) = chosen.get(done) {
                done += 1;
                let room = abstraction.order - self.states[state].0.order;
                (0..done / 8).try_for_each(|_| self.referee.poll.step())?;
                let others = (chosen[..done].iter().copied())
                    .filter(|&other| self.states[other].0.order <= room);
                for other in others.map(Some).chain([None]).collect_vec() {
                    for &made in self.moves((state, other))?.iter() {
                        self.referee.poll.step()?;
                        let replies = match limit.is_none_or(|limit| self.states[made].1 < limit) {
                            true => self.replies(made)?,
                            false => Rc::default(),
                        };
                        if replies.iter().any(|reply| is_chosen.contains(reply)) {
                            continue;
                        } else if let Some(&reply) =
                            replies.iter().find(|reply| model.contains(reply))
                        {
                            is_chosen.insert(reply);
                            chosen.push(reply);
                        } else {
                            abstraction.require(&[state, other.unwrap_or(state)], &replies);
                            is_closed = false;
                        }
                    }
                }
            }
            if is_closed {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    /// The number of a state, and the way to its labels.
    fn number(&mut self, state: State) -> Halting<(usize, Images)> {
        let to = self
            .referee
            .canonical(state.order, [state.red, state.free])?;
        let key = State {
            order: state.order,
            red: moved(state.red, &to),
            free: moved(state.free, &to),
        };
        if !self.index.contains_key(&key) {
            let copies = self.referee.gain(Edges::EMPTY, key.red)?;
            self.index.insert(key, self.states.len());
            self.states
                .push((key, Density::new(copies, key.order as u32)));
        }
        Ok((self.index[&key], to))
    }

    /// Red's legal moves, with what each makes.
    fn plays(&mut self, (state, other): Source) -> Halting<Vec<(usize, State)>> {
        let State {
            mut order,
            mut red,
            mut free,
        } = self.states[state].0;
        let mut cells = free;
        if let Some(other) = other {
            let other = self.states[other].0;
            let shift = SAME.map(|v| v + order as u8);
            let between = iproduct!(0..order, order..order + other.order).map(|(u, v)| edge(u, v));
            red |= moved(other.red, &shift);
            cells = self.referee.legal(red, between.collect())?;
            free |= cells | moved(other.free, &shift);
            order += other.order;
        }
        debug_assert!(free.is_subset(&complete(order)));
        let play = |cell| {
            let red = red.with(cell);
            let free = self.referee.legal(red, free)?;
            Ok((cell, State { order, red, free }))
        };
        cells.iter().map(play).collect()
    }

    fn moves(&mut self, source: Source) -> Halting<Rc<[usize]>> {
        if !self.moves.contains_key(&source) {
            let plays = self.plays(source)?.into_iter();
            let made: Vec<_> = plays.map(|(_, made)| self.number(made)).try_collect()?;
            (self.moves).insert(
                source,
                made.into_iter().map(|(made, _)| made).unique().collect(),
            );
        }
        Ok(self.moves[&source].clone())
    }

    /// Blue's replies. More claims never hurt her.
    fn claims(&self, state: State) -> impl Iterator<Item = State> + use<> {
        let claims = state
            .free
            .iter()
            .combinations(self.bias.min(state.free.len()));
        claims.map(move |claimed| State {
            free: state.free - claimed.into_iter().collect(),
            ..state
        })
    }

    fn replies(&mut self, made: usize) -> Halting<Rc<[usize]>> {
        if !self.replies.contains_key(&made) {
            let claims = self.claims(self.states[made].0);
            let replies: Vec<_> = claims.map(|reply| self.number(reply)).try_collect()?;
            (self.replies).insert(
                made,
                replies
                    .into_iter()
                    .map(|(reply, _)| reply)
                    .unique()
                    .collect(),
            );
        }
        Ok(self.replies[&made].clone())
    }

    fn invariant(&mut self, chosen: &[usize], least: Density, large: &Large) -> Halting<Invariant> {
        let chosen = chosen.iter().copied();
        let chosen = (chosen
            .sorted_by_key(|&state| (self.states[state].0.order, self.states[state].0.red.len())))
        .collect_vec();
        let places = FxHashMap::from_iter(chosen.iter().copied().zip(0..));
        let states = chosen.iter().map(|&state| self.states[state]).collect_vec();
        let mut cases = Vec::new();
        for (i, (state, _)) in states.iter().enumerate() {
            let fits = |&j: &usize| state.order + states[j].0.order <= large.order as usize;
            for j in (0..states.len()).take_while(fits).map(Some).chain([None]) {
                for (cell, made) in self.plays((chosen[i], j.map(|j| chosen[j])))? {
                    for reply in self.claims(made) {
                        let (reply, to) = self.number(reply)?;
                        if let Some(&place) = places.get(&reply) {
                            cases.push(Case {
                                state: i as u32,
                                other: j.map(|j| j as u32),
                                cell,
                                next: cite(place, &to, made.order),
                            });
                            break;
                        }
                    }
                }
            }
        }
        let component = |(state, _): &(State, Density)| Component {
            order: state.order as u32,
            red: stated(state.red),
            free: stated(state.free),
        };
        Ok(Invariant {
            rate: (states.iter().map(|&(_, density)| density)).fold(least, Density::max),
            large: large.clone(),
            states: states.iter().map(component).collect(),
            cases,
            claim: None,
        })
    }
}
