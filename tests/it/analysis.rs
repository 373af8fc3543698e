//! Positions, tables, explanations and colourings as data.

use std::time::Duration;

use cbsolve::study::{Analysis, GameState, MoveValues, PictureFormat, Table, TableFormat};
use cbsolve::{Engine, ErrorKind, Game, Halt, Move, Player, Solver};
use itertools::Itertools;
use rand::prelude::*;
use serde_json::{Value, json};

use crate::random::{Case, Wanted};

fn game(n: usize, count: &str, forbid: &str) -> Game {
    let counted = Game::builder().n(n).count(count.parse().unwrap());
    counted.forbid(forbid.parse().unwrap()).build().unwrap()
}

/// The start has the oracle's value, and along a random line each value is the best of the next.
#[test]
fn values_moves_and_best_moves_agree_along_random_lines() {
    let test = |case: &Case| {
        let mut rng = SmallRng::seed_from_u64(case.seed);
        let mut analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
        let (mut now, mut value) = (analysis.start(), case.value());
        while let Some(mover) = now.mover() {
            assert_eq!(analysis.solve(&now).unwrap().value(), Some(value), "{case}");
            let values = analysis.move_values(&now).unwrap();
            let each = values.classes().flat_map(|(moves, bounds)| {
                let value = bounds.value().unwrap();
                moves.iter().map(move |&step| (step, value))
            });
            let each = each.sorted().collect_vec();
            assert!(
                each.iter().map(|(step, _)| step).eq(now.legal_moves()),
                "{case}"
            );
            let is_worse = |after| after == value || (after < value) == (mover == Player::Red);
            assert!(each.iter().all(|&(_, after)| is_worse(after)), "{case}");
            let best = each.iter().filter(|&&(_, after)| after == value);
            let best = best.map(|&(step, _)| step).collect_vec();
            assert_eq!(analysis.best_moves(&now).unwrap(), best, "{case}");
            assert!(
                best.contains(&analysis.best_move(&now).unwrap().unwrap()),
                "{case}"
            );

            let &(step, after) = each.choose(&mut rng).unwrap();
            (now, value) = (analysis.play(&now, step).unwrap(), after);
            if let Move::Claim(cell) = step {
                assert!(now.cells(mover).contains(&cell), "{case}");
            }
        }
        assert_eq!(now.score(), value, "{case}");
    };
    Wanted::ANY.check(0..120, test);
    Wanted::CEGAR.check(0..60, test);
}

#[test]
fn an_analysis_outlives_a_limit_moves_to_another_thread_and_remembers() {
    fn is_send<T: Send>() {}
    is_send::<(Analysis, GameState, MoveValues)>();
    let hurried = Solver::new().time_limit(Duration::ZERO);
    let mut analysis = Analysis::new(&hurried, &game(9, "P4", "P5")).unwrap();
    let start = analysis.start();
    assert_eq!(analysis.solve(&start).unwrap().halt(), Some(Halt::Time));
    assert_eq!(
        analysis.move_values(&start).unwrap().halt(),
        Some(Halt::Time)
    );
    let halted = analysis.best_moves(&start).unwrap_err();
    assert_eq!(halted.kind(), ErrorKind::Halted(Halt::Time));

    analysis.set_limits(&Solver::new());
    let solve_twice = move || [(); 2].map(|()| analysis.solve(&start).unwrap());
    let [first, again] = std::thread::spawn(solve_twice).join().unwrap();
    assert_eq!([first.value(), again.value()], [Some(8); 2]);
    let [first, again] = [first, again].map(|solution| {
        let positions = solution.stats().find(|&(name, _)| name == "positions");
        positions.unwrap().1
    });
    assert!(again - first < first / 4, "{first}, then {again}");
}

#[test]
fn moves_and_positions_of_other_games_are_refused() {
    let [small, large] =
        [5, 9].map(|n| Analysis::new(&Solver::new(), &game(n, "P3", "P4")).unwrap());
    let (start, far) = (small.start(), large.start().parse_move("7-8").unwrap());
    let refusal = |from: &GameState, step| small.play(from, step).unwrap_err().to_string();
    assert!(refusal(&start, far).contains("not on the board"));
    assert!(refusal(&large.start(), far).contains("another game"));
    assert!(refusal(&start, Move::EndTurn).contains("nobody may pass"));

    let play = |now: GameState, name| small.play(&now, now.parse_move(name).unwrap()).unwrap();
    let [one, other] = [["0-1", "3-4", "1-2"], ["1-2", "3-4", "0-1"]]
        .map(|line| line.into_iter().fold(small.start(), play));
    assert!(one == other && one.line() != other.line());
    assert!(one.picture(PictureFormat::Svg).contains("Blocker to move"));
}

#[test]
fn studies_give_data() {
    let (solver, mut table) = (Solver::new(), Table::default());
    table.push(game(5, "P3", "P4"), &[]);
    (table.known, table.extremal, table.verify) = (true, true, true);
    let rows @ [row] = &[table.rows(&solver).exactly_one().ok().unwrap().unwrap()];
    assert_eq!(row.bounds().value(), Some(3));
    let written = table.write(rows, TableFormat::Json).unwrap();
    let written = &serde_json::from_str::<Value>(&written).unwrap()["rows"][0];
    let facts = ["/verified", "/extremal/value", "/known/0/agrees"].map(|at| written.pointer(at));
    assert_eq!(json!(facts), json!([true, 6, false]));
    let twice = table.write(&[row.clone(), row.clone()], TableFormat::Csv);
    assert!(twice.unwrap_err().to_string().contains("another table"));
    assert_eq!(solver.extremal(row.game()).unwrap().cells().len(), 4);

    let explanation = solver.explain(row.game()).unwrap();
    assert_eq!(explanation.moves().classes().next().unwrap().0.len(), 10);
    let analysis = Analysis::new(&solver, row.game()).unwrap();
    let play = |now, (_, step)| analysis.play(&now, step).unwrap();
    let end = explanation.line().fold(analysis.start(), play);
    assert_eq!((end.mover(), end.score()), (None, 3));
    let held = end.cells(Player::Red).map(|c| row.game().cell_name(c));
    let shown = &json!(explanation)["final"]["red"]["cells"];
    assert_eq!(*shown, json!(held.collect_vec()));

    let schur = Game::builder().n(9).equation("x+y=z".parse().unwrap());
    let rado = solver.rado(&schur.build().unwrap()).unwrap();
    assert_eq!(rado.colouring(), [[1, 4], [2, 3]]);
}

#[test]
fn refusals_of_the_library_name_no_option_of_the_command_line() {
    let by = |engine| Solver::new().engine(engine);
    let (folder, large) = (tempfile::tempdir().unwrap(), game(30, "P4", "P5"));
    let path = folder.path().join("proof");
    let rounds = Game::builder().n(9).progression(3).rounds(2);
    for (error, cause) in [
        (
            by(Engine::External).solve(&large).unwrap_err(),
            "needs a QBF solver",
        ),
        (
            by(Engine::Expand).solve(&large).unwrap_err(),
            "the expansion would have",
        ),
        (
            by(Engine::Qbf)
                .certificate(&path)
                .solve(&large)
                .unwrap_err(),
            "no certificate",
        ),
        (
            by(Engine::Qbf).checkpoint(&path).solve(&large).unwrap_err(),
            "no checkpoint",
        ),
        (
            Solver::new().rado(&rounds.build().unwrap()).unwrap_err(),
            "a colouring has no",
        ),
    ] {
        let message = error.to_string();
        assert!(
            message.contains(cause) && !message.contains("--"),
            "{message}"
        );
    }
}
