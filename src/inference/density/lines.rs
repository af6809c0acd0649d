//! Sets of cells as bits along rows and columns.

use super::rows::Rows;
use crate::board::{Cell, Direction, Ship, Shot};

/// A set of cells, kept both by row and by column, so that any line is one load.
///
/// It is not a `Bits`, where a column must be gathered from the rows: doing that with vectors took
/// `density` 13% longer on the classic rules.
#[derive(Clone, Copy, Default)]
pub(super) struct Lines {
    pub rows: Rows,
    /// The same set with rows and columns swapped.
    pub columns: Rows,
}

impl Lines {
    /// The line through `cell`, and the cell's index along it.
    #[inline]
    pub fn through(&self, cell: Cell, direction: Direction) -> (u32, usize) {
        let across = (self.rows[cell.row()], cell.column());
        let down = (self.columns[cell.column()], cell.row());
        std::hint::select_unpredictable(direction == Direction::Across, across, down)
    }

    #[inline]
    pub fn has_neighbour(&self, cell: Cell, direction: Direction) -> bool {
        let (line, index) = self.through(cell, direction);
        (line << 1 >> index) & 0b101 != 0
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(cell)
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.rows.insert(cell);
        self.columns[cell.column()] |= 1 << cell.row();
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.rows.remove(cell);
        self.columns[cell.column()] &= !(1 << cell.row());
    }
}

/// How many set bits run on from `index` without a gap, before it and after it.
#[inline]
pub(super) fn reach(line: u32, index: usize) -> (usize, usize) {
    let before = (line << 1 << (31 - index)).leading_ones();
    let after = (line >> 1 >> index).trailing_ones();
    (before as usize, after as usize)
}

/// The unbroken line of hits through a sinking shot.
#[derive(Clone, Copy)]
pub(super) struct HitLine {
    cell: Cell,
    direction: Direction,
    before: usize,
    after: usize,
}

impl HitLine {
    #[inline(always)]
    pub fn new(hits: &Lines, shot: Shot, direction: Direction) -> Self {
        let (line, index) = hits.through(shot.cell(), direction);
        let (before, after) = reach(line, index);
        Self { cell: shot.cell(), direction, before, after }
    }

    #[inline]
    pub fn hits(self) -> usize {
        self.before + 1 + self.after
    }

    /// The ships of this length that lie within the line and under the shot.
    #[inline(always)]
    pub fn placements(self, length: usize) -> impl Iterator<Item = Ship> {
        let steps_back = (length - 1).saturating_sub(self.after)..self.before.min(length - 1) + 1;
        steps_back.filter_map(move |back| {
            Ship::new(self.cell.step(self.direction, -(back as isize)), length, self.direction)
        })
    }
}
