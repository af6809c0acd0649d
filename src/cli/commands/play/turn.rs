//! The player's turn: asks until a shot is fired, and serves `hint`, `heat` and `help` meanwhile.

use crate::board::{Board, Cell, NotationError, Observation, Shot, ShotError};
use crate::cli::commands::adviser::{Adviser, DEFAULT_ADVISER};
use crate::cli::console::Console;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::board;
use crate::game::Lineup;
use crate::inference::Odds;
use crate::text::counted;

pub(super) const INVITATION: &str = "Type a cell such as B2 to fire, or hint, heat, help or quit.";

pub(super) struct Shooter {
    adviser: Adviser,
}

impl Shooter {
    pub fn new(lineup: &Lineup<'_>, seed: u64) -> Outcome<Self> {
        Ok(Self { adviser: Adviser::new(DEFAULT_ADVISER, lineup, seed).map_err(Exit::usage)? })
    }

    /// Whether the player fired. If not, they quit.
    pub fn take_turn(&mut self, console: &mut Console, target: &mut Board) -> Outcome<bool> {
        loop {
            let line = console.ask(&format!("Shot {}> ", target.shots_used() + 1))?;
            let seen = target.observation();
            let reply = match line.as_str() {
                "quit" | "q" | "exit" => return Ok(false),
                "" => INVITATION.into(),
                "help" | "?" => help(seen),
                "undo" => "A shot cannot be taken back.".into(),
                "hint" => self.hint(seen),
                "heat" => heat(seen),
                cell => match fire(cell, target) {
                    Ok(_) => return Ok(true),
                    Err(hint) => hint,
                },
            };
            console.say(reply)?;
        }
    }

    fn hint(&mut self, seen: &Observation) -> String {
        match self.adviser.shot(seen) {
            Ok(cell) => cell.map_or(String::new(), |cell| format!("Try {cell}.")),
            Err(error) => format!("No hint: {error}."),
        }
    }
}

fn fire(text: &str, target: &mut Board) -> Result<Shot, String> {
    let last = target.observation().rules().last_cell();
    let cell: Cell = text.parse().map_err(|error: NotationError| format!("{error}."))?;
    target.fire(cell).map_err(|error| match error {
        ShotError::OffBoard(_) => format!("{error}, which runs from A1 to {last}."),
        ShotError::Repeated(_) => format!("{error}. Choose another cell."),
    })
}

fn heat(seen: &Observation) -> String {
    match Odds::of(seen) {
        Ok(odds) => format!(
            "Chance of a ship in percent, over {}:\n{}",
            counted(odds.layouts(), "layout"),
            board::heat_map(seen, &odds, None)
        ),
        Err(error) => format!("No odds: {error}. Try hint."),
    }
}

fn help(seen: &Observation) -> String {
    format!(
        "Rules: {}.\n\
         B2     fire at row B, column 2 (also b2, 2B, B 2, or row and column: 2 2)\n\
         hint   the advised shot\n\
         heat   the exact odds for every cell\n\
         quit   give up, and see the fleet\n\
         {}",
        seen.rules(),
        board::LEGEND
    )
}
