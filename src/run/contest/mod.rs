//! A contest: a tournament among the entries in a folder, which plays only the matches that it has
//! not played before.
//!
//! Each pair plays as a tournament of just those two would, under a seed of its own. That seed is a
//! hash of the contest's seed and both entries' files. So no other entry changes the pair's games, and
//! seeing them tells a student nothing about the games that a changed entry will get.

mod field;
mod names;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

pub(crate) use self::field::{Field, Origin};
use self::state::State;
use super::store::Store;
use super::tournament::{Pairing, Records, TournamentJob, entrant_records};
use super::{ContestError, PairRecord, RunError, RunSettings, Runner};
use crate::bot::{self, Timeouts};
use crate::files::resolved;
use crate::report::{Document, RulesRecord, Schedule, Stop, TournamentReport, TournamentTally};
use crate::stats::pairs;
use crate::strategy::StrategyError;
use crate::text::sha256;

/// The version of the format of a pair's file. It is part of the file's name.
const RECORD_FORMAT: u32 = 1;

/// The settings of a contest. Those in `run` have no output.
pub(crate) struct Contest {
    pub run: RunSettings,
    /// The folder of entries, and that of results.
    pub entries: PathBuf,
    pub output: PathBuf,
    /// The entrants that the host adds, as a tournament names them.
    pub house: Vec<String>,
    pub placer: String,
    pub games: u64,
    pub match_length: u64,
}

/// A contest whose entrants and seed are settled.
pub(crate) struct Draw<'a> {
    contest: &'a Contest,
    field: &'a Field,
    seed: u64,
    schedule: Schedule,
    pairs: Vec<DrawnPair>,
}

pub(crate) struct DrawnPair {
    /// In the order in which they play, and in which their record has them. That goes by their
    /// digests, since a late entry can change their names.
    pub entrants: [usize; 2],
    pub seed: u64,
    file: PathBuf,
}

impl Contest {
    /// Checks the settings, and then builds and tries each entry. `show_step` is told of each slow
    /// step, and what it returns is dropped when the step ends.
    pub fn gather<Guard>(
        &self,
        show_step: impl Fn(&'static str) -> Guard,
    ) -> Result<Field, RunError> {
        Schedule::new(2, self.games, self.match_length)?;
        let threads = self.run.thread_count()?;
        self.run.log_settings(true, None::<&TournamentReport>)?;
        if self.run.bots.sandbox.is_some() {
            bot::check_sandbox()?;
        }
        let paths = self.list_entries()?;
        let state = State::open(&self.output, self.run.files.shard)?;
        let mut resolver = self.run.resolver();
        if let Some(sandbox) = &mut resolver.bots.sandbox {
            sandbox.hide(&self.entries);
            sandbox.hide(&self.output);
        }
        let house = field::house_entrants(&resolver, &self.house, &self.placer)?;
        self.run.check_bot_files(&house)?;
        let mut field = {
            let _guard = show_step("Building the entries");
            Field::build(&resolver, &paths, house, &self.placer, state, threads)?
        };
        let _guard = show_step("Playing trial games");
        field.hold_trials(&resolver.bots, threads);
        Ok(field)
    }

    pub fn draw<'a>(&'a self, field: &'a Field) -> Result<Draw<'a>, RunError> {
        if field.entrants.len() < 2 {
            return Err(ContestError::FewEntrants(field.entrants.len()).into());
        }
        let schedule = Schedule::new(field.entrants.len(), self.games, self.match_length)?;
        let seed = field.state.seed(self.run.seed)?;
        let listed = entrant_records(&field.entrants);
        let mut drawn = Vec::new();
        for (a, b) in pairs(listed.len()) {
            let digest = |entrant: usize| &field.origins[entrant].digest;
            let entrants = if digest(a) < digest(b) { [a, b] } else { [b, a] };
            let hash = sha256(&(seed, entrants.map(digest)));
            // 52 bits, so that JSON readers do not round it.
            let pair_seed = u64::from_str_radix(&hash[..13], 16).expect("a hash is hexadecimal");
            let sides = entrants.map(|entrant| {
                let record = &listed[entrant];
                let given_up = field.trials.error_of(entrant).map(StrategyError::failure);
                json!([record.identity.revision, record.placer, record.placer_revision, given_up])
            });
            let key = sha256(&json!([RECORD_FORMAT, hash, sides, self.settings(schedule)]));
            drawn.push(DrawnPair { entrants, seed: pair_seed, file: field.state.pair_file(&key) });
        }
        Ok(Draw { contest: self, field, seed, schedule, pairs: drawn })
    }

    /// Every setting that can change a pair's result. A stored pair is found by these, so a new one
    /// must be left out while it has its default.
    fn settings(&self, schedule: Schedule) -> serde_json::Value {
        let Timeouts { each_move, start, game, .. } = self.run.bots.timeouts;
        let times =
            [Some(each_move), Some(start), game].map(|time| time.map(|time| time.as_secs_f64()));
        let memory = self.run.bots.sandbox.as_ref().map(|sandbox| sandbox.memory);
        let mut settings = vec![
            json!(RulesRecord::from(&self.run.rules)),
            json!(schedule.games),
            json!(schedule.match_length),
            json!(times),
            json!(memory),
        ];
        settings.extend(self.run.rules.notation().settings().into_iter().map(Into::into));
        settings.into()
    }

    /// Everything in the folder of entries but the results, in the order of their names.
    fn list_entries(&self) -> Result<Vec<PathBuf>, ContestError> {
        let unreadable = |error| ContestError::Entries(self.entries.clone(), error);
        let entries = dunce::canonicalize(&self.entries).map_err(unreadable)?;
        let output = dunce::canonicalize(&self.output).unwrap_or_else(|_| resolved(&self.output));
        if output.starts_with(&entries) && output.parent() != Some(&entries) {
            return Err(ContestError::OutputInEntries);
        }
        let mut paths = Vec::new();
        for child in self.entries.read_dir().map_err(unreadable)? {
            let child = child.map_err(unreadable)?;
            if entries.join(child.file_name()) != output {
                paths.push(child.path());
            }
        }
        paths.sort();
        Ok(paths)
    }
}

impl Draw<'_> {
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    pub fn pair(&self, index: usize) -> &DrawnPair {
        &self.pairs[index]
    }

    /// Starts on the pairs of this shard that are not finished. `None` if there is none. A log needs
    /// every game, so with one they are all played again.
    pub fn start(&self) -> Result<Option<Runner<TournamentJob>>, RunError> {
        let settings = &self.contest.run;
        let [part, parts] = settings.files.shard.unwrap_or([1, 1]);
        let records = self.read_records();
        let plays_all = settings.files.log.is_some();
        let mut pairings = Vec::new();
        for (index, &DrawnPair { entrants, seed, .. }) in self.pairs.iter().enumerate() {
            let is_due = plays_all || !records[index].is_complete(self.schedule);
            if is_due && index as u64 % parts == part - 1 {
                pairings.push(Pairing { index, entrants, seed, first_game: 0 });
            }
        }
        if pairings.is_empty() {
            return Ok(None);
        }
        let schedule = self.schedule.for_pairs(pairings.len());
        let mut records =
            Records::in_files(records, self.pairs.iter().map(|pair| pair.file.clone()));
        if plays_all {
            records.start_over();
        }
        let job = TournamentJob {
            rules: settings.rules.clone(),
            entrants: self.field.entrants.clone(),
            pairings,
            schedule,
            log: settings.log_settings(true, None::<&TournamentReport>)?,
            trials: Some(self.field.trials.clone()),
            records: Some(Arc::new(records)),
        };
        let blank = self.blank_report(schedule);
        let store = Store::open(None, false)?;
        Runner::start(job, blank, store, settings, self.field.timeouts.clone()).map(Some)
    }

    /// The document of all the pairs that any run or shard has finished, and each pair's record.
    pub fn results(&self) -> (TournamentReport, Vec<PairRecord>) {
        let entrants = self.field.entrants.len();
        let mut records = self.read_records();
        let mut tally = TournamentTally::new(entrants);
        let mut finished = Vec::new();
        for (index, (a, b)) in pairs(entrants).enumerate() {
            let record = &mut records[index];
            if !record.is_complete(self.schedule) {
                *record = PairRecord::default();
                continue;
            }
            if self.pairs[index].entrants != [a, b] {
                record.swap_sides();
            }
            finished.push(index);
            tally.pairs[index] = record.counts;
            for (side, entrant) in [a, b].into_iter().enumerate() {
                tally.times[entrant].merge(record.times[side]);
                // A bot that is given up again may have a new reason since its pair was played.
                if let Some(error) = self.field.trials.error_of(entrant) {
                    for example in &mut record.highlights.sides[side].failures {
                        example.message = error.public().into();
                        example.private = error.private().into();
                    }
                }
            }
        }
        let mut report = self.blank_report(self.schedule);
        report.run.played = self.schedule.matches_of(&finished);
        if finished.len() == records.len() {
            report.run.stopped = Stop::Games;
        }
        report.summarise(&tally);
        (report, records)
    }

    fn read_records(&self) -> Vec<PairRecord> {
        let cells = self.contest.run.rules.area();
        self.pairs.iter().map(|pair| PairRecord::read(&pair.file, self.schedule, cells)).collect()
    }

    fn blank_report(&self, schedule: Schedule) -> TournamentReport {
        let entrants = entrant_records(&self.field.entrants);
        TournamentReport::blank(&self.contest.run.rules, self.seed, entrants, schedule, None)
    }
}
