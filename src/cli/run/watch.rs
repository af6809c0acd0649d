//! Shows a run: its progress, its warnings and how it ended.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::advice::advised;
use crate::cli::args::Printing;
use crate::cli::exit::{Exit, Outcome, note, warn};
use crate::cli::interrupt::{self, Deferral};
use crate::cli::render::Shown;
use crate::game::GameError;
use crate::report::Document;
use crate::run::{End, Event, Fatal, Job, Running, Store};
use crate::text::counted;

/// How long bots get to exit by themselves after the last game.
const FAREWELL: Duration = Duration::from_secs(5);

pub(super) fn see_through<J: Job<Document: Shown>>(
    mut running: Running<J>,
    mut store: Store<J::Document>,
    printing: Printing,
    how_to_replay: impl Fn(&GameError) -> Option<String>,
) -> Outcome {
    let _deferral = Deferral::begin();
    let bar = progress_bar(&running);
    let mut failures = Vec::new();
    let end = running.attend(&mut store, |event| {
        match event {
            Event::Played(games) => bar.set_position(games),
            Event::Warning(warning) => bar.suspend(|| warn(warning)),
            Event::Failure(error) => {
                // The command to replay it holds the seed, a secret until the run ends.
                bar.suspend(|| warn(advised(&error)));
                failures.push(error);
            }
        }
        if interrupt::is_signalled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    let end = end?;
    let report = running.report();
    let saved = store.save(|| report.clone());
    running.wind_down(if matches!(end, End::Finished) { FAREWELL } else { Duration::ZERO });
    for warning in store.take_warnings() {
        warn(warning);
    }
    match end {
        End::Finished => {
            report.warn_of_failures();
            for advice in failures.iter().filter_map(how_to_replay) {
                note(advice);
            }
            let printed = report.print(printing);
            saved?;
            printed
        }
        End::Fatal(Fatal::Match(error)) => Err(Exit::failed(advised(&error))),
        End::Cancelled => {
            note(format!("interrupted after {}", counted(report.games_played(), "game")));
            match (store.checkpoint_name(), saved) {
                (Some(name), Ok(())) => note(format!(
                    "they are saved in {name}; run the same command with --resume to go on"
                )),
                _ => drop(report.print(printing)),
            }
            Err(Exit::Interrupted)
        }
        End::Fatal(Fatal::Game(failed)) => {
            let advice = how_to_replay(&failed);
            Err(Exit::of_game(failed, advice))
        }
    }
}

/// It draws only on a terminal.
fn progress_bar(running: &Running<impl Job>) -> ProgressBar {
    let template = match running.games_due() {
        None => "{spinner} {human_pos} games in {elapsed}",
        Some(_) => "{wide_bar} {human_pos}/{human_len} games, {eta} left",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = ProgressBar::new(running.games_due().unwrap_or(u64::MAX))
        .with_style(style)
        .with_position(running.games_played());
    bar.reset_eta();
    bar
}
