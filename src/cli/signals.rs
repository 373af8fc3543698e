//! Ctrl-C, TERM, HUP and QUIT ask the work to stop, so that it can print its bounds and clean up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use cbsolve::Interrupt;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use super::exit::Exit;

/// A signal this many milliseconds after the first one ends the program at once. Earlier ones
/// do not, since `timeout` and job schedulers send theirs twice.
const GRACE: u64 = 1000;

/// The handle that the signals trigger. Until the first call they end the program as usual.
pub fn interrupt() -> Interrupt {
    static HANDLE: OnceLock<Interrupt> = OnceLock::new();
    HANDLE.get_or_init(install).clone()
}

/// HUP and QUIT, unless the program was started with them ignored, as by `nohup`. Their usual
/// effect would leave an outside solver running, since that has a process group of its own.
#[cfg(unix)]
fn hang_ups() -> impl Iterator<Item = i32> {
    let is_heeded = |&signal: &i32| {
        // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction != libc::SIG_IGN
        }
    };
    [libc::SIGHUP, libc::SIGQUIT].into_iter().filter(is_heeded)
}

/// A handler that cannot be installed leaves the signal's usual effect, which is good enough.
fn install() -> Interrupt {
    static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(u64::MAX);
    let (interrupt, started) = (Interrupt::new(), Instant::now());
    let signals = [SIGINT, SIGTERM].into_iter();
    #[cfg(unix)]
    let signals = signals.chain(hang_ups());
    for signal in signals {
        let interrupt = interrupt.clone();
        let handler = move || {
            interrupt.trigger();
            let now = started.elapsed().as_millis() as u64;
            if now.saturating_sub(FIRST_SIGNAL.fetch_min(now, Relaxed)) > GRACE {
                low_level::exit(Exit::Interrupted as i32);
            }
        };
        // SAFETY: atomics, `clock_gettime` and `_exit` are all async-signal-safe.
        let _ = unsafe { low_level::register(signal, handler) };
    }
    // With a handler, passing the limit on file size is a failed write and not sudden death.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    interrupt
}
