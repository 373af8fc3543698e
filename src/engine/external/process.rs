//! Running a program that may hang, flood or fork, and leaving nothing of it behind.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::transcript::Transcript;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::MAX_BYTES;

/// How long a program has between TERM and KILL, and its pipes have to close.
const GRACE: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(1);
/// A longer line arrives in pieces.
const MAX_LINE: u64 = 1 << 16;

/// The CPU time of the programs that this process has run to their end, and of those they ran.
#[cfg(unix)]
pub(crate) fn children_time() -> Duration {
    // SAFETY: any bytes are a valid `rusage`, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let length =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
    length(usage.ru_utime) + length(usage.ru_stime)
}

/// Where the system keeps no such account, the clock stands in.
#[cfg(not(unix))]
pub(crate) fn children_time() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// With an `output`, standard output goes there and not into the transcript.
pub(super) fn run(
    mut command: Command,
    output: Option<&File>,
    budget: &Budget,
) -> Result<(ExitStatus, Transcript)> {
    let copy = output.map(File::try_clone).transpose();
    command
        .stdin(Stdio::null())
        .stdout(
            copy.map_err(Error::failed)?
                .map_or(Stdio::piped(), Stdio::from),
        )
        .stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let cannot_start = |e| Error::failed(format_args!("cannot be started: {e}; is it installed?"));
    let mut group = ProcessGroup(command.spawn().map_err(cannot_start)?);
    let (sender, lines) = sync_channel(256);
    drain(group.0.stdout.take(), sender.clone())?;
    drain(group.0.stderr.take(), sender)?;
    let mut transcript = Transcript::default();
    let status = loop {
        budget.check()?;
        if output.is_some_and(|file| file.metadata().is_ok_and(|it| it.len() > MAX_BYTES)) {
            return Err(Error::failed(
                "printed more than a formula may hold, and was stopped",
            ));
        }
        if let Some(status) = group.0.try_wait().map_err(Error::failed)? {
            break status;
        }
        if !listen(&lines, &mut transcript, POLL)? {
            thread::sleep(POLL);
        }
    };
    // A descendant that outlives the program would hold the pipes open.
    drop(group);
    listen(&lines, &mut transcript, GRACE)?;
    Ok((status, transcript))
}

/// Takes lines for up to `time`, and says whether the pipes are still open.
fn listen(lines: &Receiver<Vec<u8>>, transcript: &mut Transcript, time: Duration) -> Result<bool> {
    let deadline = Instant::now() + time;
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        match lines.recv_timeout(left) {
            Ok(line) => transcript.add(&line)?,
            Err(end) => return Ok(end == RecvTimeoutError::Timeout),
        }
    }
    Ok(true)
}

/// The thread ends when the pipe closes or nobody listens any more.
fn drain(pipe: Option<impl Read + Send + 'static>, lines: SyncSender<Vec<u8>>) -> Result<()> {
    let Some(mut pipe) = pipe.map(BufReader::new) else {
        return Ok(());
    };
    let read = move || {
        loop {
            // Whole buffers of lines go at once, so that a flood reaches the cap quickly.
            let mut text = pipe.fill_buf().map(<[u8]>::to_vec).unwrap_or_default();
            pipe.consume(text.len());
            if text.last().is_some_and(|&last| last != b'\n') {
                let _ = pipe.by_ref().take(MAX_LINE).read_until(b'\n', &mut text);
            }
            if text.is_empty() || lines.send(text).is_err() {
                break;
            }
        }
    };
    thread::Builder::new().spawn(read).map_err(Error::failed)?;
    Ok(())
}

/// A program and its descendants. Dropping it ends them all.
struct ProcessGroup(Child);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let (group, asked) = (Pid::from_child(&self.0), Instant::now());
            // An error means that the group is empty already.
            if kill_process_group(group, Signal::TERM).is_ok() {
                while matches!(self.0.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
                    thread::sleep(POLL);
                }
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
