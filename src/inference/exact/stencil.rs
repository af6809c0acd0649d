//! Finds clashes between many placements at once, with sums in place of set intersections.
//!
//! By Euler's formula, a rectangle's cells, minus its inner edges, plus its inner corners, come to
//! exactly 1. Two footprints overlap in a rectangle or not at all. So the same sum over the parts
//! that they share is 1 if the ships clash, and 0 if they do not. Each kind of part is a *layer*.

use crate::board::Direction;
use crate::inference::Placements;

/// One term of Euler's sum. Its shape is a footprint with some rows and columns taken off.
pub(super) struct Layer {
    fewer_rows: usize,
    fewer_columns: usize,
    /// True if the term is added, and false if it is subtracted.
    pub adds: bool,
}

/// The cells, the edges between columns, the edges between rows, and the corners.
pub(super) const LAYERS: [Layer; 4] = [
    Layer { fewer_rows: 0, fewer_columns: 0, adds: true },
    Layer { fewer_rows: 0, fewer_columns: 1, adds: false },
    Layer { fewer_rows: 1, fewer_columns: 0, adds: false },
    Layer { fewer_rows: 1, fewer_columns: 1, adds: true },
];

/// The shape of one kind of ship: by layer and direction, the offsets from its start that it
/// covers.
pub(super) struct Stencil(pub Vec<[Vec<isize>; 2]>);

impl Stencil {
    pub fn new<const WORDS: usize>(placements: &Placements<WORDS>, kind: usize) -> Self {
        let frame = placements.frame;
        let length = placements.kinds[kind].length;
        // A direction in which the ship does not fit gets no offsets, as they would leave the
        // frame.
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
        // A footprint one cell thick has no inner corners, so it needs no fourth layer.
        for layer in &LAYERS[..3 + frame.margin] {
            layers.push(Direction::BOTH.map(|direction| offsets(layer, direction)));
        }
        Self(layers)
    }
}
