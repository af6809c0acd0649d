//! `review`

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;

use crate::cli::args::{self, BotArgs, FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome, warn};
use crate::cli::render::{print_plain, review as render};
use crate::cli::run::bar_style;
use crate::cli::spinner::Spinner;
use crate::files::PLAYERS;
use crate::game::WeakMove;
use crate::run::{
    Fatal, PreparedReview, Review, RunError, RunSettings, Subject, explain, flags_for,
    flags_for_notation,
};
use crate::strategy::Catalog;

/// Say where a strategy's or a player's shots go, and show the worst moves
#[derive(Args)]
#[command(after_help = "Examples:
  battleship review --strategy hunt --games 20
  battleship compare hunt parity --games 10 --log games.csv
  battleship review --log games.csv --strategy parity")]
pub struct ReviewCommand {
    /// The strategy to play; with --log, whose games to review: by default its first
    /// strategy, or all its players
    #[arg(long, short, required_unless_present = "log")]
    strategy: Option<String>,

    /// How many games to review [default: 100]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(allow_negative_numbers = true)]
    games: Option<u64>,

    /// Take the games from the start of this log, or of a table with a game, a layout and its moves
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "placer", "boards", "exhaustive"])]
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
        let (report, warnings) = report.map_err(|error| match error {
            RunError::Fatal(Fatal::Game(failed)) => {
                let replay = self.replay(&prepared, Some(&failed.name), failed.game);
                Exit::of_game(failed, Some(format!("To replay the failed game:\n  {replay}")))
            }
            other => other.into(),
        })?;
        for warning in warnings {
            warn(explain(&warning));
        }
        let replay = |weak: &WeakMove| {
            let is_named = self.strategy.is_some() || report.strategy != PLAYERS;
            let name = weak.player.as_ref().or(is_named.then_some(&report.strategy));
            self.replay(&prepared, name.map(String::as_str), weak.game)
        };
        match self.format {
            Format::Json => print_plain(&report.to_json()),
            Format::Text => print_plain(&render::text(&report, self.rules.notation(), replay)),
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
        let mut review =
            Review::with_settings(settings, self.rules.are_given()).fleets(self.fleets.source());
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

    /// The command that shows a game. `name` is its strategy or player, in a log that names them.
    fn replay(&self, prepared: &PreparedReview, name: Option<&str>, number: u64) -> String {
        match &prepared.subject {
            Subject::Play { config, dealer } => {
                let flags = self.fleets.flags(dealer, number).into_iter().chain(self.bots.flags());
                args::command_line(&["replay", "-s", &config.strategy], flags)
            }
            Subject::Log { path, wanted } => {
                let path = path.to_string_lossy();
                let mut words = vec!["replay", "--log", &path];
                words.extend(name.into_iter().flat_map(|name| ["-s", name]));
                let mut flags = if wanted.has_rules {
                    flags_for(&wanted.rules)
                } else {
                    flags_for_notation(wanted.rules.notation())
                };
                flags.push(format!("--game {number}"));
                args::command_line(&words, flags)
            }
        }
    }
}
