//! The player's turn: asks until a shot is fired, and serves the other commands meanwhile.

use crate::board::{Cell, Observation, ShotError};
use crate::cli::commands::DEFAULT_ADVISER;
use crate::cli::console::Console;
use crate::cli::exit::Outcome;
use crate::cli::render::board;
use crate::cli::working::Working;
use crate::game::{Game, Resolver, Shooter};
use crate::inference::{Deductions, Odds};
use crate::text::{counted, joined};

pub(super) const INVITATION: &str =
    "Type a cell such as B2 to fire, or hint, heat, fleet, help or quit.";

/// The player at the keyboard.
pub(super) struct Person {
    adviser: Shooter,
    seed: u64,
}

impl Person {
    pub fn new(resolver: &Resolver<'_>, seed: u64) -> Outcome<Self> {
        Ok(Self { adviser: Shooter::of(&resolver.strategy(DEFAULT_ADVISER)?, 1)?, seed })
    }

    /// Whether the player fired. If not, they quit.
    pub fn take_turn(&mut self, console: &mut Console, game: &mut Game) -> Outcome<bool> {
        loop {
            let line = console.ask(&format!("Shot {}> ", game.shots() + 1))?;
            let seen = game.observation();
            let reply = match line.as_str() {
                "quit" | "q" | "exit" => return Ok(false),
                "" => INVITATION.into(),
                "help" | "?" => help(seen),
                "undo" => "A shot cannot be taken back.".into(),
                "hint" => self.hint(seen),
                "heat" => heat(seen),
                "fleet" | "status" => fleet(seen),
                cell => match objection(cell, game) {
                    Some(objection) => objection,
                    None => return Ok(true),
                },
            };
            console.say(reply)?;
        }
    }

    fn hint(&mut self, seen: &Observation) -> String {
        let _working = Working::on("Choosing a shot");
        match self.adviser.advise(seen, self.seed) {
            Ok(cell) => cell.map_or(String::new(), |cell| format!("Try {cell}.")),
            Err(error) => format!("No hint: {error}."),
        }
    }
}

/// Fires at the cell, or else says why not.
fn objection(text: &str, game: &mut Game) -> Option<String> {
    let last = game.observation().rules().last_cell();
    let cell = match text.parse::<Cell>() {
        Ok(cell) => cell,
        Err(error) => return Some(format!("{error}.")),
    };
    let error = game.shoot(cell).err()?;
    Some(match error {
        ShotError::OffBoard(_) => format!("{error}, which runs from A1 to {last}."),
        ShotError::Repeated(_) => format!("{error}. Choose another cell."),
    })
}

fn heat(seen: &Observation) -> String {
    let _working = Working::on("Counting layouts");
    match Odds::of(seen) {
        Ok(odds) => format!(
            "Chance of a ship in percent, over {}:\n{}",
            counted(odds.layouts(), "layout"),
            board::heat_map(seen, &odds, None)
        ),
        Err(error) => format!("No odds: {error}. Try hint."),
    }
}

/// Only what follows from the answers.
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
    format!(
        "Rules: {}.\n\
         B2     fire at row B, column 2 (also b2, 2B, B 2, or row and column: 2 2)\n\
         hint   the advised shot\n\
         heat   the exact odds for every cell\n\
         fleet  the ships that are afloat and sunk (also status)\n\
         quit   give up, and see the fleet\n\
         {}",
        seen.rules(),
        board::LEGEND
    )
}
