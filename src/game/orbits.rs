//! Moves and positions up to symmetry. Only graph boards are searched for symmetries.

use itertools::Itertools;

use super::cell_set::CellSet;
use super::model::Model;
use super::position::{Move, Position};
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::error::Halt;
use crate::graph::{IDENTITY, Labeller, Labelling, Permutation, image, rows_of};

/// Labels Red's graph, Blue's graph and the board together, and reads the result.
fn labelled<T>(model: &Model, position: &Position, read: fn(&Labelling) -> T) -> Option<T> {
    let n = model.vertices()?;
    let layers = [position.red, position.blue, *model.board()].map(rows_of);
    let layers = layers.each_ref().map(|rows| &rows[..n]);
    Some(read(Labeller::default().label(&layers)))
}

/// The relabelling that takes symmetric positions, with their host, to the same graphs.
pub(crate) fn canonical(model: &Model, position: &Position) -> Option<Permutation> {
    labelled(model, position, |labelling| labelling.canonical)
}

/// Generators of the group that keeps both players' edges and the host.
pub(crate) fn symmetries(model: &Model, position: &Position) -> Vec<Permutation> {
    labelled(model, position, generators).unwrap_or_default()
}

/// Generators of the whole group of what was labelled.
pub(crate) fn generators(labelling: &Labelling) -> Vec<Permutation> {
    let swap = |(u, v)| {
        let mut swap = IDENTITY;
        swap.swap(u, v);
        swap
    };
    let twins = labelling.twins.iter();
    let swaps = twins.flat_map(|&class| bits(class).tuple_windows().map(swap));
    labelling.generators.iter().copied().chain(swaps).collect()
}

/// The mover's choices in classes that a symmetry makes alike, each class in order.
pub(crate) fn move_classes(
    model: &Model,
    position: &Position,
    poll: &mut PollCounter,
) -> Result<Vec<Vec<Move>>, Halt> {
    let moves = model.try_moves(position, poll)?;
    Ok(classes(moves, &symmetries(model, position)).collect())
}

/// The orbits of `moves` under a group that keeps them, each in order.
pub(crate) fn classes(
    moves: Vec<Move>,
    generators: &[Permutation],
) -> impl Iterator<Item = Vec<Move>> {
    let mut seen = CellSet::EMPTY;
    let class = move |step: Move| {
        let Move::Claim(first) = step else {
            return Some(vec![step]);
        };
        let (mut orbit, mut fresh) = (Vec::new(), vec![first]);
        while let Some(cell) = fresh.pop() {
            if !seen.contains(cell.index()) {
                seen.insert(cell.index());
                orbit.push(Move::Claim(cell));
                fresh.extend(generators.iter().map(|g| image(cell, g)));
            }
        }
        orbit.sort_unstable();
        (!orbit.is_empty()).then_some(orbit)
    };
    moves.into_iter().filter_map(class)
}
