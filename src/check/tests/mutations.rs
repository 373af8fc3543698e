//! A true proof is bent towards a false claim, and then patched at random where it fails.
//! However that goes, the checker must never accept the claim.

use itertools::Itertools;
use rand::prelude::*;

use super::*;
use crate::certificate::{
    CeilingReason, Citation, Onward, Permutation, PlanReason, RefutationReason, RelevanceLemma,
    RelevanceReason,
};
use crate::oracle::Plain;
use crate::random::{Case, Wanted};

struct Mutator {
    rng: SmallRng,
    cells: usize,
    /// The number of the step being changed.
    here: u32,
}

impl Mutator {
    fn pick(&mut self, choices: usize) -> usize {
        self.rng.random_range(0..choices.max(1))
    }

    fn number(&mut self, number: &mut u64) {
        *number = (*number + self.pick(3) as u64).saturating_sub(1);
    }

    fn cell(&mut self, cell: &mut Option<CellNumber>) {
        *cell = Some(self.pick(self.cells + 1)).filter(|&cell| cell < self.cells);
    }

    fn set(&mut self, set: &mut StatedSet) {
        let cell = self.pick(self.cells);
        *set = if set.contains(cell) {
            set.without(cell)
        } else {
            set.with(cell)
        };
    }

    /// Often a neighbour of the cited step, and sometimes this step or a later one.
    fn id<T>(&mut self, id: &mut Id<T>) {
        *id = Id::new(match self.pick(2) {
            0 => (id.number() + self.pick(5) as u32).saturating_sub(2),
            _ => self.pick(self.here as usize + 3) as u32,
        });
    }

    fn permutation(&mut self, permutation: &mut Permutation) {
        let mut images = permutation.images().to_vec();
        let (i, j) = (self.pick(images.len()), self.pick(images.len()));
        match self.pick(4) {
            _ if images.is_empty() => images = vec![1, 0, 2, 3],
            0 => images[i] = images[j],
            _ => images.swap(i, j),
        }
        *permutation = Permutation::new(&images);
    }

    fn citation(&mut self, citation: &mut Citation) {
        match self.pick(2) {
            0 => self.id(&mut citation.node),
            _ => self.permutation(&mut citation.permutation),
        }
    }

    fn onward(&mut self, onward: &mut Onward) {
        match self.pick(2) {
            0 => self.id(&mut onward.link),
            _ => self.id(&mut onward.ceiling),
        }
    }

    /// Drops an item or changes it.
    fn list<T>(&mut self, items: &mut Vec<T>, change: impl FnOnce(&mut Self, &mut T)) {
        let place = self.pick(items.len());
        match items.get_mut(place) {
            Some(item) if self.pick(2) == 0 => change(self, item),
            Some(_) => drop(items.remove(place)),
            None => {}
        }
    }

    fn node(&mut self, node: &mut Node) {
        let (AtLeast(k) | Below(k)) = &mut node.bound;
        match (self.pick(10), &mut node.reason) {
            (0, _) => self.number(k),
            (1, _) => self.set(&mut node.state.red),
            (2, _) => self.set(&mut node.state.free),
            (3, _) => match &mut node.state.clock {
                Clock::Turn { rounds, .. } if self.pick(2) == 0 => {
                    *rounds = Some(self.pick(5) as u32).filter(|&rounds| rounds < 4);
                }
                Clock::Turn { mover, .. } => *mover = mover.opponent(),
                Clock::Time(time) => *time += 1,
            },
            (4, reason) => *reason = NodeReason::Settled,
            (_, NodeReason::Settled) => self.set(&mut node.state.blue),
            (5, NodeReason::Moves { symmetries, .. }) => self.list(symmetries, Self::permutation),
            (choice, NodeReason::Moves { branches, .. }) => {
                self.list(branches, |m, branch| match (choice, &mut branch.next) {
                    (6, next) => *next = None,
                    (7, Some(citation)) => m.citation(citation),
                    _ => m.cell(&mut branch.cell),
                })
            }
            (_, NodeReason::Same(citation)) => self.citation(citation),
            (5, NodeReason::Plans { link, .. } | NodeReason::Refutation { link, .. }) => {
                self.id(link)
            }
            (_, NodeReason::Plans { plans, .. }) => self.list(plans, Self::id),
            (_, NodeReason::Refutation { refutation, .. }) => self.id(refutation),
            (_, NodeReason::RelevancePlans(plans)) => self.list(plans, Self::id),
            (_, NodeReason::RelevanceRefutation(refutation)) => self.id(refutation),
        }
    }

    fn step(&mut self, step: &mut Step) {
        match (self.pick(6), step) {
            (_, Step::Node(node)) => self.node(node),
            (0..3, Step::Arena(arena)) => self.set(&mut arena.red),
            (_, Step::Arena(arena)) => self.set(&mut arena.open),
            (0..2, Step::Link(link)) => self.cell(&mut link.cell),
            (2, Step::Link(link)) => self.id(&mut link.to),
            (_, Step::Link(link)) => self.permutation(&mut link.permutation),
            (0, Step::Plan(plan)) => self.number(&mut plan.least),
            (1 | 2, Step::Plan(plan)) => self.set(&mut plan.zone),
            (choice, Step::Plan(plan)) => match &mut plan.reason {
                PlanReason::Move { link, .. } if choice == 3 => self.id(link),
                PlanReason::Move { plans, .. } if choice == 4 => self.list(plans, Self::id),
                PlanReason::Image { symmetry, .. } => self.permutation(symmetry),
                PlanReason::Waiting { claims, .. } if choice == 3 => *claims = self.pick(4) as u32,
                PlanReason::Waiting { plans, .. } => self.list(plans, Self::id),
                reason => *reason = PlanReason::FreeZone,
            },
            (0, Step::Refutation(refutation)) => self.number(&mut refutation.most),
            (1 | 2, Step::Refutation(refutation)) => self.set(&mut refutation.core),
            (choice, Step::Refutation(refutation)) => match &mut refutation.reason {
                RefutationReason::Moves(answers) => self.list(answers, |m, answer| {
                    match (choice, &mut answer.refutation) {
                        (3, cited) => *cited = None,
                        (4, Some(cited)) => m.id(cited),
                        _ => m.id(&mut answer.link),
                    }
                }),
                RefutationReason::Image { symmetry, .. } => self.permutation(symmetry),
                RefutationReason::Ceiling(ceiling) => self.id(ceiling),
            },
            (0, Step::Ceiling(ceiling)) => self.number(&mut ceiling.most),
            (1, Step::Ceiling(ceiling)) => self.id(&mut ceiling.arena),
            (choice, Step::Ceiling(ceiling)) => match &mut ceiling.reason {
                CeilingReason::Fork { moves, .. } if choice == 2 => self.list(moves, Self::onward),
                CeilingReason::Fork {
                    rest: Some(rest), ..
                } if choice == 3 => self.onward(rest),
                CeilingReason::Fork { moves, rest } if choice == 4 => *rest = moves.pop(),
                reason => *reason = CeilingReason::FewTargets,
            },
            (0, Step::RelevancePlan(plan)) => self.number(&mut plan.least),
            (1, Step::RelevancePlan(plan)) => self.set(&mut plan.needs),
            (2, Step::RelevancePlan(plan)) => self.set(&mut plan.zone),
            (3, Step::RelevancePlan(plan)) => self.cell(&mut plan.cell),
            (_, Step::RelevancePlan(plan)) => self.list(&mut plan.plans, Self::id),
            (0, Step::RelevanceRefutation(refutation)) => self.number(&mut refutation.most),
            (1, Step::RelevanceRefutation(refutation)) => self.set(&mut refutation.core),
            (2, Step::RelevanceRefutation(refutation)) => self.set(&mut refutation.zone),
            (choice, Step::RelevanceRefutation(refutation)) => match &mut refutation.reason {
                RelevanceReason::Replies(replies) if choice > 3 => self.list(replies, Self::id),
                RelevanceReason::Pairing(pairs) if choice > 3 => {
                    self.list(pairs, |m, pair| pair.0 = m.pick(m.cells))
                }
                reason => *reason = RelevanceReason::Potential,
            },
            (_, Step::Automorphism(automorphism)) => {
                let (one, other) = (self.pick(self.cells), self.pick(self.cells));
                automorphism.images.swap(one, other)
            }
            (0..3, Step::RelevanceImage(image)) => self.id(&mut image.automorphism),
            (_, Step::RelevanceImage(image)) => match &mut image.lemma {
                RelevanceLemma::Plan(plan) => self.id(plan),
                RelevanceLemma::Refutation(refutation) => self.id(refutation),
            },
            (_, step) => unreachable!("{step:?} has its own tests"),
        }
    }
}

/// Makes a step promise its side one more than it did.
fn overstate(step: &mut Step) {
    match step {
        Step::Node(node) => match &mut node.bound {
            AtLeast(k) => *k += 1,
            Below(k) => *k = k.saturating_sub(1),
        },
        Step::Plan(plan) => plan.least += 1,
        Step::Refutation(refutation) => refutation.most = refutation.most.saturating_sub(1),
        Step::Ceiling(ceiling) => ceiling.most = ceiling.most.saturating_sub(1),
        Step::RelevancePlan(plan) => plan.least += 1,
        Step::RelevanceRefutation(lemma) => lemma.most = lemma.most.saturating_sub(1),
        _ => {}
    }
}

/// Other games on the same board, each with its value.
fn neighbours(case: &Case) -> Vec<(Game, u64)> {
    let (game, plain) = (&case.game, &case.plain);
    let (builder, (red, blue)) = (|| GameBuilder::from(game), plain.bias);
    let variant = |builder: GameBuilder, change: &dyn Fn(&mut Plain)| {
        let mut plain = plain.clone();
        change(&mut plain);
        Some((builder.build().ok()?, plain.value()))
    };
    let biased = |red, blue| {
        let builder = builder().bias(Bias::new(red, blue).unwrap());
        variant(builder, &|plain| plain.bias = (red, blue))
    };
    let swapped = builder().first(game.first().opponent());
    let variants = [
        variant(swapped, &|plain| plain.red_first = !plain.red_first),
        biased(red, blue + 1),
        biased(red + 1, blue),
        variant(builder().rounds(1), &|plain| plain.rounds = Some(1)),
    ];
    variants.into_iter().flatten().collect()
}

/// Retries each failing step with random changes. Gives the number of claims accepted.
fn patch_and_claim(
    game: &Game,
    value: u64,
    steps: &[Step],
    claims: &[Id<Node>],
    seed: u64,
) -> usize {
    let mut checker = Checker::new(game, &Budget::default()).unwrap();
    let mut mutator = Mutator {
        rng: SmallRng::seed_from_u64(seed),
        cells: game.board().numbered_cells(),
        here: 0,
    };
    let filler = Node {
        state: checker.start.clone(),
        bound: AtLeast(0),
        reason: NodeReason::Settled,
    };
    for (here, original) in (0..).zip(steps) {
        mutator.here = here;
        // Some sound steps are changed too, for later ones to misuse.
        let first = usize::from(mutator.pick(steps.len()) == 0);
        let is_accepted = (first..40).any(|attempt| {
            let mut step = original.clone();
            (0..attempt.div_ceil(16)).for_each(|_| mutator.step(&mut step));
            checker.accept(&step).is_ok()
        });
        if !is_accepted {
            checker.accept(&filler.clone().into()).unwrap();
        }
    }
    let bounds = claims.iter().filter_map(|&claim| checker.claim(claim).ok());
    bounds
        .inspect(|&bound| assert!(holds(bound, value), "{bound:?}, seed {seed}: {game}"))
        .count()
}

fn no_false_claim_is_accepted(wanted: Wanted, engine: Engine) {
    let mut accepted = 0;
    let small = Wanted {
        free_cells: 8,
        ..wanted
    };
    small.check(0..250, |case| {
        let (steps, claims) = decoded_proof(&case.game, engine);
        let mut overstated = steps.clone();
        overstated.iter_mut().for_each(overstate);
        let mut last_overstated = steps.clone();
        claims
            .iter()
            .for_each(|id| overstate(&mut last_overstated[id.number() as usize]));
        let value = case.value();
        for (seed, steps) in (0..6).zip([&steps, &overstated, &last_overstated].iter().cycle()) {
            accepted += patch_and_claim(&case.game, value, steps, &claims, case.seed * 6 + seed);
        }
        for (game, value) in neighbours(case) {
            accepted += patch_and_claim(&game, value, &steps, &claims, case.seed);
        }
    });
    assert!(accepted > 500, "only {accepted} mutants reached a claim");
}

#[test]
fn mutated_strategies_prove_nothing_false() {
    no_false_claim_is_accepted(Wanted::ANY, Engine::Search);
}

#[test]
fn mutated_lemmas_prove_nothing_false() {
    no_false_claim_is_accepted(Wanted::CEGAR, Engine::Auto);
}

/// Random games seldom need these steps, so here are some that do.
#[test]
fn mutated_ceilings_and_waiting_plans_prove_nothing_false() {
    let (mut forks, mut waits, mut accepted) = (0, 0, 0);
    for (n, count, forbid, bias) in [
        (10, "P3", "P4", 1),
        (10, "P4", "P5", 1),
        (7, "K2", "S2", 2),
        (6, "P3", "P4", 2),
        (6, "K2", "S3", 3),
    ] {
        let game = |bias| {
            let game = graph(n, count).forbid(forbid.parse().unwrap());
            let game = game.bias(Bias::new(1, bias).unwrap()).build().unwrap();
            let solution = Solver::new().solve(&game).unwrap();
            (game, solution.value().unwrap())
        };
        let ((own, value), harder) = (game(bias), game(bias + 1));
        let (steps, claims) = decoded_proof(&own, Engine::Cegar);
        for step in &steps {
            match step {
                Step::Ceiling(c) => forks += usize::from(c.reason != CeilingReason::FewTargets),
                Step::Plan(p) => {
                    waits += usize::from(matches!(p.reason, PlanReason::Waiting { .. }))
                }
                _ => {}
            }
        }
        let mut overstated = steps.clone();
        overstated.iter_mut().for_each(overstate);
        for seed in 0..8 {
            accepted += patch_and_claim(&own, value, &steps, &claims, seed);
            accepted += patch_and_claim(&own, value, &overstated, &claims, seed);
            accepted += patch_and_claim(&harder.0, harder.1, &steps, &claims, seed);
        }
    }
    let are_enough = forks > 10 && waits > 10 && accepted > 50;
    assert!(are_enough, "{forks} {waits} {accepted}");
}

/// The proof for the triangles of K6 is also tried with one triangle left out.
#[test]
fn mutated_images_prove_nothing_false() {
    let edge = |(u, v)| spec::Cell::edge(u, v).index();
    let edges = |vertices: Vec<usize>| {
        vertices
            .into_iter()
            .tuple_combinations()
            .map(edge)
            .collect()
    };
    let triangles: Vec<Vec<usize>> = (0..6).combinations(3).map(edges).collect();
    let [(own, value), (other, other_value)] = [0, 1].map(|left_out| {
        let names = (0..15).map(|cell| cell.to_string()).collect();
        let board = Hypergraph::new(names, &triangles[left_out..], &[]).unwrap();
        let game = Game::builder().hypergraph(board);
        let game = game.rules(Rules::ConstructorBlocker).build().unwrap();
        let solution = Solver::new().engine(Engine::Search).solve(&game).unwrap();
        (game, solution.value().unwrap())
    });
    let (steps, claims) = decoded_proof(&own, Engine::Cegar);
    assert!((steps.iter()).any(|step| matches!(step, Step::RelevanceImage(_))));
    let mut overstated = steps.clone();
    overstated.iter_mut().for_each(overstate);
    let mut accepted = 0;
    for seed in 0..8 {
        accepted += patch_and_claim(&own, value, &steps, &claims, seed);
        accepted += patch_and_claim(&own, value, &overstated, &claims, seed);
        accepted += patch_and_claim(&other, other_value, &steps, &claims, seed);
    }
    assert!(accepted > 8, "{accepted}");
}
