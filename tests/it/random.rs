//! Seeded random games, each in two forms: for the crate, and listed for the oracle.

#[path = "tape.rs"]
mod tape;

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cbsolve::{Bias, Game, GameBuilder, Graph, Pattern, Player, Rules};
use itertools::Itertools;
use rand::prelude::*;
use serde_json::json;

use self::tape::Tape;
use crate::oracle::{self, Edge, Pg, Plain, RuleSet, Set};

pub const ALL_RULES: &[RuleSet] = &[
    RuleSet::ConstructorBlocker,
    RuleSet::Saturation,
    RuleSet::SharedBan,
    RuleSet::OwnBan,
    RuleSet::LastMove,
    RuleSet::MakerBreaker,
    RuleSet::AvoiderEnforcer,
    RuleSet::AvoiderEnforcerMonotone,
    RuleSet::MakerMaker,
    RuleSet::AvoiderAvoider,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Complete,
    Host,
    Equation,
    Progression,
    Listed,
    /// It brings its own rules and turns, whatever else is wanted.
    Pg,
}
use BoardKind::*;

/// Which games to draw. Write `Wanted { rules: &[..], ..Wanted::ANY }`.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub rules: &'static [RuleSet],
    /// Repeat a kind to make it more likely.
    pub boards: &'static [BoardKind],
    /// The start position leaves at most this many cells. The oracle's work triples with each.
    pub free_cells: usize,
    pub max_red_bias: u32,
}

impl Wanted {
    pub const ANY: Self = Self {
        rules: ALL_RULES,
        boards: &[
            Complete,
            Complete,
            Complete,
            Host,
            Host,
            Equation,
            Progression,
            Listed,
            Listed,
            Pg,
        ],
        free_cells: 10,
        max_red_bias: 3,
    };

    /// The games where passing never helps Red.
    pub const CEGAR: Self = Self {
        rules: &[
            RuleSet::ConstructorBlocker,
            RuleSet::ConstructorBlocker,
            RuleSet::MakerBreaker,
        ],
        boards: &[
            Complete,
            Complete,
            Complete,
            Host,
            Host,
            Equation,
            Progression,
            Listed,
            Listed,
        ],
        max_red_bias: 1,
        ..Self::ANY
    };

    /// One game for each seed.
    pub fn cases(self, seeds: Range<u64>) -> impl Iterator<Item = Case> {
        seeds.map(move |seed| {
            let mut draw = Draw {
                rng: Tape::Recording(SmallRng::seed_from_u64(seed), Vec::new()),
                wanted: self,
            };
            loop {
                let (case, numbers) = (draw.case(seed), draw.rng.take());
                if let Some(case) = case {
                    return Case { numbers, ..case };
                }
            }
        })
    }

    /// Runs `test` on the game of each seed. If it panics, so does this, with the smallest game
    /// that it can find on which `test` panics too.
    pub fn check(self, seeds: Range<u64>, mut test: impl FnMut(&Case)) {
        let mut fails = |case: &Case| catch_unwind(AssertUnwindSafe(|| test(case))).is_err();
        if let Some(case) = self.cases(seeds).find(&mut fails) {
            let small = self.shrink(case, &mut fails);
            eprintln!("the smallest failing game found is that of {small}");
            test(&small);
            panic!("a failure that comes and goes, at {small}");
        }
    }

    pub fn shrink(self, mut case: Case, fails: &mut dyn FnMut(&Case) -> bool) -> Case {
        loop {
            let redrawn = |numbers: Vec<u64>| {
                let rng = Tape::Playing(numbers.clone().into_iter());
                let drawn = Draw { rng, wanted: self }.case(case.seed)?;
                Some(Case { numbers, ..drawn })
            };
            let smaller = tape::simpler(&case.numbers)
                .filter_map(redrawn)
                .find(|other| other.size() < case.size() && fails(other));
            match smaller {
                Some(smaller) => case = smaller,
                None => return case,
            }
        }
    }
}

/// It displays as its seed and its game, for the message of a failed assertion.
pub struct Case {
    pub seed: u64,
    pub game: Game,
    pub plain: Plain,
    /// What the crate calls each of the oracle's cells.
    pub names: Vec<String>,
    /// The random numbers that made it.
    numbers: Vec<u64>,
}

impl Case {
    /// The oracle's value.
    pub fn value(&self) -> u64 {
        self.plain.value()
    }

    fn size(&self) -> (usize, usize) {
        (self.plain.cells, json!(self.game).to_string().len())
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}: {}", self.seed, json!(self.game))
    }
}

struct Draw {
    rng: Tape,
    wanted: Wanted,
}

struct Board {
    builder: GameBuilder,
    names: Vec<String>,
    targets: BTreeSet<Set>,
    forbidden: BTreeSet<Set>,
}

fn named(names: &[String], set: Set) -> Vec<&str> {
    (0..names.len())
        .filter(|cell| set >> cell & 1 == 1)
        .map(|cell| &*names[cell])
        .collect()
}

impl Draw {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).unwrap()
    }

    fn case(&mut self, seed: u64) -> Option<Case> {
        use RuleSet::*;
        let (kind, rules) = (self.pick(self.wanted.boards), self.pick(self.wanted.rules));
        let bans = !matches!(
            rules,
            AvoiderEnforcer | AvoiderEnforcerMonotone | MakerMaker | AvoiderAvoider
        );
        let Board {
            builder,
            names,
            targets,
            forbidden,
        } = match kind {
            Complete | Host => self.graph_board(kind, bans),
            Equation | Progression => self.number_board(kind),
            Listed | BoardKind::Pg => self.listed_board(bans && kind == Listed),
        };
        if targets.is_empty() && self.rng.random_bool(0.9) {
            return None;
        }
        let red_bias = self
            .pick(&[1, 1, 1, 1, 2, 2, 3])
            .min(self.wanted.max_red_bias);
        let is_bounded = rules != LastMove && self.rng.random_bool(0.25);
        let mut plain = Plain {
            cells: names.len(),
            targets: Vec::from_iter(targets),
            forbidden: Vec::from_iter(forbidden),
            rules,
            red_first: self.rng.random_bool(0.6),
            bias: (red_bias, self.pick(&[1, 1, 1, 1, 2, 2, 3])),
            rounds: is_bounded.then(|| self.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 3, 4])),
            red: 0,
            blue: 0,
            pg: None,
        };
        self.fill_start(&mut plain)?;
        let builder = match kind {
            BoardKind::Pg => self.script(&mut plain, &names),
            _ => with_conventions(builder, &plain, &names),
        };
        Some(Case {
            seed,
            game: builder.build().unwrap(),
            plain,
            names,
            numbers: Vec::new(),
        })
    }

    fn fill_start(&mut self, plain: &mut Plain) -> Option<()> {
        let needed = plain.cells.saturating_sub(self.wanted.free_cells);
        let taken = needed + self.pick(&[0, 0, 0, 1, 2, 3]);
        let mut cells = (0..plain.cells).collect_vec();
        cells.shuffle(&mut self.rng);
        let count = |plain: &Plain| (plain.red | plain.blue).count_ones() as usize;
        for cell in cells {
            let to_red = (plain.red | 1 << cell, plain.blue);
            let mut options = [to_red, (plain.red, plain.blue | 1 << cell)];
            options.shuffle(&mut self.rng);
            let legal = options
                .into_iter()
                .find(|&(red, blue)| plain.allows(red, blue));
            if let Some(start) = legal.filter(|_| count(plain) < taken) {
                (plain.red, plain.blue) = start;
            }
        }
        // A win-or-lose game that is decided at the start is a corner, so it is made rare.
        let is_decided = crate_rules(plain.rules).is_win_or_lose()
            && oracle::inside(&plain.targets, plain.red) > 0;
        (count(plain) >= needed && (!is_decided || self.rng.random_bool(0.1))).then_some(())
    }

    fn graph_board(&mut self, kind: BoardKind, bans: bool) -> Board {
        let n = match kind {
            Host => self.pick(&[4, 5, 5, 6, 6, 7]),
            _ => self.pick(&[2, 3, 4, 4, 5, 5, 5, 5, 5, 6, 6]),
        };
        let mut edges: Vec<Edge> = (0..n).tuple_combinations().collect();
        let mut builder = Game::builder().n(n);
        if kind == Host {
            edges.shuffle(&mut self.rng);
            edges.truncate(self.rng.random_range(n..=self.wanted.free_cells.max(n) + 1));
            builder = builder.host(Graph::new(n, edges.clone()).unwrap());
        }
        let (mut targets, mut forbidden) = (BTreeSet::new(), BTreeSet::new());
        for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
            let (pattern, copies) = self.pattern(n, &edges, 1);
            builder = builder.count(pattern);
            targets.extend(copies);
        }
        for _ in 0..if bans {
            self.pick(&[0, 1, 1, 1, 1, 2])
        } else {
            0
        } {
            let fewest_edges = self.pick(&[1, 2, 3, 3, 3, 3]);
            let (pattern, copies) = self.pattern(n, &edges, fewest_edges);
            builder = builder.forbid(pattern);
            forbidden.extend(copies);
        }
        let names = edges.iter().map(|(u, v)| format!("{u}-{v}")).collect();
        Board {
            builder,
            names,
            targets,
            forbidden,
        }
    }

    /// A named family, or any small graph: it may be disconnected or have isolated vertices.
    fn pattern(
        &mut self,
        n: usize,
        edges: &[Edge],
        fewest_edges: usize,
    ) -> (Pattern, BTreeSet<Set>) {
        if edges.len() <= 15 && self.rng.random_bool(0.2) {
            let name = self.pick(&[
                "hamilton-cycle",
                "hamilton-path",
                "perfect-matching",
                "spanning-tree",
                "cycles",
                "odd-cycles",
            ]);
            return (name.parse().unwrap(), oracle::named_copies(n, edges, name));
        }
        let order = self.pick(&[3, 3, 4, 4, 4, 5]);
        let mut pattern: Vec<Edge> = (0..order).tuple_combinations().collect();
        pattern.shuffle(&mut self.rng);
        pattern.truncate(fewest_edges + self.pick(&[0, 0, 1, 1, 2, 3]));
        let copies = oracle::copies(n, edges, order, &pattern);
        (Graph::new(order, pattern).unwrap().into(), copies)
    }

    fn number_board(&mut self, kind: BoardKind) -> Board {
        let n = self.rng.random_range(3..=self.wanted.free_cells + 1);
        let builder = Game::builder().n(n);
        let (builder, targets) = if kind == Progression {
            let terms = self.pick(&[1, 2, 3, 3, 3, 3, 4]);
            (builder.progression(terms), oracle::progressions(n, terms))
        } else {
            let variables = self.pick(&[2, 3, 3, 3, 4]);
            let choices = [-3, -2, -1, -1, -1, 1, 1, 1, 2, 3];
            let coefficients = (0..variables).map(|_| self.pick(&choices)).collect_vec();
            let (constant, distinct) = (self.pick(&[0, 0, 0, 1, -2, 7]), self.rng.random());
            let terms = coefficients
                .iter()
                .enumerate()
                .map(|(i, c)| format!("{c:+}x{i}"))
                .join("");
            let builder = builder.equation(format!("{terms}={constant}").parse().unwrap());
            (
                builder.distinct(distinct),
                oracle::solutions(n, &coefficients, constant, distinct),
            )
        };
        let names = (1..=n).map(|number| number.to_string()).collect();
        Board {
            builder,
            names,
            targets,
            forbidden: BTreeSet::new(),
        }
    }

    fn sets(&mut self, cells: usize, count: Range<usize>) -> BTreeSet<Set> {
        let count = self.rng.random_range(count);
        let set = |_| {
            let size = self.pick(&[1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4]);
            (0..cells)
                .choose_multiple(&mut self.rng, size)
                .iter()
                .map(|cell| 1 << cell)
                .sum()
        };
        (0..count).map(set).collect()
    }

    fn listed_board(&mut self, bans: bool) -> Board {
        let cells = self.rng.random_range(2..=self.wanted.free_cells + 1);
        let names = (0..cells).map(|cell| format!("c{cell}")).collect_vec();
        let targets = self.sets(cells, 1..10);
        let forbidden = self.sets(cells, 0..if bans { 6 } else { 1 });
        let list = |sets: &BTreeSet<Set>| sets.iter().map(|&set| named(&names, set)).collect_vec();
        let file = json!({
            "version": 1, "cells": names, "targets": list(&targets), "forbidden": list(&forbidden),
        });
        let builder = Game::builder().hypergraph(file.to_string().parse().unwrap());
        Board {
            builder,
            names,
            targets,
            forbidden,
        }
    }

    /// Turns a listed board into a `.pg` game.
    fn script(&mut self, plain: &mut Plain, names: &[String]) -> GameBuilder {
        let (times, alternates) = (self.rng.random_range(1..plain.cells + 3), self.rng.random());
        let is_black = |time| match alternates {
            true => (time % 2 == 0) == plain.red_first,
            false => self.rng.random_bool(0.55),
        };
        let black_turns = (0..times).map(is_black).collect_vec();
        let white_wins = match self.rng.random_range(0..3) {
            0 => Vec::new(),
            1 => plain.targets.clone(),
            _ => Vec::from_iter(self.sets(plain.cells, 1..5)),
        };
        let free = ((1 << plain.cells) - 1) & !(plain.red | plain.blue);
        let first_moves = free & self.rng.random::<Set>() & self.pick(&[0, Set::MAX]);

        let line = |set| named(names, set).join(" ");
        let lines = |sets: &[Set]| sets.iter().map(|&set| line(set)).join("\n");
        let sections = [
            ("times", (0..times).join(" ")),
            (
                "blackturns",
                black_turns.iter().positions(|&black| black).join(" "),
            ),
            ("positions", names.join(" ")),
            ("blackwins", lines(&plain.targets)),
            ("whitewins", lines(&white_wins)),
            ("blackinitials", line(plain.red)),
            ("whiteinitials", line(plain.blue)),
            ("firstmoves", line(first_moves)),
        ];
        let file = sections
            .iter()
            .map(|(name, body)| format!("#{name}\n{body}\n"))
            .join("");
        plain.pg = Some(Pg {
            black_turns,
            white_wins,
            first_moves,
        });
        Game::builder().hypergraph(file.parse().unwrap())
    }
}

fn crate_rules(rules: RuleSet) -> Rules {
    format!("{rules:?}").parse().unwrap()
}

fn with_conventions(builder: GameBuilder, plain: &Plain, names: &[String]) -> GameBuilder {
    let builder = builder
        .rules(crate_rules(plain.rules))
        .first(if plain.red_first {
            Player::Red
        } else {
            Player::Blue
        })
        .bias(Bias::new(plain.bias.0, plain.bias.1).unwrap())
        .red(&named(names, plain.red).join(","))
        .blue(&named(names, plain.blue).join(","));
    plain.rounds.into_iter().fold(builder, GameBuilder::rounds)
}
