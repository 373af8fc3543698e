//! Finding a symmetry of the game that takes a lemma into a candidate.

use itertools::Itertools;

use crate::cells::bits;
use crate::game::{Model, Position, cells_of};
use crate::graph::{MAX_VERTICES, all_vertices, edge, ends, mix, twin_classes};

/// What is so of one cell: bit `2l` says that it is in layer `l` of a state, and the next that it is not.
pub(super) type Facts = u16;

/// The facts of three layers, and then those of a pair of vertices that was never free: it is
/// Red's, Blue's, or not in the host.
const FACTS: usize = 9;
const OF_STATE: usize = 6;
/// The rounds of colour refinement that give a graph its class.
const ROUNDS: usize = 3;

/// The automorphisms of a board that keep a position. Cells are the free ones, counted in order.
pub(crate) struct Symmetry {
    group: Group,
    /// The vertices that one search for an image may place.
    effort: u32,
}

enum Group {
    Listed(Vec<Box<[u16]>>),
    Graph {
        n: usize,
        free: Vec<(usize, usize)>,
        /// The facts of the other pairs, as a matrix.
        fixed: Vec<Facts>,
    },
}

/// A candidate, made ready for lemmas to be matched against it.
#[derive(Default)]
pub(super) struct View {
    /// Equal for candidates whose first layers are isomorphic.
    pub class: u64,
    cells: Vec<Facts>,
    /// On a listed board, the elements that take the first layer to the class's representative.
    elements: Vec<usize>,
    /// On a graph, the adjacency rows of each fact,
    rows: [Vec<u64>; FACTS],
    /// and for each vertex its twins and what it looks like.
    twins: Vec<u64>,
    vertices: Vec<Vertex>,
}

#[derive(Clone, Copy)]
struct Vertex {
    /// A hash of its surroundings in the first layer.
    colour: u64,
    /// Its degree in each of the first eight facts, a byte each.
    degrees: u64,
}

/// The facts that a lemma needs: of each cell of the representative, or of each pair of vertices.
pub(super) struct Pattern {
    facts: Box<[Facts]>,
    vertices: Box<[Vertex]>,
}

impl Symmetry {
    /// None if the board is listed and only the identity keeps the position.
    pub(crate) fn new(model: &Model, position: &Position, effort: u32) -> Option<Self> {
        let free = model.free(position);
        let kind = |cell| {
            let kinds = [free, position.red, position.blue];
            kinds.iter().position(|set| set.contains(cell)).unwrap_or(3)
        };
        let group = if let Some(n) = model.vertices() {
            let fact = |(u, v)| match (u != v).then(|| kind(edge(u, v))) {
                None | Some(0) => 0,
                Some(kind) => 1 << (OF_STATE + kind - 1),
            };
            let fixed = (0..n).cartesian_product(0..n).map(fact).collect();
            let free = free.iter().map(ends).collect();
            Group::Graph { n, free, fixed }
        } else {
            let (free, all) = (cells_of(&free).collect_vec(), model.automorphisms().iter());
            let kept = all.filter(|to| (0..to.len()).all(|c| kind(c) == kind(to[c].index())));
            let number = |image| free.partition_point(|&cell| cell < image) as u16;
            let elements = kept.map(|to| free.iter().map(|c| number(to[c.index()])).collect());
            Group::Listed(Some(elements.collect_vec()).filter(|all| all.len() > 1)?)
        };
        Some(Symmetry { group, effort })
    }

    pub(super) fn view(&self, cells: Vec<Facts>) -> View {
        let mut view = View::default();
        match &self.group {
            Group::Listed(elements) => {
                let first = cells.iter().positions(|facts| facts & 1 == 1).collect_vec();
                let hash = |to: &[u16]| sum(first.iter().map(|&cell| to[cell].into()));
                let hashes = elements.iter().map(|to| hash(to)).collect_vec();
                view.class = hashes.iter().copied().min().unwrap_or(0);
                view.elements = hashes.iter().positions(|&h| h == view.class).collect();
            }
            &Group::Graph { n, .. } => {
                view.rows = rows(n, &self.matrix(&cells));
                let mut colours = vec![0; n];
                for _ in 0..ROUNDS {
                    let around = |&row| sum(bits(row).map(|v| colours[v]));
                    colours = view.rows[0].iter().map(around).collect();
                }
                view.class = sum(colours.iter().copied());
                view.vertices = vertices(&view.rows, colours.into_iter());
                view.twins = vec![0; n];
                let layers = view.rows.each_ref().map(Vec::as_slice);
                twin_classes(all_vertices(n), &layers, |class| {
                    bits(class).for_each(|v| view.twins[v] = class);
                });
            }
        }
        view.cells = cells;
        view
    }

    /// The facts of each pair of vertices.
    fn matrix(&self, cells: &[Facts]) -> Vec<Facts> {
        let Group::Graph { n, free, fixed } = &self.group else {
            return Vec::new();
        };
        let mut matrix = fixed.clone();
        for (&(u, v), &facts) in free.iter().zip(cells) {
            (matrix[u * n + v], matrix[v * n + u]) = (facts, facts);
        }
        matrix
    }

    /// Of a lemma that needs these facts of `view`.
    pub(super) fn pattern(&self, cells: &[Facts], view: &View) -> Pattern {
        match &self.group {
            Group::Listed(elements) => {
                let mut facts: Box<[Facts]> = cells.into();
                for (&to, &needed) in elements[view.elements[0]].iter().zip(cells) {
                    facts[usize::from(to)] = needed;
                }
                let vertices = Box::default();
                Pattern { facts, vertices }
            }
            &Group::Graph { n, .. } => {
                let facts: Box<[Facts]> = self.matrix(cells).into();
                let colours = view.vertices.iter().map(|vertex| vertex.colour);
                let vertices = vertices(&rows(n, &facts), colours).into();
                Pattern { facts, vertices }
            }
        }
    }

    /// The facts of each cell in an image of the pattern that `view` satisfies. One may be missed.
    pub(super) fn image(&self, pattern: &Pattern, view: &View) -> Option<Vec<Facts>> {
        match &self.group {
            Group::Listed(elements) => view.elements.iter().find_map(|&element| {
                let images = elements[element].iter();
                let image = images.map(|&to| pattern.facts[usize::from(to)]);
                let mut pairs = image.clone().zip(&view.cells);
                (pairs.all(|(needed, facts)| needed & !facts == 0)).then(|| image.collect())
            }),
            Group::Graph { n, free, .. } => {
                let source = embedding(pattern, view, self.effort)?;
                let facts = |&(u, v): &(usize, usize)| pattern.facts[source[u] * n + source[v]];
                Some(free.iter().map(facts).collect())
            }
        }
    }
}

/// A hash of numbers in any order.
fn sum(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.fold(0, |sum, number| sum.wrapping_add(mix(!number)))
}

fn rows(n: usize, matrix: &[Facts]) -> [Vec<u64>; FACTS] {
    let mut rows = [(); FACTS].map(|()| vec![0; n]);
    for (u, row) in matrix.chunks(n.max(1)).enumerate() {
        for (v, &facts) in row.iter().enumerate() {
            bits(facts.into()).for_each(|fact| rows[fact][u] |= 1 << v);
        }
    }
    rows
}

fn vertices(rows: &[Vec<u64>], colours: impl Iterator<Item = u64>) -> Vec<Vertex> {
    let degrees = |v: usize| std::array::from_fn(|fact| rows[fact][v].count_ones() as u8);
    let vertex = |(v, colour)| Vertex {
        colour,
        degrees: u64::from_le_bytes(degrees(v)),
    };
    colours.enumerate().map(vertex).collect()
}

/// For each vertex of the view, the pattern's vertex that goes there.
///
/// The pattern holds the facts of the pairs that were never free, so the permutation keeps those.
fn embedding(pattern: &Pattern, view: &View, effort: u32) -> Option<Vec<usize>> {
    const HIGH: u64 = u64::from_le_bytes([0x80; 8]);
    let n = view.vertices.len();
    let mut places = [0; MAX_VERTICES];
    for (places, needed) in places.iter_mut().zip(&pattern.vertices) {
        for (v, vertex) in view.vertices.iter().enumerate() {
            let has_room = ((vertex.degrees | HIGH) - needed.degrees) & HIGH == HIGH;
            *places |= u64::from(has_room & (vertex.colour == needed.colour)) << v;
        }
        if *places == 0 {
            return None;
        }
    }
    let mut search = Embedding {
        pattern,
        view,
        effort,
        source: vec![0; n],
    };
    (search.extend(all_vertices(n), &places)).then_some(search.source)
}

struct Embedding<'a> {
    pattern: &'a Pattern,
    view: &'a View,
    effort: u32,
    source: Vec<usize>,
}

impl Embedding<'_> {
    /// Gives each vertex of `left` one of its places, beginning with the one that has fewest.
    fn extend(&mut self, left: u64, places: &[u64; MAX_VERTICES]) -> bool {
        let Some(u) = bits(left).min_by_key(|&u| places[u].count_ones()) else {
            return true;
        };
        let (left, n) = (left & !(1 << u), self.source.len());
        let (mut untried, mut narrowed) = (places[u], [0; MAX_VERTICES]);
        while let Some(v) = bits(untried).next().filter(|_| self.effort > 0) {
            // An unused twin of `v` would fare no better.
            untried &= !self.view.twins[v];
            self.effort -= 1;
            let narrow = |w: usize| {
                let needed = bits(self.pattern.facts[u * n + w].into());
                let rows = needed.map(|fact| self.view.rows[fact][v]);
                narrowed[w] = rows.fold(places[w] & !(1 << v), |all, row| all & row);
                narrowed[w] != 0
            };
            self.source[v] = u;
            if bits(left).all(narrow) && self.extend(left, &narrowed) {
                return true;
            }
        }
        false
    }
}
