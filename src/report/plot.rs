//! Line plots as SVG. Series differ in marker and dashes, so colour is never needed.

use itertools::Itertools;

use super::escape::xml;

/// How values are spaced along the vertical axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    /// From zero, with ticks at integers.
    Linear,
    /// Around the values alone, with ticks at round fractions.
    Close,
    /// With ticks at powers of ten. Every value must be positive.
    Logarithmic,
}

/// A value, or an interval that holds it. An interval is drawn as a bar, and breaks the line.
/// One with an infinite upper end is an arrow.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Point {
    pub(crate) fn exact(x: f64, y: f64) -> Self {
        let (low, high) = (y, y);
        Self { x, low, high }
    }
}

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<Point>,
}

/// A plot whose horizontal axis counts something. All texts are plain, not yet escaped.
pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_label: String,
    /// If there are any, x = 0, 1, ... stand for these. Series then stand side by side, unjoined.
    pub(crate) x_names: Vec<String>,
    pub(crate) y_label: String,
    pub(crate) y_scale: Scale,
    pub(crate) series: Vec<Series>,
}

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
/// The markers on one line. More would run into each other.
const MOST_MARKERS: usize = 32;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = [
    "#d55e00", "#0072b2", "#000000", "#009e73", "#cc79a7", "#e69f00",
];
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "9 3 2 3"];
const MARKERS: [&str; 5] = [
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-5-5h10v10h-10z",
    "m0-6l6 10h-12z",
    "m0-6l6 6l-6 6l-6-6z",
    "m-4-4l8 8m0-8l-8 8",
];

struct Axis {
    scale: Scale,
    ticks: Vec<f64>,
    /// Where the first and the last tick are drawn.
    span: (f64, f64),
}

impl Axis {
    fn new(scale: Scale, values: impl Iterator<Item = f64>, span: (f64, f64)) -> Self {
        let (least, most) = values.minmax().into_option().unwrap_or((1.0, 1.0));
        let steps = |low: f64, high: f64| {
            let first = low.floor() as i64;
            (first..=(high.ceil() as i64).max(first + 1)).map(|i| i as f64)
        };
        let ticks = match scale {
            Scale::Logarithmic => steps(least.log10().max(-12.0), most.log10().min(24.0))
                .map(|exponent| 10f64.powf(exponent))
                .collect(),
            Scale::Linear | Scale::Close => {
                // No step is so small that the labels of two ticks would be the same.
                let finest = match scale {
                    Scale::Close if most > 0.0 => most.log10().floor() as i32 - 4,
                    _ => 0,
                };
                let step = (finest..20)
                    .flat_map(|exponent| [1.0, 2.0, 5.0].map(|m| m * 10f64.powi(exponent)))
                    .find(|step| (most - least) / step <= 12.0)
                    .unwrap_or(most - least);
                steps(least / step, most / step).map(|i| i * step).collect()
            }
        };
        Self { scale, ticks, span }
    }

    fn place(&self, value: f64) -> f64 {
        let stretch = |value: f64| match self.scale {
            Scale::Linear | Scale::Close => value,
            Scale::Logarithmic => value.max(self.ticks[0]).log10(),
        };
        let first = stretch(self.ticks[0]);
        let last = stretch(self.ticks[self.ticks.len() - 1]);
        self.span.0 + (self.span.1 - self.span.0) * (stretch(value) - first) / (last - first)
    }
}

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
    pub(crate) fn to_svg(&self) -> String {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let floor = (self.y_scale == Scale::Linear).then_some(0.0);
        let heights = points().flat_map(|p| [p.low, p.high]).chain(floor);
        let heights = heights.filter(|height| height.is_finite());
        let (names, count) = (self.x_names.len() as f64, self.series.len() as f64);
        let right = RIGHT.max(LEFT + names * (count + 1.0) * MARKER_WIDTH);
        let x = match self.x_names.is_empty() {
            true => Axis::new(Scale::Linear, points().map(|p| p.x), (LEFT, RIGHT)),
            false => Axis {
                scale: Scale::Linear,
                ticks: Vec::from_iter((0..=self.x_names.len()).map(|place| place as f64)),
                span: (LEFT, right),
            },
        };
        let y = Axis::new(self.y_scale, heights, (BOTTOM, TOP));

        let mut body = self.frame(&x, &y);
        for (index, series) in self.series.iter().enumerate() {
            let aside = (names > 0.0).then(|| (index as f64 + 1.0) / (count + 1.0));
            body += &draw(series, index, aside, &x, &y);
        }
        let letters = |text: &str| text.chars().count() as f64 * LETTER;
        let entry_end = |series: &Series| x.span.1 + 70.0 + letters(&series.name);
        let legend = self.series.iter().map(entry_end);
        let width = legend.fold((LEFT + letters(&self.title)).max(x.span.1 + 20.0), f64::max);
        let height =
            (BOTTOM + 50.0 + self.slant(&x)).max(TOP + LEGEND_ROW * (self.series.len() + 1) as f64);
        svg_document(width, height, &self.title, &body)
    }

    /// The height that the names take if they are too wide to lie flat, and else 0.
    fn slant(&self, x: &Axis) -> f64 {
        let longest = self.x_names.iter().map(|name| name.chars().count()).max();
        let width = longest.unwrap_or(0) as f64 * LETTER;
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
                true => text(-BOTTOM - 8.0, at + 4.0, upright, name),
                false => text(at, BOTTOM + 19.0, centred, name),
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
        out += &text(middle, BOTTOM + 40.0 + slant, centred, &self.x_label);
        let upright = format!("{centred} transform=\"rotate(-90)\"");
        out + &text(-(TOP + BOTTOM) / 2.0, 18.0, &upright, &self.y_label)
    }
}

/// One series with its entry in the legend. On an axis of names it is moved `aside`.
fn draw(series: &Series, index: usize, aside: Option<f64>, x: &Axis, y: &Axis) -> String {
    let marker = MARKERS[index % MARKERS.len()];
    let (legend_x, legend_y) = (x.span.1 + 20.0, TOP + LEGEND_ROW * index as f64);
    let mut line = format!("M{legend_x} {legend_y}h36");
    let mut marks = format!("M{} {legend_y}{marker}", legend_x + 18.0);
    let mut pen = 'M';
    for (place, point) in series.points.iter().enumerate() {
        let at = x.place(point.x + aside.unwrap_or(0.0));
        let (low, high) = (y.place(point.low), y.place(point.high));
        if point.low == point.high {
            line += &format!("{pen}{at:.1} {low:.1}");
            if pen == 'M' || place % series.points.len().div_ceil(MOST_MARKERS) == 0 {
                marks += &format!("M{at:.1} {low:.1}{marker}");
            }
            pen = if aside.is_some() { 'M' } else { 'L' };
        } else if point.high.is_infinite() {
            marks += &format!("M{:.1} {low:.1}h10m-5 0{ARROW}", at - 5.0);
            pen = 'M';
        } else {
            marks += &format!("M{:.1} {low:.1}h10m-5 0V{high:.1}m-5 0h10", at - 5.0);
            pen = 'M';
        }
    }
    let (colour, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
    format!(
        "<g fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.6\">\n\
         <path d=\"{line}\" stroke-dasharray=\"{dashes}\"/>\n<path d=\"{marks}\"/>\n</g>\n{}",
        text(legend_x + 44.0, legend_y + 4.0, "", &series.name)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degenerate_data_gives_finite_coordinates() {
        for y_scale in [Scale::Linear, Scale::Close, Scale::Logarithmic] {
            for points in [vec![], vec![Point::exact(3.0, 0.0)]] {
                let name = "<x>".to_owned();
                let plot = Plot {
                    title: name.clone(),
                    x_label: name.clone(),
                    x_names: Vec::new(),
                    y_label: name.clone(),
                    y_scale,
                    series: vec![Series { name, points }],
                };
                let svg = plot.to_svg();
                assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains("<x>"));
            }
        }
    }
}
