//! Ctrl-C and similar signals. They end the program and its bots at once, unless a run must save
//! its work first.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit::{Exit, INTERRUPTED, Outcome};
use super::terminal;
use crate::bot;

const POLL_EVERY: Duration = Duration::from_millis(20);
/// A run has this many polls (10 s) to save its work. Then the program exits anyway.
const POLLS_TO_SAVE: usize = 500;

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DEFERRED: AtomicBool = AtomicBool::new(false);

pub(super) fn install() {
    // If no thread can act on the signals, they keep their default action.
    if thread::Builder::new().spawn(watch).is_ok() {
        for signal in [SIGINT, SIGTERM].into_iter().chain(terminal::hangups()) {
            let _ = signal_hook::flag::register(signal, Arc::clone(&SIGNALLED));
        }
    }
    // With SIGXFSZ handled, a write past the limit on file size is an ordinary error.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

pub(super) fn is_signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

/// A `Break` once a signal has come, which cancels a run.
pub(super) fn flow() -> ControlFlow<()> {
    if is_signalled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Call this before printing that a bot failed, because a signal kills the bots.
pub(super) fn check() -> Outcome {
    if is_signalled() { Err(Exit::Interrupted) } else { Ok(()) }
}

fn watch() {
    while !is_signalled() {
        thread::sleep(POLL_EVERY);
    }
    for _ in 0..POLLS_TO_SAVE {
        if !DEFERRED.load(Ordering::Relaxed) {
            break;
        }
        thread::sleep(POLL_EVERY);
    }
    bot::shut_down();
    terminal::restore();
    std::process::exit(INTERRUPTED.into());
}

/// While this lives, a signal does not end the program at once. Its owner must check
/// [`is_signalled`], and stop.
pub(super) struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        DEFERRED.store(true, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRED.store(false, Ordering::Relaxed);
    }
}
