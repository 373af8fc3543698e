//! Ranks as threads of the test, over a wire that needs no MPI.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::handshake::Handshake;
use super::run::Ranks;
use super::wire::{Rank, Topology, Wire};
use crate::budget::{Budget, Interrupt};
use crate::check::replay;
use crate::engine::{Engine, Options, Peers, Seniority};
use crate::error::{Halt, Result};
use crate::random::Wanted;
use crate::solve::destination::Destination;
use crate::solve::session::{Goal, Session};
use crate::solve::solution::Solution;
use crate::solve::solver::Solver;
use crate::spec::{Bias, Game, Rules};

type Mailbox = Mutex<VecDeque<(Rank, Vec<u8>)>>;

struct Loop {
    own: Rank,
    mailboxes: Arc<[Mailbox]>,
    /// How often it is congested.
    loss: f64,
    rng: SmallRng,
}

impl Wire for Loop {
    fn topology(&self) -> Topology {
        Topology {
            own: self.own,
            ranks: self.mailboxes.len(),
            on_machine: self.mailboxes.len(),
            on_cores: self.mailboxes.len(),
        }
    }

    fn send(&mut self, to: Rank, message: &Arc<[u8]>) {
        let mut mailbox = self.mailboxes[to.0].lock().unwrap();
        mailbox.push_back((self.own, message.to_vec()));
    }

    fn is_congested(&mut self, _: Rank) -> bool {
        self.rng.random_bool(self.loss)
    }

    fn is_clear(&mut self) -> bool {
        true
    }

    fn receive(&mut self) -> Option<(Rank, Vec<u8>)> {
        self.mailboxes[self.own.0].lock().unwrap().pop_front()
    }

    fn abandon(&mut self) {}

    fn close(&mut self) {}
}

/// What rank 0 gets when each of `ranks` plays its `part`.
fn run(
    ranks: usize,
    loss: f64,
    part: impl Fn(usize, Ranks) -> Result<Option<Solution>> + Sync,
) -> Result<Solution> {
    let mailboxes: Arc<[Mailbox]> = (0..ranks).map(|_| Mailbox::default()).collect();
    let play = |rank| {
        let wire = Loop {
            own: Rank(rank),
            mailboxes: Arc::clone(&mailboxes),
            loss,
            rng: SmallRng::seed_from_u64(rank as u64),
        };
        part(rank, Ranks::over(Box::new(wire)))
    };
    thread::scope(|scope| {
        for rank in 1..ranks {
            scope.spawn(move || assert!(matches!(play(rank), Ok(None))));
        }
        play(0).map(Option::unwrap)
    })
}

fn game(n: usize, count: &str, forbid: &str) -> crate::spec::GameBuilder {
    let builder = Game::builder().n(n).count(count.parse().unwrap());
    builder.forbid(forbid.parse().unwrap())
}

fn stat(solution: &Solution, name: &str) -> u64 {
    solution.stats().find(|stat| stat.0 == name).unwrap().1
}

/// Has one engine solve the game, and another take in all that the first sent before it starts.
/// Gives the positions that each searched.
fn teach(game: &Game, engine: Engine, value: u64) -> [u64; 2] {
    let budget = Budget::default();
    let [(teacher, mut first), (pupil, mut second)] = [(); 2].map(|()| {
        let peers = Arc::new(Peers::new(2));
        let options = Options {
            engine,
            peers: Some(Arc::clone(&peers)),
            ..Options::default()
        };
        (peers, Session::new(game, &options, &budget).unwrap())
    });
    let start = first.model().start();
    let taught = first.solve(&start, Goal::Value, &budget).unwrap();
    pupil.deliver(Seniority::Senior, teacher.collect());
    second.listen(&budget).unwrap();
    let learned = second.solve(&start, Goal::Value, &budget).unwrap();
    assert_eq!([taught.value(), learned.value()], [Some(value); 2]);
    assert!(!pupil.is_garbled());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let mut proof = Destination::open(&path).unwrap().proof;
    proof.game(game).unwrap();
    (second.claim_all(&start, learned.bounds(), &mut proof, &budget)).unwrap();
    let certified = replay(&proof.out.file_bytes()[..], &Budget::default(), |_| Ok(())).unwrap();
    assert_eq!(certified.bounds().value(), Some(value));
    [taught, learned].map(|solution| solution.stats().next().map_or(0, |stat| stat.1))
}

#[test]
fn what_another_rank_found_gives_the_oracles_value_and_a_proof() {
    let check = |wanted: Wanted, engine| {
        wanted.check(0..300, |case| _ = teach(&case.game, engine, case.value()))
    };
    check(Wanted::CEGAR, Engine::Cegar);
    check(Wanted::ANY, Engine::Search);
}

#[test]
fn what_another_rank_found_spares_the_search() {
    for (n, engine, value) in [(8, Engine::Cegar, 10), (7, Engine::Search, 8)] {
        let game = game(n, "K2", "C4").build().unwrap();
        let [first, second] = teach(&game, engine, value);
        assert!(10 * second < first, "{engine}: {first} and then {second}");
    }
}

#[test]
fn ranks_and_lost_messages_keep_the_value_and_the_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let games = [
        game(8, "K2", "K3"),
        game(7, "K2", "S4").bias(Bias::new(1, 2).unwrap()),
        game(14, "P4", "P5"),
        game(8, "K2", "K3").rounds(7),
        game(8, "K2", "K3").rules(Rules::Saturation),
    ];
    let mut received = 0;
    for (number, game) in games.into_iter().enumerate() {
        let game = game.build().unwrap();
        let value = Solver::new().solve(&game).unwrap().value();
        for (ranks, threads, loss) in [(1, 1, 0.0), (2, 2, 0.0), (5, 1, 0.0), (3, 1, 0.7)] {
            let proof = folder.path().join(format!("{number}-{ranks}"));
            let threads = NonZeroUsize::new(threads).unwrap();
            let solver = Solver::new().threads(threads).certificate(&proof);
            let solution = run(ranks, loss, |_, rank| rank.solve(&solver, &game, None)).unwrap();
            assert_eq!(solution.value(), value, "{ranks} ranks: {game}");
            let certified = Solver::new().verify(&proof).unwrap();
            assert_eq!(certified.bounds().value(), value, "{ranks} ranks: {game}");
            received += stat(&solution, "lemmas_received");
        }
    }
    assert!(received > 1000, "only {received} lemmas were shared");
}

#[test]
fn whatever_stops_one_rank_stops_all() {
    let (game, stop) = (game(12, "K2", "K3").build().unwrap(), Interrupt::new());
    stop.trigger();
    let moment = Duration::from_millis(100);
    let limits = [
        (0, Solver::new().time_limit(moment), Halt::Time),
        (0, Solver::new().interrupt(stop.clone()), Halt::Interrupted),
        (2, Solver::new().interrupt(stop), Halt::Interrupted),
        (0, Solver::new().memory_limit(1), Halt::Memory),
        (1, Solver::new().memory_limit(1), Halt::Memory),
    ];
    for (limited, solver, halt) in limits {
        let solution = run(3, 0.0, |number, rank| match number == limited {
            true => rank.solve(&solver, &game, None),
            false => rank.solve(&Solver::new(), &game, None),
        });
        assert_eq!(solution.unwrap().halt(), Some(halt), "rank {limited}");
    }
}

#[test]
fn a_rank_that_dies_does_not_take_the_result_with_it() {
    let game = game(7, "P4", "P5").build().unwrap();
    let solution = run(2, 0.0, |number, rank| match number {
        0 => rank.solve(&Solver::new(), &game, None),
        _ => {
            rank.agree_and_die(&Handshake::new(&game, None, Engine::Auto));
            Ok(None)
        }
    });
    let solution = solution.unwrap();
    assert_eq!(solution.value(), Some(6));
    assert_eq!(stat(&solution, "silent_ranks"), 1);
}

#[test]
fn every_rank_gets_the_lemmas_of_a_checkpoint() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game(8, "K2", "C4"));
    let (game, saved) = (game.build().unwrap(), folder.path().join("saved"));
    let solver = Solver::new().checkpoint(saved);
    assert_eq!(solver.at_least(&game, 11).unwrap().reaches(11), Some(false));
    let resumed = run(3, 0.5, |_, rank| rank.solve(&solver, &game, None)).unwrap();
    assert_eq!(resumed.value(), Some(10));
    assert!(stat(&resumed, "bytes_sent") > 10_000, "{resumed:?}");
}

#[test]
fn ranks_that_differ_are_refused() {
    let (solver, ours) = (Solver::new(), game(6, "P3", "P4").build().unwrap());
    let handshake = |game: &Game, at_least| Handshake::new(game, at_least, Engine::Auto);
    let mut older = handshake(&ours, None);
    older.version = "cbsolve 0.0.1".to_owned();
    let other = game(7, "P3", "P4").build().unwrap();
    let refuses = |odd: Handshake, cause: &str| {
        let outcome = run(4, 0.0, |number, rank| match number {
            2 => rank.solve_on(&odd, &solver, &ours, Goal::Value),
            _ => rank.solve(&solver, &ours, None),
        });
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    refuses(older, "and rank 2 runs cbsolve 0.0.1");
    let larger = handshake(&other, None);
    refuses(larger, "g(6, P3, P4), and rank 2 has g(7, P3, P4)");
    let threshold = handshake(&ours, Some(3));
    refuses(threshold, "rank 2 asks whether the value is at least 3");
    let search = Handshake::new(&ours, None, Engine::Search);
    refuses(search, "rank 2 has search");
    let declining = Handshake::declining("no such file".to_owned());
    refuses(declining, "rank 2: no such file");
    let outcome = run(2, 0.0, |number, rank| match number {
        0 => rank.solve(&solver, &ours, None),
        _ => Ok(None),
    });
    let error = outcome.unwrap_err().to_string();
    assert_eq!(error, "rank 1: it ended before it had a game");
}
