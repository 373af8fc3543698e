//! A table as a plot.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::games::Table;
use super::layout::{Layout, ratio, ratio_heading, rounded};
use super::row::TableRow;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::literature::known::Known;
use crate::report::phrase::Phrase;
use crate::report::picture::PictureFormat;
use crate::report::plot::{Plot, Point, Scale, Series};

impl Table {
    /// [Rows](Self::rows) as a plot in SVG or TikZ, with one line for each choice of the other
    /// columns.
    pub fn plot(&self, rows: &[TableRow], format: PictureFormat) -> Result<String> {
        plot(&Layout::new(self, rows)?, rows).draw(format)
    }
}

/// The horizontal axis is the last number that varies, or else the last option that does, by name.
fn plot(layout: &Layout, rows: &[TableRow]) -> Plot {
    let (keys, power) = (&layout.keys, layout.power);
    let mut others = keys.varying();
    let place = others.iter().rposition(|key| key.numbers().is_some());
    let index = match place.or(others.len().checked_sub(1)) {
        Some(place) => Some(others.remove(place)),
        None => keys.index().map(|(key, _)| key),
    };
    let named = index.filter(|key| key.numbers().is_none());
    let names = named
        .iter()
        .flat_map(|key| (0..key.values.len()).map(|row| key.phrase(row)));
    let x_names = names.unique_by(|name| name.plain.clone()).collect_vec();
    let numbers = match named {
        Some(key) => {
            let places: FxHashMap<_, _> = x_names.iter().map(|name| &name.plain).zip(0..).collect();
            Some(key.values.iter().map(|name| places[name]).collect())
        }
        None => index.and_then(|key| key.numbers()),
    };
    let (quantity, beside) = (layout.quantity(), layout.extremal_quantity());
    let mut series: Vec<Series> = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        let x = numbers.as_ref().map_or(i as i64 + 1, |numbers| numbers[i]) as f64;
        let cells = match power {
            Some(power) => ratios(layout, power, row, x),
            None => values([&quantity, &beside], row, x),
        };
        let scale = power.map_or(1.0, |power| (row.game.n().unwrap_or(1) as f64).powf(power));
        let given = layout.formula_at(i, row).and_then(|given| given.height());
        let given = given.map(|height| ("formula".into(), Point::exact(x, height / scale)));
        for (heading, point) in cells.into_iter().chain(given) {
            let choices = others.iter().map(|key| key.setting(i));
            let name = choices.fold(heading, |name, choice| name + ", " + choice);
            let points = vec![point];
            match series.iter_mut().find(|series| series.name == name) {
                Some(series) => series.points.extend(points),
                None => series.push(Series { name, points }),
            }
        }
    }
    for series in &mut series {
        series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    Plot {
        title: keys.full_caption(),
        x_names,
        x_label: index.map_or("row".into(), |key| key.heading()),
        y_label: power.map_or(quantity, ratio_heading),
        y_scale: power.map_or(Scale::Linear, |_| Scale::Close),
        series,
    }
}

fn values([answer, beside]: [&Phrase; 2], row: &TableRow, x: f64) -> Vec<(Phrase, Point)> {
    let known = row.known.first();
    // Leading terms bound nothing, so each is a line of its own and they make no bar.
    let terms = known.and_then(Known::leading_terms);
    let at = |term: u64| Bounds::new(term, term);
    let (single, pair) = match terms.and_then(Bounds::value) {
        Some(_) => (terms, None),
        None => (None, terms),
    };
    let columns = [
        (answer.clone(), Some(row.bounds())),
        ("known".into(), known.and_then(Known::claimed)),
        ("leading term".into(), single),
        ("lower leading term".into(), pair.map(Bounds::lower).map(at)),
        (
            "upper leading term".into(),
            pair.and_then(Bounds::upper).map(at),
        ),
        (beside.clone(), row.extremal),
    ];
    let point = |(heading, bounds): (Phrase, Option<Bounds>)| {
        let low = bounds?.lower as f64;
        let high = bounds?.upper.map_or(f64::INFINITY, |upper| upper as f64);
        Some((heading, Point { x, low, high }))
    };
    columns.into_iter().filter_map(point).collect()
}

fn ratios(layout: &Layout, power: f64, row: &TableRow, x: f64) -> Vec<(Phrase, Point)> {
    let proved = Point::exact(x, ratio(row, power));
    let mut points = vec![("proved lower bound".into(), proved)];
    if let Some((growth, _)) = layout.constant(&row.game) {
        let name = format!("limit: {}", rounded(growth.constant));
        points.push((name.into(), Point::exact(x, growth.constant)));
    }
    points
}
