//! What a run finds out before its first game. Every thread, shard and resumed run finds the same.

use rayon::prelude::*;

use super::dead::{self, DeadBot};
use super::{Plan, pilot};
use crate::game::{Entrant, TRIAL_GAMES};
use crate::report::MAX_GAMES;
use crate::stats::luck::Weights;

/// A bot that hangs takes time and little else, so even one thread may wait for several.
pub(super) const LEAST_THREADS: usize = 4;

/// Each list has an entry for every contestant, or is empty if the run has no use for it.
#[derive(Default)]
pub(crate) struct Preparation {
    pub dead: Vec<Option<DeadBot>>,
    pub weights: Vec<Weights>,
}

impl Preparation {
    /// For a run of this many games over all its shards.
    pub fn new(plan: &Plan, games: Option<u64>, threads: usize) -> Self {
        let games = games.unwrap_or(MAX_GAMES);
        let has_trial = plan.keep_going && games > TRIAL_GAMES;
        if !has_trial && plan.luck.is_none() {
            return Self::default();
        }
        let prepare = || {
            let mut dead = Vec::new();
            if has_trial {
                let contestants = plan.contestants.par_iter().with_max_len(1);
                let entrants =
                    contestants.map(|each| Entrant::dealt(each.clone(), plan.dealer.clone()));
                dead = entrants.map(|entrant| dead::try_out(&entrant)).collect();
            }
            let weights = plan.luck.map(|placer| pilot::weights(plan, placer, games, &dead));
            Self { dead, weights: weights.unwrap_or_default() }
        };
        let threads = if has_trial { threads.max(LEAST_THREADS) } else { threads };
        on_threads(threads, prepare)
    }
}

/// Does `work` with this many threads for its parallel iterators.
pub(super) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
