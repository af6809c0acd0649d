//! `advise`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::DEFAULT_ADVISER;
use crate::board::{Cell, Observation, Rules, Shot};
use crate::cli::advice::advised;
use crate::cli::args::{BotArgs, Format, RulesArgs, Seed};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::{board, print_json};
use crate::files::{add_shot, name_of, read_position, read_shots, read_text};
use crate::game::Shooter;
use crate::inference::{Odds, OddsError};
use crate::report::RulesRecord;
use crate::strategy::Catalog;
use crate::text::{counted, grouped, joined, printable};

const MAX_POSITION_MEGABYTES: u64 = 1;

const HELP: &str = "\
Type the answer to the advised shot: miss, hit or sunk (or m, h, s). Where the
rules tell more, type sunk:3 or sunk:F6-F8. If you fired elsewhere, type that
shot with its answer, as in F6=hit. undo takes a shot back, and quit ends.";

/// Give the exact odds for a position, and the next shot
#[derive(Args)]
#[command(after_help = "Examples:
  battleship advise E5=miss F6=hit F7=sunk
  battleship advise --announce length --format json F6=hit F7=sunk:2
  battleship advise --interactive")]
pub struct Advise {
    /// The shots in the order fired, such as E5=miss
    #[arg(value_name = "SHOT")]
    shots: Vec<String>,

    /// Read shots from a file, before any given above; - is standard input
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

struct Advice {
    odds: Option<Odds>,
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
        let lineup = self.bots.lineup(catalog, &rules);
        let mut adviser = lineup.shooter(&self.strategy)?;
        self.seed = Seed::Fixed(self.seed.draw());
        let mut seen = self.position(&rules)?;
        let advice = self.advise(&seen, &mut adviser)?;
        if self.interactive {
            // Printed however the talk ends, since a real game's shots are tedious to retype.
            let ending = self.converse(&mut seen, advice, &mut adviser);
            let position = format!("Position: {}", joined(seen.shots(), " "));
            return ending.and(Console::plain().say(position));
        }
        match self.format {
            Format::Text => Console::plain().say(describe(&seen, &advice, &adviser.name)),
            Format::Json => print_json(&AdviceRecord {
                rules: (&rules).into(),
                position: joined(seen.shots(), " "),
                odds: OddsRecord::new(advice.odds.as_ref(), &rules),
                strategy: &adviser.name,
                shot: advice.shot.map(|cell| cell.to_string()),
            }),
        }
    }

    fn position(&self, rules: &Rules) -> Outcome<Observation> {
        let mut seen = Observation::new(rules);
        if let Some(path) = &self.position {
            if self.interactive && path == Path::new("-") {
                return Err(Exit::usage(
                    "--interactive needs standard input; put the position in a file",
                ));
            }
            let text = read_text(path, MAX_POSITION_MEGABYTES)?;
            read_position(&text, &mut seen)
                .map_err(|error| Exit::usage(format!("{}, {}", name_of(path), advised(&error))))?;
        }
        for line in self.shots.join(" ").lines() {
            add_shots(read_shots(line).map_err(Exit::usage)?, &mut seen)?;
        }
        Ok(seen)
    }

    fn advise(&self, seen: &Observation, adviser: &mut Shooter) -> Outcome<Advice> {
        let odds =
            (!self.no_odds).then(|| Odds::of(seen)).transpose().map_err(|error| match error {
                OddsError::TooMuchWork | OddsError::Overflow => Exit::usage(format!(
                    "{error}; add --no-odds to get just a shot, from lookahead or density"
                )),
                OddsError::NoLayout => {
                    Exit::usage(format!("{error}; use a larger --size or a smaller --fleet"))
                }
                OddsError::Impossible(..) => Exit::usage(error),
            })?;
        let shot = adviser.advise(seen, self.seed.draw()).map_err(|error| {
            let message = format!("{} gave no shot: {}", printable(&adviser.name), advised(&error));
            if error.is_refusal() { Exit::Usage(message) } else { Exit::Failed(message) }
        })?;
        Ok(Advice { odds, shot })
    }

    fn converse(
        &self,
        seen: &mut Observation,
        mut advice: Advice,
        adviser: &mut Shooter,
    ) -> Outcome {
        let mut console = Console::new();
        console.say(format!(
            "Rules: {}.\n{HELP}\n\n{}",
            seen.rules(),
            describe(seen, &advice, &adviser.name)
        ))?;
        while let Some(advised) = advice.shot {
            let mut next = seen.clone();
            let change = match console.ask(&format!("Answer for {advised}> "))?.as_str() {
                "quit" | "q" | "exit" => break,
                "help" | "?" | "" => Err(Exit::usage(HELP)),
                "undo" | "u" => {
                    next.pop().map(drop).ok_or(Exit::usage("There is no shot to take back."))
                }
                line => add_typed(line, advised, &mut next),
            };
            match change.and_then(|()| self.advise(&next, adviser)) {
                Ok(fresh) => {
                    *seen = next;
                    advice = fresh;
                    console.say(format!("\n{}", describe(seen, &advice, &adviser.name)))?;
                }
                Err(Exit::Usage(why)) => console.say(why)?,
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }
}

/// Adds an answer to the advised shot, or whole shots.
fn add_typed(line: &str, advised: Cell, seen: &mut Observation) -> Outcome {
    let long = |word| {
        [("m", "miss"), ("h", "hit"), ("s", "sunk")]
            .iter()
            .find(|pair| pair.0 == word)
            .map_or(word, |pair| pair.1)
    };
    let spelt_out = joined(line.split([' ', '=']).map(long), " ");
    let words = spelt_out.split([' ', ':']).filter(|word| !word.is_empty());
    let shots = match joined(words, ":").parse().ok() {
        Some(answer) => vec![Shot::new(advised, answer)],
        None => read_shots(&spelt_out)
            .map_err(|error| Exit::usage(format!("{error}. Type help for help.")))?,
    };
    add_shots(shots, seen)
}

fn add_shots(shots: Vec<Shot>, seen: &mut Observation) -> Outcome {
    for shot in shots {
        add_shot(shot, seen).map_err(|error| Exit::Usage(advised(&error)))?;
    }
    Ok(())
}

fn describe(seen: &Observation, advice: &Advice, adviser: &str) -> String {
    let picture = match &advice.odds {
        Some(odds) => format!(
            "Chance of a ship, in percent (o miss, X hit, # sunk, * advised):\n{}\n\nLayouts that fit: {}",
            board::heat_map(seen, odds, advice.shot),
            grouped(odds.layouts()),
        ),
        None => board::board(seen, &[]) + "\n",
    };
    let Some(cell) = advice.shot else {
        return format!(
            "{picture}\nThe fleet is sunk, in {}.",
            counted(seen.shots().len(), "shot")
        );
    };
    let chance =
        advice.odds.as_ref().map(|odds| format!(", {:.1}% to hit", 100.0 * odds.probability(cell)));
    format!(
        "{picture}\nAdvised shot: {cell} ({}{})",
        printable(adviser),
        chance.unwrap_or_default()
    )
}
