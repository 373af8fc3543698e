//! A table as a plot.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::columns::Keys;
use super::games::Table;
use super::ratio::{Divisor, rounded};
use super::row::TableRow;
use crate::bounds::Bounds;
use crate::literature::known::Known;
use crate::report::plot::{Plot, Point, Scale, Series};

/// The horizontal axis is the last number that varies, or else the last option that does, by name.
pub(super) fn plot(table: &Table, keys: &Keys, rows: &[TableRow]) -> Plot {
    let mut others = keys.varying();
    let place = others.iter().rposition(|key| key.numbers().is_some());
    let index = match place.or(others.len().checked_sub(1)) {
        Some(place) => Some(others.remove(place)),
        None => keys.index().map(|(key, _)| key),
    };
    let named = index.filter(|key| key.numbers().is_none());
    let x_names = named.map_or(Vec::new(), |key| {
        key.values.iter().unique().cloned().collect()
    });
    let numbers = match named {
        Some(key) => {
            let places: FxHashMap<_, _> = x_names.iter().zip(0..).collect();
            Some(key.values.iter().map(|name| places[name]).collect())
        }
        None => index.and_then(|key| key.numbers()),
    };
    let divisor = Divisor::of(table);
    let mut series: Vec<Series> = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        let x = numbers.as_ref().map_or(i as i64 + 1, |numbers| numbers[i]) as f64;
        let cells = match divisor {
            Some(divisor) => ratios(divisor, row, x),
            None => values(table, row, x),
        };
        for (heading, point) in cells {
            let choices = others
                .iter()
                .map(|key| format!("{} = {}", key.name, key.values[i]));
            let name = [heading].into_iter().chain(choices).join(", ");
            match series.iter_mut().find(|series| series.name == name) {
                Some(series) => series.points.push(point),
                None => series.push(Series {
                    name,
                    points: vec![point],
                }),
            }
        }
    }
    for series in &mut series {
        series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    Plot {
        title: keys.full_caption(),
        x_names,
        x_label: index.map_or("row", |key| &key.name).to_owned(),
        y_label: divisor.map_or(table.question.headings()[0].to_owned(), Divisor::heading),
        y_scale: divisor.map_or(Scale::Linear, |_| Scale::Close),
        series,
    }
}

fn values(table: &Table, row: &TableRow, x: f64) -> Vec<(String, Point)> {
    let [answer, beside] = table.question.headings();
    let known = row.known.first();
    // Leading terms bound nothing, so each is a line of its own and they make no bar.
    let terms = known.and_then(Known::leading_terms);
    let is_one = terms.and_then(Bounds::value).is_some();
    let at = |term: Option<u64>| term.map(|term| Bounds::new(term, term));
    let lower = if is_one {
        "leading term"
    } else {
        "lower leading term"
    };
    let columns = [
        (answer, Some(row.answer.bounds)),
        ("known", known.and_then(Known::claimed_bounds)),
        (lower, at(terms.map(Bounds::lower))),
        (
            "upper leading term",
            at(terms.and_then(Bounds::upper)).filter(|_| !is_one),
        ),
        (beside, row.extremal),
    ];
    let point = |(heading, bounds): (&str, Option<Bounds>)| {
        let low = bounds?.lower as f64;
        let high = bounds?.upper.map_or(f64::INFINITY, |upper| upper as f64);
        Some((heading.to_owned(), Point { x, low, high }))
    };
    columns.into_iter().filter_map(point).collect()
}

fn ratios(divisor: Divisor, row: &TableRow, x: f64) -> Vec<(String, Point)> {
    let constants = divisor.constant(row.game()).into_iter();
    let constants = constants.flat_map(|term| [term.lower, term.upper]).dedup();
    let published =
        constants.map(|constant| (format!("published: {}", rounded(constant)), constant));
    let lines = [("proved lower bound".to_owned(), divisor.ratio(row))]
        .into_iter()
        .chain(published);
    lines.map(|(name, y)| (name, Point::exact(x, y))).collect()
}
