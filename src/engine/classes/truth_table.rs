//! The truth table of a Boolean function that never turns true when a variable does.
//!
//! A set of variables is the address whose bits they are. The first [`INNER`] variables pick a bit of
//! a row, and the *outer* ones pick the row, so that one operation works on a whole row of sets.

use smallvec::SmallVec;

use super::row::{INNER, Row, exchange, row_by_row};
use crate::cells::bits;
use crate::engine::cpu::accelerated;

pub(super) const MOST_VARIABLES: usize = 30;
pub(super) const ROW_BYTES: usize = size_of::<Row>();
/// Stands for a variable that a table does not have.
pub(super) const ABSENT: u8 = 31;
/// A tile has at least so many outer variables, if the table has, since short loops are slow.
const TILE_VARIABLES: usize = 7;
/// So many scattered rows mostly show that a variable matters, before all are looked at.
const SAMPLES: usize = 32;

/// By default it is false everywhere, and has no rows.
#[derive(Default)]
pub(super) struct TruthTable(Box<[Row]>);

/// The rows of a table with this many variables.
pub(super) fn rows(variables: usize) -> usize {
    1 << variables.saturating_sub(INNER)
}

/// What a variable adds to the number of a row.
#[inline(always)]
fn stride(variable: u8) -> u32 {
    (1 << variable & !(1 << ABSENT)) >> INNER
}

/// An outer variable of the table that is read.
#[derive(Clone, Copy)]
struct Outer {
    /// What it is in the table that is written.
    image: u8,
    stride: u32,
}

/// Rows on their way between two tables, few enough to stay in the cache.
pub(super) struct Tile {
    rows: [Row; 1 << INNER],
    /// Where each comes from and goes, counted from where the first does.
    sources: [u32; 1 << INNER],
    places: [u32; 1 << INNER],
    /// How many have passed through.
    pub(super) moved: u64,
}

impl Default for Tile {
    fn default() -> Self {
        Self {
            rows: [Row::default(); 1 << INNER],
            sources: [0; 1 << INNER],
            places: [0; 1 << INNER],
            moved: 0,
        }
    }
}

/// How a tile is turned, so that its inner variables become those of the table that is written.
struct Transposition {
    /// The number of outer variables of a tile.
    width: usize,
    /// The inner and outer variables to exchange, in order.
    exchanges: SmallVec<[(usize, usize); 16]>,
    /// The variables that pick the tile.
    rest: SmallVec<[Outer; 24]>,
}

impl Transposition {
    /// Also fills in where the rows of `tile` come from and go.
    #[inline(always)]
    fn new(images: &[u8], known: u32, tile: &mut Tile) -> Self {
        // An inner variable that the source lacks takes any spare place, since all its values are alike.
        let mut unknown = bits(u64::from(!known) % (1 << INNER)).map(|image| image as u8);
        let mut inner = [ABSENT; INNER];
        for (place, slot) in inner.iter_mut().enumerate() {
            let image = images.get(place).copied().filter(|&image| image != ABSENT);
            *slot = image.or_else(|| unknown.next()).unwrap_or(ABSENT);
        }
        let (mut wanted, mut rest) = (SmallVec::<[Outer; INNER]>::new(), SmallVec::new());
        for (&image, variable) in images.iter().zip(0..).skip(INNER) {
            let stride = stride(variable);
            match usize::from(image) {
                ..INNER => wanted.push(Outer { image, stride }),
                INNER..MOST_VARIABLES => rest.push(Outer { image, stride }),
                _ => {}
            }
        }
        let spare = |image| Outer { image, stride: 0 };
        wanted.extend(unknown.map(spare));
        let padding = rest.len().min(TILE_VARIABLES.saturating_sub(wanted.len()));
        let mut outer: SmallVec<[Outer; INNER]> = rest.drain(..padding).chain(wanted).collect();
        if outer.is_empty() {
            outer.push(spare(ABSENT));
        }
        subset_sums(outer.iter().map(|outer| outer.stride), &mut tile.sources);

        // Each exchange brings one variable home. If none is outside, one that is misplaced goes out.
        let mut exchanges = SmallVec::new();
        loop {
            let is_inner = |outer: &Outer| usize::from(outer.image) < INNER;
            let (place, other) = match outer.iter().rposition(is_inner) {
                Some(other) => (outer[other].image.into(), other),
                None => match (0..INNER).find(|&place| usize::from(inner[place]) != place) {
                    Some(place) => (place, outer.len() - 1),
                    None => break,
                },
            };
            std::mem::swap(&mut inner[place], &mut outer[other].image);
            exchanges.push((place, other));
        }
        subset_sums(
            outer.iter().map(|outer| stride(outer.image)),
            &mut tile.places,
        );
        Self {
            width: outer.len(),
            exchanges,
            rest,
        }
    }
}

/// Fills `sums` with the sum of each subset of `terms`.
#[inline(always)]
fn subset_sums(terms: impl Iterator<Item = u32>, sums: &mut [u32]) {
    for (place, term) in terms.enumerate() {
        let (without, with) = sums.split_at_mut(1 << place);
        (with.iter_mut().zip(without)).for_each(|(sum, part)| *sum = *part + term);
    }
}

impl TruthTable {
    /// False everywhere, with room to be made true.
    pub(super) fn blank(variables: usize) -> Self {
        Self(vec![Row::default(); rows(variables)].into())
    }

    /// True everywhere, with no variables.
    pub(super) fn full() -> Self {
        Self([Row::FULL].into())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    pub(super) fn at(&self, set: u32) -> bool {
        (self.0.get(set as usize >> INNER)).is_some_and(|row| row.at(set as usize))
    }

    /// Makes true each set that lacks the variable `lacking` and is true in `source`, whose variables
    /// have these `images` here. Those that have none must make no difference there.
    ///
    /// Of the sets that differ only in other variables, it may leave all but the largest to
    /// [`close`](Self::close). It gives those variables.
    pub(super) fn add(
        &mut self,
        source: &Self,
        images: &[u8],
        lacking: u8,
        tile: &mut Tile,
    ) -> u32 {
        accelerated!({
            let known = (images.iter()).fold(0, |all, &image| all | 1 << image);
            let others = (self.0.len() as u32 - 1) & !(known >> INNER | stride(lacking));
            let turn = Transposition::new(images, known, tile);
            let (rows, free) = (
                &mut tile.rows[..1 << turn.width],
                Row::without(lacking.into()),
            );
            let mut pending = SmallVec::<[(u32, u32, usize); 32]>::new();
            pending.push((0, others, turn.rest.len()));
            while let Some((from, to, undecided)) = pending.pop() {
                // If the least set of a tile is false, so are all in the tiles with more variables.
                if !source.at(from << INNER) {
                    continue;
                }
                for (count, outer) in turn.rest[..undecided].iter().enumerate().rev() {
                    pending.push((from + outer.stride, to + stride(outer.image), count));
                }
                for (row, offset) in rows.iter_mut().zip(&tile.sources) {
                    *row = source.0[(from + offset) as usize];
                    row_by_row();
                }
                for &(inner, outer) in &turn.exchanges {
                    exchange(rows, inner, outer);
                }
                for (row, offset) in rows.iter().zip(&tile.places) {
                    let sum = &mut self.0[(to + offset) as usize];
                    *sum = sum.or(row.and(free));
                    row_by_row();
                }
                tile.moved += rows.len() as u64;
            }
            others << INNER
        })
    }

    /// Makes a set true if it is so with some more of these outer `variables`.
    pub(super) fn close(&mut self, variables: u32) {
        accelerated!(for outer in bits(u64::from(variables >> INNER)) {
            for both in self.0.chunks_exact_mut(2 << outer) {
                let (without, with) = both.split_at_mut(1 << outer);
                for (row, larger) in without.iter_mut().zip(with) {
                    *row = row.or(*larger);
                    row_by_row();
                }
            }
        })
    }

    /// Leaves a set true only if it stays so with any one more variable.
    pub(super) fn erode(&mut self) {
        accelerated!(match self.0.len() {
            ..4 => self.erode_in_runs::<1>(),
            _ => self.erode_in_runs::<4>(),
        })
    }

    /// A larger set has a later place, so it is read before it is changed.
    #[inline(always)]
    fn erode_in_runs<const RUN: usize>(&mut self) {
        let (runs, _) = self.0.as_chunks_mut::<RUN>();
        for place in 0..runs.len() {
            let mut left = runs[place];
            if !left[0].at(0) {
                continue;
            }
            for i in 0..RUN {
                let larger = left[(i | 1) % RUN].and(left[(i | 2) % RUN]);
                left[i] = left[i].given_any().and(larger);
                row_by_row();
            }
            for outer in bits(((runs.len() - 1) & !place) as u64) {
                let larger = &runs[place | 1 << outer];
                (0..RUN).for_each(|i| left[i] = left[i].and(larger[i]));
            }
            runs[place] = left;
        }
    }

    pub(super) fn depends_on(&self, variable: usize) -> bool {
        accelerated!({
            let (last, step) = (self.0.len() - 1, stride(variable as u8) as usize);
            let samples = SAMPLES.min(last / 4);
            for count in 0..=samples + last {
                let scattered = count.wrapping_mul(0x9E37_79B9) >> 7 & last;
                let place = count.checked_sub(samples).unwrap_or(scattered);
                let larger = match variable {
                    ..INNER => self.0[place].given(variable),
                    _ => self.0[place | step],
                };
                if self.0[place].differs_from(larger) {
                    return true;
                }
            }
            false
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// True for the sets that miss one of `zones`.
    fn missing(zones: &[u32], variables: usize, tile: &mut Tile) -> TruthTable {
        let mut table = TruthTable::blank(variables);
        for &zone in zones {
            let mut part = TruthTable::full();
            let cells: Vec<u8> = bits(zone.into()).map(|cell| cell as u8).collect();
            for count in 0..cells.len() {
                let mut next = TruthTable::blank(count + 1);
                let others = next.add(&part, &Vec::from_iter(0..count as u8), count as u8, tile);
                next.close(others);
                part = next;
            }
            let others = table.add(&part, &cells, ABSENT, tile);
            table.close(others);
        }
        table
    }

    #[test]
    fn each_operation_matches_its_definition_entry_by_entry() {
        let (mut rng, tile) = (SmallRng::seed_from_u64(1), &mut Tile::default());
        for round in 0..120 {
            let (few, many) = (1 + round % 18, (2 + round % 18 + round % 4).min(19));
            let mut zone = || (0..5).fold(0, |zone, _| zone | 1 << rng.random_range(0..few));
            let zones: Vec<u32> = (0..1 + round % 7).map(|_| zone()).collect();
            let (source, used) = (
                missing(&zones, few, tile),
                zones.iter().fold(0, |a, b| a | b),
            );
            let is_true = |set: u32| zones.iter().any(|zone| zone & set == 0);
            assert!((0..1 << few).all(|set| source.at(set) == is_true(set)));

            let mut images: Vec<u8> = (0..many as u8).collect();
            images.shuffle(&mut rng);
            let lacking = images[few];
            images.truncate(few);
            for (variable, image) in images.iter_mut().enumerate() {
                let matters = (0..1 << few).any(|set| is_true(set) != is_true(set | 1 << variable));
                assert_eq!(source.depends_on(variable), matters);
                if used >> variable & 1 == 0 && rng.random() {
                    *image = ABSENT;
                }
            }
            let mut table = TruthTable::blank(many);
            let others = table.add(&source, &images, lacking, tile);
            table.close(others);
            let back = |set: u32| (0..few).map(|v| (set >> images[v] & 1) << v).sum();
            let moved = Vec::from_iter(
                (0..1 << many).map(|set: u32| set >> lacking & 1 == 0 && is_true(back(set))),
            );
            assert!((0..1 << many).all(|set| table.at(set) == moved[set as usize]));

            let mut table = source;
            table.erode();
            let stays = |set: u32| (0..few).all(|variable| is_true(set | 1 << variable));
            assert!((0..1 << few).all(|set| table.at(set) == stays(set)));
        }
    }
}
