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

/// Returns true if the value has a cell or a direction, which are read under any name.
pub(super) fn has_place(value: &str, notation: Notation) -> bool {
    alphanumeric_words(&value.to_lowercase())
        .any(|word| notation.is_cell(word) || direction(word).is_some())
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
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(Ship, Token), BadInput> {
    let mut cells = Vec::new();
    let mut rows = Vec::new();
    let mut columns = Vec::new();
    let mut lengths = Vec::new();
    let mut directions = Vec::new();
    let mut axis = None;
    let mut name = String::new();
    for (role, value) in fields {
        let value = value.as_ref().trim_matches(is_separator).to_lowercase();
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
