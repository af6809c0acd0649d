//! Counts by cell and by shot number, for `--details`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::add_each;
use crate::board::Observation;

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
