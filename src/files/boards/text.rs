//! Sorts the lines of a text file into layouts, grid rows, titles and comments.

use super::grid::Grids;
use super::row::GridRow;
use super::{BadInput, BadLine, Boards, is_comment};
use crate::board::{Cell, Layout, Rules, Ship};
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
    // Words after the first board are a title only if a grid follows them.
    let mut title: Option<BadLine> = None;
    let mut is_under_words = false;
    for (number, text) in (1..).zip(content.lines()) {
        let at_line = |cause| BadLine { line: number, cause };
        let is_rule = || text.starts_with(['-', '=']) && text.trim_matches(['-', '=']).is_empty();
        if std::mem::take(&mut is_under_words)
            && is_rule()
            && text.trim().len() != boards.rules.width()
        {
            continue;
        }
        match classify(text, number, boards.rules).map_err(at_line)? {
            Line::Comment => is_under_words = true,
            Line::Blank => grids.pause(boards)?,
            Line::Layout(layout) => {
                grids.finish(boards)?;
                title.take().map_or(Ok(()), Err)?;
                boards.add(&layout).map_err(at_line)?;
            }
            Line::Row(row) => {
                if row.squares.len() >= boards.rules.area() && !row.is_empty() {
                    title.take().map_or(Ok(()), Err)?
                } else {
                    title = title.filter(|_| row.is_empty())
                }
                grids.push(row, boards)?;
            }
            Line::Words => {
                let stray = at_line(not_a_board(text));
                if grids.is_in_mid_board(boards.rules) {
                    return Err(stray);
                }
                grids.finish(boards)?;
                title = title.or((!boards.ships.is_empty()).then_some(stray));
                is_under_words = true;
            }
        }
    }
    grids.finish(boards)?;
    title.map_or(Ok(()), Err)
}

pub(super) fn classify(text: &str, number: usize, rules: &Rules) -> Result<Line, BadInput> {
    if let Some(row) = GridRow::plain(text, number, rules) {
        return Ok(Line::Row(row));
    }
    if text.trim_matches(' ').is_empty() {
        return Ok(Line::Blank);
    }
    let starts_comment =
        |&at: &usize| text[..at].ends_with(is_separator) && is_comment(&text[at..]);
    let comment = text.match_indices(['#', '/']).map(|(at, _)| at).find(starts_comment);
    let uncommented = comment.map_or(text, |at| text[..at].trim_end_matches(' '));
    let could_be_layout = uncommented.bytes().any(|byte| byte.is_ascii_digit());
    let layout = could_be_layout.then(|| uncommented.parse::<Layout>());
    let layout = match layout {
        Some(Ok(layout)) if layout.ships().len() == rules.fleet().len() => {
            return Ok(Line::Layout(layout));
        }
        other => other,
    };
    let row = GridRow::parse(text, number, rules)
        .or_else(|| GridRow::parse(uncommented, number, rules).filter(|_| comment.is_some()));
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
    BadInput::new(format!(
        "{} is neither a layout nor a row of a grid, whose cells are single letters or digits, \
         with . - ~ 0 or W for water; correct it, or begin it with # if it is a comment",
        quoted(text.trim())
    ))
}
