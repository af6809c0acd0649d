//! Long work on a thread of its own, while the caller's thread heeds Ctrl-C and shows progress.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const PULSE: Duration = Duration::from_millis(50);

/// What the work and its caller share.
#[derive(Default)]
pub struct Progress {
    games: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Notes the games so far, and says whether to go on.
    pub fn reach(&self, games: u64) -> ControlFlow<()> {
        self.games.store(games, Ordering::Relaxed);
        if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Waits for `work` without the interpreter's lock, calling `show` with the games so far.
///
/// After Ctrl-C it returns at once, and the work ends when it next looks at `progress`.
pub fn in_background<T: Send + 'static>(
    py: Python<'_>,
    progress: &Arc<Progress>,
    show: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(&Progress) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let theirs = Arc::clone(progress);
    thread::Builder::new().spawn(move || drop(sender.send(work(&theirs))))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(PULSE)) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("battleship-lab met a bug; please report it"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(error) = pulse(py, progress, show) {
            progress.is_cancelled.store(true, Ordering::Relaxed);
            return Err(error);
        }
    }
}

fn pulse(py: Python<'_>, progress: &Progress, show: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
    py.check_signals()?;
    if let Some(show) = show {
        show.call1((progress.games.load(Ordering::Relaxed),))?;
    }
    Ok(())
}
