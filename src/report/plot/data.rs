//! A line plot and its axes. Series differ in marker and dashes, so colour is never needed.

use itertools::Itertools;

use crate::report::phrase::Phrase;

/// The markers on one line. More would run into each other.
const MOST_MARKERS: usize = 32;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
pub(super) const COLOURS: [&str; 6] = ["d55e00", "0072b2", "000000", "009e73", "cc79a7", "e69f00"];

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
    pub(crate) name: Phrase,
    pub(crate) points: Vec<Point>,
}

/// A plot whose horizontal axis counts something.
pub(crate) struct Plot {
    pub(crate) title: String,
    pub(crate) x_label: Phrase,
    /// If there are any, x = 0, 1, ... stand for these. Series then stand side by side, unjoined.
    pub(crate) x_names: Vec<Phrase>,
    pub(crate) y_label: Phrase,
    pub(crate) y_scale: Scale,
    pub(crate) series: Vec<Series>,
}

impl Series {
    /// The runs of exact points that a line joins. Unless `is_joined`, each point is a run.
    pub(super) fn lines(&self, is_joined: bool) -> impl Iterator<Item = &[Point]> {
        let runs = self.points.split(|point| point.low != point.high);
        runs.flat_map(move |run| run.chunks(if is_joined { usize::MAX } else { 1 }))
    }

    /// The exact points that get a marker.
    pub(super) fn marked(&self, is_joined: bool) -> impl Iterator<Item = &Point> {
        let stride = self.points.len().div_ceil(MOST_MARKERS).max(1);
        (self.lines(is_joined)).flat_map(move |line| line.iter().step_by(stride))
    }

    pub(super) fn intervals(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.low != point.high)
    }
}

impl Plot {
    /// The two axes, drawn over these spans.
    pub(super) fn axes(&self, across: (f64, f64), up: (f64, f64)) -> [Axis; 2] {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let floor = (self.y_scale == Scale::Linear).then_some(0.0);
        let heights = points().flat_map(|p| [p.low, p.high]).chain(floor);
        let heights = heights.filter(|height| height.is_finite());
        let x = match self.x_names.is_empty() {
            true => Axis::new(Scale::Linear, points().map(|p| p.x), across),
            false => Axis {
                scale: Scale::Linear,
                ticks: Vec::from_iter((0..=self.x_names.len()).map(|place| place as f64)),
                span: across,
            },
        };
        [x, Axis::new(self.y_scale, heights, up)]
    }

    /// How far a series is moved to the right, on an axis of names.
    pub(super) fn aside(&self, series: usize) -> Option<f64> {
        (!self.x_names.is_empty()).then(|| (series + 1) as f64 / (self.series.len() + 1) as f64)
    }

    /// The characters of the longest name on that axis.
    pub(super) fn longest_name(&self) -> f64 {
        let lengths = self.x_names.iter().map(|name| name.plain.chars().count());
        lengths.max().unwrap_or(0) as f64
    }
}

pub(super) struct Axis {
    scale: Scale,
    pub ticks: Vec<f64>,
    /// Where the first and the last tick are drawn.
    pub span: (f64, f64),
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

    pub fn place(&self, value: f64) -> f64 {
        let stretch = |value: f64| match self.scale {
            Scale::Linear | Scale::Close => value,
            Scale::Logarithmic => value.max(self.ticks[0]).log10(),
        };
        let first = stretch(self.ticks[0]);
        let last = stretch(self.ticks[self.ticks.len() - 1]);
        self.span.0 + (self.span.1 - self.span.0) * (stretch(value) - first) / (last - first)
    }
}
