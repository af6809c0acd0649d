//! A claim as layers of cells, edges and corners. Summed with their signs, the parts that two claims
//! share come to exactly 1 if the claims meet (Euler).

use super::Placements;
use crate::board::Direction;

/// One term of Euler's sum: a claim with some rows and columns taken off.
pub(super) struct Layer {
    fewer_rows: usize,
    fewer_columns: usize,
    pub adds: bool,
}

/// Cells, edges of both kinds, and corners.
pub(super) const LAYERS: [Layer; 4] = [
    Layer { fewer_rows: 0, fewer_columns: 0, adds: true },
    Layer { fewer_rows: 0, fewer_columns: 1, adds: false },
    Layer { fewer_rows: 1, fewer_columns: 0, adds: false },
    Layer { fewer_rows: 1, fewer_columns: 1, adds: true },
];

/// The offsets that a ship of one kind covers, by layer and direction.
pub(super) struct Stencil(pub Vec<[Vec<isize>; 2]>);

impl Stencil {
    pub fn new<const WORDS: usize>(placements: &Placements<WORDS>, kind: usize) -> Self {
        let frame = placements.frame;
        let length = placements.kinds[kind].length;
        // A ship too long for one direction would reach beyond the frame.
        let fits = placements.all(kind).by_direction().map(|starts| !starts.is_empty());
        let offsets = |layer: &Layer, direction: Direction| {
            if !fits[direction as usize] {
                return Vec::new();
            }
            let (rows, columns) = frame.footprint_size(length, direction);
            let size = (rows - layer.fewer_rows, columns - layer.fewer_columns);
            frame.rectangle(size).map(|offset| offset as isize).collect()
        };
        let mut layers = Vec::new();
        // A claim one cell thick has no inner corner.
        for layer in &LAYERS[..3 + frame.margin] {
            layers.push(Direction::BOTH.map(|direction| offsets(layer, direction)));
        }
        Self(layers)
    }
}
