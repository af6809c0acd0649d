//! The order in which a run plays its games.

use crate::rng::{Purpose, Rng};

/// By default, the order of the games' numbers.
#[derive(Default)]
pub(crate) struct Order {
    /// Empty unless it is shuffled.
    games: Vec<u64>,
}

impl Order {
    /// The start of a file is no random sample of it, so a run that may stop early needs this.
    pub fn shuffled(games: u64, seed: u64) -> Self {
        let mut rng = Rng::stream(seed, 0, Purpose::Order);
        let mut games = Vec::from_iter(0..games);
        for last in (1..games.len()).rev() {
            games.swap(last, rng.below(last + 1));
        }
        Self { games }
    }

    pub fn is_shuffled(&self) -> bool {
        !self.games.is_empty()
    }

    /// The number of the game that is played after `earlier` others.
    #[inline(always)]
    pub fn game(&self, earlier: u64) -> u64 {
        if self.is_shuffled() { self.games[earlier as usize] } else { earlier }
    }
}
