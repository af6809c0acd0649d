//! Files of positions: a list or a table of shots in the order fired, or a grid.

mod grid;
mod lines;
mod list;
mod table;
#[cfg(test)]
mod tests;

use thiserror::Error;

use self::grid::read_grid;
use self::lines::GridFinder;
use self::list::read_list;
pub(crate) use self::list::{add_shot, read_shots};
use self::table::read_table;
use super::tokens::{Token, is_spreadsheet_error};
use super::{BadInput, BadLine, ShotMarks};
use crate::board::{HasRemedy, Notation, Remedy, Rules};
use crate::fleet::Fleets;
use crate::game::Dealer;
use crate::inference::{Odds, Position, PositionError};
use crate::text::quoted;

/// A written position cannot be read, or its odds cannot be found. As a warning, it names a part of
/// the text that may have been misread.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct ReadError(ReadFailure);

#[derive(Debug, Error)]
enum ReadFailure {
    #[error(transparent)]
    Text(#[from] BadLine),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("the position: {0}")]
    Doubt(BadInput),
}

impl ReadError {
    fn new(failure: impl Into<ReadFailure>) -> Self {
        Self(failure.into())
    }
}

impl Odds {
    /// The odds of a position, written as a grid or as shots such as `E5=miss F6=hit`. The text is
    /// the same as for `advise --position`. For text that a person wrote, use
    /// [`read_with_warnings`](Self::read_with_warnings).
    ///
    /// # Errors
    /// The text cannot be read, no layout fits the position, or the position is too large to count.
    pub fn read(rules: &Rules, text: &str) -> Result<Self, ReadError> {
        Self::read_with_warnings(rules, text, drop)
    }

    /// As [`read`](Self::read), and `warn` is told of any line that could change the position's
    /// meaning, such as a legend under a grid.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_with_warnings(
        rules: &Rules,
        text: &str,
        warn: impl FnMut(ReadError),
    ) -> Result<Self, ReadError> {
        let position = read_usual(text, rules, warn).map_err(ReadError::new)?;
        Ok(position.count().map_err(ReadError::new)?.odds)
    }
}

impl Dealer {
    /// A dealer of the layouts that fit a position, each drawn with exactly the same chance. The
    /// position and `warn` are as for [`Odds::read_with_warnings`]. Its games have had none of those
    /// shots.
    ///
    /// ```
    /// use battleship_lab::{Dealer, Rules};
    ///
    /// let rules = Rules::new(4, 1, &[2])?;
    /// let dealer = Dealer::fitting(&rules, "A1=hit", 0, |warning| eprintln!("{warning}"))?;
    /// assert_eq!(dealer.layout(7).to_string(), "A1-A2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Odds::read`].
    pub fn fitting(
        rules: &Rules,
        position: &str,
        seed: u64,
        warn: impl FnMut(ReadError),
    ) -> Result<Self, ReadError> {
        let position = read_usual(position, rules, warn).map_err(ReadError::new)?;
        Ok(Self::of(Fleets::fitting(&position).map_err(ReadError::new)?, seed))
    }
}

/// A position, and what its user should be told about how it was read.
pub(crate) struct Reading {
    pub position: Position,
    pub notes: Vec<BadInput>,
}

/// Reads a grid, a table or a list of shots. A title may come before any of them.
pub(crate) fn read_position(
    text: &str,
    rules: &Rules,
    marks: &ShotMarks,
) -> Result<Reading, BadLine> {
    // Excel's first line, such as `sep=;`. Its line break stays, so that line numbers are right.
    let has_separator_line = text
        .trim_start_matches('"')
        .get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("sep="));
    let text = if has_separator_line { text.trim_start_matches(|each| each != '\n') } else { text };
    let list = read_list(text, rules, marks);
    let grid = read_grid(text, &GridFinder { rules, marks, is_list: list.is_ok() });
    let table = if list.is_ok() { None } else { read_table(text, rules, marks) };
    let mut reading = match (table, grid) {
        // A title such as `Shots by row and column` is no table's header.
        (Some(Err(_)), Some(Ok(reading))) => reading,
        (table, grid) => table.or(grid).unwrap_or(list)?,
    };
    reading.notes.extend(note_on_lost_shots(text, &reading.position));
    Ok(reading)
}

/// Says where shots may have been taken for comments.
fn note_on_lost_shots(text: &str, position: &Position) -> Option<BadInput> {
    if let Some((number, line)) =
        (1..).zip(text.lines()).find(|(_, line)| is_spreadsheet_error(line))
    {
        let line = quoted(line.trim());
        return Some(BadInput::new(format!("line {number}, {line}, was not used; correct it")));
    }
    let is_empty = position.seen().shots().is_empty() && !position.is_from_grid();
    (is_empty && !text.trim().is_empty())
        .then(|| BadInput::new("it holds no shot, so the position is empty"))
}

/// Reads a position in the usual marks, for a caller that names no cell.
fn read_usual(
    text: &str,
    rules: &Rules,
    mut warn: impl FnMut(ReadError),
) -> Result<Position, BadLine> {
    let Reading { position, notes } = read_position(text, rules, &ShotMarks::default())?;
    for note in notes {
        // Such a note is only about how the advised cell is named.
        if !matches!(note.remedy(), Some(Remedy::Letters { .. } | Remedy::FirstNumber(_))) {
            warn(ReadError(ReadFailure::Doubt(note)));
        }
    }
    Ok(position)
}

/// Says where a file's labels name cells otherwise than the notation does. The arguments are the
/// labels of its first row and first column.
fn notes_on_labels(row: Option<Token>, column: Option<Token>, notation: Notation) -> Vec<BadInput> {
    let mut notes = Vec::new();
    let is_letter = |label: Token| label.number().is_none();
    let has_lettered_columns = match (row.map(is_letter), column.map(is_letter)) {
        (row, column) if row == column => notation.has_lettered_columns(),
        (row, column) => column.unwrap_or(row == Some(false)),
    };
    if has_lettered_columns != notation.has_lettered_columns() {
        let [theirs, ours] =
            if has_lettered_columns { ["column", "row"] } else { ["row", "column"] };
        let cause =
            format!("by its labels a cell's letter is its {theirs}, but here it is its {ours}");
        notes.push(BadInput::new(cause).with_remedy(Remedy::Letters { has_lettered_columns }));
    }
    let labels = if has_lettered_columns { [row, column] } else { [column, row] };
    let first = labels.into_iter().flatten().find_map(Token::number).map(|first| first as usize);
    if let Some(first) = first.filter(|&first| first != notation.first_number()) {
        let cause = format!(
            "it counts from {first}, but here cells are numbered from {}",
            notation.first_number()
        );
        notes.push(BadInput::new(cause).with_remedy(Remedy::FirstNumber(first)));
    }
    notes
}
