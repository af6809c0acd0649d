//! Attends a run: progress, the log, checkpoints, signals and failures.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::{LogFile, OutputFile, RunArgs};
use crate::cli::args::ReportFormat;
use crate::cli::exit::{Exit, Outcome, note, warn};
use crate::cli::interrupt::{self, Deferral};
use crate::cli::render::{self, given_up};
use crate::experiment::{GameError, Plan, Running};
use crate::report::Report;
use crate::text::{counted, joined, printable};

const PULSE: Duration = Duration::from_millis(50);
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
/// How long bots get to exit by themselves after the last game.
const FAREWELL: Duration = Duration::from_secs(5);

pub(super) struct Watcher<'a> {
    pub args: &'a RunArgs,
    pub plan: &'a Plan,
    pub output: Option<OutputFile>,
    pub log: Option<LogFile>,
    /// Each strategy's first failure that was passed over.
    pub forgiven: Vec<GameError>,
}

enum End {
    Finished,
    Interrupted,
    Fatal(GameError),
}

impl Watcher<'_> {
    pub fn see_through(mut self, mut running: Running, format: ReportFormat) -> Outcome {
        let _deferral = Deferral::begin();
        // Saved before the log is cut back, so that the two agree whenever the run is killed.
        self.save(running.report())?;
        let bar = progress_bar(&running.report());
        let end = self.attend(&mut running, &bar);
        bar.finish_and_clear();
        let end = end?;
        let report = running.report();
        running.wind_down(if matches!(end, End::Finished) { FAREWELL } else { Duration::ZERO });
        let saved = self.save(report.clone());
        match end {
            End::Finished => {
                warn_of_failures(&report);
                for error in &self.forgiven {
                    note(self.args.how_to_replay(error, self.plan));
                }
                let printed = render::print_report(&report, format);
                saved.and(printed)
            }
            End::Interrupted => {
                note(format!("interrupted after {}", counted(report.run.games_played(), "game")));
                match (&self.output, saved) {
                    (Some(output), Ok(())) => note(output.how_to_resume()),
                    _ => drop(render::print_report(&report, format)),
                }
                Err(Exit::Interrupted)
            }
            End::Fatal(error) if error.error.is_refusal() && error.shots_fired == 0 => {
                Err(Exit::usage(self.plan.contestants[error.contestant].cannot_play(&error.error)))
            }
            End::Fatal(error) => {
                let what = error.describe(self.plan);
                let replay = self.args.how_to_replay(&error, self.plan);
                Err(Exit::failed(format!("{what}\n{replay}")))
            }
        }
    }

    fn attend(&mut self, running: &mut Running, bar: &ProgressBar) -> Outcome<End> {
        let mut saved_at = Instant::now();
        while !running.is_finished() {
            if interrupt::is_signalled() {
                return Ok(End::Interrupted);
            }
            if let Some(batch) = running.advance(PULSE) {
                self.log.as_mut().map(|log| log.append(&batch.log)).transpose()?;
                for error in batch.forgiven {
                    if self.forgiven.iter().all(|known| known.contestant != error.contestant) {
                        // The command to replay it holds the seed, a secret until the run ends.
                        bar.suspend(|| warn(error.describe(self.plan)));
                        self.forgiven.push(error);
                    }
                }
                if let Some(error) = batch.fatal {
                    return Ok(End::Fatal(error));
                }
            }
            bar.set_position(running.games_played());
            if self.output.is_some() && saved_at.elapsed() >= CHECKPOINT_EVERY {
                self.save(running.report())?;
                saved_at = Instant::now();
            }
        }
        self.log.as_mut().map(LogFile::begin).transpose()?;
        Ok(End::Finished)
    }

    fn save(&mut self, mut report: Report) -> Outcome {
        let Some(output) = &mut self.output else { return Ok(()) };
        let mark = self.log.as_mut().map(LogFile::sync).transpose()?;
        report.run.log = mark.filter(|_| !report.complete);
        output.save(&report)
    }
}

/// It draws only on a terminal.
fn progress_bar(report: &Report) -> ProgressBar {
    let template = match report.run.precision {
        Some(_) => "{spinner} {human_pos} games in {elapsed}",
        None => "{wide_bar} {human_pos}/{human_len} games, {eta} left",
    };
    let share = report.run.share();
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = ProgressBar::new(share.end - share.start)
        .with_style(style)
        .with_position(report.run.games_played());
    bar.reset_eta();
    bar
}

fn warn_of_failures(report: &Report) {
    for result in report.results.iter().filter(|result| result.failures.total() > 0) {
        let kinds = result.failures.by_kind().into_iter().filter(|&(_, games)| games > 0);
        warn(format!(
            "{} failed {} ({}); each counts as {} shots",
            printable(result.name()),
            counted(result.failures.total(), "game"),
            joined(kinds.map(|(kind, games)| format!("{kind}: {games}")), ", "),
            result.histogram.len() - 1
        ));
        if result.given_up > 0 {
            warn(given_up(result));
        }
    }
}
