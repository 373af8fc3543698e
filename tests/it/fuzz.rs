//! Seeded mutations of good input. Nothing may panic, and what parses must round-trip.
//!
//! `CBSOLVE_FUZZ_ROUNDS` sets the number of mutants for each parser.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use cbsolve::{Bias, Equation, Game, GameBuilder, Hypergraph, Pattern, Solver};
use rand::prelude::*;

use crate::aiger::{Desk, FORMULA, STRATEGY};
use crate::random::Wanted;

const FRAGMENTS: &str = "0 1 9 63 64 65 2048 4294967295 99999999999999999999 - -- , ; : = ( ) [ ] \
    { } _ # % \" ' . * ~ ? K x e p ₄ − é 𝐾 \u{FEFF} \0 g6: null source target #times";

fn mutate(rng: &mut SmallRng, seeds: &[&str]) -> Vec<u8> {
    let mut bytes = seeds.choose(rng).unwrap().as_bytes().to_vec();
    for _ in 0..rng.random_range(1..=4) {
        let at = rng.random_range(0..=bytes.len());
        let end = (at + rng.random_range(0..3) * rng.random_range(0..3)).min(bytes.len());
        let other = seeds.choose(rng).unwrap().as_bytes();
        let piece = match rng.random_range(0..8) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            2 => vec![*b" \t\r\n".choose(rng).unwrap()],
            3 => vec![rng.random_range(b'0'..=b'9')],
            4 => bytes[at..end].repeat(rng.random_range(2..40)),
            5 => other[rng.random_range(0..other.len())..].to_vec(),
            _ => FRAGMENTS.split(' ').choose(rng).unwrap().into(),
        };
        bytes.splice(at..end, piece);
    }
    bytes
}

/// The number of mutants to try.
pub fn rounds() -> u64 {
    std::env::var("CBSOLVE_FUZZ_ROUNDS").map_or(2000, |text| text.parse().unwrap())
}

/// `accepts` says whether it took the input. Both outcomes must occur.
fn fuzz(seeds: &[&str], accepts: impl Fn(&[u8]) -> bool) {
    let rounds = rounds();
    let mut rng = SmallRng::seed_from_u64(rounds);
    let mut accepted = 0;
    for _ in 0..rounds {
        let input = mutate(&mut rng, seeds);
        let outcome = catch_unwind(AssertUnwindSafe(|| accepts(&input)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("on {}", input.escape_ascii())));
    }
    assert!((1..rounds).contains(&accepted));
}

fn parse<T: std::str::FromStr>(bytes: &[u8]) -> Option<T> {
    String::from_utf8_lossy(bytes).parse().ok()
}

/// Whether the choices make a game. If so it survives its record and can be worked on.
fn is_game(builder: GameBuilder) -> bool {
    let Ok(game) = builder.build() else {
        return false;
    };
    let record = serde_json::to_string(&game).unwrap();
    assert_eq!(
        serde_json::from_str::<Game>(&record).unwrap(),
        game,
        "{game}"
    );
    match Solver::new()
        .time_limit(Duration::from_millis(1))
        .solve(&game)
    {
        Ok(solution) => assert!(
            solution
                .upper()
                .is_none_or(|upper| upper >= solution.lower())
        ),
        Err(error) => assert_ne!(error.kind(), cbsolve::ErrorKind::Failed, "{error}"),
    }
    true
}

fn counting_edges() -> GameBuilder {
    Game::builder().count("K2".parse().unwrap())
}

#[test]
fn graphs_on_the_command_line() {
    let seeds = [
        "K_{2,3}",
        "2P₃",
        "odd-cycles",
        "0-1,1-2,a-b",
        "[(0,1),(1,2)]",
        "[((0, 1), ('a', 2)), ((0, 1), 3, {})]",
        "g6:DxC",
        "g6::Cdv",
    ];
    fuzz(&seeds, |bytes| {
        parse::<Pattern>(bytes)
            .is_some_and(|pattern| is_game(counting_edges().n(4).forbid(pattern)))
    });
}

#[test]
fn qdimacs() {
    let seeds = [
        "c x\np cnf 4 3\ne 1 0\na 2 0\ne 3 4 0\n1 -2 3 0\n-1 4 0\n2 -3 -4 0\n",
        "p cnf 70 2\r\na 64 0\r\ne 0\r\n64 9\r\n0 -9 0 c y\r\n%\r\n0\r\n",
        "p cnf 2147483647 1\na 2147483647 0\n-2147483647 1 0",
    ];
    fuzz(&seeds, |bytes| {
        parse(bytes).is_some_and(|formula| Solver::new().solve_formula(&formula).is_ok())
    });
}

/// The formula is true, so no file may prove it false.
#[test]
fn aiger() {
    let desk = Desk::new();
    let seeds = [
        STRATEGY,
        &format!("{STRATEGY}c\nA comment that takes any change.\n"),
    ];
    fuzz(&seeds, |bytes| {
        let outcome = desk.verify(bytes, FORMULA);
        assert_ne!(outcome, Ok(false));
        outcome.is_ok()
    });
}

/// What the solver reads, the checker reads alike. It may refuse the rest, or prove it true.
#[test]
fn formulas_for_the_checker() {
    let desk = Desk::new();
    let seeds = [
        FORMULA,
        "c x\np cnf 70 2 c y\r\nA 64 0\r\ne 0\r\n64 9\r\n0 -9 0 c y\r\n%\r\n0\r\n",
        "#QCIR-G14\nfree(a)\nforall(b, c) # x\nexists(d)\noutput(-h)\nh = ite(a, -g, d)\ng = xor(b, c)\n",
        "forall(1)\nexists(2)\noutput(4)\n3 = or(1, -2)\n3 = OR(1, -2)\n4 = and(3, 5)\n5 = and()\n",
    ];
    fuzz(&seeds, |bytes| {
        // A file is decoded before it is parsed.
        let text = String::from_utf8_lossy(bytes).replace('\r', "\n");
        let text = text.replace(['\0', '\u{1A}', '\u{FEFF}'], "");
        let is_formula = text.parse::<cbsolve::Formula>().is_ok();
        match is_formula {
            true => drop(desk.proof(&text)),
            false => assert_ne!(desk.verify(STRATEGY, &text), Ok(false)),
        }
        is_formula
    });
}

#[test]
fn graph_files() {
    let seeds = [
        "A title\nsource,target,weight\n\"a b\",c,1\nc,d,2\n",
        "# edges\n0 1 {}\n1 2 {}\n2 0 {}\n",
        "u v\r\n1\t2\r\n2\t3\r\n",
        "0-1,1-2\n2-3\n",
        "c x\np edge 3 2\ne 1 2\ne 2 3\n",
        ">>graph6<<Bw\n:Cdv\nDxC\n",
        "3\n 0 : 1\n 2;\n 1 : 0;\n 2 : 0;\n",
        "Graph 1, order 3.\n3 2\n0 1  1 2\n",
        "[[0, 1, 1],\n [1, 0, 0], [1, 0, 0]]",
        "'a': {b, c}\nb: [a]\nc: (a)\n",
        "p tw 3 2\n1 2\n2 3\n",
        "(0, 1) ('a', 2) {}\n(0, 1) \"b # c\" # x\n",
        "[((0, 1), (0, 2)),\n (1, 2)]\n",
        ",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n\n010\n100\n000\n",
        "1: 2 3\n2: 1\n3: 1\n\n1:\n",
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(&seeds, |bytes| {
        std::fs::write(&file, bytes).unwrap();
        let hosts = cbsolve::InputReader::new()
            .read_graphs(&file)
            .unwrap_or_default();
        hosts
            .into_iter()
            .any(|host| is_game(counting_edges().host(host)))
    });
}

#[test]
fn equations() {
    fuzz(
        &["2(x-y)=3z", "x_{1}+x₂ − 3·(y+1) = 0", "-x=7"],
        |bytes| {
            parse::<Equation>(bytes)
                .is_some_and(|equation| is_game(Game::builder().n(5).equation(equation)))
        },
    );
}

#[test]
fn game_files() {
    let seeds = [
        "#times\n1 2 3\n#blackturns\n1 3\n#positions\na b c d\n#blackwins\na b % x\na c\n\
         #whitewins\nb c\n#blackinitials\nd\n#firstmoves\na\n",
        r#"{"version":1,"cells":["a",2,"c"],"targets":[["a",2]],"forbidden":[["c","a"]]}"#,
    ];
    fuzz(&seeds, |bytes| {
        parse::<Hypergraph>(bytes).is_some_and(|board| is_game(Game::builder().hypergraph(board)))
    });
}

#[test]
fn starts_and_biases() {
    fuzz(&["0-1, 1-2", "3,5", "2:3"], |bytes| {
        let text = String::from_utf8_lossy(bytes);
        is_game(counting_edges().n(4).red(&text))
            | is_game(Game::builder().n(6).progression(3).blue(&text))
            | parse::<Bias>(bytes).is_some_and(|bias| is_game(counting_edges().n(4).bias(bias)))
    });
}

#[test]
fn game_records() {
    let record = |case: crate::random::Case| serde_json::to_string(&case.game).unwrap();
    let records: Vec<String> = Wanted::ANY.cases(0..40).map(record).collect();
    fuzz(
        &Vec::from_iter(records.iter().map(String::as_str)),
        |bytes| {
            serde_json::from_slice::<Game>(bytes)
                .is_ok_and(|game| is_game(GameBuilder::from(&game)))
        },
    );
}
