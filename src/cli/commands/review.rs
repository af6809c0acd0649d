//! `review`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::log_reader::LogReader;
use super::reviewers::{Reviewers, Reviews, Task};
use crate::board::Rules;
use crate::cli::args::{self, BotArgs, DEFAULT_ADVISER, FleetArgs, Format, RulesArgs, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{Table, Value, percent, print_json, print_plain};
use crate::files::name_of;
use crate::game::{Dealer, Entrant, Player, Review, WeakMove};
use crate::report::RulesRecord;
use crate::run::{games_from, thread_count};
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

/// The mean of each figure over the games.
#[derive(Serialize)]
struct Means {
    shots: f64,
    hunting_misses: f64,
    targeting_misses: f64,
    wasted_shots: f64,
    estimated_shots: f64,
    unjudged_shots: f64,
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
        let entrant = Entrant::new(config.clone(), dealer.clone());
        let reviewers = Reviewers { catalog, rules: &rules, threads: self.threads(games)?, games };
        let tasks = (0..games).map(Ok);
        let reviews = reviewers.review(tasks, || {
            let mut player = Player::new(&entrant, reviewers.threads);
            let dealer = &dealer;
            move |number| match player.play_dealt(dealer, number) {
                Ok(_) => Ok(Task { number, board: player.game().board().clone() }),
                Err(failed) => {
                    let advice = format!("To replay the failed game:\n  {}", replay(number));
                    Err(Exit::of_game(failed, Some(advice)))
                }
            }
        })?;
        let record = ReviewRecord::new(&rules, &config.name, reviews, replay);
        Ok(ReviewRecord { seed: Some(dealer.seed()), ..record })
    }

    fn review_log(&self, path: &Path, catalog: &Catalog) -> Outcome<ReviewRecord> {
        let games = self.games.unwrap_or(DEFAULT_GAMES);
        let mut log = LogReader::open(path, self.strategy.clone(), None)?;
        let first = log.first()?;
        let name = first.strategy.clone();
        let rules = first.board.observation().rules().clone();
        let mut failed_games = 0;
        let logged = [Ok(first)].into_iter().chain(std::iter::from_fn(|| log.next().transpose()));
        let tasks = logged.filter_map(|logged| match logged {
            Ok(logged) if logged.failure.is_some() => {
                failed_games += 1;
                None
            }
            Ok(logged) if *logged.board.observation().rules() != rules => {
                let name = name_of(path);
                Some(Err(Exit::usage(format!("{name} mixes rules; review one run's log"))))
            }
            logged => Some(logged.map(|it| Task { number: it.number, board: it.board })),
        });
        let reviewers = Reviewers { catalog, rules: &rules, threads: self.threads(games)?, games };
        let reviews = reviewers.review(tasks, || Ok)?;
        if reviews.own.games == 0 {
            return Err(Exit::usage(format!(
                "{} failed every game; see why with replay",
                printable(&name)
            )));
        }
        let replay = |number| {
            let words = ["replay", "--log", &path.to_string_lossy(), "-s", &name];
            args::command_line(&words, [format!("--game {number}")])
        };
        Ok(ReviewRecord { failed_games, ..ReviewRecord::new(&rules, &name, reviews, replay) })
    }

    fn threads(&self, games: u64) -> Outcome<usize> {
        Ok((thread_count(self.threads)? as u64).min(games) as usize)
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
            estimated_shots: mean(review.estimated_shots),
            unjudged_shots: mean(review.unjudged_shots),
        }
    }
}

impl ReviewRecord {
    /// `replay` gives the command that shows a game.
    fn new(rules: &Rules, name: &str, reviews: Reviews, replay: impl Fn(u64) -> String) -> Self {
        let Reviews { own, reference } = reviews;
        let command = |weak: &WeakMove| {
            // `--move` draws the exact odds, which may be out of reach.
            let only =
                if weak.estimated { String::new() } else { format!(" --move {}", weak.number) };
            replay(weak.game) + &only
        };
        Self {
            rules: rules.into(),
            seed: None,
            strategy: name.into(),
            games: own.games,
            failed_games: 0,
            means: Means::of(&own),
            reference: Means::of(&reference),
            commands: own.worst.iter().map(command).collect(),
            worst: own.worst,
        }
    }

    fn text(&self) -> String {
        let own = &self.means;
        let reference = &self.reference;
        let name = printable(&self.strategy);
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
        let mut text = format!("{} each, on the same fleets.", counted(self.games, "game"));
        if self.failed_games > 0 {
            text += &format!(" Left out: {}.", counted(self.failed_games, "failed game"));
        }
        text += &format!("\nRules: {}.\n\n{}\n", self.rules.describe(), table.text());
        if self.worst.is_empty() {
            let is_exact = own.estimated_shots + own.unjudged_shots == 0.0;
            let verdict = if is_exact {
                "Every shot was at a likeliest cell.\n"
            } else {
                "No shot was found to be far from a likeliest cell.\n"
            };
            return text + verdict;
        }
        text += "The worst moves, by the odds:\n";
        for (weak, command) in self.worst.iter().zip(&self.commands) {
            text += &format!("Game {}, {}\n  {}\n", weak.game, in_words(weak), printable(command));
        }
        text + "A lower chance is not always a worse shot: it may leave less to search later.\n"
    }
}

pub(super) fn in_words(weak: &WeakMove) -> String {
    let about = if weak.estimated { "about " } else { "" };
    format!(
        "shot {}: {} had {about}{}% to hit, and {} had {about}{}%.",
        weak.number,
        weak.cell,
        percent(weak.chance, 0),
        weak.best_cell,
        percent(weak.best_chance, 0)
    )
}
