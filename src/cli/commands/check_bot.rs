//! `check-bot`

use clap::Args;
use serde::Serialize;

use crate::board::Shot;
use crate::cli::advice::advised;
use crate::cli::args::{BotArgs, Format, RulesArgs, Seed, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{print_json, print_plain};
use crate::fleet::Placer;
use crate::game::{Dealer, Shooter};
use crate::strategy::{Catalog, Contestant, StrategyError};
use crate::text::{counted, printable};

const MAX_GAMES: u64 = 10_000;

/// Test a bot against the protocol, and say what is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  battleship check-bot 'exec:python3 strategies/bots/minimal.py'")]
pub struct CheckBot {
    /// exec:COMMAND or hackerrank:COMMAND
    #[arg(value_name = "BOT")]
    bot: String,

    /// Games to play, up to 10000. Each is played twice
    #[arg(long, short = 'n', value_name = "N", default_value = "5", value_parser = numbers::games)]
    games: u64,

    /// Any 64-bit number, or 'random'
    #[arg(long, default_value = "0", value_parser = Seed::parse)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

#[derive(Serialize)]
struct Findings {
    name: String,
    ok: bool,
    games: u64,
    mean: Option<f64>,
    /// Whether the same seed gave the same play.
    repeatable: Option<bool>,
    warning: Option<String>,
    problem: Option<String>,
}

impl CheckBot {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        if self.games > MAX_GAMES {
            return Err(Exit::usage(format!(
                "check-bot plays at most {MAX_GAMES} games; use simulate for more"
            )));
        }
        let rules = self.rules.rules()?;
        let bot = self.bots.lineup(catalog, &rules).one(&self.bot)?;
        let dealer = Dealer::new(&rules, Placer::Uniform, self.seed.draw())?;
        // The second process meets the games in reverse, which shows up state kept between them.
        let runs = play(&bot, &dealer, 0..self.games)
            .and_then(|first| Ok((first, play(&bot, &dealer, (0..self.games).rev())?)));
        let warning = runs.as_ref().ok().and_then(|(first, second)| first_change(first, second));
        let findings = Findings {
            name: bot.name.clone(),
            ok: runs.is_ok(),
            games: self.games,
            mean: runs.as_ref().ok().map(|runs| runs.0.concat().len() as f64 / self.games as f64),
            repeatable: runs.is_ok().then_some(warning.is_none()),
            warning,
            problem: runs.as_ref().err().map(advised),
        };
        match self.format {
            Format::Json => print_json(&findings)?,
            Format::Text => print_plain(&findings.text())?,
        }
        findings.problem.map_or(Ok(()), |problem| {
            Err(Exit::failed(format!("{} {problem}", printable(&bot.name))))
        })
    }
}

impl Findings {
    fn text(&self) -> String {
        let name = printable(&self.name);
        let Some(mean) = self.mean else {
            return format!("FAILED: {name} did not finish its games.\n");
        };
        let repeats = match &self.warning {
            Some(warning) => format!("Warning: {warning}"),
            None => "OK: the same seed gave the same play.".into(),
        };
        format!(
            "OK: {name} finished {}, in {mean:.1} shots on average.\n{repeats}\n",
            counted(self.games, "game")
        )
    }
}

/// Each game's shots, from one fresh start of the bot.
fn play(
    bot: &Contestant,
    dealer: &Dealer,
    numbers: impl Iterator<Item = u64>,
) -> Result<Vec<Vec<Shot>>, StrategyError> {
    let mut shooter = Shooter::of(bot, 1)?;
    let mut games = Vec::new();
    for number in numbers {
        let mut game = dealer.deal(number);
        game.play(&mut shooter).map_err(|error| error.after(format!("failed in game {number}")))?;
        games.push(game.observation().shots().to_vec());
    }
    Ok(games)
}

fn first_change(forward: &[Vec<Shot>], backward: &[Vec<Shot>]) -> Option<String> {
    forward.iter().zip(backward.iter().rev()).enumerate().find_map(|(game, (first, second))| {
        let shot = first.iter().zip(second).position(|(one, other)| one != other)?;
        Some(format!(
            "the same seed gave different play, so its results cannot be reproduced.\n\
             Shot {} of game {game} was {} once and {} the next time. Take all randomness from\n\
             the seed on the 'game' line, and keep nothing from one game to the next.",
            shot + 1,
            first[shot].cell(),
            second[shot].cell()
        ))
    })
}
