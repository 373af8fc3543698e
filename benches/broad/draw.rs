//! Draws kinds of game at random, and gives each a board on which it takes 0.1 to 3 s.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rand::prelude::*;

use crate::games::{PROGRAM, run};

const COUNTED: &str = "K2 P3 P4 P5 S3 M2 K3 C4 C5 paw diamond K4 0-1,1-2,2-3,2-4";
const FORESTS: &str = "P4 P5 P6 P7 S3 S4 S5 M3 2P3 0-1,1-2,2-3,2-4";
const CYCLIC: &str = "K3 C4 C5 C6 paw diamond K4 K2,3 bowtie none C3,C4 cycles odd-cycles";
const BIASES: &str = "--bias=1:2 --bias=1:2 --bias=1:3 --bias=1:3 --bias=1:4";
const RULES: &str = "--rules=saturation --rules=shared-ban --rules=own-ban --rules=last-move \
                     --bias=2:1 --bias=2:2";

/// Each group, with the lists that its F and its rules come from.
const GROUPS: [(&str, &[&str], &str); 4] = [
    ("sparse", &[FORESTS], "--bias=1:1"),
    ("dense", &[CYCLIC], "--bias=1:1"),
    ("biased", &[FORESTS, CYCLIC], BIASES),
    ("rules", &[FORESTS, CYCLIC], RULES),
];

fn pick<'a>(lists: &[&'a str], rng: &mut SmallRng) -> &'a str {
    let words = lists.iter().flat_map(|list| list.split(' '));
    words.choose(rng).unwrap_or_default()
}

fn result(command: &str) -> Result<(f64, Option<u64>)> {
    run(Path::new(PROGRAM), &command.split(' ').collect_vec(), 3.0)
}

/// The command and the value of the game on the first board that takes over 0.6 s, or else the last
/// that is solved, unless that is too easy.
fn sized(game: &str) -> Result<Option<(String, u64)>> {
    let (mut n, mut last) = (6, None);
    while n <= 64 {
        let command = format!("solve -n {n} {game}");
        let (seconds, Some(value)) = result(&format!("{command} --threads 1"))? else {
            break;
        };
        last = (seconds >= 0.1).then_some((command, value));
        if seconds > 0.6 {
            break;
        }
        n += if seconds < 0.1 || n > 20 { n / 6 } else { 1 };
    }
    Ok(last)
}

pub fn print_suite(seed: u64, count: usize) -> Result<()> {
    let (mut rng, mut seen) = (SmallRng::seed_from_u64(seed), HashSet::new());
    println!("group\targuments\tvalue");
    for &(group, forbidden, rules) in GROUPS.iter().cycle().take(count) {
        let (command, value) = loop {
            let [h, f, rules] =
                [&[COUNTED], forbidden, &[rules]].map(|lists| pick(lists, &mut rng));
            let (graphs, can_score) = match rules.ends_with("last-move") {
                true => (format!("-F {f}"), f != "none"),
                false => {
                    let graphs = format!("-H {h} -F {f}");
                    let most = result(&format!("extremal -n 7 {graphs}"))?.1;
                    (graphs, most != Some(0))
                }
            };
            let first = pick(&["red red blue"], &mut rng);
            if can_score
                && seen.insert((graphs.clone(), rules))
                && let Some(row) = sized(&format!("{graphs} {rules} --first {first}"))?
            {
                break row;
            }
        };
        println!("{group}\t{command}\t{value}");
    }
    Ok(())
}
