//! Shares the games of `review` among threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use crate::board::{Board, Rules};
use crate::game::{Game, Judge, Resolver, Reviews, Shooter};
use crate::run::{DEFAULT_ADVISER, Fatal, RunError};
use crate::strategy::Catalog;

/// A finished game, with its number.
pub(super) struct Task {
    pub number: u64,
    /// Who played it, if several players are reviewed together.
    pub player: Option<String>,
    pub board: Board,
}

pub(super) struct Reviewers<'a> {
    pub catalog: &'a Catalog,
    pub rules: &'a Rules,
    pub threads: usize,
    /// The most games to review.
    pub games: u64,
    pub status: &'a Status,
}

/// What the reviewers share with the thread that waits for them.
#[derive(Default)]
pub(super) struct Status {
    pub games: AtomicU64,
    /// Set when a game fails, or to cancel. No more games are then begun.
    pub is_stopped: AtomicBool,
}

/// An error, with the place of its game in the queue.
type Failure = (u64, Box<RunError>);

impl Reviewers<'_> {
    /// Reviews the game of each item. Each thread calls `start` once, to get its way of turning an
    /// item into a game. If any fail, the error is that of the first.
    pub fn review<T: Send, Play: FnMut(T) -> Result<Task, RunError>>(
        &self,
        items: impl Iterator<Item = Result<T, RunError>>,
        start: impl Fn() -> Play + Sync,
    ) -> Result<Reviews, RunError> {
        let is_stopped = &self.status.is_stopped;
        let start = &start;
        let (sender, receiver) = sync_channel(self.threads);
        // The queue closes with the last thread, so sending can never wait for ever.
        let queue = Arc::new(Mutex::new(receiver));
        std::thread::scope(|scope| {
            let mut workers = Vec::new();
            for queue in std::iter::repeat_n(queue, self.threads) {
                let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let reviews = self.work(&queue, start());
                    is_stopped.fetch_or(reviews.is_err(), Ordering::Relaxed);
                    reviews
                });
                match worker {
                    Ok(worker) => workers.push(worker),
                    // Fewer threads give the same result.
                    Err(_) if !workers.is_empty() => break,
                    Err(error) => {
                        return Err(RunError::ThreadsRefused(self.threads, error.to_string()));
                    }
                }
            }
            for numbered in (0..self.games).zip(items) {
                let is_last = numbered.1.is_err();
                if is_stopped.load(Ordering::Relaxed) || sender.send(numbered).is_err() || is_last {
                    break;
                }
            }
            drop(sender);

            let mut total = Reviews::default();
            let mut failures = Vec::new();
            for worker in workers {
                match worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                    Ok(reviews) => total.add(reviews),
                    Err(failure) => failures.push(failure),
                }
            }
            let first = failures.into_iter().min_by_key(|&(place, _)| place);
            first.map_or(Ok(total), |(_, error)| Err(*error))
        })
    }

    /// Reviews games from the queue until it is closed.
    fn work<T>(
        &self,
        queue: &Mutex<Receiver<(u64, Result<T, RunError>)>>,
        mut play: impl FnMut(T) -> Result<Task, RunError>,
    ) -> Result<Reviews, Failure> {
        let mut judge = Judge::new(self.rules, Judge::QUICK);
        let resolver = Resolver::new(self.catalog, self.rules, Default::default());
        let config = resolver.strategy(DEFAULT_ADVISER);
        let shooter = config.and_then(|config| Shooter::of(&config, self.threads));
        let mut shooter = shooter.map_err(|error| (0, Box::new(error.into())))?;
        let mut reviews = Reviews::default();
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
        while let Ok((place, item)) = next() {
            let Task { number, player, board } =
                item.and_then(&mut play).map_err(|error| (place, Box::new(error)))?;
            reviews.own.judge(number, player.as_deref(), board.observation(), &mut judge);
            let mut game = Game::against(self.rules, board.ships(), 0, number);
            game.play(&mut shooter)
                .map_err(|error| (place, Box::new(Fatal::Match(error).into())))?;
            reviews.count(player, &board, game.board());
            reviews.reference.judge(number, None, game.observation(), &mut judge);
            self.status.games.fetch_add(1, Ordering::Relaxed);
        }
        Ok(reviews)
    }
}
