//! Shows a run: its progress, its warnings and how it ended.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::RunArgs;
use crate::cli::advice::advised;
use crate::cli::args::Printing;
use crate::cli::exit::{Exit, Outcome, note, warn};
use crate::cli::interrupt::{self, Deferral};
use crate::cli::render::{self, given_up};
use crate::experiment::{Backup, End, Event, Plan, Running, Store};
use crate::report::Report;
use crate::text::{counted, joined, printable};

/// How long bots get to exit by themselves after the last game.
const FAREWELL: Duration = Duration::from_secs(5);

pub(super) fn see_through(
    mut running: Running,
    mut store: Store,
    args: &RunArgs,
    plan: &Plan,
    printing: Printing,
) -> Outcome {
    let _deferral = Deferral::begin();
    let bar = progress_bar(&running.report());
    let mut forgiven = Vec::new();
    let end = running.attend(&mut store, |event| {
        match event {
            Event::Played(games) => bar.set_position(games),
            Event::BackedUp(backup) => bar.suspend(|| warn_of_backup(&backup)),
            Event::Forgiven(error) => {
                // The command to replay it holds the seed, a secret until the run ends.
                bar.suspend(|| warn(advised(&error)));
                forgiven.push(error);
            }
        }
        if interrupt::is_signalled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    let end = end?;
    let report = running.report();
    let saved = store.save(|| report.clone());
    running.wind_down(if matches!(end, End::Finished) { FAREWELL } else { Duration::ZERO });
    for backup in store.take_backups() {
        warn_of_backup(&backup);
    }
    match end {
        End::Finished => {
            warn_of_failures(&report);
            for error in &forgiven {
                note(args.how_to_replay(error, plan));
            }
            let printed = render::print_report(&report, printing);
            saved?;
            printed
        }
        End::Cancelled => {
            note(format!("interrupted after {}", counted(report.run.games_played(), "game")));
            match (store.checkpoint_name(), saved) {
                (Some(name), Ok(())) => note(format!(
                    "they are saved in {name}; run the same command with --resume to go on"
                )),
                _ => drop(render::print_report(&report, printing)),
            }
            Err(Exit::Interrupted)
        }
        End::Fatal(failed) if failed.error.is_refusal() && failed.shots_fired == 0 => {
            Err(plan.contestants[failed.contestant].cannot_play(failed.error).into())
        }
        End::Fatal(failed) => Err(Exit::failed(format!(
            "{}\n{}",
            advised(&failed),
            args.how_to_replay(&failed, plan)
        ))),
    }
}

pub fn warn_of_backup(Backup { original, copy }: &Backup) {
    warn(format!("{original} was not written by this program; it is kept as {copy}"));
}

/// It draws only on a terminal.
fn progress_bar(report: &Report) -> ProgressBar {
    let template = match report.run.precision.or(report.run.decide) {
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
