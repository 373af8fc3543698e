//! The grammar of each graph format, and the rule that nothing is read on a guess.

use cbsolve::{Error, ErrorKind, Graph, Hypergraph, InputReader};
use itertools::Itertools;

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Graph>, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    InputReader::new().read_graphs(&file)
}

#[track_caller]
fn graphs(bytes: impl AsRef<[u8]>) -> Vec<Graph> {
    let text = bytes.as_ref().escape_ascii();
    read(&bytes).unwrap_or_else(|e| panic!("{text}: {e}"))
}

/// The numbers of vertices and edges.
fn sizes(graphs: &[Graph]) -> Vec<(usize, usize)> {
    let size = |graph: &Graph| (graph.vertices(), graph.edges().len());
    graphs.iter().map(size).collect()
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = read(text).expect_err(text);
    assert_eq!(error.kind(), ErrorKind::BadInput);
    assert!(error.to_string().contains(cause), "{text:?} gave: {error}");
}

#[test]
fn a_comment_sign_never_cuts_a_label() {
    for [a, b] in [
        ["Gate#4", "Gate#5"],
        ["B2#4", "B2#5"],
        ["C#", "F#"],
        ["10%", "20%"],
        ["ftp://host/1#a", "ftp://host/1#b"],
        ["\"Gate # 4\"", "\"Gate # 5\""],
        ["\"1 % a\"", "\"1 % b\""],
        ["\"a // b\"", "\"a // c\""],
        ["\"#4\"", "\"#5\""],
        ["'Gate #4'", "'Gate #5'"],
    ] {
        for gap in [",", ";", "\t", " "] {
            for text in [
                format!("pier{gap}{a}\npier{gap}{b}\n"),
                format!("{a}{gap}pier\n{b}{gap}pier\n"),
            ] {
                let labels = ["pier", a, b].map(|label| label.trim_matches(['"', '\'']));
                let read = graphs(&text).remove(0);
                assert!(
                    read.labels().iter().sorted().eq(labels.iter().sorted()),
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn a_plain_file_of_each_format_is_read() {
    let paw = [(0, 1), (0, 2), (1, 2), (2, 3)];
    for text in [
        "# a paw\n0 1 # one\n0 2 #two\n1 2 % three\n2 3 // four\n",
        "a b # one\na c\nb c\nc d\n",
        "a,b # one\na,c\nb,c\n#b,d\nc,d\n",
        "'a','b'\n'a','c'\n'b','c'\n'c','d'\n",
        "‘a’ ‘b’\n‘a’ c\nb c\nc d\n",
        "V1,V2\nash,yew\nash,box\nyew,box\nbox,elm\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",1,3\n\"3\",2,3\n\"4\",3,4\n",
        "Source ID;Target ID\n0;1\n0;2\n1;2\n2;3\n",
        "one,other,weight\n0,1,7\n0,2,7\n1,2,7\n2,3,7\n",
        "from,to,note\na,b,so; so\na,c,x|y\nb,c,\nc,d\te,\n",
        "0;1;1,5\n0;2;2\n1;2;2\n2;3;2\n",
        "Some of my edges\n0 1\n0 2\n1 2\n2 3\n",
        "Name: paw\n0 1\n0 2\n1 2\n2 3\n",
        "My paw;\n0;1\n0;2\n1;2\n2;3\n",
        "Room #1,hall\nRoom #1,attic\nhall,attic\nattic,roof\n",
        "A paw\np tw 4 4\n0 1\n0 2\n1 2\n2 3\n",
        "My matrix\n0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,1,0\n\"2\",1,0,1,0\n\"3\",1,1,0,1\n\"4\",0,0,1,0\n",
        "     [,1] [,2] [,3] [,4]\n[1,] 0 1 1 0\n[2,] 1 0 1 0\n[3,] 1 1 0 1\n[4,] 0 0 1 0\n",
        "V1,V2,V3,V4\n0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n",
        ",d,c,b,a\na,0,1,1,0\nb,0,1,0,1\nc,1,0,1,1\nd,0,1,0,0\n",
        "[[0,1,1,0],[1,0,1,0],[1,1,0,1],[0,0,1,0]]",
        "array([[0, 1, 1,\n 0], [1, 0, 1, 0],\n [1, 1, 0, 1],\n [0, 0, 1, 0]])",
        "{{0,1,1,0},{1,0,1,0},{1,1,0,1},{0,0,1,0}}",
        "A = [0 1 1 0; 1 0 1 0\n1 1 0 1; 0 0 1 0];",
        "[0 1 1 0]\n[1 0 1 0]\n[1 1 0 1]\n[0 0 1 0]\n",
        "1: {2, 3}\n2: (1, 3)\n3: [1, 2, 4]\n4: (3,)\n",
        "'a': ['b', 'c'],\n'b': ['a', 'c'],\n'c': ['a', 'b', 'd'],\n'd': ['c']\n",
        "(0, 0): [(0, 1), (1, 1)]\n(0, 1): (1, 1)\n(1, 1): (1, 2)\n",
        "4\n  0 : 1\n  2;\n  1 : 0 2;\n  2 : 0\n  1\n  3;\n  3 : 2;\n",
        "\nGraph 1, order 4.\n4 4\n0 1  0 2  1 2\n2 3\n",
        "a|b\na|c\nb|c\nc|d\n",
        "source,target\n\"a\",\"b \"\"B\"\"\" # one\na,c\n\"b \"\"B\"\"\",c\nc,d\n",
        "(0, 0) (0, 1) {}\n(0, 0) (1, 1) {}\n(0, 1) (1, 1) {'weight': 2}\n(1, 1) (1, 2) {}\n",
        "(0, 0) (0, 1)\n(0,0) (1,1)\n(0, 1) (1, 1)\n(1, 1) (1, 2)\n",
        "(0, 0),(0, 1)\n(0, 0),(1, 1)\n(0, 1),(1, 1)\n(1, 1),(1, 2)\n",
        "\"(0, 0)\",\"(0, 1)\"\n\"(0, 0)\",\"(1, 1)\"\n\"(0, 1)\",\"(1, 1)\"\n\"(1, 1)\",\"(1, 2)\"\n",
        "('a', 0) ('a', 1) {}\n('a', 0) ('b', 1) {}\n('a', 1) ('b', 1) {}\n('b', 1) ('b', 2) {}\n",
        "[((0, 0), (0, 1)), ((0, 0), (1, 1)),\n ((0, 1), (1, 1)), ((1, 1), (1, 2))]\n",
        "(0, 1)\n(0, 2)\n(1, 2)\n(2, 3)\n",
        "c a paw\np td 4 4\n1 2\n1 3\nc more\n2 3\n3 4\n",
        "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
        "4\n0110\n1010\n1101\n0010\n",
        "[[0. 1. 1. 0.]\n [1. 0. 1. 0.]\n [1. 1. 0. 1.]\n [0. 0. 1. 0.]]\n",
        ",a,b,c,d\na,0,1,1,0\nb,1,0,1,0\nc,1,1,0,1\nd,0,0,1,0\n",
        "1: 2 3\n2: 1 3\n3: 1 2 4\n4: 3\n",
        "0: 1, 2\n1: 2\n2: 3\n",
        "a: b c\nb: a c\nc: a b d\nd: c\n",
        "\nGraph 1, order 4.\n  0 : 1 2;\n  1 : 0 2;\n  2 : 0 1 3;\n  3 : 2;\n",
    ] {
        let read = graphs(text);
        assert_eq!(
            read.iter().map(Graph::edges).collect_vec(),
            [paw],
            "{text:?}"
        );
    }
}

#[test]
fn isolated_vertices_and_further_graphs_are_kept() {
    for (text, expected) in [
        ("p tw 6 2\n1 2\n4 5\n", &[(6, 2)][..]),
        (
            "3\n 0 : 1;\n 1 : 0;\n 2 : ;\n1\n 0 : ;\n",
            &[(3, 1), (1, 0)],
        ),
        ("3 2\n0 1  1 2\n4 0\n\n", &[(3, 2), (4, 0)]),
        ("2\n01\n10\n", &[(2, 1)]),
        (",a,b\na,0,1\nb,1,0\n", &[(2, 1)]),
        ("p ds 3 0\n", &[(3, 0)]),
        ("p tw 3 1\n1 2\np tw 2 1\n1 2\n", &[(3, 1), (2, 1)]),
        ("1: 2\n2: 1\n3:\n", &[(3, 1)]),
        ("1: 2\n2: 1\n\n1: 2 3\n2: 1\n3: 1\n", &[(2, 1), (3, 2)]),
        ("0 1 0\n1 0 0\n0 0 0\n", &[(3, 1)]),
        (
            "0 1 0\n1 0 0\n0 0 0\n\n0 1 1\n1 0 1\n1 1 0\n",
            &[(3, 1), (3, 3)],
        ),
        ("0 1\n1 0\n\n0 1 1\n1 0 1\n1 1 0\n", &[(2, 1), (3, 3)]),
    ] {
        assert_eq!(sizes(&graphs(text)), expected, "{text:?}");
    }
}

#[test]
fn a_guess_is_refused_with_its_line_and_a_fix() {
    for (text, line, fix) in [
        ("x y\n5 6\n6 7\n", 1, "source,target"),
        ("boss,aide\nann,bob\nbob,eve\n", 1, "if it is a header"),
        (
            "\"boss\",\"aide\"\n\"ann\",\"bob\"\n",
            1,
            "if it is a header",
        ),
        ("x y\na b\nb c\n", 1, "if it is a header"),
        ("V1,V2\nV5,V7\n", 1, "if it is a header"),
        ("name,pal\nname1,pal1\nname1,pal2\n", 1, "if it is a header"),
        ("(u,v)\n(0,1)\n(1,2)\n", 1, "a header or a footer"),
        ("0-1\n1-2\nthe-end\n", 3, "a header or a footer"),
        ("<0,1>\n<0,2>\n", 1, "one edge a line"),
        ("1: 2 3\n2: 0\n3: 0\n", 2, "end mark"),
        ("a: b(5)\nb: a(5)\n", 1, "a weight"),
        ("hub 7 8\n1 2\n", 1, "1: 2 3"),
        ("1: 2\n2: 3\nhub: 1 2\n", 3, "start it with #"),
        ("u v\na b\nb c\n", 1, "if it is a header"),
        (
            "source,target\nsource,a\na,target\n",
            1,
            "if it is a header",
        ),
        ("0,1\nann,bob\nbob,eve\n", 1, "if it is a header"),
        ("ann,bob,friend\neve,joe\n", 1, "start it with #"),
        ("hub 1 2\n1 2\n", 1, "1: 2 3"),
        ("0 1\n1 2\nsee below\n2 3\n", 3, "start it with #"),
        ("ann bob\nbob eve\nthe end\n", 3, "start it with #"),
        ("from,to\nann,bob\nTotal,1\n", 3, "start it with #"),
        ("ann,bob\nNew York,\nbob,eve\n", 2, "start it with #"),
        ("0 1\n1 2\n2 -1\n", 3, "in quotes"),
        ("0,1,0.5\n1,,0.5\n", 2, "two vertices a line"),
        ("0 1\n1 2\n\n0 1\n0 2\n", 4, "p tw"),
        ("pier,Gate #4\npier,Gate #5\n", 1, "in quotes"),
        ("ann,bob\nbob,eve # old\n", 2, "in quotes"),
        ("v1 v2#old\nv2 v3\n", 1, "in quotes"),
        ("ann,bob\n#red,ann\nbob,eve\n", 2, "in quotes"),
        ("ann,bob\nbob,NA\n", 2, "in quotes"),
        ("a b\nb c]\n", 2, "in double quotes"),
        ("a b\n'b c\n", 2, "in double quotes"),
        ("0 [1, 2]\n1 [0]\n2 [0]\n", 1, "1: 2 3"),
        ("a {b,c}\nb {a}\n", 1, "1: 2 3"),
        ("a:b,c\nb:a,c\n", 1, "1: 2 3"),
        ("0-1 2.5\n1-2 2.5\n", 1, "one edge a line"),
        ("0->1,1->2\n", 1, "undirected"),
        ("(0, 1) (2, 3)\n", 1, "source,target"),
        ("[(0, 1), (1, 2)]\n[(0, 1)]\n[(2, 3)]\n", 2, "one list"),
        ("((0,1,1),(1,0,1),(1,1,0))", 1, "matrix"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nd,0,1,0\n", 1, "the same names"),
        ("{0: [1],\n 1: [0]}\n", 1, "1: 2 3"),
        ("1: 2 3\n2: 1 3\n", 1, "from both ends"),
        ("1: 2 -1\n2: -1\n", 1, "end mark"),
        ("1: 2 0\n2: 3 0\n3: 0\n", 1, "end mark"),
        ("1: 2 99\n2: 3 99\n3: 99\n", 1, "end mark"),
        ("ann: bob END\nbob: END\n", 1, "end mark"),
        ("1: 2\n2: empty\n", 2, "end mark"),
        ("a: b\nb: -\n", 2, "1: 2 3"),
        ("1: {2, 3\n2: {1}\n", 1, "1: 2 3"),
        ("1: 2 3\n1: 4\n", 2, "blank line"),
        ("Title: paw\nann: bob\nbob: ann\n", 1, "from both ends"),
        ("Title: paw\nann: bob\nbob: eve\n", 1, "start it with #"),
        ("3\n 0 : 1;\n 1 : 0;\n", 1, "promises 3 vertices"),
    ] {
        assert_refused(text, &format!("line {line}: "));
        assert_refused(text, fix);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    for (text, cause) in [
        (
            "p tw 4 3\n1 2\n2 3\n",
            "line 1: the header promises 3 edges",
        ),
        (
            "p tw 3 1\n1 4\n",
            "line 2: '1 4' leaves the 3 vertices from 1 on",
        ),
        (
            "p sp 3 1\na 1 2 7\n",
            "line 1: 'p sp 3 1' is not the header of a plain graph",
        ),
        (
            "3 2\n0 1\n1 0\n1 2\n2 1\n",
            "line 1: '3 2' may be an edge or the numbers",
        ),
        (
            "0 1 1\n0 0 1\n1 1 0\n",
            "line 2: the matrix is not symmetric",
        ),
        ("0 NaN 1 1\n1 0 1 1\n1 1 0 1\n1 1 1 0\n", "line 1: each row"),
        (",a,b,c\na,0,1,1\nb,1,0,?\nc,1,1,0\n", "line 3: each row"),
        ("1 1 1\n1 0 1\n1 1 0\n", "line 1: a 1 on the diagonal"),
        (
            "0 1 1 0\n1 0 1 0\n1 1 0 1\n",
            "line 1: an adjacency matrix with 4 columns",
        ),
        ("0 2.5 1.5\n2.5 0 3.5\n1.5 3.5 0\n", "line 1: each row"),
        (
            "1: 2\n2: 1 3\n3 2\n",
            "line 3: '3 2' is not a list of neighbours",
        ),
        ("Cx\nC x\n", "line 2: graph6"),
        ("G|~", "line 1: graph6"),
        ("ann,\"bob\nbob,eve\n", "line 1: a quote is not closed"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn other_formats_are_refused_by_name_with_a_conversion() {
    for (text, name, conversion) in [
        (
            "<?xml version=\"1.0\"?>\n<graphml>\n",
            "GraphML",
            "read_graphml",
        ),
        ("graph [\n node [\n id 0\n ]\n]\n", "GML", "read_gml"),
        (
            "Creator \"x\"\ngraph\n[\n node\n [\n id 0\n ]\n]\n",
            "GML",
            "read_gml",
        ),
        ("graph {\n a -- b\n}\n", "DOT", "read_dot"),
        ("// x\nstrict digraph G { a -> b }\n", "DOT", "read_dot"),
        (
            "%%MatrixMarket matrix array real general\n2 2\n",
            "Matrix Market",
            "mmread",
        ),
        ("*Vertices 2\n*Edges\n1 2\n", "Pajek", "read_pajek"),
        ("&BP_\n", "digraph6", "underlyingg"),
        ("&C|[w\n", "digraph6", "underlyingg"),
        ("&C|[w\n&C|[o\n", "digraph6", "underlyingg"),
        (">>digraph6<<&BP_\n", "digraph6", "underlyingg"),
        (":Cdv\n;b\n", "incremental sparse6", "copyg"),
        (":Cdv\n;\n", "incremental sparse6", "copyg"),
    ] {
        assert_refused(text, name);
        assert_refused(text, conversion);
    }
}

#[test]
fn every_encoding_gives_the_same_graph() {
    let encodings = |[a, b, c]: [&str; 3]| {
        let text = format!("source,target\n{a},{b}\n{b},{c}");
        let marked = format!("\u{FEFF}{text}");
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
        let latin_1 = text.chars().map(|c| c as u8).collect();
        let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
        [text.into_bytes(), marked.into_bytes(), latin_1, little, big]
    };
    let words = [
        "cafè",
        "café",
        "Zürich",
        "Köge",
        "Køge",
        "Málaga",
        "Besançon",
    ];
    for (a, b, c) in words.into_iter().tuple_combinations() {
        for bytes in encodings([a, b, c]) {
            assert_eq!(graphs(bytes)[0].labels(), [a, b, c]);
        }
    }
    // Labels that differ in one byte of Latin-1 stay apart, whichever it is.
    for (a, b, c) in ('À'..='ÿ').map(String::from).tuple_windows() {
        for bytes in encodings([&a, &b, &c]) {
            assert_eq!(sizes(&graphs(bytes)), [(3, 2)], "{a} {b} {c}");
        }
    }
    let damaged = read(b"\xef\xbb\xbfa \xe9\na \xe8\n").unwrap_err();
    assert!(damaged.to_string().contains("damaged UTF-8"));
    assert_refused("0\0 \x001\0", "UTF-16 without a byte-order mark");
}

#[test]
fn labels_that_differ_in_normal_form_are_one() {
    let (composed, apart) = ("Z\u{FC}rich", "Zu\u{308}rich");
    for text in [
        format!("{composed},Bern\n{apart},Chur\n"),
        format!("{composed}: Bern Chur\nChur: {apart}\nBern: {apart}\n"),
        format!("[('{composed}', 'Bern'), ('{apart}', 'Chur')]"),
    ] {
        assert_eq!(sizes(&graphs(&text)), [(3, 2)], "{text}");
    }
    let json = |name| format!(r#"{{"cells": ["{composed}"], "targets": [["{name}"]]}}"#);
    assert_eq!(
        json(apart).parse(),
        Ok(json(composed).parse::<Hypergraph>().unwrap())
    );
}

#[test]
fn a_repeated_time_is_refused() {
    let game = "#positions\na b\n#times\nt1 t2\nt1\n#blackturns\nt1\n#blackwins\na\n";
    let error = game.parse::<Hypergraph>().unwrap_err().to_string();
    assert!(
        error.contains("line 5: 't1' comes twice in #times"),
        "{error}"
    );
}
