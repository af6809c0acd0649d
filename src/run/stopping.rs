//! Stopping early: when a run looks at its figures, and whether they are good enough.

use crate::report::{Run, Stop};
use crate::stats::{MeanEstimate, Tally};

const FEWEST_TO_DECIDE: u64 = 100;
const FEWEST_FOR_PRECISION: u64 = 1_000;
/// The rule of three: at 95% confidence, an event that n games never showed has a chance below 3/n.
const UNSEEN_GAMES: f64 = 3.0;

/// The counts of games at which the figures are checked. Each is a tenth above the last. They are
/// fixed, so a run stops at the same game on any number of threads, and after resuming.
#[derive(Clone, Copy)]
pub(super) struct Checks {
    first: u64,
}

impl Checks {
    /// `None` for a run that plays a fixed number of games.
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

/// The reason to stop at this check, if there is one. `water` is the number of cells with no ship,
/// so two games differ by at most that many shots.
pub(super) fn check(run: &Run, tally: &Tally, water: usize) -> Option<Stop> {
    let pairs = tally.differences.len();
    if let Some(margin) = run.decide {
        let is_decided = |pair| tally.decision(pair, margin, water).is_some();
        return (0..pairs).all(is_decided).then_some(Stop::Decided);
    }
    let margin = run.precision?;
    // An interval leaves out rare games that have not come up yet, so their effect must be small too.
    let is_precise = |estimate: MeanEstimate| {
        estimate.margin(1).max(UNSEEN_GAMES * water as f64 / estimate.games as f64) <= margin
    };
    let means = (0..tally.scores.len()).map(|strategy| tally.mean(strategy));
    let mut all = means.chain((0..pairs).map(|pair| tally.difference(pair)));
    all.all(|estimate| estimate.is_some_and(is_precise)).then_some(Stop::Precision)
}
