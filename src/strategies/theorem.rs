//! Which proof covers a game, and what it tells and promises each player.

use super::board::{Advice, Ban, Edge, SparseBoard};
use super::contestant::Contestant;
use super::copies::CopyCounter;
use super::double_star::{self, blocker_bound, constructor_bound};
use super::opponents::Greedy;
use super::{regular, sharp, triangles, two_stars};
use crate::bounds::Score;
use crate::budget::Budget;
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
    Sharp(sharp::Constructor),
    AgainstSharp(sharp::Blocker),
    /// As Constructor it looks around its own last edge.
    Greedy(Box<Greedy>, Option<Edge>),
}

fn regular_minds(k: usize, most_bans: usize, radius: usize) -> [Mind; 2] {
    let builder = regular::Constructor::new(k, most_bans);
    [Mind::Regular { builder, radius }, Mind::LastEdge { k }]
}

pub(super) struct Theorem {
    pub(super) statement: &'static str,
    pub(super) forbidden: Ban,
    pub(super) counter: CopyCounter,
    /// Constructor's strategy and Blocker's, and the scores that their proofs count.
    minds: [Mind; 2],
    pub(super) bounds: [Score; 2],
}

impl Theorem {
    /// The paper's theorem, with the sharp strategy on each side where `who` asks for it.
    pub(super) fn between(n: usize, [h, f]: [&Graph; 2], who: [Contestant; 2]) -> Result<Self> {
        let theorem = Self::find(n, h, f);
        if !who.contains(&Contestant::Sharp) {
            return theorem;
        }
        let is_covered = |theorem: &Self| matches!(theorem.minds[0], Mind::DoubleStar(_));
        let Some(mut theorem) = theorem.ok().filter(is_covered) else {
            refuse!("the sharp strategies are for H = P4 and F = P5, not H = {h} and F = {f}");
        };
        theorem.statement = sharp::STATEMENT;
        if who[0] == Contestant::Sharp {
            let constructor = sharp::Constructor::new(n);
            theorem.bounds[0] = constructor.count();
            theorem.minds[0] = Mind::Sharp(constructor);
        }
        if who[1] == Contestant::Sharp {
            theorem.bounds[1] = formulas::double_stars_at_most(n);
            theorem.minds[1] = Mind::AgainstSharp(sharp::Blocker::new(n));
        }
        Ok(theorem)
    }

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
        let (statement, forbidden, minds, bounds) = match pair {
            Pair::StarStar { k, .. } | Pair::TreeStar { k, .. } if k > MOST_DEGREE => {
                return Err(Error::too_large(format_args!(
                    "the forbidden star is too large: the limit is S{}",
                    MOST_DEGREE + 1
                )));
            }
            Pair::TreeStar { tree, k } => return Self::tree_star(n, &tree, k),
            Pair::StarStar { leaves, k } => (
                "Theorem 1.3: all vertices but one or two reach the largest degree",
                Ban::DegreeAbove(k),
                regular_minds(k, 0, 0),
                [formulas::star_game(n, leaves, k); 2],
            ),
            Pair::P3P4 => (
                "Theorem 1.5: g = C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)",
                Ban::Path(4),
                [Mind::TwoStars, Mind::AgainstTwoStars(Default::default())],
                [formulas::two_stars(n); 2],
            ),
            Pair::P4P5 => (
                "Theorem 1.6: 8n^2/49 - o(n^2) <= g <= 4n^2/23 + o(n^2)",
                Ban::Path(5),
                [
                    Mind::DoubleStar(Default::default()),
                    Mind::AgainstDoubleStar(Default::default()),
                ],
                [constructor_bound(n), blocker_bound(n)],
            ),
            Pair::K3P5 | Pair::K3P4 => (
                "Theorem 1.7: g = n/4 - o(n)",
                Ban::Path(5),
                [Mind::Triangles(Default::default()), Mind::AgainstTriangles],
                [triangles::constructor_bound(n), n as Score / 4],
            ),
        };
        Ok(Self {
            statement,
            forbidden,
            counter: CopyCounter::new(&h),
            minds,
            bounds,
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
        Ok(Self {
            statement: "Theorem 1.4: g = ex - O(1)",
            forbidden: Ban::DegreeAbove(k),
            minds: regular_minds(k, most_bans, radius),
            bounds: [all.saturating_sub(lost), all].map(|ways| ways / counter.automorphisms()),
            counter,
        })
    }

    /// How a contestant starts. The random and the best one make no use of it.
    pub(super) fn mind(&self, who: Contestant, player: Player, board: &SparseBoard) -> Mind {
        match who {
            Contestant::Greedy => Mind::Greedy(Box::new(Greedy::new(board)), None),
            _ => self.minds[player as usize].clone(),
        }
    }

    /// The move of a strategy in a game that is not over, and what the proof lacked if it is only a
    /// fallback. Where the proof names no move, it is the first edge that Constructor could claim.
    pub(super) fn follow(
        &self,
        mind: &mut Mind,
        board: &SparseBoard,
        budget: &Budget,
    ) -> Result<(Option<Edge>, Option<&'static str>)> {
        let advice = match (mind, board.last_move()) {
            (Mind::Regular { builder, radius }, _) => {
                builder.advise(board, &|v| board.ball(v, *radius))
            }
            (Mind::TwoStars, _) => two_stars::pair_hubs(board),
            (Mind::DoubleStar(mind), _) => mind.advise(board),
            (Mind::Triangles(mind), _) => mind.advise(board),
            (Mind::Sharp(mind), _) => mind.advise(board),
            (Mind::AgainstSharp(mind), _) => mind.advise(board),
            (Mind::LastEdge { k }, _) => regular::blocker(board, *k),
            (Mind::AgainstTwoStars(mind), Some(last)) => mind.advise(board, last),
            (Mind::AgainstDoubleStar(mind), Some(last)) => mind.advise(board, last),
            (Mind::AgainstTriangles, Some(last)) => triangles::blocker(board, last),
            (Mind::Greedy(greedy, own), _) => {
                let choice = greedy.choose(board, &self.counter, budget)?;
                *own = choice.filter(|_| board.constructor_moves());
                choice.into()
            }
            (_, None) => Advice::Any,
        };
        Ok(match advice {
            Advice::Claim(edge) => (Some(edge), None),
            Advice::Any => (board.first_legal(), None),
            Advice::Stuck(lacking) => (board.first_legal(), Some(lacking)),
        })
    }
}
