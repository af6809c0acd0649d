//! Shows a person that the program is still at work.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::ProgressBar;

/// Quicker work shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// While this lives, a spinner turns on standard error, if that is a terminal. It leaves no trace,
/// provided that nothing is printed meanwhile. Of nested ones, the outermost shows.
#[must_use]
pub(super) struct Working(Option<(Sender<()>, JoinHandle<()>)>);

impl Working {
    pub fn on(what: &'static str) -> Self {
        if !io::stderr().is_terminal() || IS_TAKEN.swap(true, Ordering::Relaxed) {
            return Self(None);
        }
        let (end, ended) = mpsc::channel();
        let spinning = thread::Builder::new().spawn(move || {
            let goes_on = |pause| ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            if goes_on(PATIENCE) {
                let spinner = ProgressBar::new_spinner();
                spinner.set_message(format!("{what}..."));
                while goes_on(TICK) {
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        Self(spinning.ok().map(|thread| (end, thread)))
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        if let Some((end, thread)) = self.0.take() {
            drop(end);
            let _ = thread.join();
            IS_TAKEN.store(false, Ordering::Relaxed);
        }
    }
}
