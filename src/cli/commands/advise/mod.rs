//! `advise`

mod interactive;

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::DEFAULT_ADVISER;
use crate::board::{Cell, Observation, Rules, Shot};
use crate::cli::args::{BotArgs, Format, RulesArgs, numbers};
use crate::cli::console::Console;
use crate::cli::errors::explain;
use crate::cli::exit::{Exit, Outcome, note};
use crate::cli::render::{board, percent, print_json};
use crate::cli::spinner::Spinner;
use crate::files::{add_shot, name_of, read_position, read_shots, read_text};
use crate::game::Shooter;
use crate::inference::{Counter, Odds, OddsError, Position, PositionError, PositionOdds};
use crate::report::RulesRecord;
use crate::run::Seed;
use crate::strategy::Catalog;
use crate::text::{counted, grouped, joined, printable};

const MAX_POSITION_MEGABYTES: u64 = 1;

/// Give the exact odds for a position, and the next shot
#[derive(Args)]
#[command(after_help = "Examples:
  battleship advise E5=miss F6=hit F7=sunk
  battleship advise --announce length --format json F6=hit F7=sunk:2
  battleship advise --interactive --rules gamepigeon-8")]
pub struct Advise {
    /// The shots in the order fired, such as E5=miss
    #[arg(value_name = "SHOT")]
    shots: Vec<String>,

    /// Read shots or a grid from a file, before any shots given above; - is standard input
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,

    /// Who advises the shot
    #[arg(long, short, default_value = DEFAULT_ADVISER)]
    strategy: String,

    /// Help in a real game: propose each shot, and ask for its answer
    #[arg(long, short, conflicts_with = "format")]
    interactive: bool,

    /// Give only the shot, for positions too hard to count
    #[arg(long)]
    no_odds: bool,

    /// For an adviser that uses randomness
    #[arg(long, default_value = "0", value_parser = numbers::seed)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    bots: BotArgs,
}

struct Advice {
    /// The position as the adviser was shown it.
    seen: Observation,
    odds: Option<Odds>,
    /// In how many ways a grid's sunk cells split into ships.
    splits: u128,
    shot: Option<Cell>,
}

/// The exact odds as JSON. All are null if they were not asked for.
#[derive(Serialize)]
pub(super) struct OddsRecord {
    layouts: Option<u128>,
    counts: Option<Vec<Vec<u128>>>,
    probabilities: Option<Vec<Vec<f64>>>,
}

#[derive(Serialize)]
struct AdviceRecord<'a> {
    rules: RulesRecord,
    position: String,
    #[serde(flatten)]
    odds: OddsRecord,
    strategy: &'a str,
    shot: Option<String>,
}

impl OddsRecord {
    pub fn new(odds: Option<&Odds>, rules: &Rules) -> Self {
        fn rows<T>(rules: &Rules, value: impl Fn(Cell) -> T) -> Vec<Vec<T>> {
            let row = |row| (0..rules.width()).map(|column| value(Cell::at(row, column))).collect();
            (0..rules.height()).map(row).collect()
        }
        Self {
            layouts: odds.map(Odds::layouts),
            counts: odds.map(|odds| rows(rules, |cell| odds.count(cell))),
            probabilities: odds.map(|odds| rows(rules, |cell| odds.probability(cell))),
        }
    }
}

impl Advise {
    pub fn run(mut self, catalog: &Catalog) -> Outcome {
        let rules = self.rules.rules()?;
        let config = self.bots.resolver(catalog, &rules).strategy(&self.strategy)?;
        let mut adviser = Shooter::of(&config, 1)?;
        self.seed = Seed::Fixed(self.seed.draw());
        let mut position = self.position(&rules)?;
        let advice = self.advise(&position, &mut adviser);
        if !self.no_odds {
            note_meaning_of_hit(&position);
        }
        let advice = advice?;
        if advice.splits > 1 {
            note(format!(
                "the sunk cells split into ships in {} ways; the odds count them all, and the \
                 shot is advised for the likeliest",
                grouped(advice.splits)
            ));
        }
        if self.interactive {
            // The shots are printed even after an error, so that nobody has to type them again.
            let ending = interactive::run(&self, &mut position, advice, &mut adviser);
            let title = if position.is_from_grid() { "Shots since the grid" } else { "Position" };
            let shots = format!("{title}: {}", joined(position.given(), " "));
            return ending.and(Console::plain().say(shots));
        }
        match self.format {
            Format::Text => Console::plain().say(describe(&advice, &adviser.name)),
            Format::Json => print_json(&AdviceRecord {
                rules: (&rules).into(),
                position: joined(advice.seen.shots(), " "),
                odds: OddsRecord::new(advice.odds.as_ref(), &rules),
                strategy: &adviser.name,
                shot: advice.shot.map(|cell| cell.to_string()),
            }),
        }
    }

    fn position(&self, rules: &Rules) -> Outcome<Position> {
        let mut position = Position::new(rules);
        if let Some(path) = &self.position {
            if self.interactive && path == Path::new("-") {
                return Err(Exit::usage(
                    "--interactive needs standard input; put the position in a file",
                ));
            }
            let text = read_text(path, MAX_POSITION_MEGABYTES)?;
            let _spinner = Spinner::start("Reading the position");
            position = read_position(&text, rules)
                .map_err(|error| Exit::usage(format!("{}, {}", name_of(path), explain(&error))))?;
        }
        for line in self.shots.join(" ").lines() {
            add_shots(read_shots(line).map_err(Exit::usage)?, &mut position)?;
        }
        Ok(position)
    }

    fn advise(&self, position: &Position, adviser: &mut Shooter) -> Outcome<Advice> {
        let _spinner =
            Spinner::start(if self.no_odds { "Choosing a shot" } else { "Counting layouts" });
        let (odds, seen, splits) = if self.no_odds {
            (None, position.seen(), 1)
        } else {
            let PositionOdds { odds, likeliest, splits } = position.count().map_err(refusal)?;
            (Some(odds), likeliest, splits)
        };
        let shot = adviser.advise(seen, self.seed.draw()).map_err(|error| {
            let message = format!("{} gave no shot: {}", printable(&adviser.name), explain(&error));
            if error.is_refusal() { Exit::Usage(message) } else { Exit::Failed(message) }
        })?;
        Ok(Advice { seen: seen.clone(), odds, splits, shot })
    }
}

fn refusal(error: PositionError) -> Exit {
    Exit::usage(match error {
        PositionError::Odds(OddsError::TooMuchWork | OddsError::Overflow) => {
            format!("{error}; add --no-odds to get just a shot, from lookahead or density")
        }
        PositionError::Odds(OddsError::NoLayout) => {
            format!("{error}; use a larger --size or a smaller --fleet")
        }
        PositionError::Odds(OddsError::Impossible(..)) | PositionError::ImpossibleGrid => {
            error.to_string()
        }
    })
}

/// Many people record only hits and misses, even when a ship sank. This says how such a record was
/// read.
fn note_meaning_of_hit(position: &Position) {
    let Some(untold) = position.with_sinkings_unannounced() else { return };
    let spinner = Spinner::start("Counting layouts");
    let odds = if Counter::is_quick(untold.rules()) { Odds::of(&untold).ok() } else { None };
    drop(spinner);
    let layouts = odds.map(|odds| format!(" ({})", counted(odds.layouts(), "layout")));
    note(format!(
        "no sinking was given, so hit was taken as \"not sunk\"; for a game that does not say, \
         use --announce none{}",
        layouts.unwrap_or_default()
    ));
}

fn add_shots(shots: Vec<Shot>, position: &mut Position) -> Outcome {
    for shot in shots {
        add_shot(shot, position).map_err(|error| Exit::Usage(explain(&error)))?;
    }
    Ok(())
}

fn describe(advice: &Advice, adviser: &str) -> String {
    let seen = &advice.seen;
    let picture = match &advice.odds {
        Some(odds) => format!(
            "Chance of a ship, in percent (o miss, X hit, # sunk, * advised):\n{}{}\n\nLayouts that fit: {}",
            board::heat_map(seen, odds, advice.shot),
            board::heat_legend(seen),
            grouped(odds.layouts()),
        ),
        None => board::board(seen, &[]) + &board::further_legend(seen) + "\n",
    };
    let Some(cell) = advice.shot else {
        return format!(
            "{picture}\nThe fleet is sunk, in {}.",
            counted(seen.shots().len(), "shot")
        );
    };
    let chance = advice
        .odds
        .as_ref()
        .map(|odds| format!(", {}% to hit", percent(odds.probability(cell), 1)));
    format!(
        "{picture}\nAdvised shot: {cell} ({}{})",
        printable(adviser),
        chance.unwrap_or_default()
    )
}
