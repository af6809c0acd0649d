//! The integers that an experiment counts: scores, differences, failures and details.
//!
//! Threads tally batches of games, and the batches are merged by adding. Shards and checkpoints
//! are merged in the same way.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::decision::Differences;
use super::luck::PARTS;
use super::{Decision, Distribution, MeanEstimate, Moments};
use crate::board::Observation;
use crate::strategy::Failure;
use crate::text::{grouped, joined};

/// Games lost by default, by kind. Each scored as every cell of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Failures {
    /// It could not start, exited, or returned an error.
    pub crash: u64,
    /// It did not answer in time.
    pub timeout: u64,
    /// Its answer was not a cell, or never ended.
    pub unreadable: u64,
    /// It fired at a cell twice.
    pub repeated: u64,
    /// It fired off the board.
    pub off_board: u64,
    /// It hid a fleet that breaks the rules. Only a tournament has this key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub illegal_fleet: Option<u64>,
}

impl Failures {
    pub fn record(&mut self, failure: Failure) {
        *match failure {
            Failure::Crash => &mut self.crash,
            Failure::Timeout => &mut self.timeout,
            Failure::Unreadable => &mut self.unreadable,
            Failure::IllegalFleet => self.illegal_fleet.get_or_insert(0),
            Failure::Repeated => &mut self.repeated,
            Failure::OffBoard => &mut self.off_board,
        } += 1;
    }

    pub fn by_kind(self) -> [(Failure, u64); 6] {
        [
            (Failure::Crash, self.crash),
            (Failure::Timeout, self.timeout),
            (Failure::Unreadable, self.unreadable),
            (Failure::Repeated, self.repeated),
            (Failure::OffBoard, self.off_board),
            (Failure::IllegalFleet, self.illegal_fleet.unwrap_or(0)),
        ]
    }

    pub fn total(self) -> u64 {
        self.by_kind().iter().fold(0, |total, &(_, games)| total.saturating_add(games))
    }

    /// Lists the kinds that occurred, such as `crash: 3, timeout: 1`.
    pub fn describe(self) -> String {
        let kinds = self.by_kind().into_iter().filter(|&(_, games)| games > 0);
        joined(kinds.map(|(kind, games)| format!("{}: {}", kind.in_words(), grouped(games))), ", ")
    }

    pub fn merge(&mut self, other: Self) {
        self.crash += other.crash;
        self.timeout += other.timeout;
        self.unreadable += other.unreadable;
        self.repeated += other.repeated;
        self.off_board += other.off_board;
        if let Some(games) = other.illegal_fleet {
            *self.illegal_fleet.get_or_insert(0) += games;
        }
    }
}

/// The results of one strategy's games.
#[derive(Clone, Debug)]
pub(crate) struct ScoreTally {
    /// The number of games that took each number of shots.
    pub histogram: Vec<u64>,
    /// The fewest shots, and the lowest number of a game that took them.
    pub best: (usize, u64),
    /// The most shots, and the lowest number of a game that took them.
    pub worst: (Reverse<usize>, u64),
    pub failures: Failures,
    /// The failed games that were not played, because the bot had been given up.
    pub given_up: u64,
    pub details: Option<DetailCounts>,
}

impl ScoreTally {
    pub fn new(cells: usize, details: bool) -> Self {
        Self {
            histogram: vec![0; cells + 1],
            best: (usize::MAX, u64::MAX),
            worst: (Reverse(0), u64::MAX),
            failures: Failures::default(),
            given_up: 0,
            details: details.then(|| DetailCounts::new(cells)),
        }
    }

    #[inline]
    pub fn record(&mut self, game: u64, shots: usize) {
        self.histogram[shots] += 1;
        self.best = self.best.min((shots, game));
        self.worst = self.worst.min((Reverse(shots), game));
    }

    fn merge(&mut self, other: &Self) {
        add_each(&mut self.histogram, &other.histogram);
        self.best = self.best.min(other.best);
        self.worst = self.worst.min(other.worst);
        self.failures.merge(other.failures);
        self.given_up += other.given_up;
        if let (Some(details), Some(more)) = (&mut self.details, &other.details) {
            details.merge(more);
        }
    }
}

/// Several strategies' results on the same games.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub scores: Vec<ScoreTally>,
    /// For each of [`pairs`], a histogram of a's shots minus b's. A difference of 0 is in the
    /// middle.
    pub differences: Vec<Vec<u64>>,
    pub adjusted: Option<Adjusted>,
}

/// The scores and differences of a [`Tally`], with the luck taken out.
#[derive(Clone, Debug)]
pub(crate) struct Adjusted {
    pub scores: Vec<Moments>,
    pub differences: Vec<Moments>,
}

impl Adjusted {
    fn add(&mut self, rows: &[i64]) {
        let strategies = self.scores.len();
        for game in rows.chunks_exact(strategies) {
            for (moments, &score) in self.scores.iter_mut().zip(game) {
                moments.record(score);
            }
            for (moments, (a, b)) in self.differences.iter_mut().zip(pairs(strategies)) {
                moments.record(game[a] - game[b]);
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        let ours = self.scores.iter_mut().chain(&mut self.differences);
        for (moments, &more) in ours.zip(other.scores.iter().chain(&other.differences)) {
            moments.merge(more);
        }
    }
}

/// Every pair of indices below `strategies`, once each, with the lower index first.
pub(crate) fn pairs(strategies: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..strategies).flat_map(move |a| (a + 1..strategies).map(move |b| (a, b)))
}

impl Tally {
    pub fn new(strategies: usize, cells: usize, details: bool, luck: bool) -> Self {
        let adjusted = luck.then(|| Adjusted {
            scores: vec![Moments::default(); strategies],
            differences: vec![Moments::default(); pairs(strategies).count()],
        });
        Self {
            adjusted,
            scores: vec![ScoreTally::new(cells, details); strategies],
            differences: pairs(strategies).map(|_| vec![0; 2 * cells + 1]).collect(),
        }
    }

    /// The best estimate of a strategy's mean: the adjusted one, if there is one.
    pub fn mean(&self, strategy: usize) -> Option<MeanEstimate> {
        let plain = Distribution::of_shots(&self.scores[strategy].histogram);
        match &self.adjusted {
            Some(adjusted) => adjusted.scores[strategy].estimate(plain.games(), false),
            None => plain.estimate(false),
        }
    }

    /// The best estimate of a pair's mean difference: the adjusted one, if there is one.
    pub fn difference(&self, pair: usize) -> Option<MeanEstimate> {
        let plain = Distribution::of_differences(&self.differences[pair]);
        match &self.adjusted {
            Some(adjusted) => adjusted.differences[pair].estimate(plain.games(), false),
            None => plain.estimate(false),
        }
    }

    /// The decision that a pair's games prove, if any. `water` is the number of cells without a
    /// ship, which limits the difference in one game.
    pub fn decision(&self, pair: usize, margin: f64, water: usize) -> Option<Decision> {
        let plain = Distribution::of_differences(&self.differences[pair]);
        let mut differences = Differences {
            games: plain.games() as f64,
            sum: plain.sum(1) as f64,
            squares: plain.sum(2) as f64,
            largest: plain.largest() as f64,
            limit: water as f64,
        };
        if let Some(adjusted) = &self.adjusted {
            let moments = adjusted.differences[pair];
            differences.sum = moments.sum as f64 / PARTS;
            differences.squares = moments.squares as f64 / (PARTS * PARTS);
            // An adjusted difference can exceed any real one, so use the whole board as its limit.
            differences.limit = (self.differences[pair].len() / 2) as f64;
            differences.largest = moments.largest().unwrap_or(differences.limit);
        }
        differences.decide(margin, self.differences.len())
    }

    /// Adds a batch of games. `shots` and `adjusted` each have a row for every game, with an entry
    /// for every strategy.
    pub fn add(&mut self, scores: &[ScoreTally], shots: &[u16], adjusted: &[i64]) {
        if let Some(totals) = &mut self.adjusted {
            totals.add(adjusted);
        }
        for (total, more) in self.scores.iter_mut().zip(scores) {
            total.merge(more);
        }
        for (histogram, (a, b)) in self.differences.iter_mut().zip(pairs(scores.len())) {
            let cells = histogram.len() / 2;
            for game in shots.chunks_exact(scores.len()) {
                histogram[cells + usize::from(game[a]) - usize::from(game[b])] += 1;
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if let (Some(totals), Some(more)) = (&mut self.adjusted, &other.adjusted) {
            totals.merge(more);
        }
        for (scores, more) in self.scores.iter_mut().zip(&other.scores) {
            scores.merge(more);
        }
        for (histogram, more) in self.differences.iter_mut().zip(&other.differences) {
            add_each(histogram, more);
        }
    }
}

/// The integers behind the details. Each list has an entry for every cell of the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct DetailCounts {
    /// By cell in reading order: the games in which it was shot.
    pub times_shot: Vec<u64>,
    /// By cell in reading order: the sum of the shot numbers, from 1, at which it was shot.
    pub shot_number_sum: Vec<u64>,
    /// By shot, the first at index 0: the games that fired it.
    pub fired: Vec<u64>,
    /// By shot, the first at index 0: the games in which it hit.
    pub hits: Vec<u64>,
}

impl DetailCounts {
    pub fn new(cells: usize) -> Self {
        let zeros = || vec![0; cells];
        Self { times_shot: zeros(), shot_number_sum: zeros(), fired: zeros(), hits: zeros() }
    }

    pub fn record(&mut self, game: &Observation) {
        for (index, shot) in game.shots().iter().enumerate() {
            let cell = game.rules().index(shot.cell());
            self.times_shot[cell] += 1;
            self.shot_number_sum[cell] += index as u64 + 1;
            self.fired[index] += 1;
            self.hits[index] += u64::from(shot.is_hit());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        add_each(&mut self.times_shot, &other.times_shot);
        add_each(&mut self.shot_number_sum, &other.shot_number_sum);
        add_each(&mut self.fired, &other.fired);
        add_each(&mut self.hits, &other.hits);
    }

    pub fn lists(&self) -> [&[u64]; 4] {
        [&self.times_shot, &self.shot_number_sum, &self.fired, &self.hits]
    }
}

fn add_each(totals: &mut [u64], more: &[u64]) {
    for (total, more) in totals.iter_mut().zip(more) {
        *total += more;
    }
}
