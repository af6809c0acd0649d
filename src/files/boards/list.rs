//! Ships that are listed one by one, in lines, under a header or in JSON, and gathered into fleets.

use super::fleets::{self, Boards};
use crate::board::{Cell, Direction, Layout, Remedy, Rules, Ship};
use crate::files::grid::row::Square;
use crate::files::tokens::{is_comment, uncommented, whole_number};
use crate::files::{BadInput, BadLine};
use crate::text::{is_separator, quoted};

pub(super) const BARE_NUMBERS: &str =
    "bare numbers do not say which is the row, so write cells as A1, or name them row and column";

/// What a field's name says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Row,
    Column,
    Length,
    Name,
    /// Whether the ship runs this way.
    Runs(Direction),
    /// Cells and directions, which speak for themselves.
    Place,
    Unknown,
    Unnamed,
}

impl Role {
    pub fn of(key: &str) -> Self {
        let key = key.to_lowercase().replace(|each: char| !each.is_alphabetic(), "");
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
            _ => Self::Unknown,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether the text has a cell, and is not a layout of several ships.
pub(super) fn is_ship(text: &str) -> bool {
    let is_whole = |word: &&str| word.parse::<Ship>().is_ok();
    let ships = text.split(is_separator).filter(is_whole);
    let is_layout =
        ships.clone().count() > 1 && ships.clone().any(|ship| ship.contains(['-', '–']));
    !is_layout && words(text).any(|word| word.parse::<Cell>().is_ok())
}

fn fields(text: &str) -> Vec<&str> {
    let separator = [';', '\t', '|', ','].into_iter().find(|&each| text.contains(each));
    separator.map_or_else(|| text.split_whitespace().collect(), |each| text.split(each).collect())
}

fn header(text: &str) -> Option<Vec<Role>> {
    let roles: Vec<Role> = fields(text).into_iter().map(Role::of).collect();
    let known = roles.iter().filter(|&&role| role != Role::Unknown).count();
    (known > 1 && !is_ship(text)).then_some(roles)
}

/// Such a line may be a grid's row of words, so it is no title.
fn is_as_wide_as_a_row(text: &str, rules: &Rules) -> bool {
    let filled = text.split([',', ';', '\t']).filter(|field| !field.trim().is_empty());
    filled.count() >= rules.width().max(2)
}

fn lines(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(content.lines().map(uncommented));
    lines.filter(|(_, text)| words(text).next().is_some() && !is_comment(text))
}

/// Whether a header or a ship comes first, after any title.
pub(super) fn begins(content: &str) -> bool {
    lines(content).take(4).any(|(_, text)| header(text).is_some() || is_ship(text))
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let mut roles = Vec::new();
    let mut first_line = 1;
    for (line, text) in lines(content) {
        first_line = if boards.gathered.is_empty() { line } else { first_line };
        let values = fields(text);
        if let Some(header) = header(text) {
            roles = header;
        } else if let Some(layout) = text.parse().ok().filter(|_| !is_ship(text)) {
            finish(boards).map_err(|cause| cause.at(first_line))?;
            boards.add(&layout).map_err(|cause| cause.at(line))?;
        } else {
            let fields = if values.len() == roles.len() {
                roles.iter().copied().zip(values).collect()
            } else {
                vec![(Role::Unnamed, text)]
            };
            // A title stands between fleets. Among fleets of one ship, it might be a damaged one.
            let is_between = boards.gathered.is_empty()
                && (boards.ships.is_empty() || boards.rules.fleet().len() > 1);
            let is_title = is_between
                && !is_ship(text)
                && words(text).filter(|word| word.len() < 3).count() < 2
                && !is_as_wide_as_a_row(text, boards.rules);
            if !is_title {
                gather(text, &fields, boards).map_err(|cause| cause.at(line))?;
            }
        }
    }
    finish(boards).map_err(|cause| cause.at(first_line))
}

/// Takes the fields of `text` as a ship, or as one cell of a named ship.
pub(super) fn gather(
    text: &str,
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let ship = ship(fields, boards)
        .map_err(|why| BadInput::new(format!("{} is not a ship: {why}", quoted(text.trim()))))?;
    boards.gathered.push(ship);
    let cells: usize = boards.gathered.iter().map(|(ship, _)| ship.length()).sum();
    if cells >= boards.rules.ship_cells() { finish(boards) } else { Ok(()) }
}

/// Adds what was gathered as a board.
pub(super) fn finish(boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let gathered = std::mem::take(&mut boards.gathered);
    let mut marks: Vec<_> = gathered.iter().map(|&(ship, name)| (ship.start(), name)).collect();
    marks.sort_unstable();
    if gathered.iter().any(|(ship, _)| ship.length() > 1) {
        boards.add(&gathered.into_iter().map(|(ship, _)| ship).collect::<Layout>())
    } else if let Some(pair) = marks.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Err(BadInput::new(format!("its fleet lists {} twice", pair[0].0))
            .with_remedy(Remedy::CheckFleet))
    } else if marks.is_empty() {
        Ok(())
    } else {
        fleets::split(&marks, boards)
    }
}

fn ship(
    fields: &[(Role, impl AsRef<str>)],
    boards: &mut Boards<'_>,
) -> Result<(Ship, Square), BadInput> {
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
            Role::Length => lengths.push(number(&value)?),
            Role::Name if !value.contains('-') || !is_ship(&value) => name += &value,
            Role::Runs(way) if ["true", "1"].contains(&&*value) => directions.push(way),
            Role::Runs(way) if ["false", "0"].contains(&&*value) => {
                directions.extend(Direction::BOTH.into_iter().find(|&other| other != way))
            }
            _ => {
                for word in words(&value) {
                    match (word, word.parse::<Cell>()) {
                        (_, Ok(cell)) => cells.push(cell),
                        (_, Err(error)) if error.is_off_every_board() => return Err(error.into()),
                        ("h" | "horizontal" | "across" | "right", _) => {
                            directions.push(Direction::Across)
                        }
                        ("v" | "vertical" | "down", _) => directions.push(Direction::Down),
                        _ if *role != Role::Unnamed => {}
                        _ if word.starts_with(char::is_numeric) => lengths.push(number(word)?),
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
    Ok((ship.map_err(BadInput::new)?, Square::named(&name)))
}

fn number(text: &str) -> Result<usize, BadInput> {
    let number = whole_number(text).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| BadInput::new(format!("{} is not a whole number from 0 up", quoted(text))))
}

/// A row or a column, from 0.
fn coordinate(text: &str, boards: &mut Boards<'_>) -> Result<usize, BadInput> {
    if let &[letter @ b'a'..=b'z'] = text.as_bytes() {
        return Ok(usize::from(letter - b'a'));
    }
    let number = number(text)?;
    boards.least = Some(boards.least.map_or(number, |least| least.min(number)));
    let index = number.checked_sub(boards.base).filter(|&index| index < crate::board::MAX_SIDE);
    index.ok_or_else(|| {
        BadInput::new(format!("counting from {}, {number} is off the board", boards.base))
    })
}
