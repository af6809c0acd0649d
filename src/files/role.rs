//! What the name of a column, or a JSON key, says about its values.

use super::BadInput;
use super::tokens::whole_number;
use crate::board::{Direction, MAX_SIDE};
use crate::text::quoted;

/// The advice for cells that are written as two numbers with no names.
pub(super) const BARE_NUMBERS: &str =
    "bare numbers do not say which is the row, so write cells as A1, or name them row and column";

/// What a field holds, judging by its column's name or its JSON key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Row,
    Column,
    Length,
    Name,
    /// True or false: the ship runs in this direction.
    Runs(Direction),
    /// Cells and directions, such as `A1` and `down`, which need no name to be understood.
    Place,
    /// Whose fleet a ship is in, or of which game.
    Owner,
    /// A whole layout, or else a name.
    Fleet,
    /// The answer to a shot.
    Answer,
    /// A field whose name is not recognised. Only cells and directions are taken from it.
    Unknown,
    /// A field with no name. Its numbers are lengths, and its other words name the ship.
    Unnamed,
}

impl Role {
    pub fn describes_ship(self) -> bool {
        !matches!(self, Self::Owner | Self::Fleet | Self::Answer | Self::Unknown)
    }

    pub fn of(key: &str) -> Self {
        // A column `player 1` holds that player's ships, and not the names of players.
        let is_numbered = key.contains(|each: char| each.is_ascii_digit());
        let key = key.to_lowercase().replace(|each: char| !each.is_alphabetic(), "");
        let ending =
            ["id", "name", "number", "no", "index"].iter().find_map(|each| key.strip_suffix(each));
        match ending.unwrap_or(&key) {
            "owner" | "player" | "team" | "user" | "game" | "match" if !is_numbered => {
                return Self::Owner;
            }
            "layout" | "fleet" | "board" | "ships" => return Self::Fleet,
            _ => {}
        }
        let affixes = ["start", "end", "from", "to", "ship", "is"];
        let stem =
            affixes.iter().find_map(|each| key.strip_prefix(each).or(key.strip_suffix(each)));
        match stem.filter(|stem| !stem.is_empty()).unwrap_or(&key) {
            "row" | "y" => Self::Row,
            "column" | "col" | "x" => Self::Column,
            "length" | "len" | "size" => Self::Length,
            "name" | "ship" | "id" | "type" => Self::Name,
            "horizontal" => Self::Runs(Direction::Across),
            "vertical" => Self::Runs(Direction::Down),
            "start" | "end" | "from" | "to" | "cell" | "cells" | "position" | "positions"
            | "coordinates" | "coords" | "direction" | "orientation" => Self::Place,
            "result" | "answer" | "outcome" => Self::Answer,
            _ => Self::Unknown,
        }
    }
}

pub(super) fn read_number(text: &str) -> Result<usize, BadInput> {
    let number = whole_number(text).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| BadInput::new(format!("{} is not a whole number from 0 up", quoted(text))))
}

/// Reads a row or a column, as a letter or a number. Returns its index from 0.
pub(super) fn read_index(text: &str, first_number: usize) -> Result<usize, BadInput> {
    if let &[letter @ (b'a'..=b'z' | b'A'..=b'Z')] = text.as_bytes() {
        return Ok(usize::from(letter.to_ascii_lowercase() - b'a'));
    }
    let number = read_number(text)?;
    let index = number.checked_sub(first_number).filter(|&index| index < MAX_SIDE);
    index.ok_or_else(|| {
        BadInput::new(format!("counting from {first_number}, {number} is off the board"))
    })
}
