//! Published results, to be shown beside computed values. No engine reads them.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::formulas::{
    DOUBLE_STAR_CONSTANT, double_stars_at_most, halves, star_extremal, star_game, two_stars,
};
use super::pair::{Pair, sole_motif};
use crate::arithmetic::{binomial, gcd};
use crate::bounds::{Bounds, Score};
use crate::graph::Motif;
use crate::report::phrase::Phrase;
use crate::spec::{Board, Equation, Game, Player, Rules};

const LEAN: &str = "cbsolve, docs/constant.md, proved in Lean";
const ICHIKAWA: &str = "Ichikawa, doi:10.5281/zenodo.24073982";
const GAISER_HORN: &str = "Gaiser and Horn, arXiv 2309.09145";

/// Where a result claims to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Range {
    EveryN,
    LargeN,
    /// Only the leading term is known, so no value can disagree with it.
    Asymptotic,
    /// It gives no number at all, such as an order of growth.
    NoNumber,
}

/// As n grows, the value divided by n to this power tends to this constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growth {
    pub(crate) power: u8,
    pub(crate) constant: f64,
}

/// A published statement, evaluated for one game. It displays as its value or bounds.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    statement: Phrase,
    source: String,
    pub(crate) range: Range,
    /// The numbers that it gives, whether or not they bound anything at this n.
    stated: Bounds,
    /// Whether it is established for this very game, and not only for a larger n.
    applies: bool,
    pub(super) growth: Option<Growth>,
    /// Whether the computed value lies within what it claims, once that is certain.
    pub(crate) agrees: Option<bool>,
}

impl Known {
    /// The statement has each formula between two `$`.
    pub(super) fn new(source: &str, statement: &str, range: Range, stated: Bounds) -> Self {
        Self {
            statement: Phrase::marked(statement),
            source: source.to_owned(),
            range,
            stated,
            applies: range == Range::EveryN,
            growth: None,
            agrees: None,
        }
    }

    fn paper(result: &str, statement: &str, range: Range, stated: Bounds) -> Self {
        let source = format!("The Constructor-Blocker Game, {result}");
        Self::new(&source, statement, range, stated)
    }

    pub(super) fn growing(self, power: u8, constant: f64) -> Self {
        let growth = Some(Growth { power, constant });
        Self { growth, ..self }
    }

    /// What it claims for this game, if only for large n. A leading term claims nothing.
    pub(crate) fn claimed(&self) -> Option<Bounds> {
        matches!(self.range, Range::EveryN | Range::LargeN).then_some(self.stated)
    }

    /// The same where it bounds this very game, by its source or by what was computed.
    pub(crate) fn proved(&self) -> Option<Bounds> {
        (self.claimed()).filter(|_| self.agrees.unwrap_or(self.applies))
    }

    pub(crate) fn leading_terms(&self) -> Option<Bounds> {
        (self.range == Range::Asymptotic).then_some(self.stated)
    }

    /// Sets `agrees` by comparing with what was computed.
    pub(crate) fn beside(mut self, computed: Bounds) -> Self {
        let is_certain = |claimed: &Bounds| claimed.contains(computed) || !claimed.meets(computed);
        let claimed = self.claimed().filter(is_certain);
        self.agrees = claimed.map(|claimed| claimed.meets(computed));
        self
    }

    /// One line to print under a computed value.
    pub(crate) fn remark(&self) -> String {
        let differs = match self.agrees {
            Some(false) => ", which differs",
            _ => "",
        };
        format!("known: {self}{differs}; {}", self.citation().plain)
    }

    /// The statement with its range and source.
    pub(crate) fn citation(&self) -> Phrase {
        let range = match self.range {
            Range::LargeN => " for large $n$",
            _ => "",
        };
        self.statement.clone() + Phrase::marked(range) + format!(" ({})", self.source)
    }
}

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.range == Range::Asymptotic {
            f.write_str("about ")?;
        }
        self.stated.fmt(f)
    }
}

impl Serialize for Known {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let record = json!({
            "statement": self.statement.plain,
            "source": self.source,
            "range": self.range,
            "lower": self.proved().map(Bounds::lower),
            "upper": self.proved().and_then(Bounds::upper),
            "agrees": self.agrees,
            "formula": self.claimed().and_then(Bounds::value),
            "leading_lower": self.leading_terms().map(Bounds::lower),
            "leading_upper": self.leading_terms().and_then(Bounds::upper),
        });
        record.serialize(serializer)
    }
}

pub(super) fn exactly(value: Score) -> Bounds {
    Bounds::new(value, value)
}

/// Every result needs the empty board and no bound on rounds.
pub(crate) fn is_whole_game(game: &Game) -> bool {
    let empty = [Player::Red, Player::Blue].map(|player| game.start(player).is_empty());
    empty == [true; 2] && game.rounds().is_none()
}

/// The n, and H and F where each is one graph, if the game is played on the whole of K_n.
fn motifs(game: &Game) -> Option<(usize, Option<Motif>, Option<Motif>)> {
    let &Board::Graph { n, .. } = game.board() else {
        return None;
    };
    let is_complete = (game.host()).is_none_or(|host| host.edges().len() == n * (n - 1) / 2);
    let [h, f] = [game.counted(), game.forbidden()];
    (is_complete && is_whole_game(game)).then(|| (n, sole_motif(h, n), sole_motif(f, n)))
}

fn pair(game: &Game) -> Option<(usize, Pair)> {
    let (n, counted, forbidden) = motifs(game)?;
    Some((n, Pair::of(&counted?, &forbidden?)?))
}

/// Whether both players claim one cell a turn.
fn is_unbiased(game: &Game) -> bool {
    [Player::Red, Player::Blue].map(|player| game.bias().of(player)) == [1, 1]
}

/// The same as [`motifs`], if the game is g(n, H, F).
pub(crate) fn standard_motifs(game: &Game) -> Option<(usize, Option<Motif>, Option<Motif>)> {
    let is_standard = (game.rules(), game.first()) == (Rules::ConstructorBlocker, Player::Red);
    motifs(game).filter(|_| is_standard && is_unbiased(game))
}

/// Whether the game is the unbiased saturation game for one H and one F, with either starter.
pub(crate) fn is_plain_saturation(game: &Game) -> bool {
    let is_plain = game.rules() == Rules::Saturation && is_unbiased(game);
    is_plain && matches!(motifs(game), Some((_, Some(_), Some(_))))
}

/// The results on a game's value that need no computing, the most telling first.
pub(crate) fn value(game: &Game) -> Vec<Known> {
    use Range::*;
    if let (Some(mut threshold), Some(n)) = (threshold(game), game.n()) {
        // A larger board of numbers contains the smaller one, so Maker goes on winning.
        let wins = |from: Score| Score::from(n as Score >= from);
        let least = threshold.stated;
        threshold.stated = Bounds::new(least.upper.map_or(0, wins), wins(least.lower));
        return vec![threshold];
    }
    let Some((n, pair)) = standard_motifs(game).and(pair(game)) else {
        return Vec::new();
    };
    match pair {
        Pair::StarStar { leaves, k } => {
            let (statement, constant) = match leaves {
                1 => ("$g(n,K2,S(k+1)) = floor((nk-1)/2)$", k as f64 / 2.0),
                _ => (
                    "$g(n,S(l),S(k+1)) = C(k,l)(n-2) + 2C(k-1,l)$ if $nk$ is even, \
                     else $C(k,l)(n-1) + C(k-1,l)$",
                    binomial(k, leaves) as f64,
                ),
            };
            let value = exactly(star_game(n, leaves, k));
            vec![Known::paper("Theorem 1.3", statement, LargeN, value).growing(1, constant)]
        }
        Pair::P3P4 => {
            let statement = "$g(n,P3,P4) = C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)$";
            let value = exactly(two_stars(n));
            vec![Known::paper("Theorem 1.5", statement, LargeN, value).growing(2, 0.25)]
        }
        Pair::P4P5 => {
            let statement = "$g(n,P4,P5) = (3-2sqrt(2))n^2 + o(n^2)$";
            let (square, most) = ((n * n) as Score, double_stars_at_most(n));
            let term = Known::new(LEAN, statement, Asymptotic, exactly(most - 4 * n as Score));
            let statement = "$g(n,P4,P5) <= (3-2sqrt(2))n^2 + 4n$";
            let bound = Known::new(LEAN, statement, EveryN, Bounds::new(0, most));
            let statement = "$8n^2/49 - o(n^2) <= g(n,P4,P5) <= 4n^2/23 + o(n^2)$";
            let terms = Bounds::new(8 * square / 49, (4 * square).div_ceil(23));
            let paper = Known::paper("Theorem 1.6", statement, Asymptotic, terms);
            vec![term.growing(2, DOUBLE_STAR_CONSTANT), bound, paper]
        }
        Pair::K3P4 => {
            let statement = "$g(n,K3,P4) = 0$";
            vec![Known::paper("Section 1.1", statement, EveryN, exactly(0))]
        }
        Pair::K3P5 => {
            let (statement, quarter) = ("$g(n,K3,P5) <= n/4$", n as Score / 4);
            let bound = Known::paper("Section 4", statement, EveryN, Bounds::new(0, quarter));
            let statement = "$g(n,K3,P5) = n/4 - o(n)$";
            let term = Known::paper("Theorem 1.7", statement, Asymptotic, exactly(quarter));
            vec![bound, term.growing(1, 0.25)]
        }
        Pair::TreeStar { .. } => Vec::new(),
    }
}

/// The edges of the graph whose copies of H a formula of [`value`] counts, if it is so simple.
pub(crate) fn counted_graph(game: &Game) -> Option<Vec<(usize, usize)>> {
    match standard_motifs(game).and(pair(game))? {
        (n, Pair::P3P4) => Some((2..n).map(|leaf| (leaf % 2, leaf)).collect()),
        _ => None,
    }
}

/// The results that bound a game's value by its extremal number.
pub(crate) fn value_by_extremal(game: &Game, ex: Bounds) -> Vec<Known> {
    let (Some((_, counted, _)), Some(_)) = (standard_motifs(game), ex.upper) else {
        return Vec::new();
    };
    let mut known = Vec::new();
    if let Some((_, Pair::TreeStar { .. })) = pair(game) {
        let statement = "$g(n,T,S(k+1)) = ex(n,T,S(k+1)) - O(1)$ for a tree $T$";
        let theorem = Known::paper("Theorem 1.4", statement, Range::Asymptotic, ex);
        known.push(theorem);
    }
    let from = |lower, result, statement| {
        Known::paper(result, statement, Range::EveryN, Bounds { lower, ..ex })
    };
    if counted.is_some_and(|h| h.order() == 2) {
        let statement = "$ex(n,F)/2 <= g(n,K2,F) <= ex(n,F)$";
        known.push(from(ex.lower.div_ceil(2), "Observation 1.2", statement));
    }
    known.push(from(0, "Observation 1.1", "$g(n,H,F) <= ex(n,H,F)$"));
    known
}

/// The result on ex(n, H, F).
pub(crate) fn extremal(game: &Game) -> Option<Known> {
    use Range::*;
    let (n, pair) = pair(game)?;
    let (result, statement, range, value) = match pair {
        Pair::StarStar { leaves, k } if n > k => {
            let statement = match leaves {
                1 => "$ex(n,K2,S(k+1)) = floor(nk/2)$",
                _ => "$ex(n,S(l),S(k+1)) = C(k,l)n$ if $nk$ is even, else $C(k,l)(n-1) + C(k-1,l)$",
            };
            ("Theorem A", statement, EveryN, star_extremal(n, leaves, k))
        }
        Pair::P3P4 => {
            let paths = binomial(n - 1, 2) as Score;
            ("Theorem C", "$ex(n,P3,P4) = C(n-1,2)$", LargeN, paths)
        }
        Pair::P4P5 => {
            let statement = "$ex(n,P4,P5) = floor((n-2)/2) ceil((n-2)/2)$";
            let product: usize = halves(n).iter().product();
            ("Theorem C", statement, LargeN, product as Score)
        }
        Pair::K3P5 => {
            let statement = "$ex(n,K3,P5) = n - O(1)$";
            ("Theorem D", statement, Asymptotic, n as Score)
        }
        _ => return None,
    };
    Some(Known::paper(result, statement, range, exactly(value)))
}

/// The coefficients in increasing order and in lowest terms, if there is no constant.
fn reduced(equation: &Equation) -> Option<Vec<i64>> {
    let coefficients = equation.coefficients().iter().copied();
    let common = coefficients.clone().fold(0, gcd);
    (equation.constant() == 0).then(|| coefficients.map(|c| c / common).sorted().collect())
}

/// The coprime a and b, if the equation is a(x-y)=bz.
fn difference(equation: &Equation) -> Option<(Score, Score)> {
    let terms = reduced(equation).filter(|c| c.len() == 3)?;
    let found = terms.into_iter().permutations(3).find(|c| c[0] == -c[1])?;
    Some((found[0].unsigned_abs(), found[2].unsigned_abs()))
}

/// The k, if the equation is x1+...+xk=y with k at least 2.
fn summands(equation: &Equation) -> Option<Score> {
    let coefficients = reduced(equation)?;
    let [plus, minus] = [1, -1].map(|unit| coefficients.iter().filter(|&&c| c == unit).count());
    let k = plus.max(minus);
    (k >= 2 && k + 1 == coefficients.len() && plus.min(minus) == 1).then_some(k as Score)
}

/// The result on the least n that Maker wins.
pub(crate) fn threshold(game: &Game) -> Option<Known> {
    let conventions = (game.rules(), game.first(), game.bias().of(Player::Red));
    let is_covered = is_whole_game(game) && conventions == (Rules::MakerBreaker, Player::Red, 1);
    let equation = game.equation().filter(|_| is_covered)?;
    let (bias, distinct) = (game.bias().of(Player::Blue), game.is_distinct());
    let (source, statement, least) = match (bias, summands(equation), difference(equation)) {
        (1, Some(k), _) if distinct => {
            let statement = "Maker wins $x1+...+xk=y$ with distinct values from $n = k^2+3$";
            (GAISER_HORN, statement, exactly(k * k + 3))
        }
        _ if distinct => return None,
        (1, Some(k), _) => {
            let statement = "Maker wins $x1+...+xk=y$ from $n = k+2$";
            (GAISER_HORN, statement, exactly(k + 2))
        }
        (1, _, Some((a, b @ 2..))) => {
            let statement = "Maker wins $a(x-y)=bz$ from $n = 2b+1$ if $a <= 2b$, \
                 $2b+2$ if $a = 2b+1$, and else $a$";
            let least = a.max(2 * b + 1) + Score::from(a == 2 * b + 1);
            (ICHIKAWA, statement, exactly(least))
        }
        (2.., _, Some((a, _))) => {
            let statement = "against Breaker's bias $q$, Maker wins $a(x-y)=bz$ only if $n >= qa$";
            let least = a.saturating_mul(bias.into());
            (ICHIKAWA, statement, Bounds::new(least, None))
        }
        _ => return None,
    };
    Some(Known::new(source, statement, Range::EveryN, least))
}

/// The result on the 2-colour Rado number.
pub(crate) fn rado(game: &Game) -> Option<Known> {
    let is_covered = is_whole_game(game) && !game.is_distinct();
    let (a, b) = difference(game.equation()?).filter(|(a, b)| is_covered && a < b)?;
    let statement = "the Rado number of $a(x-y)=bz$ with $a < b$ is $b^2+b+1$";
    let value = exactly(b.checked_mul(b + 1)?.checked_add(1)?);
    Some(Known {
        // The computed numbers refute it for a = 1.
        applies: a > 1,
        ..Known::new(ICHIKAWA, statement, Range::EveryN, value)
    })
}
