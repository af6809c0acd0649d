//! `replay`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::advise::OddsRecord;
use super::duel_replay::LoggedDuel;
use super::logged::{Logged, Played};
use crate::board::{Layout, Observation};
use crate::cli::advice::advised;
use crate::cli::args::{BotArgs, FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{Projector, board, percent, print_json};
use crate::cli::working::Working;
use crate::game::{Entrant, Player};
use crate::inference::Odds;
use crate::report::RulesRecord;
use crate::run::Seed;
use crate::strategy::{Catalog, StrategyError};
use crate::text::{counted, printable};

/// Show one game shot by shot, from its seed and number or from a log
#[derive(Args)]
#[command(after_help = "Examples:
  battleship replay --strategy density --game 7 --heat
  battleship simulate --strategy hunt --games 10 --log games.csv
  battleship replay --log games.csv --game 3 --delay 10ms")]
pub struct Replay {
    /// The strategy to play again; with --log, the name of the one to show
    #[arg(long, short, required_unless_present = "log")]
    strategy: Option<String>,

    /// The game's number, from 0 [default: 0, or the first in the log]
    #[arg(long, short, value_name = "I", value_parser = numbers::game, allow_negative_numbers = true)]
    game: Option<u64>,

    /// Take the game, rules included, from this log. Nothing is run. A tournament's game is
    /// shown on two boards, or with --heat or --move as the side of --strategy
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "placer", "boards", "exhaustive"])]
    #[arg(conflicts_with_all = ["rules", "size", "fleet", "touch", "no_touch", "announce"])]
    log: Option<PathBuf>,

    /// Show the exact odds before each shot
    #[arg(long)]
    heat: bool,

    /// Show only this shot, from 1, with the odds before it
    #[arg(long = "move", value_name = "N", conflicts_with_all = ["delay", "format"])]
    only: Option<NonZeroUsize>,

    /// Animate, with this pause between shots, such as 0.3 or 200ms
    #[arg(long, value_name = "TIME", value_parser = numbers::duration)]
    delay: Option<Duration>,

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

#[derive(Serialize)]
struct GameRecord<'a> {
    rules: RulesRecord,
    seed: Option<u64>,
    game: u64,
    strategy: &'a str,
    layout: String,
    shots: usize,
    moves: Vec<String>,
    failure: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    /// The odds before each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<Vec<OddsRecord>>,
}

impl Replay {
    pub fn run(mut self, catalog: &Catalog) -> Outcome {
        self.fleets.seed = Seed::Fixed(self.fleets.seed.draw());
        let game = match &self.log {
            Some(path) => {
                let mut log = Logged::open(path, self.strategy.clone(), self.game)?;
                let game = log.first()?;
                if game.is_first.is_some() && !self.heat && self.only.is_none() {
                    let other = log.opponent_of(&game)?;
                    return self.show_duel(LoggedDuel::new([game, other]));
                }
                game
            }
            None => self.play(catalog)?,
        };
        let shown =
            if self.format == Format::Text { self.narrate(&game) } else { self.record(&game) };
        match game.failure.filter(|_| self.log.is_none()) {
            Some(why) => Err(Exit::failed(format!(
                "{} failed in game {}: {why}",
                printable(&game.strategy),
                game.number
            ))),
            None => shown,
        }
    }

    fn play(&self, catalog: &Catalog) -> Outcome<Played> {
        let rules = self.rules.rules()?;
        let number = self.game.unwrap_or(0);
        let strategy = self.strategy.as_deref().unwrap_or_default();
        let config = self.bots.resolver(catalog, &rules).strategy(strategy)?;
        let dealer = self.fleets.dealer_of(number, &rules)?;
        let mut player = Player::new(&Entrant::new(config, dealer.clone()), 1);
        let _working = Working::on("Playing the game");
        let error = player.play_dealt(&dealer, number).err().map(|failed| failed.error);
        Ok(Played {
            number,
            strategy: player.entrant().name().into(),
            board: player.game().board().clone(),
            failure: error.as_ref().map(advised),
            reason: error.as_ref().map(StrategyError::first_line),
            is_first: None,
        })
    }

    fn show_duel(&self, duel: LoggedDuel) -> Outcome {
        match self.format {
            Format::Json => duel.print_json(),
            Format::Text => duel.narrate(&Projector::new(self.delay)),
        }
    }

    fn seed(&self) -> Option<u64> {
        self.log.is_none().then(|| self.fleets.seed.draw())
    }

    fn odds(&self, seen: &Observation) -> Outcome<Option<Odds>> {
        let _working = Working::on("Counting layouts");
        let odds = (self.heat || self.only.is_some()).then(|| Odds::of(seen)).transpose();
        odds.map_err(|error| Exit::usage(format!("{error}; leave out --heat and --move")))
    }

    fn narrate(&self, game: &Played) -> Outcome {
        let projector = Projector::new(self.delay);
        let whole = game.board.observation();
        let ships = game.board.ships();
        let seed = self.seed().map_or(String::new(), |seed| format!(" of seed {seed}"));
        let title = format!(
            "Game {}{seed}, played by {}\nRules: {}\nFleet: {}\n{}",
            game.number,
            printable(&game.strategy),
            whole.rules(),
            Layout::new(ships),
            board::LEGEND
        );
        let shots = whole.shots().len();
        if self.only.is_some_and(|only| only.get() > shots) {
            return Err(Exit::usage(format!(
                "this game has {}; give a --move within them",
                counted(shots, "shot")
            )));
        }
        projector.say(&title)?;
        for (index, shot) in whole.shots().iter().enumerate() {
            if self.only.is_some_and(|only| only.get() != index + 1) {
                continue;
            }
            let before = whole.prefix(index);
            let cell = shot.cell();
            let mut frame =
                format!("Shot {}: {cell}, {}", index + 1, board::answer_in_words(shot.answer()));
            let after = board::board(&whole.prefix(index + 1), ships);
            frame += &match self.odds(&before)? {
                Some(odds) => format!(
                    " ({}% to hit, over {})\n{}",
                    percent(odds.probability(cell), 1),
                    counted(odds.layouts(), "layout"),
                    board::pair(
                        whole.rules(),
                        4,
                        [
                            ("Board", after),
                            (
                                "Percent before the shot",
                                board::heat_map(&before, &odds, Some(cell))
                            )
                        ]
                    )
                ),
                None => format!("\n{after}"),
            };
            projector.show(&title, &frame)?;
        }
        projector.say(match game.failure.as_deref() {
            None => format!("\nThe fleet is sunk, in {shots} shots."),
            // Only a log gives the kind alone.
            kind => format!("\nIt {}", game.failure_in_words(kind.filter(|_| self.log.is_some()))),
        })
    }

    fn record(&self, game: &Played) -> Outcome {
        let whole = game.board.observation();
        let odds =
            |shots| Ok(OddsRecord::new(self.odds(&whole.prefix(shots))?.as_ref(), whole.rules()));
        let working = Working::on("Counting layouts");
        let heat = self.heat.then(|| (0..whole.shots().len()).map(odds).collect::<Outcome<_>>());
        drop(working);
        print_json(&GameRecord {
            rules: whole.rules().into(),
            seed: self.seed(),
            game: game.number,
            strategy: &game.strategy,
            layout: Layout::new(game.board.ships()).to_string(),
            shots: whole.shots().len(),
            moves: whole.shots().iter().map(ToString::to_string).collect(),
            failure: game.failure.as_deref(),
            reason: game.reason.as_deref(),
            heat: heat.transpose()?,
        })
    }
}
