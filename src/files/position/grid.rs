//! A position as a grid: finds its rows among the lines of a file, and checks them.

use super::list::is_cell_from_any_number;
use crate::board::{Cell, Remedy, Rules};
use crate::files::grid::{GridRow, Marks, SHOT_MARKS_HELP, shot_mark};
use crate::files::tokens::{Token, characters};
use crate::files::{BadInput, BadLine};
use crate::text::{counted, joined, quoted, words};

/// Returns the rows of the text's grid, or `None` if it has no grid. Lines above the first row and
/// below the last are ignored.
///
/// A title and comments can look like rows. So if the text `is_list` of shots as well, it has a
/// grid only if the rows have exactly the board's shape.
pub(super) fn find_grid(
    text: &str,
    rules: &Rules,
    is_list: bool,
) -> Result<Option<Vec<GridRow>>, BadLine> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if !is_frame(line) {
            rows.extend(GridRow::read(line, number, Marks::Shots, rules));
        }
    }
    // The first token is not tested, because it may be a label.
    let has_known_marks = |row: &GridRow| {
        row.tokens.len() >= rules.width().min(2)
            && row.tokens[1..].iter().all(|&token| shot_mark(token).is_some())
    };
    let has_every_row = rows.iter().filter(|row| has_known_marks(row)).count() == rules.height();
    // If rows are missing, take lines of the right width too, so that the error names their marks.
    let is_row = |row: &GridRow| {
        let has_width = (rules.width()..=rules.width() + 1).contains(&row.tokens.len());
        let digits = row.tokens.iter().filter(|token| token.number().is_some()).count();
        has_known_marks(row)
            || (!has_every_row && has_width && [0, row.tokens.len()].contains(&digits))
    };
    let Some(last) = rows.iter().rposition(is_row) else { return Ok(None) };
    rows.truncate(last + 1);
    let rows: Vec<GridRow> = rows.into_iter().skip_while(|row| !is_row(row)).collect();

    let has_shape = rows.len() == rules.height()
        && rows.iter().all(|row| row.tokens.len() == rules.width() && has_known_marks(row));
    if rows.len() < rules.height().min(2) || (is_list && !has_shape) {
        return Ok(None);
    }
    let Some(shots_index) = text.lines().position(could_be_shots) else { return Ok(Some(rows)) };
    let are_all_comments = rows.iter().all(|row| row.tokens[0] == Token::ascii(b'#'));
    if has_every_row && !are_all_comments {
        let why = "a file has either a grid or shots; give the later shots as arguments";
        return Err(BadInput::new(why).at(shots_index + 1));
    }
    Ok(None)
}

fn could_be_shots(line: &str) -> bool {
    let uncommented = line.split('#').next().unwrap_or_default();
    let first_word = words(uncommented).next().unwrap_or_default();
    !is_frame(line) && (uncommented.contains('=') || is_cell_from_any_number(first_word))
}

/// Returns true for a blank line, a line such as `+---+`, the numbers of the columns, and
/// HackerRank's line with the size of the board.
fn is_frame(line: &str) -> bool {
    let text: String = characters(line).collect();
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() <= 2 || text.starts_with("12") || text.starts_with("012");
    }
    let is_ruled = line.contains(['+', '=']) || (line.contains('|') && line.contains("---"));
    is_ruled && text.chars().all(|each| "-+=:".contains(each))
}

/// The number of tokens in each row's label: 1 if the first row begins with A, or else 0.
fn label_width(rows: &[GridRow]) -> usize {
    usize::from(rows[0].tokens[0] == Token::ascii(b'A'))
}

/// Refuses a grid with marks that mean nothing in a position, and lists them.
pub(super) fn check_marks(rows: &[GridRow], text: &str) -> Result<(), BadLine> {
    // Tokens are in upper case, so take the marks from the text to quote them as they were written.
    let lines: Vec<&str> = text.lines().collect();
    let mut unknown = Vec::new();
    let mut first_line = None;
    for row in rows {
        for mark in characters(lines[row.line - 1]).skip(label_width(rows)) {
            if shot_mark(Token::character(mark)).is_none() && !unknown.contains(&mark) {
                unknown.push(mark);
                first_line.get_or_insert(row.line);
            }
        }
    }
    let Some(line) = first_line else { return Ok(()) };
    let found = quoted(&joined(unknown, " "));
    let why =
        format!("the grid has the marks {found}; use {SHOT_MARKS_HELP}, in rows lettered from A");
    Err(BadInput::new(why).at(line))
}

/// Refuses a grid that is not the size of the board, or whose rows have the wrong labels.
pub(super) fn check_shape(rows: &[GridRow], rules: &Rules) -> Result<(), BadLine> {
    let wrong_size = |what: String| {
        let why = format!("{what}, but the board is {}x{}", rules.width(), rules.height());
        BadInput::new(why).with_remedy(Remedy::CheckSize)
    };
    if rows.len() != rules.height() {
        let found = counted(rows.len(), "row");
        return Err(wrong_size(format!("the grid has {found}")).at(rows[0].line));
    }
    let label_width = label_width(rows);
    for (index, row) in rows.iter().enumerate() {
        let letter = Cell::letter(index);
        if label_width > 0 && row.tokens[0] != Token::character(letter) {
            return Err(BadInput::new(format!("this row should begin with {letter}")).at(row.line));
        }
        let cells = row.tokens.len() - label_width;
        if cells != rules.width() {
            let found = counted(cells, "cell");
            return Err(wrong_size(format!("row {letter} has {found}")).at(row.line));
        }
    }
    Ok(())
}
