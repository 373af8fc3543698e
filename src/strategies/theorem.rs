//! Which proof covers a game, and what it tells and promises each player.

use super::board::{Advice, Ban, Edge, SparseBoard};
use super::copies::CopyCounter;
use super::{double_star, regular, triangles, two_stars};
use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::error::{Error, Result, refuse};
use crate::graph::Motif;
use crate::literature::formulas;
use crate::literature::pair::{Pair, sole_motif};
use crate::spec::{Graph, Player};

/// Limits that keep one move's counting short, and every score within 64 bits.
const MOST_DEGREE: usize = 32;
const MOST_EMBEDDINGS: u64 = 1_000_000;

/// One player's strategy with all that it remembers. Its advice depends only on
/// this memory, the two graphs and the last move.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Mind {
    /// He joins no vertices within `radius` of each other.
    Regular {
        builder: regular::Constructor,
        radius: usize,
    },
    LastEdge {
        k: usize,
    },
    TwoStars,
    AgainstTwoStars(two_stars::Blocker),
    DoubleStar(double_star::Constructor),
    AgainstDoubleStar(double_star::Blocker),
    Triangles(triangles::Constructor),
    AgainstTriangles,
}

impl Mind {
    pub(super) fn advise(&mut self, board: &SparseBoard) -> Advice {
        match (self, board.last_move()) {
            (Self::Regular { builder, radius }, _) => {
                builder.advise(board, &|v| board.ball(v, *radius))
            }
            (Self::TwoStars, _) => two_stars::pair_hubs(board),
            (Self::DoubleStar(mind), _) => mind.advise(board),
            (Self::Triangles(mind), _) => mind.advise(board),
            (Self::LastEdge { k }, _) => regular::blocker(board, *k),
            (Self::AgainstTwoStars(mind), Some(last)) => mind.advise(board, last),
            (Self::AgainstDoubleStar(mind), Some(last)) => mind.advise(board, last),
            (Self::AgainstTriangles, Some(last)) => triangles::blocker(board, last),
            (_, None) => Advice::Any,
        }
    }
}

/// A move, and what the proof lacked if it is only a fallback.
pub(super) struct Decision {
    pub(super) edge: Edge,
    pub(super) lacking: Option<&'static str>,
}

/// The move of a strategy, unless the game is over. Where the proof names no move, either
/// player takes the first edge that Constructor could.
pub(super) fn follow(mind: &mut Mind, board: &SparseBoard) -> Option<Decision> {
    let any = board.first_legal()?;
    let (edge, lacking) = match mind.advise(board) {
        Advice::Claim(edge) => (edge, None),
        Advice::Any => (any, None),
        Advice::Stuck(lacking) => (any, Some(lacking)),
    };
    Some(Decision { edge, lacking })
}

pub(super) struct Theorem {
    pub(super) statement: &'static str,
    pub(super) forbidden: Ban,
    pub(super) counter: CopyCounter,
    /// Constructor's, then Blocker's: the strategy, and the score that its proof counts.
    sides: [(Mind, Score); 2],
}

impl Theorem {
    pub(super) fn find(n: usize, counted: &Graph, forbidden: &Graph) -> Result<Self> {
        let motif = |graph: &Graph| sole_motif(&[graph.clone().into()], n);
        let motifs = motif(counted).zip(motif(forbidden));
        let pair = motifs.as_ref().and_then(|(h, f)| Pair::of(h, f));
        let (Some((h, _)), Some(pair)) = (motifs, pair.filter(|pair| *pair != Pair::K3P4)) else {
            refuse!(
                "the paper has no strategy for H = {counted}, F = {forbidden}; it has them for \
                 P3 and P4, P4 and P5, K3 and P5, and a star F with a tree H of smaller degree"
            );
        };
        let on_paths = |statement, vertices, sides| Self {
            statement,
            forbidden: Ban::Path(vertices),
            counter: CopyCounter::new(&h),
            sides,
        };
        Ok(match pair {
            Pair::StarStar { k, .. } | Pair::TreeStar { k, .. } if k > MOST_DEGREE => {
                return Err(Error::too_large(format_args!(
                    "the forbidden star is too large: the limit is S{}",
                    MOST_DEGREE + 1
                )));
            }
            Pair::StarStar { leaves, k } => {
                let value = formulas::star_game(n, leaves, k);
                let builder = regular::Constructor::new(k, 0);
                Self {
                    statement: "Theorem 1.3: all vertices but one or two reach the largest degree",
                    forbidden: Ban::DegreeAbove(k),
                    counter: CopyCounter::new(&h),
                    sides: [
                        (Mind::Regular { builder, radius: 0 }, value),
                        (Mind::LastEdge { k }, value),
                    ],
                }
            }
            Pair::TreeStar { tree, k } => Self::tree_star(n, &tree, k)?,
            Pair::P3P4 => on_paths(
                "Theorem 1.5: g = C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)",
                4,
                [Mind::TwoStars, Mind::AgainstTwoStars(Default::default())]
                    .map(|mind| (mind, formulas::two_stars(n))),
            ),
            Pair::P4P5 => {
                let constructor = Mind::DoubleStar(Default::default());
                let blocker = Mind::AgainstDoubleStar(Default::default());
                on_paths(
                    "Theorem 1.6: 8n^2/49 - o(n^2) <= g <= 4n^2/23 + o(n^2)",
                    5,
                    [
                        (constructor, double_star::constructor_bound(n)),
                        (blocker, double_star::blocker_bound(n)),
                    ],
                )
            }
            Pair::K3P5 | Pair::K3P4 => {
                let constructor = Mind::Triangles(Default::default());
                on_paths(
                    "Theorem 1.7: g = n/4 - o(n)",
                    5,
                    [
                        (constructor, triangles::constructor_bound(n)),
                        (Mind::AgainstTriangles, n as Score / 4),
                    ],
                )
            }
        })
    }

    /// Theorem 1.4, with its O(1) counted.
    fn tree_star(n: usize, tree: &Motif, k: usize) -> Result<Self> {
        // The ways to embed the tree in the infinite k-regular tree with one vertex fixed.
        // No graph of maximum degree k offers more.
        let choices = tree.degrees().flat_map(|degree| (1..degree).map(|i| k - i));
        let rooted = choices.fold(k as u64, |ways, c| ways.saturating_mul(c as u64));
        if rooted > MOST_EMBEDDINGS {
            return Err(Error::too_large(format_args!(
                "the tree is too large to count: it has over {MOST_EMBEDDINGS} embeddings at a vertex"
            )));
        }
        let radius = tree.order() - 1;
        // The paper's C = k(k-1)^(|T|-2) counts only the farthest of the banned vertices.
        let shells = (0..radius).map(|i| k.saturating_mul((k - 1).saturating_pow(i as u32)));
        let most_bans = shells.fold(0, usize::saturating_add).min(n);
        // Each vertex that ends one edge short loses the embeddings through that edge.
        let through_edge = 2 * radius as u64 * rooted / k as u64;
        let lost = regular::most_short(most_bans) as u64 * through_edge;
        let (counter, all) = (CopyCounter::new(tree), n as u64 * rooted);
        let copies = |embeddings: u64| embeddings / counter.automorphisms();
        let builder = regular::Constructor::new(k, most_bans);
        Ok(Self {
            statement: "Theorem 1.4: g = ex - O(1)",
            forbidden: Ban::DegreeAbove(k),
            sides: [
                (
                    Mind::Regular { builder, radius },
                    copies(all.saturating_sub(lost)),
                ),
                (Mind::LastEdge { k }, copies(all)),
            ],
            counter,
        })
    }

    /// Plays a move, and gives the copies that it completes.
    pub(super) fn claim(
        &self,
        board: &mut SparseBoard,
        edge: Edge,
        poll: &mut PollCounter,
    ) -> Result<Score> {
        let scores = board.constructor_moves();
        let gain = scores.then(|| self.counter.gain(board, edge));
        board.play(edge, poll)?;
        Ok(gain.unwrap_or(0))
    }

    pub(super) fn mind(&self, player: Player) -> Mind {
        self.sides[player as usize].0.clone()
    }

    pub(super) fn bound(&self, player: Player) -> Score {
        self.sides[player as usize].1
    }
}
