//! Reads cells, ships, layouts, answers and shots from text.

use std::str::FromStr;

use thiserror::Error;

use super::{Answer, Cell, Layout, MAX_SIDE, Ship, Shot};
use crate::text::{quoted, words};

impl FromStr for Cell {
    type Err = NotationError;

    /// Reads `C7`, `c7`, `C 7`, `c,7`, `7C`, `C07`, or row and column from 1: `3 7`, `3,7`.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let text = text.trim();
        let error = |hint| NotationError::new(text, "a cell", hint);
        let Some((row, column)) = coordinates(text) else {
            let hint = "give a row letter and a column number, such as C7";
            return Err(error(if is_cyrillic(text) { CYRILLIC } else { hint }));
        };
        if row == 0 || column == 0 {
            return Err(error(BEFORE_FIRST_CELL));
        }
        Self::new(row - 1, column - 1).ok_or_else(|| error(AFTER_LAST_CELL))
    }
}

/// Returns true if the text is a number and one Cyrillic letter, which can look like a Latin one.
fn is_cyrillic(text: &str) -> bool {
    let mut others = text.chars().filter(|each| !each.is_ascii_digit() && !each.is_whitespace());
    matches!((others.next(), others.next()), (Some('\u{400}'..='\u{4ff}'), None))
        && text.contains(|each: char| each.is_ascii_digit())
}

/// Reads the row and the column of a cell, both counted from 1.
fn coordinates(text: &str) -> Option<(usize, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let (first, rest) = text.split_at_checked(digits.max(1))?;
    let rest = rest.trim_start();
    let second = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    match (letter(first), letter(second)) {
        (Some(row), _) => Some((row, number(second)?)),
        (None, Some(row)) => Some((row, number(first)?)),
        (None, None) => Some((number(first)?, number(second)?)),
    }
}

fn letter(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [byte] if byte.is_ascii_alphabetic() => {
            Some(usize::from(byte.to_ascii_uppercase() - b'A') + 1)
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<usize> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { Some(text.parse().unwrap_or(usize::MAX)) } else { None }
}

impl FromStr for Ship {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let error = |hint| NotationError::new(text, "a ship", hint);
        // Word processors turn hyphens into dashes.
        let (one, other) = text.split_once(['-', '–']).unwrap_or((text, text));
        let end = |text: &str| text.parse().map_err(|_| error("give its two ends, such as F6-F8"));
        Self::between(end(one)?, end(other)?)
            .ok_or_else(|| error("its ends must share a row or a column"))
    }
}

impl FromStr for Layout {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let ships: Vec<Ship> = words(text).map(str::parse).collect::<Result<_, _>>()?;
        if ships.is_empty() {
            return Err(NotationError::new(text, "a layout", "list its ships, as in A1-A3 C1-C2"));
        }
        Ok(Self::new(ships))
    }
}

impl FromStr for Answer {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let length = |detail: &str| {
            detail.parse::<u8>().ok().filter(|&length| (1..=MAX_SIDE).contains(&length.into()))
        };
        let word = text.trim().to_ascii_lowercase();
        let answer = match word.split_once(':') {
            None if word == "miss" => Some(Self::Miss),
            None if word == "hit" => Some(Self::Hit),
            None if word == "sunk" => Some(Self::Sunk),
            Some(("hit", detail)) => length(detail).map(Self::HitLength),
            Some(("sunk", detail)) => {
                length(detail).map(Self::SunkLength).or(detail.parse().ok().map(Self::SunkShip))
            }
            _ => None,
        };
        let hint = "use miss, hit, sunk, hit:3, sunk:3 or sunk:F6-F8";
        answer.ok_or_else(|| NotationError::new(text, "an answer", hint))
    }
}

impl FromStr for Shot {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let Some((cell, answer)) = text.split_once('=') else {
            let hint = if text.parse::<Cell>().is_ok() {
                "the answer is missing; give each cell its answer, such as E5=miss"
            } else if is_cyrillic(text) {
                CYRILLIC
            } else {
                "give a cell and its answer, such as E5=miss"
            };
            return Err(NotationError::new(text, "a shot", hint));
        };
        Ok(Self::new(cell.parse()?, answer.parse()?))
    }
}

const BEFORE_FIRST_CELL: &str = "numbers start at 1, as in A1";
const AFTER_LAST_CELL: &str = "no board has more than 26 rows or columns";
const CYRILLIC: &str = "its letter is Cyrillic; name the rows in Latin letters, from A";

/// Text that is not a cell, ship, layout, answer or shot.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{text} is not {expected}: {hint}")]
pub struct NotationError {
    text: String,
    expected: &'static str,
    hint: &'static str,
}

impl NotationError {
    pub(crate) fn new(text: &str, expected: &'static str, hint: &'static str) -> Self {
        Self { text: quoted(text), expected, hint }
    }

    /// Returns true if the text has the form of a cell, but no board has that cell, as with `A0`.
    pub(crate) fn is_off_every_board(&self) -> bool {
        [BEFORE_FIRST_CELL, AFTER_LAST_CELL].contains(&self.hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_cell() {
        for text in ["C7", "c7", "C 7", "c,7", "c , 7", "7C", "7 c", "C07", "3 7", "3,7", " C7\r"] {
            assert_eq!(text.parse(), Ok(Cell::at(2, 6)), "{text:?}");
        }
        assert_eq!("A10".parse(), Ok(Cell::at(0, 9)));
    }

    #[test]
    fn other_text_is_refused() {
        let huge = "A99999999999999999999999";
        for text in
            ["", "a", "7", "37", "A0", "0 1", "A27", "AA1", "A1B", "A+1", "é1", "A,,1", huge]
        {
            assert!(text.parse::<Cell>().is_err(), "{text:?}");
        }
    }
}
