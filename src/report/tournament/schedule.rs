//! Which pair plays which games in each match.

use std::ops::Range;

use thiserror::Error;

use crate::report::MAX_GAMES;
use crate::text::grouped;

#[derive(Clone, Debug, Error)]
pub(crate) enum ScheduleError {
    #[error("a tournament needs two or more entrants; add another, such as density")]
    FewEntrants,
    #[error(
        "a tournament takes at most {} entrants; split them into groups",
        Schedule::MAX_ENTRANTS
    )]
    ManyEntrants,
    #[error("with these entrants, each pair may play 1 to {} games", grouped(.0))]
    Games(u64),
    #[error("a match has 1 to {} games", grouped(Schedule::MAX_MATCH))]
    Match,
}

/// The order of a tournament's matches and games.
///
/// Matches are numbered round by round, and each pair plays once in a round. So a run that is cut
/// short has treated all pairs alike. Games are numbered pair by pair, so that within a pair the
/// first move alternates from game to game, even across matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pairs: u64,
    /// The games that each pair plays.
    pub games: u64,
    pub match_length: u64,
}

impl Schedule {
    pub const MAX_ENTRANTS: usize = 100;
    /// The most games in a match. A run that is stopped loses the whole of any unfinished match.
    pub const MAX_MATCH: u64 = 100_000;

    pub fn new(entrants: usize, games: u64, match_length: u64) -> Result<Self, ScheduleError> {
        let pairs = match entrants {
            0 | 1 => return Err(ScheduleError::FewEntrants),
            2..=Self::MAX_ENTRANTS => (entrants * (entrants - 1) / 2) as u64,
            _ => return Err(ScheduleError::ManyEntrants),
        };
        if !(1..=MAX_GAMES / pairs).contains(&games) {
            return Err(ScheduleError::Games(MAX_GAMES / pairs));
        }
        if !(1..=Self::MAX_MATCH).contains(&match_length) {
            return Err(ScheduleError::Match);
        }
        Ok(Self { pairs, games, match_length: match_length.min(games) })
    }

    /// The same rounds for fewer pairs, but at least one.
    pub fn for_pairs(self, pairs: usize) -> Self {
        Self { pairs: pairs as u64, ..self }
    }

    /// All the matches of the pairs with these indices, as sorted ranges.
    pub fn matches_of(self, pairs: &[usize]) -> Vec<[u64; 2]> {
        let mut ranges: Vec<[u64; 2]> = Vec::new();
        let rounds = if pairs.is_empty() { 0 } else { self.rounds() };
        for round in 0..rounds {
            for &pair in pairs {
                let number = round * self.pairs + pair as u64;
                match ranges.last_mut() {
                    Some([_, end]) if *end == number => *end += 1,
                    _ => ranges.push([number, number + 1]),
                }
            }
        }
        ranges
    }

    pub fn rounds(self) -> u64 {
        self.games.div_ceil(self.match_length)
    }

    pub fn matches(self) -> u64 {
        self.rounds() * self.pairs
    }

    /// The index of the pair that plays this match, and its round.
    pub fn pair_and_round(self, number: u64) -> (usize, u64) {
        ((number % self.pairs) as usize, number / self.pairs)
    }

    /// The games of a round, counted from each pair's own first game.
    pub fn games_of_round(self, round: u64) -> Range<u64> {
        self.games_before(round)..self.games_before(round + 1)
    }

    /// The index of the pair that plays this match, and the numbers of its games.
    pub fn games_of(self, number: u64) -> (usize, Range<u64>) {
        let (pair, round) = self.pair_and_round(number);
        let first = pair as u64 * self.games;
        let games = self.games_of_round(round);
        (pair, first + games.start..first + games.end)
    }

    /// The number of matches and of games that this pair plays within a range of matches.
    pub fn count_for_pair(self, pair: usize, matches: Range<u64>) -> (u64, u64) {
        let rounds_before = |end: u64| end.saturating_sub(pair as u64).div_ceil(self.pairs);
        let first = rounds_before(matches.start);
        let end = rounds_before(matches.end);
        (end - first, self.games_before(end) - self.games_before(first))
    }

    /// The number of games in a range of matches.
    pub fn games_in(self, matches: Range<u64>) -> u64 {
        let before = |end: u64| {
            let round = end / self.pairs;
            let pairs_done = end % self.pairs;
            pairs_done * self.games_before(round + 1)
                + (self.pairs - pairs_done) * self.games_before(round)
        };
        before(matches.end) - before(matches.start)
    }

    /// The games that one pair plays before this round. A pair's last match may be short.
    fn games_before(self, round: u64) -> u64 {
        (round * self.match_length).min(self.games)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_is_played_once_and_the_counts_agree() {
        let schedule = Schedule::new(3, 7, 3).unwrap();
        let mut games = Vec::new();
        let mut shares = [(0, 0); 3];
        for number in 0..schedule.matches() {
            let (pair, numbers) = schedule.games_of(number);
            shares[pair].0 += 1;
            shares[pair].1 += numbers.end - numbers.start;
            games.extend(numbers);
            assert_eq!(schedule.games_in(0..number + 1), games.len() as u64);
            assert_eq!([0, 1, 2].map(|pair| schedule.count_for_pair(pair, 0..number + 1)), shares);
        }
        games.sort();
        assert_eq!(games, Vec::from_iter(0..21));
    }
}
