//! `advise`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::board::{Announce, Answer, Cell, Notation, Rules, Shot};
use crate::cli::args::{BotArgs, DEFAULT_ADVISER, Format, PositionArgs, RulesArgs, numbers};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome, note};
use crate::cli::render::{board, percent, print_plain};
use crate::cli::spinner::Spinner;
use crate::files::{add_shot, read_shots};
use crate::game::Shooter;
use crate::inference::{Counter, Odds, Position};
use crate::run::{Advice, Seed, explain};
use crate::strategy::Catalog;
use crate::text::{counted, grouped, joined, printable};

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

    /// For an adviser that uses randomness: a number, or random, which a real opponent cannot foresee
    #[arg(long, default_value = "0", value_parser = numbers::seed)]
    seed: Seed,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    #[command(flatten)]
    rules: RulesArgs,

    #[command(flatten)]
    file: PositionArgs,

    #[command(flatten)]
    bots: BotArgs,
}

impl Advise {
    pub fn run(mut self, catalog: &Catalog) -> Outcome {
        let rules = self.rules.rules()?;
        let config = self.bots.resolver(catalog, &rules).strategy(&self.strategy)?;
        let mut adviser = Shooter::of(&config, 1)?;
        let mut position = self.position(&rules)?;
        if matches!(self.seed, Seed::Random) {
            let seed = self.seed.draw();
            note(format!("--seed {seed} repeats this advice; keep it for the rest of this game"));
            self.seed = Seed::Fixed(seed);
        }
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
            let ending = run_interactive(&self, &mut position, advice, &mut adviser);
            let title = if position.is_from_grid() { "Shots since the grid" } else { "Position" };
            let shots =
                format!("{title}: {}", rules.notation().write(joined(position.given(), " ")));
            return ending.and(Console::plain().say(shots));
        }
        match self.format {
            Format::Text => Console::plain().say(describe(&advice)),
            Format::Json => print_plain(&advice.to_json()),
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
            position = self.file.read(path, rules)?;
        }
        for line in self.shots.join(" ").lines() {
            add_shots(
                read_shots(line, rules.notation()).map_err(|why| Exit::Usage(explain(&why)))?,
                &mut position,
            )?;
        }
        Ok(position)
    }

    fn advise(&self, position: &Position, adviser: &mut Shooter) -> Outcome<Advice> {
        let _spinner =
            Spinner::start(if self.no_odds { "Choosing a shot" } else { "Counting layouts" });
        Ok(Advice::of(position, adviser, self.seed.draw(), !self.no_odds)?)
    }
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

fn describe(advice: &Advice) -> String {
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
        "{picture}\nAdvised shot: {} ({}{})",
        seen.rules().notation().write(cell),
        printable(&advice.adviser),
        chance.unwrap_or_default()
    )
}

/// `--interactive`: proposes each shot of a real game, and asks for its answer.
fn run_interactive(
    command: &Advise,
    position: &mut Position,
    mut advice: Advice,
    adviser: &mut Shooter,
) -> Outcome {
    let mut console = Console::new();
    let rules = position.seen().rules();
    let notation = rules.notation();
    let help = interactive_help(rules.announce());
    console.say(format!("Rules: {rules}.\n{help}\n\n{}", describe(&advice)))?;
    while let Some(advised) = advice.shot {
        let mut next = position.clone();
        let change =
            match console.ask(&format!("Answer for {}> ", notation.write(advised)))?.as_str() {
                "quit" | "q" | "exit" => break,
                "help" | "?" | "" => Err(Exit::usage(&help)),
                "undo" | "u" => {
                    next.pop().map(drop).ok_or(Exit::usage("There is no shot to take back."))
                }
                line => add_typed(line, advised, &mut next),
            };
        match change.and_then(|()| command.advise(&next, adviser)) {
            Ok(fresh) => {
                *position = next;
                advice = fresh;
                console.say(format!("\n{}", describe(&advice)))?;
            }
            Err(Exit::Usage(why)) => console.say(why)?,
            Err(other) => return Err(other),
        }
    }
    Ok(())
}

fn interactive_help(level: Announce) -> String {
    let answers = match level {
        Announce::None => "miss or hit (or m, h).",
        Announce::Sunk => "miss, hit or sunk (or m, h, s).",
        Announce::Length => "miss, hit, sunk or sunk:3 (or m, h, s, 3).",
        Announce::Cells => {
            "miss, hit or sunk (or m, h, s).\nYou will be asked if it is unclear which ship sank."
        }
        Announce::HitLength => "miss, hit:3 or sunk (or m, h 3, s).",
    };
    format!(
        "Type the answer to the advised shot: {answers}\n\
         If you fired elsewhere, type that shot with its answer, as in F6=miss.\n\
         undo takes a shot back, and quit ends."
    )
}

/// Records a typed line: the answer to the advised shot, or whole shots such as `E5=miss`.
fn add_typed(line: &str, advised: Cell, position: &mut Position) -> Outcome {
    let notation = position.seen().rules().notation();
    let line = spelt_out(line, notation);
    let mut shots = read_shots(&line, notation);
    if shots.is_err()
        && let Ok(answer) = notation.answer(&line)
    {
        shots = Ok(vec![Shot::new(advised, answer)]);
    }
    for shot in shots.map_err(|error| Exit::usage(format!("{error}. Type help for help.")))? {
        add_shots(vec![complete_sinking(shot, advised, position)?], position)?;
    }
    Ok(())
}

/// The line in standard notation: `m`, `h` and `s` become words, and `s 3` becomes `sunk:3`.
fn spelt_out(line: &str, notation: Notation) -> String {
    if line.parse::<u8>().is_ok() {
        return format!("sunk:{line}");
    }
    let words: Vec<&str> = line.split([' ', '=', ':']).filter(|word| !word.is_empty()).collect();
    let mut text = String::new();
    for (index, &word) in words.iter().enumerate() {
        // In `sunk b2 miss`, B2 is the next shot, not the ship that sank.
        let is_next_shot = notation.is_cell(word)
            && words.get(index + 1).is_some_and(|next| notation.answer(full_word(next)).is_ok());
        let last = text.rsplit([' ', ',', ';']).next().unwrap_or_default();
        let detail = word.split([',', ';']).next().unwrap_or_default();
        let is_detail = !is_next_shot && notation.answer(&format!("{last}:{detail}")).is_ok();
        text += if is_detail { ":" } else { " " };
        text += full_word(word);
    }
    text
}

fn full_word(word: &str) -> &str {
    match word {
        "m" => "miss",
        "h" => "hit",
        "s" => "sunk",
        other => other,
    }
}

/// Completes a sinking that was typed without the length or the cells that the rules announce. It is
/// an error if several ships could have sunk.
fn complete_sinking(shot: Shot, advised: Cell, position: &Position) -> Outcome<Shot> {
    let cell = shot.cell();
    let says_less = matches!(
        (shot.answer(), position.seen().rules().announce()),
        (Answer::Sunk, Announce::Length | Announce::HitLength | Announce::Cells)
            | (Answer::SunkLength(_), Announce::Cells)
    );
    if !says_less {
        return Ok(shot);
    }
    let notation = position.seen().rules().notation();
    let refusal = |why: String| Exit::Usage(notation.write(why));
    position.seen().check(cell).map_err(|error| refusal(format!("{error}.")))?;
    let _spinner = Spinner::start("Finding the ship");
    let length = shot.answer().sunk_length();
    match position.sinkings(cell, length)[..] {
        [answer] => Ok(Shot::new(cell, answer)),
        [] => Err(refusal(format!(
            "No ship{} can sink at {cell} after the hits so far. Check the answer, or undo.",
            length.map_or(String::new(), |length| format!(" of length {length}"))
        ))),
        ref answers => {
            let start = if cell == advised { String::new() } else { format!("{cell}=") };
            let choices = joined(answers.iter().map(|answer| format!("{start}{answer}")), " or ");
            Err(refusal(format!("Which ship sank? Type {choices}.")))
        }
    }
}
