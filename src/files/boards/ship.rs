//! Reads one ship from the fields of a line, a table's row or a JSON object.

use super::fleets::Boards;
use crate::board::{Cell, Direction, Notation, Ship};
use crate::files::BadInput;
use crate::files::role::{BARE_NUMBERS, Role, read_index, read_number};
use crate::files::tokens::{Token, alphanumeric_words};
use crate::text::{is_separator, words};

/// Returns true if the text has a cell in it, and is not a layout of several ships.
pub(super) fn is_ship(text: &str, notation: Notation) -> bool {
    let ships = words(text).filter(|word| notation.ship(word).is_ok());
    let is_layout =
        ships.clone().count() > 1 && ships.clone().any(|ship| ship.contains(['-', '–']));
    !is_layout && alphanumeric_words(text).any(|word| notation.is_cell(word))
}

/// One value that describes a ship, with the name of its column or key, if it has one.
pub(super) struct Field {
    pub name: String,
    pub role: Role,
    pub value: String,
}

impl Field {
    pub fn new(name: &str, role: Role, value: &str) -> Self {
        Self { name: name.into(), role, value: value.trim_matches(is_separator).into() }
    }

    /// The text that names the ship or its owner, and is no part of the ship's place. A field with no
    /// name may be a whole line, so each of its words counts alone.
    pub fn labels(&self, notation: Notation) -> Vec<&str> {
        let value = &self.value[..];
        let is_place =
            |word: &str| notation.is_cell(word) || direction(&word.to_lowercase()).is_some();
        match self.role {
            Role::Name if !value.contains('-') || !is_ship(value, notation) => vec![value],
            Role::Unnamed => alphanumeric_words(value)
                .filter(|word| !is_place(word) && !word.starts_with(char::is_numeric))
                .collect(),
            Role::Unknown | Role::Answer | Role::Fleet
                if !alphanumeric_words(value).any(is_place) =>
            {
                vec![value]
            }
            _ => Vec::new(),
        }
    }

    /// Returns true if its name says that a cell is some other part of a ship than the start.
    fn is_past_start(&self) -> bool {
        let name = self.name.to_lowercase();
        let has_part = |part: &&str| name.starts_with(part) || name.ends_with(part);
        !self.value.is_empty()
            && ["end", "stern", "tail", "center", "centre", "middle"].iter().any(has_part)
    }
}

fn direction(word: &str) -> Option<Direction> {
    match word {
        "h" | "horizontal" | "across" | "right" => Some(Direction::Across),
        "v" | "vertical" | "down" => Some(Direction::Down),
        _ => None,
    }
}

/// Returns the ship that the fields describe, and its name.
pub(super) fn read_ship(
    fields: &[Field],
    boards: &mut Boards<'_>,
) -> Result<(Ship, Token), BadInput> {
    let mut cells = Vec::new();
    let mut rows = Vec::new();
    let mut columns = Vec::new();
    let mut lengths = Vec::new();
    let mut directions = Vec::new();
    let mut axis = None;
    let mut name = String::new();
    for Field { role, value, .. } in fields {
        let value = value.to_lowercase();
        match *role {
            _ if value.is_empty() => {}
            Role::Owner => {}
            Role::Row => rows.push(coordinate(&value, boards)?),
            Role::Column => columns.push(coordinate(&value, boards)?),
            Role::Length => lengths.push(read_number(&value)?),
            Role::Name if !value.contains('-') || !is_ship(&value, boards.notation) => {
                name += &value
            }
            Role::Runs(way) if ["true", "1"].contains(&&*value) => directions.push(way),
            Role::Runs(way) if ["false", "0"].contains(&&*value) => {
                directions.extend(Direction::BOTH.into_iter().find(|&other| other != way))
            }
            _ => {
                for word in alphanumeric_words(&value) {
                    match (word, boards.notation.cell(word)) {
                        (_, Ok(cell)) => cells.push(cell),
                        (_, Err(error)) if error.is_off_every_board() => return Err(error.into()),
                        _ if let Some(way) = direction(word) => directions.push(way),
                        ("x", _) if *role == Role::Place => axis = Some(Direction::Across),
                        ("y", _) if *role == Role::Place => axis = Some(Direction::Down),
                        _ if *role != Role::Unnamed => {}
                        _ if word.starts_with(char::is_numeric) => lengths.push(read_number(word)?),
                        _ => name += word,
                    }
                }
            }
        }
    }
    cells.extend(rows.iter().zip(&columns).map(|(&row, &column)| Cell::at(row, column)));
    // A column named `ship` may hold whole ships, and so one of a single cell.
    if cells.is_empty() {
        cells.extend(boards.notation.cell(&name));
    }
    cells.sort_unstable();
    if cells.len() == 1 && directions.is_empty() && !lengths.is_empty() {
        directions.extend(axis);
    }
    let ship = match (&cells[..], &directions[..], &lengths[..]) {
        _ if rows.len() != columns.len() => Err("give each row a column"),
        ([_], [_], []) | ([], [_], [_, _]) => {
            Err("it has no length, and editions differ on what a name means; write it as in A2 H 3")
        }
        ([], _, [] | [_]) => Err("it has no cell; write it as in A2-A4 or A2 H 3"),
        ([], ..) => Err(BARE_NUMBERS),
        (&[cell], [], [] | [1]) => Ok(Ship::single(cell)),
        ([_], ..) if fields.iter().any(Field::is_past_start) => {
            Err("give its start, which is its top or left end")
        }
        (&[start], &[way], &[length]) => Ship::new(start, length, way).ok_or("it fits on no board"),
        ([_], ..) => Err("give its start one length and one direction, H or V"),
        (&[start, .., end], ..) => Ship::between(start, end)
            .filter(|ship| cells.len() == 2 || ship.cells().eq(cells.iter().copied()))
            .filter(|ship| lengths.iter().all(|&length| length == ship.length()))
            .filter(|ship| {
                ship.length() == 1 || directions.iter().all(|&way| way == ship.direction())
            })
            .ok_or("its cells must lie in one line, and agree with any length and direction"),
    };
    Ok((ship.map_err(BadInput::new)?, Token::new(&name)))
}

/// Reads a row or a column, and records the lowest that is written as a number.
fn coordinate(text: &str, boards: &mut Boards<'_>) -> Result<usize, BadInput> {
    if let Ok(number) = read_number(text) {
        boards.least_number = Some(boards.least_number.map_or(number, |least| least.min(number)));
    }
    read_index(text, boards.first_number)
}
