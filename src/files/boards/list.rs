//! Lists of ships in text: a ship, a cell or a named layout on each line, perhaps under a header.

use super::fleets::Boards;
use super::listed::{add_ship, finish_list, note_if_unused};
use super::ship::is_ship;
use crate::board::{Layout, Notation, Rules};
use crate::files::BadLine;
use crate::files::role::Role;
use crate::files::tokens::{
    FIELD_SEPARATORS, alphanumeric_words, fields, is_comment, separated_fields, uncommented,
};
use crate::text::{is_separator, words};

/// A column of a table.
struct Column<'a> {
    name: &'a str,
    role: Role,
    /// Its latest value. A spreadsheet may name an owner only beside the first of their ships.
    latest: &'a str,
}

impl Column<'_> {
    fn is_owner(&self) -> bool {
        [Role::Owner, Role::Fleet].contains(&self.role)
    }
}

/// Returns true if the line names at least two of a ship's fields. A grid's row such as `X _ Y X X`
/// does not, though x and y are such names.
fn is_header(text: &str, notation: Notation) -> bool {
    let names = Vec::from_iter(fields(text).into_iter().map(str::trim));
    let is_known = |name: &str| Role::of(name).describes_ship();
    let is_mark = |name: &&str| {
        let count = names.iter().filter(|other| *other == name).count();
        // A ship has two ends, so a header may have x or y twice.
        let most = if is_known(name) { 2 } else { usize::from(*name != "_" && *name != ".") };
        name.len() == 1 && count > most
    };
    let known = Vec::from_iter(names.iter().filter(|name| is_known(name)));
    known.iter().any(|name| !name.eq_ignore_ascii_case(known[0]))
        && !names.iter().any(is_mark)
        && !is_ship(text, notation)
}

/// The columns that the line names, if it is a header. Words such as `Player fleet` make a title,
/// so owners and fleets count only between separators.
fn header(text: &str, notation: Notation) -> Option<Vec<Column<'_>>> {
    let names = || fields(text).into_iter().map(|name| name.trim_matches(is_separator));
    let has_fleets = || {
        let has = |role| names().any(|name| Role::of(name) == role);
        separated_fields(text).is_some()
            && !text.contains(|each: char| each.is_ascii_digit())
            && names().filter(|name| !name.is_empty()).count() > 1
            && (has(Role::Owner) || has(Role::Fleet))
    };
    let column = |name| Column { name, role: Role::of(name), latest: "" };
    (is_header(text, notation) || has_fleets()).then(|| names().map(column).collect())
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

/// The lines with their numbers, without comments and blank lines.
fn content_lines(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(content.lines().map(uncommented));
    lines.filter(|(_, text)| alphanumeric_words(text).next().is_some() && !is_comment(text))
}

/// Returns true if a header, a ship or a named layout is among the first lines of the file.
pub(super) fn is_list(content: &str, boards: &Boards<'_>) -> bool {
    let notation = boards.notation;
    let lines = Vec::from_iter(content_lines(content).take(4).map(|(_, text)| text));
    let is_table = |pair: &[&str]| {
        header(pair[0], notation).is_some_and(|columns| columns.len() == fields(pair[1]).len())
            && alphanumeric_words(pair[1]).any(|word| notation.is_cell(word))
    };
    let is_listed = |text: &&str| {
        is_header(text, notation)
            || is_ship(text, notation)
            || named_layouts(text, boards).is_some()
    };
    lines.iter().any(is_listed) || lines.windows(2).any(is_table)
}

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let notation = boards.notation;
    let mut columns: Vec<Column<'_>> = Vec::new();
    let mut first_line = 1;
    for (line, text) in content_lines(content) {
        if boards.listed.is_empty() {
            first_line = line;
        }
        // A player such as P1 is not a ship of one cell.
        let has_owner = columns.iter().any(Column::is_owner) && fields(text).len() == columns.len();
        let bare_layout = || {
            let layout = notation.layout(text).ok()?;
            (!has_owner && !is_ship(text, notation)).then(|| vec![layout])
        };
        // Under a header of layouts, a row with no layout is not another header.
        let is_row = has_layouts(&columns)
            && fields(text).len() == columns.len()
            && !fields(text).iter().any(|name| Role::of(name) == Role::Fleet);
        if let Some(header) = header(text, notation).filter(|_| !is_row) {
            columns = header;
        } else if let Some(layouts) = named_layouts(text, boards).or_else(bare_layout) {
            finish_list(boards).map_err(|cause| cause.at(first_line))?;
            layouts
                .iter()
                .try_for_each(|layout| boards.add(layout))
                .map_err(|cause| cause.at(line))?;
        } else if is_row || !is_title(text, boards) {
            add_ship(text, &fields_of(text, &mut columns, boards), boards)
                .map_err(|cause| cause.at(line))?;
        }
    }
    finish_list(boards).map_err(|cause| cause.at(first_line))
}

fn has_layouts(columns: &[Column<'_>]) -> bool {
    let has = |role| columns.iter().any(|column| column.role == role);
    has(Role::Fleet) && !has(Role::Place) && !has(Role::Row)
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

/// Each field of the line with its role. A line that does not fit the columns is one field.
fn fields_of<'a>(
    text: &'a str,
    columns: &mut [Column<'a>],
    boards: &mut Boards<'_>,
) -> Vec<(Role, &'a str)> {
    let mut values = fields(text).into_iter().map(|value| value.trim_matches(is_separator));
    // An owner must never be lost, even from a row with more cells than the header has names.
    let has_owner = columns.iter().any(Column::is_owner) && separated_fields(text).is_some();
    if values.len() != columns.len() && !has_owner {
        return vec![(Role::Unnamed, text)];
    }
    let mut fields = Vec::new();
    for (column, value) in columns.iter_mut().zip(values.by_ref()) {
        if !value.is_empty() || !column.is_owner() {
            column.latest = value;
        }
        note_if_unused(column.name, value, boards);
        fields.push((column.role, column.latest));
    }
    fields.extend(values.map(|value| (Role::Unnamed, value)));
    fields
}
