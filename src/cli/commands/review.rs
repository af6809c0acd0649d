//! `review`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;

use crate::board::Notation;
use crate::cli::args::{self, BotArgs, FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{Table, Value, percent, print_plain};
use crate::cli::run::bar_style;
use crate::cli::spinner::Spinner;
use crate::game::WeakMove;
use crate::report::ReviewReport;
use crate::run::{
    DEFAULT_ADVISER, Fatal, PreparedReview, Review, RunError, RunSettings, Subject,
    flags_for_notation,
};
use crate::strategy::Catalog;
use crate::text::{counted, printable};

/// Say where a strategy's shots go, and show its worst moves
#[derive(Args)]
#[command(after_help = "Examples:
  battleship review --strategy hunt --games 20
  battleship compare hunt parity --games 10 --log games.csv
  battleship review --log games.csv --strategy parity")]
pub struct ReviewCommand {
    /// The strategy to play; with --log, the name of the one to review, by default its first
    #[arg(long, short, required_unless_present = "log")]
    strategy: Option<String>,

    /// How many games to review [default: 100]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(allow_negative_numbers = true)]
    games: Option<u64>,

    /// Take the games, rules included, from the start of this log
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "placer", "boards", "exhaustive"])]
    #[arg(conflicts_with_all = ["rules", "size", "fleet", "touch", "no_touch", "announce"])]
    log: Option<PathBuf>,

    /// Threads, up to 1024; 0 is one for each core. The result is the same for any number
    #[arg(long, short = 'j', value_name = "N", default_value_t = 0)]
    #[arg(allow_negative_numbers = true)]
    threads: usize,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    fleets: FleetArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl ReviewCommand {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let prepared = self.review(catalog)?.prepare(Spinner::start)?;
        let bar = ProgressBar::new(prepared.games).with_style(bar_style());
        let report = prepared.run(|games| {
            bar.set_position(games);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        let report = report.map_err(|error| match error {
            RunError::Fatal(Fatal::Game(failed)) => {
                let replay = self.replay(&prepared, &failed.name, failed.game);
                Exit::of_game(failed, Some(format!("To replay the failed game:\n  {replay}")))
            }
            other => other.into(),
        })?;
        let replay = |number| self.replay(&prepared, &report.strategy, number);
        match self.format {
            Format::Json => print_plain(&report.to_json()),
            Format::Text => print_plain(&text(&report, self.rules.notation(), replay)),
        }
    }

    fn review(&self, catalog: &Catalog) -> Outcome<Review> {
        let settings = RunSettings {
            catalog: catalog.clone(),
            seed: self.fleets.seed,
            threads: self.threads,
            bots: self.bots.settings(),
            ..RunSettings::new(&self.rules.rules()?)
        };
        let mut review = Review::with_settings(settings).fleets(self.fleets.source());
        if let Some(strategy) = &self.strategy {
            review = review.strategy(strategy);
        }
        if let Some(games) = self.games {
            review = review.games(games);
        }
        if let Some(path) = &self.log {
            review = review.log(path);
        }
        Ok(review)
    }

    /// The command that shows a game of the strategy with this name.
    fn replay(&self, prepared: &PreparedReview, name: &str, number: u64) -> String {
        match &prepared.subject {
            Subject::Play { config, dealer } => {
                let flags = self.fleets.flags(dealer, number).into_iter().chain(self.bots.flags());
                args::command_line(&["replay", "-s", &config.strategy], flags)
            }
            Subject::Log { path, .. } => {
                let words = ["replay", "--log", &path.to_string_lossy(), "-s", name];
                args::command_line(
                    &words,
                    [vec![format!("--game {number}")], flags_for_notation(self.rules.notation())]
                        .concat(),
                )
            }
        }
    }
}

/// `replay` gives the command that shows a game.
fn text(report: &ReviewReport, notation: Notation, replay: impl Fn(u64) -> String) -> String {
    let own = &report.means;
    let reference = &report.reference;
    let name = printable(&report.strategy);
    let mut rows = vec![
        ("Shots", own.shots, reference.shots),
        ("Misses while hunting", own.hunting_misses, reference.hunting_misses),
        ("Misses while a ship is wounded", own.targeting_misses, reference.targeting_misses),
        ("Misses where no ship could be", own.wasted_shots, reference.wasted_shots),
    ];
    let inexact = [
        ("Shots judged by estimated odds", own.estimated_shots, reference.estimated_shots),
        ("Shots too hard to judge", own.unjudged_shots, reference.unjudged_shots),
    ];
    rows.extend(inexact.into_iter().filter(|&(_, own, reference)| own + reference > 0.0));
    let mut table = Table::new(rows);
    table.text_column("Mean a game", |&(label, _, _)| Value::words(label));
    table.text_column(&name, |&(_, own, _)| Value::rounded(Some(own), 2));
    table.text_column(DEFAULT_ADVISER, |&(_, _, reference)| Value::rounded(Some(reference), 2));
    let mut text = format!("{} each, on the same fleets.", counted(report.games, "game"));
    if report.failed_games > 0 {
        text += &format!(" Left out: {}.", counted(report.failed_games, "failed game"));
    }
    text += &format!("\nRules: {}.\n\n{}\n", report.rules.describe(), table.text());
    if report.worst.is_empty() {
        let is_exact = own.estimated_shots + own.unjudged_shots == 0.0;
        let verdict = if is_exact {
            "Every shot was at a likeliest cell.\n"
        } else {
            "No shot was found to be far from a likeliest cell.\n"
        };
        return text + verdict;
    }
    text += "The worst moves, by the odds:\n";
    for weak in &report.worst {
        // `--move` draws the exact odds, which may be out of reach.
        let only = if weak.estimated { String::new() } else { format!(" --move {}", weak.number) };
        let command = printable(&(replay(weak.game) + &only));
        text += &format!("Game {}, {}\n  {command}\n", weak.game, in_words(weak, notation));
    }
    text + "A lower chance is not always a worse shot: it may leave less to search later.\n"
}

pub(super) fn in_words(weak: &WeakMove, notation: Notation) -> String {
    let about = if weak.estimated { "about " } else { "" };
    format!(
        "shot {}: {} had {about}{}% to hit, and {} had {about}{}%.",
        weak.number,
        notation.write(weak.cell),
        percent(weak.chance, 0),
        notation.write(weak.best_cell),
        percent(weak.best_chance, 0)
    )
}
