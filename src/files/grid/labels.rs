//! The labels of a grid's rows and columns, and where its cells lie.

use std::ops::Range;

use super::GridRow;
use super::marks::is_usual_water;
use crate::board::Rules;
use crate::files::tokens::Token;
use crate::files::{BadInput, BadLine};

/// What the labels of the rows and columns show about a grid.
#[derive(Clone, Copy)]
pub(in crate::files) struct Labels {
    /// The index, in each row, of the token for the first column.
    left: Option<usize>,
    /// The number of columns.
    width: Option<usize>,
    /// The label of the first row.
    pub first_row: Option<Token>,
}

impl Labels {
    /// Takes any labels off the rows. `heading` is the labels of the columns.
    pub fn remove(rows: &mut Vec<GridRow>, heading: Option<&GridRow>, rules: &Rules) -> Self {
        let first_token = rows.iter().find_map(|row| row.trimmed().first().copied());
        let removed = remove_row_labels(rows, heading, rules);
        let left = match heading {
            Some(heading) => Some(heading.indent().saturating_sub(removed)),
            // The first column follows the row's label. But in a row that is too long, empty
            // fields may lie between the two.
            None if removed > 0 && rows.iter().all(|row| row.tokens.len() <= rules.width()) => {
                Some(0)
            }
            None => None,
        };
        let width = heading.map(|heading| heading.trimmed().len());
        Self { left, width, first_row: first_token.filter(|_| removed > 0) }
    }
}

/// If every row begins with its label, removes the labels and any empty rows.
///
/// Returns the number of tokens removed from each row, which is 0 if there are no labels.
fn remove_row_labels(rows: &mut Vec<GridRow>, heading: Option<&GridRow>, rules: &Rules) -> usize {
    let filled = || rows.iter().filter(|row| !row.is_empty());
    let Some(first) = filled().next() else { return 0 };
    let indent = first.indent();
    let first_label = first.trimmed()[0];
    let is_in_sequence = filled().enumerate().all(|(index, row)| {
        let is_label = |index| row.trimmed()[0].is_label(first_label, index);
        // The labels of a second grid may go on counting, or start again.
        row.indent() == indent && (is_label(index) || is_label(index % rules.height()))
    });
    if !is_in_sequence {
        return 0;
    }
    // A short column `A B C` could be three ships, unless the rows have a spare token for it.
    let width = heading.map_or(rules.width(), |heading| heading.trimmed().len());
    let has_spare_token =
        filled().any(|row| row.tokens.len() > indent + width) && filled().count() >= rules.height();
    if !has_spare_token && filled().count() <= rules.fleet().len() + 1 {
        return 0;
    }
    rows.retain(|row| !row.is_empty());
    for row in rows {
        row.tokens.drain(..=indent);
    }
    indent + 1
}

/// Returns true if the grid writes a mark for water, so that empty fields beside it are padding.
///
/// It does if it has a usual mark for water, or has more marks than the fleet has cells.
pub(super) fn has_marks_for_water(rows: &[GridRow], rules: &Rules) -> bool {
    let marks = rows.iter().flat_map(|row| &row.tokens).filter(|&&token| token != Token::EMPTY);
    marks.enumerate().any(|(index, &token)| is_usual_water(token) || index == rules.ship_cells())
}

/// Which tokens of each row are the grid's cells. There may be more or fewer than the board has.
pub(in crate::files) fn find_columns(
    rows: &[GridRow],
    labels: Labels,
    rules: &Rules,
) -> Result<Range<usize>, BadLine> {
    let wanted = rules.width();
    let filled = || rows.iter().filter(|row| !row.is_empty());
    let first = filled().map(GridRow::indent).min().unwrap_or(0);
    let end = filled().map(|row| row.indent() + row.trimmed().len()).max().unwrap_or(0);
    let longest = rows.iter().map(|row| row.tokens.len()).max().unwrap_or(0);
    Ok(match labels.left {
        Some(left) if first < left => {
            return Err(uncertain(&rows[0], "some cells lie left of its column labels"));
        }
        Some(left) => left..end.max(left + labels.width.unwrap_or(wanted.min(longest))),
        None if longest == wanted => 0..wanted,
        None if has_marks_for_water(rows, rules) || end - first >= wanted => first..end,
        None if longest < wanted => 0..longest,
        None if first == 0 => 0..wanted,
        None if end == longest => end - wanted..end,
        None => return Err(uncertain(&rows[0], "its rows have spare empty cells at both ends")),
    })
}

pub(super) fn uncertain(row: &GridRow, why: &str) -> BadLine {
    let fix = "write its water as '.', or label its rows and columns";
    BadInput::new(format!("the position of this grid is uncertain: {why}; {fix}")).at(row.line)
}
