//! `solve --mpi`. With the feature `mpi` these need Open MPI's `mpirun`; `.ci/mpi` runs them.

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_so() {
    crate::run::cbsolve("solve -n 5 -H P3 --mpi").fails(2, "--features mpi");
}

#[cfg(all(feature = "mpi", target_os = "linux"))]
mod launched {
    use std::fs;
    use std::path::Path;
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use itertools::Itertools;
    use rustix::process::{Pid, Signal, kill_process};
    use serde_json::Value;

    use crate::oracle::{self, Edge, Plain, RuleSet};
    use crate::random::ALL_RULES;
    use crate::run::{Run, cbsolve_in};

    const PROGRAM: &str = env!("CARGO_BIN_EXE_cbsolve");
    /// It takes hours.
    const HARD: &str = "-n 12 -H K2 -F K3";

    /// The words that make `ranks` of a program solve a game. Each writes its process number to
    /// a file `pid.RANK`.
    fn part(ranks: usize, program: &str, arguments: &str) -> String {
        let note_pid = r#"echo $$ >pid.$OMPI_COMM_WORLD_RANK; exec "$0" "$@""#;
        format!("-n {ranks} sh -c '{note_pid}' '{program}' solve --mpi --json {arguments}")
    }

    /// Starts the ranks on this machine alone. The time limit ends a test that hangs.
    fn launch(folder: &Path, parts: &str) -> Child {
        Command::new("mpirun")
            .args("--allow-run-as-root --oversubscribe --timeout 300".split(' '))
            .args("--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo".split(' '))
            .args(shlex::split(parts).unwrap())
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("mpirun is needed")
    }

    fn end(ranks: Child) -> Run {
        ranks.wait_with_output().unwrap().into()
    }

    fn solve(folder: &Path, ranks: usize, arguments: &str) -> Run {
        end(launch(folder, &part(ranks, PROGRAM, arguments)))
    }

    fn proved(folder: &Path, file: &str) -> Value {
        let run = cbsolve_in(folder, &format!("verify {file} --json"));
        run.exits(0).json()
    }

    fn wait_for_a_save(folder: &Path, ranks: &mut Child) {
        while !folder.join("saved").exists() {
            assert!(ranks.try_wait().unwrap().is_none(), "it never saved");
            sleep(Duration::from_millis(5));
        }
    }

    /// Signals a rank once the run has saved a checkpoint.
    fn signal(folder: &Path, ranks: &mut Child, rank: usize, signal: Signal) {
        wait_for_a_save(folder, ranks);
        let pid = fs::read_to_string(folder.join(format!("pid.{rank}"))).unwrap();
        kill_process(Pid::from_raw(pid.trim().parse().unwrap()).unwrap(), signal).unwrap();
    }

    fn agrees_with_the_oracle(board: &str, plain: &Plain) {
        let (folder, (red, blue)) = (tempfile::tempdir().unwrap(), plain.bias);
        let game = format!("{board} --rules {:?} --bias {red}:{blue}", plain.rules);
        let solved = solve(folder.path(), 3, &format!("{game} --certificate proof"));
        let value = plain.value();
        assert_eq!(solved.exits(0).json()["value"], value, "{game}");
        assert_eq!(proved(folder.path(), "proof")["value"], value, "{game}");
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn three_ranks_agree_with_the_oracle() {
        use RuleSet::*;
        let edges: Vec<Edge> = (0..5).tuple_combinations().collect();
        let copies =
            |order, pattern: &[Edge]| Vec::from_iter(oracle::copies(5, &edges, order, pattern));
        let plain = |rules, bias, targets, forbidden| Plain {
            cells: 10,
            targets,
            forbidden,
            rules,
            red_first: true,
            bias,
            rounds: None,
            red: 0,
            blue: 0,
            pg: None,
        };
        let (path, triangle) = (
            copies(3, &[(0, 1), (1, 2)]),
            copies(3, &[(0, 1), (1, 2), (0, 2)]),
        );
        for (&rules, bias) in ALL_RULES.iter().cartesian_product([(1, 1), (1, 2)]) {
            let (board, targets, forbidden) = match rules {
                MakerBreaker
                | AvoiderEnforcer
                | AvoiderEnforcerMonotone
                | MakerMaker
                | AvoiderAvoider => ("-n 5 -H K3", triangle.clone(), Vec::new()),
                _ => ("-n 5 -H P3 -F K3", path.clone(), triangle.clone()),
            };
            agrees_with_the_oracle(board, &plain(rules, bias, targets, forbidden));
        }
        // Here `cegar` has one thread, and the other ranks rest.
        let progressions = Vec::from_iter(oracle::progressions(10, 3));
        let numbers = plain(ConstructorBlocker, (1, 1), progressions, Vec::new());
        agrees_with_the_oracle("-n 10 --progression 3", &numbers);
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn ranks_share_lemmas_and_rank_0_proves_the_value() {
        let games = [
            ("-n 9 -H K2 -F C4 --threads 1", 12),
            ("-n 9 -H K2 -F C4 --threads 2", 12),
            ("-n 11 -F K3 --rules last-move", 0),
        ];
        for (game, value) in games {
            let folder = tempfile::tempdir().unwrap();
            let solved = solve(folder.path(), 3, &format!("{game} --certificate proof"));
            let solved = solved.exits(0).json();
            assert_eq!(solved["value"], value, "{game}");
            assert_eq!(solved["stats"]["ranks"], 3);
            assert!(
                solved["stats"]["lemmas_received"].as_u64() > Some(100),
                "{solved}"
            );
            assert_eq!(proved(folder.path(), "proof")["value"], value, "{game}");
        }
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn after_a_rank_is_killed_other_ranks_resume() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, game) = (
            folder.path(),
            "-n 9 -H K2 -F K3 --threads 1 --checkpoint saved",
        );
        let mut ranks = launch(folder, &part(3, PROGRAM, game));
        signal(folder, &mut ranks, 1, Signal::KILL);
        let killed = end(ranks);
        assert!(
            killed.code != Some(0) && killed.stdout.is_empty(),
            "{killed:?}"
        );
        let saved = proved(folder, "saved");
        assert!(saved["value"].is_null(), "take a harder game: {saved}");

        let resumed = solve(folder, 2, &format!("{game} --certificate proof"));
        assert_eq!(resumed.exits(0).json()["value"], 13);
        assert_eq!(proved(folder, "proof")["value"], 13);
        let again = solve(folder, 4, game).exits(0).json();
        assert!(
            again["value"] == 13 && again["stats"]["positions"] == 0,
            "{again}"
        );
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn term_to_any_rank_gives_the_proved_bounds() {
        for rank in [0, 2] {
            let folder = tempfile::tempdir().unwrap();
            let (folder, game) = (folder.path(), format!("{HARD} --checkpoint saved"));
            let mut ranks = launch(folder, &part(3, PROGRAM, &game));
            signal(folder, &mut ranks, rank, Signal::TERM);
            let stopped = end(ranks).exits(130).json();
            assert_eq!(stopped["halted"], "interrupted");
            assert_eq!(proved(folder, "saved")["lower"], stopped["lower"]);
        }
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn ctrl_c_on_the_launcher_still_shows_the_bounds() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, game) = (folder.path(), format!("{HARD} --checkpoint saved"));
        let mut ranks = launch(folder, &part(2, PROGRAM, &game));
        wait_for_a_save(folder, &mut ranks);
        kill_process(Pid::from_child(&ranks), Signal::INT).unwrap();
        let stopped = end(ranks);
        assert!(stopped.stdout.contains("\"interrupted\""), "{stopped:?}");
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn a_time_limit_gives_the_proved_bounds() {
        let folder = tempfile::tempdir().unwrap();
        let game = format!("{HARD} --time-limit 1 --certificate proof");
        let stopped = solve(folder.path(), 3, &game).exits(3).json();
        assert!(
            stopped["halted"] == "time" && stopped["lower"] != 0,
            "{stopped}"
        );
        assert_eq!(proved(folder.path(), "proof")["lower"], stopped["lower"]);
    }

    /// A copy of the program that believes itself to be of another version.
    fn other_version(folder: &Path) -> &'static str {
        let (mut program, version) = (fs::read(PROGRAM).unwrap(), b" (exchange ");
        let places = (0..program.len()).filter(|&at| program[at..].starts_with(version));
        for at in places.collect::<Vec<_>>() {
            program[at + version.len()] = b'0';
        }
        fs::copy(PROGRAM, folder.join("other")).unwrap();
        fs::write(folder.join("other"), program).unwrap();
        "./other"
    }

    #[test]
    #[ignore = "needs mpirun"]
    fn a_bad_start_gets_one_clear_error() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, game) = (folder.path(), "-n 6 -H P3 -F P4");
        let fails = |run: Run, code, cause: &str| {
            assert_eq!(run.stderr.matches("error: ").count(), 1, "{run:?}");
            run.fails(code, cause);
        };
        let odd_ones = [
            (PROGRAM, "-n 7 -H P3 -F P4", "different games"),
            (other_version(folder), game, "different versions"),
            (PROGRAM, "--game absent.json", "rank 2: "),
        ];
        for (program, odd, cause) in odd_ones {
            let parts = format!("{} : {}", part(2, PROGRAM, game), part(1, program, odd));
            fails(end(launch(folder, &parts)), 2, cause);
        }
        fails(solve(folder, 3, "--game absent.json"), 2, "absent.json");
        let with = |option| solve(folder, 3, &format!("{game} {option}"));
        fails(with("--engine qbf"), 2, "cegar and search");
        fails(with("--certificate absent/proof"), 1, "absent/proof");
    }
}
