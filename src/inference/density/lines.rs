//! Sets of cells in which a whole row or column is one machine word.
//!
//! An unbroken line of cells can then be measured by counting bits, with no loop.

use std::ops::{BitAnd, Index, IndexMut};

use crate::board::{Cell, Direction, Ship, Shot};

/// A set of cells, with one word for each row. It has bits for the cells just off the board too, so
/// nothing needs a bounds check. [`Lines`] says why this is not a `Bits`.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowBits(pub(super) [u32; 32]);

impl RowBits {
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self[cell.row()] >> cell.column() & 1 == 1
    }

    #[inline]
    pub(super) fn insert(&mut self, cell: Cell) {
        self[cell.row()] |= 1 << cell.column();
    }

    #[inline]
    pub(super) fn remove(&mut self, cell: Cell) {
        self[cell.row()] &= !(1 << cell.column());
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        (0..16).map(|pair| self.two_rows(pair).count_ones() as usize).sum()
    }

    /// Appends the cells of the first `height` rows, in reading order.
    #[inline(always)]
    pub fn list(&self, height: usize, cells: &mut Vec<Cell>) {
        for pair in 0..height.div_ceil(2) {
            let mut slots = self.two_rows(pair);
            cells.extend((0..slots.count_ones()).map(|_| {
                let cell = Cell::from_slot(64 * pair + slots.trailing_zeros() as usize);
                slots &= slots - 1;
                cell
            }));
        }
    }

    /// Rows `2 * pair` and `2 * pair + 1` as one word.
    #[inline(always)]
    fn two_rows(&self, pair: usize) -> u64 {
        u64::from(self[2 * pair]) | u64::from(self[2 * pair + 1]) << 32
    }
}

impl BitAnd for &RowBits {
    type Output = RowBits;

    #[inline(always)]
    fn bitand(self, other: Self) -> RowBits {
        RowBits(std::array::from_fn(|row| self[row] & other[row]))
    }
}

impl FromIterator<Cell> for RowBits {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut rows = Self::default();
        for cell in cells {
            rows.insert(cell);
        }
        rows
    }
}

impl Index<usize> for RowBits {
    type Output = u32;

    #[inline]
    fn index(&self, row: usize) -> &u32 {
        &self.0[row]
    }
}

impl IndexMut<usize> for RowBits {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row]
    }
}

/// A set of cells, kept both by row and by column, so that any line is one load.
///
/// It is not a `Bits`, where a column must be gathered from the rows: doing that with vectors took
/// `density` 13% longer on the classic rules.
#[derive(Clone, Copy, Default)]
pub(super) struct Lines {
    pub rows: RowBits,
    /// The same set with rows and columns swapped.
    pub columns: RowBits,
}

impl Lines {
    /// The row or column through `cell`, and the cell's index along it.
    #[inline]
    pub fn through(&self, cell: Cell, direction: Direction) -> (u32, usize) {
        let across = (self.rows[cell.row()], cell.column());
        let down = (self.columns[cell.column()], cell.row());
        std::hint::select_unpredictable(direction == Direction::Across, across, down)
    }

    /// Returns true if the set has a cell next to this one, along `direction`.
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

    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, cell: Cell) {
        self.rows[cell.row()] |= u32::from(is_wanted) << cell.column();
        self.columns[cell.column()] |= u32::from(is_wanted) << cell.row();
    }

    #[inline(always)]
    pub fn remove_if(&mut self, is_unwanted: bool, cell: Cell) {
        self.rows[cell.row()] &= !(u32::from(is_unwanted) << cell.column());
        self.columns[cell.column()] &= !(u32::from(is_unwanted) << cell.row());
    }
}

/// Counts the unbroken set bits just before `index`, and those just after it.
#[inline]
pub(super) fn reach(line: u32, index: usize) -> (usize, usize) {
    let before = (line << 1 << (31 - index)).leading_ones();
    let after = (line >> 1 >> index).trailing_ones();
    (before as usize, after as usize)
}

/// The unbroken line of hits through a shot that sank a ship.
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

    /// The placements of this length that lie within the line and cover the shot.
    #[inline(always)]
    pub fn placements(self, length: usize) -> impl Iterator<Item = Ship> {
        let steps_back = (length - 1).saturating_sub(self.after)..self.before.min(length - 1) + 1;
        steps_back.filter_map(move |back| {
            Ship::new(self.cell.step(self.direction, -(back as isize)), length, self.direction)
        })
    }
}
