//! What is kept of each pair's matches, for a page to show and for a contest to go on from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::files::{name_of, replace_file};
use crate::report::{Schedule, is_valid_tally};
use crate::run::StoreError;
use crate::stats::{Highlights, PairTally};
use crate::strategy::MoveTime;

/// The sum of some of a pair's matches.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct PairRecord {
    /// It holds every round before `next_round`, and the `later_rounds`.
    next_round: u64,
    later_rounds: BTreeSet<u64>,
    pub counts: PairTally,
    pub times: [MoveTime; 2],
    pub highlights: Highlights,
}

/// One match of a pair.
pub(crate) struct PlayedMatch {
    /// The index of its pair, and of each of the two entrants.
    pub pair: usize,
    pub entrants: [usize; 2],
    pub round: u64,
    pub counts: PairTally,
    pub times: [MoveTime; 2],
    /// Only a run that keeps [`Records`] gathers these.
    pub highlights: Option<Box<Highlights>>,
}

/// A record for each pair of a run.
pub(crate) struct Records {
    pairs: Vec<Mutex<PairRecord>>,
    /// A file for each pair, or else none.
    files: Vec<RecordFile>,
}

struct RecordFile {
    path: PathBuf,
    /// The matches that it held at the start of the run. It is never replaced by fewer.
    matches: u64,
}

impl PairRecord {
    /// A file that is missing or damaged gives an empty record, so that its pair is played again.
    pub fn read(path: &Path, schedule: Schedule, cells: usize) -> Self {
        let record = std::fs::read(path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        record.filter(|record: &Self| record.is_valid(schedule, cells)).unwrap_or_default()
    }

    pub fn is_complete(&self, schedule: Schedule) -> bool {
        self.next_round == schedule.rounds()
    }

    pub fn swap_sides(&mut self) {
        self.counts.sides.reverse();
        self.times.reverse();
        self.highlights.swap_sides();
    }

    fn is_valid(&self, schedule: Schedule, cells: usize) -> bool {
        let rounds = self.next_round..schedule.rounds();
        if rounds.start > rounds.end
            || self.later_rounds.iter().any(|round| !rounds.contains(round))
        {
            return false;
        }
        let later =
            self.later_rounds.iter().map(|&round| schedule.games_of_round(round).count() as u64);
        let games = schedule.games_of_round(self.next_round).start + later.sum::<u64>();
        let has_whole_maps = self.highlights.sides.iter().all(|side| {
            let expected = if side.maps.games == 0 { 0 } else { cells };
            side.maps.hides.len() == expected && side.maps.hunts.len() == expected
        });
        self.counts.matches == self.next_round + self.later_rounds.len() as u64
            && self.counts.games == games
            && is_valid_tally(&self.counts, schedule.match_length, cells as u64)
            && has_whole_maps
    }

    fn holds(&self, round: u64) -> bool {
        round < self.next_round || self.later_rounds.contains(&round)
    }

    fn add(&mut self, played: &PlayedMatch) {
        self.later_rounds.insert(played.round);
        while self.later_rounds.remove(&self.next_round) {
            self.next_round += 1;
        }
        self.counts.merge(&played.counts);
        for (time, more) in self.times.iter_mut().zip(played.times) {
            time.merge(more);
        }
        if let Some(highlights) = &played.highlights {
            self.highlights.merge(highlights);
        }
    }
}

impl Records {
    pub fn in_memory(pairs: usize) -> Self {
        Self::in_files(vec![PairRecord::default(); pairs], std::iter::empty())
    }

    pub fn in_files(records: Vec<PairRecord>, paths: impl Iterator<Item = PathBuf>) -> Self {
        let file =
            |(path, record): (_, &PairRecord)| RecordFile { path, matches: record.counts.matches };
        let files = paths.zip(&records).map(file).collect();
        Self { pairs: records.into_iter().map(Mutex::new).collect(), files }
    }

    /// Forgets every match, so that all are played again. The files stay until they are caught up with.
    pub fn start_over(&mut self) {
        self.pairs.fill_with(Mutex::default);
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn holds(&self, pair: usize, round: u64) -> bool {
        self.lock(pair).holds(round)
    }

    /// Adds a match, unless it is held already. If its file cannot be written, it is not added.
    pub fn add(&self, played: &PlayedMatch) -> Result<(), StoreError> {
        let mut held = self.lock(played.pair);
        if held.holds(played.round) {
            return Ok(());
        }
        let mut record = held.clone();
        record.add(played);
        if let Some(RecordFile { path, matches }) = self.files.get(played.pair)
            && record.counts.matches >= *matches
        {
            let json = serde_json::to_vec(&record).expect("a record has text keys");
            replace_file(path, &json)
                .map_err(|error| StoreError::WritingWhole(name_of(path), error))?;
        }
        *held = record;
        Ok(())
    }

    pub fn to_vec(&self) -> Vec<PairRecord> {
        (0..self.pairs.len()).map(|pair| self.lock(pair).clone()).collect()
    }

    fn lock(&self, pair: usize) -> MutexGuard<'_, PairRecord> {
        self.pairs[pair].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
