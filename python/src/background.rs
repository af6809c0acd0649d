//! Long work on a thread of its own, while the caller's thread handles Ctrl-C and shows progress.
//!
//! Only the caller's thread ever runs Python. Another one that did so while the interpreter was
//! ending would abort the process.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use battleship_lab::StrategyError;
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;

const PULSE: Duration = Duration::from_millis(50);

enum Message {
    /// Something for the caller's thread to run. Its exception ends the work.
    Call(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Done,
}

/// How the background thread reaches the caller's thread.
pub struct Caller {
    games: AtomicU64,
    is_cancelled: AtomicBool,
    /// If true, a strategy's exception only loses it the game.
    keeps_going: bool,
    messages: Sender<Message>,
}

impl Caller {
    /// Records the games played so far. Returns a `Break` if the work was cancelled.
    pub fn reach(&self, games: u64) -> ControlFlow<()> {
        self.games.store(games, Ordering::Relaxed);
        let is_cancelled = self.is_cancelled.load(Ordering::Relaxed);
        if is_cancelled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Has the caller's thread run a strategy's code. An exception ends the work, unless failures
    /// are scored.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, StrategyError> {
        let (sender, reply) = mpsc::sync_channel(1);
        let keeps_going = self.keeps_going;
        let call = move |py: Python<'_>| {
            let outcome = match call(py) {
                Ok(value) => Ok(value),
                Err(error) if keeps_going && error.is_instance_of::<PyException>(py) => {
                    Err(crash(py, &error))
                }
                Err(error) => return Err(error),
            };
            let _ = sender.send(outcome);
            Ok(())
        };
        let _ = self.messages.send(Message::Call(Box::new(call)));
        reply.recv().unwrap_or_else(|_| Err(StrategyError::external("the run has ended")))
    }
}

fn crash(py: Python<'_>, error: &PyErr) -> StrategyError {
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
    StrategyError::new(format!("it raised {error}\n{}", traceback.unwrap_or_default()).trim_end())
}

pub struct Background {
    pub caller: Arc<Caller>,
    messages: Receiver<Message>,
}

impl Background {
    pub fn new() -> Self {
        Self::keeping_going(false)
    }

    pub fn keeping_going(keeps_going: bool) -> Self {
        let (sender, messages) = mpsc::channel();
        let caller =
            Caller { games: 0.into(), is_cancelled: false.into(), keeps_going, messages: sender };
        Self { caller: Arc::new(caller), messages }
    }

    /// Waits for `work`, calling `show` with the games so far. After Ctrl-C or an exception, it
    /// waits for the work to stop, so that no bot outlives the call. A second Ctrl-C ends that wait.
    pub fn run<T: Send + 'static>(
        self,
        show: &Bound<'_, PyAny>,
        work: impl FnOnce(&Caller) -> T + Send + 'static,
    ) -> PyResult<T> {
        let py = show.py();
        let thread = self.start(work)?;
        let served = self.serve(py, Some(show), &thread);
        while served.is_err() && !thread.is_finished() {
            py.detach(|| thread::sleep(PULSE / 10));
            py.check_signals()?;
        }
        served?;
        join(thread)
    }

    /// For work that cannot be cancelled and runs no bot. Ctrl-C leaves it to end by itself.
    pub fn compute<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let thread = self.start(|_| work())?;
        self.serve(py, None, &thread)?;
        join(thread)
    }

    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Caller) -> T + Send + 'static,
    ) -> PyResult<JoinHandle<T>> {
        let caller = Arc::clone(&self.caller);
        Ok(thread::Builder::new().spawn(move || {
            let outcome = work(&caller);
            let _ = caller.messages.send(Message::Done);
            outcome
        })?)
    }

    /// Answers the work's calls until it ends.
    fn serve<T>(
        mut self,
        py: Python<'_>,
        show: Option<&Bound<'_, PyAny>>,
        thread: &JoinHandle<T>,
    ) -> PyResult<()> {
        let mut shown_at = Instant::now();
        // A thread that panics sends no message, so its end is checked here.
        while !thread.is_finished() {
            let messages = &mut self.messages;
            match py.detach(move || messages.recv_timeout(PULSE)) {
                Ok(Message::Call(call)) => call(py)?,
                Ok(Message::Done) => break,
                Err(_) => {}
            }
            py.check_signals()?;
            if let Some(show) = show.filter(|_| shown_at.elapsed() >= PULSE) {
                show.call1((self.caller.games.load(Ordering::Relaxed),))?;
                shown_at = Instant::now();
            }
        }
        Ok(())
    }
}

/// Work that nobody waits for is cancelled, and its calls fail.
impl Drop for Background {
    fn drop(&mut self) {
        self.caller.is_cancelled.store(true, Ordering::Relaxed);
    }
}

fn join<T>(thread: JoinHandle<T>) -> PyResult<T> {
    thread.join().map_err(|_| PyRuntimeError::new_err("battleship-lab met a bug; please report it"))
}
