//! `check-bot`

use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use same_file::Handle;
use serde::Serialize;

use crate::board::{Layout, Shot};
use crate::bot::Timeouts;
use crate::cli::advice::advised;
use crate::cli::args::{BotArgs, Format, RulesArgs, Seed, numbers};
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{print_json, print_plain};
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, Seat, Shooter, Side, play_match, split_entrant};
use crate::strategy::{Catalog, StrategyConfig, StrategyError};
use crate::text::{counted, printable};

/// The opponent of a bot that is checked in a match.
const SPARRING_PARTNER: &str = "uniform/parity";
const MAX_GAMES: u64 = 10_000;

/// Test a bot against the protocol, and say what is wrong
#[derive(Args)]
#[command(after_help = "Examples:
  battleship init mybot
  battleship check-bot 'exec:python3 mybot/bot.py'
  battleship check-bot 'own/exec:python3 mybot/bot.py'")]
pub struct CheckBot {
    /// exec:COMMAND or hackerrank:COMMAND; own/ before it checks placing too, in a match
    #[arg(value_name = "BOT")]
    bot: String,

    /// Games to play, up to 10000. Each is played twice
    #[arg(long, short = 'n', value_name = "N", default_value = "5")]
    #[arg(value_parser = numbers::games_up_to(MAX_GAMES), allow_negative_numbers = true)]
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

/// What a bot did in one game.
struct Conduct {
    /// The fleet that it hid, in a match.
    fleet: Option<Layout>,
    shots: Vec<Shot>,
}

/// The same games from two fresh starts of the bot.
type Runs = Result<[Vec<Conduct>; 2], StrategyError>;

impl CheckBot {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        if self.games > MAX_GAMES {
            return Err(Exit::usage(format!(
                "check-bot plays at most {MAX_GAMES} games; use simulate for more"
            )));
        }
        let rules = self.rules.rules()?;
        let lineup = self.bots.lineup(catalog, &rules);
        let seed = self.seed.draw();
        let (name, runs) = if let (Some(placer), _) = split_entrant(&self.bot)? {
            let entrants = lineup.entrants(&[self.bot.clone(), SPARRING_PARTNER.into()], placer)?;
            (entrants[0].name.clone(), two_matches(&entrants, seed, self.games))
        } else {
            let bot = lineup.one(&self.bot)?;
            (
                bot.name.clone(),
                both_ways(&bot, &Dealer::new(&rules, Placer::Uniform, seed)?, self.games),
            )
        };
        let warning = runs.as_ref().ok().and_then(first_change);
        let shots = |games: &[Conduct]| games.iter().map(|game| game.shots.len()).sum::<usize>();
        let findings = Findings {
            name: name.clone(),
            ok: runs.is_ok(),
            games: self.games,
            mean: runs.as_ref().ok().map(|[first, _]| shots(first) as f64 / self.games as f64),
            repeatable: runs.is_ok().then_some(warning.is_none()),
            warning,
            problem: runs.as_ref().err().map(advised),
        };
        match self.format {
            Format::Json => print_json(&findings)?,
            Format::Text => print_plain(&findings.text(&lineup.timeouts))?,
        }
        let Some(problem) = findings.problem else { return Ok(()) };
        // Once is enough where both streams go to one place.
        if self.format == Format::Text && is_output_mixed_with_errors() {
            return Err(Exit::failed("the check failed"));
        }
        Err(Exit::failed(format!("{} {problem}", printable(&name))))
    }
}

fn is_output_mixed_with_errors() -> bool {
    matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(errors)) if out == errors)
}

impl Findings {
    fn text(&self, timeouts: &Timeouts) -> String {
        let name = printable(&self.name);
        let Some(mean) = self.mean else {
            let problem = self.problem.as_deref().unwrap_or_default();
            return format!("FAILED: {name} did not finish its games.\n{name} {problem}\n");
        };
        let repeats = match &self.warning {
            Some(warning) => format!("Warning: {warning}"),
            None => "OK: the same seed gave the same play.".into(),
        };
        format!(
            "OK: {name} finished {}, in {mean:.1} shots on average.\n{repeats}\n\
             It had {:?} to start and {:?} for each move. Check with the limits of your contest.\n",
            counted(self.games, "game"),
            timeouts.start,
            timeouts.each_move,
        )
    }
}

/// The second process meets the games in reverse, which shows up state kept between them.
fn both_ways(bot: &StrategyConfig, dealer: &Dealer, games: u64) -> Runs {
    let forward = play_alone(bot, dealer, 0..games)?;
    let mut backward = play_alone(bot, dealer, (0..games).rev())?;
    backward.reverse();
    Ok([forward, backward])
}

fn play_alone(
    bot: &StrategyConfig,
    dealer: &Dealer,
    numbers: impl Iterator<Item = u64>,
) -> Result<Vec<Conduct>, StrategyError> {
    let mut shooter = Shooter::of(bot, 1)?;
    let mut games = Vec::new();
    for number in numbers {
        let mut game = dealer.deal(number);
        game.play(&mut shooter).map_err(|error| error.after(format!("failed in game {number}")))?;
        games.push(Conduct { fleet: None, shots: game.observation().shots().to_vec() });
    }
    Ok(games)
}

/// A bot may learn within a match, so both are played in the same order.
fn two_matches(entrants: &[Entrant], seed: u64, games: u64) -> Runs {
    Ok([spar(entrants, seed, games)?, spar(entrants, seed, games)?])
}

fn spar(entrants: &[Entrant], seed: u64, games: u64) -> Result<Vec<Conduct>, StrategyError> {
    let seats = [&mut Seat::new(&entrants[0], 2), &mut Seat::new(&entrants[1], 2)];
    let stop = AtomicBool::new(false);
    let mut played = Vec::new();
    let mut failure = None;
    play_match(seats, seed, 0..games, &stop, |bout| {
        if let Some(error) = bout.failure(Side::A) {
            failure = Some(error.clone().after(format!("failed in game {}", bout.number)));
            stop.store(true, Ordering::Relaxed);
        }
        played.push(Conduct {
            fleet: Some(Layout::new(bout.board(Side::B).ships())),
            shots: bout.board(Side::A).observation().shots().to_vec(),
        });
    })?;
    failure.map_or(Ok(played), Err)
}

fn first_change([first, second]: &[Vec<Conduct>; 2]) -> Option<String> {
    for (game, (once, again)) in first.iter().zip(second).enumerate() {
        let shot = once.shots.iter().zip(&again.shots).position(|(one, other)| one != other);
        let change = if let (Some(once), Some(again)) = (&once.fleet, &again.fleet)
            && once != again
        {
            format!("Its fleet in game {game} was {once} once,\nand {again} the next time.")
        } else if let Some(shot) = shot {
            let [once, again] = [once, again].map(|game| game.shots[shot].cell());
            format!("Shot {} of game {game} was {once} once and {again} the next time.", shot + 1)
        } else {
            continue;
        };
        let span = if once.fleet.is_some() { "match" } else { "game" };
        return Some(format!(
            "the same seed gave different play, so its results cannot be reproduced.\n\
             {change} Take all randomness from\n\
             the seed on the 'game' line, and keep nothing from one {span} to the next."
        ));
    }
    None
}
