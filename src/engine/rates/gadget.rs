//! From below: Red's game on an endless supply of clean vertices.
//!
//! He wins once he has more copies for each touched vertex than the best gadget so far. A win comes
//! with its *zone*, the free edges that it needs, so only claims in a zone are tried as replies.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::small::{
    Edges, Halting, Referee, SAME, cite, complete, composed, inverse, moved, stated,
};
use crate::budget::Budget;
use crate::certificate::{Density, Gadget, Stage};
use crate::error::Result;
use crate::graph::{Images, Motif, edge, ends};

/// The most images of one result that are kept.
const MOST_IMAGES: usize = 120;
/// The distance of a graph that cannot grow into a gadget.
const HOPELESS: usize = 1000;

/// A legal graph with no isolated vertex, in canonical labels.
struct Shape {
    order: usize,
    red: Edges,
    copies: u32,
    /// The moves that touch no new vertex, one and two. Each list is made when it is first needed.
    moves: [Option<Rc<[Move]>>; 3],
}

#[derive(Clone, Copy)]
struct Move {
    cell: usize,
    shape: usize,
    to: Images,
}

/// Searches for one gadget after another, and keeps the graphs that they share.
pub(crate) struct Gadgets {
    referee: Referee,
    bias: u32,
    shapes: Vec<Shape>,
    index: FxHashMap<Edges, usize>,
}

impl Gadgets {
    pub fn new(families: &[Vec<Motif>; 2], bias: u32, budget: &Budget) -> Self {
        let empty = Shape {
            order: 0,
            red: Edges::EMPTY,
            copies: 0,
            moves: Default::default(),
        };
        Self {
            referee: Referee::new(families, budget),
            bias,
            shapes: vec![empty],
            index: FxHashMap::default(),
        }
    }

    /// Shows `found` ever better gadgets on at most `order` vertices, with rates above `best`. The
    /// last is then followed by those as good whose longest play is shorter, while they have no more stages.
    pub fn improve(
        &mut self,
        order: usize,
        best: Density,
        mut found: impl FnMut(Gadget) -> Result<()>,
    ) -> Result<()> {
        let mut goal = Goal {
            rate: best,
            is_strict: true,
            order,
            moves: HOPELESS - 1,
        };
        let mut last = None;
        while let Some(gadget) = self.search(goal)? {
            (goal.rate, last) = (gadget.rate, Some(gadget.clone()));
            found(gadget)?;
        }
        while let Some(Gadget { stages, .. }) = last {
            let longest = stages
                .iter()
                .map(|stage| stage.red.len())
                .max()
                .unwrap_or(1);
            (goal.is_strict, goal.moves) = (false, longest - 1);
            last = (self.search(goal)?).filter(|gadget| gadget.stages.len() <= stages.len());
            last.clone().map_or(Ok(()), &mut found)?;
        }
        Ok(())
    }

    fn search(&mut self, goal: Goal) -> Halting<Option<Gadget>> {
        let mut search = Search {
            gadgets: self,
            goal,
            known: Vec::new(),
            plans: Vec::new(),
        };
        let win = search.win(0, Edges::EMPTY)?;
        Ok(win.map(|win| search.gadget(win.plan)))
    }

    /// The legal moves that touch `fresh` new vertices.
    fn moves(&mut self, shape: usize, fresh: usize) -> Halting<Rc<[Move]>> {
        let Shape {
            order, red, copies, ..
        } = self.shapes[shape];
        if let Some(moves) = &self.shapes[shape].moves[fresh] {
            return Ok(moves.clone());
        }
        let candidates = match fresh {
            0 => complete(order),
            1 => complete(order + 1) - complete(order),
            _ => Edges::only(edge(order, order + 1)),
        };
        let (order, mut moves) = (order + fresh, Vec::new());
        for cell in self.referee.legal(red, candidates)?.iter() {
            let more = red.with(cell);
            let to = self.referee.canonical(order, [more, Edges::EMPTY])?;
            let key = moved(more, &to);
            if !self.index.contains_key(&key) {
                self.shapes.push(Shape {
                    order,
                    red: key,
                    copies: copies.saturating_add(self.referee.gain(red, more)?),
                    moves: Default::default(),
                });
                self.index.insert(key, self.shapes.len() - 1);
            }
            let shape = self.index[&key];
            moves.push(Move { cell, shape, to });
        }
        Ok(self.shapes[shape].moves[fresh].insert(moves.into()).clone())
    }
}

/// At least `rate`, or if `is_strict` more, within these numbers of vertices and moves.
#[derive(Clone, Copy)]
struct Goal {
    rate: Density,
    is_strict: bool,
    order: usize,
    moves: usize,
}

/// What one search knows of a shape.
#[derive(Default)]
struct Known {
    /// The moves that Red needs if Blue never plays.
    distance: Option<usize>,
    /// The moves that leave him hope, best first.
    moves: Option<Rc<[Move]>>,
    symmetries: Vec<Images>,
    wins: Vec<Win>,
    /// Sets of free edges with which he loses.
    losses: Vec<Edges>,
}

/// A plan, and its zone in labels that `to` takes to the plan's.
#[derive(Clone, Copy)]
struct Win {
    zone: Edges,
    plan: usize,
    to: Images,
}

struct Plan {
    shape: usize,
    zone: Edges,
    /// His move, and the wins of which one is left after any reply.
    next: Option<(Move, Vec<Win>)>,
}

struct Search<'a> {
    gadgets: &'a mut Gadgets,
    goal: Goal,
    known: Vec<Known>,
    plans: Vec<Plan>,
}

impl Search<'_> {
    fn density(&self, shape: usize) -> Density {
        let shape = &self.gadgets.shapes[shape];
        Density::new(shape.copies, shape.order.max(1) as u32)
    }

    /// Also lists the shape's moves, unless he has finished.
    fn distance(&mut self, shape: usize) -> Halting<usize> {
        if self.known.len() <= shape {
            (self.known).resize_with(self.gadgets.shapes.len(), Known::default);
        }
        if let Some(distance) = self.known[shape].distance {
            return Ok(distance);
        }
        let (density, Shape { order, red, .. }) =
            (self.density(shape), &self.gadgets.shapes[shape]);
        let (order, left) = (*order, self.goal.moves.saturating_sub(red.len()));
        let mut distance = 0;
        if density < self.goal.rate || density == self.goal.rate && self.goal.is_strict {
            let mut moves = Vec::new();
            for fresh in (0..=2.min(self.goal.order - order)).filter(|_| left > 0) {
                for &step in self.gadgets.moves(shape, fresh)?.iter() {
                    self.gadgets.referee.poll.step()?;
                    let rest = self.distance(step.shape)?;
                    let copies = Reverse(self.gadgets.shapes[step.shape].copies);
                    moves.extend((rest < left).then_some(((rest, copies, fresh), step)));
                }
            }
            moves.sort_by_key(|&(rank, _)| rank);
            distance = moves.first().map_or(HOPELESS, |((rest, ..), _)| rest + 1);
            self.known[shape].moves = Some(moves.into_iter().map(|(_, step)| step).collect());
        }
        self.known[shape].distance = Some(distance);
        Ok(distance)
    }

    /// Red is to move, and `free` holds the free edges between the vertices that he has touched.
    fn win(&mut self, shape: usize, free: Edges) -> Halting<Option<Win>> {
        self.distance(shape)?;
        let known = &self.known[shape];
        let length = known.wins.len() + known.losses.len();
        (0..=length / 8).try_for_each(|_| self.gadgets.referee.poll.step())?;
        if let Some(win) = known.wins.iter().find(|win| win.zone.is_subset(&free)) {
            return Ok(Some(*win));
        }
        let Some(moves) = known.moves.clone() else {
            return Ok(Some(self.learn_win(shape, Edges::EMPTY, None)));
        };
        let order = self.gadgets.shapes[shape].order;
        let (inside, useful) = (complete(order), moves.iter().map(|step| step.cell));
        let spent = inside - useful.collect();
        let free = free - spent;
        if known.losses.iter().any(|loss| free.is_subset(loss)) {
            return Ok(None);
        }
        for &step in moves.iter() {
            if inside.contains(step.cell) && !free.contains(step.cell) {
                continue;
            }
            let new = complete(order.max(ends(step.cell).1 + 1)) - inside;
            let after = moved((free | new).without(step.cell), &step.to);
            let mut wins = Vec::new();
            if self.survives(
                step.shape,
                (after, Edges::EMPTY),
                self.gadgets.bias,
                &mut wins,
            )? {
                let zones = wins.iter().fold(Edges::EMPTY, |all, win| all | win.zone);
                let zone = moved(zones, &inverse(&step.to)).with(step.cell) & inside;
                return Ok(Some(self.learn_win(shape, zone, Some((step, wins)))));
            }
        }
        let images = self.images(shape, free);
        let losses = &mut self.known[shape].losses;
        losses.retain(|loss| !loss.is_subset(&free));
        losses.extend(images.into_iter().map(|(image, _)| image));
        Ok(None)
    }

    /// Whether he wins after any `claims` claims outside `tried`. Adds the wins that it takes.
    fn survives(
        &mut self,
        shape: usize,
        (free, mut tried): (Edges, Edges),
        claims: u32,
        wins: &mut Vec<Win>,
    ) -> Halting<bool> {
        self.gadgets.referee.poll.step()?;
        let zone = match wins.iter().find(|win| win.zone.is_subset(&free)) {
            Some(win) => win.zone,
            None => {
                let Some(win) = self.win(shape, free)? else {
                    return Ok(false);
                };
                wins.push(win);
                win.zone
            }
        };
        let Some(moves) = self.known[shape].moves.clone().filter(|_| claims > 0) else {
            return Ok(true);
        };
        // What is good for him is what she tries first.
        for step in moves.iter() {
            if (zone - tried).contains(step.cell) {
                if !self.survives(shape, (free.without(step.cell), tried), claims - 1, wins)? {
                    return Ok(false);
                }
                tried.insert(step.cell);
            }
        }
        Ok(true)
    }

    fn learn_win(&mut self, shape: usize, zone: Edges, next: Option<(Move, Vec<Win>)>) -> Win {
        let plan = self.plans.len();
        self.plans.push(Plan { shape, zone, next });
        let images = self.images(shape, zone).into_iter();
        let wins = &mut self.known[shape].wins;
        wins.retain(|win| !zone.is_subset(&win.zone));
        let first = wins.len();
        wins.extend(images.map(|(zone, to)| Win { zone, plan, to }));
        wins[first]
    }

    /// `edges` and its images under the shape's symmetries, each with the way back.
    fn images(&mut self, shape: usize, edges: Edges) -> Vec<(Edges, Images)> {
        let (symmetries, Shape { order, red, .. }) = (
            &mut self.known[shape].symmetries,
            &self.gadgets.shapes[shape],
        );
        if symmetries.is_empty() && !edges.is_empty() {
            *symmetries = self.gadgets.referee.symmetries(*order, *red);
            symmetries.push(SAME);
        }
        let (mut images, mut seen) = (vec![(edges, SAME)], FxHashSet::from_iter([edges]));
        let mut done = 0;
        while done < images.len() && images.len() < MOST_IMAGES {
            let (edges, back) = images[done];
            for symmetry in &*symmetries {
                let image = moved(edges, symmetry);
                images.extend(
                    seen.insert(image)
                        .then(|| (image, composed(&inverse(symmetry), &back))),
                );
            }
            done += 1;
        }
        images
    }

    fn gadget(&self, start: usize) -> Gadget {
        let mut gadget = Gadget {
            rate: Density::new(u32::MAX, 1),
            edges: 1,
            stages: Vec::new(),
            claim: None,
        };
        self.stage(start, &mut gadget, &mut FxHashMap::default());
        gadget
    }

    /// Adds a plan after those that it rests on, and gives its place.
    fn stage(
        &self,
        plan: usize,
        gadget: &mut Gadget,
        places: &mut FxHashMap<usize, usize>,
    ) -> usize {
        if let Some(&place) = places.get(&plan) {
            return place;
        }
        let Plan { shape, zone, next } = &self.plans[plan];
        let Shape { order, red, .. } = self.gadgets.shapes[*shape];
        let mut stage = Stage {
            order: order as u32,
            red: stated(red),
            zone: stated(*zone),
            spare: 0,
            cell: next.as_ref().map(|(step, _)| step.cell),
            next: Vec::new(),
        };
        if let Some((step, wins)) = next {
            let grown = self.gadgets.shapes[step.shape].order;
            for win in wins {
                let place = self.stage(win.plan, gadget, places);
                let spare = gadget.stages[place].spare.saturating_add(self.gadgets.bias);
                stage.spare = stage
                    .spare
                    .max(spare.saturating_add((grown - order) as u32));
                (stage.next).push(cite(place, &composed(&step.to, &win.to), grown));
            }
        } else {
            gadget.rate = gadget.rate.min(self.density(*shape));
            gadget.edges = gadget.edges.max(red.len().div_ceil(order) as u32);
        }
        gadget.stages.push(stage);
        places.insert(plan, gadget.stages.len() - 1);
        gadget.stages.len() - 1
    }
}
