//! Threads that take batches of work, and hand the results back in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::RunError;
use super::job::{Batch, Units};
use super::stopping::Checks;
use crate::report::Run;

/// Batches grow until they take this long. Their size changes no result.
const BATCH_TIME: Duration = Duration::from_millis(10);
const BATCH_BYTES: usize = 100_000;
/// How far threads may run ahead of one slow game or a slow disk.
const BATCHES_AHEAD: usize = 100;
const BYTES_AHEAD: usize = 32 << 20;
/// Ctrl-C can end a bot before the run notices the signal. So a bot's crash counts only after this
/// long has passed without the run being cancelled.
pub(super) const CRASH_DELAY: Duration = Duration::from_millis(500);

struct Queue {
    units: Range<u64>,
    /// True if more units may be added, so that a thread with none waits.
    is_open: bool,
    /// By thread, how many more batches it may begin before one of its own is collected. The
    /// allocator keeps each thread's peak, so a limit on the total alone would not bound memory.
    allowances: Vec<usize>,
}

impl Queue {
    fn is_finished(&self) -> bool {
        self.units.is_empty() && !self.is_open
    }
}

/// A batch, and the thread that played it.
type Finished<J> = (Batch<<J as Units>::Results>, usize);

struct Shared<J: Units> {
    job: Arc<J>,
    queue: Mutex<Queue>,
    /// By thread, the signal that it may be able to go on.
    signals: Vec<Condvar>,
    stop: AtomicBool,
    threads: usize,
    checks: Option<Checks>,
    /// The units of the whole run, over all its shards.
    units: Option<u64>,
    preparation: OnceLock<J::Preparation>,
}

pub(super) struct Pool<J: Units> {
    shared: Arc<Shared<J>>,
    finished: Receiver<Finished<J>>,
    /// Batches that are finished and not yet collected, by their first unit.
    waiting: BTreeMap<u64, Finished<J>>,
}

impl<J: Units> Pool<J> {
    /// Starts threads that play these units. No batch goes past one of the run's [`Checks`].
    pub fn start(
        job: Arc<J>,
        units: Range<u64>,
        threads: usize,
        run: &Run,
    ) -> Result<Self, RunError> {
        Self::spawn(job, units, threads, Some(run))
    }

    /// Starts threads that wait for units to be [`add`](Self::add)ed, numbered from 0.
    pub fn open(job: Arc<J>, threads: usize) -> Result<Self, RunError> {
        Self::spawn(job, 0..0, threads, None)
    }

    /// Without a `run`, which would say how many units there are, the pool is open.
    fn spawn(
        job: Arc<J>,
        units: Range<u64>,
        threads: usize,
        run: Option<&Run>,
    ) -> Result<Self, RunError> {
        let batch_bytes = job.least_bytes() + 2 * BATCH_BYTES;
        let ahead = (BYTES_AHEAD / batch_bytes).min(BATCHES_AHEAD + threads);
        let allowances = vec![1 + ahead.div_ceil(threads); threads];
        let shared = Arc::new(Shared {
            units: run.and_then(|run| run.games),
            preparation: OnceLock::new(),
            job,
            queue: Mutex::new(Queue { units, is_open: run.is_none(), allowances }),
            signals: (0..threads).map(|_| Condvar::new()).collect(),
            stop: AtomicBool::new(false),
            threads,
            checks: run.and_then(Checks::of),
        });
        let (sender, finished) = mpsc::channel();
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let workers =
            workers.map_err(|error| RunError::ThreadsRefused(threads, error.to_string()))?;
        let for_workers = Arc::clone(&shared);
        workers.spawn_broadcast(move |thread| for_workers.work(thread.index(), &sender));
        Ok(Self { shared, finished, waiting: BTreeMap::new() })
    }

    /// Gives the threads of an [`open`](Self::open) pool this many more units.
    pub fn add(&self, units: u64) {
        self.shared.lock().units.end += units;
        self.shared.wake_all();
    }

    /// The batch that begins at `unit`, if it is ready within `timeout`.
    pub fn collect(&mut self, unit: u64, timeout: Duration) -> Option<Batch<J::Results>> {
        let deadline = Instant::now() + timeout;
        loop {
            if let Some(crashed_at) =
                self.waiting.get(&unit).and_then(|(batch, _)| batch.crashed_at)
            {
                let delay = CRASH_DELAY.saturating_sub(crashed_at.elapsed());
                if !delay.is_zero() {
                    std::thread::sleep(delay.min(timeout));
                    return None;
                }
            }
            if let Some((batch, thread)) = self.waiting.remove(&unit) {
                self.shared.lock().allowances[thread] += 1;
                self.shared.signals[thread].notify_one();
                return Some(batch);
            }
            let left = deadline.checked_duration_since(Instant::now())?;
            let (batch, thread) = self.finished.recv_timeout(left).ok()?;
            self.waiting.insert(batch.units.start, (batch, thread));
        }
    }

    /// Stops the threads, and waits up to `timeout` for them to drop their players.
    pub fn stop(&self, timeout: Duration) {
        let queue = self.shared.lock();
        self.shared.stop.store(true, Ordering::Relaxed);
        drop(queue);
        self.shared.wake_all();
        let started = Instant::now();
        while self.finished.recv_timeout(timeout.saturating_sub(started.elapsed())).is_ok() {}
    }
}

impl<J: Units> Drop for Pool<J> {
    fn drop(&mut self) {
        self.stop(Duration::ZERO);
    }
}

impl<J: Units> Shared<J> {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_all(&self) {
        for signal in &self.signals {
            signal.notify_one();
        }
    }

    fn work(&self, thread: usize, finished: &Sender<Finished<J>>) {
        if self.lock().is_finished() {
            return;
        }
        let preparation =
            self.preparation.get_or_init(|| self.job.prepare(self.units, self.threads));
        let mut play = self.job.worker(preparation, self.threads);
        let mut size = 1;
        while let Some(units) = self.take(thread, self.job.fixed_batch().unwrap_or(size)) {
            let started = Instant::now();
            let taken = units.end - units.start;
            let batch = play(units, &self.stop);
            let is_small = started.elapsed() < BATCH_TIME
                && batch.log_bytes() as usize + J::bytes(&batch.results) < BATCH_BYTES;
            size = if is_small { 2 * taken } else { taken - taken / 3 };
            let is_fatal = batch.fatal.is_some();
            if finished.send((batch, thread)).is_err() || is_fatal {
                self.lock().units = 0..0;
            }
        }
    }

    fn take(&self, thread: usize, size: u64) -> Option<Range<u64>> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let must_wait = |queue: &mut Queue| {
            let is_idle = queue.is_open && queue.units.is_empty();
            (queue.allowances[thread] == 0 || is_idle) && !is_stopped()
        };
        let waited = self.signals[thread].wait_while(self.lock(), must_wait);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = queue.units;
        if start >= end || is_stopped() {
            return None;
        }
        let fair_share = (end - start).div_ceil(self.threads as u64);
        let limit = self.checks.map_or(end, |checks| checks.after(start));
        queue.units.start = (start + size.min(fair_share)).min(limit);
        queue.allowances[thread] -= 1;
        Some(start..queue.units.start)
    }
}
