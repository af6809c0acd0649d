//! Sets of cells that the features are built from: rings, lattices and covers.
//!
//! Cells are numbered in reading order.

use crate::inference::{Bits, Frame};
use crate::{Cell, Rules};

/// The distances from a cell to each of its *rings*, in rows and columns, the lesser first. A ring
/// is the same when the board is turned or mirrored.
const DISTANCES: [(usize, usize); RINGS] =
    [(0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (0, 3), (1, 3), (2, 3), (3, 3), (0, 4)];
pub const RINGS: usize = 10;

/// The sets of cells that depend only on the rules.
pub struct Geometry<const WORDS: usize> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Cell>,
    /// The rings around each cell. The first ring is the cell's four neighbours.
    pub rings: Vec<[Bits<WORDS>; RINGS]>,
    /// The dark cells, if the board is coloured like a chessboard.
    pub dark: Bits<WORDS>,
    /// For each kind of ship, its *lattices*: sets of diagonals that every such ship must cross.
    /// There is a list for each *slant* of the diagonals, rising and falling.
    pub lattices: Vec<[Vec<Bits<WORDS>>; 2]>,
    /// For each kind, cell and slant, the index of the lattice through that cell.
    pub lattices_through: Vec<Vec<[u8; 2]>>,
    first_column: Bits<WORDS>,
}

impl<const WORDS: usize> Geometry<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let frame = Frame::new(&rules.clone().with_touch(true));
        let cells: Vec<Cell> = rules.cells().collect();
        let mut rings = vec![[Bits::EMPTY; RINGS]; cells.len()];
        for (centre, rings) in cells.iter().zip(&mut rings) {
            for (index, cell) in cells.iter().enumerate() {
                let rows = centre.row().abs_diff(cell.row());
                let columns = centre.column().abs_diff(cell.column());
                if let Some(ring) =
                    DISTANCES.iter().position(|&it| it == (rows.min(columns), rows.max(columns)))
                {
                    rings[ring] = rings[ring].with(index);
                }
            }
        }
        let lattices = |(length, _)| {
            [false, true].map(|falls| {
                (0..length).map(|offset| frame.lattice(rules, length, offset, falls)).collect()
            })
        };
        let lattices_through = |(length, _)| {
            let diagonals = |cell: &Cell| {
                [cell.row(), rules.height() - cell.row()].map(|row| (row + cell.column()) % length)
            };
            cells.iter().map(|cell| diagonals(cell).map(|index| index as u8)).collect()
        };
        Self {
            lattices_through: rules.kinds().map(lattices_through).collect(),
            first_column: frame.set(rules.cells().filter(|cell| cell.column() == 0)),
            width: rules.width(),
            height: rules.height(),
            cells,
            rings,
            dark: frame.lattice(rules, 2, 0, false),
            lattices: rules.kinds().map(lattices).collect(),
        }
    }

    /// The cells that have exactly one neighbour in `set`, those with two, and those with three.
    #[inline(always)]
    pub fn by_neighbours(&self, set: Bits<WORDS>) -> [Bits<WORDS>; 3] {
        let mut at_least = [Bits::EMPTY; 4];
        for side in set.stepped(self.width, self.first_column) {
            for count in (1..4).rev() {
                at_least[count] = at_least[count] | at_least[count - 1] & side;
            }
            at_least[0] = at_least[0] | side;
        }
        [at_least[0] - at_least[1], at_least[1] - at_least[2], at_least[2] - at_least[3]]
    }
}

/// The smallest *covers*: sets of cells at which shots are sure to find a ship of length 2.
///
/// The ship's placements are the edges of a bipartite graph. So a smallest cover is as large as a
/// largest matching (Kőnig's theorem), and the matching shows which cells are in every smallest
/// cover and which in none (the Dulmage-Mendelsohn decomposition).
#[derive(Clone, Copy)]
pub struct Cover<const WORDS: usize> {
    /// The number of cells in a smallest cover.
    pub size: usize,
    /// The cells in every smallest cover.
    pub always: Bits<WORDS>,
    /// The cells in no smallest cover. After a miss there, just as many shots are still needed.
    pub never: Bits<WORDS>,
}

impl<const WORDS: usize> Cover<WORDS> {
    pub const NONE: Self = Self { size: 0, always: Bits::EMPTY, never: Bits::EMPTY };

    /// Works out the covers for a ship that lies within the `open` cells.
    #[inline(always)]
    pub fn of(open: Bits<WORDS>, geometry: &Geometry<WORDS>) -> Self {
        let mut matching = Matching { geometry, mates: [[0; 128]; WORDS], single: open };
        let mut size = 0;
        for cell in (open & geometry.dark).iter() {
            let mut untried = open;
            if let Some(end) = matching.augment(cell, &mut untried) {
                size += 1;
                matching.single = matching.single.without(cell).without(end);
            }
        }
        // A cell is in no smallest cover if some largest matching leaves it out. Those cells are
        // the ones that alternating paths reach from the unmatched cells.
        let mut cover = Self { size, always: Bits::EMPTY, never: matching.single };
        let mut frontier = matching.single;
        while let Some(cell) = frontier.first() {
            let reached = geometry.rings[cell][0] & open & !cover.always;
            let mates = Bits::of(reached.iter().map(|neighbour| matching.mate(neighbour)));
            cover.always = cover.always | reached;
            cover.never = cover.never | mates;
            frontier = frontier.without(cell) | mates;
        }
        cover
    }
}

/// A set of pairs of neighbouring cells, in which no cell appears twice.
struct Matching<'a, const WORDS: usize> {
    geometry: &'a Geometry<WORDS>,
    /// The cell that each cell is paired with.
    mates: [[u16; 128]; WORDS],
    /// The cells that have no mate.
    single: Bits<WORDS>,
}

impl<const WORDS: usize> Matching<'_, WORDS> {
    fn mate(&self, cell: usize) -> usize {
        self.mates.as_flattened()[cell].into()
    }

    fn pair(&mut self, one: usize, other: usize) {
        self.mates.as_flattened_mut()[one] = other as u16;
        self.mates.as_flattened_mut()[other] = one as u16;
    }

    /// Pairs a dark cell by an alternating path, and returns the unpaired cell at the path's end.
    /// Each recursive call takes a light cell out of `untried`, so the recursion ends.
    fn augment(&mut self, cell: usize, untried: &mut Bits<WORDS>) -> Option<usize> {
        let neighbours = self.geometry.rings[cell][0] & *untried;
        *untried = *untried & !neighbours;
        if let Some(mate) = (neighbours & self.single).first() {
            self.pair(cell, mate);
            return Some(mate);
        }
        for mate in neighbours.iter() {
            if let Some(end) = self.augment(self.mate(mate), untried) {
                self.pair(cell, mate);
                return Some(end);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Rules};

    fn smallest_cover(cells: Bits<1>, geometry: &Geometry<1>) -> usize {
        let edge =
            cells.iter().find_map(|cell| Some((cell, (geometry.rings[cell][0] & cells).first()?)));
        let without = |cell| smallest_cover(cells.without(cell), geometry);
        edge.map_or(0, |(a, b)| 1 + without(a).min(without(b)))
    }

    #[test]
    fn the_matching_agrees_with_trying_every_cover() {
        let geometry = Geometry::new(&Rules::new(6, 4, &[2]).unwrap());
        let mut rng = Rng::new(1);
        for _ in 0..100 {
            let cells = Bits::of((0..24).filter(|_| rng.below(4) > 0));
            let cover = Cover::of(cells, &geometry);
            assert_eq!(cover.size, smallest_cover(cells, &geometry));
            for cell in cells.iter() {
                let is_needless = smallest_cover(cells.without(cell), &geometry) == cover.size;
                assert_eq!(cover.never.contains(cell), is_needless);
            }
        }
    }
}
