//! When a run that stops by its own figures looks at them.

use crate::report::{Run, Stop};
use crate::stats::{Estimate, Tally};

const FEWEST_TO_DECIDE: u64 = 100;
const FEWEST_FOR_PRECISION: u64 = 1_000;
/// At 95% confidence, what n games never showed happens in fewer than this many games in n.
const UNSEEN_GAMES: f64 = 3.0;

/// Fixed counts of games, each a tenth above the last, keep the stop independent of threads and of
/// resuming.
#[derive(Clone, Copy)]
pub(super) struct Checks {
    first: u64,
}

impl Checks {
    pub fn of(run: &Run) -> Option<Self> {
        if !run.is_random_sample() {
            return None;
        }
        if run.decide.is_some() {
            return Some(Self { first: FEWEST_TO_DECIDE });
        }
        run.precision.map(|_| Self { first: FEWEST_FOR_PRECISION })
    }

    /// The first count above `games` at which the figures are checked.
    pub fn after(self, games: u64) -> u64 {
        let mut check = self.first;
        while check <= games {
            check += check / 10;
        }
        check
    }
}

/// Why the run may stop at a check, if it may. Two games differ by at most `water` shots.
pub(super) fn check(run: &Run, tally: &Tally, water: usize) -> Option<Stop> {
    let pairs = tally.differences.len();
    if let Some(margin) = run.decide {
        let is_decided = |pair| tally.decision(pair, margin, water).is_some();
        return (0..pairs).all(is_decided).then_some(Stop::Decided);
    }
    let margin = run.precision?;
    // An interval knows nothing of games too rare to have come up, so those must not matter.
    let is_precise = |estimate: Estimate| {
        estimate.margin(1).max(UNSEEN_GAMES * water as f64 / estimate.games as f64) <= margin
    };
    let means = (0..tally.scores.len()).map(|strategy| tally.mean(strategy));
    let mut all = means.chain((0..pairs).map(|pair| tally.difference(pair)));
    all.all(|estimate| estimate.is_some_and(is_precise)).then_some(Stop::Precision)
}
