//! Cells: their coordinates and names, and a grid with a value for each cell.

use std::fmt;
use std::ops::{Index, IndexMut};

/// The most rows or columns of a board: one row for each letter of the alphabet.
pub(crate) const MAX_SIDE: usize = 26;

/// The distance between two rows in a [`Grid`]. It is more than [`MAX_SIDE`], so a step off any
/// edge lands on a slot that no board uses.
const STRIDE: usize = 32;
/// The number of slots in a [`Grid`]. A cell's slot is its index there.
pub(crate) const SLOTS: usize = STRIDE * STRIDE;

/// A square: the letter is the row and the number is the column, from `A1` at the top left.
///
/// Cells sort in reading order.
///
/// ```
/// use battleship_lab::Cell;
///
/// let cell: Cell = "c7".parse()?;
/// assert_eq!((cell.row(), cell.column()), (2, 6));
/// assert_eq!(cell.to_string(), "C7");
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The cell in this row and column, both from 0, or `None` if no board is that large.
    pub fn new(row: usize, column: usize) -> Option<Self> {
        if row < MAX_SIDE && column < MAX_SIDE { Some(Self::at(row, column)) } else { None }
    }

    /// The row, from 0 at the top.
    #[inline]
    pub fn row(self) -> usize {
        self.slot() / STRIDE
    }

    /// The column, from 0 at the left.
    #[inline]
    pub fn column(self) -> usize {
        self.slot() % STRIDE
    }

    #[inline]
    pub(crate) const fn at(row: usize, column: usize) -> Self {
        Self((row * STRIDE + column) as u16)
    }

    #[inline]
    pub(crate) const fn slot(self) -> usize {
        self.0 as usize % SLOTS
    }

    /// The cell whose slot is in the low bits of `bits`.
    #[inline]
    pub(crate) fn from_slot(bits: usize) -> Self {
        Self((bits % SLOTS) as u16)
    }

    /// The cell `steps` further on, which may be off the board.
    #[inline]
    pub(crate) fn step(self, direction: Direction, steps: isize) -> Self {
        let stride = match direction {
            Direction::Across => 1,
            Direction::Down => STRIDE as isize,
        };
        Self((self.slot().wrapping_add_signed(steps * stride) % SLOTS) as u16)
    }

    /// The neighbours to the left, to the right, above and below. Some may be off the board.
    #[inline]
    pub(crate) fn sides(self) -> [Self; 4] {
        use Direction::{Across, Down};
        [self.step(Across, -1), self.step(Across, 1), self.step(Down, -1), self.step(Down, 1)]
    }

    /// The four diagonal neighbours. Some may be off the board.
    pub(crate) fn corners(self) -> [Self; 4] {
        [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .map(|(down, across)| self.step(Direction::Down, down).step(Direction::Across, across))
    }

    pub(crate) fn letter(index: usize) -> char {
        char::from(b'A' + index as u8)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::letter(self.row()), self.column() + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The way a ship runs from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// To the right.
    Across,
    /// Toward the bottom.
    Down,
}

impl Direction {
    pub(crate) const BOTH: [Self; 2] = [Self::Across, Self::Down];
}

/// A value for each cell. Cells off the board have slots too, so indexing needs no bounds check.
#[derive(Clone)]
pub(crate) struct Grid<T>([T; SLOTS]);

impl<T: Copy> Grid<T> {
    pub fn filled(value: T) -> Self {
        Self([value; SLOTS])
    }

    /// Every slot of the first `rows` rows.
    #[inline]
    pub fn rows(&self, rows: usize) -> &[T] {
        &self.0[..Cell::at(rows, 0).slot()]
    }

    /// Copies at least the first `rows` rows, and skips the rest to save time on a small board.
    #[inline(always)]
    pub fn copy_rows(&mut self, source: &Self, rows: usize) {
        // A copy whose size is known at compile time is faster, so always copy ten rows.
        const TEN_ROWS: usize = Cell::at(10, 0).slot();
        self.0[..TEN_ROWS].copy_from_slice(&source.0[..TEN_ROWS]);
        let end = Cell::at(rows, 0).slot();
        if end > TEN_ROWS {
            self.0[TEN_ROWS..end].copy_from_slice(&source.0[TEN_ROWS..end]);
        }
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.slot()]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.slot()]
    }
}
