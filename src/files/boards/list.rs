//! Lists of ships in text: a ship, a cell or a named layout on each line, perhaps under a header.

use super::fleets::Boards;
use super::header::{
    Column, has_cell_of_board, is_header_of_owners, is_header_of_ships, read_header,
};
use super::listed::{add_ship, finish_list};
use super::ship::{Field, is_ship};
use crate::board::{Layout, Rules};
use crate::files::BadLine;
use crate::files::role::Role;
use crate::files::tokens::{
    FIELD_SEPARATORS, alphanumeric_words, fields, is_comment, is_spreadsheet_error,
    separated_fields, uncommented,
};
use crate::files::unused::Unused;
use crate::text::words;

enum Line {
    Header,
    Layouts(Vec<Layout>),
    /// A ship or a cell, or else a mistake.
    Ship,
    Title,
}

/// The layouts of a line that has more than just a layout, such as `red,A2-A4 C1-D1`.
fn named_layouts(text: &str, boards: &Boards<'_>) -> Option<Vec<Layout>> {
    let Boards { rules, notation, .. } = *boards;
    let layout = |text: &str| notation.layout(text).ok().filter(|_| !is_ship(text, notation));
    // A log whose header is damaged must stay refused, since it may repeat each fleet.
    let is_log_row = text.contains("announce=") || text.contains("size=");
    if is_log_row || layout(text).is_some_and(|whole| whole.ships().len() == rules.fleet().len()) {
        return None;
    }
    let is_long_ship = |word| notation.ship(word).is_ok_and(|ship| ship.length() > 1);
    let with_ships = fields(text).into_iter().filter(|field| words(field).any(is_long_ship));
    let in_fields: Option<Vec<Layout>> = with_ships.map(layout).collect();
    let after_name = || {
        let (name, rest) =
            text.split_once([',', ';', '\t', ':', '=']).or(text.trim().split_once(' '))?;
        let is_on_board = |word| notation.ship(word).is_ok_and(|ship| rules.contains(ship.start()));
        Some(vec![layout(rest).filter(|_| !words(name).any(is_on_board))?])
    };
    in_fields.filter(|layouts| !layouts.is_empty()).or_else(after_name)
}

/// Returns true if the line could be a grid's row with words for marks, and so is not a title.
fn is_as_wide_as_a_row(text: &str, rules: &Rules) -> bool {
    let filled = text.split(FIELD_SEPARATORS).filter(|field| !field.trim().is_empty());
    filled.count() >= rules.width().max(2)
}

/// The line without its comment, or `None` if that leaves no word.
fn content_of(line: &str) -> Option<&str> {
    Some(uncommented(line))
        .filter(|text| alphanumeric_words(text).next().is_some() && !is_comment(text))
}

/// As [`content_of`], under a header. A `#` that would cut a row short may be part of a name, as in
/// `Player #1`. If it is taken for a comment, the user is told.
fn content_of_row<'a>(line: &'a str, columns: usize, unused: &mut Unused) -> Option<&'a str> {
    let content = content_of(line);
    let comment = line[content.map_or(0, str::len)..].trim();
    let is_row = |text| separated_fields(text).is_some_and(|fields| fields.len() == columns);
    let is_cut_short =
        comment.contains(char::is_numeric) && is_row(line) && !content.is_some_and(is_row);
    if !is_cut_short && !is_spreadsheet_error(line) {
        return content;
    }
    let is_in_name =
        comment.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if content.is_some() && is_in_name {
        return Some(line);
    }
    unused.add(comment);
    content
}

/// Returns true if a header, a ship or a named layout is among the first lines of the file.
pub(super) fn is_list(content: &str, boards: &Boards<'_>) -> bool {
    let lines = Vec::from_iter(content.lines().filter_map(content_of).take(4));
    let is_listed = |text: &&str| {
        is_header_of_ships(text, boards.rules)
            || is_ship(text, boards.notation)
            || named_layouts(text, boards).is_some()
    };
    let is_table = |pair: &[&str]| {
        is_header_of_owners(pair[0], boards.rules) && has_cell_of_board(pair[1], boards.rules)
    };
    // A `#` in a name hides the cells after it.
    let whole =
        Vec::from_iter(content.lines().skip_while(|line| content_of(line).is_none()).take(4));
    lines.iter().any(is_listed) || lines.windows(2).chain(whole.windows(2)).any(is_table)
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let mut columns = Vec::new();
    // The number of fields in the rows of a table of layouts.
    let mut layout_fields = None;
    let mut has_named_layouts = false;
    let mut first_line = 1;
    let mut lines = (1..).zip(content.lines());
    while let Some((line, whole)) = lines.next() {
        let Some(text) = content_of_row(whole, columns.len(), &mut boards.unused) else { continue };
        if boards.listed.is_empty() {
            first_line = line;
        }
        let next = lines.clone().find_map(|(_, next)| content_of(next)).unwrap_or_default();
        match classify(text, next, &columns, layout_fields, boards) {
            // Among named layouts, this may be a player who has none.
            Line::Title if has_named_layouts || has_cell_of_board(whole, boards.rules) => {
                boards.unused.add(whole.trim())
            }
            Line::Title => {}
            Line::Header => {
                columns = read_header(text);
                let has_layouts = columns.iter().any(|column| column.role == Role::Fleet);
                layout_fields = (has_layouts && !is_header_of_ships(text, boards.rules))
                    .then_some(columns.len());
                boards.labels.may_be_owners |= layout_fields.is_some();
            }
            Line::Layouts(layouts) => {
                finish_list(boards).map_err(|cause| cause.at(first_line))?;
                for layout in &layouts {
                    boards.add(layout).map_err(|cause| cause.at(line))?;
                }
                note_other_columns(text, &columns, boards);
                let is_named = boards.notation.layout(text).is_err();
                has_named_layouts |= is_named;
                boards.labels.may_be_owners |= is_named;
                layout_fields =
                    separated_fields(text).filter(|_| is_named).map(|fields| fields.len());
            }
            Line::Ship => {
                add_ship(text, fields_of(text, &mut columns), boards)
                    .map_err(|cause| cause.at(line))?;
            }
        }
    }
    finish_list(boards).map_err(|cause| cause.at(first_line))
}

/// `next` is the line below, and `columns` is the latest header.
fn classify(
    text: &str,
    next: &str,
    columns: &[Column<'_>],
    layout_fields: Option<usize>,
    boards: &Boards<'_>,
) -> Line {
    let Boards { rules, notation, .. } = *boards;
    if is_header_of_ships(text, rules) || is_header_of_owners(text, rules) {
        return Line::Header;
    }
    if let Some(layouts) = named_layouts(text, boards) {
        return Line::Layouts(layouts);
    }
    // A player such as P1 is not a ship of one cell.
    let count = fields(text).len();
    let has_owner =
        count == columns.len() && columns.iter().any(|column| column.role == Role::Owner);
    let is_above_layouts = layout_fields.is_none()
        && separated_fields(next).is_some_and(|fields| fields.len() == count)
        && !has_cell_of_board(text, rules)
        && boards.ships.is_empty()
        && named_layouts(next, boards).is_some();
    match notation.layout(text) {
        _ if is_above_layouts => Line::Header,
        Ok(layout) if !has_owner && !is_ship(text, notation) => Line::Layouts(vec![layout]),
        // A row whose layout is missing or misspelt must not pass for a title.
        _ if layout_fields != Some(count) && is_title(text, boards) => Line::Title,
        _ => Line::Ship,
    }
}

/// Records the columns of a row of layouts that hold neither a layout nor a name.
fn note_other_columns(text: &str, columns: &[Column<'_>], boards: &mut Boards<'_>) {
    for (column, value) in columns.iter().zip(fields(text)) {
        let is_name = [Role::Name, Role::Owner].contains(&column.role) || column.name.is_empty();
        let is_read = || {
            words(value).any(|word| word.contains(['-', '–']) && boards.notation.ship(word).is_ok())
        };
        if !is_name && !value.trim().is_empty() && !is_read() {
            boards.unused.add(column.name);
        }
    }
}

/// A title may stand between two fleets. But if a fleet has only one ship, the line might be a
/// damaged ship, so then only the first fleet may have a title.
fn is_title(text: &str, boards: &Boards<'_>) -> bool {
    boards.listed.is_empty()
        && (boards.ships.is_empty() || boards.rules.fleet().len() > 1)
        && !is_ship(text, boards.notation)
        && !words(text).any(|word| word.contains('-') && boards.notation.ship(word).is_ok())
        && alphanumeric_words(text).filter(|word| word.len() < 3).count() < 2
        && !is_as_wide_as_a_row(text, boards.rules)
}

/// The line's values with their columns. A line that does not fit the columns is one field.
fn fields_of<'a>(text: &'a str, columns: &mut [Column<'a>]) -> Vec<Field> {
    let mut values = fields(text).into_iter().map(str::trim);
    // An owner must never be lost, even from a row with more cells than the header has names.
    let has_owner =
        columns.iter().any(|column| column.role == Role::Owner) && separated_fields(text).is_some();
    if values.len() != columns.len() && !has_owner {
        return vec![Field::new("", Role::Unnamed, text)];
    }
    let mut fields = Vec::new();
    for (column, value) in columns.iter_mut().zip(values.by_ref()) {
        if column.role != Role::Owner || words(value).next().is_some() {
            column.latest = value;
        }
        fields.push(Field::new(column.name, column.role, column.latest));
    }
    fields.extend(values.map(|value| Field::new("", Role::Unnamed, value)));
    fields
}
