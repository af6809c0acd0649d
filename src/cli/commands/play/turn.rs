//! What every kind of `play` shares. Above all that is the person's turn, which asks until a shot is
//! fired, and answers other commands meanwhile.

use crate::board::{Observation, ShotError};
use crate::cli::args::{self, DEFAULT_ADVISER};
use crate::cli::console::Console;
use crate::cli::exit::Outcome;
use crate::cli::render::board;
use crate::cli::spinner::Spinner;
use crate::game::{Dealer, Game, Resolver, Shooter};
use crate::inference::{Deductions, Odds};
use crate::text::{counted, joined};

pub(super) const INSTRUCTIONS: &str =
    "Type a cell such as B2 to fire, or hint, heat, fleet, help or quit.";

/// What the solo game and the two-player game both need.
pub(super) struct Context<'a> {
    pub console: Console,
    pub resolver: Resolver<'a>,
    pub person: Person,
    /// Deals the computer's fleet. `number` says which of its games to begin with.
    pub dealer: Dealer,
    pub number: u64,
    /// The flags that hide the same fleet again.
    pub flags: Vec<String>,
}

impl Context<'_> {
    /// Prints the command that plays the same game or match again, with `more` arguments.
    pub fn offer_rematch(&self, what: &str, more: &[&str]) -> Outcome {
        let command = args::command_line(&[&["play"], more].concat(), self.flags.clone());
        self.console.say(format!("To play this {what} again:\n  {command}\n"))
    }
}

/// The person at the keyboard.
pub(super) struct Person {
    adviser: Shooter,
    seed: u64,
}

impl Person {
    pub fn new(resolver: &Resolver<'_>, seed: u64) -> Outcome<Self> {
        Ok(Self { adviser: Shooter::of(&resolver.strategy(DEFAULT_ADVISER)?, 1)?, seed })
    }

    /// Returns true if the person fired, and false if they quit.
    pub fn take_turn(&mut self, console: &mut Console, game: &mut Game) -> Outcome<bool> {
        loop {
            let line = console.ask(&format!("Shot {}> ", game.shots() + 1))?;
            let seen = game.observation();
            let reply = match line.as_str() {
                "quit" | "q" | "exit" => return Ok(false),
                "" => INSTRUCTIONS.into(),
                "help" | "?" => help(seen),
                "undo" => "A shot cannot be taken back.".into(),
                "hint" => self.hint(seen),
                "heat" => heat(seen),
                "fleet" | "status" => fleet(seen),
                cell => match fire(cell, game) {
                    Ok(()) => return Ok(true),
                    Err(why) => why,
                },
            };
            console.say(reply)?;
        }
    }

    fn hint(&mut self, seen: &Observation) -> String {
        let _spinner = Spinner::start("Choosing a shot");
        match self.adviser.advise(seen, self.seed) {
            Ok(None) => String::new(),
            Ok(Some(cell)) => format!("Try {}.", seen.rules().notation().write(cell)),
            Err(error) => format!("No hint: {error}."),
        }
    }
}

/// Fires at the cell in `text`. The error tells the person why that is not possible.
fn fire(text: &str, game: &mut Game) -> Result<(), String> {
    let last = game.observation().rules().last_cell();
    let notation = game.observation().rules().notation();
    let cell = notation.cell(text).map_err(|error| format!("{error}."))?;
    let why = match game.shoot(cell) {
        Ok(_) => return Ok(()),
        Err(error @ ShotError::OffBoard(_)) => format!("{error}, which runs from A1 to {last}."),
        Err(error @ ShotError::Repeated(_)) => format!("{error}. Choose another cell."),
    };
    Err(notation.write(why))
}

fn heat(seen: &Observation) -> String {
    let _spinner = Spinner::start("Counting layouts");
    match Odds::of(seen) {
        Ok(odds) => format!(
            "Chance of a ship in percent, over {}:\n{}",
            counted(odds.layouts(), "layout"),
            board::heat_map(seen, &odds, None)
        ),
        Err(error) => format!("No odds: {error}. Try hint."),
    }
}

/// Lists the ships that are afloat and sunk, as far as the answers prove it.
fn fleet(seen: &Observation) -> String {
    let Some(Deductions { afloat, sunk, in_doubt, .. }) = Deductions::of(seen) else {
        return String::new();
    };
    let told = seen.shots().iter().filter(|shot| shot.is_sunk()).count();
    let doubt = match told.saturating_sub(sunk.len()) {
        0 => "Afloat or sunk".into(),
        more => format!("In doubt, with {more} of them sunk"),
    };
    let mut lines = Vec::new();
    for (title, lengths) in [("Afloat", afloat), (&doubt, in_doubt), ("Sunk", sunk)] {
        if !lengths.is_empty() {
            lines.push(format!("{title}: {}.", joined(lengths, ", ")));
        }
    }
    lines.join("\n")
}

fn help(seen: &Observation) -> String {
    let notation = seen.rules().notation();
    let cell = if notation.has_lettered_columns() {
        "column B, row 2 (also b2, 2B or B 2)".into()
    } else {
        let row = 1 + notation.first_number();
        format!("row B, column 2 (also b2, 2B, B 2, or row and column: {row} 2)")
    };
    format!(
        "Rules: {}.\n\
         B2     fire at {cell}\n\
         hint   the advised shot\n\
         heat   the exact odds for every cell\n\
         fleet  the ships that are afloat and sunk (also status)\n\
         quit   give up, and see the fleet\n\
         {}",
        seen.rules(),
        board::LEGEND
    )
}
