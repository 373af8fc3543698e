//! Naive minimax, written straight from the rules. It shares no code with the crate.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

/// A set of cells, one bit each.
pub type Set = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    ConstructorBlocker,
    Saturation,
    SharedBan,
    OwnBan,
    LastMove,
    MakerBreaker,
    AvoiderEnforcer,
    AvoiderEnforcerMonotone,
    MakerMaker,
    AvoiderAvoider,
}
use RuleSet::*;

/// A game with every set listed.
#[derive(Clone, Debug)]
pub struct Plain {
    pub cells: usize,
    pub targets: Vec<Set>,
    pub forbidden: Vec<Set>,
    pub rules: RuleSet,
    pub red_first: bool,
    /// Red's, then Blue's.
    pub bias: (u32, u32),
    pub rounds: Option<u32>,
    pub red: Set,
    pub blue: Set,
    /// If present, it replaces the rules, the first player, the bias and the rounds.
    pub pg: Option<Pg>,
}

#[derive(Clone, Debug)]
pub struct Pg {
    /// For each time, whether it is Black's.
    pub black_turns: Vec<bool>,
    pub white_wins: Vec<Set>,
    /// Empty for no restriction.
    pub first_moves: Set,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    red: Set,
    blue: Set,
    red_moves: bool,
    /// Claims made in this turn.
    made: u32,
    rounds_left: Option<u32>,
}

pub fn inside(family: &[Set], set: Set) -> u64 {
    family.iter().filter(|&&member| member & !set == 0).count() as u64
}

impl Plain {
    /// The value under best play.
    pub fn value(&self) -> u64 {
        let (red, blue) = (self.red, self.blue);
        if let Some(pg) = &self.pg {
            return self
                .black_wins(pg, red, blue, 0, &mut HashMap::new())
                .into();
        }
        let start = State {
            red,
            blue,
            red_moves: self.red_first,
            made: 0,
            rounds_left: self.rounds,
        };
        self.minimax(start, &mut HashMap::new())
    }

    fn free(&self, taken: Set) -> impl Iterator<Item = Set> + use<> {
        (0..self.cells)
            .map(|cell| 1 << cell)
            .filter(move |cell| taken & cell == 0)
    }

    /// Whether the position keeps the ban.
    pub fn allows(&self, red: Set, blue: Set) -> bool {
        let is_free = |set| inside(&self.forbidden, set) == 0;
        match self.rules {
            ConstructorBlocker | MakerBreaker => is_free(red),
            Saturation | SharedBan | LastMove => is_free(red | blue),
            OwnBan => is_free(red) && is_free(blue),
            AvoiderEnforcer | AvoiderEnforcerMonotone | MakerMaker | AvoiderAvoider => true,
        }
    }

    /// Both players' cells after each legal claim.
    fn claims(&self, state: State, by_red: bool) -> Vec<(Set, Set)> {
        let State { red, blue, .. } = state;
        self.free(red | blue)
            .map(|cell| {
                if by_red {
                    (red | cell, blue)
                } else {
                    (red, blue | cell)
                }
            })
            .filter(|&(red, blue)| self.allows(red, blue))
            .collect()
    }

    fn result(&self, state: State) -> u64 {
        let own = inside(&self.targets, state.red);
        match self.rules {
            ConstructorBlocker | SharedBan => own,
            Saturation | OwnBan => inside(&self.targets, state.red | state.blue),
            LastMove => (!state.red_moves).into(),
            MakerBreaker => (own > 0).into(),
            AvoiderEnforcer | AvoiderEnforcerMonotone => (own == 0).into(),
            MakerMaker => (own > 0 && inside(&self.targets, state.blue) == 0).into(),
            AvoiderAvoider => (own == 0 && inside(&self.targets, state.blue) > 0).into(),
        }
    }

    fn minimax(&self, state: State, memo: &mut HashMap<State, u64>) -> u64 {
        if let Some(&value) = memo.get(&state) {
            return value;
        }
        let values = self
            .options(state)
            .into_iter()
            .map(|next| self.minimax(next, memo));
        let best = if state.red_moves {
            values.max()
        } else {
            values.min()
        };
        let value = best.unwrap_or_else(|| self.result(state));
        memo.insert(state, value);
        value
    }

    /// The states that can follow. There are none when the game has ended.
    fn options(&self, state: State) -> Vec<State> {
        let has_target = |set| inside(&self.targets, set) > 0;
        let is_won = matches!(self.rules, MakerMaker | AvoiderAvoider)
            && (has_target(state.red) || has_target(state.blue));
        if is_won || state.rounds_left == Some(0) {
            return Vec::new();
        }
        let end_turn = |state: State| State {
            red_moves: !state.red_moves,
            made: 0,
            rounds_left: state
                .rounds_left
                .map(|left| left - u32::from(state.red_moves)),
            ..state
        };
        let bias = if state.red_moves {
            self.bias.0
        } else {
            self.bias.1
        };
        let may_go_on = self.rules == AvoiderEnforcerMonotone;
        let mut options = Vec::new();
        for (red, blue) in self.claims(state, state.red_moves) {
            let next = State {
                red,
                blue,
                made: (state.made + 1).min(bias),
                ..state
            };
            if next.made == bias {
                options.push(end_turn(next));
            }
            if next.made < bias || may_go_on {
                options.push(next);
            }
        }
        if self.rules == OwnBan
            && options.is_empty()
            && !self.claims(state, !state.red_moves).is_empty()
        {
            options.push(end_turn(state));
        }
        options
    }

    fn black_wins(
        &self,
        pg: &Pg,
        black: Set,
        white: Set,
        time: usize,
        memo: &mut HashMap<(Set, Set), bool>,
    ) -> bool {
        if inside(&pg.white_wins, white) > 0 {
            return false;
        } else if inside(&self.targets, black) > 0 {
            return true;
        } else if let Some(&wins) = memo.get(&(black, white)) {
            return wins;
        }
        let is_listed = |cell: &Set| time > 0 || pg.first_moves == 0 || pg.first_moves & cell != 0;
        let cells = self.free(black | white).filter(is_listed).collect_vec();
        let mut after = |black, white| self.black_wins(pg, black, white, time + 1, memo);
        let wins = match pg.black_turns.get(time) {
            Some(true) => cells.iter().any(|cell| after(black | cell, white)),
            Some(false) => !cells.is_empty() && cells.iter().all(|cell| after(black, white | cell)),
            None => false,
        };
        memo.insert((black, white), wins);
        wins
    }
}

pub type Edge = (usize, usize);

/// The copies of a pattern on `order` vertices among `edges`, which lie on `n` vertices.
pub fn copies(n: usize, edges: &[Edge], order: usize, pattern: &[Edge]) -> BTreeSet<Set> {
    let cell = |u, v| {
        edges
            .iter()
            .position(|&edge| edge == (u, v) || edge == (v, u))
    };
    let image = |to: Vec<usize>| {
        pattern
            .iter()
            .map(|&(u, v)| Some(1 << cell(to[u], to[v])?))
            .sum()
    };
    (0..n).permutations(order).filter_map(image).collect()
}

/// The sets of `edges` that belong to a named family, each subset tested against the definition.
pub fn named_copies(n: usize, edges: &[Edge], name: &str) -> BTreeSet<Set> {
    let belongs = |&set: &Set| {
        let chosen = (0..edges.len())
            .filter(|cell| set >> cell & 1 == 1)
            .map(|cell| edges[cell]);
        let (mut degree, mut component) = (vec![0; n], (0..n).collect_vec());
        for (u, v) in chosen {
            degree[u] += 1;
            degree[v] += 1;
            let (old, new) = (component[u], component[v]);
            component
                .iter_mut()
                .filter(|c| **c == old)
                .for_each(|c| *c = new);
        }
        let size = set.count_ones() as usize;
        let is_connected = (0..n)
            .filter(|&v| degree[v] > 0)
            .map(|v| component[v])
            .all_equal();
        let is_cycle = is_connected && degree.iter().all(|&d| d == 0 || d == 2);
        let is_spanning_tree = size == n - 1 && component.iter().all_equal();
        match name {
            "hamilton-cycle" => is_cycle && size == n,
            "hamilton-path" => is_spanning_tree && degree.iter().all(|&d| d <= 2),
            "perfect-matching" => degree.iter().all(|&d| d == 1),
            "spanning-tree" => is_spanning_tree,
            "cycles" => is_cycle,
            "odd-cycles" => is_cycle && size % 2 == 1,
            _ => panic!("no family is called {name}"),
        }
    };
    (1..1 << edges.len())
        .filter(|set: &Set| set.count_ones() as usize <= n)
        .filter(belongs)
        .collect()
}

/// The solution sets in 1..n of `Σ coefficient·variable = constant`. The number v is cell v-1.
pub fn solutions(n: usize, coefficients: &[i64], constant: i64, distinct: bool) -> BTreeSet<Set> {
    let sum = |values: &[i64]| {
        values
            .iter()
            .zip(coefficients)
            .map(|(v, c)| v * c)
            .sum::<i64>()
    };
    (coefficients
        .iter()
        .map(|_| 1..=n as i64)
        .multi_cartesian_product())
    .filter(|values| sum(values) == constant && (!distinct || values.iter().all_unique()))
    .map(|values| values.iter().fold(0, |set, value| set | 1 << (value - 1)))
    .collect()
}

pub fn progressions(n: usize, terms: usize) -> BTreeSet<Set> {
    ((0..n).combinations(terms))
        .filter(|cells| cells.windows(2).map(|pair| pair[1] - pair[0]).all_equal())
        .map(|cells| cells.iter().map(|cell| 1 << cell).sum())
        .collect()
}
