//! A weight for each placement.

use crate::board::{Rules, Ship};

/// A weight for each placement. A layout's weight is the product of its ships' weights.
#[derive(Clone)]
pub(crate) struct Weights {
    /// By kind, direction and first cell in reading order. It is 0 where no ship fits.
    pub starts: Vec<[Vec<f32>; 2]>,
}

impl Weights {
    pub fn new(rules: &Rules, weight: impl Fn(Ship) -> f32) -> Self {
        let mut starts = Vec::new();
        for (length, _) in rules.kinds() {
            let mut weights = [vec![0.0; rules.area()], vec![0.0; rules.area()]];
            for ship in rules.placements(length) {
                weights[ship.direction() as usize][rules.index(ship.start())] = weight(ship);
            }
            starts.push(weights);
        }
        Self { starts }
    }
}
