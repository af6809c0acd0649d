//! The table of every place where each ship of a fleet can lie, as bit sets.
//!
//! Ships of one length are interchangeable, so the table has one entry for each length, or *kind*.
//! Kinds are numbered from 0, longest first.

use std::ops::{BitAnd, BitOr, Sub};

use super::Bits;
use crate::board::{Cell, Direction, Rules, Ship};

/// Gives each cell of a board an *index* in a [`Bits`], in reading order.
///
/// A ship's *footprint* is a rectangle of indices, chosen so that two ships clash exactly when
/// their footprints overlap. Where ships may touch, it is just the ship's cells. Where they may
/// not, it has one more row below and one more column to the right, and so has the frame:
///
/// ```text
/// # # # + .     # a ship of length 3
/// + + + + .     + the rest of its footprint, if ships may not touch
/// . . . . .
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The indices in one row.
    pub stride: usize,
    /// The number of indices.
    pub area: usize,
    /// The extra rows and columns: 1 where ships may not touch, and otherwise 0.
    pub margin: usize,
}

impl Frame {
    pub fn new(rules: &Rules) -> Self {
        let margin = usize::from(!rules.touch());
        let stride = rules.width() + margin;
        Self { stride, area: stride * (rules.height() + margin), margin }
    }

    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        cell.row() * self.stride + cell.column()
    }

    /// A ship's *axis*, which is 0 for across and 1 for down, and the index of its first cell.
    #[inline(always)]
    pub fn locate(self, ship: Ship) -> (usize, usize) {
        (ship.direction() as usize, self.index(ship.start()))
    }

    pub fn set<const WORDS: usize>(self, cells: impl Iterator<Item = Cell>) -> Bits<WORDS> {
        Bits::of(cells.map(|cell| self.index(cell)))
    }

    /// The cells on every `spacing`th diagonal. Any ship of that length has a cell among them.
    pub fn lattice<const WORDS: usize>(
        self,
        rules: &Rules,
        spacing: usize,
        offset: usize,
        is_mirrored: bool,
    ) -> Bits<WORDS> {
        let row = |cell: &Cell| if is_mirrored { rules.height() - cell.row() } else { cell.row() };
        self.set(rules.cells().filter(|cell| (row(cell) + cell.column()) % spacing == offset))
    }

    /// The rows and columns of a ship's footprint.
    pub fn footprint_size(self, length: usize, direction: Direction) -> (usize, usize) {
        match direction {
            Direction::Across => (1 + self.margin, length + self.margin),
            Direction::Down => (length + self.margin, 1 + self.margin),
        }
    }

    /// The number of indices in a ship's footprint.
    pub fn footprint_area(self, length: usize) -> usize {
        (length + self.margin) * (1 + self.margin)
    }

    /// The indices of a rectangle whose top left is index 0.
    pub fn rectangle(self, (rows, columns): (usize, usize)) -> impl Iterator<Item = usize> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| row * self.stride + column))
    }

    /// A ship's footprint.
    pub fn footprint<const WORDS: usize>(self, ship: Ship) -> Bits<WORDS> {
        let offsets = self.rectangle(self.footprint_size(ship.length(), ship.direction()));
        Bits::of(offsets.map(|offset| self.index(ship.start()) + offset))
    }
}

/// Evaluates an expression with constants that suit the size of a board, so that small boards get
/// small sets: `with_board_size!(rules, WORDS => Placements::<WORDS>::new(rules).kinds.len())`.
///
/// The first constant is the number of words in a set of cells. The optional second one is a length
/// for arrays that hold a value for every index of the frame.
macro_rules! with_board_size {
    ($rules:expr, $words:ident $(, $lanes:ident)? => $body:expr) => {
        match $crate::inference::Frame::new($rules).area {
            0..=104 => { const $words: usize = 1; $(const $lanes: usize = 104;)? $body }
            105..=128 => { const $words: usize = 1; $(const $lanes: usize = 128;)? $body }
            129..=256 => { const $words: usize = 2; $(const $lanes: usize = 256;)? $body }
            _ => { const $words: usize = 6; $(const $lanes: usize = 736;)? $body }
        }
    };
}
pub(crate) use with_board_size;

/// A ship at one place, with its cells as bits.
#[derive(Clone, Copy)]
pub(crate) struct Placement<const WORDS: usize> {
    pub ship: Ship,
    /// The index of the ship's length in [`Placements::kinds`].
    pub kind: usize,
    pub cells: Bits<WORDS>,
    /// The cells that no other ship may use: its own, and those around it if ships may not touch.
    pub zone: Bits<WORDS>,
}

/// A set of placements of one kind of ship. Each is stored as the index of its top or left cell.
#[derive(Clone, Copy)]
pub(crate) struct Starts<const WORDS: usize> {
    pub across: Bits<WORDS>,
    pub down: Bits<WORDS>,
}

impl<const WORDS: usize> Starts<WORDS> {
    pub const EMPTY: Self = Self { across: Bits::EMPTY, down: Bits::EMPTY };

    #[inline(always)]
    pub fn len(self) -> usize {
        self.across.len() + self.down.len()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.across | self.down).is_empty()
    }

    /// The two sets, in the order of [`Direction::BOTH`].
    #[inline(always)]
    pub fn by_direction(self) -> [Bits<WORDS>; 2] {
        [self.across, self.down]
    }

    #[inline]
    fn insert(&mut self, direction: Direction, start: usize) {
        match direction {
            Direction::Across => self.across = self.across.with(start),
            Direction::Down => self.down = self.down.with(start),
        }
    }
}

impl<const WORDS: usize> BitAnd for Starts<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { across: self.across & other.across, down: self.down & other.down }
    }
}

impl<const WORDS: usize> BitOr for Starts<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { across: self.across | other.across, down: self.down | other.down }
    }
}

impl<const WORDS: usize> Sub for Starts<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { across: self.across - other.across, down: self.down - other.down }
    }
}

/// The ships of one length, and their placements.
pub(crate) struct ShipKind<const WORDS: usize> {
    pub length: usize,
    pub ships: usize,
    starts: Starts<WORDS>,
    /// The placements, by direction and start.
    by_start: [Vec<Option<Placement<WORDS>>>; 2],
    /// For each index, the placements that cover it.
    over: Vec<Starts<WORDS>>,
}

/// Every placement of every kind of ship under one set of rules.
pub(crate) struct Placements<const WORDS: usize> {
    pub frame: Frame,
    /// All the cells of the board.
    pub board: Bits<WORDS>,
    first_column: Bits<WORDS>,
    /// One entry for each length of ship, longest first.
    pub kinds: Vec<ShipKind<WORDS>>,
}

impl<const WORDS: usize> Placements<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let frame = Frame::new(rules);
        let mut kinds = Vec::new();
        for (kind, (length, ships)) in rules.kinds().enumerate() {
            let mut starts = Starts::EMPTY;
            let mut by_start = [vec![None; frame.area], vec![None; frame.area]];
            let mut over = vec![Starts::EMPTY; frame.area];
            for ship in rules.placements(length) {
                let (axis, start) = frame.locate(ship);
                let cells = frame.set(ship.cells());
                let around = ship.surroundings().filter(|&cell| rules.contains(cell));
                let zone = if rules.touch() { cells } else { frame.set(around) };
                starts.insert(ship.direction(), start);
                by_start[axis][start] = Some(Placement { ship, kind, cells, zone });
                for index in cells.iter() {
                    over[index].insert(ship.direction(), start);
                }
            }
            kinds.push(ShipKind { length, ships, starts, by_start, over });
        }
        let first_column = frame.set(rules.cells().filter(|cell| cell.column() == 0));
        Self { frame, board: frame.set(rules.cells()), first_column, kinds }
    }

    /// Every placement of this kind.
    #[inline(always)]
    pub fn all(&self, kind: usize) -> Starts<WORDS> {
        self.kinds[kind].starts
    }

    /// The placements of this kind that pass a test.
    pub fn matching(&self, kind: usize, test: impl Fn(&Placement<WORDS>) -> bool) -> Starts<WORDS> {
        let mut starts = Starts::EMPTY;
        for placement in self.at(kind, self.all(kind)) {
            if test(placement) {
                starts.insert(placement.ship.direction(), self.frame.index(placement.ship.start()));
            }
        }
        starts
    }

    /// The placements of this kind that lie wholly within `free`.
    #[inline(always)]
    pub fn within(&self, kind: usize, free: Bits<WORDS>) -> Starts<WORDS> {
        let ShipKind { length, starts, .. } = self.kinds[kind];
        let mut across = free;
        let mut down = free;
        for _ in 1..length {
            across = across & across.lowered(1);
            down = down & down.lowered(self.frame.stride);
        }
        starts & Starts { across, down }
    }

    /// The placements of this kind that cover an index.
    #[inline(always)]
    pub fn over(&self, kind: usize, index: usize) -> Starts<WORDS> {
        self.kinds[kind].over[index]
    }

    /// The cells that any of these placements covers.
    #[inline(always)]
    pub fn under(&self, kind: usize, starts: Starts<WORDS>) -> Bits<WORDS> {
        let Starts { mut across, mut down } = starts;
        for _ in 1..self.kinds[kind].length {
            across = across | across.raised(1);
            down = down | down.raised(self.frame.stride);
        }
        across | down
    }

    /// The cells that share a side with one of `cells`.
    #[inline(always)]
    pub fn beside(&self, cells: Bits<WORDS>) -> Bits<WORDS> {
        let [left, right, down, up] = cells.stepped(self.frame.stride, self.first_column);
        (left | right | down | up) & self.board
    }

    /// Looks up a ship, which must be of the fleet and on the board.
    pub fn of(&self, ship: Ship) -> &Placement<WORDS> {
        let kind = self.kinds.iter().find(|kind| kind.length == ship.length());
        let kind = kind.expect("the ship is of the fleet");
        let (axis, start) = self.frame.locate(ship);
        kind.by_start[axis][start].as_ref().expect("the ship is on the board")
    }

    /// The placement that [`at`](Self::at) gives after `earlier` others. There must be one.
    #[inline]
    pub fn nth(&self, kind: usize, starts: Starts<WORDS>, earlier: usize) -> &Placement<WORDS> {
        let (axis, start) = match earlier.checked_sub(starts.across.len()) {
            None => (0, starts.across.nth(earlier)),
            Some(earlier) => (1, starts.down.nth(earlier)),
        };
        self.kinds[kind].by_start[axis][start].as_ref().expect("the set has that many")
    }

    /// Iterates over a set of placements: across before down, and then in reading order.
    #[inline(always)]
    pub fn at(
        &self,
        kind: usize,
        starts: Starts<WORDS>,
    ) -> impl Iterator<Item = &Placement<WORDS>> {
        let [across, down] = &self.kinds[kind].by_start;
        let across = starts.across.iter().filter_map(|start| across[start].as_ref());
        across.chain(starts.down.iter().filter_map(|start| down[start].as_ref()))
    }

    /// Like [`within`](Self::within), but if `previous` has the same length, keeps only the
    /// placements that come after it. Placing equal ships in order counts each layout once.
    #[inline]
    pub fn next_within(
        &self,
        kind: usize,
        free: Bits<WORDS>,
        previous: Option<Ship>,
    ) -> Starts<WORDS> {
        let starts = self.within(kind, free);
        let Some(ship) = previous.filter(|ship| ship.length() == self.kinds[kind].length) else {
            return starts;
        };
        let earlier = Bits::up_to(self.frame.index(ship.start()));
        match ship.direction() {
            Direction::Across => Starts { across: starts.across - earlier, down: starts.down },
            Direction::Down => Starts { across: Bits::EMPTY, down: starts.down - earlier },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn footprints_overlap_exactly_when_ships_clash() {
        for touch in [true, false] {
            let rules = Rules::new(5, 4, &[3, 2]).unwrap().with_touch(touch);
            let frame = Frame::new(&rules);
            for one in rules.placements(3) {
                for other in rules.placements(2) {
                    let clash = rules.check_placement(one, &[other]).is_err();
                    assert_eq!(frame.footprint::<1>(one).overlaps(frame.footprint(other)), clash);
                }
            }
        }
    }
}
