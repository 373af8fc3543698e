//! Input as people type it and as programs save it.

use std::io::{Seek, Write};
use std::process::Command;

use cbsolve::{Equation, Error, ErrorKind, Game, Graph, Hypergraph, InputReader, Pattern, Rules};
use itertools::Itertools;

use crate::qcir::gzip;
use crate::run::{Run, cbsolve, cbsolve_in, command};

fn in_file<T>(bytes: impl AsRef<[u8]>, read: impl FnOnce(std::path::PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    read(path)
}

fn graphs(bytes: impl AsRef<[u8]>) -> Result<Vec<Graph>, Error> {
    in_file(bytes, |path| InputReader::new().read_graphs(path))
}

fn board(bytes: impl AsRef<[u8]>) -> Result<Hypergraph, Error> {
    in_file(bytes, |path| InputReader::new().load_hypergraph(path))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(input: &str, result: Result<T, Error>, cause: &str) {
    let error = result.expect_err(input);
    assert!(matches!(
        error.kind(),
        ErrorKind::BadInput | ErrorKind::TooLarge
    ));
    assert!(error.to_string().contains(cause), "{input:?} gave: {error}");
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn names_may_be_pasted_from_a_paper() {
    for (name, spellings) in [
        (
            "K4",
            &["k4", "K_4", "K_{4}", "K₄", " K 4 ", "$K_4$", "𝐾₄", "K(4)"][..],
        ),
        ("K2,3", &["K_{2,3}", "k2, 3", "K₂,₃"]),
        ("2K3", &["2 K_3", "2·K3", "2k₃"]),
        ("petersen", &["Petersen", "Petersen graph"]),
        ("bowtie", &["Bow-tie"]),
        ("hamilton-cycle", &["Hamiltonian cycle", "hamilton_cycles"]),
        ("odd-cycles", &["odd cycle"]),
        (
            "0-1,1-2",
            &[
                "0 - 1, 1 - 2",
                "0–1 1–2",
                "[(0, 1), (1, 2)]",
                "{0,1},{1,2}",
                "1-0;2-1;",
            ],
        ),
    ] {
        for spelling in spellings {
            assert_eq!(
                spelling.parse::<Pattern>().unwrap().to_string(),
                name,
                "{spelling}"
            );
        }
    }
    let family = InputReader::new()
        .load_patterns("{C_3, K_{2,3}, 2K2, cycles}")
        .unwrap();
    assert_eq!(family.iter().join(" "), "C3 K2,3 2K2 cycles");
    assert_eq!("Maker Breaker".parse(), Ok(Rules::MakerBreaker));
}

#[test]
fn named_graphs_have_their_sizes() {
    for (name, vertices, edges) in [
        ("P5", 5, 4),
        ("S3", 4, 3),
        ("C4", 4, 4),
        ("M2", 4, 2),
        ("K2,2,2", 6, 12),
        ("2K3", 6, 6),
        ("claw", 4, 3),
        ("paw", 4, 4),
        ("diamond", 4, 5),
        ("bowtie", 5, 6),
        ("petersen", 10, 15),
        ("1-2,2-3", 3, 2),
        ("g6::Bd", 3, 2),
        ("g6::B", 3, 0),
        ("g6:Cn", 4, 5),
    ] {
        let graph: Graph = name.parse().unwrap();
        assert_eq!(
            (graph.vertices(), graph.edges().len()),
            (vertices, edges),
            "{name}"
        );
    }
}

#[test]
fn a_bad_graph_names_its_cause() {
    for (text, cause) in [
        ("peterson", "did you mean petersen?"),
        ("hamilton-cylce", "did you mean hamilton-cycle?"),
        ("path5", "did you mean P5?"),
        ("4-cycle", "did you mean C4?"),
        ("K4-e", "did you mean diamond?"),
        ("K5-K2", "unknown graph"),
        ("my-file", "unknown graph"),
        ("{C3,Q4}", "unknown graph"),
        ("K-4", "did you mean K4?"),
        ("Bw", "put g6: in front"),
        ("K2 3", "unknown graph"),
        ("C2", "at least 3 vertices"),
        ("0-1,1-1", "loop at vertex '1'"),
        ("0-1,2", "'2' is not an edge"),
        ("01-2,1-3", "one vertex or two"),
        ("K99999999999999999999", "the limit is 1000 vertices"),
        ("g6:D?", "cut short"),
        ("g6:B!", "'!'"),
        ("g6::AF", "loop"),
        ("g6:~~~~~~~~", "the limit is 1000 vertices"),
        ("missing.txt", "cannot read missing.txt"),
    ] {
        assert_refused(text, InputReader::new().load_patterns(text), cause);
    }
}

#[test]
fn an_edge_list_reads_the_same_however_it_was_saved() {
    let paw = [(0, 1), (0, 2), (1, 2), (2, 3)];
    let texts = [
        "0 1\n0 2\n1 2\n2 3\n",
        "1\t2\r\n1\t3\r\n2\t3\r\n3\t4",
        "0,1\r0,2\r1,2\r2,3\r",
        "\u{FEFF}0; 1\n\n0; 2\n;\n1; 2\n2; 3\n",
        "0 1;\n0 2;\n1 2;\n2 3;\n",
        "0 1 {}\n0 2 {}\n1 2 {'weight': 2, 'x': 1}\n2 3 {}\n",
        "0 1 1.5\n0 2 1.0\n1 2 0.5\n2 3 2.0\n",
        "0.0,1.0\n0,2.0\n1.0,2\n2,3\n",
        "# the paw\n0 1 # first\n% more\n0 2\n1 2\n2 1\n2 3 // last\n",
        "source,target\n0,1\n0,2\n1,2\n2,3\n",
        "u v\n0 1\n0 2\n1 2\n2 3\n",
        "The paw\n\nu v\n0 1\n0 2\n1 2\n2 3\n",
        "The paw graph, version 2\n0 1\n0 2\n1 2\n2 3\n",
        "sep=;\nFrom;To;Weight\n0;1;7\n0;2;7\n1;2;7\n2;3;7\n",
        ",source,target\n0,a,b\n1,a,c\n2,b,c\n3,c,d\n",
        "My little paw,\n\"New York\",Oslo\n\"New York\",\"Rome, Italy\"\nOslo,\"Rome, Italy\"\n\"Rome, Italy\",Bern\n",
        "a b\na c\nb c\nc d\n",
        "a;b\na;c\nb;c\nc;d\n",
        "0.0e+00 1.0e+00\n0.0e+00 2.0e+00\n１ 2\n2 3\n",
        "A graph with four edges\na b\na c\nb c\nc d\n",
        "node1 node2\nnode1 node3\nnode2 node3\nnode3 node4\n",
        "node-1,node-2\nnode-1,node-3\nnode-2,node-3\nnode-3,node-4\n",
        "0-1\n0-2\n1-2\n2-3\n",
        "Edges\n0-1,0-2\n1-2,2-3\n",
        "a -- b\na -- c\nb -- c\nc -- d\n",
        "[(0, 1), (0, 2),\n (1, 2), (2, 3)]\n",
        "c the paw\np edge 4 4\ne 1 2\ne 1 3\nc more\ne 2 3\ne 3 4\n",
        ">>graph6<<Cx\r\n",
        "The paw in graph6\nCx\n",
        "paw\n",
    ];
    let encoded = [
        utf16("\u{FEFF}0 1\r\n0 2\r\n1 2\r\n2 3\r\n", u16::to_le_bytes),
        utf16("\u{FEFF}0 1\n0 2\n1 2\n2 3\n", u16::to_be_bytes),
        b"\xe9 b\n\xe9 c\nb c\nc d\n".to_vec(),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let text = String::from_utf8_lossy(&bytes);
        let read = graphs(&bytes).unwrap_or_else(|e| panic!("{text:?}: {e}"));
        assert_eq!(
            read.iter().map(Graph::edges).collect_vec(),
            [paw],
            "{text:?}"
        );
    }
}

#[test]
fn a_first_edge_is_never_taken_for_a_title() {
    for text in [
        "a b\nc d\ne f\n",
        "a,b\nb c\nc a\n",
        "p1,p2\np3,p4\np5,p6\n",
        "a b\nc d\ne f 1.5\n",
        "hub 1\nhub 2\n1 2\n",
        "a b\nb c\n1 c\n",
        "start end\nstart mid\nmid end\n",
    ] {
        assert_eq!(graphs(text).unwrap()[0].edges().len(), 3, "{text:?}");
    }
}

#[test]
fn an_ambiguous_graph_file_names_the_line_and_the_cause() {
    for (text, cause) in [
        ("", "holds no graph"),
        ("0,1\n#N/A,2\n1,2\n", "line 2: '#N/A' marks a missing value"),
        (
            "Oslo Rome\noslo Bern\n",
            "'Oslo' and 'oslo' may be one vertex or two",
        ),
        (
            "from,to\na,b,c\n",
            "line 2: 'a,b,c' has more columns than the header",
        ),
        ("0 1\n1 1\n", "line 2: there is a loop"),
        ("0 1\n2\n", "line 2: '2' is not one edge"),
        ("0 1 2\n1 2\n", "line 1: '0 1 2' is not one edge"),
        ("a b c\nb c\n", "line 1: 'a b c' is not one edge"),
        ("0 1, 1 2\n", "line 1: '0 1' is not a vertex"),
        (
            "4 3\n0 1\n1 2\n2 3\n",
            "line 1: '4 3' may be an edge or the numbers",
        ),
        (
            "Graph 7\n0 1\n1 2\n",
            "line 1: 'Graph 7' may be a header or an edge",
        ),
        (
            "My graph\nann bob\nbob eve\n",
            "line 1: 'My graph' may be a header or an edge",
        ),
        (
            "0 1\n1 2\nTotal 2\n",
            "line 3: 'Total 2' is unlike the other edges",
        ),
        (
            "from,to\na,b\nfrom,to\nb,c\n",
            "line 3: 'from,to' is the header again",
        ),
        (
            "p edge 3 3\ne 1 2\n",
            "line 1: the header promises 3 edges, and 1 follow",
        ),
        (
            "p edge 3 1\ne 0 3\n",
            "line 2: 'e 0 3' leaves the 3 vertices from 1 on",
        ),
        ("Bw\nD?\n", "line 2: graph6 'D?': the code is cut short"),
        ("\u{7f}ELF\0\0", "not a text file"),
    ] {
        assert_refused(text, graphs(text), cause);
        assert_refused(text, graphs(text), "input: ");
    }
}

#[test]
fn a_file_of_many_graphs_is_a_family_and_never_one_host() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.g6");
    std::fs::write(&path, "Bw\n:Cdv\n").unwrap();
    let family = cbsolve(&format!("solve -n 5 -H K2 -F {path:?} --json"))
        .exits(0)
        .json();
    assert_eq!(
        family["game"]["forbid"],
        serde_json::json!(["g6:Bw", "g6::Cdv"])
    );
    cbsolve(&format!("solve --host {path:?} -H K2")).fails(2, "holds 2 graphs");
}

#[test]
#[ignore = "needs nauty"]
fn graph6_and_sparse6_read_as_nauty_lists_them() {
    let nauty = |pipeline: String| {
        let output = Command::new("sh").args(["-c", &pipeline]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let small = (1..=6).map(|n| format!("nauty-geng {n}"));
    let large = [8, 16, 32, 62, 63, 64, 100].map(|n| format!("nauty-genrang -g -S1 -P1/9 {n} 20"));
    for source in small.chain(large) {
        let dense = nauty(source.clone());
        let read = graphs(&dense).unwrap();
        assert_eq!(
            read.iter().map(Graph::to_graph6).collect_vec(),
            dense.lines().collect_vec()
        );
        let sparse = graphs(nauty(format!("{source} | nauty-copyg -s -h"))).unwrap();
        assert!(
            sparse.iter().map(Graph::to_graph6).eq(dense.lines()),
            "{source}"
        );
        for layout in ["", "-q", "-t", "-o1", "-a", "-Aq", "-e", "-eq", "-b"] {
            // On its own, a graph this small could be a list of edges.
            if read[0].vertices() > 2 {
                let listed = graphs(nauty(format!("{source} | nauty-listg {layout}"))).unwrap();
                assert!(
                    listed.iter().map(Graph::to_graph6).eq(dense.lines()),
                    "{source} {layout}"
                );
            }
        }
        let numbers = |graph: &Graph| {
            let ends = graph.edges().iter().flat_map(|&(u, v)| [u, v]);
            [graph.vertices(), graph.edges().len()]
                .into_iter()
                .chain(ends)
                .collect_vec()
        };
        let listed = nauty(format!("{source} | nauty-listg -e -q"));
        let listed = listed
            .split_whitespace()
            .map(|number| number.parse::<usize>().unwrap());
        assert!(read.iter().flat_map(numbers).eq(listed), "{source}");
    }
}

#[test]
fn equations_may_be_pasted_from_a_paper() {
    for equation in [
        "2(x-y)=3z",
        "2·(x − y) = 3·z",
        "2*X - 2*Y - 3*Z == 0",
        "-3z = 2y-2x",
        "(x₁−x₂)×2 = 3x₃",
        "$2x_{1} + 1 = 2 x_2 + 3\\cdot x_3 + 1$",
    ] {
        let run = cbsolve(&format!("least-n --equation '{equation}' --json")).exits(0);
        assert_eq!(run.json()["least_n"], 7, "{equation}");
    }
}

#[test]
fn a_bad_equation_names_the_place_and_the_cause() {
    let nested = format!("{}x=y", "(".repeat(100_000));
    for (text, cause) in [
        ("x+y", "column 4: expected '=', found the end"),
        ("x+y=z=w", "column 6: expected '+', '-' or the end"),
        (
            "a(x-y)=bz",
            "column 2: a product of variables is not linear",
        ),
        ("x^2+y=z", "must be linear"),
        ("1.5x=y", "coefficients must be integers"),
        ("2(x-y=z", "column 6: expected ')'"),
        ("x+y=x+z", "the variable x cancels out"),
        ("x+X=y", "one variable or two"),
        ("1=1", "no variable"),
        ("9999999(9999999x)=y", "the limit is 10^12"),
        (&nested, "nested too deeply"),
    ] {
        assert_refused(text, text.parse::<Equation>(), cause);
    }
}

#[test]
fn a_game_file_reads_the_same_however_it_was_saved() {
    let read = |bytes: &[u8]| {
        Game::builder()
            .hypergraph(board(bytes).unwrap())
            .build()
            .unwrap()
    };
    let clean = read(b"#times\n1 2 3\n#blackturns\n1 3\n#positions\na b c\n#blackwins\na b\na c\n");
    let untidy = "\u{FEFF}% a fork\r\n#BlackWins\r\nb\ta % one\r\n\r\n#Positions a b\r\n c \r\n\
                  #whitewins\r\n#version\r\n1.0\r\n#TIMES\r\n1 2\r\n3\r\n#blackturns\r\n3 1\r\n\
                  #blackwins\r\na c\r\na b";
    assert_eq!(read(untidy.as_bytes()), clean);
    assert_eq!(read(&utf16(untidy, u16::to_le_bytes)), clean);

    let clean =
        read(br#"{"version": 1, "cells": ["1", "2"], "targets": [["1", "2"]], "forbidden": []}"#);
    let untidy = "\u{FEFF}\r\n{\"targets\": [[2, 1], [1, \"2\", 2]],\r\n\"cells\": [1, 2]}";
    assert_eq!(read(untidy.as_bytes()), clean);
}

#[test]
fn a_bad_game_file_names_the_place_and_the_cause() {
    for (text, cause) in [
        (
            "#positions\na\n#neighbours\na a\n",
            "line 3: unknown section '#neighbours'",
        ),
        ("#positions\na\n#blackwin\na\n", "did you mean #blackwins?"),
        (
            "#positions\na\n#blackwins\na b\n",
            "line 4: 'b' is not among the board's cells",
        ),
        (
            "#positions\na\n#times\nt1\n#blackturns\nt2\n",
            "line 6: 't2' is not among the #times",
        ),
        ("0 1\n", "line 1: '0 1' stands before any section"),
        ("", "no #positions"),
        (r#"{"version": 2, "cells": [], "targets": []}"#, "version 2"),
        (
            r#"{"cells": [1], "targets": [], "forbiden": []}"#,
            "unknown field `forbiden`",
        ),
        (
            r#"{"cells": [1, "1"], "targets": []}"#,
            "'1' is listed twice",
        ),
        (
            r#"{"cells": [1], "targets": [[1], [2]]}"#,
            "target 2: '2' is not among",
        ),
        (r#"{"cells": [1], "targets": [[]]}"#, "target 1 is empty"),
        ("{\"cells\": [1],\n\"targets\": [[1]", "line 2"),
    ] {
        assert_refused(text, board(text), cause);
    }
}

#[test]
fn a_host_keeps_its_labels() {
    let host = graphs("ann-marie bob\nbob eve\n").unwrap().remove(0);
    let game = Game::builder().host(host).count("K2".parse().unwrap());
    let game = game.red("eve-bob").blue("ann-marie-bob").build().unwrap();
    let record = serde_json::json!(game);
    assert_eq!(
        (&record["red"][0], &record["blue"][0]),
        (&"bob-eve".into(), &"ann-marie-bob".into())
    );
}

#[test]
fn tuples_are_vertices() {
    let triangle = "'[((0, 1), (0, 2)), ((0, 1), (0, 3)), ((0, 2), (0, 3))]'";
    let solved = cbsolve(&format!("solve -n 6 -F P5 -H {triangle} --json"));
    assert_eq!(solved.exits(0).json()["value"], 1);
    let start = format!("solve --host {triangle} -H K2 --red '((0,2),(0,1))' --json");
    assert_eq!(cbsolve(&start).json()["game"]["red"][0], "(0, 1)-(0, 2)");
}

/// Standard input is a file of which the first line has been read. Opening `/dev/stdin` would
/// start it again.
fn with_input(arguments: &str, text: &str) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    write!(file, "?\n{text}").unwrap();
    file.seek(std::io::SeekFrom::Start(2)).unwrap();
    command(arguments).stdin(file).output().unwrap().into()
}

#[test]
fn a_dash_is_standard_input() {
    let table = with_input("table --host - -H K2 --json", "Bw\nCx\nC~\n")
        .exits(0)
        .json();
    let rows = table["rows"].as_array().unwrap();
    assert_eq!(
        rows.iter().map(|row| &row["value"]).collect_vec(),
        [2, 2, 3]
    );
    let solved = with_input("solve -n 6 -F P5 -H - --json", "Bw\n");
    assert_eq!(solved.exits(0).json()["value"], 1);
    let solved = with_input(
        "solve --game - --json",
        r#"{"cells": [1], "targets": [[1]]}"#,
    );
    assert_eq!(solved.exits(0).json()["value"], 1);
    with_input("solve -n 6 -H - -F -", "Bw\n").fails(2, "has been read already");
    with_input("qbf -", "p cnf 1 1\na 1 0\n1 0\n").exits(20);
    with_input("qbf -", "p cnf 1 1\nx\n").fails(2, "standard input: line 2");
}

#[test]
fn every_command_refuses_a_guess() {
    for command in [
        "solve --host - -H K2",
        "table --host - -H K2",
        "strategy -n 9 -H - -F P4",
    ] {
        let run = with_input(command, "left right\n0 1\n1 2\n");
        run.fails(2, "standard input: line 1: 'left right' may be a header");
    }
}

/// Each case has its right value, and may have the words of a refusal that is as good.
#[test]
fn tricky_files_give_the_right_value_or_a_refusal() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/inputs");
    let cases = std::fs::read_to_string(folder.join("cases.tsv")).unwrap();
    for case in cases.lines().skip(1) {
        let (arguments, right, refusal) = case.split('\t').collect_tuple().unwrap();
        let run = cbsolve_in(&folder, &format!("{arguments} --json"));
        if run.code == Some(2) && !refusal.is_empty() {
            run.fails(2, refusal);
        } else {
            let key = if arguments.starts_with("qbf") {
                "verdict"
            } else {
                "value"
            };
            assert_eq!(
                (&*run.json()[key].to_string(), &*run.stderr),
                (right, ""),
                "{case}"
            );
        }
    }
}

#[test]
fn first_moves_hold_whatever_is_added_to_the_start() {
    let text = include_str!("../fixtures/inputs/firstmoves.pg");
    let value = |text: &str, start| with_input(&format!("solve --game - {start} --json"), text);
    for start in ["", "--blue d", "--red d"] {
        assert_eq!(value(text, start).json()["value"], 0);
        assert_eq!(
            value(&text.replace("s\nb\n", "s\na\n"), start).json()["value"],
            1
        );
    }
    value(text, "--blue b").fails(2, "every cell in #firstmoves is taken");
}

#[test]
fn a_repeated_target_is_refused_where_it_could_change_the_score() {
    let text = r#"{"cells": ["a", "b"], "targets": [["a", "b"], ["b", "a"]]}"#;
    let run = |rules| {
        with_input(
            &format!("solve --game - --bias 2:1 --json --rules {rules}"),
            text,
        )
    };
    run("saturation").fails(2, "the target 'a, b' is listed twice");
    assert_eq!(run("maker-breaker").json()["value"], 1);
    let listed = Hypergraph::new(vec!["a".into()], &[vec![0], vec![0]], &[]).unwrap();
    let game = Game::builder()
        .hypergraph(listed)
        .rules(Rules::ConstructorBlocker);
    assert_refused("a, a", game.build(), "listed twice");
}

#[test]
fn gzip_is_read_everywhere_and_other_archives_are_named() {
    let (path, game) = ("0 1\n1 2\n", r#"{"cells": [1], "targets": [[1]]}"#);
    assert_eq!(
        graphs([gzip(path), vec![0; 512]].concat()),
        Ok(graphs(path).unwrap())
    );
    assert_eq!(board(gzip(game)), Ok(board(game).unwrap()));
    assert_refused(
        "junk",
        graphs([gzip(path), b"2 3\n".into()].concat()),
        "cannot read",
    );
    for (start, name) in [
        (&b"\xfd7zXZ\0"[..], "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"PK\x03\x04", "zip"),
    ] {
        assert_refused(name, graphs(start), name);
        assert_refused(name, board(start), name);
    }
}
