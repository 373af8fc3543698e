//! The results of the papers that followed the first. No engine reads them.

use super::known::{self, Growth, Known, Range, exactly, is_plain_saturation, standard_motifs};
use super::pair::{path, star};
use crate::bounds::{Bounds, Score};
use crate::graph::Motif;
use crate::spec::Game;

const BALOGH: &str = "Balogh, Chen and English, arXiv 2401.00386";
const BOISSON: &str = "Boisson, Mogge, Parreau and Pierron, arXiv 2510.05811, from a summary";
const PATKOS: &str = "Patkós, Stojaković, Stratijev and Vizer, arXiv 2404.02288";
const WANG_YAN: &str = "Wang and Yan, arXiv 2606.15063";

/// Colouring a larger graph could take long.
const MOST_COLOURED: usize = 12;

fn is_clique(motif: &Motif) -> bool {
    motif.degrees().all(|degree| degree == motif.order() - 1)
}

/// The leading term of a game that counts triangles.
fn triangles(game: &Game) -> Option<Known> {
    let (n, counted, forbidden) = standard_motifs(game)?;
    counted.filter(|h| h.order() == 3 && is_clique(h))?;
    let (statement, power, divisor) = match forbidden {
        None if game.forbidden().is_empty() => ("$g(n,K3,none) = (1+o(1)) n^3/48$", 3, 48),
        Some(f) if path(&f) == Some(6) => ("$g(n,K3,P6) = (1+o(1)) n/2$", 1, 2),
        Some(f) if star(&f) == Some(4) => ("$g(n,K3,S4) = (1+o(1)) n/3$", 1, 3),
        _ => return None,
    };
    let term = exactly((n as Score).pow(power.into()) / divisor);
    let known = Known::new(BOISSON, statement, Range::Asymptotic, term);
    Some(known.growing(power, 1.0 / divisor as f64))
}

/// All the results on a game's value that give a number and need no computing.
pub(crate) fn all_on_value(game: &Game) -> Vec<Known> {
    Vec::from_iter(known::value(game).into_iter().chain(triangles(game)))
}

/// How the value grows with n, and the result that says so.
pub(crate) fn leading_term(game: &Game) -> Option<(Growth, Known)> {
    (all_on_value(game).into_iter()).find_map(|known| Some((known.growth?, known)))
}

/// Whether the colours given to the first vertices extend to a proper colouring.
fn is_colourable(rows: &[u64], given: &mut Vec<usize>, colours: usize) -> bool {
    let Some(row) = rows.get(given.len()) else {
        return true;
    };
    let used = given.iter().max().map_or(0, |most| most + 1);
    (0..colours.min(used + 1)).any(|colour| {
        let clashes = (0..given.len()).any(|v| row >> v & 1 == 1 && given[v] == colour);
        given.push(colour);
        let extends = !clashes && is_colourable(rows, given, colours);
        given.pop();
        extends
    })
}

/// The results that give no number for any n, and so only say where to read on.
pub(crate) fn references(game: &Game) -> Vec<Known> {
    let reference =
        |(source, statement)| Known::new(source, statement, Range::NoNumber, Bounds::default());
    if is_plain_saturation(game) {
        let statement = "this game is studied for several choices of H and F";
        return vec![reference((PATKOS, statement))];
    }
    let Some((_, Some(h), Some(f))) = standard_motifs(game) else {
        return Vec::new();
    };
    let [counted, forbidden] = [&h, &f].map(|motif| motif.is_cycle().then(|| motif.order()));
    let by_cycles = match counted.zip(forbidden) {
        Some((h, f)) if h == f => None,
        Some((3, 4)) => Some((WANG_YAN, "$g(n,K3,C4) = Theta(n^(3/2))$")),
        Some((3, f)) if f % 2 == 0 => Some((
            WANG_YAN,
            "triangles with an even cycle forbidden are bounded on both sides by extremal numbers",
        )),
        Some((_, f)) if f % 2 == 0 => Some((
            WANG_YAN,
            "the order of growth is known for a cycle of 4 or more edges with an even cycle forbidden",
        )),
        Some((h, _)) if h % 2 == 1 => Some((BALOGH, "$g(n,H,F)$ is determined for two odd cycles")),
        _ => None,
    };
    let is_chromatic = is_clique(&h)
        && f.order() <= MOST_COLOURED
        && !is_colourable(f.rows(), &mut Vec::new(), h.order());
    let by_colours =
        is_chromatic.then_some((BALOGH, "$g(n,K(r),F)$ is determined for $chi(F) > r$"));
    let results = by_cycles.into_iter().chain(by_colours);
    results.map(reference).collect()
}
