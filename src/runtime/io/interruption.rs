//! Deferring Ctrl-C and similar signals, for a command that must clean up before it ends.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

static IS_INTERRUPTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// After this call, the first such signal only sets a flag. A second ends the process at once, with status 2.
pub(crate) fn defer_interruption() -> io::Result<()> {
    let noted = Arc::new(AtomicBool::new(false));
    // A closed terminal sends SIGHUP, and may send it twice, so a second one must not end the process.
    #[cfg(unix)]
    IS_INTERRUPTED.get().is_none().then(|| flag::register(signal_hook::consts::SIGHUP, noted.clone())).transpose()?;
    for &signal in TERM_SIGNALS.iter().filter(|_| IS_INTERRUPTED.get().is_none()) {
        flag::register_conditional_shutdown(signal, 2, noted.clone())?;
        flag::register(signal, noted.clone())?;
    }
    IS_INTERRUPTED.get_or_init(|| noted);
    Ok(())
}

pub(crate) fn is_interrupted() -> bool {
    IS_INTERRUPTED.get().is_some_and(|noted| noted.load(Ordering::Relaxed))
}
