//! Shows a person that the program is still at work.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::ProgressBar;

/// Work that ends sooner than this shows no spinner.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

static IS_SHOWING: AtomicBool = AtomicBool::new(false);

/// A spinner on standard error, if that is a terminal. It is erased when this is dropped, so print
/// nothing until then. If spinners are nested, only the outermost one shows.
#[must_use]
pub(super) struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Spinner {
    pub fn start(what: &'static str) -> Self {
        if !io::stderr().is_terminal() || IS_SHOWING.swap(true, Ordering::Relaxed) {
            return Self(None);
        }
        let (end, ended) = mpsc::channel();
        let spinning = thread::Builder::new().spawn(move || {
            let goes_on = |pause| ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            if goes_on(DELAY) {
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

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((end, thread)) = self.0.take() {
            drop(end);
            let _ = thread.join();
            IS_SHOWING.store(false, Ordering::Relaxed);
        }
    }
}
