//! Gives each cell of a board its index in a set of bits.

use super::Bits;
use crate::board::{Cell, Direction, Rules, Ship};

/// Numbers a board's cells in reading order, for use as bits.
///
/// Where ships may not touch, the frame has one more row and column. Each ship then claims the
/// cells to its right and below as well, and under either rule two ships clash exactly when their
/// claims overlap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub stride: usize,
    pub area: usize,
    /// 1 where ships may not touch, else 0.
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

    /// The distance between a ship's cells.
    #[inline]
    pub fn step(self, direction: Direction) -> usize {
        match direction {
            Direction::Across => 1,
            Direction::Down => self.stride,
        }
    }

    pub fn set<const WORDS: usize>(self, cells: impl Iterator<Item = Cell>) -> Bits<WORDS> {
        Bits::of(cells.map(|cell| self.index(cell)))
    }

    /// Every `spacing`th diagonal of one slant. It meets every ship of that length.
    pub fn lattice<const WORDS: usize>(
        self,
        rules: &Rules,
        spacing: usize,
        offset: usize,
        falls: bool,
    ) -> Bits<WORDS> {
        let row = |cell: &Cell| if falls { rules.height() - cell.row() } else { cell.row() };
        self.set(rules.cells().filter(|cell| (row(cell) + cell.column()) % spacing == offset))
    }

    /// The rows and columns that a ship claims.
    pub fn claim_size(self, length: usize, direction: Direction) -> (usize, usize) {
        match direction {
            Direction::Across => (1 + self.margin, length + self.margin),
            Direction::Down => (length + self.margin, 1 + self.margin),
        }
    }

    pub fn claim_area(self, length: usize) -> usize {
        (length + self.margin) * (1 + self.margin)
    }

    /// The indices of a rectangle whose top left is index 0.
    pub fn rectangle(self, (rows, columns): (usize, usize)) -> impl Iterator<Item = usize> {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| row * self.stride + column))
    }

    pub fn claim<const WORDS: usize>(self, ship: Ship) -> Bits<WORDS> {
        let offsets = self.rectangle(self.claim_size(ship.length(), ship.direction()));
        Bits::of(offsets.map(|offset| self.index(ship.start()) + offset))
    }
}

/// Evaluates an expression with constants that suit the size of a board, so that small boards get
/// small sets: `with_board_size!(rules, WORDS => Placements::<WORDS>::new(rules).kinds.len())`.
///
/// The first constant is the words in a set of cells. The second, if it is named, is the length of
/// an array with a number for every index of the frame.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_overlap_exactly_when_ships_clash() {
        for touch in [true, false] {
            let rules = Rules::new(5, 4, &[3, 2]).unwrap().with_touch(touch);
            let frame = Frame::new(&rules);
            for one in rules.placements(3) {
                for other in rules.placements(2) {
                    let clash = rules.admit(one, &[other]).is_err();
                    assert_eq!(frame.claim::<1>(one).meets(frame.claim(other)), clash);
                }
            }
        }
    }
}
