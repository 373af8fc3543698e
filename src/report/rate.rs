//! Why a rate holds: the gadget's play and Blocker's cases, in words and as a figure.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::{Panel, PictureFormat, draw_panels};
use crate::certificate::{Case, Component, Gadget, Invariant, Stage, StatedSet};
use crate::check::{Rate, beside};
use crate::graph::{Labeller, edge, ends, relabelled_rows};
use crate::spec::{MAX_VERTICES, Player};

/// The most panels of each half in a figure.
const MOST_PANELS: usize = 40;

fn edges(cells: impl Iterator<Item = usize>) -> String {
    let text = cells
        .map(ends)
        .sorted()
        .map(|(u, v)| format!("{u}-{v}"))
        .join(" ");
    if text.is_empty() {
        "none".to_owned()
    } else {
        text
    }
}

/// A gadget's strategy as a tree, with its vertices numbered as he touches them.
#[derive(Default)]
struct Tree {
    lines: Vec<String>,
    /// For each stage, the line that tells how to play on from it.
    seen: FxHashMap<usize, usize>,
    /// His moves so far.
    play: Vec<usize>,
    ends: Vec<Panel>,
}

impl Tree {
    /// `names` gives his numbers for the stage's vertices.
    fn add(&mut self, gadget: &Gadget, place: usize, names: &[usize]) {
        let stage: &Stage = &gadget.stages[place];
        let name = |v: usize| names.get(v).copied().unwrap_or(v);
        let named = |cell| edge(name(ends(cell).0), name(ends(cell).1));
        let (number, indent) = (self.lines.len() + 1, "  ".repeat(self.play.len()));
        let mut line = format!("{number:4} {indent}");
        if !stage.zone.is_empty() {
            line += &format!("if free: {}; ", edges(stage.zone.iter().map(named)));
        }
        let Some(cell) = stage.cell else {
            if let Some(last) = self.lines.last_mut() {
                *last += &format!(", done on {} vertices", stage.order);
            }
            let moves =
                (self.play.iter().zip(1..)).map(|(&cell, i)| (cell, Some(Player::Red), Some(i)));
            let title = format!("gadget, line {}", number - 1);
            return self.ends.push(Panel::new(title, stage.order, moves));
        };
        if let Some(first) = self.seen.get(&place) {
            return self
                .lines
                .push(format!("{line}as in line {first}, up to labels"));
        }
        self.seen.insert(place, number);
        self.lines
            .push(format!("{line}claim {}", edges([named(cell)].into_iter())));
        self.play.push(named(cell));
        for cited in &stage.next {
            let images = cited.permutation.images();
            let mut next =
                Vec::from_iter((0..gadget.stages[cited.index as usize].order as usize).map(name));
            (images.iter().enumerate()).for_each(|(v, &image)| next[usize::from(image)] = name(v));
            self.add(gadget, cited.index as usize, &next);
        }
        self.play.pop();
    }
}

/// A case, with the position before Red's move and Blue's claims after it.
type Row<'a> = (&'a Case, Component, &'a StatedSet);

/// One of each set of cases that differ only in their labels.
fn rows((invariant, replies): &(Invariant, Vec<StatedSet>)) -> Vec<Row<'_>> {
    let (mut labeller, mut seen) = (Labeller::default(), FxHashSet::default());
    let rows = invariant.cases.iter().zip(replies).map(|(case, reply)| {
        let state = &invariant.states[case.state as usize];
        let other = case.other.map(|other| &invariant.states[other as usize]);
        (
            case,
            other.map_or_else(|| state.clone(), |other| beside(state, other)),
            reply,
        )
    });
    let is_new = |(case, before, _): &Row| {
        let layers = [
            &before.red,
            &before.free,
            &StatedSet::from_iter([case.cell]),
        ]
        .map(|cells| {
            let mut rows = [0; MAX_VERTICES];
            cells
                .iter()
                .map(ends)
                .for_each(|(u, v)| (rows[u], rows[v]) = (rows[u] | 1 << v, rows[v] | 1 << u));
            rows
        });
        let layers = layers.each_ref().map(|rows| &rows[..before.order as usize]);
        let to = labeller.label(&layers).canonical;
        seen.insert(layers.map(|rows| relabelled_rows(rows, &to)))
    };
    rows.filter(is_new).collect()
}

/// Such as `s2 + s1` for a move between those states.
fn source(case: &Case) -> String {
    let states = [case.state].into_iter().chain(case.other);
    states.map(|state| format!("s{}", state + 1)).join(" + ")
}

impl Rate {
    fn tree(&self) -> Tree {
        let mut tree = Tree::default();
        if let Some(gadget) = &self.gadget {
            tree.add(gadget, gadget.stages.len() - 1, &[]);
        }
        tree
    }

    /// The proof in words: the gadget's play, and Blocker's states and cases.
    pub fn explanation(&self) -> String {
        let mut lines = Vec::new();
        if let Some(start) = self.gadget.as_ref().and_then(|gadget| gadget.stages.last()) {
            lines.push(format!(
                "From below. Constructor takes {} clean vertices, and numbers them as he touches them.\n\
                 After each claim, Blocker's reply leaves him one of the lines indented under it. When done,\n\
                 he has at least {} copies for each vertex that he touched, and starts again.",
                start.spare,
                self.least()
            ));
            lines.extend(self.tree().lines);
        }
        if let Some(proof @ (invariant, _)) = self.invariant.as_deref() {
            let (large, rate) = (&invariant.large, invariant.rate);
            let scope = if large.rooted {
                " through each vertex"
            } else {
                ""
            };
            lines.push(format!(
                "From above. A connected F-free graph on more than {} vertices has at most {} {}{scope}.\n\
                 Blocker keeps each smaller component of Constructor's in one of these states, with no other\n\
                 legal edge free inside it. So no component has more than {rate} copies for each vertex.",
                large.order,
                large.most,
                if large.most == 1 { "copy" } else { "copies" }
            ));
            for (state, i) in invariant.states.iter().zip(1..) {
                let (red, free) = (edges(state.red.iter()), edges(state.free.iter()));
                lines.push(format!("  s{i}: his edges {red}; free {free}"));
            }
            lines.push(
                "These are all his moves that leave a component so small, up to labels. The vertices of a\n\
                 second state are numbered after those of the first.".to_owned(),
            );
            lines.extend(rows(proof).into_iter().map(|(case, _, reply)| {
                let (his, hers) = (edges([case.cell].into_iter()), edges(reply.iter()));
                format!(
                    "  {}: he claims {his}, she {hers}, giving s{}",
                    source(case),
                    case.next.index + 1
                )
            }));
        }
        lines.join("\n")
    }

    /// The same as a figure, with a panel for each end of the gadget and each case, up to 40 of each.
    pub fn picture(&self, format: PictureFormat) -> String {
        let panel = |(case, before, reply): Row| {
            let held = before
                .red
                .iter()
                .map(|cell| (cell, Some(Player::Red), None));
            let claims = reply.iter().map(|cell| (cell, Some(Player::Blue), Some(2)));
            let title = format!("{} to s{}", source(case), case.next.index + 1);
            Panel::new(
                title,
                before.order,
                claims
                    .chain(held)
                    .chain([(case.cell, Some(Player::Red), Some(1))]),
            )
        };
        let cases = self.invariant.as_deref().map(rows).unwrap_or_default();
        let mut halves = [self.tree().ends, cases.into_iter().map(panel).collect()];
        let all = halves.iter().map(Vec::len).sum::<usize>();
        halves
            .iter_mut()
            .for_each(|half| half.truncate(MOST_PANELS));
        let mut title = format!(
            "The gadget's ends and Blocker's cases for {}",
            self.notation()
        );
        let shown = halves.iter().map(Vec::len).sum::<usize>();
        if shown < all {
            title += &format!(" ({shown} of {all})");
        }
        draw_panels(
            &halves,
            title,
            self.to_string().split_whitespace().join(" "),
            format,
        )
    }
}
