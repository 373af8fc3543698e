//! A scene as a Graphviz graph. The layout is left to Graphviz.

use super::scene::{Claim, Scene, colour};
use crate::report::escape::dot;
use crate::spec::Player;

fn style(claim: Claim) -> String {
    let line = match claim.owner {
        Some(Player::Red) => "penwidth=3.5",
        Some(Player::Blue) => "penwidth=1.4, style=dashed",
        None => "penwidth=0.6",
    };
    let colour = claim.owner.map_or("BBBBBB", colour);
    format!("color=\"#{colour}\", {line}")
}

pub(super) fn render(scene: &Scene) -> String {
    let lines = Vec::from_iter(scene.caption().iter().map(|line| dot(line)));
    let (title, [red, blue]) = (lines.join("\\n"), scene.roles);
    let mut out = format!("graph game {{\n  label=\"{title}\\n{red}: thick, {blue}: dashed\";\n");
    if scene.nodes.iter().any(|node| node.claim.is_some()) {
        out += "  layout=osage;\n  packmode=\"array_u10\";\n  node [shape=box];\n";
    } else {
        out += "  node [shape=circle];\n";
    }
    for (i, node) in scene.nodes.iter().enumerate() {
        let number = node.claim.and_then(|claim| claim.number);
        let number = number.map_or(String::new(), |number| format!("\\nmove {number}"));
        let style = (node.claim).map_or(String::new(), |claim| {
            format!(", sortv={i}, {}", style(claim))
        });
        out += &format!("  v{i} [label=\"{}{number}\"{style}];\n", dot(&node.name));
    }
    for (node, text, _) in &scene.headings {
        out += &format!("  v{node} [xlabel=\"{}\"];\n", dot(text));
    }
    for link in &scene.links {
        let ([u, v], style) = (link.ends, style(link.claim));
        let ink = link.claim.owner.map_or("000000", colour);
        let number = (link.claim.number).map_or(String::new(), |i| {
            format!(", label=\" {i} \", fontcolor=\"#{ink}\"")
        });
        out += &format!("  v{u} -- v{v} [{style}{number}];\n");
    }
    out + "}\n"
}
