//! What an outside solver said, and whether that amounts to an answer.

use std::process::ExitStatus;

use crate::error::{Error, Result, quoted};

const MAX_OUTPUT: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Said {
    True,
    False,
    Unknown,
}

#[derive(Default)]
pub(super) struct Transcript {
    bytes: usize,
    /// The different answers that its lines gave, each with the first such line.
    answers: Vec<(Said, String)>,
    last_line: String,
}

impl Transcript {
    /// Takes whole lines of output.
    pub(super) fn add(&mut self, text: &[u8]) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > MAX_OUTPUT {
            let limit = MAX_OUTPUT >> 20;
            return Err(Error::failed(format_args!(
                "printed more than {limit} MiB and was stopped"
            )));
        }
        let text = String::from_utf8_lossy(text);
        for (said, line) in text.lines().filter_map(|line| Some((answer(line)?, line))) {
            if self.answers.iter().all(|(earlier, _)| *earlier != said) {
                self.answers.push((said, quoted(line.trim())));
            }
        }
        if let Some(line) = text.trim().lines().next_back() {
            self.last_line = quoted(line);
        }
        Ok(())
    }

    pub(super) fn verdict(&self, status: ExitStatus) -> Result<bool> {
        let by_code = match status.code() {
            Some(10) => Said::True,
            Some(20) => Said::False,
            _ => {
                let mut message = format!("gave no answer: it ended with {status}, not 10 or 20");
                if !self.last_line.is_empty() {
                    message += &format!(", after printing {}", self.last_line);
                }
                return Err(Error::failed(message));
            }
        };
        match self.answers.iter().find(|(said, _)| *said != by_code) {
            None => Ok(by_code == Said::True),
            Some((_, line)) => Err(Error::failed(format_args!(
                "contradicts itself: it printed {line} and ended with {status}"
            ))),
        }
    }
}

/// The answer on a line, in any of the ways that solvers give one. Only whole words count, since
/// `UNSAT` contains `SAT`.
fn answer(line: &str) -> Option<Said> {
    let mut words = line.split_whitespace();
    let word = match [(); 3].map(|()| words.next().unwrap_or("")) {
        ["s", "cnf", "1"] => return Some(Said::True),
        ["s", "cnf", "0"] => return Some(Said::False),
        ["s", "cnf", _] => return Some(Said::Unknown),
        [word, "", _] | ["s" | "r" | "c", word, ""] => word,
        _ => return None,
    };
    match word.to_ascii_lowercase().as_str() {
        "sat" | "satisfiable" | "true" => Some(Said::True),
        "unsat" | "unsatisfiable" | "false" => Some(Said::False),
        "unknown" | "undef" | "timeout" => Some(Said::Unknown),
        _ => None,
    }
}
