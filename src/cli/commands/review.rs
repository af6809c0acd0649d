//! `review`

use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::log_reader::LogReader;
use crate::board::{Board, Rules};
use crate::cli::args::{self, BotArgs, DEFAULT_ADVISER, FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{Table, Value, percent, print_json, print_plain};
use crate::files::name_of;
use crate::game::{Dealer, Entrant, Game, Player, Review, Shooter, WeakMove};
use crate::inference::OddsCounter;
use crate::report::RulesRecord;
use crate::run::games_from;
use crate::strategy::Catalog;
use crate::text::{counted, printable};

const DEFAULT_GAMES: u64 = 100;

/// Say where a strategy's shots go, and show its worst moves
#[derive(Args)]
#[command(after_help = "Examples:
  battleship review --strategy hunt --games 20
  battleship compare hunt parity --games 10 --log games.csv
  battleship review --log games.csv --strategy parity")]
pub struct ReviewCommand {
    /// The strategy to play; with --log, the name of the one to review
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

/// The mean of each figure over the games.
#[derive(Serialize)]
struct Means {
    shots: f64,
    hunting_misses: f64,
    targeting_misses: f64,
    wasted_shots: f64,
}

#[derive(Serialize)]
struct ReviewRecord {
    rules: RulesRecord,
    seed: Option<u64>,
    strategy: String,
    games: u64,
    /// A log's failed games are counted here, and left out of everything else.
    failed_games: u64,
    #[serde(flatten)]
    means: Means,
    reference: Means,
    worst: Vec<WeakMove>,
    /// The command that shows each move of `worst`.
    #[serde(skip)]
    commands: Vec<String>,
}

/// Reviews a strategy's games, and those of a reference strategy on the same fleets.
struct Reviewer {
    rules: Rules,
    counter: OddsCounter,
    /// The reference strategy.
    shooter: Shooter,
    own: Review,
    reference: Review,
    bar: ProgressBar,
}

impl ReviewCommand {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let record = match &self.log {
            Some(path) => self.review_log(path, catalog)?,
            None => self.review_play(catalog)?,
        };
        match self.format {
            Format::Json => print_json(&record),
            Format::Text => print_plain(&record.text()),
        }
    }

    fn review_play(&self, catalog: &Catalog) -> Outcome<ReviewRecord> {
        let rules = self.rules.rules()?;
        let strategy = self.strategy.as_deref().unwrap_or_default();
        let config = self.bots.resolver(catalog, &rules).strategy(strategy)?;
        let dealer = Dealer::of(self.fleets.fleets(&rules)?, self.fleets.seed.draw());
        let supply = games_from(dealer.fleets(), self.games)?;
        let games = self.games.unwrap_or(supply.unwrap_or(u64::MAX).min(DEFAULT_GAMES));
        let replay = |number| {
            let flags = self.fleets.flags(&dealer, number).into_iter().chain(self.bots.flags());
            args::command_line(&["replay", "-s", &config.strategy], flags)
        };
        let mut reviewer = Reviewer::new(catalog, &rules, games)?;
        let mut player = Player::new(&Entrant::new(config.clone(), dealer.clone()), 1);
        for number in 0..games {
            if let Err(failed) = player.play_dealt(&dealer, number) {
                let advice = format!("To replay the failed game:\n  {}", replay(number));
                return Err(Exit::of_game(failed, Some(advice)));
            }
            reviewer.add(number, player.game().board())?;
        }
        Ok(ReviewRecord { seed: Some(dealer.seed()), ..reviewer.record(&config.name, replay) })
    }

    fn review_log(&self, path: &Path, catalog: &Catalog) -> Outcome<ReviewRecord> {
        let games = self.games.unwrap_or(DEFAULT_GAMES);
        let mut log = LogReader::open(path, self.strategy.clone(), None)?;
        let mut logged = log.first()?;
        let name = logged.strategy.clone();
        let mut reviewer = Reviewer::new(catalog, logged.board.observation().rules(), games)?;
        let mut failed_games = 0;
        loop {
            if logged.failure.is_some() {
                failed_games += 1;
            } else if *logged.board.observation().rules() != reviewer.rules {
                return Err(Exit::usage(format!(
                    "{} mixes rules; review one run's log",
                    name_of(path)
                )));
            } else {
                reviewer.add(logged.number, &logged.board)?;
            }
            if reviewer.own.games == games {
                break;
            }
            let Some(next) = log.next()? else { break };
            logged = next;
        }
        if reviewer.own.games == 0 {
            return Err(Exit::usage(format!(
                "{} failed every game; see why with replay",
                printable(&name)
            )));
        }
        let replay = |number| {
            let words = ["replay", "--log", &path.to_string_lossy(), "-s", &name];
            args::command_line(&words, [format!("--game {number}")])
        };
        Ok(ReviewRecord { failed_games, ..reviewer.record(&name, replay) })
    }
}

impl Reviewer {
    fn new(catalog: &Catalog, rules: &Rules, games: u64) -> Outcome<Self> {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta} left");
        let bar = ProgressBar::new(games).with_style(style.expect("the template is valid"));
        bar.tick();
        Ok(Self {
            rules: rules.clone(),
            counter: OddsCounter::new(rules),
            shooter: Shooter::new(catalog, DEFAULT_ADVISER, rules)?,
            own: Review::default(),
            reference: Review::default(),
            bar: bar.with_finish(ProgressFinish::AndClear),
        })
    }

    fn add(&mut self, number: u64, board: &Board) -> Outcome {
        let uncounted = |error| {
            Exit::usage(format!(
                "{error}; review needs the exact odds, so use a smaller --size or --fleet"
            ))
        };
        self.own.count(board);
        self.own.judge(number, board.observation(), &mut self.counter).map_err(uncounted)?;
        let mut game = Game::against(&self.rules, board.ships(), 0, number);
        game.play(&mut self.shooter).map_err(Exit::failed)?;
        self.reference.count(game.board());
        self.reference.judge(number, game.observation(), &mut self.counter).map_err(uncounted)?;
        self.bar.inc(1);
        Ok(())
    }

    /// `replay` gives the command that shows a game.
    fn record(self, name: &str, replay: impl Fn(u64) -> String) -> ReviewRecord {
        let command = |weak: &WeakMove| format!("{} --move {}", replay(weak.game), weak.number);
        ReviewRecord {
            rules: (&self.rules).into(),
            seed: None,
            strategy: name.into(),
            games: self.own.games,
            failed_games: 0,
            means: Means::of(&self.own),
            reference: Means::of(&self.reference),
            commands: self.own.worst.iter().map(command).collect(),
            worst: self.own.worst,
        }
    }
}

impl Means {
    fn of(review: &Review) -> Self {
        let mean = |total: u64| total as f64 / review.games as f64;
        Self {
            shots: mean(review.shots),
            hunting_misses: mean(review.hunting_misses),
            targeting_misses: mean(review.targeting_misses),
            wasted_shots: mean(review.wasted_shots),
        }
    }
}

impl ReviewRecord {
    fn text(&self) -> String {
        let own = &self.means;
        let reference = &self.reference;
        let name = printable(&self.strategy);
        let mut table = Table::new([
            ("Shots", own.shots, reference.shots),
            ("Misses while hunting", own.hunting_misses, reference.hunting_misses),
            ("Misses while a ship is wounded", own.targeting_misses, reference.targeting_misses),
            ("Of these, where no ship could be", own.wasted_shots, reference.wasted_shots),
        ]);
        table.text_column("Mean a game", |&(label, _, _)| Value::words(label));
        table.text_column(&name, |&(_, own, _)| Value::rounded(Some(own), 2));
        table.text_column(DEFAULT_ADVISER, |&(_, _, reference)| Value::rounded(Some(reference), 2));
        let mut text = format!("{}, both on the same fleets.", counted(self.games, "game"));
        if self.failed_games > 0 {
            text += &format!(" Left out: {}.", counted(self.failed_games, "failed game"));
        }
        text += &format!("\nRules: {}.\n\n{}\n", self.rules.describe(), table.text());
        if self.worst.is_empty() {
            return text + "Every shot was at a likeliest cell.\n";
        }
        text += "The worst moves, by the exact odds:\n";
        for (weak, command) in self.worst.iter().zip(&self.commands) {
            text += &format!("Game {}, {}\n  {}\n", weak.game, in_words(weak), printable(command));
        }
        text + "A lower chance is not always a worse shot: it may leave less to search later.\n"
    }
}

pub(super) fn in_words(weak: &WeakMove) -> String {
    format!(
        "shot {}: {} had {}% to hit, and {} had {}%.",
        weak.number,
        weak.cell,
        percent(weak.chance, 0),
        weak.best_cell,
        percent(weak.best_chance, 0)
    )
}
