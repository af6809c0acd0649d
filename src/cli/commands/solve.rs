//! `solve`

use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::args::{ReportFormat, RulesArgs, numbers, one_of};
use crate::cli::exit::Outcome;
use crate::cli::interrupt::{self, Deferral};
use crate::cli::render::{print_plain, solve as render};
use crate::cli::run::{SearchArgs, save_and_print};
use crate::report::{Kind, Objective};
use crate::run::{Progress, Seed, Solve};
use crate::text::counted;

/// Prove how few shots best play needs: exactly on small boards, and a floor on large ones
#[derive(Args)]
#[command(after_help = "Examples:
  battleship solve --size 4 --fleet 3
  battleship solve --size 4 --fleet 2 --objective minimax
  battleship solve")]
pub struct SolveCommand {
    /// What to make least: the mean on uniform fleets, the worst single game, or the mean on the
    /// worst fleet for a shooter who may use chance
    #[arg(long, default_value = "mean", ignore_case = true)]
    #[arg(value_parser = one_of(Objective::ALL.map(|objective| (objective.name(), objective))))]
    objective: Objective,

    /// The most states to search, such as 1000, 5M or 1e9
    #[arg(long, value_name = "N", value_parser = numbers::games)]
    #[arg(default_value_t = Solve::DEFAULT_EFFORT, allow_negative_numbers = true)]
    effort: u64,

    /// Accepted as in other commands. No proof uses chance, so it changes nothing
    #[arg(long, default_value = "0", value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: ReportFormat,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    rules: RulesArgs,
}

impl SolveCommand {
    pub fn run(self) -> Outcome {
        let settings = self.search.settings(&self.rules.rules()?);
        let solve = Solve::with_settings(settings).objective(self.objective).effort(self.effort);
        let output = self.search.open_output(Kind::Solve)?;
        let _deferral = Deferral::begin();
        let style = ProgressStyle::with_template("{spinner} {msg} in {elapsed}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        spinner.set_message(describe(Progress::default()));
        spinner.enable_steady_tick(Duration::from_millis(100));
        let report = solve.prove(&mut |progress| {
            spinner.set_message(describe(progress));
            interrupt::flow()
        });
        spinner.finish_and_clear();
        let report = report?;
        let json = report.to_json();
        save_and_print(output, &json, report.complete, || match self.format {
            ReportFormat::Text => print_plain(&render::text(&report, self.rules.notation())),
            ReportFormat::Json => print_plain(&json),
            ReportFormat::Csv => print_plain(&render::csv(&report)),
            ReportFormat::Markdown => {
                print_plain(&render::markdown(&report, self.rules.notation()))
            }
        })
    }
}

fn describe(progress: Progress) -> String {
    match progress {
        Progress { games: 0, states: 0 } => "Counting layouts".into(),
        Progress { games, states: 0 } => format!("{} played", counted(games, "layout")),
        Progress { states, .. } => format!("{} searched", counted(states, "state")),
    }
}
