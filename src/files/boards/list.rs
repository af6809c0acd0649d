//! Lists of ships: one ship or one cell at a time, as lines of text, rows of a table or JSON.

use super::fleets::Boards;
use crate::board::{Cell, Direction, Layout, Notation, Remedy, Rules, Ship};
use crate::files::role::{BARE_NUMBERS, Role, read_index, read_number};
use crate::files::tokens::{
    FIELD_SEPARATORS, Token, alphanumeric_words, fields, is_comment, uncommented,
};
use crate::files::{BadInput, BadLine};
use crate::text::{is_separator, quoted, words};

/// Returns true if the text has a cell in it, and is not a layout of several ships.
pub(super) fn is_ship(text: &str, notation: Notation) -> bool {
    let ships = words(text).filter(|word| notation.ship(word).is_ok());
    let is_layout =
        ships.clone().count() > 1 && ships.clone().any(|ship| ship.contains(['-', '–']));
    !is_layout && alphanumeric_words(text).any(|word| notation.is_cell(word))
}

/// The role of each column, if the line is a table's header.
fn header(text: &str, notation: Notation) -> Option<Vec<Role>> {
    let roles: Vec<Role> = fields(text).into_iter().map(Role::of).collect();
    let known = roles.iter().filter(|role| role.describes_ship()).count();
    (known > 1 && !is_ship(text, notation)).then_some(roles)
}

/// Returns true if the line could be a grid's row with words for marks, and so is not a title.
fn is_as_wide_as_a_row(text: &str, rules: &Rules) -> bool {
    let filled = text.split(FIELD_SEPARATORS).filter(|field| !field.trim().is_empty());
    filled.count() >= rules.width().max(2)
}

/// The lines with their numbers, without comments and blank lines.
fn content_lines(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(content.lines().map(uncommented));
    lines.filter(|(_, text)| alphanumeric_words(text).next().is_some() && !is_comment(text))
}

/// Returns true if a header or a ship is among the first lines of the file.
pub(super) fn is_list(content: &str, notation: Notation) -> bool {
    content_lines(content)
        .take(4)
        .any(|(_, text)| header(text, notation).is_some() || is_ship(text, notation))
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let notation = boards.notation;
    let mut roles = Vec::new();
    let mut first_line = 1;
    for (line, text) in content_lines(content) {
        if boards.listed.is_empty() {
            first_line = line;
        }
        let values = fields(text);
        if let Some(header) = header(text, notation) {
            roles = header;
        } else if let Some(layout) = notation.layout(text).ok().filter(|_| !is_ship(text, notation))
        {
            finish_fleet(boards).map_err(|cause| cause.at(first_line))?;
            boards.add(&layout).map_err(|cause| cause.at(line))?;
        } else {
            let fields = if values.len() == roles.len() {
                roles.iter().copied().zip(values).collect()
            } else {
                vec![(Role::Unnamed, text)]
            };
            // A title may stand between two fleets. But if a fleet has only one ship, the line
            // might be a damaged ship, so then only the first fleet may have a title.
            let is_between_fleets = boards.listed.is_empty()
                && (boards.ships.is_empty() || boards.rules.fleet().len() > 1);
            let is_title = is_between_fleets
                && !is_ship(text, notation)
                && alphanumeric_words(text).filter(|word| word.len() < 3).count() < 2
                && !is_as_wide_as_a_row(text, boards.rules);
            if !is_title {
                add_ship(text, &fields, boards).map_err(|cause| cause.at(line))?;
            }
        }
    }
    finish_fleet(boards).map_err(|cause| cause.at(first_line))
}

/// Reads the fields as a ship, or as one cell of a named ship. `text` is quoted in any error.
pub(super) fn add_ship(
    text: &str,
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let ship = read_ship(fields, boards)
        .map_err(|why| why.after(&format!("{} is not a ship", quoted(text.trim()))))?;
    boards.listed.push(ship);
    let cells: usize = boards.listed.iter().map(|(ship, _)| ship.length()).sum();
    if cells >= boards.rules.ship_cells() { finish_fleet(boards) } else { Ok(()) }
}

/// Adds the ships or cells that were listed since the last board, as one board.
pub(super) fn finish_fleet(boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let listed = std::mem::take(&mut boards.listed);
    let mut cells: Vec<_> = listed.iter().map(|&(ship, name)| (ship.start(), name)).collect();
    cells.sort_unstable();
    if listed.iter().any(|(ship, _)| ship.length() > 1) {
        boards.add(&listed.into_iter().map(|(ship, _)| ship).collect::<Layout>())
    } else if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Err(BadInput::new(format!("its fleet lists {} twice", boards.notation.write(pair[0].0)))
            .with_remedy(Remedy::CheckFleet))
    } else if cells.is_empty() {
        Ok(())
    } else {
        boards.add_cells(&cells)
    }
}

/// Returns the ship that the fields describe, and its name.
fn read_ship(
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(Ship, Token), BadInput> {
    let mut cells = Vec::new();
    let mut rows = Vec::new();
    let mut columns = Vec::new();
    let mut lengths = Vec::new();
    let mut directions = Vec::new();
    let mut name = String::new();
    for (role, value) in fields {
        let value = value.as_ref().trim_matches(is_separator).to_lowercase();
        match *role {
            _ if value.is_empty() => {}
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
                        ("h" | "horizontal" | "across" | "right", _) => {
                            directions.push(Direction::Across)
                        }
                        ("v" | "vertical" | "down", _) => directions.push(Direction::Down),
                        _ if *role != Role::Unnamed => {}
                        _ if word.starts_with(char::is_numeric) => lengths.push(read_number(word)?),
                        _ => name += word,
                    }
                }
            }
        }
    }
    cells.extend(rows.iter().zip(&columns).map(|(&row, &column)| Cell::at(row, column)));
    cells.sort_unstable();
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
