//! A scene as SVG.

use super::scene::{BADGE, LETTER, LINE, NODE, Pixel, Plate, Scene, colour};
use crate::report::escape::xml;
use crate::report::plot::svg_document;
use crate::spec::Player;

fn stroke(owner: Option<Player>) -> String {
    let style = match owner {
        Some(Player::Red) => "stroke-width=\"3.5\"",
        Some(Player::Blue) => "stroke-width=\"1.6\" stroke-dasharray=\"6 4\"",
        None => "stroke-width=\"0.8\"",
    };
    format!("stroke=\"#{}\" {style}", owner.map_or("BBBBBB", colour))
}

fn line([x1, y1]: Pixel, [x2, y2]: Pixel, owner: Option<Player>) -> String {
    let stroke = stroke(owner);
    format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" {stroke}/>\n")
}

/// A box around a point, with a text in it.
fn label([x, y]: Pixel, [dx, dy]: Pixel, box_style: &str, text_style: &str, text: &str) -> String {
    format!(
        "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{}\" height=\"{}\" {box_style}/>\
         <text x=\"{x:.1}\" y=\"{y:.1}\" dy=\"0.35em\" text-anchor=\"middle\" {text_style}>{}</text>\n",
        x - dx,
        y - dy,
        2.0 * dx,
        2.0 * dy,
        xml(text)
    )
}

fn node(node: &Plate) -> String {
    let style = match node.claim {
        None => format!("rx=\"{NODE}\" fill=\"white\" stroke=\"black\" stroke-width=\"1.2\""),
        Some(claim) => format!("fill=\"white\" {}", stroke(claim.owner)),
    };
    label(node.at, [node.half_width, NODE], &style, "", &node.name)
}

/// White on a disc for Red, and black in a square for Blue.
fn number(player: Player, number: usize, at: Pixel) -> String {
    let colour = colour(player);
    let (box_style, text_style) = match player {
        Player::Red => (
            format!("rx=\"{BADGE}\" fill=\"#{colour}\""),
            "font-size=\"11\" font-weight=\"bold\" fill=\"white\"",
        ),
        Player::Blue => (
            format!("fill=\"white\" stroke=\"#{colour}\""),
            "font-size=\"11\"",
        ),
    };
    let text = number.to_string();
    let half_width = BADGE.max(4.0 * text.len() as f64);
    label(at, [half_width, BADGE], &box_style, text_style, &text)
}

pub(super) fn render(scene: &Scene) -> String {
    let [width, height] = scene.size;
    let mut body = String::new();
    for link in &scene.links {
        let [from, to] = link.ends.map(|v| scene.nodes[v].at);
        body += &line(from, to, link.claim.owner);
    }
    body.extend(scene.nodes.iter().map(node));
    body.extend(scene.numbers().map(|(player, i, at)| number(player, i, at)));

    let caption =
        |x: f64, y: f64, text: &str| format!("<text x=\"{x}\" y=\"{y:.1}\">{}</text>\n", xml(text));
    body.extend((scene.headings.iter()).map(|(_, text, [x, y])| caption(*x, *y, text)));
    for (player, x) in [(Player::Red, 16.0), (Player::Blue, 170.0)] {
        body += &line([x, height + 6.0], [x + 36.0, height + 6.0], Some(player));
        body += &caption(x + 44.0, height + 10.5, scene.roles[player as usize]);
    }
    let lines = scene.caption();
    for (i, line) in lines.iter().enumerate() {
        body += &caption(16.0, height + 34.0 + LINE * i as f64, line);
    }
    let longest = lines.iter().map(|line| line.chars().count()).max();
    let for_caption = 32.0 + longest.unwrap_or(0) as f64 * (LETTER - 1.0);
    svg_document(
        width.max(for_caption).max(300.0),
        height + 30.0 + LINE * lines.len() as f64,
        &scene.description(),
        &body,
    )
}
