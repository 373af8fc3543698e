//! The automorphisms of a board of numbers or a listed board, such as a progression's reflection.
//!
//! They are found by individualisation and refinement, as in `graph/tree.rs`, on the incidences of
//! cells and sets. Colours are hashes and only guide the search: each automorphism is checked set
//! by set. Graph boards have far too many to list, and `orbits.rs` deals with them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell_set::CellSet;
use super::model::{CellPermutation, Model};
use crate::budget::Budget;
use crate::graph::mix;
use crate::spec::Cell;

/// Of a larger group, a subgroup is listed.
const MAX_ORDER: usize = 1000;
/// The members of one family, past which no automorphism is sought.
const MAX_SETS: usize = 100_000;
/// The cells and incidences that the search may visit: some hundredths of a second.
const EFFORT: usize = 10_000_000;

impl Model {
    /// A group of permutations of the cells that keep the board, each player's targets and the
    /// forbidden sets, with the identity first. The start position and `#firstmoves` play no part.
    ///
    /// It may be only a subgroup. Cells that lie in the same sets keep their order, and on a graph
    /// board it holds the identity alone.
    pub fn automorphisms(&self) -> &[CellPermutation] {
        self.automorphisms.get_or_init(|| {
            let cells = self.game.board().numbered_cells();
            let mut group = vec![(0..cells).map(Cell::new).collect()];
            if let Some(mut search) = Search::new(self, cells) {
                search.grow(&mut Vec::new(), |generators| {
                    group = generated(&group[0], generators)?;
                    Some(())
                });
            }
            group
        })
    }

    /// Generators of such a group, however large, which also swaps cells that lie in the same sets.
    /// There are none on a graph board.
    pub fn automorphism_generators(&self) -> Vec<CellPermutation> {
        let mut generators = Vec::new();
        if let Some(mut search) = Search::new(self, self.game.board().numbered_cells()) {
            search.grow(&mut generators, |_| Some(()));
            generators.extend(search.twin_generators());
        }
        generators
    }
}

type Colours = Vec<u64>;

/// The methods give `None` once the effort is spent.
struct Search {
    cells: usize,
    /// Each set with the number of its family. Sorted.
    sets: Vec<(usize, Vec<Cell>)>,
    /// The cost of one pass over the cells and the sets.
    size: usize,
    effort: usize,
    /// The first path: each cell that is singled out, with the colours before.
    path: Vec<(usize, Colours)>,
    /// The colours at its end, which all differ.
    leaf: Colours,
}

impl Search {
    fn new(model: &Model, cells: usize) -> Option<Search> {
        if model.vertices().is_some() {
            return None;
        }
        let families = [model.targets(), model.forbidden(), model.blue_targets()];
        let mut sets = vec![(families.len(), super::cells_of(model.board()).collect())];
        for (number, family) in families.into_iter().enumerate() {
            let members = family.list(model.board(), MAX_SETS, &Budget::default());
            sets.extend(members.ok()?.into_iter().map(|set| (number, set)));
        }
        sets.sort_unstable();
        Some(Search {
            cells,
            size: 8 * cells + sets.iter().map(|(_, set)| set.len()).sum::<usize>(),
            sets,
            effort: EFFORT,
            path: Vec::new(),
            leaf: Vec::new(),
        })
    }

    /// Adds generators from the end of the first path backwards, while `accept` takes them.
    fn grow(
        &mut self,
        generators: &mut Vec<CellPermutation>,
        mut accept: impl FnMut(&[CellPermutation]) -> Option<()>,
    ) -> Option<()> {
        let mut colours = self.refined(self.ranks())?;
        while let Some(&crowded) = colours.iter().duplicates().min() {
            let cell = coloured(&colours, crowded).next()?;
            let next = self.singled_out(&colours, cell)?;
            self.path
                .push((cell, std::mem::replace(&mut colours, next)));
        }
        self.leaf = colours;
        for depth in (0..self.path.len()).rev() {
            let (cell, colours) = self.path[depth].clone();
            let mut reached = orbit(cell, generators);
            for other in coloured(&colours, colours[cell]) {
                if !reached.contains(other)
                    && let Some(generator) = self.automorphism(depth, &colours, other)?
                {
                    generators.push(generator);
                    accept(generators)?;
                    reached = orbit(cell, generators);
                }
            }
        }
        Some(())
    }

    /// For each group of cells that lie in the same sets, a swap and a cycle through them all.
    fn twin_generators(&self) -> Vec<CellPermutation> {
        let mut incidences = vec![Vec::new(); self.cells];
        for (number, (_, set)) in self.sets.iter().enumerate() {
            (set.iter()).for_each(|cell| incidences[cell.index()].push(number));
        }
        // The board is one of the sets, and a cell in no other does not matter.
        let mut cells = (incidences.iter().positions(|sets| sets.len() > 1)).collect_vec();
        cells.sort_by_key(|&cell| &incidences[cell]);
        let cycle = |cells: &[usize]| {
            let mut to: CellPermutation = (0..self.cells).map(Cell::new).collect();
            for (&cell, &next) in cells.iter().circular_tuple_windows() {
                to[cell] = Cell::new(next);
            }
            to
        };
        (cells.chunk_by(|&a, &b| incidences[a] == incidences[b]))
            .filter(|twins| twins.len() > 1)
            .flat_map(|twins| [&twins[..2], twins].into_iter().dedup().map(cycle))
            .collect()
    }

    /// Numbers the cells that lie in the same sets. Their swaps would soon fill the group.
    fn ranks(&self) -> Colours {
        let mut incidences = vec![0u64; self.cells];
        for (number, (_, set)) in (1..).zip(&self.sets) {
            for cell in set {
                incidences[cell.index()] = mix(incidences[cell.index()] ^ number);
            }
        }
        let mut seen = FxHashMap::default();
        let rank = |sets| *seen.entry(sets).and_modify(|n| *n += 1).or_insert(1);
        incidences.into_iter().map(rank).collect()
    }

    fn refined(&mut self, mut colours: Colours) -> Option<Colours> {
        let distinct = |colours: &Colours| colours.iter().collect::<FxHashSet<_>>().len();
        loop {
            self.effort = self.effort.checked_sub(self.size)?;
            let mut next = colours.iter().map(|&own| mix(!own)).collect_vec();
            for (family, set) in &self.sets {
                let members = set.iter().map(|cell| mix(colours[cell.index()]));
                let colour = mix(members.fold(*family as u64, u64::wrapping_add));
                for cell in set {
                    next[cell.index()] = next[cell.index()].wrapping_add(colour);
                }
            }
            if distinct(&next) <= distinct(&colours) {
                return Some(next);
            }
            colours = next;
        }
    }

    fn singled_out(&mut self, colours: &Colours, cell: usize) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[cell] = mix(colours[cell] ^ 1);
        self.refined(colours)
    }

    /// One that takes the first path to a path that has these colours at `depth`, and goes on by `cell`.
    fn automorphism(
        &mut self,
        depth: usize,
        colours: &Colours,
        cell: usize,
    ) -> Option<Option<CellPermutation>> {
        let colours = self.singled_out(colours, cell)?;
        let Some((first, expected)) = self.path.get(depth + 1) else {
            return Some(self.matching(&colours));
        };
        if expected.iter().sorted().eq(colours.iter().sorted()) {
            for cell in coloured(&colours, expected[*first]) {
                if let Some(found) = self.automorphism(depth + 1, &colours, cell)? {
                    return Some(Some(found));
                }
            }
        }
        Some(None)
    }

    /// The permutation that takes the first leaf's colours to these, if it is an automorphism.
    fn matching(&self, colours: &Colours) -> Option<CellPermutation> {
        let cells: FxHashMap<u64, usize> = colours.iter().copied().zip(0..).collect();
        let image = |colour| cells.get(colour).map(|&cell| Cell::new(cell));
        let to: CellPermutation = self.leaf.iter().map(image).collect::<Option<_>>()?;
        let image = |(family, set): &(usize, Vec<Cell>)| {
            let cells = set.iter().map(|cell| to[cell.index()]);
            (*family, cells.sorted_unstable().collect_vec())
        };
        let images = self.sets.iter().map(image).sorted_unstable().collect_vec();
        (images == self.sets).then_some(to)
    }
}

fn coloured(colours: &[u64], colour: u64) -> impl Iterator<Item = usize> {
    colours.iter().positions(move |&own| own == colour)
}

/// The cells to which products of the permutations take `cell`.
pub(crate) fn orbit(cell: usize, permutations: &[CellPermutation]) -> CellSet {
    let (mut reached, mut waiting) = (CellSet::only(cell), vec![cell]);
    while let Some(cell) = waiting.pop() {
        for next in permutations.iter().map(|to| to[cell].index()) {
            if !reached.contains(next) {
                reached.insert(next);
                waiting.push(next);
            }
        }
    }
    reached
}

/// The group, unless it is too large.
fn generated(
    identity: &CellPermutation,
    generators: &[CellPermutation],
) -> Option<Vec<CellPermutation>> {
    let mut group = vec![identity.clone()];
    let mut known = FxHashSet::from_iter([identity.clone()]);
    for index in 0..MAX_ORDER {
        for to in generators {
            let product: CellPermutation = group[index].iter().map(|c| to[c.index()]).collect();
            if known.insert(product.clone()) {
                group.push(product);
            }
        }
        if group.len() == index + 1 {
            return Some(group);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use crate::game::Model;
    use crate::spec::{Game, GameBuilder, Hypergraph};

    fn order(game: GameBuilder) -> usize {
        let model = Model::new(&game.build().unwrap()).unwrap();
        model.automorphisms().len()
    }

    fn listed(cells: usize, targets: &[Vec<usize>], forbidden: &[Vec<usize>]) -> GameBuilder {
        let names = (0..cells).map(|cell| cell.to_string()).collect();
        Game::builder().hypergraph(Hypergraph::new(names, targets, forbidden).unwrap())
    }

    #[test]
    fn known_groups_have_their_orders() {
        assert_eq!(order(Game::builder().n(13).progression(3)), 2);
        let schur = Game::builder().n(9).equation("x+y=z".parse().unwrap());
        assert_eq!(order(schur), 1);
        let fano = (0..7).map(|i| [0, 1, 3].map(|step| (i + step) % 7).to_vec());
        let fano = fano.collect_vec();
        assert_eq!(order(listed(7, &fano, &[])), 168);
        // Cells in no set stay where they are, and a forbidden pair must go to itself.
        assert_eq!(order(listed(20, &fano, &[])), 168);
        assert_eq!(order(listed(7, &fano, &[vec![0, 1]])), 8);
        let line = |(x, y, (dx, dy))| {
            let cell = |i: usize| (x + i * dx) % 5 * 5 + (y + i * dy) % 5;
            (0..3).map(cell).collect()
        };
        let torus = iproduct!(0..5, 0..5, [(0, 1), (1, 0)]).map(line);
        assert_eq!(order(listed(25, &torus.collect_vec(), &[])), 200);
        // Refinement alone cannot tell a hexagon from two triangles.
        let next = [1, 2, 3, 4, 5, 0, 7, 8, 6, 10, 11, 9];
        let cycles = (0..12).map(|cell| vec![cell, next[cell]]).collect_vec();
        assert_eq!(order(listed(12, &cycles, &[])), 12 * 72);
    }

    #[test]
    fn generators_also_swap_cells_that_lie_in_the_same_sets() {
        let boxes = listed(9, &[vec![0, 1, 2], vec![3, 4, 5], vec![6, 7]], &[]);
        let model = Model::new(&boxes.build().unwrap()).unwrap();
        let group = super::generated(&model.automorphisms()[0], &model.automorphism_generators());
        assert_eq!(model.automorphisms().len(), 2);
        assert_eq!(group.unwrap().len(), 6 * 6 * 2 * 2);
    }

    #[test]
    fn a_large_group_gives_a_subgroup() {
        assert_eq!(order(Game::builder().n(30).progression(1)), 720);
    }
}
