//! Published results, to be shown beside computed values. No engine reads them.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::formulas::{binomial, gcd, halves, star_extremal, star_game, two_stars};
use super::pair::{Pair, sole_motif};
use crate::bounds::{Bounds, Score};
use crate::graph::Motif;
use crate::report::phrase::Phrase;
use crate::spec::{Board, Equation, Game, Player, Rules};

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

/// A published statement, evaluated for one game. It displays as its value or bounds.
#[derive(Clone, Debug, Serialize)]
pub struct Known {
    #[serde(serialize_with = "as_plain")]
    statement: Phrase,
    source: String,
    pub(crate) range: Range,
    lower: Score,
    upper: Option<Score>,
    /// Whether the computed value lies within the bounds, once that is certain.
    pub(crate) agrees: Option<bool>,
}

fn as_plain<S: Serializer>(phrase: &Phrase, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&phrase.plain)
}

impl Known {
    /// The statement has each formula between two `$`.
    pub(crate) fn exact(source: &str, statement: &'static str, range: Range, value: Score) -> Self {
        Self {
            statement: Phrase::marked(statement),
            source: source.to_owned(),
            range,
            lower: value,
            upper: Some(value),
            agrees: None,
        }
    }

    pub(crate) fn reference(source: &str, statement: &'static str) -> Self {
        Self {
            upper: None,
            ..Self::exact(source, statement, Range::NoNumber, 0)
        }
    }

    fn paper(result: &str, statement: &'static str, range: Range, value: Score) -> Self {
        let source = format!("The Constructor-Blocker Game, {result}");
        Self::exact(&source, statement, range, value)
    }

    fn down_to(self, lower: Score) -> Self {
        Self { lower, ..self }
    }

    /// The statement, as a formula in plain text.
    pub fn statement(&self) -> &str {
        &self.statement.plain
    }

    /// Where it is published.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the computed number lies within the bounds. There is no answer while that is
    /// open, or if the statement gives only a leading term.
    pub fn agrees(&self) -> Option<bool> {
        self.agrees
    }

    /// What it gives for this game. It may claim that only for large n, or as a leading term.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.lower, self.upper)
    }

    /// The same, unless it is only a leading term or gives no number. Those bound nothing.
    pub fn claimed_bounds(&self) -> Option<Bounds> {
        matches!(self.range, Range::EveryN | Range::LargeN).then(|| self.bounds())
    }

    pub(crate) fn leading_terms(&self) -> Option<Bounds> {
        (self.range == Range::Asymptotic).then(|| self.bounds())
    }

    /// Sets `agrees` by comparing with what was computed.
    pub(crate) fn beside(mut self, computed: Bounds) -> Self {
        let is_certain = |claimed: &Bounds| claimed.contains(computed) || !claimed.meets(computed);
        let claimed = self.claimed_bounds().filter(is_certain);
        self.agrees = claimed.map(|claimed| claimed.meets(computed));
        self
    }

    /// One line to print under a computed value.
    pub(crate) fn remark(&self) -> String {
        let differs = if self.agrees == Some(false) {
            ", which differs"
        } else {
            ""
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
        self.bounds().fmt(f)
    }
}

/// Every result needs the empty board and no bound on rounds.
pub(crate) fn is_whole_game(game: &Game) -> bool {
    let empty = [Player::Red, Player::Blue].map(|player| game.start(player).is_empty());
    empty == [true; 2] && game.rounds().is_none()
}

fn motifs(game: &Game) -> Option<(usize, Option<Motif>, Option<Motif>)> {
    match game.board() {
        Board::Graph {
            n,
            host,
            count,
            forbid,
        } if host
            .as_ref()
            .is_none_or(|host| host.edges().len() == n * (n - 1) / 2) =>
        {
            is_whole_game(game).then(|| (*n, sole_motif(count, *n), sole_motif(forbid, *n)))
        }
        _ => None,
    }
}

fn pair(game: &Game) -> Option<(usize, Pair)> {
    let (n, counted, forbidden) = motifs(game)?;
    Some((n, Pair::of(&counted?, &forbidden?)?))
}

fn is_standard(game: &Game, rules: Rules) -> bool {
    (game.rules(), game.first(), game.bias().of(Player::Red)) == (rules, Player::Red, 1)
}

fn is_unbiased(game: &Game, rules: Rules) -> bool {
    is_standard(game, rules) && game.bias().of(Player::Blue) == 1
}

/// The n and the graphs, if the game is g(n, H, F) for a pair that the paper treats.
pub(crate) fn standard_pair(game: &Game) -> Option<(usize, Pair)> {
    pair(game).filter(|_| is_unbiased(game, Rules::ConstructorBlocker))
}

/// The n, and H and F where each is one graph, if the game is g(n, H, F).
pub(crate) fn standard_motifs(game: &Game) -> Option<(usize, Option<Motif>, Option<Motif>)> {
    motifs(game).filter(|_| is_unbiased(game, Rules::ConstructorBlocker))
}

/// Whether the game is the unbiased saturation game for one H and one F, with either starter.
pub(crate) fn is_plain_saturation(game: &Game) -> bool {
    game.rules() == Rules::Saturation
        && [Player::Red, Player::Blue].map(|player| game.bias().of(player)) == [1, 1]
        && matches!(motifs(game), Some((_, Some(_), Some(_))))
}

/// The results on a game's value that need no computing, the most telling first.
pub(crate) fn value(game: &Game) -> Vec<Known> {
    use Range::*;
    if let (Some(threshold), Some(n)) = (threshold(game), game.n()) {
        // A larger board of numbers contains the smaller one, so Maker goes on winning.
        let wins = |from: Score| Score::from(n as Score >= from);
        return vec![Known {
            lower: threshold.upper.map_or(0, wins),
            upper: Some(wins(threshold.lower)),
            ..threshold
        }];
    }
    let Some((n, pair)) = standard_pair(game) else {
        return Vec::new();
    };
    let square = (n * n) as Score;
    match pair {
        Pair::StarStar { leaves, k } => {
            let statement = match leaves {
                1 => "$g(n,K2,S(k+1)) = floor((nk-1)/2)$",
                _ => {
                    "$g(n,S(l),S(k+1)) = C(k,l)(n-2) + 2C(k-1,l)$ if $nk$ is even, \
                     else $C(k,l)(n-1) + C(k-1,l)$"
                }
            };
            let value = star_game(n, leaves, k);
            vec![Known::paper("Theorem 1.3", statement, LargeN, value)]
        }
        Pair::P3P4 => {
            let statement = "$g(n,P3,P4) = C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)$";
            vec![Known::paper("Theorem 1.5", statement, LargeN, two_stars(n))]
        }
        Pair::P4P5 => {
            let statement = "$8n^2/49 - o(n^2) <= g(n,P4,P5) <= 4n^2/23 + o(n^2)$";
            let upper = Known::paper(
                "Theorem 1.6",
                statement,
                Asymptotic,
                (4 * square).div_ceil(23),
            );
            vec![upper.down_to(8 * square / 49)]
        }
        Pair::K3P4 => vec![Known::paper("Section 1.1", "$g(n,K3,P4) = 0$", EveryN, 0)],
        Pair::K3P5 => {
            let quarter = n as Score / 4;
            vec![
                Known::paper("Section 4", "$g(n,K3,P5) <= n/4$", EveryN, quarter).down_to(0),
                Known::paper(
                    "Theorem 1.7",
                    "$g(n,K3,P5) = n/4 - o(n)$",
                    Asymptotic,
                    quarter,
                ),
            ]
        }
        Pair::TreeStar { .. } => Vec::new(),
    }
}

/// The edges of the graph whose copies of H a formula of [`value`] counts, if it is so simple.
pub(crate) fn counted_graph(game: &Game) -> Option<Vec<(usize, usize)>> {
    match standard_pair(game)? {
        (n, Pair::P3P4) => Some((2..n).map(|leaf| (leaf % 2, leaf)).collect()),
        _ => None,
    }
}

/// Whether [`value_by_extremal`] has something to say.
pub(crate) fn is_bounded_by_extremal(game: &Game) -> bool {
    standard_motifs(game).is_some()
}

/// The results that bound a game's value by its extremal number.
pub(crate) fn value_by_extremal(game: &Game, extremal: Bounds) -> Vec<Known> {
    let (true, Some(upper)) = (is_bounded_by_extremal(game), extremal.upper) else {
        return Vec::new();
    };
    let mut known = Vec::new();
    if let Some((_, Pair::TreeStar { .. })) = pair(game) {
        let statement = "$g(n,T,S(k+1)) = ex(n,T,S(k+1)) - O(1)$ for a tree $T$";
        let leading = Known::paper("Theorem 1.4", statement, Range::Asymptotic, upper);
        known.push(leading.down_to(extremal.lower));
    }
    let at_most = |result, statement| Known::paper(result, statement, Range::EveryN, upper);
    if motifs(game).is_some_and(|(_, h, _)| h.is_some_and(|h| h.order() == 2)) {
        let statement = "$ex(n,F)/2 <= g(n,K2,F) <= ex(n,F)$";
        known.push(at_most("Observation 1.2", statement).down_to(extremal.lower.div_ceil(2)));
    }
    known.push(at_most("Observation 1.1", "$g(n,H,F) <= ex(n,H,F)$").down_to(0));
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
        Pair::P3P4 => (
            "Theorem C",
            "$ex(n,P3,P4) = C(n-1,2)$",
            LargeN,
            binomial(n - 1, 2),
        ),
        Pair::P4P5 => {
            let statement = "$ex(n,P4,P5) = floor((n-2)/2) ceil((n-2)/2)$";
            let product: usize = halves(n).iter().product();
            ("Theorem C", statement, LargeN, product as Score)
        }
        Pair::K3P5 => (
            "Theorem D",
            "$ex(n,K3,P5) = n - O(1)$",
            Asymptotic,
            n as Score,
        ),
        _ => return None,
    };
    Some(Known::paper(result, statement, range, value))
}

/// The coefficients in increasing order and in lowest terms, if there is no constant.
fn reduced(equation: &Equation) -> Option<Vec<i64>> {
    let coefficients = equation.coefficients().iter().copied();
    let common = coefficients.clone().fold(0, gcd);
    (equation.constant() == 0).then(|| coefficients.map(|c| c / common).sorted().collect())
}

/// The coprime a and b, if the equation is a(x-y)=bz.
fn difference(equation: &Equation) -> Option<(Score, Score)> {
    let mut orders = reduced(equation)
        .filter(|c| c.len() == 3)?
        .into_iter()
        .permutations(3);
    let found = orders.find(|c| c[0] == -c[1])?;
    Some((found[0].unsigned_abs(), found[2].unsigned_abs()))
}

/// The k, if the equation is x1+...+xk=y with k at least 2.
fn summands(equation: &Equation) -> Option<Score> {
    let coefficients = reduced(equation)?;
    let [plus, minus] = [1, -1].map(|unit| coefficients.iter().filter(|&&c| c == unit).count());
    let k = plus.max(minus);
    (k >= 2 && k + 1 == coefficients.len() && plus.min(minus) == 1).then_some(k as Score)
}

fn equation_of(game: &Game) -> Option<(&Equation, bool)> {
    match game.board() {
        Board::Equation {
            equation, distinct, ..
        } if is_whole_game(game) => Some((equation, *distinct)),
        _ => None,
    }
}

/// The result on the least n that Maker wins.
pub(crate) fn threshold(game: &Game) -> Option<Known> {
    let (equation, distinct) =
        equation_of(game).filter(|_| is_standard(game, Rules::MakerBreaker))?;
    let exact = |source, statement, value| Known::exact(source, statement, Range::EveryN, value);
    let bias = Score::from(game.bias().of(Player::Blue));
    Some(
        match (bias, summands(equation), difference(equation), distinct) {
            (1, Some(k), _, false) => exact(
                GAISER_HORN,
                "Maker wins $x1+...+xk=y$ from $n = k+2$",
                k + 2,
            ),
            (1, Some(k), _, true) => {
                let statement = "Maker wins $x1+...+xk=y$ with distinct values from $n = k^2+3$";
                exact(GAISER_HORN, statement, k * k + 3)
            }
            (1, _, Some((a, b @ 2..)), false) => {
                let statement = "Maker wins $a(x-y)=bz$ from $n = 2b+1$ if $a <= 2b$, \
                     $2b+2$ if $a = 2b+1$, and else $a$";
                let least = if a <= 2 * b {
                    2 * b + 1
                } else {
                    a.max(2 * b + 2)
                };
                exact(ICHIKAWA, statement, least)
            }
            (2.., _, Some((a, _)), false) => {
                let statement =
                    "against Breaker's bias $q$, Maker wins $a(x-y)=bz$ only if $n >= qa$";
                Known {
                    upper: None,
                    ..exact(ICHIKAWA, statement, bias.saturating_mul(a))
                }
            }
            _ => return None,
        },
    )
}

/// The result on the 2-colour Rado number.
pub(crate) fn rado(game: &Game) -> Option<Known> {
    let (equation, _) = equation_of(game).filter(|&(_, distinct)| !distinct)?;
    let (_, b) = difference(equation).filter(|(a, b)| a < b)?;
    let statement = "the Rado number of $a(x-y)=bz$ with $a < b$ is $b^2+b+1$";
    let value = b.checked_mul(b + 1)?.checked_add(1)?;
    Some(Known::exact(ICHIKAWA, statement, Range::EveryN, value))
}
