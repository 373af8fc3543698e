//! A plot as SVG.

use itertools::Itertools;

use super::data::{Axis, COLOURS, Plot, Point, Series};
use crate::report::escape::xml;

const LEFT: f64 = 70.0;
const RIGHT: f64 = 590.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 364.0;
const LEGEND_ROW: f64 = 20.0;
/// The room for a marker beside those of other series.
const MARKER_WIDTH: f64 = 11.0;
const ARROW: &str = "v-16m-4 6l4-6l4 6";
/// A generous mean width of a character, for sizing the canvas.
const LETTER: f64 = 7.5;
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "9 3 2 3"];
const MARKERS: [&str; 5] = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-5-5h10v10h-10z",
    "m0-6l6 10h-12z",
    "m0-6l6 6l-6 6l-6-6z",
    "m-4-4l8 8m0-8l-8 8",
];

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = xml(content);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{content}</text>\n")
}

/// A whole SVG document with a white ground.
pub(crate) fn svg_document(width: f64, height: f64, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n",
        xml(title)
    )
}

impl Plot {
    pub(super) fn to_svg(&self) -> String {
        let (names, count) = (self.x_names.len() as f64, self.series.len() as f64);
        let right = RIGHT.max(LEFT + names * (count + 1.0) * MARKER_WIDTH);
        let [x, y] = self.axes((LEFT, right), (BOTTOM, TOP));

        let mut body = self.frame(&x, &y);
        for (index, series) in self.series.iter().enumerate() {
            body += &draw(series, index, self.aside(index), &x, &y);
        }
        let letters = |text: &str| text.chars().count() as f64 * LETTER;
        let entry_end = |series: &Series| x.span.1 + 70.0 + letters(&series.name.plain);
        let legend = self.series.iter().map(entry_end);
        let width = legend.fold((LEFT + letters(&self.title)).max(x.span.1 + 20.0), f64::max);
        let height =
            (BOTTOM + 50.0 + self.slant(&x)).max(TOP + LEGEND_ROW * (self.series.len() + 1) as f64);
        svg_document(width, height, &self.title, &body)
    }

    /// The height that the names take if they are too wide to lie flat, and else 0.
    fn slant(&self, x: &Axis) -> f64 {
        let width = self.longest_name() * LETTER;
        let is_wide = width * self.x_names.len() as f64 > x.span.1 - LEFT;
        if is_wide { width } else { 0.0 }
    }

    fn frame(&self, x: &Axis, y: &Axis) -> String {
        let (right, slant) = (x.span.1, self.slant(x));
        let centred = "text-anchor=\"middle\"";
        let mut out = text(LEFT, 24.0, "font-size=\"14\"", &self.title);
        for &tick in &x.ticks {
            let at = x.place(tick);
            out += &format!("<path d=\"M{at:.1} {BOTTOM}v5\" stroke=\"black\"/>\n");
            out += &match self.x_names.is_empty() {
                true => text(at, BOTTOM + 19.0, centred, &tick.to_string()),
                false => format!("<path d=\"M{at:.1} {TOP}V{BOTTOM}\" stroke=\"#ddd\"/>\n"),
            };
        }
        for (place, name) in self.x_names.iter().enumerate() {
            let at = x.place(place as f64 + 0.5);
            let upright = "text-anchor=\"end\" transform=\"rotate(-90)\"";
            out += &match slant > 0.0 {
                true => text(-BOTTOM - 8.0, at + 4.0, upright, &name.plain),
                false => text(at, BOTTOM + 19.0, centred, &name.plain),
            };
        }
        for &tick in &y.ticks {
            let at = y.place(tick);
            out += &format!("<path d=\"M{LEFT} {at:.1}H{right}\" stroke=\"#ddd\"/>\n");
            let label = (tick as f32).to_string();
            out += &text(LEFT - 8.0, at + 4.0, "text-anchor=\"end\"", &label);
        }
        out += &format!(
            "<path d=\"M{LEFT} {TOP}V{BOTTOM}H{right}\" fill=\"none\" stroke=\"black\"/>\n"
        );
        let middle = (LEFT + right) / 2.0;
        out += &text(middle, BOTTOM + 40.0 + slant, centred, &self.x_label.plain);
        let upright = format!("{centred} transform=\"rotate(-90)\"");
        out + &text(-(TOP + BOTTOM) / 2.0, 18.0, &upright, &self.y_label.plain)
    }
}

/// One series with its entry in the legend. On an axis of names it is moved `aside`.
fn draw(series: &Series, index: usize, aside: Option<f64>, x: &Axis, y: &Axis) -> String {
    let marker = MARKERS[index % MARKERS.len()];
    let (legend_x, legend_y) = (x.span.1 + 20.0, TOP + LEGEND_ROW * index as f64);
    let mut line = format!("M{legend_x} {legend_y}h36");
    let mut marks = format!("M{} {legend_y}{marker}", legend_x + 18.0);
    let across = |point: &Point| x.place(point.x + aside.unwrap_or(0.0));
    let place = |point: &Point| format!("{:.1} {:.1}", across(point), y.place(point.low));
    for points in series.lines(aside.is_none()) {
        line += &format!("M{}", points.iter().map(place).join("L"));
    }
    for point in series.marked(aside.is_none()) {
        marks += &format!("M{}{marker}", place(point));
    }
    for point in series.intervals() {
        marks += &format!(
            "M{:.1} {:.1}h10m-5 0",
            across(point) - 5.0,
            y.place(point.low)
        );
        marks += &match point.high.is_infinite() {
            true => ARROW.to_owned(),
            false => format!("V{:.1}m-5 0h10", y.place(point.high)),
        };
    }
    let (colour, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
    format!(
        "<g fill=\"none\" stroke=\"#{colour}\" stroke-width=\"1.6\">\n\
         <path d=\"{line}\" stroke-dasharray=\"{dashes}\"/>\n<path d=\"{marks}\"/>\n</g>\n{}",
        text(legend_x + 44.0, legend_y + 4.0, "", &series.name.plain)
    )
}
