//! A plot as a `tikzpicture`, in centimetres. Its styles are named at the top, to be changed there.

use itertools::Itertools;

use super::data::{Axis, COLOURS, Plot, Point, Series};
use crate::report::escape::plain;

const WIDTH: f64 = 10.0;
const HEIGHT: f64 = 6.0;
const LEGEND_ROW: f64 = 0.45;
/// A generous mean width of a character.
const LETTER: f64 = 0.17;
/// TeX's lengths end at 575 cm, so a longer legend goes on in another column.
const MOST_LEGEND_ROWS: usize = 1000;

const DASHES: [&str; 4] = ["solid", "dashed", "dotted", "dashdotted"];
const MARKERS: [&str; 5] = [
    "circle[radius=1.6pt]",
    "+(-2.6pt,-2.6pt) rectangle +(2.6pt,2.6pt)",
    "+(0,3.4pt) -- +(3.2pt,-2pt) -- +(-3.2pt,-2pt) -- cycle",
    "+(0,3.4pt) -- +(3.4pt,0) -- +(0,-3.4pt) -- +(-3.4pt,0) -- cycle",
    "+(-2.2pt,-2.2pt) -- +(2.2pt,2.2pt) +(-2.2pt,2.2pt) -- +(2.2pt,-2.2pt)",
];

impl Plot {
    pub(super) fn to_tikz(&self) -> String {
        let [x, y] = self.axes((0.0, WIDTH), (0.0, HEIGHT));
        let mut out = format!("% {}\n% Needs \\usepackage{{tikz}}.\n", plain(&self.title));
        for (number, colour) in (1..).zip(COLOURS).take(self.series.len()) {
            out += &format!(
                "\\definecolor{{cbplot{number}}}{{HTML}}{{{}}}%\n",
                colour.to_uppercase()
            );
        }
        out += "\\begin{tikzpicture}[\n  every node/.style={font=\\small},\n";
        for index in 0..self.series.len() {
            let (number, colour) = (index + 1, index % COLOURS.len() + 1);
            out += &format!("  series {number}/.style={{draw=cbplot{colour}, thick}},\n");
        }
        out += "  rule/.style={draw=black!15}]\n";
        // Names that are too wide to lie flat stand upright.
        let longest = (self.longest_name() * LETTER).min(20.0);
        let slant = if longest * self.x_names.len() as f64 > WIDTH {
            longest
        } else {
            0.0
        };
        out += &self.tikz_frame(&x, &y, slant);
        for (index, series) in self.series.iter().enumerate() {
            let row = (index % MOST_LEGEND_ROWS) as f64;
            let legend = [
                (index / MOST_LEGEND_ROWS % 50) as f64 * WIDTH,
                -1.4 - slant - LEGEND_ROW * row,
            ];
            out += &draw(series, index, self.aside(index), [&x, &y], legend);
        }
        out + "\\end{tikzpicture}\n"
    }

    fn tikz_frame(&self, x: &Axis, y: &Axis, slant: f64) -> String {
        let mut out = String::new();
        for &tick in &y.ticks {
            let (at, label) = (y.place(tick), tick as f32);
            out += &format!(
                "  \\draw[rule] (0,{at:.3}) node[left] {{${label}$}} -- ({WIDTH},{at:.3});\n"
            );
        }
        for &tick in &x.ticks {
            let at = x.place(tick);
            out += &match self.x_names.is_empty() {
                true => {
                    format!("  \\draw ({at:.3},0) -- ({at:.3},-0.1) node[below] {{${tick}$}};\n")
                }
                false => format!("  \\draw[rule] ({at:.3},-0.1) -- ({at:.3},{HEIGHT});\n"),
            };
        }
        for (place, name) in self.x_names.iter().enumerate() {
            let (at, name) = (x.place(place as f64 + 0.5), &name.latex);
            let style = if slant > 0.0 {
                "rotate=90, left"
            } else {
                "below"
            };
            out += &format!("  \\node[{style}] at ({at:.3},-0.1) {{{name}}};\n");
        }
        let (x_label, y_label) = (&self.x_label.latex, &self.y_label.latex);
        out + &format!("  \\draw (0,{HEIGHT}) -- (0,0) -- ({WIDTH},0);\n")
            + &format!(
                "  \\node at ({},{:.2}) {{{x_label}}};\n",
                WIDTH / 2.0,
                -0.85 - slant
            )
            + &format!(
                "  \\node[above right] at (-0.5,{}) {{{y_label}}};\n",
                HEIGHT + 0.25
            )
    }
}

/// One series, with its entry in the legend at `legend`. On an axis of names it is moved `aside`.
fn draw(
    series: &Series,
    index: usize,
    aside: Option<f64>,
    [x, y]: [&Axis; 2],
    legend: [f64; 2],
) -> String {
    let (style, dashes) = (
        format!("series {}", index + 1),
        DASHES[index % DASHES.len()],
    );
    let at = |point: &Point, height| {
        format!(
            "({:.3},{:.3})",
            x.place(point.x + aside.unwrap_or(0.0)),
            y.place(height)
        )
    };
    let place = |point: &Point| at(point, point.low);
    let mut out = String::new();
    for line in series.lines(aside.is_none()).filter(|line| line.len() > 1) {
        // TeX reads only so long a line.
        let rows = line.chunks(6).map(|row| row.iter().map(place).join(" -- "));
        out += &format!(
            "  \\draw[{style}, {dashes}] {};\n",
            { rows }.join("\n    -- ")
        );
    }
    for point in series.intervals() {
        out += &match point.high.is_infinite() {
            true => format!("  \\draw[{style}, |->] {} -- +(0,0.4);\n", place(point)),
            false => format!(
                "  \\draw[{style}, |-|] {} -- {};\n",
                place(point),
                at(point, point.high)
            ),
        };
    }
    let ([left, level], name) = (legend, &series.name.latex);
    out += &format!(
        "  \\draw[{style}, {dashes}] ({left},{level:.2}) -- +(0.8,0) node[right] {{{name}}};\n"
    );
    let sample = format!("({},{level:.2})", left + 0.4);
    for centre in series.marked(aside.is_none()).map(place).chain([sample]) {
        out += &format!(
            "  \\draw[{style}] {centre} {};\n",
            MARKERS[index % MARKERS.len()]
        );
    }
    out
}
