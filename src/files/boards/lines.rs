//! Sorts the lines of a text file into layouts, grid rows, titles and comments.

use super::fleets::Boards;
use crate::board::{Cell, Layout, Rules, Ship};
use crate::files::grid::Grids;
use crate::files::grid::row::GridRow;
use crate::files::tokens::{is_comment, uncommented};
use crate::files::{BadInput, BadLine};
use crate::text::{is_separator, quoted};

pub(super) enum Line {
    Blank,
    Comment,
    Layout(Layout),
    Row(GridRow),
    Words,
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let mut grids = Grids::default();
    // Words are a title only if a grid follows them, or the file's first board.
    let mut title: Option<BadLine> = None;
    let mut is_under_words = false;
    for (number, text) in (1..).zip(content.lines()) {
        let at_line = |cause| BadLine { line: number, cause };
        let line = if is_under_words && is_underline(text, boards.rules) {
            Line::Comment
        } else {
            classify(text, number, boards).map_err(at_line)?
        };
        is_under_words = matches!(line, Line::Comment | Line::Words);
        match line {
            Line::Comment => {}
            Line::Blank => grids.pause(boards)?,
            Line::Layout(layout) => {
                grids.finish(boards)?;
                title.take().filter(|_| !boards.ships.is_empty()).map_or(Ok(()), Err)?;
                boards.add(&layout).map_err(at_line)?;
            }
            Line::Row(row) => {
                let is_whole = row.squares.len() >= boards.rules.area() && !boards.ships.is_empty();
                title.take_if(|_| !row.is_empty()).filter(|_| is_whole).map_or(Ok(()), Err)?;
                grids.push(row, boards)?;
            }
            Line::Words if grids.is_in_mid_board(boards.rules) => {
                return Err(at_line(not_a_board(text)));
            }
            Line::Words => {
                grids.finish(boards)?;
                title = title.or_else(|| Some(at_line(not_a_board(text))));
            }
        }
    }
    grids.finish(boards)?;
    title.map_or(Ok(()), Err)
}

pub(super) fn classify(text: &str, number: usize, boards: &Boards<'_>) -> Result<Line, BadInput> {
    let rules = boards.rules;
    if let Some(row) = GridRow::plain(text, number, rules) {
        return Ok(Line::Row(row));
    }
    if is_ruled(text, rules) {
        return Ok(Line::Comment);
    }
    let uncommented = uncommented(text);
    let could_be_layout = uncommented.bytes().any(|byte| byte.is_ascii_digit())
        && uncommented.bytes().any(|byte| byte.is_ascii_alphabetic());
    let layout = match could_be_layout.then(|| uncommented.parse::<Layout>()) {
        Some(Ok(layout)) if layout.ships().len() == rules.fleet().len() => {
            return Ok(Line::Layout(layout));
        }
        other => other,
    };
    if boards.is_free
        && !is_mostly_ships(uncommented)
        && let Some(row) = GridRow::free(text, number, rules)
    {
        return Ok(Line::Row(row));
    }
    if text.trim_matches(' ').is_empty() {
        return Ok(Line::Blank);
    }
    let row =
        GridRow::parse(text, number, rules).or_else(|| GridRow::parse(uncommented, number, rules));
    let is_wide_enough = |row: &GridRow| row.squares.len() >= rules.width();
    if is_comment(text) {
        // A row of # ships counts even if it is a cell or two out, so that no board goes missing.
        let is_row = |row: &GridRow| {
            let is_drawn = uncommented.contains(['.', '~', '0'])
                && row.marks() == uncommented.matches('#').count();
            let has_width = [rules.width(), rules.area()].contains(&row.written().len());
            is_wide_enough(row) && (is_drawn || has_width || text.contains([',', ';', '\t']))
        };
        let row = row.filter(is_row).filter(|_| !text.trim_start().starts_with("//"));
        return Ok(row.map_or(Line::Comment, Line::Row));
    }
    match (row, layout) {
        (Some(row), _) if is_wide_enough(&row) => Ok(Line::Row(row)),
        (_, Some(Ok(layout))) => Ok(Line::Layout(layout)),
        (Some(row), _) => Ok(Line::Row(row)),
        (None, Some(Err(error))) if is_mostly_ships(uncommented) => Err(error.into()),
        _ if could_be_title(text, rules) => Ok(Line::Words),
        _ => Err(not_a_board(text)),
    }
}

/// Whether a line under words underlines them, and is no row or board of `=` ships in `-` water.
fn is_underline(text: &str, rules: &Rules) -> bool {
    let is_board = || text.len() == rules.area() && text.matches('=').count() == rules.ship_cells();
    text.starts_with(['-', '='])
        && text.trim_matches(['-', '=']).is_empty()
        && text.len() != rules.width()
        && !is_board()
}

/// Whether it is a line of a frame or a table, and cannot be a row or a board with `-` for water.
fn is_ruled(text: &str, rules: &Rules) -> bool {
    let strokes = || text.chars().filter(|each| !" |│┃║".contains(*each));
    strokes().all(|each| matches!(each, '-' | '=' | '+' | ':' | '─'..='╿'))
        && strokes().count() > 0
        && strokes().count().abs_diff(rules.width()) > usize::from(text.trim().contains([' ', '|']))
        && (strokes().count().abs_diff(rules.area()) > 1
            || !text.contains('-')
            || !(1..=rules.ship_cells() + 1)
                .contains(&strokes().filter(|&each| each != '-').count()))
}

/// A misspelt layout must not pass for a title.
fn is_mostly_ships(text: &str) -> bool {
    let words = || text.split(is_separator).filter(|word| !word.is_empty());
    let ships = || words().filter_map(|word| word.parse::<Ship>().ok());
    ships().any(|ship| ship.length() > 1) || 2 * ships().count() > words().count()
}

/// Nor must a damaged grid row, a row of words, or a board in another notation.
fn could_be_title(text: &str, rules: &Rules) -> bool {
    let text = text.trim_matches(is_separator);
    let water = text.bytes().filter(|byte| b".-~0,;\tW".contains(byte)).count();
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1);
    let cells =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.parse::<Cell>().is_ok());
    let fields = text.split([',', ';', '\t']).count();
    has_word
        && cells.count() < 2
        && fields < rules.width().max(rules.fleet().len() + 2)
        && 5 * water < 2 * text.len()
}

fn not_a_board(text: &str) -> BadInput {
    let numbers =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.parse::<u8>().is_ok());
    let fix = match numbers.count() {
        0 | 1 => "correct it, or begin it with # if it is a comment",
        _ => super::list::BARE_NUMBERS,
    };
    let text = quoted(text.trim());
    BadInput::new(format!("{text} is neither a layout, a ship nor a row of this board; {fix}"))
}
