//! Boards in plain text: decides whether each line is a layout, a grid's row, a title or a comment.

use super::fleets::Boards;
use crate::board::{Layout, Notation, Rules};
use crate::files::grid::{CLEAR_WATER, GridReader, GridRow, Marks};
use crate::files::role::BARE_NUMBERS;
use crate::files::tokens::{
    FIELD_SEPARATORS, alphanumeric_words, is_comment, is_spreadsheet_error, uncommented,
};
use crate::files::{BadInput, BadLine};
use crate::text::{is_separator, quoted, words};

pub(super) enum Line {
    Blank,
    /// A comment, or a line of a frame.
    Ignored,
    Layout(Layout),
    Row(GridRow),
    /// Words that may be a title.
    Words,
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let rules = boards.rules;
    let mut grids = GridReader::new(boards.marks, rules);
    // Words may stand above any grid, or above the file's first board. Elsewhere they may be a
    // damaged board. This is the error to give for such words, if they prove to be no title.
    let mut title_error: Option<BadLine> = None;
    let mut is_under_words = false;
    for (number, text) in (1..).zip(content.lines()) {
        let line = if is_under_words && is_underline(text, rules) {
            Line::Ignored
        } else {
            classify(text, number, boards).map_err(|cause| cause.at(number))?
        };
        is_under_words = matches!(line, Line::Ignored | Line::Words);
        match line {
            Line::Ignored if is_spreadsheet_error(text) => boards.unused.add(text.trim()),
            Line::Ignored => {}
            Line::Blank => grids.push_blank_line(boards)?,
            Line::Layout(layout) => {
                grids.finish(boards)?;
                if let Some(error) = title_error.take()
                    && !boards.ships.is_empty()
                {
                    return Err(error);
                }
                boards.add(&layout).map_err(|cause| cause.at(number))?;
            }
            Line::Row(row) => {
                if let Some(error) = title_error.take_if(|_| !row.is_empty())
                    && row.tokens.len() >= rules.area()
                    && !boards.ships.is_empty()
                {
                    return Err(error);
                }
                grids.push(row, boards)?;
            }
            Line::Words if grids.is_inside_grid() => return Err(not_a_board(text).at(number)),
            Line::Words => {
                grids.finish(boards)?;
                title_error.get_or_insert_with(|| not_a_board(text).at(number));
            }
        }
    }
    grids.finish(boards)?;
    title_error.map_or(Ok(()), Err)
}

/// Decides what kind of line this is. `number` is its number in the file.
pub(super) fn classify(text: &str, number: usize, boards: &Boards<'_>) -> Result<Line, BadInput> {
    let rules = boards.rules;
    if let Some(row) = GridRow::read_plain(text, number, rules) {
        return Ok(Line::Row(row));
    }
    if is_frame(text, rules) {
        return Ok(Line::Ignored);
    }
    let uncommented = uncommented(text);
    let could_be_layout = uncommented.bytes().any(|byte| byte.is_ascii_digit())
        && uncommented.bytes().any(|byte| byte.is_ascii_alphabetic());
    let layout = match could_be_layout.then(|| boards.notation.layout(uncommented)) {
        Some(Ok(layout)) if layout.ships().len() == rules.fleet().len() => {
            return Ok(Line::Layout(layout));
        }
        other => other,
    };
    if boards.marks == Marks::AnyShips
        && !looks_like_layout(uncommented, boards.notation)
        && let Some(row) = GridRow::read(text, number, Marks::AnyShips, rules)
    {
        return Ok(Line::Row(row));
    }
    if text.trim_matches(' ').is_empty() {
        return Ok(Line::Blank);
    }
    let read_row = |text| GridRow::read(text, number, Marks::UsualShips, rules);
    let row = read_row(text).or_else(|| read_row(uncommented));
    if is_comment(text) {
        let row = row.filter(|row| is_row_of_hashes(row, text, rules));
        return Ok(row.map_or(Line::Ignored, Line::Row));
    }
    match (row, layout) {
        (Some(row), _) if row.tokens.len() >= rules.width() => Ok(Line::Row(row)),
        (_, Some(Ok(layout))) => Ok(Line::Layout(layout)),
        (Some(row), _) => Ok(Line::Row(row)),
        (None, Some(Err(error))) if looks_like_layout(uncommented, boards.notation) => {
            Err(error.into())
        }
        _ if could_be_title(text, rules) => Ok(Line::Words),
        _ => Err(not_a_board(text)),
    }
}

/// Returns true if a line that begins like a comment is really a row whose ships are marked `#`.
///
/// A row that is too long counts too. It is then refused, where a comment would be lost in silence.
fn is_row_of_hashes(row: &GridRow, text: &str, rules: &Rules) -> bool {
    if text.trim_start().starts_with("//") || row.tokens.len() < rules.width() {
        return false;
    }
    let uncommented = uncommented(text);
    let is_hashes_and_water =
        uncommented.contains(CLEAR_WATER) && row.ship_marks() == uncommented.matches('#').count();
    let has_width = [rules.width(), rules.area()].contains(&row.trimmed().len());
    is_hashes_and_water || has_width || text.contains(FIELD_SEPARATORS)
}

/// Returns true if a line below a title underlines it, as `-----` or `=====` does.
///
/// A line that could be a row or a whole board, with `=` for ships and `-` for water, does not.
fn is_underline(text: &str, rules: &Rules) -> bool {
    let is_board = || text.len() == rules.area() && text.matches('=').count() == rules.ship_cells();
    text.starts_with(['-', '='])
        && text.trim_matches(['-', '=']).is_empty()
        && text.len() != rules.width()
        && !is_board()
}

/// Returns true if the line is part of a frame or a table, such as `+---+---+`.
///
/// A line that could be a row or a whole board, with `-` for water, is not.
fn is_frame(text: &str, rules: &Rules) -> bool {
    let strokes = || text.chars().filter(|each| !" |│┃║".contains(*each));
    if !strokes().all(|each| matches!(each, '-' | '=' | '+' | ':' | '─'..='╿')) {
        return false;
    }
    let count = strokes().count();
    let is_spaced = text.trim().contains([' ', '|']);
    let could_be_row = count.abs_diff(rules.width()) <= usize::from(is_spaced);
    let could_be_board = count.abs_diff(rules.area()) <= 1
        && text.contains('-')
        && (1..=rules.ship_cells() + 1).contains(&strokes().filter(|&each| each != '-').count());
    count > 0 && !could_be_row && !could_be_board
}

/// Returns true if the line has a ship such as `A1-A3`, or is mostly cells. Such a line is a
/// misspelt layout, and must not be taken for a title.
fn looks_like_layout(text: &str, notation: Notation) -> bool {
    // A ship that counts from 0 is noticed in any notation, so that the error can say so.
    let is_long = |word| {
        let ship = notation.ship(word).or(notation.with_numbers_from_zero(true).ship(word));
        ship.is_ok_and(|ship| ship.length() > 1)
    };
    let ships = words(text).filter(|word| notation.ship(word).is_ok()).count();
    words(text).any(is_long) || 2 * ships > words(text).count()
}

/// Returns true if the line is ordinary words. A damaged row, a row with words for marks, and a
/// board in another notation must not be taken for a title.
fn could_be_title(text: &str, rules: &Rules) -> bool {
    let text = text.trim_matches(is_separator);
    let water = text.bytes().filter(|byte| b".-~0,;\tW".contains(byte)).count();
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1);
    let cells = alphanumeric_words(text).filter(|word| rules.notation().is_cell(word)).count();
    let fields = text.split(FIELD_SEPARATORS).count();
    has_word
        && cells < 2
        && fields < rules.width().max(rules.fleet().len() + 2)
        && 5 * water < 2 * text.len()
}

fn not_a_board(text: &str) -> BadInput {
    let fix = match alphanumeric_words(text).filter(|word| word.parse::<u8>().is_ok()).count() {
        0 | 1 => "correct it, or begin it with # if it is a comment",
        _ => BARE_NUMBERS,
    };
    let text = quoted(text.trim());
    BadInput::new(format!("{text} is neither a layout, a ship nor a row of this board; {fix}"))
}
