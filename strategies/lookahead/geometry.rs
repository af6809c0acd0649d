//! Fixed sets of cells on one board, indexed in reading order.

use crate::inference::{Bits, Frame};
use crate::{Cell, Rules};

/// Distances in rows and columns, the lesser first. Each names a ring that turning leaves alone.
const DISTANCES: [(usize, usize); RINGS] =
    [(0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (0, 3), (1, 3), (2, 3), (3, 3), (0, 4)];
pub const RINGS: usize = 10;

pub struct Geometry<const WORDS: usize> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Cell>,
    /// The rings around each cell. The first is its four neighbours.
    pub rings: Vec<[Bits<WORDS>; RINGS]>,
    pub dark: Bits<WORDS>,
    /// By kind and slant, the sets of diagonals that each meet every ship of that length.
    pub lattices: Vec<[Vec<Bits<WORDS>>; 2]>,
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
        Self {
            width: rules.width(),
            height: rules.height(),
            cells,
            rings,
            dark: frame.lattice(rules, 2, 0, false),
            lattices: rules.kinds().map(lattices).collect(),
        }
    }

    /// The numbers of the cell's two diagonals, as the lattices count them.
    #[inline(always)]
    pub fn diagonals(&self, index: usize) -> [usize; 2] {
        let cell = self.cells[index];
        [cell.row() + cell.column(), self.height - cell.row() + cell.column()]
    }
}
