//! The one reader of grids, for boards and for positions. It works in three steps:
//!
//! 1. `row.rs` splits each line into tokens.
//! 2. `labels.rs` removes the labels of the rows and columns, and finds where the cells lie. For a
//!    file of many boards, [`GridReader`] also finds where each one begins.
//! 3. `marks.rs` says whether a token is ship or water, and `shot_marks.rs` which answer it is.
//!
//! The caller decides which lines of its file are rows, and which are titles, comments or frames.

mod labels;
mod marks;
mod row;
mod shot_marks;

use std::ops::Range;

pub(super) use self::labels::{Labels, find_columns};
use self::labels::{has_marks_for_water, uncertain};
pub(super) use self::marks::{CLEAR_WATER, Marks, TokenGrid, json_mark};
pub(super) use self::row::{GridRow, Split};
pub(super) use self::shot_marks::SHOT_MARKS_HELP;
pub(crate) use self::shot_marks::ShotMarks;
use super::tokens::Token;
use super::{BadInput, BadLine};
use crate::board::Rules;

/// The most empty rows that a spreadsheet is expected to have between two boards.
const MAX_GAP: usize = 3;

/// Receives each grid that a [`GridReader`] finds.
pub(super) trait GridSink {
    fn add_grid(&mut self, grid: TokenGrid<'_>) -> Result<(), BadInput>;
}

/// Collects rows, and turns them into grids.
pub(super) struct GridReader<'a> {
    marks: Marks,
    rules: &'a Rules,
    /// The labels of the columns, if `rows` have them.
    heading: Option<GridRow>,
    /// The rows that are not yet read as a grid. They may hold several grids.
    rows: Vec<GridRow>,
}

impl<'a> GridReader<'a> {
    pub fn new(marks: Marks, rules: &'a Rules) -> Self {
        Self { marks, rules, heading: None, rows: Vec::new() }
    }

    /// Reads all the grids in these rows.
    pub fn read_all(mut self, rows: Vec<GridRow>, sink: &mut impl GridSink) -> Result<(), BadLine> {
        for row in rows {
            self.push(row, sink)?;
        }
        self.finish(sink)
    }

    /// Adds the next row. A heading, or a whole grid on one line, ends the grid before it.
    pub fn push(&mut self, row: GridRow, sink: &mut impl GridSink) -> Result<(), BadLine> {
        let rules = self.rules;
        let is_whole_grid = rules.height() > 1
            && row.tokens.len() >= rules.area().max(rules.width() + 3)
            && row.ship_marks() > 0
            && [row.tokens.len(), row.trimmed().len()].contains(&rules.area());
        if is_whole_grid {
            self.finish(sink)?;
            let tokens = if row.tokens.len() == rules.area() { &row.tokens } else { row.trimmed() };
            let grid = TokenGrid { tokens, width: rules.width() };
            return sink.add_grid(grid).map_err(|cause| cause.at(row.line));
        }
        // On a narrow board, `1 2 3` could be three ships side by side, unless it is indented.
        let is_surely_heading = row.is_heading()
            && (row.ship_marks() > rules.fleet().len()
                || (row.indent() > 0 && row.trimmed().len() == rules.width()));
        if is_surely_heading {
            self.finish(sink)?;
            self.heading = Some(row);
        } else {
            self.rows.reserve(rules.height().saturating_sub(self.rows.len()));
            self.rows.push(row);
        }
        Ok(())
    }

    /// Returns true if a grid has begun, and does not have all its rows yet.
    pub fn is_inside_grid(&self) -> bool {
        self.rows.len() < self.rules.height()
            && self.rows.iter().any(|row| row.tokens.len() >= self.rules.width() && !row.is_empty())
    }

    /// Adds a blank line. It ends a grid that has all its rows, or is narrower than the board.
    pub fn push_blank_line(&mut self, sink: &mut impl GridSink) -> Result<(), BadLine> {
        let is_narrow = |row: &GridRow| {
            row.tokens.len() < self.rules.width() && !row.tokens.contains(&Token::EMPTY)
        };
        if self.rows.len() >= self.rules.height() || self.rows.first().is_some_and(is_narrow) {
            self.finish(sink)?;
        }
        Ok(())
    }

    /// Reads the rows collected so far as one grid or several. More rows may be pushed afterwards.
    pub fn finish(&mut self, sink: &mut impl GridSink) -> Result<(), BadLine> {
        let rules = self.rules;
        let mut heading = self.heading.take();
        let mut rows = std::mem::take(&mut self.rows);
        if rows.iter().all(GridRow::is_empty) {
            let cause = "these column labels have no grid under them; add it, or remove them";
            return heading.map_or(Ok(()), |heading| Err(BadInput::new(cause).at(heading.line)));
        }
        if heading.is_none() && rows.len() == rules.height() + 1 && rows[0].is_heading() {
            heading = Some(rows.remove(0));
        }
        let labels = Labels::remove(&mut rows, heading.as_ref(), rules);
        // A few rows too many are one grid of the wrong size, and not the start of a second grid.
        if rows.len() < 2 * rules.height() && !rows.iter().any(GridRow::is_empty) {
            return self.read_grid(&rows, labels, sink);
        }
        for top in first_rows(&rows, rules)? {
            let end = rows.len().min(top + rules.height());
            self.read_grid(&rows[top..end], labels, sink)?;
        }
        Ok(())
    }

    /// Cuts one grid's rows to the same width, and gives the grid to the sink.
    fn read_grid(
        &self,
        rows: &[GridRow],
        labels: Labels,
        sink: &mut impl GridSink,
    ) -> Result<(), BadLine> {
        let wanted = self.rules.width();
        let columns = find_columns(rows, labels, self.rules)?;
        let mut tokens = Vec::with_capacity(columns.len() * rows.len());
        for (count, row) in (1..).zip(rows) {
            tokens.extend_from_slice(row.tokens.get(columns.start..).unwrap_or_default());
            tokens.resize(count * columns.len(), Token::EMPTY);
        }
        let has_spaces_for_water =
            || tokens.contains(&Token::SPACE) || tokens.iter().all(|&token| token == tokens[0]);
        if self.marks == Marks::AnyShips
            && rows.iter().any(|row| row.tokens.len() < wanted)
            && has_spaces_for_water()
        {
            let cause = format!(
                "if spaces are water, each row needs all {wanted} cells; pad them, or write water as '.'"
            );
            return Err(BadInput::new(cause).at(rows[0].line));
        }
        if has_marks_for_water(rows, self.rules) {
            check_row_lengths(rows, &columns, wanted)?;
        }
        let grid = TokenGrid { tokens: &tokens, width: columns.len() };
        sink.add_grid(grid).map_err(|cause| cause.at(rows[0].line))
    }
}

/// The index of the first row of each board. An empty row may be water, or a gap between boards.
fn first_rows(rows: &[GridRow], rules: &Rules) -> Result<Vec<usize>, BadLine> {
    let height = rules.height();
    if rows.len() <= height {
        return Ok(vec![0]);
    }
    let has_fleet = |board: &[GridRow]| {
        board.iter().map(GridRow::ship_marks).sum::<usize>() == rules.ship_cells()
    };
    // Most files have the same number of empty rows in every gap.
    let fits_every_gap = |&gap: &usize| {
        let is_board_and_gap = |rows: &[GridRow]| {
            has_fleet(&rows[..height]) && rows[height..].iter().all(GridRow::is_empty)
        };
        (rows.len() + gap).is_multiple_of(height + gap)
            && rows.chunks(height + gap).all(is_board_and_gap)
    };
    if let [gap] = (0..=MAX_GAP).filter(fits_every_gap).collect::<Vec<_>>()[..] {
        return Ok((0..rows.len()).step_by(height + gap).collect());
    }
    // Otherwise each board must have only one place where it can start.
    let can_start = |&top: &usize| {
        let Some(board) = rows.get(top..top + height) else { return false };
        let is_before_gap = rows.get(top + height).is_none_or(GridRow::is_empty);
        has_fleet(board) && (is_before_gap || !board.iter().any(GridRow::is_empty))
    };
    let mut tops = Vec::new();
    let mut next = 0;
    while let Some(first) = (next..rows.len()).find(|&index| !rows[index].is_empty()) {
        let earliest = next.max((first + 1).saturating_sub(height));
        let starts: Vec<usize> = (earliest..=first).filter(can_start).collect();
        let has_empty_row = rows[first..].iter().take(height).any(GridRow::is_empty);
        let top = match starts[..] {
            [top] => top,
            // The board is wrong, but its place is clear, so it can be refused for its ships.
            [] if first == next || !has_empty_row => first,
            [] => {
                let why = "its rows and ships do not make up whole boards";
                return Err(uncertain(&rows[first], why));
            }
            _ => {
                let why = "the empty rows around it may be water or gaps";
                return Err(uncertain(&rows[first], why));
            }
        };
        tops.push(top);
        next = top + height;
    }
    Ok(tops)
}

/// Refuses rows of unequal length. One has lost or gained a cell, and we cannot tell which cell.
fn check_row_lengths(
    rows: &[GridRow],
    columns: &Range<usize>,
    wanted: usize,
) -> Result<(), BadLine> {
    let filled = || rows.iter().filter(|row| !row.is_empty());
    let length = |row: &GridRow| row.tokens.len().min(columns.end).saturating_sub(columns.start);
    let Some(row) = filled().find(|row| length(row) != wanted) else { return Ok(()) };
    if filled().all(|row| length(row) == columns.len()) {
        return Ok(());
    }
    let cause = format!("this row has {} cells where {wanted} are needed; correct it", length(row));
    Err(BadInput::new(cause).at(row.line))
}
