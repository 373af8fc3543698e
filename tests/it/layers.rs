//! Imports point down the layers of `docs/architecture.md`, never up and never in a circle.

use itertools::Itertools;

use crate::imports::{ItemPath, Sources};

const LAYERS: [&[&str]; 9] = [
    &[
        "arithmetic",
        "error",
        "bounds",
        "budget",
        "files",
        "text_file",
    ],
    &["spec", "formula", "cells"],
    &["game", "graph", "certificate", "sat", "parse"],
    &["encode", "check"],
    &["engine"],
    &["solve", "report"],
    &["analysis", "literature", "extremal"],
    &[
        "table",
        "strategies",
        "compare",
        "page",
        "cluster",
        "plain",
        "study",
    ],
    &["cli", "main"],
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
    found.unwrap_or_else(|| panic!("{module} is in no layer; import items by their module"))
}

/// Each module but the root, with one that it imports.
fn imports(sources: &Sources) -> Vec<(ItemPath, ItemPath)> {
    let modules = sources.0.keys().filter(|module| !module.is_empty());
    let pairs = modules.flat_map(|from| {
        sources
            .imports(from)
            .into_iter()
            .map(|to| (from.clone(), to))
    });
    pairs.collect()
}

/// The modules that come back to themselves.
fn in_circles(sources: &Sources) -> Vec<String> {
    let modules = sources.0.keys();
    let circling = modules.filter(|module| sources.reach(module).contains(*module));
    circling.map(|module| module.iter().join("::")).collect()
}

#[test]
fn imports_point_down() {
    let imports = imports(&Sources::read());
    for (from, to) in &imports {
        assert!(
            to.first().is_some_and(|to| layer(to) <= layer(&from[0])),
            "{from:?} imports {to:?}"
        );
    }
    assert!(imports.len() > 500);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(in_circles(&Sources::read()), [""; 0]);
}

#[test]
fn a_circle_is_seen_through_re_exports_and_paths_in_code() {
    let with = |last| {
        in_circles(&Sources::from_texts(&[
            ("", "mod a; mod b;"),
            ("a", "mod x; mod y; pub use x::X as Renamed;"),
            ("a::x", "use super::{y::{self, Y}};"),
            ("a::y", "fn f() { crate::b::g() }"),
            ("b", last),
        ]))
    };
    assert_eq!(with("use crate::a::Renamed;"), ["a::x", "a::y", "b"]);
    assert_eq!(with("// use crate::a::Renamed;"), [""; 0]);
}

/// The solver, the parsers and the graph algorithms are all out of its reach.
#[test]
fn the_checker_shares_nothing_with_the_engines() {
    let allowed = [LAYERS[0], &["spec", "certificate", "check"]].concat();
    let is_trusted = |module: &ItemPath| allowed.contains(&module[0].as_str());
    for (from, to) in imports(&Sources::read()) {
        assert!(
            !is_trusted(&from) || is_trusted(&to),
            "{from:?} imports {to:?}"
        );
    }
}

#[test]
fn no_engine_imports_another() {
    let engine_of = |module: &ItemPath| {
        let engines = [
            "classes",
            "relevance",
            "alphabeta",
            "qbf",
            "expand",
            "external",
            "hubs",
            "rates",
        ];
        let mut engines = engines.into_iter();
        engines.find(|name| module.starts_with(&["engine".into(), name.to_string()]))
    };
    for (from, to) in imports(&Sources::read()) {
        if let (Some(one), Some(other)) = (engine_of(&from), engine_of(&to)) {
            assert_eq!(one, other, "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn each_solver_crate_is_named_in_one_place() {
    let owners = [
        ("varisat::", "sat"),
        ("batsat::", "sat"),
        ("cadical::", "sat"),
    ];
    for (module, source) in Sources::read().0 {
        for (name, owner) in owners {
            let is_owner = module.first().is_some_and(|top| top == owner);
            assert!(
                is_owner || !source.code.contains(name),
                "{module:?} names {name}"
            );
        }
    }
}
