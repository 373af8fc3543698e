//! Reads a certificate as a strategy, and plays it against every line of the opponent under the
//! plain rules of `game`. Where the certificate gives a bound and no move, minimax takes over.

use std::collections::HashMap;

use itertools::Itertools;

use super::*;
use crate::certificate::{
    Branch, Citation, Link, Permutation, PlanReason, RefutationReason, RelevanceReason,
};
use crate::game::{Model, Move, Position};
use crate::random::Wanted;

/// The steps that the strategy is following: one, or plans of which Blue will leave one whole.
#[derive(Clone)]
struct Cursor {
    steps: Vec<u32>,
    /// What the steps call each real cell.
    labels: Vec<CellNumber>,
}

impl Cursor {
    fn at<T>(&mut self, steps: &[Id<T>]) {
        self.steps = steps.iter().map(|id| id.number()).collect();
    }

    fn relabel(&mut self, images: &[u8]) {
        for cell in &mut self.labels {
            *cell = image(*cell, images);
        }
    }

    fn follow(&mut self, citation: Option<&Citation>) {
        self.steps.clear();
        if let Some(citation) = citation {
            self.relabel(citation.permutation.images());
            self.at(&[citation.node]);
        }
    }

    fn real(&self, label: CellNumber) -> CellNumber {
        self.labels.iter().position(|&cell| cell == label).unwrap()
    }

    fn touches(&self, held: &crate::game::CellSet, zone: &StatedSet) -> usize {
        held.iter()
            .filter(|&cell| zone.contains(self.labels[cell]))
            .count()
    }
}

fn image(cell: CellNumber, images: &[u8]) -> CellNumber {
    if images.is_empty() {
        return cell;
    }
    let (u, v) = spec::Cell::new(cell).ends();
    spec::Cell::edge(images[u].into(), images[v].into()).index()
}

fn inverse(permutation: &Permutation) -> Vec<u8> {
    let images = permutation.images();
    (0..images.len() as u8)
        .sorted_by_key(|&v| images[usize::from(v)])
        .collect()
}

fn claim(cell: CellNumber) -> Move {
    Move::Claim(spec::Cell::new(cell))
}

struct Table<'a> {
    model: &'a Model,
    steps: &'a [Step],
    bound: Verdict,
    values: HashMap<Position, u64>,
    /// The moves that were read from the certificate.
    read: usize,
}

impl<'a> Table<'a> {
    fn step(&self, number: u32) -> &'a Step {
        &self.steps[number as usize]
    }

    fn link(&self, id: Id<Link>) -> &'a Link {
        let Step::Link(link) = self.step(id.number()) else {
            panic!("no link")
        };
        link
    }

    fn withstood(&self, step: &Step) -> usize {
        let Step::Plan(plan) = step else {
            panic!("no plan")
        };
        match plan.reason {
            PlanReason::Waiting { claims, .. } => claims as usize,
            PlanReason::Image { plan, .. } => self.withstood(self.step(plan.number())),
            _ => 0,
        }
    }

    fn play(&mut self, position: &Position, mut cursor: Cursor) {
        let moves = self.model.moves(position);
        let is_own = matches!(self.bound, AtLeast(_)) == (position.mover == Red);
        self.resolve(&mut cursor);
        if moves.is_empty() || cursor.steps.is_empty() {
            let value = self.model.minimax(position, &mut self.values);
            assert!(holds(self.bound, value), "{value} in {}", self.model.game());
        } else if !is_own {
            for step in moves {
                let mut cursor = cursor.clone();
                self.see(step, &mut cursor);
                self.play(&self.model.play(position, step), cursor);
            }
        } else if let Some(step) = self.choose(position, &moves, &mut cursor) {
            assert!(moves.contains(&step), "{step:?} in {}", self.model.game());
            self.read += 1;
            self.play(&self.model.play(position, step), cursor);
        } else {
            self.play(position, cursor);
        }
    }

    /// Follows the steps that only point to others.
    fn resolve(&self, cursor: &mut Cursor) {
        while let Some(&first) = cursor.steps.first() {
            match self.step(first) {
                Step::Node(node) => match &node.reason {
                    NodeReason::Moves { .. } => return,
                    NodeReason::Settled => cursor.steps.clear(),
                    NodeReason::Same(citation) => cursor.follow(Some(citation)),
                    NodeReason::Plans { link, plans } => self.cross(*link, plans, cursor),
                    NodeReason::Refutation { link, refutation } => {
                        self.cross(*link, &[*refutation], cursor)
                    }
                    NodeReason::RelevancePlans(plans) => cursor.at(plans),
                    NodeReason::RelevanceRefutation(refutation) => cursor.at(&[*refutation]),
                },
                Step::Refutation(lemma) => match &lemma.reason {
                    RefutationReason::Image {
                        refutation,
                        symmetry,
                    } => {
                        cursor.relabel(&inverse(symmetry));
                        cursor.at(&[*refutation]);
                    }
                    RefutationReason::Ceiling(_) => cursor.steps.clear(),
                    RefutationReason::Moves(_) => return,
                },
                _ => return,
            }
        }
    }

    fn cross<T>(&self, link: Id<Link>, lemmas: &[Id<T>], cursor: &mut Cursor) {
        cursor.relabel(self.link(link).permutation.images());
        cursor.at(lemmas);
    }

    /// The strategy's move, or `None` if it has only moved the cursor.
    fn choose(&self, position: &Position, moves: &[Move], cursor: &mut Cursor) -> Option<Move> {
        let is_whole = |step: &&Step| match step {
            Step::Plan(plan) => cursor.touches(&position.blue, &plan.zone) <= self.withstood(step),
            Step::RelevancePlan(plan) => cursor.touches(&position.blue, &plan.zone) == 0,
            _ => true,
        };
        let mut steps = cursor.steps.iter().map(|&number| self.step(number));
        let step = steps.find(is_whole);
        let take_from = |cursor: &Cursor, cells: &StatedSet| {
            let mut wanted = cells.iter().map(|label| claim(cursor.real(label)));
            wanted.find(|step| moves.contains(step)).or(Some(moves[0]))
        };
        match step.expect("Blue touched every plan") {
            Step::Node(Node {
                reason: NodeReason::Moves { branches, .. },
                ..
            }) => {
                let Branch { cell, next } = &branches[0];
                let step = cell.map_or(Move::EndTurn, |label| claim(cursor.real(label)));
                cursor.follow(next.as_ref());
                return Some(step);
            }
            Step::Plan(lemma) => match &lemma.reason {
                PlanReason::Move { link, plans } => {
                    let step = claim(cursor.real(self.link(*link).cell.unwrap()));
                    self.cross(*link, plans, cursor);
                    return Some(step);
                }
                PlanReason::FreeZone => cursor.steps.clear(),
                PlanReason::Waiting { plans, .. } => cursor.at(plans),
                PlanReason::Image { plan, symmetry } => {
                    cursor.relabel(&inverse(symmetry));
                    cursor.at(&[*plan]);
                }
            },
            Step::RelevancePlan(plan) => {
                cursor.at(&plan.plans);
                return take_from(cursor, &plan.cell.into_iter().collect());
            }
            Step::Refutation(refutation) => return take_from(cursor, &refutation.core),
            Step::RelevanceRefutation(refutation) => return take_from(cursor, &refutation.core),
            step => panic!("{step:?} is no strategy"),
        }
        None
    }

    /// The place of the listed cell that a symmetry of `sets` takes the opponent's cell to.
    fn match_up(
        &self,
        cell: CellNumber,
        listed: &[Option<CellNumber>],
        sets: &[&StatedSet],
        cursor: &mut Cursor,
    ) -> Option<usize> {
        let n = self.model.vertices().unwrap_or(0);
        let label = cursor.labels[cell];
        let (images, place) = (0..n as u8).permutations(n).find_map(|images| {
            let moved = Some(image(label, &images));
            let place = listed.iter().position(|&cell| cell == moved)?;
            let keeps =
                |set: &&StatedSet| set.iter().all(|cell| set.contains(image(cell, &images)));
            sets.iter().all(keeps).then_some((images, place))
        })?;
        cursor.relabel(&images);
        Some(place)
    }

    /// Moves the cursor past the opponent's move.
    fn see(&self, step: Move, cursor: &mut Cursor) {
        let cell = step.cell().map(|cell| cell.index());
        match (self.step(cursor.steps[0]), cell) {
            (Step::Node(Node { state, reason, .. }), _) => {
                let NodeReason::Moves { branches, .. } = reason else {
                    return;
                };
                let listed = branches.iter().map(|branch| branch.cell).collect_vec();
                let sets = [&state.red, &state.blue, &state.free];
                let place = match cell {
                    None => listed.iter().position(Option::is_none),
                    // A dropped cell is as good as a pass, so any move may be imagined instead.
                    Some(cell) if !state.free.contains(cursor.labels[cell]) => Some(0),
                    Some(cell) => self.match_up(cell, &listed, &sets, cursor),
                };
                // What is left is a dominated move, for which minimax answers.
                cursor.follow(place.and_then(|place| branches[place].next.as_ref()));
            }
            (Step::Refutation(refutation), Some(cell)) => {
                let (Step::Arena(arena), RefutationReason::Moves(answers)) =
                    (self.step(refutation.arena.number()), &refutation.reason)
                else {
                    panic!("{refutation:?} is no strategy")
                };
                if arena.open.contains(cursor.labels[cell]) {
                    let links = answers.iter().map(|answer| self.link(answer.link));
                    let listed = links.map(|link| link.cell).collect_vec();
                    let sets = [&arena.red, &arena.open, &refutation.core];
                    let place = self.match_up(cell, &listed, &sets, cursor);
                    match place.map(|place| &answers[place]) {
                        Some(answer) => {
                            self.cross(answer.link, answer.refutation.as_slice(), cursor)
                        }
                        None => cursor.steps.clear(),
                    }
                }
            }
            (Step::RelevanceRefutation(refutation), Some(cell)) => match &refutation.reason {
                RelevanceReason::Replies(replies) => {
                    let is_whole = |reply: &&Id<_>| matches!(self.step(reply.number()), Step::RelevanceRefutation(r) if !r.zone.contains(cell));
                    let whole = replies.iter().find(is_whole);
                    cursor.at(&[*whole.expect("Red touched every reply")]);
                }
                _ => cursor.steps.clear(),
            },
            // Plans wait until Blue's turn is over.
            _ => {}
        }
    }
}

fn strategies_hold_the_value(wanted: Wanted, engine: Engine) {
    let mut read = 0;
    let small = Wanted {
        free_cells: 8,
        ..wanted
    };
    small.check(1000..1300, |case| {
        let model = Model::new(&case.game).unwrap();
        let (steps, claims) = decoded_proof(&case.game, engine);
        let value = case.value();
        for claim in claims {
            let Step::Node(Node { bound, .. }) = steps[claim.number() as usize] else {
                panic!()
            };
            let tight = [AtLeast(value), Below(value + 1)];
            assert!(tight.contains(&bound), "{case}");
            let mut table = Table {
                model: &model,
                steps: &steps,
                bound,
                values: HashMap::new(),
                read: 0,
            };
            let labels = (0..case.game.board().numbered_cells()).collect();
            let steps = vec![claim.number()];
            table.play(&model.start(), Cursor { steps, labels });
            read += table.read;
        }
    });
    assert!(read > 500, "only {read} moves came from certificates");
}

#[test]
fn explicit_strategies_hold_the_value() {
    strategies_hold_the_value(Wanted::ANY, Engine::Search);
}

#[test]
fn lemmas_hold_the_value() {
    strategies_hold_the_value(Wanted::CEGAR, Engine::Auto);
}
