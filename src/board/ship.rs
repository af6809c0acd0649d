//! Ships, and the layout of a whole fleet.

use std::cmp::Reverse;
use std::fmt;

use super::{Cell, Direction, MAX_SIDE};
use crate::text::joined;

/// The most ships in a fleet.
pub(crate) const MAX_SHIPS: usize = 32;

/// A ship's placement, written as its two ends.
///
/// ```
/// use battleship_lab::{Direction, Ship};
///
/// let ship: Ship = "F8-F6".parse()?;
/// assert_eq!((ship.length(), ship.direction()), (3, Direction::Across));
/// assert_eq!(ship.to_string(), "F6-F8");
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ship(u16);

// A ship is packed into one number, so that it fits in a register. From the high bits to the low,
// it holds the start cell, the length and the direction.
const START_SHIFT: u32 = 6;

impl Ship {
    /// The ship with this top or left end, or `None` if it is empty or fits on no board.
    pub fn new(start: Cell, length: usize, direction: Direction) -> Option<Self> {
        let first = match direction {
            Direction::Across => start.column(),
            Direction::Down => start.row(),
        };
        // A ship of one cell always runs across, so that equal ships compare equal.
        let direction = if length == 1 { Direction::Across } else { direction };
        let fits = length > 0 && length <= MAX_SIDE.saturating_sub(first);
        if fits { Some(Self::pack(start, length, direction)) } else { None }
    }

    pub(crate) const fn single(cell: Cell) -> Self {
        Self::pack(cell, 1, Direction::Across)
    }

    #[inline]
    const fn pack(start: Cell, length: usize, direction: Direction) -> Self {
        Self((start.slot() << START_SHIFT | length << 1 | direction as usize) as u16)
    }

    /// The ship with these ends, in either order, if they share a row or a column.
    pub(crate) fn between(one: Cell, other: Cell) -> Option<Self> {
        let start = one.min(other);
        let end = one.max(other);
        if start.row() == end.row() {
            Self::new(start, end.column() - start.column() + 1, Direction::Across)
        } else if start.column() == end.column() {
            Self::new(start, end.row() - start.row() + 1, Direction::Down)
        } else {
            None
        }
    }

    /// The top or left end.
    #[inline]
    pub fn start(self) -> Cell {
        Cell::from_slot(usize::from(self.0 >> START_SHIFT))
    }

    /// The bottom or right end.
    #[inline]
    pub fn end(self) -> Cell {
        self.start().step(self.direction(), self.length() as isize - 1)
    }

    /// The number of cells.
    #[inline]
    pub fn length(self) -> usize {
        usize::from(self.0 % (1 << START_SHIFT) / 2)
    }

    /// The way the ship runs. A one-cell ship runs across.
    #[inline]
    pub fn direction(self) -> Direction {
        if self.0.is_multiple_of(2) { Direction::Across } else { Direction::Down }
    }

    /// The ship's cells, from start to end.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let first = self.start().slot();
        let stride = Cell::at(0, 0).step(self.direction(), 1).slot();
        (0..self.length()).map(move |steps| Cell::from_slot(first + steps * stride))
    }

    #[inline]
    pub(super) fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub(super) fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The ship's cells and the cells that touch it, with repeats. Some may be off the board.
    pub(crate) fn surroundings(self) -> impl Iterator<Item = Cell> {
        self.cells().flat_map(|cell| [cell].into_iter().chain(cell.sides()).chain(cell.corners()))
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.overlaps(Self::single(cell))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.steps_to(other) == (0, 0)
    }

    /// Returns true if the two ships overlap, or meet at a side or a corner.
    pub(crate) fn touches(self, other: Self) -> bool {
        self.is_within(1, other)
    }

    /// Returns true if the two ships are at most this many rows and this many columns apart.
    pub(crate) fn is_within(self, steps: usize, other: Self) -> bool {
        let (rows, columns) = self.steps_to(other);
        rows <= steps && columns <= steps
    }

    /// Returns true if the two ships meet at a side, and do not overlap.
    pub(crate) fn shares_side_with(self, other: Self) -> bool {
        let (rows, columns) = self.steps_to(other);
        rows + columns == 1
    }

    /// Turns a distance in rows and columns into one along this ship and across it.
    pub(crate) fn along_and_across(self, [rows, columns]: [usize; 2]) -> [usize; 2] {
        // A ship of one cell has no direction of its own, so the greater distance is across it.
        let is_down =
            if self.length() == 1 { rows < columns } else { self.direction() == Direction::Down };
        if is_down { [rows, columns] } else { [columns, rows] }
    }

    /// The distance between the nearest cells of the two ships, in rows and in columns.
    pub(crate) fn steps_to(self, other: Self) -> (usize, usize) {
        let along = |axis: fn(Cell) -> usize| {
            let later_start = axis(self.start()).max(axis(other.start()));
            later_start.saturating_sub(axis(self.end()).min(axis(other.end())))
        };
        (along(Cell::row), along(Cell::column))
    }
}

impl fmt::Display for Ship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.length() {
            1 => write!(f, "{}", self.start()),
            _ => write!(f, "{}-{}", self.start(), self.end()),
        }
    }
}

impl fmt::Debug for Ship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A fleet's placements, longest first and then in reading order.
///
/// ```
/// use battleship_lab::Layout;
///
/// let layout: Layout = "j7-j6 A1-A5".parse()?;
/// assert_eq!(layout.to_string(), "A1-A5 J6-J7");
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout(Vec<Ship>);

impl Layout {
    pub(crate) fn new(ships: impl Into<Vec<Ship>>) -> Self {
        let mut ships = ships.into();
        ships.sort_unstable_by_key(|ship| (Reverse(ship.length()), ship.start()));
        Self(ships)
    }

    /// The ships, longest first.
    pub fn ships(&self) -> &[Ship] {
        &self.0
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.0, " "))
    }
}

/// This does not check that the ships are a legal fleet. That is checked where the layout is used.
impl FromIterator<Ship> for Layout {
    fn from_iter<I: IntoIterator<Item = Ship>>(ships: I) -> Self {
        Self::new(Vec::from_iter(ships))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ship(text: &str) -> Ship {
        text.parse().unwrap()
    }

    #[test]
    fn a_single_cell_has_one_spelling() {
        assert_eq!(ship("F6-F6"), ship("f6"));
        assert_eq!(Ship::new(Cell::at(5, 5), 1, Direction::Down), Some(ship("F6")));
        assert_eq!(ship("F6-F6").to_string(), "F6");
    }

    #[test]
    fn bent_and_broken_ships_are_refused() {
        for text in ["A1-B2", "A1-", "-A1", "A1-A2-A3", ""] {
            assert!(text.parse::<Ship>().is_err(), "{text:?}");
        }
    }

    #[test]
    fn overlaps_sides_and_corners_are_distinguished() {
        let contact = |text| {
            let one = ship("C3-C5");
            let other = ship(text);
            (one.overlaps(other), one.shares_side_with(other), one.touches(other))
        };
        assert_eq!(contact("A4-D4"), (true, false, true));
        assert_eq!(contact("C6-C7"), (false, true, true));
        assert_eq!(contact("A2-B2"), (false, false, true));
        assert_eq!(contact("E3-E5"), (false, false, false));
    }
}
