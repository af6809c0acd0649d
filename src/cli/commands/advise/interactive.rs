//! `advise --interactive`: proposes each shot of a real game, and asks for its answer.

use super::{Advice, Advise, add_shots, describe};
use crate::board::{Announce, Answer, Cell, Shot};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::spinner::Spinner;
use crate::files::read_shots;
use crate::game::Shooter;
use crate::inference::Position;
use crate::text::joined;

pub(super) fn run(
    command: &Advise,
    position: &mut Position,
    mut advice: Advice,
    adviser: &mut Shooter,
) -> Outcome {
    let mut console = Console::new();
    let rules = position.seen().rules();
    let help = help(rules.announce());
    console.say(format!("Rules: {rules}.\n{help}\n\n{}", describe(&advice, &adviser.name)))?;
    while let Some(advised) = advice.shot {
        let mut next = position.clone();
        let change = match console.ask(&format!("Answer for {advised}> "))?.as_str() {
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
                console.say(format!("\n{}", describe(&advice, &adviser.name)))?;
            }
            Err(Exit::Usage(why)) => console.say(why)?,
            Err(other) => return Err(other),
        }
    }
    Ok(())
}

fn help(level: Announce) -> String {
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

/// Adds an answer to the advised shot, or whole shots.
fn add_typed(line: &str, advised: Cell, position: &mut Position) -> Outcome {
    let mut shots = read_shots(&spelt_out(line));
    if shots.is_err()
        && let Ok(answer) = spelt_out(line).parse()
    {
        shots = Ok(vec![Shot::new(advised, answer)]);
    }
    for shot in shots.map_err(|error| Exit::usage(format!("{error}. Type help for help.")))? {
        add_shots(vec![complete_sinking(shot, advised, position)?], position)?;
    }
    Ok(())
}

/// The line in standard notation: `m`, `h` and `s` become words, and `s 3` becomes `sunk:3`.
fn spelt_out(line: &str) -> String {
    if line.parse::<u8>().is_ok() {
        return format!("sunk:{line}");
    }
    let words: Vec<&str> = line.split([' ', '=', ':']).filter(|word| !word.is_empty()).collect();
    let mut text = String::new();
    for (index, &word) in words.iter().enumerate() {
        // In `sunk b2 miss`, B2 is the next shot, not the ship that sank.
        let is_next_shot = word.parse::<Cell>().is_ok()
            && words.get(index + 1).is_some_and(|next| full_word(next).parse::<Answer>().is_ok());
        let last = text.rsplit([' ', ',', ';']).next().unwrap_or_default();
        let detail = word.split([',', ';']).next().unwrap_or_default();
        let is_detail = !is_next_shot && format!("{last}:{detail}").parse::<Answer>().is_ok();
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
    position.seen().check(cell).map_err(|error| Exit::usage(format!("{error}.")))?;
    let _spinner = Spinner::start("Finding the ship");
    let length = shot.answer().sunk_length();
    match position.sinkings(cell, length)[..] {
        [answer] => Ok(Shot::new(cell, answer)),
        [] => Err(Exit::usage(format!(
            "No ship{} can sink at {cell} after the hits so far. Check the answer, or undo.",
            length.map_or(String::new(), |length| format!(" of length {length}"))
        ))),
        ref answers => {
            let start = if cell == advised { String::new() } else { format!("{cell}=") };
            let choices = joined(answers.iter().map(|answer| format!("{start}{answer}")), " or ");
            Err(Exit::usage(format!("Which ship sank? Type {choices}.")))
        }
    }
}
