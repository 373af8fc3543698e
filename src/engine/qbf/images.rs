//! Learning the images of lemmas under a game's symmetries.
//!
//! What is left of a game's formula after a [`State`] is a function of that state alone. The
//! encodings treat all cells alike, so an automorphism of the board and the start leaves that
//! function as it is, although it does not map clauses to clauses. So if some literals of the state
//! make it true, or make it false, then so do their images.
//!
//! A lemma may have millions of images. So each lemma is stored once, and an image is learned when
//! a candidate turns up that it decides.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::matrix::{Assignment, Level, Matrix, PartId};
use super::symmetry::{Facts, Pattern, Symmetry, View};
use crate::formula::{Lit, State};

/// An image that decides the candidate.
pub(super) enum Image {
    /// A clause that the formula implies, and the candidate falsifies.
    Clause(Vec<Lit>),
    Plan(Vec<PartId>),
}

/// Literals of a state that together decide the rest of the formula.
struct Lemma {
    is_true: bool,
    flags: Facts,
    cells: Pattern,
}

/// The lemmas about one state.
pub(super) struct Images<'a> {
    symmetry: &'a Symmetry,
    /// For each cell and then for the flags, the literal of each fact, with its part.
    literals: Vec<Vec<(Lit, PartId)>>,
    /// The reverse.
    places: FxHashMap<Lit, (usize, Facts)>,
    /// The last candidate.
    view: View,
    /// By the class of the candidate that each was learned from. No other class is searched.
    lemmas: FxHashMap<u64, Vec<Lemma>>,
}

impl<'a> Images<'a> {
    /// With the level of the state's block.
    pub(super) fn new(state: &State, symmetry: &'a Symmetry, matrix: &mut Matrix) -> (Level, Self) {
        let of_cell = |cell: usize| state.layers.iter().map(|layer| layer[cell]).collect_vec();
        let cells = (0..state.layers[0].len()).map(of_cell);
        let mut facts = |lits: Vec<Lit>| {
            let both = lits.into_iter().flat_map(|lit| [lit, !lit]);
            both.map(|lit| (lit, matrix.unit_part(lit))).collect_vec()
        };
        let literals = (cells.chain([state.flags.clone()]).map(&mut facts)).collect_vec();
        let mut places = FxHashMap::default();
        for (place, lits) in literals.iter().enumerate() {
            places.extend(
                (0..)
                    .zip(lits)
                    .map(|(fact, &(lit, _))| (lit, (place, 1 << fact))),
            );
        }
        let images = Images {
            symmetry,
            literals,
            places,
            view: View::default(),
            lemmas: FxHashMap::default(),
        };
        (matrix.level(state.next) - 1, images)
    }

    /// Must see each candidate for the state's block.
    pub(super) fn find(&mut self, assignment: &Assignment) -> Option<Image> {
        let facts = |lits: &Vec<(Lit, PartId)>| {
            let holding = lits.iter().positions(|&(lit, _)| assignment.holds(lit));
            holding.map(|fact| 1 << fact).sum()
        };
        let mut cells: Vec<Facts> = self.literals.iter().map(facts).collect();
        let flags = cells.pop()?;
        self.view = self.symmetry.view(cells);
        let lemmas = self.lemmas.get_mut(&self.view.class)?;
        let latest_first = lemmas.iter().enumerate().rev();
        let (index, mut image) = (latest_first.filter(|(_, lemma)| lemma.flags & !flags == 0))
            .find_map(|(index, lemma)| {
                Some((index, self.symmetry.image(&lemma.cells, &self.view)?))
            })?;
        // A lemma that has fitted once is likely to fit again.
        lemmas[index..].rotate_left(1);
        let lemma = lemmas.last()?;
        image.push(lemma.flags);
        let chosen = self.literals.iter().zip(image).flat_map(|(lits, facts)| {
            let wanted = lits.iter().enumerate();
            wanted.filter_map(move |(fact, pair)| (facts >> fact & 1 == 1).then_some(pair))
        });
        Some(match lemma.is_true {
            true => Image::Plan(chosen.map(|&(_, part)| part).collect()),
            false => Image::Clause(chosen.map(|&(lit, _)| !lit).collect()),
        })
    }

    /// Whether candidates of one class can differ in this literal of the state.
    pub(super) fn varies_in_class(&self, lit: Lit) -> bool {
        // The facts 1 and 2 are those of the first layer.
        let is_of_cell = |place| place + 1 < self.literals.len();
        (self.places.get(&lit)).is_some_and(|&(place, fact)| is_of_cell(place) && fact > 2)
    }

    /// Notes the clause that refuted the last candidate.
    pub(super) fn store_clause(&mut self, clause: &[Lit]) {
        self.store(clause.iter().map(|&lit| !lit), false);
    }

    /// Notes the plan by which the last candidate won, with one true literal for each part.
    pub(super) fn store_plan(&mut self, plan: &[PartId], matrix: &Matrix, assignment: &Assignment) {
        let holds = |&lit: &Lit| assignment.holds(lit);
        let witness = |&id| {
            matrix
                .literals(id)
                .find(holds)
                .expect("a plan is satisfied")
        };
        self.store(plan.iter().map(witness), true);
    }

    fn store(&mut self, lits: impl Iterator<Item = Lit>, is_true: bool) {
        let mut cells = vec![0; self.literals.len()];
        for lit in lits {
            let (place, fact) = self.places[&lit];
            cells[place] |= fact;
        }
        let lemma = Lemma {
            is_true,
            flags: cells.pop().unwrap_or(0),
            cells: self.symmetry.pattern(&cells, &self.view),
        };
        self.lemmas.entry(self.view.class).or_default().push(lemma);
    }
}
