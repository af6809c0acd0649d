//! `tournament`

use std::path::Path;

use clap::Args;

use crate::board::Rules;
use crate::cli::args::{self, BotArgs, MatchArgs, RulesArgs, numbers};
use crate::cli::exit::Outcome;
use crate::cli::render::page::{Incident, TournamentPage};
use crate::cli::render::{Printable, print_plain};
use crate::cli::run::{RunnerArgs, play_and_print};
use crate::game::GameError;
use crate::report::TournamentReport;
use crate::run::{Seed, Tournament, flags_for};
use crate::strategy::Catalog;
use crate::text::printable;

/// Play every pair of entrants, who both hide and shoot, and rate them
#[derive(Args)]
#[command(after_help = "Examples:
  battleship tournament hunt parity density edges/density
  battleship tournament rim=edges/parity density --games 200 --log duels.csv
  battleship replay --log duels.csv --game 7
  battleship tournament hunt parity density --format html > tournament.html")]
pub struct TournamentCommand {
    /// 2 to 100, each [LABEL=][PLACER/]STRATEGY, such as edges/parity or 'ann=own/exec:./bot'
    #[arg(required = true, value_name = "ENTRANT")]
    entrants: Vec<String>,

    #[command(flatten)]
    matches: MatchArgs,

    /// For entrants that name none: a placer of simulate, evasive, or own for a bot that places
    #[arg(long, value_name = "NAME", default_value = "uniform")]
    placer: String,

    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: Seed,

    #[command(flatten)]
    runner: RunnerArgs,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl TournamentCommand {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let rules = self.rules.rules()?;
        let settings = self.runner.settings(rules.clone(), catalog, self.seed, &self.bots);
        let printing = self.matches.printing();
        let mut tournament = Tournament::with_settings(settings)
            .placer(&self.placer)
            .games(self.matches.games)
            .match_length(self.matches.match_length)
            .keep_records(printing.is_none());
        for entrant in &self.entrants {
            tournament = tournament.entrant(entrant);
        }
        let runner = tournament.start()?;
        let records = runner.job().records.clone();
        let print = |report: &TournamentReport| match printing {
            Some(printing) => report.print(printing),
            None => {
                let page = TournamentPage {
                    title: "Battleship tournament".into(),
                    report,
                    rules: &rules,
                    records: &records.map(|records| records.to_vec()).unwrap_or_default(),
                    submissions: Vec::new(),
                    rejected: Vec::new(),
                    repeat: &|incident| self.how_to_repeat(incident, report, &rules),
                };
                print_plain(&page.public())
            }
        };
        play_and_print(runner, print, |error| {
            self.runner.log.as_deref().map(|log| how_to_replay(error, log))
        })
    }

    /// The command that plays just the match of a failure, as a shard of this tournament.
    fn how_to_repeat(
        &self,
        incident: &Incident<'_>,
        report: &TournamentReport,
        rules: &Rules,
    ) -> String {
        let mut words = vec!["tournament"];
        words.extend(self.entrants.iter().map(String::as_str));
        words.extend(["--placer", &self.placer]);
        let part = incident.example.round * report.pairs.len() as u64 + incident.pair as u64 + 1;
        let parts = report.run.games.unwrap_or(part);
        let games =
            format!("{} --seed {} --shard {part}/{parts}", self.matches.flags(), report.seed);
        args::command_line(&words, [vec![games], flags_for(rules), self.bots.flags()].concat())
    }
}

/// A game depends on the earlier games of its match, so only a log can show it again.
fn how_to_replay(error: &GameError, log: &Path) -> String {
    let words = ["replay", "--log", &log.to_string_lossy(), "--game", &error.game.to_string()];
    let name = printable(&error.name);
    format!("To replay the game that {name} failed:\n  {}", args::command_line(&words, []))
}
