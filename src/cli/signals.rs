//! Ctrl-C and TERM ask the work to stop, so that it can print its bounds and clean up.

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

/// A handler that cannot be installed leaves the signal's usual effect, which is good enough.
fn install() -> Interrupt {
    static FIRST_SIGNAL: AtomicU64 = AtomicU64::new(u64::MAX);
    let (interrupt, started) = (Interrupt::new(), Instant::now());
    for signal in [SIGINT, SIGTERM] {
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
