//! What every kind of run shares: the flags for its threads and files, and the way to its result.

mod experiment;
mod watch;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

pub(super) use self::experiment::RunArgs;
use super::args::{Printing, Seed, numbers};
use super::exit::{Exit, Outcome};
use super::render::Shown;
use crate::bot;
use crate::files::log::{self, LogSettings};
use crate::files::{is_same_file, name_of};
use crate::game::GameError;
use crate::report::Document;
use crate::run::{Job, Running, Store, thread_count};
use crate::strategy::StrategyConfig;
use crate::text::quoted;

#[derive(Args)]
pub struct RunnerArgs {
    /// Threads, up to 1024; 0 is one for each core. The result is the same for any number
    #[arg(long, short = 'j', value_name = "N", default_value = "0", allow_negative_numbers = true)]
    threads: usize,

    /// Write a row for each game to a .csv or .jsonl file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,

    /// Also keep the JSON result in this file, saved every few seconds
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Go on with the run in --output, or begin it if there is none
    #[arg(long, requires = "output")]
    resume: bool,

    /// Play only part K of N, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = numbers::shard)]
    pub shard: Option<[u64; 2]>,
}

impl RunnerArgs {
    /// Locks the result file. `boards` is a file that the run reads.
    pub fn open<D: Document>(&self, boards: Option<&Path>) -> Outcome<Store<D>> {
        thread_count(self.threads)?;
        let named: Vec<&Path> =
            [boards, self.output.as_deref(), self.log.as_deref()].into_iter().flatten().collect();
        for (index, path) in named.iter().enumerate() {
            if named[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                let boards = if boards.is_some() { "--boards, " } else { "" };
                return Err(Exit::usage(format!(
                    "{boards}--output and --log must name different files"
                )));
            }
        }
        if let Some(path) = &self.output {
            check_output_name(path)?;
        }
        Ok(Store::open(self.output.as_deref(), self.resume)?)
    }

    /// A resumed run keeps the seed that it drew.
    pub fn seed(&self, asked: Seed, earlier: Option<&impl Document>) -> Outcome<u64> {
        match (asked, earlier) {
            (Seed::Random, Some(earlier)) => Ok(earlier.seed()),
            (Seed::Random, None) if self.shard.is_some() => {
                Err(Exit::usage("shards must share a seed; give --seed a number"))
            }
            (seed, _) => Ok(seed.draw()),
        }
    }

    /// `forgives_bots` says that the run has a bot, and goes on when it fails.
    pub fn log_settings(
        &self,
        forgives_bots: bool,
        earlier: Option<&impl Document>,
    ) -> Outcome<Option<LogSettings>> {
        let Some(path) = &self.log else { return Ok(None) };
        let mark = earlier.and_then(|earlier| earlier.run().log.as_ref());
        let mut has_reasons = forgives_bots;
        // A log that is continued keeps its columns.
        if mark.is_some_and(|mark| mark.bytes > 0) && path.is_file() {
            has_reasons = File::open(path).is_ok_and(log::has_reasons);
        }
        LogSettings::new(path, has_reasons).map(Some).map_err(Exit::usage)
    }

    /// Refuses to write over a bot's own files.
    pub fn check_commands<'a>(
        &self,
        contestants: impl Iterator<Item = &'a StrategyConfig>,
    ) -> Outcome {
        for contestant in contestants {
            let files = bot::files_named(&contestant.strategy);
            for (flag, path) in [("--output", &self.output), ("--log", &self.log)] {
                if let Some(path) = path
                    && files.iter().any(|file| is_same_file(file, path))
                {
                    return Err(Exit::usage(format!(
                        "{flag} {} is part of the command of {}; name another file",
                        name_of(path),
                        quoted(&contestant.name)
                    )));
                }
            }
        }
        Ok(())
    }

    /// Plays the job and prints its result. `how_to_replay` may say how to see a failed game.
    pub fn run<J: Job<Document: Shown>>(
        &self,
        job: J,
        blank: J::Document,
        mut store: Store<J::Document>,
        printing: Printing,
        how_to_replay: impl Fn(&GameError, &J) -> Option<String>,
    ) -> Outcome {
        let base = store.begin(&job, blank, self.log.as_deref())?;
        let job = Arc::new(job);
        let running = Running::start(Arc::clone(&job), base, thread_count(self.threads)?)?;
        watch::see_through(running, store, printing, |error| how_to_replay(error, &job))
    }
}

pub(super) fn check_output_name(path: &Path) -> Outcome {
    if path.extension().is_some_and(|ending| ending == "csv" || ending == "md") {
        return Err(Exit::usage(format!(
            "cannot write --output {}: it always holds JSON; for other formats use --format and \
             redirect with >",
            name_of(path)
        )));
    }
    Ok(())
}
