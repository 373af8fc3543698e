//! The guarantee of a strategy that the caller writes.

use std::time::Duration;

use cbsolve::study::{Analysis, Contestant, GameState, Guarantee, Recall, Strategy};
use cbsolve::{ErrorKind, Game, GameBuilder, Halt, Move, Player, Solver};

use crate::oracle::{Plain, RuleSet};
use crate::random::{Case, Wanted};

fn two_stars(n: usize) -> Game {
    let counted = Game::builder().n(n).count("P3".parse().unwrap());
    counted.forbid("P4".parse().unwrap()).build().unwrap()
}

fn first_legal(now: &GameState) -> Option<Move> {
    now.legal_moves().first().copied()
}

fn judge_blocker(
    game: &Game,
    blocker: impl FnMut(&GameState) -> Option<Move>,
) -> Result<Guarantee, cbsolve::Error> {
    Solver::new().guarantee(game, Strategy::new(Player::Blue, blocker))
}

/// The oracle's value of a position at the start of a turn, in a game with no bound on rounds.
fn oracle_value(case: &Case, now: &GameState) -> u64 {
    let place = |cell| {
        let name = case.game.cell_name(cell).unwrap();
        case.names.iter().position(|other| *other == name).unwrap()
    };
    let held = |player| now.cells(player).map(|cell| 1 << place(cell)).sum();
    let plain = Plain {
        red: held(Player::Red),
        blue: held(Player::Blue),
        red_first: now.mover() == Some(Player::Red),
        ..case.plain.clone()
    };
    plain.value()
}

#[test]
fn the_line_is_the_strategys_own_and_its_mistake_loses_the_value_of_the_game() {
    let (mut compared, mut slips) = (0, 0);
    Wanted::ANY.check(0..400, |case| {
        for player in [Player::Red, Player::Blue] {
            let strategy = Strategy::new(player, first_legal).recall(Recall::Nothing);
            let verdict = Solver::new().guarantee(&case.game, strategy).unwrap();
            let mut analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
            let (mut now, mut mistake) = (analysis.start(), None);
            for &(mover, step) in verdict.end().unwrap().line() {
                let next = analysis.play(&now, step).unwrap();
                let values = [&now, &next].map(|at| analysis.solve(at).unwrap().lower());
                assert!(mover != player || first_legal(&now) == Some(step), "{case}");
                let is_lost = match player {
                    Player::Red => Some(values[1]) < verdict.game_value(),
                    Player::Blue => Some(values[1]) > verdict.game_value(),
                };
                if is_lost {
                    mistake.get_or_insert((now, step, values));
                } else if mover == player && values[0] != values[1] && mistake.is_none() {
                    slips += 1;
                }
                now = next;
            }
            assert_eq!(
                (now.mover(), Some(now.score())),
                (None, verdict.bounds().value())
            );
            let found = verdict.mistake();
            let stated = found.map(|m| (m.position.clone(), m.step, m.values));
            assert_eq!(stated, mistake, "{case}");

            let plain = &case.plain;
            let is_plain = plain.bias == (1, 1) && plain.rounds.is_none() && plain.pg.is_none();
            let has_fixed_turns = plain.rules != RuleSet::AvoiderEnforcerMonotone;
            if let Some(found) = found.filter(|_| is_plain && has_fixed_turns) {
                assert_eq!(
                    found.values[0],
                    oracle_value(case, &found.position),
                    "{case}"
                );
                assert_eq!(found.better, analysis.best_moves(&found.position).unwrap());
                compared += 1;
            }
        }
    });
    // A slip only returns what the opponent gave away.
    assert!(compared > 20 && slips > 0, "{compared}, {slips}");
}

#[test]
fn a_strategy_that_breaks_the_rules_is_told_where() {
    let game = two_stars(5);
    let refusal = |blocker: &mut dyn FnMut(&GameState) -> Option<Move>| {
        let error = judge_blocker(&game, blocker).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        error.to_string()
    };
    assert_eq!(
        refusal(&mut |now| Some(now.line()[0].1)),
        "after 0-1: the strategy's move is illegal: '0-1' is already Constructor's"
    );
    assert_eq!(
        refusal(&mut |_| None),
        "after 0-1: the strategy names no move"
    );
    let mut asked = std::collections::HashSet::new();
    let mut fickle = |now: &GameState| match asked.insert(now.line().to_vec()) {
        true => first_legal(now),
        false => now.legal_moves().last().copied(),
    };
    assert!(refusal(&mut fickle).contains("two answers"));
}

#[test]
fn a_false_claim_of_symmetry_is_noticed() {
    let strategy = Strategy::new(Player::Blue, first_legal).recall(Recall::Nothing);
    let verdict = Solver::new().guarantee(&two_stars(6), strategy.symmetric(true));
    let verdict = verdict.unwrap();
    let [one, other] = verdict.asymmetry().unwrap();
    assert!(one != other && one.line().len() == other.line().len());
    let exact = judge_blocker(&two_stars(6), first_legal).unwrap();
    assert!((3..=exact.bounds().lower()).contains(&verdict.bounds().lower()));
}

#[test]
fn a_stopped_search_has_a_bound_and_its_line() {
    let interrupt = cbsolve::Interrupt::new();
    let mut questions = 0;
    let constructor = |now: &GameState| {
        questions += 1;
        if questions == 500 {
            interrupt.trigger();
        }
        first_legal(now)
    };
    let solver = Solver::new().interrupt(interrupt.clone());
    let verdict = solver.guarantee(&two_stars(9), Strategy::new(Player::Red, constructor));
    let verdict = verdict.unwrap();
    assert_eq!(
        (verdict.halt(), verdict.bounds().lower()),
        (Some(Halt::Interrupted), 0)
    );
    assert_eq!(
        verdict.bounds().upper(),
        verdict.end().map(GameState::score)
    );

    let hurried = Solver::new().time_limit(Duration::ZERO);
    let verdict = Contestant::Paper
        .guarantee(&hurried, &two_stars(9), Player::Blue)
        .unwrap();
    assert_eq!(
        (verdict.halt(), verdict.bounds().upper()),
        (Some(Halt::Time), None)
    );
}

#[test]
fn the_built_in_strategies_have_the_guarantees_of_their_duels() {
    let (solver, game) = (Solver::new(), two_stars(7));
    for player in [Player::Red, Player::Blue] {
        let mut contestants = [Contestant::Best; 2];
        contestants[player as usize] = Contestant::Paper;
        let duel = solver.duel(
            7,
            ["P3", "P4"].map(|g| g.parse().unwrap()),
            Default::default(),
            contestants.map(Some),
            0,
        );
        let verdict = Contestant::Paper.guarantee(&solver, &game, player).unwrap();
        let guarantee = &serde_json::json!(duel.unwrap())["guarantee"];
        assert_eq!(*guarantee, verdict.bounds().value().unwrap());
    }
    let luckless = Contestant::Random.guarantee(&solver, &game, Player::Blue);
    assert_eq!(luckless.unwrap().bounds().value(), Some(15));

    let biased = GameBuilder::from(&game).bias("1:2".parse().unwrap());
    let refused = Contestant::Paper.guarantee(&solver, &biased.build().unwrap(), Player::Red);
    assert!(refused.unwrap_err().to_string().contains("bias 1:1"));
}
