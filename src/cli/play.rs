//! `cbsolve play`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use cbsolve::study::{Analysis, GameState};
use cbsolve::{ErrorKind, Halt, Player};

use super::exit::Exit;
use super::game_args::GameArgs;
use super::output::{print, write};
use super::signals;
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve play -n 7 -H P4 -F P5
  cbsolve play -n 7 --equation \"2(x-y)=3z\" --as breaker";

const HELP: &str = "Type a cell to claim it, or hint, undo, board, help or quit. \
                    Where a turn may run over, end ends it.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Your side: red (constructor, maker, max, avoider) or blue
    #[arg(long = "as", value_name = "PLAYER", default_value = "red")]
    side: Player,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

/// Lines of standard input. A thread reads them, so that Ctrl-C is seen during the wait.
struct Input(Receiver<String>);

impl Input {
    fn new() -> Self {
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let (stdin, mut line) = (io::stdin(), Vec::new());
            while let Ok(1..) = stdin.lock().take(1 << 16).read_until(b'\n', &mut line) {
                let text = String::from_utf8_lossy(&line);
                let text = text.trim_start_matches('\u{feff}').trim();
                if sender.send(text.to_owned()).is_err() {
                    break;
                }
                line.clear();
            }
        });
        Self(receiver)
    }

    /// The next line, or `None` at the end of the input.
    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        write(&format!("{prompt}> "))?;
        let line = loop {
            if signals::interrupt().is_triggered() {
                write("\n")?;
                return Err(cbsolve::Error::from(Halt::Interrupted).into());
            }
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => {}
                line => break line.ok(),
            }
        };
        if line.is_none() || !io::stdin().is_terminal() {
            print(line.as_deref().unwrap_or_default().escape_debug())?;
        }
        Ok(line)
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, side) = (args.game.game()?, args.side);
    let mut analysis = Analysis::new(&args.solver.solver(), &game)?;
    let [you, opponent] = [side, side.opponent()].map(|player| game.rules().role(player));
    print(format_args!("{game}\nYou are {you}. {HELP}"))?;
    // The positions in which the user has moved.
    let (input, mut now, mut earlier) = (Input::new(), analysis.start(), Vec::new());
    loop {
        while now.mover() == Some(side.opponent())
            && let Some(step) = analysis.best_move(&now)?
        {
            now = analysis.play(&now, step)?;
            print(format_args!("{opponent} plays {}", now.move_name(step)))?;
        }
        print(format_args!("\n{now}"))?;
        if now.mover().is_none() {
            print(match game.rules().is_win_or_lose() {
                true => format!("Game over: {}.", game.rules().outcome(now.score() > 0)),
                false => format!("Game over: the score is {}.", now.score()),
            })?;
        }
        match converse(&mut analysis, now, &mut earlier, &input)? {
            Some(next) => now = next,
            None => return Ok(Exit::Answered),
        }
    }
}

/// Answers commands until there is a position to show. There is none if the user leaves.
fn converse(
    analysis: &mut Analysis,
    now: GameState,
    earlier: &mut Vec<GameState>,
    input: &Input,
) -> Result<Option<GameState>> {
    let role = now.mover().map(|mover| now.game().rules().role(mover));
    while let Some(line) = input.ask(role.unwrap_or("undo or quit"))? {
        // A cell of a game file may have the name of a command, and then the cell is meant.
        let refusal = match (now.parse_move(&line)).and_then(|step| analysis.play(&now, step)) {
            Ok(next) => {
                earlier.push(now);
                return Ok(Some(next));
            }
            Err(error) if matches!(error.kind(), ErrorKind::Halted(_)) => return Err(error.into()),
            Err(error) => role.map_or("the game is over".to_owned(), |_| error.to_string()),
        };
        match line.to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" | "q" => break,
            "board" => return Ok(Some(now)),
            "help" | "?" => print(HELP)?,
            "hint" => {
                let values = analysis.move_values(&now)?;
                (values.halt()).map_or(Ok(()), |halt| Err(cbsolve::Error::from(halt)))?;
                print(values)?;
            }
            "undo" if earlier.is_empty() => print("There is no move of yours to undo.")?,
            "undo" => return Ok(earlier.pop()),
            _ => print(format_args!("Illegal move: {refusal}"))?,
        }
    }
    Ok(None)
}
