//! The header of a table of ships or layouts, and how it is told from a title or a grid's row.

use super::ship::is_ship;
use crate::board::Rules;
use crate::files::role::Role;
use crate::files::tokens::{alphanumeric_words, fields, separated_fields};
use crate::text::is_separator;

pub(super) struct Column<'a> {
    pub name: &'a str,
    pub role: Role,
    /// Its latest value. A spreadsheet may name an owner only beside the first of their ships.
    pub latest: &'a str,
}

pub(super) fn read_header(text: &str) -> Vec<Column<'_>> {
    let names = fields(text).into_iter().map(|name| name.trim_matches(is_separator));
    names.map(|name| Column { name, role: Role::of(name), latest: "" }).collect()
}

/// Returns true if the line names at least two of a ship's fields. A grid's row such as `X _ Y X X`
/// does not, though x and y are such names.
pub(super) fn is_header_of_ships(text: &str, rules: &Rules) -> bool {
    let columns = read_header(text);
    let mut counts = [0; 256];
    for column in &columns {
        let &[mark] = column.name.as_bytes() else { continue };
        counts[usize::from(mark)] += 1;
        // A ship has two ends, so a header may have x or y twice.
        let most =
            if column.role.describes_ship() { 2 } else { usize::from(!b"_.".contains(&mark)) };
        if counts[usize::from(mark)] > most {
            return false;
        }
    }
    let known = Vec::from_iter(columns.iter().filter(|column| column.role.describes_ship()));
    // Names such as x1 and y1 are cells too.
    let are_all_known = known.len() == columns.len();
    known.iter().any(|column| !column.name.eq_ignore_ascii_case(known[0].name))
        && (!is_ship(text, rules.notation()) || (are_all_known && !has_cell_of_board(text, rules)))
}

/// Returns true for a line such as `owner,ship` or `name,layout`. Words such as `Player fleet` or
/// `Player,Ann` are a title, so it needs separators, and two names that are known.
pub(super) fn is_header_of_owners(text: &str, rules: &Rules) -> bool {
    let mut roles = Vec::from_iter(read_header(text).iter().map(|column| column.role));
    roles.retain(|&role| role != Role::Unknown);
    separated_fields(text).is_some()
        && roles.len() > 1
        && (roles.contains(&Role::Owner) || roles.contains(&Role::Fleet))
        && !has_cell_of_board(text, rules)
}

pub(super) fn has_cell_of_board(text: &str, rules: &Rules) -> bool {
    alphanumeric_words(text)
        .any(|word| rules.notation().cell(word).is_ok_and(|cell| rules.contains(cell)))
}
