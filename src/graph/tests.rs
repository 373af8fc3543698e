//! Labels, groups and copy searches, against counting and against nauty.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;
use rand::prelude::*;

use super::*;
use crate::budget::{Budget, PollCounter};
use crate::cells::bits;
use crate::spec::Graph;

/// The graph on `order` vertices whose edge colours are the digits of `code`; 0 is no edge.
fn decode(order: usize, colours: usize, mut code: usize) -> Vec<Vec<u64>> {
    let mut layers = vec![vec![0; order]; colours];
    for (u, v) in (0..order).tuple_combinations() {
        if let Some(layer) = (code % (colours + 1)).checked_sub(1) {
            layers[layer][u] |= 1 << v;
            layers[layer][v] |= 1 << u;
        }
        code /= colours + 1;
    }
    layers
}

fn image(layers: &[Vec<u64>], permutation: &Permutation) -> Vec<Vec<u64>> {
    let relabel = |rows: &Vec<u64>| {
        let mut moved = vec![0; rows.len()];
        for (u, &row) in rows.iter().enumerate() {
            moved[permutation[u] as usize] = bits(row).map(|v| 1 << permutation[v]).sum();
        }
        moved
    };
    layers.iter().map(relabel).collect()
}

/// It also asserts that each generator is an automorphism.
fn canonical_form(labeller: &mut Labeller, layers: &[Vec<u64>]) -> Vec<Vec<u64>> {
    let labelling = labeller.label(&layers.iter().map(Vec::as_slice).collect_vec());
    for generator in &labelling.generators {
        assert_eq!(image(layers, generator), layers);
    }
    image(layers, &labelling.canonical)
}

fn count_classes(order: usize, colours: usize) -> usize {
    let mut labeller = Labeller::default();
    let graphs = (colours + 1).pow((order * (order - 1) / 2) as u32);
    let canonical = |code| canonical_form(&mut labeller, &decode(order, colours, code));
    (0..graphs).map(canonical).collect::<HashSet<_>>().len()
}

#[test]
fn disjoint_cycles_get_one_label_in_any_order() {
    let (mut rng, mut labeller) = (SmallRng::seed_from_u64(1), Labeller::default());
    for _ in 0..300 {
        // Disjoint cycles, which counting neighbours cannot tell apart, with paths of other colours.
        let length = rng.random_range(5..=9);
        let order = length * rng.random_range(1..=MAX_VERTICES / length);
        let mut layers = vec![vec![0; order]; rng.random_range(1..=3)];
        for (step, rows) in layers.iter_mut().enumerate() {
            for u in (0..order).filter(|u| step == 0 || u % length == step) {
                let v = u / length * length + (u + step + 1) % length;
                rows[u] |= 1 << v;
                rows[v] |= 1 << u;
            }
        }
        let mut shuffle = IDENTITY;
        shuffle[..order].shuffle(&mut rng);
        let shuffled = canonical_form(&mut labeller, &image(&layers, &shuffle));
        assert_eq!(shuffled, canonical_form(&mut labeller, &layers));
    }
}

/// The counts are OEIS A000088 and A004102.
#[test]
fn isomorphism_classes_are_counted_right() {
    let graphs = (1..=6).map(|order| count_classes(order, 1));
    assert_eq!(graphs.collect_vec(), [1, 2, 4, 11, 34, 156]);
    let two_coloured = (1..=5).map(|order| count_classes(order, 2));
    assert_eq!(two_coloured.collect_vec(), [1, 3, 10, 66, 792]);
}

fn rows_of_graph(graph: &Graph) -> Vec<u64> {
    let mut rows = Rows::EMPTY;
    graph.edges().iter().for_each(|&edge| rows.toggle(edge));
    rows[..graph.vertices()].to_vec()
}

fn shuffled(rows: &[u64], rng: &mut SmallRng) -> Vec<u64> {
    let mut shuffle = IDENTITY;
    shuffle[..rows.len()].shuffle(rng);
    relabelled_rows(rows, &shuffle).into()
}

/// The canonical rows, the order of the group, and its orbits on the vertices.
fn summary(rows: &[u64]) -> (Box<[u64]>, f64, usize) {
    let mut labeller = Labeller::default();
    let labelling = labeller.label(&[rows]);
    let mut joins = vec![0; rows.len()];
    for &class in &labelling.twins {
        bits(class).for_each(|v| joins[v] = class);
    }
    for generator in &labelling.generators {
        assert_eq!(*relabelled_rows(rows, generator), *rows);
        (0..rows.len()).for_each(|v| joins[v] |= 1 << generator[v]);
    }
    let orbits = (0..rows.len()).map(|v| reach(&joins, 1 << v, u64::MAX));

    (
        relabelled_rows(rows, &labelling.canonical),
        labelling.generated_order * labelling.twin_swaps(),
        orbits.unique().count(),
    )
}

#[test]
fn the_whole_group_is_found_under_any_labels() {
    let mut rng = SmallRng::seed_from_u64(2);
    for (name, order, orbits) in [
        ("g6:GVQGZC", 4.0, 3),
        ("g6:GKMJM_", 4.0, 3),
        ("petersen", 120.0, 1),
        ("3petersen", 120.0 * 120.0 * 120.0 * 6.0, 1),
        ("5C7", 14f64.powi(5) * 120.0, 1),
        ("C64", 128.0, 1),
        ("2K3,3", 72.0 * 72.0 * 2.0, 1),
    ] {
        let rows = rows_of_graph(&name.parse().unwrap());
        let expected = (summary(&rows).0, order, orbits);
        for _ in 0..20 {
            assert_eq!(summary(&shuffled(&rows, &mut rng)), expected, "{name}");
        }
    }
}

fn motif(rows: &[u64]) -> Motif {
    let edges = (0..rows.len()).flat_map(|u| bits(rows[u]).map(move |v| (u, v)));
    Motif::of(&Graph::new(rows.len(), edges).unwrap()).unwrap()
}

/// There are 156 graphs on six vertices, and one of them has no edge.
#[test]
fn isomorphic_patterns_are_merged_and_no_others() {
    let all = (1..1 << 15).map(|code| motif(&decode(6, 1, code)[0]));
    assert_eq!(Motif::distinct(all.collect()).len(), 155);
}

#[test]
fn spans_count_the_edges_between_the_furthest_two() {
    let span = |name: &str| Motif::of(&name.parse().unwrap()).unwrap().span();
    let spans = ["K2", "K3", "S4", "K4", "P4", "P6", "C7", "2K2"].map(span);
    assert_eq!(spans[..7], [0, 0, 0, 1, 1, 3, 2].map(Some));
    assert_eq!(spans[7], None);
}

#[test]
fn special_shapes_are_found_as_any_other_pattern_is() {
    let (mut rng, mut found) = (SmallRng::seed_from_u64(6), 0);
    let poll = &mut PollCounter::new(&Budget::default());
    for name in [
        "K2", "P3", "P4", "P5", "P6", "P8", "S3", "S5", "M2", "M4", "K3", "C4", "C6",
    ] {
        let motif = Motif::of(&name.parse().unwrap()).unwrap();
        let shapes = [Shape::of(&motif), Shape::Other(motif.anchorings())];
        assert!(!matches!(shapes[0], Shape::Other(_)));
        for _ in 0..2000 {
            let (mut rows, density) = (Rows::EMPTY, rng.random_range(0.02..0.3));
            for pair in (0..12).tuple_combinations() {
                if rng.random_bool(density) {
                    rows.toggle(pair);
                }
            }
            let is_inner = |&v: &usize| rows[v].count_ones() > 1;
            let inner = (0..12).filter(is_inner).map(|v| 1 << v).sum();
            let others = all_vertices(12) & !3;
            let has_copy = |shape: &Shape| shape.has_copy(&rows, inner, (0, 1), others, poll);
            let [own, general] = shapes.each_ref().map(has_copy).map(Result::unwrap);
            assert_eq!(own, general, "{name} in {:?}", &rows[..12]);
            found += usize::from(own);
        }
    }
    assert!((6000..20000).contains(&found), "{found}");
}

/// Sparse graphs are full of twins, which the test for a copy passes over.
#[test]
fn a_copy_is_found_exactly_if_one_is_counted() {
    let (mut rng, mut found) = (SmallRng::seed_from_u64(7), 0);
    let (poll, others) = (
        &mut PollCounter::new(&Budget::default()),
        all_vertices(11) & !3,
    );
    for name in [
        "2P3",
        "M3",
        "K2,3",
        "bowtie",
        "0-1,1-2,2-3,2-4",
        "0-1,0-2,0-3,4-5",
    ] {
        let searches = Motif::of(&name.parse().unwrap()).unwrap().anchorings();
        for _ in 0..1000 {
            let kinds: [usize; 11] = [(); 11].map(|()| rng.random_range(0..5));
            let joined = [[(); 5]; 5].map(|row| row.map(|()| rng.random_bool(0.2)));
            let mut rows = Rows::EMPTY;
            for (u, v) in (0..11).tuple_combinations() {
                if (u, v) == (0, 1) || joined[kinds[u].min(kinds[v])][kinds[u].max(kinds[v])] {
                    rows.toggle((u, v));
                }
            }
            for search in &searches {
                let count = search.count(&rows, (0, 1), others, poll).unwrap();
                let has_copy = search.has_copy(&rows, u64::MAX, (0, 1), others, poll);
                assert_eq!(has_copy, Ok(count > 0), "{name} in {:?}", &rows[..11]);
                found += usize::from(count > 0);
            }
        }
    }
    assert!(found > 3000, "{found}");
}

fn nauty(tool: &str, input: &str) -> String {
    let mut words = tool.split(' ');
    let mut child = Command::new(format!("nauty-{}", words.next().unwrap()))
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("Debian's nauty is installed");
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{tool}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs nauty"]
fn regular_graphs_have_the_groups_that_nauty_finds() {
    let mut rng = SmallRng::seed_from_u64(3);
    for source in [
        "geng -q -d3 -D3 8",
        "geng -q -d3 -D3 14",
        "geng -q -d4 -D4 11",
        "geng -q -d5 -D5 10",
        "geng -q -d2 -D2 20",
        "genspecialg -q -g -Q6 -J8,2 -J7,3 -G8,8 -G7,9 -P24,5 -f9 -C61,1,3,9,20,27",
    ] {
        let listed = nauty(source, "");
        let parse = |line| rows_of_graph(&format!("g6:{line}").parse().unwrap());
        let graphs = listed.lines().map(parse).collect_vec();
        let (mut forms, mut groups, mut motifs) = (HashSet::new(), Vec::new(), Vec::new());
        for rows in &graphs {
            let found = summary(rows);
            for _ in 0..4 {
                let rows = shuffled(rows, &mut rng);
                assert_eq!(summary(&rows), found, "{source}");
                motifs.push(motif(&rows));
            }
            assert!(forms.insert(found.0), "{source}");
            groups.push((found.1, found.2));
        }
        assert_eq!(Motif::distinct(motifs).len(), graphs.len(), "{source}");

        // Each line ends "groupsize=8; orbits=3".
        let stated = nauty("countg -q -V --ao", &listed);
        let stated = stated.lines().filter(|line| line.starts_with("Graph"));
        for (line, (order, orbits)) in stated.zip_eq(groups) {
            let numbers = line.split(';').map(|part| part.rsplit('=').next().unwrap());
            let numbers = numbers.map(|n| n.parse::<f64>().unwrap());
            let (a, o) = numbers.collect_tuple().unwrap();
            let agree = (order / a - 1.0).abs() < 1e-6 && o == orbits as f64;
            assert!(agree, "{source}: {line}");
        }
    }
}
