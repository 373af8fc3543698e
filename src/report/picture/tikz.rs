//! A scene as a `tikzpicture`. Its styles are named at the top, to be changed there.

use super::scene::{LINE, NODE, Pixel, Scene, colour};
use crate::report::escape::{latex, plain};
use crate::spec::Player;

/// Points per pixel. TeX's lengths end at 16383 pt, so a taller picture shrinks further.
fn unit(scene: &Scene) -> f64 {
    let caption = LINE * scene.caption().len() as f64;
    (16000.0 / (scene.size[0].max(scene.size[1] + caption) + 50.0)).min(0.7)
}

const STYLES: &str = r"  every node/.style={font=\small, inner sep=1pt},
  caption/.style={right, font=\footnotesize},
  vertex/.style={draw, fill=white, rounded corners=8pt},
  free cell/.style={draw=black!30, line width=0.4pt},
  red cell/.style={draw=cbred, line width=2.2pt},
  blue cell/.style={draw=cbblue, line width=1pt, dashed},
  red move/.style={circle, fill=cbred, text=white, font=\scriptsize\bfseries, minimum size=13pt},
  blue move/.style={draw=cbblue, fill=white, font=\scriptsize, minimum size=12pt}]
";

fn style(owner: Option<Player>) -> String {
    owner.map_or("free cell".to_owned(), |player| format!("{player} cell"))
}

fn point([x, y]: Pixel) -> String {
    format!("({x:.1},{y:.1})")
}

pub(super) fn render(scene: &Scene) -> String {
    let unit = unit(scene);
    let description = plain(&scene.description());
    let mut out = format!("% {description}\n% Needs \\usepackage{{tikz}}.\n");
    for player in [Player::Red, Player::Blue] {
        let colour = colour(player);
        out += &format!("\\definecolor{{cb{player}}}{{HTML}}{{{colour}}}%\n");
    }
    out += &format!("\\begin{{tikzpicture}}[x={unit:.3}pt, y=-{unit:.3}pt,\n{STYLES}");
    for link in &scene.links {
        let [from, to] = link.ends.map(|v| point(scene.nodes[v].at));
        out += &format!("  \\draw[{}] {from} -- {to};\n", style(link.claim.owner));
    }
    for node in &scene.nodes {
        out += &format!(
            "  \\node[{}, minimum width={:.0}pt, minimum height={:.0}pt] at {} {{{}}};\n",
            node.claim
                .map_or("vertex".to_owned(), |claim| style(claim.owner)),
            2.0 * node.half_width * unit,
            2.0 * NODE * unit,
            point(node.at),
            latex(&node.name)
        );
    }
    for (player, number, at) in scene.numbers() {
        out += &format!("  \\node[{player} move] at {} {{{number}}};\n", point(at));
    }
    for (_, text, at) in &scene.headings {
        out += &format!("  \\node[caption] at {} {{{}}};\n", point(*at), latex(text));
    }
    for (player, x) in [(Player::Red, 16.0), (Player::Blue, 170.0)] {
        let from = point([x, scene.size[1] + 6.0]);
        let role = scene.roles[player as usize];
        out += &format!("  \\draw[{player} cell] {from} -- +(36,0) node[right=4pt] {{{role}}};\n");
    }
    for (i, line) in scene.caption().iter().enumerate() {
        let at = point([16.0, scene.size[1] + 30.0 + LINE * i as f64]);
        out += &format!("  \\node[caption] at {at} {{{}}};\n", latex(line));
    }
    out + "\\end{tikzpicture}\n"
}
