//! Fixed sets of cells on the 10x10 board.

use super::estimate::{CELLS, Cells, SIDE};
use crate::inference::Bits;

/// Distances in rows and columns, the lesser first. Each names a ring that turning leaves alone.
const DISTANCES: [(usize, usize); 10] =
    [(0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (0, 3), (1, 3), (2, 3), (3, 3), (0, 4)];

/// The rings around each cell. The first is its four neighbours.
pub static RINGS: [[Cells; DISTANCES.len()]; CELLS] = {
    let (mut rings, mut index) = ([[Bits::EMPTY; DISTANCES.len()]; CELLS], 0);
    while index < CELLS * CELLS * DISTANCES.len() {
        let (centre, cell, ring) = (index % CELLS, index / CELLS % CELLS, index / CELLS / CELLS);
        let (rows, columns) =
            ((centre / SIDE).abs_diff(cell / SIDE), (centre % SIDE).abs_diff(cell % SIDE));
        let (near, far) = DISTANCES[ring];
        if (rows == near && columns == far) || (rows == far && columns == near) {
            rings[centre][ring].0[0] |= 1 << cell;
        }
        index += 1;
    }
    rings
};

pub const DARK: Cells = lattices::<2>()[0][0];

/// For both slants, the sets of every `N`th diagonal. Each meets every ship of length `N`.
pub const fn lattices<const N: usize>() -> [[Cells; N]; 2] {
    let (mut sets, mut cell) = ([[Bits::EMPTY; N]; 2], 0);
    while cell < CELLS {
        let [rising, falling] = diagonals(cell);
        sets[0][rising % N].0[0] |= 1 << cell;
        sets[1][falling % N].0[0] |= 1 << cell;
        cell += 1;
    }
    sets
}

pub const fn diagonals(cell: usize) -> [usize; 2] {
    [cell / SIDE + cell % SIDE, cell / SIDE + SIDE - cell % SIDE]
}
