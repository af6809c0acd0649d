//! The settings that every kind of run has, and their checks.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::store::Store;
use super::{RunError, RunFile, StoreError, check_output_name};
use crate::board::Rules;
use crate::bot::{self, BotSettings};
use crate::files::log::{self, LogSettings};
use crate::files::{is_same_file, name_of};
use crate::game::{Entrant, Resolver};
use crate::report::Document;
use crate::strategy::Catalog;

const MAX_THREADS: usize = 1024;

/// The threads to use if a user asks for this many. 0 asks for one for each core.
fn thread_count(asked: usize) -> Result<usize, RunError> {
    match asked {
        0 => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
        1..=MAX_THREADS => Ok(asked),
        _ => Err(RunError::TooManyThreads(MAX_THREADS)),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seed {
    Fixed(u64),
    Random,
}

impl Seed {
    /// A random seed is below 2^53, so that JSON readers do not round it.
    pub fn draw(self) -> u64 {
        match self {
            Self::Fixed(seed) => seed,
            Self::Random => rand::random::<u64>() >> 11,
        }
    }
}

/// What a run keeps on disk, and which part of it to play. By default it keeps nothing, and plays all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunFiles {
    /// Gets a row for each game. Its name ends in `.csv` or `.jsonl`.
    pub log: Option<PathBuf>,
    /// Gets the result, and checkpoints on the way.
    pub output: Option<PathBuf>,
    /// If true, the run in `output` is continued.
    pub resume: bool,
    /// `[k, n]` plays only part k of n, counting from 1.
    pub shard: Option<[u64; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct RunSettings {
    pub rules: Rules,
    pub catalog: Catalog,
    pub seed: Seed,
    /// 0 means one for each core.
    pub threads: usize,
    pub bots: BotSettings,
    pub files: RunFiles,
}

impl RunSettings {
    /// Seed 0, the built-in strategies, every core, and no files.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            catalog: Catalog::default(),
            seed: Seed::Fixed(0),
            threads: 0,
            bots: BotSettings::default(),
            files: RunFiles::default(),
        }
    }

    /// The resolver for one run. Its time-outs are new, so that cancelling this run's bots does not
    /// cancel those of another run from the same builder.
    pub(super) fn resolver(&self) -> Resolver<'_> {
        let mut bots = self.bots.clone();
        bots.timeouts = bots.timeouts.for_new_run();
        Resolver::new(&self.catalog, &self.rules, bots)
    }

    pub(super) fn thread_count(&self) -> Result<usize, RunError> {
        thread_count(self.threads)
    }

    /// Locks the result file, and changes nothing in it. `boards` is a file that the run reads.
    pub(super) fn open_store<D: Document>(
        &self,
        boards: Option<&Path>,
    ) -> Result<Store<D>, RunError> {
        self.thread_count()?;
        if self.files.shard.is_some_and(|[part, parts]| !(1..=parts).contains(&part)) {
            return Err(RunError::Shard);
        }
        if self.files.resume && self.files.output.is_none() {
            return Err(RunError::NothingToResume);
        }
        let paths = [boards, self.files.output.as_deref(), self.files.log.as_deref()];
        let paths: Vec<&Path> = paths.into_iter().flatten().collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                return Err(RunError::SameFile { has_boards: boards.is_some() });
            }
        }
        if let Some(path) = &self.files.output {
            check_output_name(path)?;
        }
        Ok(Store::open(self.files.output.as_deref(), self.files.resume)?)
    }

    /// A resumed run keeps the random seed that it drew when it began.
    pub(super) fn draw_seed(&self, earlier: Option<&impl Document>) -> Result<u64, RunError> {
        match (self.seed, earlier) {
            (Seed::Random, Some(earlier)) => Ok(earlier.seed()),
            (Seed::Random, None) if self.files.shard.is_some() => Err(RunError::RandomSeedForShard),
            (seed, _) => Ok(seed.draw()),
        }
    }

    /// `logs_reasons` gives a new log a column for why a bot failed.
    pub(super) fn log_settings(
        &self,
        logs_reasons: bool,
        earlier: Option<&impl Document>,
    ) -> Result<Option<LogSettings>, StoreError> {
        let Some(path) = &self.files.log else { return Ok(None) };
        let mark = earlier.and_then(|earlier| earlier.run().log.as_ref());
        let mut has_reasons = logs_reasons;
        // A log that is continued keeps its columns.
        if mark.is_some_and(|mark| mark.bytes > 0) && path.is_file() {
            has_reasons = File::open(path).is_ok_and(log::has_reasons);
        }
        Ok(Some(LogSettings::new(path, has_reasons)?))
    }

    /// Refuses to write over a file that a bot's command names, such as its source code.
    pub(super) fn check_bot_files(&self, entrants: &[Entrant]) -> Result<(), RunError> {
        for entrant in entrants {
            let bot_files = bot::files_named(&entrant.config.strategy);
            for (file, path) in
                [(RunFile::Output, &self.files.output), (RunFile::Log, &self.files.log)]
            {
                if let Some(path) = path
                    && bot_files.iter().any(|bot_file| is_same_file(bot_file, path))
                {
                    let bot = entrant.name().into();
                    return Err(RunError::FileOfBot { file, path: name_of(path), bot });
                }
            }
        }
        Ok(())
    }
}
