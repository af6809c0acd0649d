//! Finds where each board lies among a run of rows.

pub(super) mod row;

use std::ops::Range;

use self::row::{GridRow, Square};
use super::boards::fleets::{self, Boards};
use super::{BadInput, BadLine};
use crate::board::Rules;

/// The most empty rows between boards that a spreadsheet is taken to have.
const MAX_GAP: usize = 3;

/// The rows gathered so far, under their heading if they have one.
#[derive(Default)]
pub(super) struct Grids {
    heading: Option<GridRow>,
    rows: Vec<GridRow>,
}

impl Grids {
    pub fn push(&mut self, row: GridRow, boards: &mut Boards<'_>) -> Result<(), BadLine> {
        let rules = boards.rules;
        let is_whole = rules.height() > 1
            && row.squares.len() >= rules.area().max(rules.width() + 3)
            && row.marks() > 0;
        if is_whole && [row.squares.len(), row.written().len()].contains(&rules.area()) {
            self.finish(boards)?;
            let squares =
                if row.squares.len() == rules.area() { &row.squares } else { row.written() };
            return fleets::add(squares, rules.width(), boards).map_err(|cause| cause.at(row.line));
        }
        // On a narrow board, 1 2 3 could be three ships side by side, unless it is indented.
        if row.is_heading()
            && (row.marks() > rules.fleet().len()
                || (row.indent() > 0 && row.written().len() == rules.width()))
        {
            self.finish(boards)?;
            self.heading = Some(row);
        } else {
            self.rows.reserve(rules.height().saturating_sub(self.rows.len()));
            self.rows.push(row);
        }
        Ok(())
    }

    pub fn is_in_mid_board(&self, rules: &Rules) -> bool {
        self.rows.len() < rules.height()
            && self.rows.iter().any(|row| row.squares.len() >= rules.width() && !row.is_empty())
    }

    /// A blank line ends a grid, unless the grid is still short of rows.
    pub fn pause(&mut self, boards: &mut Boards<'_>) -> Result<(), BadLine> {
        let rules = boards.rules;
        let is_whole = self.rows.len() >= rules.height()
            || self.rows.first().is_some_and(|row| {
                row.squares.len() < rules.width() && !row.squares.contains(&Square::EMPTY)
            });
        if is_whole { self.finish(boards) } else { Ok(()) }
    }

    pub fn finish(&mut self, boards: &mut Boards<'_>) -> Result<(), BadLine> {
        let mut heading = self.heading.take();
        let rules = boards.rules;
        let mut rows = std::mem::take(&mut self.rows);
        if rows.iter().all(GridRow::is_empty) {
            let cause = "these column labels have no grid under them; add it, or remove them";
            return heading.map_or(Ok(()), |heading| Err(BadInput::new(cause).at(heading.line)));
        }
        if heading.is_none() && rows.len() == rules.height() + 1 && rows[0].is_heading() {
            heading = Some(rows.remove(0));
        }
        let stripped = strip_row_labels(&mut rows, heading.as_ref(), rules);
        // Labels show where the board's left edge is, unless empty cells may lie after a row's.
        let is_snug = rows.iter().all(|row| row.squares.len() <= rules.width());
        let left = match &heading {
            Some(heading) => Some(heading.indent().saturating_sub(stripped)),
            None => (stripped > 0 && is_snug).then_some(0),
        };
        let labelled = (left, heading.map(|heading| heading.written().len()));
        // A grid with some rows too many is one board of another size.
        if rows.len() < 2 * rules.height() && !rows.iter().any(GridRow::is_empty) {
            return add_board(&rows, labelled, boards);
        }
        for top in tops(&rows, rules)? {
            add_board(&rows[top..(top + rules.height()).min(rows.len())], labelled, boards)?;
        }
        Ok(())
    }
}

/// Removes the label before each row, if every row has one, along with any empty rows.
/// Returns how many squares that takes from each.
fn strip_row_labels(rows: &mut Vec<GridRow>, heading: Option<&GridRow>, rules: &Rules) -> usize {
    let written = || rows.iter().filter(|row| !row.is_empty());
    let Some(first) = written().next() else { return 0 };
    let indent = first.indent();
    let start = first.written()[0];
    let is_in_sequence = written().enumerate().all(|(index, row)| {
        let continues = |index| row.written()[0].continues(start, index);
        row.indent() == indent && (continues(index) || continues(index % rules.height()))
    });
    // A short column of letters could be ships, unless there is room for it beside the board.
    let width = heading.map_or(rules.width(), |heading| heading.written().len());
    let has_room = written().any(|row| row.squares.len() > indent + width)
        && written().count() >= rules.height();
    let is_labelled = is_in_sequence && (has_room || written().count() > rules.fleet().len() + 1);
    if is_labelled {
        rows.retain(|row| !row.is_empty());
        for row in rows.iter_mut() {
            row.squares.drain(..=indent);
        }
    }
    if is_labelled { indent + 1 } else { 0 }
}

/// The first row of each board. Empty rows may be water or may lie between boards.
fn tops(rows: &[GridRow], rules: &Rules) -> Result<Vec<usize>, BadLine> {
    let height = rules.height();
    let are_empty = |rows: &[GridRow]| rows.iter().all(GridRow::is_empty);
    let holds_fleet =
        |board: &[GridRow]| board.iter().map(GridRow::marks).sum::<usize>() == rules.ship_cells();
    if rows.len() <= height {
        return Ok(vec![0]);
    }
    let is_regular = |&gap: &usize| {
        (rows.len() + gap).is_multiple_of(height + gap)
            && rows
                .chunks(height + gap)
                .all(|each| holds_fleet(&each[..height]) && are_empty(&each[height..]))
    };
    if let [gap] = (0..=MAX_GAP).filter(is_regular).collect::<Vec<_>>()[..] {
        return Ok((0..rows.len()).step_by(height + gap).collect());
    }
    let mut tops = Vec::new();
    let mut next = 0;
    while let Some(first) = (next..rows.len()).find(|&index| !rows[index].is_empty()) {
        let fits = |&top: &usize| {
            rows.get(top..top + height).is_some_and(|board| {
                let is_closed = rows.get(top + height).is_none_or(GridRow::is_empty);
                holds_fleet(board) && (is_closed || !board.iter().any(GridRow::is_empty))
            })
        };
        let earliest = next.max((first + 1).saturating_sub(height));
        let fitting: Vec<usize> = (earliest..=first).filter(fits).collect();
        if fitting.len() > 1 {
            return Err(uncertain(&rows[first], "the empty rows around it may be water or gaps"));
        }
        let top = fitting.first().copied().unwrap_or(first);
        let is_sure =
            fits(&top) || top == next || !rows[top..].iter().take(height).any(GridRow::is_empty);
        if !is_sure {
            return Err(uncertain(&rows[first], "its rows and ships do not make up whole boards"));
        }
        tops.push(top);
        next = top + height;
    }
    Ok(tops)
}

/// What the labels say of a board's left edge, and of its width.
type Labelled = (Option<usize>, Option<usize>);

fn add_board(rows: &[GridRow], labelled: Labelled, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let wanted = boards.rules.width();
    let columns = columns(rows, labelled, boards.rules)?;
    let mut squares = Vec::with_capacity(columns.len() * rows.len());
    for (count, row) in (1..).zip(rows) {
        squares.extend_from_slice(row.squares.get(columns.start..).unwrap_or_default());
        squares.resize(count * columns.len(), Square::EMPTY);
    }
    let is_spaced =
        || squares.contains(&Square::SPACE) || squares.iter().all(|each| *each == squares[0]);
    if boards.is_free && rows.iter().any(|row| row.squares.len() < wanted) && is_spaced() {
        let cause = format!(
            "if spaces are water, each row needs all {wanted} cells; pad them, or write water as '.'"
        );
        return Err(BadInput::new(cause).at(rows[0].line));
    }
    if draws_water(rows, boards.rules) {
        check_row_lengths(rows, &columns, wanted)?;
    }
    fleets::add(&squares, columns.len(), boards).map_err(|cause| cause.at(rows[0].line))
}

/// If so, its empty squares at the sides are padding.
fn draws_water(rows: &[GridRow], rules: &Rules) -> bool {
    let written = rows.iter().flat_map(|row| &row.squares).filter(|&&each| each != Square::EMPTY);
    written.enumerate().any(|(count, square)| !square.is_mark() || count == rules.ship_cells())
}

/// The squares of each row that are the board's, which may be of another width than is `wanted`.
fn columns(
    rows: &[GridRow],
    (left, width): Labelled,
    rules: &Rules,
) -> Result<Range<usize>, BadLine> {
    let wanted = rules.width();
    let written = || rows.iter().filter(|row| !row.is_empty());
    let first = written().map(GridRow::indent).min().unwrap_or(0);
    let end = written().map(|row| row.indent() + row.written().len()).max().unwrap_or(0);
    let longest = rows.iter().map(|row| row.squares.len()).max().unwrap_or(0);
    Ok(match left {
        Some(left) if first < left => {
            return Err(uncertain(&rows[0], "some cells lie left of its column labels"));
        }
        Some(left) => left..end.max(left + width.unwrap_or(wanted.min(longest))),
        None if longest == wanted => 0..wanted,
        None if draws_water(rows, rules) || end - first >= wanted => first..end,
        None if longest < wanted => 0..longest,
        None if first == 0 => 0..wanted,
        None if end == longest => end - wanted..end,
        None => return Err(uncertain(&rows[0], "its rows have spare empty cells at both ends")),
    })
}

/// Where water is drawn, a row of another length has lost or gained a cell, and nothing says which.
fn check_row_lengths(
    rows: &[GridRow],
    columns: &Range<usize>,
    wanted: usize,
) -> Result<(), BadLine> {
    let written = || rows.iter().filter(|row| !row.is_empty());
    let length = |row: &GridRow| row.squares.len().min(columns.end).saturating_sub(columns.start);
    let odd = written().find(|row| length(row) != wanted);
    let odd = odd.filter(|_| written().any(|row| length(row) != columns.len()));
    let Some(row) = odd else { return Ok(()) };
    let cause = format!("this row has {} cells where {wanted} are needed; correct it", length(row));
    Err(BadInput::new(cause).at(row.line))
}

fn uncertain(row: &GridRow, why: &str) -> BadLine {
    let fix = "write its water as '.', or label its rows and columns";
    BadInput::new(format!("the position of this grid is uncertain: {why}; {fix}")).at(row.line)
}
