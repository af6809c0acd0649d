//! How cells are named, and the readers of cells, ships, layouts, answers and shots.

use std::fmt::Display;
use std::str::FromStr;

use thiserror::Error;

use super::{Answer, Cell, Layout, MAX_SIDE, Ship, Shot};
use crate::text::{quoted, words};

/// How people and bots name cells. By default the letter is the row, and numbers begin at 1.
///
/// `Display` and `FromStr` always use the default, and so do result documents and logs.
///
/// ```
/// use battleship_lab::{Cell, Notation};
///
/// let notation = Notation::default().with_lettered_columns(true).with_numbers_from_zero(true);
/// let cell = notation.cell("C0")?;
/// assert_eq!((cell.row(), cell.column()), (0, 2));
/// assert_eq!((notation.write(cell), cell.to_string()), ("C0".into(), "A3".into()));
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notation {
    has_lettered_columns: bool,
    /// `None` if the user did not say. Names then begin at 1, but a table of numbers may not.
    is_from_zero: Option<bool>,
}

impl Notation {
    /// This notation, with the letter naming the column or else the row. It is still written first.
    #[must_use]
    pub fn with_lettered_columns(self, has_lettered_columns: bool) -> Self {
        Self { has_lettered_columns, ..self }
    }

    /// This notation, with numbers that begin at 0 or else at 1.
    #[must_use]
    pub fn with_numbers_from_zero(self, is_from_zero: bool) -> Self {
        Self { is_from_zero: Some(is_from_zero), ..self }
    }

    /// Returns true if a cell's letter names its column.
    pub fn has_lettered_columns(self) -> bool {
        self.has_lettered_columns
    }

    /// The number of the first row or column: 0 or 1.
    pub fn first_number(self) -> usize {
        self.stated_first_number().unwrap_or(1)
    }

    pub(crate) fn stated_first_number(self) -> Option<usize> {
        self.is_from_zero.map(|is_from_zero| usize::from(!is_from_zero))
    }

    /// Where it differs from the default, as bots are told: `letters=columns`, `first=0`.
    pub(crate) fn settings(self) -> Vec<&'static str> {
        let letters = self.has_lettered_columns.then_some(LETTERED_COLUMNS);
        letters.into_iter().chain((self.first_number() == 0).then_some(FROM_ZERO)).collect()
    }

    /// Reads the words that [`settings`](Self::settings) gave.
    pub(crate) fn from_settings(text: &str) -> Option<Self> {
        words(text).try_fold(Self::default(), |notation, setting| match setting {
            LETTERED_COLUMNS => Some(notation.with_lettered_columns(true)),
            FROM_ZERO => Some(notation.with_numbers_from_zero(true)),
            _ => None,
        })
    }

    pub(crate) fn row_label(self, row: usize) -> String {
        self.label(row, !self.has_lettered_columns)
    }

    pub(crate) fn column_label(self, column: usize) -> String {
        self.label(column, self.has_lettered_columns)
    }

    fn label(self, index: usize, is_letter: bool) -> String {
        if is_letter {
            Cell::letter(index).into()
        } else {
            (index + self.first_number()).to_string()
        }
    }

    /// The text of a cell, a ship, a layout, an answer, a shot or an error about one, with every
    /// cell renamed. It must quote no user, whose words could look like cells.
    pub fn write(self, value: impl Display) -> String {
        let text = value.to_string();
        if !self.has_lettered_columns && self.first_number() == 1 {
            return text;
        }
        let is_boundary = |each: char| !each.is_ascii_alphanumeric();
        let mut renamed = String::with_capacity(text.len());
        for piece in text.split_inclusive(is_boundary) {
            let (word, boundary) = piece.split_at(piece.trim_end_matches(is_boundary).len());
            match coordinates(word).filter(|_| word.starts_with(char::is_uppercase)) {
                Some((Axis::Letter(row), column @ 1..=MAX_SIDE)) => {
                    renamed += &self.name(Cell::at(row, column - 1));
                }
                _ => renamed += word,
            }
            renamed += boundary;
        }
        renamed
    }

    fn name(self, cell: Cell) -> String {
        let row = self.row_label(cell.row());
        let column = self.column_label(cell.column());
        if self.has_lettered_columns { column + &row } else { row + &column }
    }

    /// Reads `C7`, `c7`, `C 7`, `c,7`, `7C` or `C07`. Where letters name rows, it also reads a row
    /// and a column as `3 7` or `3,7`.
    ///
    /// # Errors
    /// The text is no cell of any board.
    pub fn cell(self, text: &str) -> Result<Cell, NotationError> {
        let text = text.trim();
        let error = |hint| NotationError::new(text, "a cell", hint);
        let index = |number: usize| {
            number.checked_sub(self.first_number()).ok_or_else(|| error(BEFORE_FIRST_CELL))
        };
        let (row, column) = match (coordinates(text), self.has_lettered_columns) {
            (Some((Axis::Letter(row), column)), false) => (row, index(column)?),
            (Some((Axis::Number(row), column)), false) => (index(row)?, index(column)?),
            (Some((Axis::Letter(column), row)), true) => (index(row)?, column),
            _ if is_cyrillic(text) => return Err(error(CYRILLIC)),
            (_, false) => return Err(error("give a row letter and a column number, such as C7")),
            (_, true) => return Err(error("give a column letter and a row number, such as C7")),
        };
        Cell::new(row, column).ok_or_else(|| error(AFTER_LAST_CELL))
    }

    pub(crate) fn is_cell(self, text: &str) -> bool {
        coordinates(text.trim()).is_some() && self.cell(text).is_ok()
    }

    pub(crate) fn ship(self, text: &str) -> Result<Ship, NotationError> {
        let error = |hint| NotationError::new(text, "a ship", hint);
        // Word processors turn hyphens into dashes.
        let (one, other) = text.split_once(['-', '–']).unwrap_or((text, text));
        let end = |text: &str| match self.cell(text) {
            Err(cause) if cause.has_zero() => Err(error(BEFORE_FIRST_CELL)),
            cell => cell.map_err(|_| error("give its two ends, such as F6-F8")),
        };
        Ship::between(end(one)?, end(other)?)
            .ok_or_else(|| error("its ends must share a row or a column"))
    }

    /// Reads ships such as `A1-A3 C1-C2`.
    ///
    /// # Errors
    /// The text is empty, or some word is not a ship.
    pub fn layout(self, text: &str) -> Result<Layout, NotationError> {
        let ships: Vec<Ship> = words(text).map(|word| self.ship(word)).collect::<Result<_, _>>()?;
        if ships.is_empty() {
            return Err(NotationError::new(text, "a layout", "list its ships, as in A1-A3 C1-C2"));
        }
        Ok(Layout::new(ships))
    }

    pub(crate) fn answer(self, text: &str) -> Result<Answer, NotationError> {
        let length = |detail: &str| {
            detail.parse::<u8>().ok().filter(|&length| (1..=MAX_SIDE).contains(&length.into()))
        };
        let word = text.trim().to_ascii_lowercase();
        let answer = match word.split_once(':') {
            None if word == "miss" => Some(Answer::Miss),
            None if word == "hit" => Some(Answer::Hit),
            None if word == "sunk" => Some(Answer::Sunk),
            Some(("hit", detail)) => length(detail).map(Answer::HitLength),
            Some(("sunk", detail)) => length(detail)
                .map(Answer::SunkLength)
                .or(self.ship(detail).ok().map(Answer::SunkShip)),
            _ => None,
        };
        let hint = "use miss, hit, sunk, hit:3, sunk:3 or sunk:F6-F8";
        answer.ok_or_else(|| NotationError::new(text, "an answer", hint))
    }

    pub(crate) fn shot(self, text: &str) -> Result<Shot, NotationError> {
        let Some((cell, answer)) = text.split_once('=') else {
            let hint = match self.cell(text) {
                Ok(_) => "the answer is missing; give each cell its answer, such as E5=miss",
                Err(cause) if cause.has_zero() => BEFORE_FIRST_CELL,
                Err(_) if is_cyrillic(text) => CYRILLIC,
                Err(_) => "give a cell and its answer, such as E5=miss",
            };
            return Err(NotationError::new(text, "a shot", hint));
        };
        Ok(Shot::new(self.cell(cell)?, self.answer(answer)?))
    }
}

const LETTERED_COLUMNS: &str = "letters=columns";
const FROM_ZERO: &str = "first=0";

impl FromStr for Cell {
    type Err = NotationError;

    /// Reads `C7`, `c7`, `C 7`, `c,7`, `7C`, `C07`, or row and column from 1: `3 7`, `3,7`.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        Notation::default().cell(text)
    }
}

impl FromStr for Ship {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Notation::default().ship(text)
    }
}

impl FromStr for Layout {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Notation::default().layout(text)
    }
}

impl FromStr for Answer {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Notation::default().answer(text)
    }
}

impl FromStr for Shot {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Notation::default().shot(text)
    }
}

/// Returns true if the text is a number and one Cyrillic letter, which can look like a Latin one.
fn is_cyrillic(text: &str) -> bool {
    let mut others = text.chars().filter(|each| !each.is_ascii_digit() && !each.is_whitespace());
    matches!((others.next(), others.next()), (Some('\u{400}'..='\u{4ff}'), None))
        && text.contains(|each: char| each.is_ascii_digit())
}

/// The part of a cell's name that is usually its letter.
enum Axis {
    /// A letter's place in the alphabet, from 0.
    Letter(usize),
    Number(usize),
}

/// Splits a cell's name into its letter and its number, or into two numbers.
fn coordinates(text: &str) -> Option<(Axis, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let (first, rest) = text.split_at_checked(digits.max(1))?;
    let rest = rest.trim_start();
    let second = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    match (letter(first), letter(second)) {
        (Some(letter), _) => Some((letter, number(second)?)),
        (None, Some(letter)) => Some((letter, number(first)?)),
        (None, None) => Some((Axis::Number(number(first)?), number(second)?)),
    }
}

fn letter(text: &str) -> Option<Axis> {
    match text.as_bytes() {
        [byte] if byte.is_ascii_alphabetic() => {
            Some(Axis::Letter(usize::from(byte.to_ascii_uppercase() - b'A')))
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<usize> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { Some(text.parse().unwrap_or(usize::MAX)) } else { None }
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
    fn new(text: &str, expected: &'static str, hint: &'static str) -> Self {
        Self { text: quoted(text), expected, hint }
    }

    /// Returns true if the text has the form of a cell, but no board has that cell, as with `A0`.
    pub(crate) fn is_off_every_board(&self) -> bool {
        [BEFORE_FIRST_CELL, AFTER_LAST_CELL].contains(&self.hint)
    }

    /// Returns true if a cell has the number 0, where numbers begin at 1.
    pub(super) fn has_zero(&self) -> bool {
        self.hint == BEFORE_FIRST_CELL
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

    #[test]
    fn each_notation_reads_what_it_writes() {
        let shot: Shot = "B10=sunk:B8-B10".parse().unwrap();
        for (settings, written) in [
            ("", "B10=sunk:B8-B10"),
            ("first=0", "B9=sunk:B7-B9"),
            ("letters=columns", "J2=sunk:H2-J2"),
            ("letters=columns first=0", "J1=sunk:H1-J1"),
        ] {
            let notation = Notation::from_settings(settings).unwrap();
            assert_eq!(notation.settings().join(" "), settings);
            assert_eq!(notation.write(shot), written);
            assert_eq!(notation.shot(written), Ok(shot));
            for cell in (0..MAX_SIDE * MAX_SIDE).map(|at| Cell::at(at / MAX_SIDE, at % MAX_SIDE)) {
                assert_eq!(notation.cell(&notation.write(cell)), Ok(cell));
            }
        }
    }

    #[test]
    fn only_cells_are_renamed() {
        let notation = Notation::from_settings("letters=columns").unwrap();
        let text = "shot 12 (A2=hit:3), on 10x10: AB1 a2 2A A27 é A2.";
        assert_eq!(notation.write(text), "shot 12 (B1=hit:3), on 10x10: AB1 a2 2A A27 é B1.");
        assert!(notation.cell("3 7").is_err());
    }
}
