//! Ctrl-C and its kin: end at once and take the bots along, unless a run must save its work first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::exit::INTERRUPTED;
use super::terminal;
use crate::bot;

const PULSE: Duration = Duration::from_millis(20);
/// How many pulses a run gets to save its work, in case its output is blocked.
const PULSES_TO_SAVE: usize = 500;

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DEFERRED: AtomicBool = AtomicBool::new(false);

pub(super) fn install() {
    // With no thread to act on them, signals are best left as they are.
    if thread::Builder::new().spawn(watch).is_ok() {
        for signal in [SIGINT, SIGTERM].into_iter().chain(terminal::hangups()) {
            let _ = signal_hook::flag::register(signal, Arc::clone(&SIGNALLED));
        }
    }
    // A write past the limit on file size then fails like any other.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

pub(super) fn is_signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

fn watch() {
    while !is_signalled() {
        thread::sleep(PULSE);
    }
    for _ in 0..PULSES_TO_SAVE {
        if !DEFERRED.load(Ordering::Relaxed) {
            break;
        }
        thread::sleep(PULSE);
    }
    bot::shut_down();
    terminal::restore();
    std::process::exit(INTERRUPTED.into());
}

/// While this lives, its owner looks out for signals and acts on them.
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
