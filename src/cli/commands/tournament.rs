//! `tournament`

use std::path::Path;

use clap::Args;

use crate::cli::args::{self, BotArgs, Printing, ReportFormat, RulesArgs, numbers};
use crate::cli::exit::Outcome;
use crate::cli::run::{RunnerArgs, play_and_print};
use crate::game::GameError;
use crate::report::Schedule;
use crate::run::{Seed, Tournament};
use crate::strategy::Catalog;
use crate::text::printable;

/// Play every pair of entrants, who both hide and shoot, and rate them
#[derive(Args)]
#[command(after_help = "Examples:
  battleship tournament hunt parity density edges/density
  battleship tournament rim=edges/parity density --games 200 --log duels.csv
  battleship replay --log duels.csv --game 7")]
pub struct TournamentCommand {
    /// 2 to 100, each [LABEL=][PLACER/]STRATEGY, such as edges/parity or 'ann=own/exec:./bot'
    #[arg(required = true, value_name = "ENTRANT")]
    entrants: Vec<String>,

    /// Games for each pair, such as 500, 1e4 or 100k
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(default_value_t = Tournament::DEFAULT_GAMES, allow_negative_numbers = true)]
    games: u64,

    /// Games in a match, up to 100k. Entrants remember within a match, never between matches
    #[arg(long = "match", value_name = "M", value_parser = numbers::games_up_to(Schedule::MAX_MATCH))]
    #[arg(default_value_t = Tournament::DEFAULT_MATCH, allow_negative_numbers = true)]
    match_length: u64,

    /// For entrants that name none: a placer of simulate, evasive, or own for a bot that places
    #[arg(long, value_name = "NAME", default_value = "uniform")]
    placer: String,

    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: ReportFormat,

    /// Add each pair's figures to text; in CSV, print them instead of the standings
    #[arg(long)]
    pairs: bool,

    #[command(flatten)]
    runner: RunnerArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl TournamentCommand {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let settings = self.runner.settings(self.rules.rules()?, catalog, self.seed, &self.bots);
        let mut tournament = Tournament::with_settings(settings)
            .placer(&self.placer)
            .games(self.games)
            .match_length(self.match_length);
        for entrant in &self.entrants {
            tournament = tournament.entrant(entrant);
        }
        let printing = Printing { format: self.format, pairs: self.pairs };
        play_and_print(tournament.start()?, printing, |error| {
            self.runner.log.as_deref().map(|log| how_to_replay(error, log))
        })
    }
}

/// A game depends on the earlier games of its match, so only a log can show it again.
fn how_to_replay(error: &GameError, log: &Path) -> String {
    let words = ["replay", "--log", &log.to_string_lossy(), "--game", &error.game.to_string()];
    let name = printable(&error.name);
    format!("To replay the game that {name} failed:\n  {}", args::command_line(&words, []))
}
