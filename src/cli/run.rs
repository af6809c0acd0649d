//! What every command that starts a run shares: its flags, its progress bar, and how it ends.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::args::{BotArgs, numbers};
use super::exit::{Exit, Outcome, note, warn};
use super::interrupt::{self, Deferral};
use super::render::Printable;
use crate::board::Rules;
use crate::game::GameError;
use crate::report::{Document, Kind};
use crate::run::{
    End, Event, Fatal, Job, RunFiles, RunSettings, Runner, Seed, WholeOutput, explain,
};
use crate::strategy::Catalog;
use crate::text::counted;

/// How long bots get to exit by themselves after the last game.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct ThreadArgs {
    /// Threads, up to 1024; 0 is one for each core. The result is the same for any number
    #[arg(long, short = 'j', value_name = "N", default_value = "0", allow_negative_numbers = true)]
    pub threads: usize,
}

/// The flags of a command whose result cannot be resumed.
#[derive(Args)]
pub struct SearchArgs {
    #[command(flatten)]
    threads: ThreadArgs,

    /// Also write the JSON result to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl SearchArgs {
    pub fn settings(&self, rules: &Rules) -> RunSettings {
        let files = RunFiles { output: self.output.clone(), ..RunFiles::default() };
        RunSettings { threads: self.threads.threads, files, ..RunSettings::new(rules) }
    }

    pub fn open_output(&self, kind: Kind) -> Outcome<Option<WholeOutput>> {
        Ok(self.output.as_deref().map(|path| WholeOutput::open(path, kind)).transpose()?)
    }
}

/// Saves a search's JSON and prints its result. Each is done even if the other fails.
pub(super) fn save_and_print(
    output: Option<WholeOutput>,
    json: &str,
    is_complete: bool,
    print: impl FnOnce() -> Outcome,
) -> Outcome {
    let saved = output.map_or(Ok(Vec::new()), |output| output.save(json, is_complete));
    let printed = print();
    for warning in saved? {
        warn(warning);
    }
    if is_complete { printed } else { Err(Exit::Interrupted) }
}

#[derive(Args)]
pub struct RunnerArgs {
    #[command(flatten)]
    threads: ThreadArgs,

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
    shard: Option<[u64; 2]>,
}

impl RunnerArgs {
    pub fn settings(
        &self,
        rules: Rules,
        catalog: &Catalog,
        seed: Seed,
        bots: &BotArgs,
    ) -> RunSettings {
        RunSettings {
            rules,
            catalog: catalog.clone(),
            seed,
            threads: self.threads.threads,
            bots: bots.settings(),
            files: RunFiles {
                shard: self.shard,
                output: self.output.clone(),
                resume: self.resume,
                log: self.log.clone(),
            },
        }
    }
}

/// Plays the run and prints its result. `how_to_replay` may say how to see a failed game again.
pub(super) fn play_and_print<J: Job<Document: Printable>>(
    mut runner: Runner<J>,
    print: impl FnOnce(&J::Document) -> Outcome,
    how_to_replay: impl Fn(&GameError) -> Option<String>,
) -> Outcome {
    let _deferral = Deferral::begin();
    let mut failures = Vec::new();
    let end = play(&mut runner, |error| {
        // The command to replay it is printed later: it shows the seed, which may be a secret until
        // the run ends.
        warn(explain(&error));
        failures.push(error);
    })?;
    let report = runner.report();
    let saved = runner.store.save(&report);
    stop_threads(&runner, &end);
    for warning in runner.store.take_warnings() {
        warn(warning);
    }
    match end {
        End::Finished => {
            report.warn_of_failures();
            for advice in failures.iter().filter_map(how_to_replay) {
                note(advice);
            }
            let printed = print(&report);
            saved?;
            printed
        }
        End::Fatal(Fatal::Match(error)) => Err(Exit::failed(explain(&error))),
        End::Cancelled => {
            note(format!("interrupted after {}", counted(report.games_played(), "game")));
            match (runner.store.checkpoint_name(), saved) {
                (Some(name), Ok(())) => note(format!(
                    "they are saved in {name}; run the same command with --resume to go on"
                )),
                _ => drop(print(&report)),
            }
            Err(Exit::Interrupted)
        }
        End::Fatal(Fatal::Game(failed)) => {
            let advice = how_to_replay(&failed);
            Err(Exit::of_game(failed, advice))
        }
    }
}

/// Plays the run under a progress bar, until it ends or a signal comes.
pub(super) fn play(
    runner: &mut Runner<impl Job>,
    mut on_failure: impl FnMut(GameError),
) -> Outcome<End> {
    let bar = progress_bar(runner);
    let end = runner.play(|event| {
        match event {
            Event::Played(games) => bar.set_position(games),
            Event::Warning(warning) => bar.suspend(|| warn(warning)),
            Event::Failure(error) => bar.suspend(|| on_failure(error)),
        }
        interrupt::flow()
    });
    bar.finish_and_clear();
    Ok(end?)
}

pub(super) fn stop_threads(runner: &Runner<impl Job>, end: &End) {
    runner.stop_threads(if matches!(end, End::Finished) { TIME_TO_EXIT } else { Duration::ZERO });
}

/// The style of a bar for a known number of games. It tells the time left once it has a rate to go by.
pub fn bar_style() -> ProgressStyle {
    let left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        if state.per_sec() > 0.0 {
            let _ = write!(text, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games in {elapsed}{left}")
        .expect("the template is valid")
        .with_key("left", left)
}

/// The bar is drawn only on a terminal.
fn progress_bar(runner: &Runner<impl Job>) -> ProgressBar {
    let style = match runner.games_due() {
        None => ProgressStyle::with_template("{spinner} {human_pos} games in {elapsed}")
            .expect("the template is valid"),
        Some(_) => bar_style(),
    };
    let bar = ProgressBar::new(runner.games_due().unwrap_or(u64::MAX))
        .with_style(style)
        .with_position(runner.games_played());
    bar.reset_eta();
    bar
}
